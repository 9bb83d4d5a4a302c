"""Reads word timings: Vosk, Whisper or WhisperX JSON, CTM, a TextGrid, Audacity labels or CSV."""

from ctypes import Structure, byref, c_char_p, c_double, c_int32, c_size_t, c_uint32, c_void_p

from ._input import Word
from ._native import PathLike, Pointer, c_string, checked, in_range, known, known_flag, known_index, plain, sized


class _Entry(Structure):
    _fields_ = (
        ("struct_size", c_uint32),
        ("channel", c_int32),
        ("start_s", c_double),
        ("end_s", c_double),
        ("text", c_char_p),
        ("emphasized", c_int32),
        ("reserved", c_uint32),
    )


_read = checked("words_read", c_char_p, c_char_p, c_char_p, c_void_p)
_find = checked("words_find", c_char_p, c_uint32, c_char_p, c_void_p)
_of_channel = checked("words_of_channel", c_void_p, c_uint32, c_uint32, c_int32, c_void_p)
_free = plain("words_free", None, c_void_p)
_count = checked("words_count", c_void_p, c_void_p)
_get = checked("words_get", c_void_p, c_size_t, c_void_p)


def _listed(words: Pointer) -> list[Word]:
    count, entry = c_size_t(), sized(_Entry)
    _count(words, byref(count))
    listed = []
    for index in range(count.value):
        _get(words, index, byref(entry))
        times = known(entry.start_s), known(entry.end_s)
        listed.append(Word(*times, entry.text.decode(), known_index(entry.channel), known_flag(entry.emphasized)))
    return listed


def read_words(path: PathLike, *, recording: PathLike | None = None, tier: str | None = None) -> list[Word]:
    """A file's words, in its order. `recording` chooses where it holds several; `tier` names a TextGrid's word tier."""
    return _listed(Pointer(_read, _free, c_string(path), c_string(recording), c_string(tier)))


def find_words(recording: PathLike, channels: int = 1, *, tier: str | None = None) -> list[Word]:
    """The words of the word file beside a recording, or none if there is no such file."""
    return _listed(Pointer(_find, _free, c_string(recording), in_range("channels", channels), c_string(tier)))


def words_by_channel(path: PathLike, recording: PathLike, channels: int, unnamed: int | None) -> list[list[Word]]:
    """A file's words for each channel. Those that name no channel go to the channel `unnamed`."""
    words = Pointer(_read, _free, c_string(path), c_string(recording), None)
    unnamed = -1 if unnamed is None else in_range("words_channel", unnamed)
    return [_listed(Pointer(_of_channel, _free, words, channel, channels, unnamed)) for channel in range(channels)]
