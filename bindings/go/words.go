// Word timings, and the files that hold them.

package voxcue

// #include <voxcue.h>
import "C"

import "time"

// A Word has its place in the audio, or NoTime where a recogniser gave none. Streams use only the times.
type Word struct {
	Start, End time.Duration
	Text       string
	Channel    int // As a word file names it, or -1.
}

func wordTimes(words []Word) []C.voxcue_word {
	times := make([]C.voxcue_word, len(words))
	for i, word := range words {
		times[i] = C.voxcue_word{start_s: seconds(word.Start), end_s: seconds(word.End)}
	}
	return times
}

// ReadWords reads Vosk, Whisper or WhisperX JSON, CTM, a TextGrid, Audacity labels or CSV. Where the file holds several
// recordings, recording is the path of the one to read; tier names a TextGrid's word tier. Both may be "".
func ReadWords(path, recording, tier string) (words []Word, err error) {
	var given arguments
	defer given.free()
	cPath, cRecording, cTier := given.text(path), given.text(recording), given.text(tier)
	if given.err != nil {
		return nil, given.err
	}
	err = check(func(cause failure) C.voxcue_status {
		var file *C.voxcue_words
		var count C.size_t
		status := C.voxcue_words_read(cPath, cRecording, cTier, &file, cause)
		if status != C.VOXCUE_OK {
			return status
		}
		defer C.voxcue_words_free(file)
		entry := C.voxcue_words_entry{struct_size: C.sizeof_voxcue_words_entry}
		for status = C.voxcue_words_count(file, &count, cause); len(words) < int(count) && status == C.VOXCUE_OK; {
			status = C.voxcue_words_get(file, C.size_t(len(words)), &entry, cause)
			start, end := duration(entry.start_s), duration(entry.end_s)
			words = append(words, Word{start, end, C.GoString(entry.text), int(entry.channel)})
		}
		return status
	})
	return words, err
}
