// Go values as the C API takes and gives them.

package voxcue

// #include <stdlib.h>
// #include <voxcue.h>
import "C"

import (
	"math"
	"strings"
	"time"
	"unsafe"
)

// NoTime stands where a word has no time.
const NoTime time.Duration = math.MinInt64

func duration(seconds C.double) time.Duration {
	if !(math.Abs(float64(seconds)) < math.MaxInt64/1e9) {
		return NoTime
	}
	return time.Duration(math.Round(float64(seconds) * 1e9))
}

func seconds(d time.Duration) C.double {
	if d == NoTime {
		return C.double(math.NaN())
	}
	return C.double(d) / 1e9
}

func flag(on bool) C.uint32_t {
	if on {
		return 1
	}
	return 0
}

// first points to a slice's items as the C type of the same layout.
func first[To, From any](items []From) *To {
	if len(items) == 0 {
		return nil
	}
	return (*To)(unsafe.Pointer(&items[0]))
}

// arguments converts values for one C call, and remembers the first that C cannot take.
type arguments struct {
	texts []*C.char
	err   error
}

// text gives NULL for "". The result is valid until free.
func (a *arguments) text(value string) *C.char {
	if value == "" {
		return nil
	}
	if strings.ContainsRune(value, 0) && a.err == nil {
		a.err = badArgument("%q holds a NUL character", value)
	}
	a.texts = append(a.texts, C.CString(value))
	return a.texts[len(a.texts)-1]
}

// number leaves the library's default in the field if the value is 0.
func (a *arguments) number(field *C.uint32_t, name string, value int64) {
	if (value < 0 || value > math.MaxUint32) && a.err == nil {
		a.err = badArgument("%s is %d, which is out of range", name, value)
	}
	if value != 0 {
		*field = C.uint32_t(value)
	}
}

func (a *arguments) free() {
	for _, text := range a.texts {
		C.free(unsafe.Pointer(text))
	}
}
