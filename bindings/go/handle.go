// Keeps a C handle alive during calls, and bounds the OS threads that calls take.

package voxcue

// #include <voxcue.h>
import "C"

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// A gate limits how many goroutines are in C at once. Each of those holds an OS thread; one that waits here holds none.
// A nil gate sets no limit.
type gate chan struct{}

var (
	// Calls that only copy. They have their own gate, so that live audio never waits behind analysis.
	quick = make(gate, 2*runtime.NumCPU())
	// Calls that analyse, or that wait for the workers.
	slow = make(gate, 2*runtime.NumCPU())
)

// A handle's pointer is a *C.voxcue_something, or nil once it is closed.
type handle[P comparable] struct {
	lock    sync.RWMutex
	pointer P
}

func (h *handle[P]) use(through gate, call func(P, failure) C.voxcue_status) error {
	if through != nil {
		through <- struct{}{}
		defer func() { <-through }()
	}
	h.lock.RLock()
	defer h.lock.RUnlock()
	var closed P
	if h.pointer == closed {
		return ErrClosed
	}
	return check(func(cause failure) C.voxcue_status { return call(h.pointer, cause) })
}

// Over all handles, since one goroutine may go through many short recordings.
var samplesPushed atomic.Uint64

// pushed yields after every few milliseconds of analysis. A goroutine that runs for 10 ms on end is preempted, after
// which the runtime's monitor wakes every 20 µs for a while, and that costs more than all else in this package.
func pushed(samples int) {
	const between = 1 << 15
	if total := samplesPushed.Add(uint64(samples)); total%between < uint64(samples) {
		runtime.Gosched()
	}
}

// take closes the handle once running calls have returned. It returns the pointer to free, or nil the second time.
func (h *handle[P]) take() (pointer P) {
	h.lock.Lock()
	defer h.lock.Unlock()
	pointer, h.pointer = h.pointer, pointer
	return pointer
}
