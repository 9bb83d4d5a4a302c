// Package voxcue hears anger and word emphasis in live speech. It binds libvoxcue, which it finds through pkg-config.
//
// Make one Engine, and a Stream for each speaker. Write audio to the stream, and range over its Events.
// Every type may be used from several goroutines at once, Close included. Close what you open: nothing else frees it.
package voxcue

// #cgo pkg-config: voxcue
// #include <voxcue.h>
import "C"

// Version returns the library's version.
func Version() string { return C.GoString(C.voxcue_version()) }
