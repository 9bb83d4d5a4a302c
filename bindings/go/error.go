// Errors and their kinds.

package voxcue

// #include <voxcue.h>
import "C"

import "fmt"

// Status is a kind of error. Test for one with errors.Is.
type Status int32

// The kinds of error.
const (
	ErrArgument   Status = C.VOXCUE_ERROR_ARGUMENT   // An argument or option is out of range.
	ErrAudio      Status = C.VOXCUE_ERROR_AUDIO      // NaN, infinity, or floats far outside [-1, 1].
	ErrState      Status = C.VOXCUE_ERROR_STATE      // It is closed or finished, or its engine is closed.
	ErrOverloaded Status = C.VOXCUE_ERROR_OVERLOADED // The input was dropped. The stream goes on.
	ErrModel      Status = C.VOXCUE_ERROR_MODEL      // A model cannot be loaded or run.
	ErrRuntime    Status = C.VOXCUE_ERROR_RUNTIME    // ONNX Runtime is missing or unfit.
	ErrProvider   Status = C.VOXCUE_ERROR_PROVIDER   // The execution provider cannot run.
	ErrIO         Status = C.VOXCUE_ERROR_IO         // A file cannot be read.
	ErrFormat     Status = C.VOXCUE_ERROR_FORMAT     // A file is damaged, ambiguous or unsupported.
	ErrLimit      Status = C.VOXCUE_ERROR_LIMIT      // The input is past a stated limit.
	ErrInternal   Status = C.VOXCUE_ERROR_INTERNAL   // A fault in voxcue itself.
)

func (s Status) Error() string { return fmt.Sprintf("voxcue: status %d", int32(s)) }

// Error is a failure and its cause.
type Error struct {
	Status  Status
	Message string
}

func (e *Error) Error() string { return "voxcue: " + e.Message }

// Unwrap returns the Status, for errors.Is.
func (e *Error) Unwrap() error { return e.Status }

// ErrClosed is the error of any use after Close. It is also an ErrState.
var ErrClosed error = &Error{ErrState, "use after Close"}

func badArgument(format string, values ...any) error {
	return &Error{ErrArgument, fmt.Sprintf(format, values...)}
}

// failure is where a C function stores its error.
type failure = **C.voxcue_error

func check(call func(failure) C.voxcue_status) error {
	var cause *C.voxcue_error
	status := call(&cause)
	if status == C.VOXCUE_OK {
		return nil
	}
	defer C.voxcue_error_free(cause)
	return &Error{Status(status), C.GoString(C.voxcue_error_message(cause))}
}
