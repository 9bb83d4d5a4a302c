// Recordings, through the library's decoders.

package voxcue

// #include <voxcue.h>
import "C"

import "io"

// An AudioReader reads WAV, FLAC, MP3, Ogg Vorbis, Opus or Asterisk's headerless files, in constant memory.
type AudioReader struct {
	RateHz, Channels int
	Codec            string

	c handle[*C.voxcue_audio]
}

// OpenAudio opens a recording. Its content decides the format; without a header, its extension does.
func OpenAudio(path string) (*AudioReader, error) {
	var given arguments
	defer given.free()
	cPath := given.text(path)
	if given.err != nil {
		return nil, given.err
	}
	var made *C.voxcue_audio
	info := C.voxcue_audio_info{struct_size: C.sizeof_voxcue_audio_info}
	err := check(func(cause failure) C.voxcue_status {
		if status := C.voxcue_audio_open(cPath, &made, cause); status != C.VOXCUE_OK {
			return status
		}
		return C.voxcue_audio_get_info(made, &info, cause)
	})
	if err != nil {
		C.voxcue_audio_free(made)
		return nil, err
	}
	r := &AudioReader{RateHz: int(info.rate_hz), Channels: int(info.channels), Codec: C.GoString(info.codec)}
	r.c.pointer = made
	return r, nil
}

// Close closes the recording. Closing again does nothing.
func (r *AudioReader) Close() error {
	C.voxcue_audio_free(r.c.take())
	return nil
}

// Read decodes up to len(buffer) / Channels frames, and returns each channel's samples as a part of buffer.
// Full scale is 1.0. After the last frame it returns io.EOF.
func (r *AudioReader) Read(buffer []float32) (channels [][]float32, err error) {
	var capacity, count C.size_t
	err = r.c.use(nil, func(audio *C.voxcue_audio, cause failure) C.voxcue_status {
		info := C.voxcue_audio_info{struct_size: C.sizeof_voxcue_audio_info}
		if status := C.voxcue_audio_get_info(audio, &info, cause); status != C.VOXCUE_OK {
			return status
		}
		channels = make([][]float32, info.channels)
		capacity = C.size_t(len(buffer) / len(channels))
		return C.voxcue_audio_read(audio, first[C.float](buffer), capacity, &count, cause)
	})
	for i := range channels {
		channels[i] = buffer[i*int(capacity):][:count:count]
	}
	switch {
	case err != nil || count > 0:
		return channels, err
	case capacity == 0:
		return nil, io.ErrShortBuffer
	}
	return nil, io.EOF
}

// Warning says, after the last frame, what was wrong with a file that could still be read, such as being cut.
func (r *AudioReader) Warning() (warning string, err error) {
	err = r.c.use(quick, func(audio *C.voxcue_audio, cause failure) C.voxcue_status {
		info := C.voxcue_audio_info{struct_size: C.sizeof_voxcue_audio_info}
		status := C.voxcue_audio_get_info(audio, &info, cause)
		warning = C.GoString(info.warning)
		return status
	})
	return warning, err
}
