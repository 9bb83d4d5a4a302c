// tour.c, through the Go binding.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"time"

	"voxcue"
)

const rateHz = 8000

var (
	floats []float32
	shorts []int16
	codes  []byte
	words  []voxcue.Word
	code   = map[any]float64{
		true: 1, voxcue.NotAngry: 1, voxcue.Angry: 2, voxcue.Garbage: 3, voxcue.StateCalm: 1, voxcue.StateAngry: 2,
	}
)

func check(errs ...error) {
	for _, err := range errs {
		if err != nil {
			panic(err)
		}
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func number(value any) float64 {
	switch v := value.(type) {
	case time.Duration:
		if v == voxcue.NoTime {
			return math.NaN()
		}
		return v.Seconds()
	case float32:
		return float64(v)
	case int:
		return float64(v)
	case int64:
		return float64(v)
	case uint64:
		return float64(v)
	}
	return code[value]
}

func line(name string, values ...any) {
	for _, value := range values {
		if x := number(value); math.IsNaN(x) {
			name += " nan"
		} else {
			name += fmt.Sprintf(" %.0f", math.Floor(x*1e5+0.3))
		}
	}
	fmt.Println(name)
}

func refused(err error) {
	var failure *voxcue.Error
	if errors.As(err, &failure) && errors.Is(err, failure.Status) {
		fmt.Printf("error %d %s\n", int(failure.Status), failure.Message)
	}
}

func printEvent(event voxcue.Event) {
	switch e := event.(type) {
	case voxcue.Utterance:
		line("utterance", e.Start, e.End, e.Label, e.Anger, e.NotAngry, e.Garbage, e.Recent, e.Final, e.SecondOpinion)
	case voxcue.Emphasis:
		line("emphasis", e.Start, e.End, e.Peak, e.Score, e.Emphasized, e.WordIndex)
	case voxcue.Alert:
		line("alert", e.Time, e.State, e.Anger)
	case voxcue.End:
		line("end", e.Time)
	}
}

func printResults(stream *voxcue.Stream) {
	for event := range stream.Events() {
		printEvent(event)
	}
	s := must(stream.Stats())
	line("stream", s.State, s.LastAnger, s.PeakAnger, s.Duration, s.Speech, s.Angry, s.Dropped, s.Queued,
		s.Utterances, s.Emphases, s.Alerts, s.EventsDropped)
	check(stream.Err(), stream.Close())
}

func readRecording(path string) {
	audio := must(voxcue.OpenAudio(path))
	defer audio.Close()
	for buffer := make([]float32, 5000); ; {
		block, err := audio.Read(buffer)
		if err == io.EOF {
			break
		}
		floats = append(floats, must(block, err)[0]...)
	}
	line(audio.Codec, audio.RateHz, audio.Channels, len(floats))
	for _, sample := range floats {
		shorts = append(shorts, int16(sample*32768))
	}
	for i := 0; i < 4000; i++ {
		codes = append(codes, byte(i*i/7))
	}
}

func streams(engine *voxcue.Engine) {
	open := func(options voxcue.StreamOptions) *voxcue.Stream {
		return must(engine.NewStream(context.Background(), options))
	}
	stream := open(voxcue.StreamOptions{})
	for at := 0; at < len(floats); at += 160 {
		check(stream.PushFloat32(floats[at:int(math.Min(float64(at+160), float64(len(floats))))]))
	}
	check(stream.Finish())
	printResults(stream)

	stream = open(voxcue.StreamOptions{Words: true, NoEarlyScores: true, Sensitivity: 1, WordHistory: 2 * time.Second})
	check(stream.PushInt16(shorts[:10*rateHz]), stream.AddWords(words...), stream.PushInt16(shorts[10*rateHz:]))
	check(stream.Finish())
	printResults(stream)

	stream = open(voxcue.StreamOptions{NoEmphasis: true, NoEndpointing: true, RateHz: 11025, Encoding: voxcue.Ulaw})
	must(stream.Write(codes))
	check(stream.EndUtterance(), stream.PushGap(11025), stream.SetRate(16000))
	refused(stream.PushFloat32([]float32{1000.5}))
	check(stream.PushInt16(shorts[:4*rateHz]), stream.Finish())
	refused(stream.PushInt16(shorts))
	printResults(stream)

	stream = open(voxcue.StreamOptions{NoAnger: true, MaxEvents: 3, Encoding: voxcue.Alaw})
	must(stream.Write(codes))
	check(stream.PushReference(shorts[:4*rateHz], rateHz))
	for at := 0; at+rateHz <= len(shorts); at += rateHz {
		check(stream.PushInt16(shorts[at : at+rateHz]))
	}
	check(stream.Finish())
	printResults(stream)
}

func features(set string) voxcue.Rows {
	x := must(voxcue.NewExtractor(voxcue.ExtractorOptions{Set: set, Hop: 10 * time.Millisecond}))
	defer x.Close()
	if set == "prosody" {
		check(x.AddWords(words[:5]...))
	}
	check(x.PushInt16(shorts[:rateHz]), x.PushFloat32(floats[rateHz:3*rateHz]), x.Finish())
	rows := must(x.Read(nil))
	line(must(x.Columns())[rows.Columns-1], rows.Columns, x.Hop, x.Frame, x.Lookahead, rows.Len(), rows.Row(150)[3])
	return rows
}

func workers() {
	engine := must(voxcue.NewEngine(voxcue.EngineOptions{Workers: 2}))
	defer engine.Close()
	stream := must(engine.NewStream(context.Background(), voxcue.StreamOptions{}))
	defer stream.Close()
	check(stream.PushInt16(shorts), stream.Finish())
	utterances := 0
	for event := range stream.Events() {
		switch e := event.(type) {
		case voxcue.Utterance:
			utterances++
		case voxcue.End:
			line("workers", utterances, e.Time)
		}
	}
}

func exitWhileBusy(freed bool) {
	engine := must(voxcue.NewEngine(voxcue.EngineOptions{Workers: 2, Log: func(voxcue.LogLevel, string) {}}))
	for i := 0; i < 20; i++ {
		stream := must(engine.NewStream(context.Background(), voxcue.StreamOptions{Live: true}))
		stream.Events()
		check(stream.PushInt16(shorts))
		if freed {
			defer stream.Close()
		}
	}
	if freed {
		engine.Close()
	}
}

func main() {
	readRecording(os.Args[2])
	if len(os.Args) == 3 {
		exitWhileBusy(os.Args[1] == "freed")
		return
	}
	words = must(voxcue.ReadWords(os.Args[3], "", ""))
	for _, word := range words {
		line(word.Text, word.Start, word.End, word.Channel)
	}

	for _, options := range []voxcue.EngineOptions{
		{AngerModel: os.Args[2]}, {EmphasisModel: os.Args[3]}, {SecondOpinion: "missing-é.onnx"},
		{Runtime: os.Args[3]}, {Provider: os.Args[2]},
	} {
		_, err := voxcue.NewEngine(options)
		refused(err)
	}
	log := func(level voxcue.LogLevel, message string) { fmt.Println("log", level, message) }
	engine := must(voxcue.NewEngine(voxcue.EngineOptions{SecondOpinion: "second.onnx", Log: log}))
	defer engine.Close()
	info := must(engine.Info())
	fmt.Println("info", voxcue.Version(), info.Workers, info.Provider, info.SIMD, info.RuntimeVersion, info.RuntimePath,
		info.AngerModel, info.SecondOpinion, info.EmphasisModel)

	streams(engine)
	printEvent(must(engine.ScoreAnger(features("logmel"))))
	scores := must(engine.ScoreEmphasis(features("prosody")))
	line("scores", scores[100], scores[150])
	s := must(engine.Stats())
	line("engine", s.StreamsOpen, s.StreamsTotal, s.StreamsFailed, s.Duration, s.Dropped, s.EventsDropped)
	workers()
}
