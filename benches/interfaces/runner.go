// The Go runner of run.py. See runner.c.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"syscall"

	"voxcue"
)

var (
	task, path    string
	rateHz, chunk int
	audio         []byte
	floats        []float32
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func detect(engine *voxcue.Engine) (events int) {
	options := voxcue.StreamOptions{RateHz: rateHz, NoAnger: task == "emphasis", NoEmphasis: task == "anger"}
	options.NoEarlyScores = true
	stream := must(engine.NewStream(context.Background(), options))
	defer stream.Close()
	if len(audio) == 2*chunk { // A whole recording needs no second goroutine.
		must(stream.Write(audio))
		for check(stream.Finish()); must(stream.Poll()) != nil; {
			events++
		}
		return events
	}
	go func() {
		for at := 0; at < len(audio); at += 2 * chunk {
			must(stream.Write(audio[at : at+2*chunk]))
		}
		check(stream.Finish())
	}()
	for range stream.Events() {
		events++
	}
	return events
}

func extract() (count int) {
	extractor := must(voxcue.NewExtractor(voxcue.ExtractorOptions{Set: task, RateHz: rateHz}))
	defer extractor.Close()
	for at := 0; at <= len(audio); at += 2 * chunk {
		if at < len(audio) {
			must(extractor.Write(audio[at : at+2*chunk]))
		} else {
			check(extractor.Finish())
		}
		rows := must(extractor.Read(floats))
		floats, count = rows.Values, count+rows.Len()
	}
	return count
}

func decode(buffer []float32) (frames int) {
	reader := must(voxcue.OpenAudio(path))
	defer reader.Close()
	for {
		block, err := reader.Read(buffer)
		if err == io.EOF {
			return frames
		}
		frames += len(must(block, err)[0])
	}
}

func cpuSeconds() float64 {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}

func main() {
	engine := must(voxcue.NewEngine(voxcue.EngineOptions{}))
	defer engine.Close()
	for passes, items := 0, 0; ; {
		if _, err := fmt.Scan(&task, &rateHz, &chunk, &passes, &path); err != nil {
			return
		}
		audio = must(os.ReadFile(path))
		buffer := make([]float32, chunk)
		began := cpuSeconds()
		for ; passes > 0; passes-- {
			switch task {
			case "decode":
				items = decode(buffer)
			case "anger", "emphasis", "both":
				items = detect(engine)
			default:
				items = extract()
			}
		}
		fmt.Println(cpuSeconds()-began, items)
	}
}
