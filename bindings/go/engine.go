// The engine.

package voxcue

// #include <stdlib.h>
// #include <voxcue.h>
// void voxcueGoLog(void *, uint32_t, char *);
import "C"

import (
	"runtime/cgo"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"
)

// EngineOptions are the settings of an Engine. The zero value gives the defaults.
type EngineOptions struct {
	// Workers are the library's threads that analyse the streams, so that a write only copies: use them for live calls.
	// With 0, each write does its own work.
	Workers             int
	NoAnger, NoEmphasis bool   // Turn a detector off.
	AngerModel          string // The path of a model, in place of the embedded one.
	EmphasisModel       string // Likewise.
	SecondOpinion       string // The path of a larger anger model, for doubtful utterances.
	Runtime             string // The path of ONNX Runtime's library.
	Provider            string // "cpu" (the default) or "cuda".
	Device              int    // The CUDA device.
	MemoryLimitMiB      int    // The most GPU memory for each model.
	// Log is called from any goroutine, and must not use this package.
	Log func(level LogLevel, message string)
}

// EngineInfo says what an engine runs on, and with. What is not loaded is "".
type EngineInfo struct {
	Workers                                  int
	Provider, SIMD                           string
	RuntimeVersion, RuntimePath              string
	AngerModel, SecondOpinion, EmphasisModel string
}

// EngineStats are an engine's counters since it was made.
type EngineStats struct {
	StreamsOpen, StreamsTotal, StreamsFailed uint64
	Duration, Dropped                        time.Duration
	EventsDropped, Inferences, Batches       uint64
}

// An Engine holds the models, the runtime and the workers. Share one between all calls.
type Engine struct {
	c          handle[*C.voxcue_engine]
	workers    int
	log        *cgo.Handle // In C's memory, since the library keeps the pointer.
	tags       atomic.Uint64
	dispatcher dispatcher
	closing    sync.Once
	closed     chan struct{}
}

// NewEngine loads the runtime and the models, and starts the workers.
func NewEngine(options EngineOptions) (*Engine, error) {
	var flat C.voxcue_engine_options
	var given arguments
	defer given.free()
	C.voxcue_engine_options_init(&flat, C.sizeof_voxcue_engine_options)
	flat.anger, flat.emphasis = flag(!options.NoAnger), flag(!options.NoEmphasis)
	flat.anger_model, flat.emphasis_model = given.text(options.AngerModel), given.text(options.EmphasisModel)
	flat.second_opinion = given.text(options.SecondOpinion)
	flat.runtime, flat.provider = given.text(options.Runtime), given.text(options.Provider)
	given.number(&flat.workers, "Workers", int64(options.Workers))
	given.number(&flat.device, "Device", int64(options.Device))
	given.number(&flat.memory_limit_mib, "MemoryLimitMiB", int64(options.MemoryLimitMiB))
	if given.err != nil {
		return nil, given.err
	}
	e := &Engine{workers: options.Workers, closed: make(chan struct{})}
	if options.Log != nil {
		flat.log, flat.log_context = C.voxcue_log_fn(C.voxcueGoLog), C.malloc(C.sizeof_uintptr_t)
		e.log = (*cgo.Handle)(flat.log_context)
		*e.log = cgo.NewHandle(options.Log)
	}
	var made *C.voxcue_engine
	if err := check(func(cause failure) C.voxcue_status { return C.voxcue_engine_new(&flat, &made, cause) }); err != nil {
		e.Close()
		return nil, err
	}
	e.c.pointer = made
	return e, nil
}

// Close joins the workers. The engine's streams then refuse input, and their Events end. Closing again does nothing.
func (e *Engine) Close() error {
	e.closing.Do(func() {
		e.dispatcher.stop()
		C.voxcue_engine_free(e.c.take())
		close(e.closed)
		if e.log != nil {
			e.log.Delete()
			C.free(unsafe.Pointer(e.log))
		}
	})
	return nil
}

// ScoreAnger scores one utterance from its rows of the anger model's feature set. The result's times are NoTime.
func (e *Engine) ScoreAnger(rows Rows) (Utterance, error) {
	var given arguments
	defer given.free()
	result := C.voxcue_event{struct_size: C.sizeof_voxcue_event}
	err := e.c.use(slow, func(engine *C.voxcue_engine, cause failure) C.voxcue_status {
		set, values := given.text(rows.Set), first[C.float](rows.Values)
		return C.voxcue_engine_score_anger(engine, set, values, C.size_t(rows.Len()), C.size_t(rows.Columns), &result, cause)
	})
	return utterance(&result), err
}

// ScoreEmphasis returns the probability of emphasis for each of one utterance's rows. They must have the model's
// analysis rate, which for the embedded one is 8000 Hz.
func (e *Engine) ScoreEmphasis(rows Rows) ([]float32, error) {
	var given arguments
	defer given.free()
	scores := make([]float32, rows.Len())
	err := e.c.use(slow, func(engine *C.voxcue_engine, cause failure) C.voxcue_status {
		set, values, out := given.text(rows.Set), first[C.float](rows.Values), first[C.float](scores)
		return C.voxcue_engine_score_emphasis(engine, set, values, C.size_t(rows.Len()), C.size_t(rows.Columns), out, cause)
	})
	if err != nil {
		return nil, err
	}
	return scores, nil
}

// Info says what the engine runs on, and with.
func (e *Engine) Info() (info EngineInfo, err error) {
	err = e.c.use(quick, func(engine *C.voxcue_engine, cause failure) C.voxcue_status {
		flat := C.voxcue_engine_info{struct_size: C.sizeof_voxcue_engine_info}
		status := C.voxcue_engine_get_info(engine, &flat, cause)
		info = EngineInfo{
			int(flat.workers), C.GoString(flat.provider), C.GoString(flat.simd),
			C.GoString(flat.runtime_version), C.GoString(flat.runtime_path),
			C.GoString(flat.anger_model), C.GoString(flat.second_opinion), C.GoString(flat.emphasis_model),
		}
		return status
	})
	return info, err
}

// Stats returns the engine's counters.
func (e *Engine) Stats() (EngineStats, error) {
	flat := C.voxcue_engine_stats{struct_size: C.sizeof_voxcue_engine_stats}
	err := e.c.use(quick, func(engine *C.voxcue_engine, cause failure) C.voxcue_status {
		return C.voxcue_engine_get_stats(engine, &flat, cause)
	})
	return EngineStats{
		uint64(flat.streams_open), uint64(flat.streams_total), uint64(flat.streams_failed),
		duration(flat.duration_s), duration(flat.dropped_s),
		uint64(flat.events_dropped), uint64(flat.inferences), uint64(flat.batches),
	}, err
}
