"""Feature rows from audio. None of this needs ONNX Runtime."""

from ctypes import Structure, byref, c_char_p, c_double, c_size_t, c_uint32, c_void_p
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ._input import SAMPLE_FORMATS, Audio, Encoding, Floats, Words, as_rows, as_samples, as_words, word_times
from ._native import Handle, Pointer, c_string, checked, in_range, options, plain, sized, text_from


class _Options(Structure):
    _fields_ = (
        ("struct_size", c_uint32),
        ("rate_hz", c_uint32),
        ("set", c_char_p),
        ("analysis_rate_hz", c_uint32),
        ("hop_ms", c_uint32),
        ("mfccs", c_uint32),
        ("reserved", c_uint32),
    )


class _Layout(Structure):
    _fields_ = (
        ("struct_size", c_uint32),
        ("columns", c_uint32),
        ("hop_s", c_double),
        ("frame_s", c_double),
        ("lookahead_s", c_double),
    )


_new = checked("extractor_new", c_void_p, c_void_p)
_free = plain("extractor_free", None, c_void_p)
_get_layout = checked("extractor_get_layout", c_void_p, c_void_p)
_column_name = checked("extractor_column_name", c_void_p, c_size_t, c_void_p)
_add_words = checked("extractor_add_words", c_void_p, c_void_p, c_size_t)
_push = {name: checked(f"extractor_push_{name}", c_void_p, c_void_p, c_size_t) for name in SAMPLE_FORMATS}
_finish = checked("extractor_finish", c_void_p)
_available = checked("extractor_available", c_void_p, c_void_p)
_read = checked("extractor_read", c_void_p, c_void_p, c_size_t, c_void_p)
_prepare_rows = checked("prepare_rows", c_void_p, c_size_t, c_size_t, c_char_p, c_size_t, c_void_p)


class Extractor(Handle):
    """A stream of feature rows: push audio at `rate` Hz, and read rows as they come.

    `set` is logmel, compare, compare-functionals, prosody or waveform. Audio at 8 kHz is analysed at that rate and
    other audio at 16 kHz, unless `analysis_rate` says otherwise. Prosody takes `hop_ms` (5 or 10) and `mfccs` (12 or
    36). Row t begins at t * `hop_s`, describes `frame_s` of audio, and comes at most `lookahead_s` after its start.
    """

    def __init__(
        self,
        rate: int,
        set: str = "logmel",
        *,
        analysis_rate: int | None = None,
        hop_ms: int | None = None,
        mfccs: int | None = None,
    ) -> None:
        values = {"rate_hz": rate, "analysis_rate_hz": analysis_rate, "hop_ms": hop_ms, "mfccs": mfccs}
        settings = options(_Options, "extractor_options", set=c_string(set), **values)
        self._pointer = Pointer(_new, _free, byref(settings))
        layout = sized(_Layout)
        _get_layout(self._handle, byref(layout))
        self.width: int = layout.columns
        self.hop_s: float = layout.hop_s
        self.frame_s: float = layout.frame_s
        self.lookahead_s: float = layout.lookahead_s

    @cached_property
    def columns(self) -> list[str]:
        """The columns' names, in order."""
        return [text_from(_column_name, self._handle, column) for column in range(self.width)]

    def add_words(self, words: Words) -> None:
        """Gives the prosody set (start, end) seconds of words, in order and before their audio."""
        times = word_times(as_words(words))
        _add_words(self._handle, times.ctypes.data, len(times))

    def push(self, samples: Audio, encoding: Encoding = "pcm") -> None:
        """Analyses one channel: int16, floats in [-1, 1], or bytes in `encoding`."""
        name, array = as_samples(samples, encoding)
        _push[name](self._handle, array.ctypes.data, len(array))

    def finish(self) -> None:
        """Makes the remaining rows. The next push starts a new recording at time 0."""
        _finish(self._handle)

    def read(self) -> Floats:
        """Takes the rows that are ready, as (frames, columns)."""
        count = c_size_t()
        _available(self._handle, byref(count))
        rows = np.empty((count.value, self.width), np.float32)
        _read(self._handle, rows.ctypes.data, len(rows), byref(count))
        return rows[: count.value]


def features(
    samples: Audio,
    rate: int,
    set: str = "logmel",
    *,
    analysis_rate: int | None = None,
    hop_ms: int | None = None,
    mfccs: int | None = None,
    words: Words | None = None,
) -> Floats:
    """The rows of a whole recording, as (frames, columns). See `Extractor` for the settings."""
    with Extractor(rate, set, analysis_rate=analysis_rate, hop_ms=hop_ms, mfccs=mfccs) as extractor:
        if words is not None:
            extractor.add_words(words)
        extractor.push(samples)
        extractor.finish()
        return extractor.read()


def prepare(rows: ArrayLike, normalisation: str = "none", k: int = 0) -> Floats:
    """Does to one utterance's rows what the engine does before a model sees them.

    It normalises each column (none, standard or unit), then pools to `k` rows unless `k` is 0.
    """
    array = as_rows(rows)
    prepared = np.empty((in_range("k", k) or len(array), array.shape[1]), np.float32)
    _prepare_rows(array.ctypes.data, *array.shape, c_string(normalisation), k, prepared.ctypes.data)
    return prepared
