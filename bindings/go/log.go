// The library's log callback.

package voxcue

// #include <voxcue.h>
import "C"

import (
	"runtime/cgo"
	"unsafe"
)

// LogLevel is how serious a log message is.
type LogLevel uint32

// The log levels.
const (
	LogError   LogLevel = C.VOXCUE_LOG_ERROR   // A stream has failed.
	LogWarning LogLevel = C.VOXCUE_LOG_WARNING // Audio was dropped, or ONNX Runtime warns.
	LogInfo    LogLevel = C.VOXCUE_LOG_INFO    // What the engine has loaded.
)

//export voxcueGoLog
func voxcueGoLog(context unsafe.Pointer, level C.uint32_t, message *C.char) {
	// A panic that unwound through the library would leave its locks held.
	defer func() { _ = recover() }()
	(*cgo.Handle)(context).Value().(func(LogLevel, string))(LogLevel(level), C.GoString(message))
}
