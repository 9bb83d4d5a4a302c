// A service that takes one call's audio on each TCP connection, and answers with its events as JSON lines.
// The client sends 8 kHz G.711 mu-law, and shuts down its sending side when the call ends:
//
//	sox call.wav -t ul -r 8000 -c 1 - | nc -N localhost 7878
//
// It has no authentication, so it listens on loopback unless told otherwise.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"io"
	"log"
	"net"
	"os"
	"os/signal"
	"runtime"
	"sync"
	"syscall"

	"voxcue"
)

func main() {
	address := flag.String("listen", "127.0.0.1:7878", "the address to listen on")
	live := flag.Bool("live", false, "drop audio when the workers are behind, rather than slow the sender down")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	report := func(_ voxcue.LogLevel, message string) { log.Print(message) }
	engine, err := voxcue.NewEngine(voxcue.EngineOptions{Workers: runtime.NumCPU(), Log: report})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()
	listener, err := net.Listen("tcp", *address)
	if err != nil {
		log.Fatal(err)
	}
	log.Print("listening on ", listener.Addr())
	go func() { <-ctx.Done(); listener.Close() }()

	var calls sync.WaitGroup
	defer calls.Wait()
	for {
		connection, err := listener.Accept()
		if err != nil {
			log.Print("taking no more calls: ", err)
			return
		}
		calls.Add(1)
		go func() {
			defer calls.Done()
			if err := serve(ctx, engine, connection, *live); err != nil {
				log.Print(connection.RemoteAddr(), ": ", err)
			}
		}()
	}
}

func serve(ctx context.Context, engine *voxcue.Engine, connection net.Conn, live bool) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp() // This closes the stream.
	go func() { <-ctx.Done(); connection.Close() }()
	stream, err := engine.NewStream(ctx, voxcue.StreamOptions{Encoding: voxcue.Ulaw, Live: live})
	if err != nil {
		return err
	}
	go func() {
		if _, err := io.Copy(stream, connection); err != nil || stream.Finish() != nil {
			hangUp()
		}
	}()
	out := json.NewEncoder(connection)
	for event := range stream.Events() {
		if err := out.Encode(record(event)); err != nil {
			return err
		}
	}
	return stream.Err()
}

func record(event voxcue.Event) map[string]any {
	switch e := event.(type) {
	case voxcue.Utterance:
		return map[string]any{"type": "utterance", "start": e.Start.Seconds(), "end": e.End.Seconds(),
			"label": e.Label, "anger": e.Anger, "final": e.Final}
	case voxcue.Emphasis:
		return map[string]any{"type": "emphasis", "start": e.Start.Seconds(), "end": e.End.Seconds(), "score": e.Score}
	case voxcue.Alert:
		return map[string]any{"type": "alert", "time": e.Time.Seconds(), "state": e.State}
	case voxcue.Gap:
		return map[string]any{"type": "gap", "start": e.Start.Seconds(), "end": e.End.Seconds()}
	case voxcue.End:
		return map[string]any{"type": "end", "time": e.Time.Seconds()}
	}
	return map[string]any{"type": "unknown"}
}
