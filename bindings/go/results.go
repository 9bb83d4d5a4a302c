// A stream's events, by polling or by channel.

package voxcue

// #include <voxcue.h>
import "C"

import (
	"sync"
	"sync/atomic"
)

type results struct {
	listening sync.Once
	events    chan Event
	err       atomic.Pointer[error]
}

// What a poll gives C to fill escapes to the heap, so it is reused.
type polled struct {
	flat  C.voxcue_event
	count C.size_t
}

var pollBuffers = sync.Pool{New: func() any {
	return &polled{flat: C.voxcue_event{struct_size: C.sizeof_voxcue_event}}
}}

// Poll returns the next event, or nil if none is ready. A stream that has failed gives its events, and then the cause.
// Use either Poll or Events.
func (s *Stream) Poll() (Event, error) {
	buffer := pollBuffers.Get().(*polled)
	defer pollBuffers.Put(buffer)
	for {
		err := s.use(quick, func(stream *C.voxcue_stream, cause failure) C.voxcue_status {
			return C.voxcue_stream_poll(stream, &buffer.flat, 1, &buffer.count, cause)
		})
		if err != nil || buffer.count == 0 {
			return nil, err
		}
		if next := event(&buffer.flat); next != nil {
			return next, nil
		}
	}
}

// Events returns the channel of the stream's events. It is closed after End, or else for the reason that Err gives.
func (s *Stream) Events() <-chan Event {
	s.listening.Do(func() {
		s.events = make(chan Event)
		go func() {
			err := s.deliver()
			s.err.Store(&err)
			close(s.events)
		}()
	})
	return s.events
}

// Err says why Events was closed before End: a failure, the context, or the Close of the stream or its engine.
func (s *Stream) Err() error {
	if err := s.err.Load(); err != nil {
		return *err
	}
	return nil
}

func (s *Stream) deliver() error {
	wake, err := s.engine.dispatcher.listen(s.engine, s.tag)
	if err != nil {
		return err
	}
	defer s.engine.dispatcher.listeners.Delete(s.tag)
	for engineClosed := false; ; {
		next, err := s.Poll()
		switch {
		case err != nil:
			return err
		case next != nil:
			select {
			case s.events <- next:
				if _, last := next.(End); last {
					return nil
				}
			case <-s.closed:
			}
		case engineClosed:
			return ErrClosed
		default:
			select {
			case <-wake:
			case <-s.closed:
			case <-s.engine.closed:
				engineClosed = true
			}
		}
	}
}
