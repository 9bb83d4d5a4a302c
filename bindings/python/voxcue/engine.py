"""The engine: models, ONNX Runtime and workers."""

import atexit
import functools
import itertools
import logging
import os
import threading
import weakref
from ctypes import (
    CFUNCTYPE,
    Structure,
    byref,
    c_char_p,
    c_double,
    c_int,
    c_int32,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
    string_at,
)
from dataclasses import dataclass, fields
from typing import Literal, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._input import Audio, Floats, Word, Words, as_rows, as_samples, as_words
from ._native import Handle, PathLike, Pointer, c_string, checked, options, plain, sized, waits_ms
from .analysis import Analysis, run
from .audio import AudioReader
from .errors import ArgumentError
from .events import FlatEvent, Utterance
from .stream import Stream, StreamOptions
from .words import words_by_channel

# Between two pushes of a recording, Python can raise KeyboardInterrupt.
_PUSH_SAMPLES = 1 << 20
# How long an exit waits for a daemon thread to leave its call.
_EXIT_PATIENCE_S = 10
_LOG_LEVELS = {1: logging.ERROR, 2: logging.WARNING, 3: logging.INFO}
_LogFunction = CFUNCTYPE(None, c_void_p, c_uint32, c_char_p)


def _log(_: int | None, level: int, message: bytes) -> None:
    logging.getLogger("voxcue").log(_LOG_LEVELS.get(level, logging.DEBUG), "%s", message.decode(errors="replace"))


_LOG = _LogFunction(_log)


@dataclass(frozen=True, slots=True)
class EngineInfo:
    """What an engine runs on, and with. What is not loaded is None."""

    workers: int
    provider: str
    simd: str
    runtime_version: str | None
    runtime_path: str | None
    anger_model: str | None
    second_opinion: str | None
    emphasis_model: str | None


@dataclass(frozen=True, slots=True)
class EngineStats:
    """An engine's counters since it was made."""

    streams_open: int
    streams_total: int
    streams_failed: int
    duration_s: float
    dropped_s: float
    events_dropped: int
    inferences: int
    batches: int


class _Options(Structure):
    _fields_ = (
        ("struct_size", c_uint32),
        ("workers", c_uint32),
        ("anger", c_uint32),
        ("emphasis", c_uint32),
        ("anger_model", c_char_p),
        ("emphasis_model", c_char_p),
        ("second_opinion", c_char_p),
        ("runtime", c_char_p),
        ("provider", c_char_p),
        ("log", _LogFunction),
        ("log_context", c_void_p),
        ("device", c_uint32),
        ("memory_limit_mib", c_uint32),
    )


class _Info(Structure):
    _fields_ = (
        ("struct_size", c_uint32),
        ("workers", c_uint32),
        ("provider", c_char_p),
        ("simd", c_char_p),
        ("runtime_version", c_char_p),
        ("runtime_path", c_char_p),
        ("anger_model", c_char_p),
        ("second_opinion", c_char_p),
        ("emphasis_model", c_char_p),
    )


class _Stats(Structure):
    _fields_ = (
        ("struct_size", c_uint32),
        ("streams_open", c_uint32),
        ("streams_total", c_uint64),
        ("streams_failed", c_uint64),
        ("duration_s", c_double),
        ("dropped_s", c_double),
        ("events_dropped", c_uint64),
        ("inferences", c_uint64),
        ("batches", c_uint64),
    )


_new = checked("engine_new", c_void_p, c_void_p)
_free = plain("engine_free", None, c_void_p)
_get_info = checked("engine_get_info", c_void_p, c_void_p)
_get_stats = checked("engine_get_stats", c_void_p, c_void_p)
_wait = checked("engine_wait", c_void_p, c_int32, c_void_p, c_size_t, c_void_p)
_descriptor = checked("engine_descriptor", c_void_p, c_void_p)
_score_anger = checked("engine_score_anger", c_void_p, c_char_p, c_void_p, c_size_t, c_size_t, c_void_p)
_score_emphasis = checked("engine_score_emphasis", c_void_p, c_char_p, c_void_p, c_size_t, c_size_t, c_void_p)
_default_model = checked("default_model", c_char_p, c_void_p, c_void_p)


class Engine(Handle):
    """Models, runtime and workers. Make one and share it between threads. It logs to the logger "voxcue".

    With `workers` = 0 each push does its own work; use workers for live calls. `anger` and `emphasis` turn the
    detectors off, and the models default to the embedded ones. `second_opinion` is a larger anger model for doubtful
    utterances. `runtime` is the path of ONNX Runtime's library. `device` and `memory_limit_mib` apply to CUDA.
    """

    def __init__(
        self,
        *,
        workers: int = 0,
        anger: bool = True,
        emphasis: bool = True,
        anger_model: PathLike | None = None,
        emphasis_model: PathLike | None = None,
        second_opinion: PathLike | None = None,
        runtime: PathLike | None = None,
        provider: Literal["cpu", "cuda"] = "cpu",
        device: int = 0,
        memory_limit_mib: int = 0,
    ) -> None:
        settings = options(
            _Options,
            "engine_options",
            workers=workers,
            anger=anger,
            emphasis=emphasis,
            anger_model=c_string(anger_model),
            emphasis_model=c_string(emphasis_model),
            second_opinion=c_string(second_opinion),
            runtime=c_string(runtime),
            provider=c_string(provider),
            log=_LOG,
            device=device,
            memory_limit_mib=memory_limit_mib,
        )
        freed = threading.Event()
        self._pointer = Pointer(_new, functools.partial(_free_and_tell, freed), byref(settings))
        self._tags = itertools.count()
        self._streams: weakref.WeakValueDictionary[int, Stream] = weakref.WeakValueDictionary()
        if workers:
            _with_workers[freed] = weakref.ref(self)

    def stream(self, rate: int = 8000, *, words: bool = False, **settings: Unpack[StreamOptions]) -> Stream:
        """A stream for one speaker at `rate` Hz. With `words`, emphasis is scored for the words that you add."""
        tag = next(self._tags)
        stream = self._streams[tag] = Stream(self, rate, words, tag, settings)
        return stream

    def wait(self, timeout: float | None = None) -> list[Stream]:
        """Waits for streams that have events or have failed; poll each. Empty if `timeout` seconds pass first."""
        tags, count = (c_uint64 * 256)(), c_size_t()
        for wait_ms in waits_ms(timeout):
            _wait(self._handle, wait_ms, tags, len(tags), byref(count))
            if ready := [stream for tag in tags[: count.value] if (stream := self._streams.get(tag))]:
                return ready
        return []

    def fileno(self) -> int:
        """A descriptor that is readable while `wait` has streams, for `select` or asyncio's `add_reader`."""
        descriptor = c_int()
        _descriptor(self._handle, byref(descriptor))
        return descriptor.value

    def analyze(
        self, samples: Audio, rate: int, words: Words | None = None, **settings: Unpack[StreamOptions]
    ) -> Analysis:
        """The final events of one channel's whole audio. `words` are (start, end) or (start, end, text)."""
        _, array = as_samples(samples)
        blocks = ([array[start : start + _PUSH_SAMPLES]] for start in range(0, len(array), _PUSH_SAMPLES))
        listed = None if words is None else as_words(words)
        with self._recording_stream(rate, listed, settings) as stream:
            return run([stream], [listed], blocks)

    def analyze_file(
        self,
        path: PathLike,
        words: PathLike | Words | None = None,
        *,
        words_channel: int | None = None,
        **settings: Unpack[StreamOptions],
    ) -> Analysis:
        """The final events of a recording, each channel as one speaker. `words` is a word file, or as for `analyze`.

        In a recording of several channels, words that name none belong to `words_channel`.
        """
        with AudioReader(path) as reader:
            dealt = _deal(words, path, reader.channels, words_channel)
            return run([self._recording_stream(reader.rate, given, settings) for given in dealt], dealt, reader)

    def _recording_stream(self, rate: int, words: list[Word] | None, settings: StreamOptions) -> Stream:
        whole: StreamOptions = {"early_scores": False, **settings, "wait_when_full": True, "max_events": 2**31}
        return self.stream(rate, words=words is not None, **whole)

    def score_anger(self, rows: ArrayLike, set: str = "logmel") -> Utterance:
        """Scores one utterance from its rows of the anger model's feature set. The result's times are NaN.

        The rows must have the model's analysis rate, which for the embedded one is 8000 Hz.
        """
        array, result = as_rows(rows), sized(FlatEvent)
        _score_anger(self._handle, c_string(set), array.ctypes.data, *array.shape, byref(result))
        return result.utterance()

    def score_emphasis(self, rows: ArrayLike, set: str = "prosody") -> Floats:
        """The probability of emphasis for each of one utterance's rows of the emphasis model's feature set.

        The rows must have the model's analysis rate, which for the embedded one is 8000 Hz.
        """
        array = as_rows(rows)
        scores = np.empty(len(array), np.float32)
        _score_emphasis(self._handle, c_string(set), array.ctypes.data, *array.shape, scores.ctypes.data)
        return scores

    def info(self) -> EngineInfo:
        """What it runs on, and with."""
        handle, flat = self._handle, sized(_Info)
        _get_info(handle, byref(flat))
        texts = (getattr(flat, field.name) for field in fields(EngineInfo)[1:])
        return EngineInfo(flat.workers, *(text and os.fsdecode(text) for text in texts))

    def stats(self) -> EngineStats:
        """Its counters."""
        flat = sized(_Stats)
        _get_stats(self._handle, byref(flat))
        return EngineStats(*(getattr(flat, field.name) for field in fields(EngineStats)))


# The engines whose workers run, each by the event of its end. One that is closed stays while a call is using it.
_with_workers: dict[threading.Event, weakref.ref[Engine]] = {}
os.register_at_fork(after_in_child=_with_workers.clear)


def _free_and_tell(freed: threading.Event, address: c_void_p) -> None:
    _free(address)
    if _with_workers.pop(freed, None):
        freed.set()


@atexit.register
def _join_workers() -> None:
    """A worker that logs while the interpreter shuts down would be killed in mid-call, which aborts the process."""
    for freed, reference in list(_with_workers.items()):
        if engine := reference():
            engine.close()
        freed.wait(_EXIT_PATIENCE_S)


def _deal(
    words: PathLike | Words | None, path: PathLike, channels: int, unnamed: int | None
) -> list[list[Word] | None]:
    """Each channel's words. A channel with none gets spans."""
    if words is None:
        return [None] * channels
    if isinstance(words, str | os.PathLike):
        dealt = words_by_channel(words, path, channels, unnamed)
    else:
        dealt = [[] for _ in range(channels)]
        usual = 0 if channels == 1 and unnamed is None else unnamed
        for word in as_words(words):
            channel = usual if word.channel is None else word.channel
            if channel is None:
                raise ArgumentError(f"{path} has {channels} channels; say whose words these are with words_channel")
            if not 0 <= channel < channels:
                raise ArgumentError(f"the words are for channel {channel}, but {path} has 0 to {channels - 1}")
            dealt[channel].append(word)
    return [given if given or channels == 1 else None for given in dealt]


def analyze_file(
    path: PathLike, words: PathLike | Words | None = None, *, words_channel: int | None = None
) -> Analysis:
    """`Engine.analyze_file` with the default models. For many files, make one `Engine`."""
    with Engine() as engine:
        return engine.analyze_file(path, words, words_channel=words_channel)


def utterances(samples: Audio, rate: int) -> list[tuple[float, float]]:
    """The (start, end) seconds of the utterances that the engine would score. It needs no ONNX Runtime."""
    with Engine(anger=False, emphasis=False) as engine:
        return [(found.start, found.end) for found in engine.analyze(samples, rate).utterances]


def default_model(task: Literal["anger", "emphasis"]) -> bytes:
    """The ONNX file of an embedded model."""
    address, size = c_void_p(), c_size_t()
    _default_model(c_string(task), byref(address), byref(size))
    return string_at(address, size.value)
