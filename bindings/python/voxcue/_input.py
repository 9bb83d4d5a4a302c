"""Turns audio, words and rows into the arrays that the C API takes, with no copy where they already fit."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import ArgumentError

Audio = NDArray[Any] | Sequence[float] | bytes | bytearray | memoryview
Encoding = Literal["pcm", "ulaw", "alaw"]
Floats = NDArray[np.float32]
SAMPLE_FORMATS = ("i16", "f32", "ulaw", "alaw")
_READY: dict[np.dtype[Any], str] = {np.dtype(np.int16): "i16", np.dtype(np.float32): "f32"}


class Word(NamedTuple):
    """A word and its place in seconds from the start of the audio. A field is None where nothing is known."""

    start: float | None
    end: float | None
    text: str | None = None
    channel: int | None = None
    emphasized: bool | None = None
    """Its label, in an annotated file."""


Words = Iterable[Sequence[Any]] | NDArray[Any]


def as_samples(audio: Audio, encoding: Encoding = "pcm") -> tuple[str, NDArray[Any]]:
    """One of SAMPLE_FORMATS, and the samples in it. Raw PCM bytes are 16-bit, in the machine's byte order."""
    if type(audio) is np.ndarray and audio.ndim == 1 and encoding == "pcm":  # The usual case, quickly.
        name, flags = _READY.get(audio.dtype), audio.flags
        if name and flags.c_contiguous and flags.aligned:
            return name, audio
    if encoding not in ("pcm", "ulaw", "alaw"):
        raise ArgumentError(f"{encoding!r} is no encoding; choose pcm, ulaw or alaw")
    if isinstance(audio, bytes | bytearray) or (isinstance(audio, memoryview) and audio.format == "B"):
        if encoding == "pcm" and len(audio) % 2:
            raise ArgumentError(f"{len(audio)} bytes are not whole 16-bit samples")
        audio = np.frombuffer(audio, np.int16 if encoding == "pcm" else np.uint8)
    array = np.asarray(audio)
    if array.ndim == 2 and 1 in array.shape:  # One channel, as `read_audio` and sound cards give it.
        array = array.reshape(-1)
    if array.ndim != 1:
        raise ArgumentError(f"the audio has shape {array.shape}; pass one channel at a time, as a 1-D array")
    kind = array.dtype.kind, array.itemsize
    if encoding != "pcm":
        if kind != ("u", 1):
            raise ArgumentError(f"{encoding} audio must be bytes or uint8, not {array.dtype}")
        return encoding, np.ascontiguousarray(array)
    if kind == ("i", 2):
        return "i16", np.require(array, np.int16, ["C", "A"])
    if kind[0] == "f":
        return "f32", np.require(array, np.float32, ["C", "A"])
    raise ArgumentError(f"the audio is {array.dtype}; pass int16, floats in [-1, 1], or G.711 with its encoding")


def as_words(words: Words) -> list[Word]:
    """Takes (start, end) or (start, end, text) for each word."""
    listed = list(words)
    for index, word in enumerate(listed):
        shaped = isinstance(word, Word) or (isinstance(word, Sequence | np.ndarray) and len(word) in (2, 3))
        if not shaped or any(isinstance(time, str) for time in word[:2]):
            raise ArgumentError(f"word {index} is {word!r}; pass (start, end) or (start, end, text)")
    return [Word(*word) for word in listed]


def word_times(words: list[Word]) -> NDArray[np.float64]:
    """An array of `voxcue_word`. NumPy turns None into NaN, which is the C API's "no time"."""
    return np.array([word[:2] for word in words], np.float64).reshape(-1, 2)


def as_rows(rows: ArrayLike) -> Floats:
    array = np.require(rows, np.float32, ["C", "A"])
    if array.ndim != 2:
        raise ArgumentError(f"the rows have shape {array.shape}; pass (frames, columns)")
    return array
