// A stream's settings, input and life.

package voxcue

// #include <voxcue.h>
import "C"

import (
	"context"
	"errors"
	"sync"
	"time"
	"unsafe"
)

// StreamOptions are the settings of a Stream. The zero value gives the defaults.
type StreamOptions struct {
	RateHz              int      // From 8000 (the default) to 192000.
	Encoding            Encoding // What Write takes.
	NoAnger, NoEmphasis bool     // Leave one of the engine's models unused.
	NoEndpointing       bool     // Only EndUtterance ends an utterance, and pauses do not.
	NoEarlyScores       bool     // Report an utterance only at its end.
	Sensitivity         float32  // How readily alerts fire: above 0, and up to 1. The default is 0.5.
	MaxEvents           int      // The events that may wait to be taken, past which the oldest go. The default is 2048.

	Words       bool          // Score emphasis for the words of AddWords, instead of finding spans.
	WordHistory time.Duration // How late a word may come after its audio. The default is 30 s.

	// Live is for calls on an engine with workers. A write then never waits: audio that finds the queue full is dropped
	// and reported as a Gap, and the open utterance ends when audio stops coming. Otherwise a write waits for room.
	Live        bool
	Queue       time.Duration // The audio that may wait for the workers. The default is 2 s.
	IdleTimeout time.Duration // With Live, how long audio may stop. The default is 500 ms; negative is for ever.
}

// StreamStats are a stream's results so far, those of events not yet taken included.
type StreamStats struct {
	State                                       State
	LastAnger, PeakAnger                        float32 // NaN until there is speech.
	Duration, Speech, Angry, Dropped, Queued    time.Duration
	Utterances, Emphases, Alerts, EventsDropped uint64
}

// A Stream is one speaker of one call. It is an io.Writer for audio.
type Stream struct {
	c      handle[*C.voxcue_stream]
	engine *Engine
	tag    uint64
	ctx    context.Context
	input  gate
	bytes  writer

	closing sync.Once
	closed  chan struct{}
	results
}

// NewStream makes a stream. When ctx is done the stream closes, and its calls return ctx's error.
func (e *Engine) NewStream(ctx context.Context, options StreamOptions) (*Stream, error) {
	s := &Stream{engine: e, tag: e.tags.Add(1), ctx: ctx, input: slow, closed: make(chan struct{})}
	s.bytes.encoding, s.bytes.push = options.Encoding, s.pushWritten
	if options.Live && e.workers > 0 {
		s.input = quick
	}
	flat, err := options.flat(s.tag)
	if err != nil {
		return nil, err
	}
	var made *C.voxcue_stream
	err = e.c.use(quick, func(engine *C.voxcue_engine, cause failure) C.voxcue_status {
		return C.voxcue_stream_new(engine, &flat, &made, cause)
	})
	if err != nil {
		return nil, err
	}
	s.c.pointer = made
	if ctx.Done() != nil {
		go func() {
			select {
			case <-ctx.Done():
				s.Close()
			case <-s.closed:
			}
		}()
	}
	return s, nil
}

func (o StreamOptions) flat(tag uint64) (flat C.voxcue_stream_options, err error) {
	given := arguments{err: o.Encoding.check()}
	C.voxcue_stream_options_init(&flat, C.sizeof_voxcue_stream_options)
	flat.tag, flat.words, flat.wait_when_full = C.uint64_t(tag), flag(o.Words), flag(!o.Live)
	flat.anger, flat.emphasis = flag(!o.NoAnger), flag(!o.NoEmphasis)
	flat.endpointing, flat.early_scores = flag(!o.NoEndpointing), flag(!o.NoEarlyScores)
	given.number(&flat.rate_hz, "RateHz", int64(o.RateHz))
	given.number(&flat.max_events, "MaxEvents", int64(o.MaxEvents))
	given.number(&flat.queue_ms, "Queue in milliseconds", o.Queue.Milliseconds())
	if o.IdleTimeout < 0 {
		flat.idle_timeout_ms = 0
	} else {
		given.number(&flat.idle_timeout_ms, "IdleTimeout in milliseconds", o.IdleTimeout.Milliseconds())
	}
	if o.Sensitivity != 0 {
		flat.sensitivity = C.float(o.Sensitivity)
	}
	if o.WordHistory != 0 {
		flat.word_history_s = C.float(o.WordHistory.Seconds())
	}
	return flat, given.err
}

// Close frees the stream with its queued audio and events; to get its last events, call Finish instead.
// Closing again does nothing.
func (s *Stream) Close() error {
	s.closing.Do(func() {
		stream := s.c.take()
		close(s.closed)
		quick <- struct{}{}
		C.voxcue_stream_free(stream)
		<-quick
	})
	return nil
}

func (s *Stream) use(through gate, call func(*C.voxcue_stream, failure) C.voxcue_status) error {
	err := s.c.use(through, call)
	select {
	case <-s.ctx.Done():
		return s.ctx.Err()
	default:
		return err
	}
}

// Write gives the next audio in the stream's Encoding. It may end in the middle of a sample.
// Audio that a Live stream drops is no error here, so that io.Copy goes on; a Gap event reports it.
func (s *Stream) Write(p []byte) (int, error) { return s.bytes.write(p) }

func (s *Stream) pushWritten(encoding Encoding, samples unsafe.Pointer, count int) error {
	if err := s.push(encoding, samples, count); err != nil && !errors.Is(err, ErrOverloaded) {
		return err
	}
	return nil
}

// PushInt16 gives the next samples. After ErrOverloaded they were dropped, but their time has passed.
func (s *Stream) PushInt16(samples []int16) error {
	return s.push(PCM16, unsafe.Pointer(first[int16](samples)), len(samples))
}

// PushFloat32 does the same for floats with full scale at 1.0.
func (s *Stream) PushFloat32(samples []float32) error {
	return s.push(Float32, unsafe.Pointer(first[float32](samples)), len(samples))
}

func (s *Stream) push(encoding Encoding, samples unsafe.Pointer, count int) error {
	defer pushed(count)
	return s.use(s.input, func(stream *C.voxcue_stream, cause failure) C.voxcue_status {
		switch encoding {
		case Float32:
			return C.voxcue_stream_push_f32(stream, (*C.float)(samples), C.size_t(count), cause)
		case Ulaw:
			return C.voxcue_stream_push_ulaw(stream, (*C.uint8_t)(samples), C.size_t(count), cause)
		case Alaw:
			return C.voxcue_stream_push_alaw(stream, (*C.uint8_t)(samples), C.size_t(count), cause)
		}
		return C.voxcue_stream_push_i16(stream, (*C.int16_t)(samples), C.size_t(count), cause)
	})
}

// PushGap says that the time of so many samples has passed with no audio: packet loss, silence suppression or hold.
func (s *Stream) PushGap(samples int64) error {
	return s.use(s.input, func(stream *C.voxcue_stream, cause failure) C.voxcue_status {
		return C.voxcue_stream_push_gap(stream, C.uint64_t(samples), cause)
	})
}

// PushReference gives what the far end says from now on, so that its echo is not taken for the speaker.
func (s *Stream) PushReference(samples []int16, rateHz uint32) error {
	return s.use(s.input, func(stream *C.voxcue_stream, cause failure) C.voxcue_status {
		values, count := first[C.int16_t](samples), C.size_t(len(samples))
		return C.voxcue_stream_push_reference_i16(stream, values, count, C.uint32_t(rateHz), cause)
	})
}

// SetRate changes the rate of the audio and gaps that follow.
func (s *Stream) SetRate(rateHz uint32) error {
	return s.use(s.input, func(stream *C.voxcue_stream, cause failure) C.voxcue_status {
		return C.voxcue_stream_set_rate(stream, C.uint32_t(rateHz), cause)
	})
}

// AddWords gives the next words, before or after their audio. Each gets one Emphasis, in order.
// Give a phrase's words in one call, since a word is judged against its neighbours.
func (s *Stream) AddWords(words ...Word) error {
	times := wordTimes(words)
	return s.use(s.input, func(stream *C.voxcue_stream, cause failure) C.voxcue_status {
		return C.voxcue_stream_add_words(stream, first[C.voxcue_word](times), C.size_t(len(times)), cause)
	})
}

// EndUtterance ends the open utterance here.
func (s *Stream) EndUtterance() error {
	return s.use(s.input, func(stream *C.voxcue_stream, cause failure) C.voxcue_status {
		return C.voxcue_stream_end_utterance(stream, cause)
	})
}

// Finish ends the input. The stream's last event is then End.
func (s *Stream) Finish() error {
	return s.use(s.input, func(stream *C.voxcue_stream, cause failure) C.voxcue_status {
		return C.voxcue_stream_finish(stream, cause)
	})
}

// Drain waits until the workers have done all that was given so far.
func (s *Stream) Drain(ctx context.Context) error {
	const sliceMs = 20 // How soon it notices a context or Close.
	var drained C.uint32_t
	for ctx.Err() == nil {
		err := s.use(slow, func(stream *C.voxcue_stream, cause failure) C.voxcue_status {
			return C.voxcue_stream_drain(stream, sliceMs, &drained, cause)
		})
		if err != nil || drained != 0 {
			return err
		}
	}
	return ctx.Err()
}

// Stats returns the results so far.
func (s *Stream) Stats() (StreamStats, error) {
	flat := C.voxcue_stream_stats{struct_size: C.sizeof_voxcue_stream_stats}
	err := s.use(quick, func(stream *C.voxcue_stream, cause failure) C.voxcue_status {
		return C.voxcue_stream_get_stats(stream, &flat, cause)
	})
	return StreamStats{
		states[flat.state], float32(flat.last_anger), float32(flat.peak_anger),
		duration(flat.duration_s), duration(flat.speech_s), duration(flat.angry_s),
		duration(flat.dropped_s), duration(flat.queued_s),
		uint64(flat.utterances), uint64(flat.emphases), uint64(flat.alerts), uint64(flat.events_dropped),
	}, err
}
