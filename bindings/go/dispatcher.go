// The one goroutine that tells an engine's streams when they have events.

package voxcue

// #include <voxcue.h>
import "C"

import (
	"os"
	"sync"
	"syscall"
)

// A dispatcher waits on the engine's descriptor through Go's own poller, so waiting takes no OS thread.
type dispatcher struct {
	listeners sync.Map // A stream's tag -> the channel that wakes its Events.
	starting  sync.Once
	ready     *os.File
	err       error
}

// listen returns a channel that receives when the stream may have new events.
func (d *dispatcher) listen(e *Engine, tag uint64) (<-chan struct{}, error) {
	d.starting.Do(func() { d.err = d.start(e) })
	if d.err != nil {
		return nil, d.err
	}
	wake := make(chan struct{}, 1)
	d.listeners.Store(tag, wake)
	return wake, nil
}

func (d *dispatcher) start(e *Engine) error {
	var descriptor C.int
	err := e.c.use(quick, func(engine *C.voxcue_engine, cause failure) C.voxcue_status {
		return C.voxcue_engine_descriptor(engine, &descriptor, cause)
	})
	if err != nil {
		return err
	}
	// The engine owns its descriptor, and an os.File closes the one that it is given.
	copied, _, errno := syscall.Syscall(syscall.SYS_FCNTL, uintptr(descriptor), syscall.F_DUPFD_CLOEXEC, 0)
	if errno != 0 {
		return os.NewSyscallError("fcntl", errno)
	}
	if err := syscall.SetNonblock(int(copied), true); err != nil {
		syscall.Close(int(copied))
		return os.NewSyscallError("fcntl", err)
	}
	d.ready = os.NewFile(copied, "voxcue")
	poller, err := d.ready.SyscallConn()
	if err == nil {
		tags := make([]C.uint64_t, 256)
		go poller.Read(func(uintptr) (done bool) { return d.wakeReady(e, tags) != nil })
	}
	return err
}

// wakeReady empties the engine's list, since the poller reports only a change.
func (d *dispatcher) wakeReady(e *Engine, tags []C.uint64_t) error {
	for count := C.size_t(len(tags)); int(count) == len(tags); {
		err := e.c.use(quick, func(engine *C.voxcue_engine, cause failure) C.voxcue_status {
			return C.voxcue_engine_wait(engine, 0, &tags[0], C.size_t(len(tags)), &count, cause)
		})
		if err != nil {
			return err
		}
		for _, tag := range tags[:count] {
			if wake, listening := d.listeners.Load(uint64(tag)); listening {
				select {
				case wake.(chan struct{}) <- struct{}{}:
				default:
				}
			}
		}
	}
	return nil
}

// stop comes before the engine is freed, and so waits for a start that is under way.
func (d *dispatcher) stop() {
	d.starting.Do(func() {})
	if d.ready != nil {
		d.ready.Close()
	}
}
