"""What a stream reports. Times are seconds from its start, and `channel` is 0 unless a file has several."""

from ctypes import Structure, c_double, c_float, c_int64, c_uint32
from dataclasses import dataclass
from typing import Literal

from ._native import known, known_index

Label = Literal["not_angry", "angry", "garbage"]
State = Literal["unknown", "calm", "angry"]
_LABELS: dict[int, Label] = {1: "not_angry", 2: "angry", 3: "garbage"}
STATES: dict[int, State] = {0: "unknown", 1: "calm", 2: "angry"}


@dataclass(frozen=True, slots=True)
class Utterance:
    """A stretch of sound. With the anger detector off, its label is None and its probabilities are NaN."""

    start: float
    end: float
    label: Label | None
    anger: float
    not_angry: float
    garbage: float
    recent: float
    """The probability of anger in its last two seconds, which alerts follow."""
    final: bool
    """False for an early score of an utterance that goes on."""
    second_opinion: bool
    """Whether the second opinion decided."""
    channel: int = 0


@dataclass(frozen=True, slots=True)
class Emphasis:
    """A word's emphasis, or without word timings an emphasised span. A word that cannot be scored has no score."""

    start: float | None
    end: float | None
    peak: float | None
    score: float | None
    emphasized: bool
    word_index: int | None
    """The word's place among all that the stream was given."""
    word: str | None = None
    """Its text, in an `Analysis`."""
    channel: int = 0


@dataclass(frozen=True, slots=True)
class Alert:
    """The call turned angry, or calm again."""

    time: float
    state: State
    anger: float
    channel: int = 0


@dataclass(frozen=True, slots=True)
class Gap:
    """Audio that was dropped because the workers were behind."""

    start: float
    end: float
    channel: int = 0


@dataclass(frozen=True, slots=True)
class End:
    """The last event of a finished stream."""

    time: float
    channel: int = 0


Event = Utterance | Emphasis | Alert | Gap | End


class FlatEvent(Structure):
    """`voxcue_event`."""

    _fields_ = (
        ("struct_size", c_uint32),
        ("kind", c_uint32),
        ("start_s", c_double),
        ("end_s", c_double),
        ("peak_s", c_double),
        ("word_index", c_int64),
        ("score", c_float),
        ("not_angry", c_float),
        ("garbage", c_float),
        ("recent", c_float),
        ("label", c_uint32),
        ("state", c_uint32),
        ("is_final", c_uint32),
        ("emphasized", c_uint32),
        ("second_opinion", c_uint32),
        ("reserved", c_uint32),
    )

    def utterance(self) -> Utterance:
        scores = self.score, self.not_angry, self.garbage, self.recent
        flags = bool(self.is_final), bool(self.second_opinion)
        return Utterance(self.start_s, self.end_s, _LABELS.get(self.label), *scores, *flags)

    def event(self) -> Event | None:
        """None for a kind that a later library has added."""
        match self.kind:
            case 1:
                return self.utterance()
            case 2:
                times = known(self.start_s), known(self.end_s), known(self.peak_s)
                return Emphasis(*times, known(self.score), bool(self.emphasized), known_index(self.word_index))
            case 3:
                return Alert(self.end_s, STATES.get(self.state, "unknown"), self.score)
            case 4:
                return Gap(self.start_s, self.end_s)
            case 5:
                return End(self.end_s)
        return None
