// What the Go binding adds to the C API: closing, contexts, io.Writer, channels and few threads.
package unit

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math/rand"
	"os"
	"reflect"
	"runtime"
	"runtime/pprof"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"time"

	"voxcue"
)

// Ten seconds at 8 kHz, as PCM16.
var speech = must(os.ReadFile(os.Getenv("SPEECH")))[:160_000]

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, workers int, options voxcue.StreamOptions) (*voxcue.Engine, *voxcue.Stream) {
	engine := must(voxcue.NewEngine(voxcue.EngineOptions{Workers: workers}))
	stream := must(engine.NewStream(context.Background(), options))
	t.Cleanup(func() { stream.Close(); engine.Close() })
	return engine, stream
}

func expect(t *testing.T, target error, errs ...error) {
	t.Helper()
	for i, err := range errs {
		if !errors.Is(err, target) {
			t.Errorf("call %d gave %v, not %v", i, err, target)
		}
	}
}

func errorOf[T any](_ T, err error) error { return err }

func writeUntilItFails(stream *voxcue.Stream) (err error) {
	for err == nil {
		_, err = stream.Write(speech)
	}
	return err
}

func all(stream *voxcue.Stream) (events []voxcue.Event) {
	for event := range stream.Events() {
		events = append(events, event)
	}
	return events
}

func TestClosingTwiceIsHarmlessAndUseAfterCloseIsAnError(t *testing.T) {
	engine, stream := open(t, 1, voxcue.StreamOptions{})
	extractor := must(voxcue.NewExtractor(voxcue.ExtractorOptions{}))
	audio := must(voxcue.OpenAudio(os.Getenv("SPEECH")))
	for _, handle := range []io.Closer{stream, engine, extractor, audio} {
		expect(t, nil, handle.Close(), handle.Close())
	}
	all(stream)
	expect(t, voxcue.ErrClosed, errorOf(stream.Write(speech)), stream.Finish(), errorOf(stream.Poll()), stream.Err(),
		stream.Drain(context.Background()), errorOf(engine.Info()), errorOf(extractor.Read(nil)),
		errorOf(engine.NewStream(context.Background(), voxcue.StreamOptions{})), errorOf(audio.Read(nil)))
	expect(t, voxcue.ErrState, voxcue.ErrClosed)
}

func TestAStreamGivesItsLastEventsAfterItsEngineCloses(t *testing.T) {
	engine, stream := open(t, 0, voxcue.StreamOptions{})
	must(stream.Write(speech))
	engine.Close()
	expect(t, voxcue.ErrState, errorOf(stream.Write(speech)))
	if len(all(stream)) == 0 {
		t.Error("the events were lost")
	}
	expect(t, voxcue.ErrClosed, stream.Err())
}

func TestClosingDuringAWriteEndsTheWritesWithAnError(t *testing.T) {
	for round := 0; round < 12; round++ {
		engine, stream := open(t, round%3, voxcue.StreamOptions{})
		ended := make(chan error)
		for i := 0; i < 2; i++ {
			go func() { ended <- writeUntilItFails(stream) }()
		}
		<-stream.Events()
		go []io.Closer{stream, engine}[round%2].Close()
		all(stream)
		expect(t, voxcue.ErrState, <-ended, <-ended, stream.Err())
	}
}

func TestAContextEndsWritesAndEventsAndFreesTheStream(t *testing.T) {
	engine := must(voxcue.NewEngine(voxcue.EngineOptions{Workers: 1}))
	defer engine.Close()
	ctx, cancel := context.WithCancel(context.Background())
	stream := must(engine.NewStream(ctx, voxcue.StreamOptions{}))
	events := stream.Events()
	go func() { <-events; cancel() }()
	expect(t, context.Canceled, writeUntilItFails(stream), stream.Drain(ctx))
	all(stream)
	expect(t, context.Canceled, stream.Err())
	for must(engine.Stats()).StreamsOpen > 0 {
		time.Sleep(time.Millisecond)
	}
}

func TestWritesMayCutSamplesAnywhere(t *testing.T) {
	shorts, floats := make([]int16, 70_000), make([]float32, 70_000)
	random := rand.New(rand.NewSource(1))
	for i := range shorts {
		shorts[i] = int16(random.Uint32())
		floats[i] = float32(shorts[i]) / 32768
	}
	for encoding, samples := range map[voxcue.Encoding]any{voxcue.PCM16: shorts, voxcue.Float32: floats} {
		var raw bytes.Buffer
		expect(t, nil, binary.Write(&raw, binary.LittleEndian, samples))
		extractor := must(voxcue.NewExtractor(voxcue.ExtractorOptions{Set: "waveform", Encoding: encoding}))
		must(io.CopyN(extractor, iotest.OneByteReader(&raw), 1001))
		must(extractor.Write(raw.Bytes()))
		expect(t, nil, extractor.Finish())
		if !reflect.DeepEqual(must(extractor.Read(nil)).Values, floats) {
			t.Errorf("encoding %d changed the samples", encoding)
		}
		extractor.Close()
	}
}

func TestALiveStreamReportsOverloadAsAGapAndInTheLog(t *testing.T) {
	var warnings atomic.Int32
	engine := must(voxcue.NewEngine(voxcue.EngineOptions{Workers: 1, Log: func(level voxcue.LogLevel, _ string) {
		if level == voxcue.LogWarning {
			warnings.Add(1)
		}
		panic("ignored")
	}}))
	stream := must(engine.NewStream(context.Background(), voxcue.StreamOptions{Live: true}))
	defer stream.Close()
	minute := make([]int16, 60*8000)
	var err error
	for err == nil {
		err = stream.PushInt16(minute)
	}
	expect(t, voxcue.ErrOverloaded, err)
	expect(t, nil, errorOf(stream.Write(make([]byte, 1<<22))), stream.Finish(), stream.Drain(context.Background()))
	engine.Close()
	if gap := all(stream)[0].(voxcue.Gap); gap.End-gap.Start < time.Minute || warnings.Load() == 0 {
		t.Errorf("%v, with %d warnings", gap, warnings.Load())
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	engine, stream := open(t, 0, voxcue.StreamOptions{})
	expect(t, voxcue.ErrArgument, stream.PushGap(-1),
		errorOf(voxcue.NewEngine(voxcue.EngineOptions{Workers: -1})),
		errorOf(voxcue.NewEngine(voxcue.EngineOptions{AngerModel: "a\x00b"})),
		errorOf(voxcue.NewExtractor(voxcue.ExtractorOptions{Encoding: 9})),
		errorOf(engine.NewStream(context.Background(), voxcue.StreamOptions{RateHz: 1<<32 + 8000})),
		errorOf(engine.NewStream(context.Background(), voxcue.StreamOptions{Queue: time.Millisecond})),
		errorOf(engine.ScoreAnger(voxcue.Rows{Set: "logmel", Columns: -1})))
	expect(t, voxcue.ErrIO, errorOf(voxcue.OpenAudio("missing.wav")), errorOf(voxcue.ReadWords("missing.csv", "", "")))
}

func TestAThousandStreamsTakeFewThreads(t *testing.T) {
	for _, workers := range []int{0, 2} {
		engine, _ := open(t, workers, voxcue.StreamOptions{})
		var calls, started sync.WaitGroup
		calls.Add(1000)
		started.Add(1000)
		for i := 0; i < 1000; i++ {
			stream := must(engine.NewStream(context.Background(), voxcue.StreamOptions{}))
			go func() {
				defer calls.Done()
				defer stream.Close()
				stream.Events()
				started.Done()
				started.Wait()
				expect(t, nil, errorOf(stream.Write(speech[:40_000])), stream.Finish())
				if events := all(stream); events[len(events)-1] != (voxcue.End{Time: 2500 * time.Millisecond}) {
					t.Errorf("a stream ended with %v", events)
				}
			}()
		}
		calls.Wait()
	}
	// Go never ends a thread, so this is the most that there have been.
	threads := pprof.Lookup("threadcreate").Count()
	t.Log(threads, "threads")
	if threads > 6*runtime.NumCPU()+20 {
		t.Errorf("%d threads", threads)
	}
}
