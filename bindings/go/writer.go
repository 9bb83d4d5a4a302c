// Bytes as audio: the io.Writer side of streams and extractors.

package voxcue

import (
	"sync"
	"unsafe"
)

// Encoding is the format of the bytes that Write takes. They hold one channel, and no header.
type Encoding int

// The encodings. PCM16 and Float32 are in the machine's byte order, which is little-endian on x86-64 and ARM.
const (
	PCM16   Encoding = iota // 16-bit linear PCM.
	Float32                 // Full scale is 1.0.
	Ulaw                    // G.711 mu-law.
	Alaw                    // G.711 A-law.
)

var sampleBytes = [...]int{PCM16: 2, Float32: 4, Ulaw: 1, Alaw: 1}

func (e Encoding) check() error {
	if e < 0 || int(e) >= len(sampleBytes) {
		return badArgument("%d is no Encoding", e)
	}
	return nil
}

// A long write goes to C in parts of this size, between which a stream notices that its context is done.
const partBytes = 1 << 17

// A writer makes whole, aligned samples of bytes, which a socket may cut anywhere.
type writer struct {
	encoding Encoding
	push     func(encoding Encoding, samples unsafe.Pointer, count int) error
	lock     sync.Mutex
	aligned  []uint32
	rest     []byte // The start of a sample.
}

func (w *writer) write(p []byte) (written int, err error) {
	w.lock.Lock()
	defer w.lock.Unlock()
	size := sampleBytes[w.encoding]
	for {
		part := p[written:]
		if len(part) > partBytes {
			part = part[:partBytes]
		}
		joined := part
		if len(w.rest) > 0 || uintptr(unsafe.Pointer(first[byte](part)))&uintptr(size-1) != 0 {
			joined = w.join(part)
		}
		count := len(joined) / size
		if err := w.push(w.encoding, unsafe.Pointer(first[byte](joined)), count); err != nil {
			return written, err
		}
		w.rest = append(w.rest[:0], joined[count*size:]...)
		if written += len(part); written == len(p) {
			return written, nil
		}
	}
}

func (w *writer) join(part []byte) []byte {
	total := len(w.rest) + len(part)
	if 4*len(w.aligned) <= total {
		w.aligned = make([]uint32, total/4+1)
	}
	joined := unsafe.Slice(first[byte](w.aligned), total)
	copy(joined[copy(joined, w.rest):], part)
	return joined
}

func (w *writer) dropRest() {
	w.lock.Lock()
	defer w.lock.Unlock()
	w.rest = nil
}
