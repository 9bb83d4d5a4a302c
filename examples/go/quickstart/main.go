// Prints the anger and emphasis in 8 kHz, 16-bit audio from standard input.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"voxcue"
)

func main() {
	engine := must(voxcue.NewEngine(voxcue.EngineOptions{}))
	defer engine.Close()
	stream := must(engine.NewStream(context.Background(), voxcue.StreamOptions{RateHz: 8000}))
	defer stream.Close()
	go func() { must(io.Copy(stream, os.Stdin)); stream.Finish() }()
	for event := range stream.Events() {
		if said, ok := event.(voxcue.Utterance); ok && said.Final {
			fmt.Printf("%.2f s anger %.2f\n", said.Start.Seconds(), said.Anger)
		} else if span, ok := event.(voxcue.Emphasis); ok {
			fmt.Printf("%.2f s emphasis %.2f\n", span.Start.Seconds(), span.Score)
		}
	}
	must(stream, stream.Err())
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
