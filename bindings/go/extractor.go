// Feature rows from audio.

package voxcue

// #include <voxcue.h>
import "C"

import (
	"time"
	"unsafe"
)

// ExtractorOptions are the settings of an Extractor. The zero value gives the defaults.
type ExtractorOptions struct {
	Set            string        // "logmel" (the default), "compare", "compare-functionals", "prosody" or "waveform".
	RateHz         int           // From 8000 (the default) to 192000.
	Encoding       Encoding      // What Write takes.
	AnalysisRateHz int           // 8000 or 16000. By default 8 kHz audio is analysed at its own rate, and other at 16 kHz.
	Hop            time.Duration // Prosody: 5 ms (the default) or 10 ms.
	MFCCs          int           // Prosody: 12 (the default) or 36.
}

// Rows are rows of a feature set, one after another.
type Rows struct {
	Set     string
	Columns int
	Values  []float32
}

// Len returns the number of rows.
func (r Rows) Len() int {
	if r.Columns <= 0 {
		return 0
	}
	return len(r.Values) / r.Columns
}

// Row returns one row.
func (r Rows) Row(index int) []float32 { return r.Values[index*r.Columns:][:r.Columns] }

// An Extractor gives features alone, and needs no engine and no ONNX Runtime. It is an io.Writer for audio.
type Extractor struct {
	// Row t begins at t * Hop, describes Frame of audio, and comes at most Lookahead after its start.
	Hop, Frame, Lookahead time.Duration

	c       handle[*C.voxcue_extractor]
	set     string
	columns int
	bytes   writer
}

// NewExtractor makes an extractor.
func NewExtractor(options ExtractorOptions) (*Extractor, error) {
	var flat C.voxcue_extractor_options
	given := arguments{err: options.Encoding.check()}
	defer given.free()
	C.voxcue_extractor_options_init(&flat, C.sizeof_voxcue_extractor_options)
	if options.Set != "" {
		flat.set = given.text(options.Set)
	}
	given.number(&flat.rate_hz, "RateHz", int64(options.RateHz))
	given.number(&flat.analysis_rate_hz, "AnalysisRateHz", int64(options.AnalysisRateHz))
	given.number(&flat.hop_ms, "Hop in milliseconds", options.Hop.Milliseconds())
	given.number(&flat.mfccs, "MFCCs", int64(options.MFCCs))
	if given.err != nil {
		return nil, given.err
	}
	var made *C.voxcue_extractor
	layout := C.voxcue_extractor_layout{struct_size: C.sizeof_voxcue_extractor_layout}
	err := check(func(cause failure) C.voxcue_status {
		if status := C.voxcue_extractor_new(&flat, &made, cause); status != C.VOXCUE_OK {
			return status
		}
		return C.voxcue_extractor_get_layout(made, &layout, cause)
	})
	if err != nil {
		C.voxcue_extractor_free(made)
		return nil, err
	}
	x := &Extractor{Hop: duration(layout.hop_s), Frame: duration(layout.frame_s), Lookahead: duration(layout.lookahead_s)}
	x.c.pointer, x.set, x.columns = made, C.GoString(flat.set), int(layout.columns)
	x.bytes.encoding, x.bytes.push = options.Encoding, x.push
	return x, nil
}

// Close frees the extractor. Closing again does nothing.
func (x *Extractor) Close() error {
	C.voxcue_extractor_free(x.c.take())
	return nil
}

// Columns returns the columns' names, in order.
func (x *Extractor) Columns() (names []string, err error) {
	err = x.c.use(quick, func(extractor *C.voxcue_extractor, cause failure) (status C.voxcue_status) {
		var name *C.char
		for len(names) < x.columns && status == C.VOXCUE_OK {
			status = C.voxcue_extractor_column_name(extractor, C.size_t(len(names)), &name, cause)
			names = append(names, C.GoString(name))
		}
		return status
	})
	return names, err
}

// AddWords gives the prosody set its words, in order and before their audio.
func (x *Extractor) AddWords(words ...Word) error {
	times := wordTimes(words)
	return x.c.use(slow, func(extractor *C.voxcue_extractor, cause failure) C.voxcue_status {
		return C.voxcue_extractor_add_words(extractor, first[C.voxcue_word](times), C.size_t(len(times)), cause)
	})
}

// Write gives the next audio in the extractor's Encoding. It may end in the middle of a sample.
func (x *Extractor) Write(p []byte) (int, error) { return x.bytes.write(p) }

// PushInt16 gives the next samples.
func (x *Extractor) PushInt16(samples []int16) error {
	return x.push(PCM16, unsafe.Pointer(first[int16](samples)), len(samples))
}

// PushFloat32 does the same for floats with full scale at 1.0.
func (x *Extractor) PushFloat32(samples []float32) error {
	return x.push(Float32, unsafe.Pointer(first[float32](samples)), len(samples))
}

func (x *Extractor) push(encoding Encoding, samples unsafe.Pointer, count int) error {
	defer pushed(count)
	return x.c.use(slow, func(extractor *C.voxcue_extractor, cause failure) C.voxcue_status {
		switch encoding {
		case Float32:
			return C.voxcue_extractor_push_f32(extractor, (*C.float)(samples), C.size_t(count), cause)
		case Ulaw:
			return C.voxcue_extractor_push_ulaw(extractor, (*C.uint8_t)(samples), C.size_t(count), cause)
		case Alaw:
			return C.voxcue_extractor_push_alaw(extractor, (*C.uint8_t)(samples), C.size_t(count), cause)
		}
		return C.voxcue_extractor_push_i16(extractor, (*C.int16_t)(samples), C.size_t(count), cause)
	})
}

// Finish makes the remaining rows. The next audio starts a new recording at time 0.
func (x *Extractor) Finish() error {
	x.bytes.dropRest()
	return x.c.use(slow, func(extractor *C.voxcue_extractor, cause failure) C.voxcue_status {
		return C.voxcue_extractor_finish(extractor, cause)
	})
}

// Read takes the rows that are ready. It reuses the memory of buffer, which may be nil or an earlier result's Values.
func (x *Extractor) Read(buffer []float32) (Rows, error) {
	buffer, room := buffer[:cap(buffer)], cap(buffer)/x.columns
	var count C.size_t
	filled := 0
	err := x.c.use(slow, func(extractor *C.voxcue_extractor, cause failure) C.voxcue_status {
		status := C.voxcue_extractor_read(extractor, first[C.float](buffer), C.size_t(room), &count, cause)
		if filled = int(count) * x.columns; status != C.VOXCUE_OK || int(count) < room {
			return status
		}
		if status = C.voxcue_extractor_available(extractor, &count, cause); count == 0 {
			return status
		}
		// With a spare row, the next read of as many takes one call.
		grown := make([]float32, filled+(int(count)+1)*x.columns)
		copy(grown, buffer[:filled])
		status = C.voxcue_extractor_read(extractor, first[C.float](grown[filled:]), count, &count, cause)
		buffer, filled = grown, filled+int(count)*x.columns
		return status
	})
	return Rows{x.set, x.columns, buffer[:filled]}, err
}
