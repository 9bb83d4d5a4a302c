"""One speaker's stream: push audio, poll events."""

from ctypes import Structure, byref, c_double, c_float, c_int32, c_size_t, c_uint32, c_uint64, c_void_p, sizeof
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import TypedDict

from ._input import SAMPLE_FORMATS, Audio, Encoding, Words, as_samples, as_words, word_times
from ._native import Handle, Pointer, checked, in_range, known, options, plain, sized, waits_ms
from .errors import ArgumentError, Error
from .events import STATES, Event, FlatEvent, State


class StreamOptions(TypedDict, total=False):
    """The settings of `voxcue_stream_options`, with the library's defaults."""

    anger: bool
    """Whether to use the engine's anger model. True."""
    emphasis: bool
    """Whether to use the engine's emphasis model. True."""
    word_history_s: float
    """How late a word may come after its audio. 30."""
    endpointing: bool
    """Whether pauses end utterances. True."""
    early_scores: bool
    """Whether an utterance is also reported once a second while it lasts. True."""
    sensitivity: float
    """How readily alerts fire, from 0 to 1. 0.5."""
    queue_ms: int
    """With workers: the audio that may wait for them. 2000."""
    wait_when_full: bool
    """With workers: whether a push to a full queue waits, rather than raise OverloadedError. False."""
    idle_timeout_ms: int
    """With workers: the open utterance ends after this long with no push; 0 turns that off. 500."""
    max_events: int
    """The events that may wait to be polled. 2048."""


@dataclass(frozen=True, slots=True)
class StreamStats:
    """A stream's results so far. The anger scores are None until there is speech."""

    state: State
    last_anger: float | None
    peak_anger: float | None
    duration_s: float
    speech_s: float
    angry_s: float
    dropped_s: float
    queued_s: float
    utterances: int
    emphases: int
    alerts: int
    events_dropped: int


class _Options(Structure):
    _fields_ = (
        ("struct_size", c_uint32),
        ("rate_hz", c_uint32),
        ("tag", c_uint64),
        ("anger", c_uint32),
        ("emphasis", c_uint32),
        ("words", c_uint32),
        ("word_history_s", c_float),
        ("endpointing", c_uint32),
        ("early_scores", c_uint32),
        ("sensitivity", c_float),
        ("queue_ms", c_uint32),
        ("wait_when_full", c_uint32),
        ("idle_timeout_ms", c_uint32),
        ("max_events", c_uint32),
        ("reserved", c_uint32),
    )


class _Stats(Structure):
    _fields_ = (
        ("struct_size", c_uint32),
        ("state", c_uint32),
        ("last_anger", c_float),
        ("peak_anger", c_float),
        ("duration_s", c_double),
        ("speech_s", c_double),
        ("angry_s", c_double),
        ("dropped_s", c_double),
        ("queued_s", c_double),
        ("utterances", c_uint64),
        ("emphases", c_uint64),
        ("alerts", c_uint64),
        ("events_dropped", c_uint64),
    )


_totals = attrgetter(*(field.name for field in fields(StreamStats)[3:]))
_new = checked("stream_new", c_void_p, c_void_p, c_void_p)
_free = plain("stream_free", None, c_void_p)
_push = {name: checked(f"stream_push_{name}", c_void_p, c_void_p, c_size_t) for name in SAMPLE_FORMATS}
_push_gap = checked("stream_push_gap", c_void_p, c_uint64)
_push_reference = checked("stream_push_reference_i16", c_void_p, c_void_p, c_size_t, c_uint32)
_set_rate = checked("stream_set_rate", c_void_p, c_uint32)
_add_words = checked("stream_add_words", c_void_p, c_void_p, c_size_t)
_end_utterance = checked("stream_end_utterance", c_void_p)
_finish = checked("stream_finish", c_void_p)
_drain = checked("stream_drain", c_void_p, c_int32, c_void_p)
_poll = checked("stream_poll", c_void_p, c_void_p, c_size_t, c_void_p)
_get_stats = checked("stream_get_stats", c_void_p, c_void_p)


class Stream(Handle):
    """One speaker of one call. `Engine.stream` makes it."""

    def __init__(self, engine: Handle, rate: int, words: bool, tag: int, settings: StreamOptions) -> None:
        if unknown := settings.keys() - StreamOptions.__optional_keys__:
            raise TypeError(f"a stream has no option {min(unknown)!r}")
        struct = options(_Options, "stream_options", rate_hz=rate, words=words, tag=tag, **settings)
        self._pointer = Pointer(_new, _free, engine._handle, byref(struct))
        # The library stops a stream whose engine is freed, so the engine must not be collected first.
        self._engine = engine

    def push(self, samples: Audio, encoding: Encoding = "pcm") -> None:
        """Gives the next audio: int16, floats in [-1, 1], or bytes in `encoding`.

        After OverloadedError it was dropped, but its time has passed: do not push it again.
        """
        name, array = as_samples(samples, encoding)
        _push[name](self._handle, array.ctypes.data, len(array))

    def push_gap(self, samples: int) -> None:
        """Says that the time of so many samples has passed with no audio: packet loss, silence suppression or hold."""
        _push_gap(self._handle, in_range("samples", samples, 2**63))

    def push_reference(self, samples: Audio, rate: int) -> None:
        """Gives what the far end says from now on, as int16, so that its echo is not taken for the speaker."""
        name, array = as_samples(samples)
        if name != "i16":
            raise ArgumentError("the reference must be int16")
        _push_reference(self._handle, array.ctypes.data, len(array), in_range("rate", rate))

    def set_rate(self, rate: int) -> None:
        """Changes the rate of the audio and gaps that follow."""
        _set_rate(self._handle, in_range("rate", rate))

    def add_words(self, words: Words) -> None:
        """Gives the next words as (start, end), before or after their audio. Each gets one `Emphasis`, in order."""
        times = word_times(as_words(words))
        _add_words(self._handle, times.ctypes.data, len(times))

    def end_utterance(self) -> None:
        """Ends the open utterance here."""
        _end_utterance(self._handle)

    def finish(self) -> None:
        """Ends the stream. Its last event is `End`, which with workers comes later: see `drain`."""
        _finish(self._handle)

    def drain(self, timeout: float | None = None) -> bool:
        """Waits until the workers have done all that was given so far. False if `timeout` seconds pass first."""
        drained = c_uint32()
        for wait_ms in waits_ms(timeout):
            _drain(self._handle, wait_ms, byref(drained))
            if drained:
                break
        return bool(drained)

    def poll(self) -> list[Event]:
        """Takes the events that are ready. A stream that has failed gives its events, and then raises the cause."""
        flat, count = FlatEvent(sizeof(FlatEvent)), c_size_t()
        events: list[Event] = []
        while True:
            try:
                _poll(self._handle, byref(flat), 1, byref(count))
            except Error:
                if events:
                    return events
                raise
            if not count:
                return events
            if event := flat.event():
                events.append(event)

    def stats(self) -> StreamStats:
        """The results so far, those of events not yet polled included."""
        flat = sized(_Stats)
        _get_stats(self._handle, byref(flat))
        totals = _totals(flat)
        return StreamStats(STATES.get(flat.state, "unknown"), known(flat.last_anger), known(flat.peak_anger), *totals)
