"""Labelled words with their audio, cut into phrases as the library cuts them, and the phrases' feature rows."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

import voxcue

Floats = NDArray[np.float32]
Times = NDArray[np.float64]

# The library's phrase rule: a pad on each side, and a new phrase after a long gap or at the longest length.
PAD_S = 0.1
LONGEST_GAP_S = 0.6
LONGEST_PHRASE_S = 10.0
FRAME_S = 0.025


@dataclass(frozen=True)
class Settings:
    """Of the prosody set."""

    rate_hz: int = 8000
    hop_ms: int = 10
    mfccs: int = 12

    @functools.cached_property
    def columns(self) -> list[str]:
        with voxcue.Extractor(self.rate_hz, "prosody", hop_ms=self.hop_ms, mfccs=self.mfccs) as extractor:
            return extractor.columns

    def centres_s(self, frames: int) -> Times:
        """The middle of each frame."""
        return np.arange(frames) * self.hop_ms / 1000 + FRAME_S / 2


@dataclass(frozen=True)
class Example:
    """One input of a model, and what it should answer."""

    rows: Floats
    # For each frame, the word that holds it, or -1.
    owners: NDArray[np.int32]
    # For each word: from 0 (plain) to 1 (emphasised), or NaN where unknown.
    targets: Floats


@dataclass(frozen=True)
class Phrase:
    """Audio, and its words in order."""

    samples: Floats
    rate_hz: int
    # Start and end of each word.
    words_s: Times
    targets: Floats

    def part(self, first: int, stop: int, before_s: float = PAD_S, after_s: float = PAD_S) -> Self:
        """The words from `first` up to `stop`, with the audio around them."""
        start = max(0, round((self.words_s[first, 0] - before_s) * self.rate_hz))
        end = round((self.words_s[stop - 1, 1] + after_s) * self.rate_hz)
        words_s = (self.words_s[first:stop] - start / self.rate_hz).clip(0)
        return replace(self, samples=self.samples[start:end], words_s=words_s, targets=self.targets[first:stop])

    def rows(self, settings: Settings, *, timed: bool = True) -> Floats:
        """The library's rows. Unless `timed`, it is not told the words' times."""
        return voxcue.features(
            self.samples,
            self.rate_hz,
            "prosody",
            analysis_rate=settings.rate_hz,
            hop_ms=settings.hop_ms,
            mfccs=settings.mfccs,
            words=self.words_s.tolist() if timed else None,
        )

    def example(self, settings: Settings, *, timed: bool = True) -> Example:
        rows = self.rows(settings, timed=timed)
        return Example(rows, owners(self.words_s, settings.centres_s(len(rows))), self.targets)


def owners(words_s: Times, times_s: Times) -> NDArray[np.int32]:
    """For each time, the word that holds it, or -1."""
    begun, ended = (np.searchsorted(edges, times_s, side="right") for edges in words_s.T)
    return np.where(begun > ended, begun - 1, -1).astype(np.int32)


def runs(words_s: Times, longest_gap_s: float = LONGEST_GAP_S) -> Iterator[tuple[int, int]]:
    """The first word of each phrase, and the one after its last."""
    first = 0
    for index in range(1, len(words_s)):
        start_s, end_s = words_s[index]
        if start_s - words_s[index - 1, 1] > longest_gap_s or end_s - words_s[first, 0] > LONGEST_PHRASE_S:
            yield first, index
            first = index
    if len(words_s):
        yield first, len(words_s)
