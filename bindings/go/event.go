// What a stream reports.

package voxcue

// #include <voxcue.h>
import "C"

import (
	"math"
	"time"
)

// An Event is an Utterance, Emphasis, Alert, Gap or End. Its times count from the start of the stream.
type Event interface{ event() }

// Label is the class of an utterance. It is "" if the anger detector is off.
type Label string

// The labels.
const (
	NotAngry Label = "not_angry"
	Angry    Label = "angry"
	Garbage  Label = "garbage" // Noise, tones, music and other sound that is not speech.
)

// State is how a call stands.
type State string

// The states.
const (
	StateUnknown State = "unknown" // No speech has been scored.
	StateCalm    State = "calm"
	StateAngry   State = "angry"
)

var (
	labels = map[C.uint32_t]Label{
		C.VOXCUE_LABEL_NOT_ANGRY: NotAngry, C.VOXCUE_LABEL_ANGRY: Angry, C.VOXCUE_LABEL_GARBAGE: Garbage,
	}
	states = map[C.uint32_t]State{
		C.VOXCUE_STATE_UNKNOWN: StateUnknown, C.VOXCUE_STATE_CALM: StateCalm, C.VOXCUE_STATE_ANGRY: StateAngry,
	}
)

// An Utterance is a stretch of sound. With the anger detector off, its probabilities are NaN.
type Utterance struct {
	Start, End               time.Duration
	Label                    Label
	Anger, NotAngry, Garbage float32
	Recent                   float32 // The probability of anger in its last two seconds, which alerts follow.
	Final                    bool    // False for an early score of an utterance that goes on.
	SecondOpinion            bool    // Whether the second opinion decided.
}

// An Emphasis is a word's emphasis, or without word timings an emphasised span.
type Emphasis struct {
	Start, End, Peak time.Duration // NoTime for a word that had none.
	Score            float32       // NaN unless Scored.
	Scored           bool
	Emphasized       bool
	WordIndex        int64 // The word's place among all that the stream was given, or -1 for a span.
}

// An Alert says that the call turned angry, or calm again.
type Alert struct {
	Time  time.Duration
	State State
	Anger float32
}

// A Gap is audio that was dropped because the workers were behind.
type Gap struct{ Start, End time.Duration }

// End is the last event of a finished stream.
type End struct{ Time time.Duration }

func (Utterance) event() {}
func (Emphasis) event()  {}
func (Alert) event()     {}
func (Gap) event()       {}
func (End) event()       {}

func utterance(flat *C.voxcue_event) Utterance {
	return Utterance{
		duration(flat.start_s), duration(flat.end_s), labels[flat.label],
		float32(flat.score), float32(flat.not_angry), float32(flat.garbage), float32(flat.recent),
		flat.is_final != 0, flat.second_opinion != 0,
	}
}

// event returns nil for a kind that a later library has added.
func event(flat *C.voxcue_event) Event {
	start, end, score := duration(flat.start_s), duration(flat.end_s), float32(flat.score)
	switch flat.kind {
	case C.VOXCUE_EVENT_UTTERANCE:
		return utterance(flat)
	case C.VOXCUE_EVENT_EMPHASIS:
		scored := !math.IsNaN(float64(score))
		return Emphasis{start, end, duration(flat.peak_s), score, scored, flat.emphasized != 0, int64(flat.word_index)}
	case C.VOXCUE_EVENT_ALERT:
		return Alert{end, states[flat.state], score}
	case C.VOXCUE_EVENT_GAP:
		return Gap{start, end}
	case C.VOXCUE_EVENT_END:
		return End{end}
	}
	return nil
}
