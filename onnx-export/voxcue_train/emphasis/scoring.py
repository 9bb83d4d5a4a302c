"""Judges an exported model on labelled phrases, by frame, by word and by span, and chooses its thresholds."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

import voxcue

from .. import metrics
from .batches import frame_targets
from .phrases import Example, Floats

_SPAN_THRESHOLDS = np.arange(2, 99, 2) / 100


@dataclass(frozen=True)
class Scored:
    """Examples, and the probability that a model gives each of their frames."""

    examples: Sequence[Example]
    frames: Sequence[Floats]

    @classmethod
    def by(cls, model: Path, examples: Sequence[Example]) -> Self:
        """As the library serves `model`. It does any normalisation, so the rows must have had none."""
        with voxcue.Engine(anger=False, emphasis_model=model) as engine:
            return cls(examples, [engine.score_emphasis(example.rows) for example in examples])

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls([each for part in parts for each in part.examples], [each for part in parts for each in part.frames])

    @property
    def known(self) -> NDArray[np.bool_]:
        """Which of all the words have a label."""
        return ~np.isnan(np.concatenate([example.targets for example in self.examples]))

    @property
    def truth(self) -> NDArray[np.bool_]:
        """Whether each word with a label is emphasised."""
        return np.concatenate([example.targets for example in self.examples])[self.known] >= 0.5

    def word_scores(self) -> Floats:
        """For each word with a label, the mean of its frames."""
        scores = []
        for example, frames in zip(self.examples, self.frames, strict=True):
            places, count = example.owners + 1, len(example.targets) + 1
            scores.append((np.bincount(places, frames, count) / np.bincount(places, None, count).clip(1))[1:])
        return np.concatenate(scores)[self.known].astype(np.float32)

    def found_by_spans(self, threshold: float) -> NDArray[np.bool_]:
        """For each word with a label, whether it holds the centre of mass of a run of frames from `threshold` up."""
        found = []
        for example, frames in zip(self.examples, self.frames, strict=True):
            runs, _ = ndimage.label(frames >= threshold)
            peaks = np.bincount(runs, frames * np.arange(len(frames)))[1:] / np.bincount(runs, frames)[1:]
            found.append(np.isin(np.arange(len(example.targets)), example.owners[peaks.round().astype(int)]))
        return np.concatenate(found)[self.known]

    def frame_truth_and_scores(self) -> tuple[NDArray[np.bool_], Floats]:
        """Of the frames that have a label. Pauses count as not emphasised."""
        targets = np.concatenate([frame_targets(example) for example in self.examples])
        known = ~np.isnan(targets)
        return targets[known] >= 0.5, np.concatenate(self.frames)[known]


def thresholds(timed: Scored, untimed: Scored, false_alarms: float | None = None) -> dict[str, float]:
    """Those with the best word F1, or the lowest that mark at most `false_alarms` of the plain words."""
    found = [untimed.found_by_spans(threshold) for threshold in _SPAN_THRESHOLDS]
    if false_alarms is None:
        word = metrics.threshold_for_f1(timed.truth, timed.word_scores())
        best = int(np.argmax([metrics.precision_recall_f1(untimed.truth, marks)[2] for marks in found]))
    else:
        word = metrics.threshold_for_false_alarms(timed.word_scores()[~timed.truth], false_alarms)
        # From the top, because a very low threshold joins all spans into one, which marks few words too.
        too_many = np.flatnonzero([marks[~untimed.truth].mean() > false_alarms for marks in found])
        best = min(too_many.max(initial=-1) + 1, len(found) - 1)
    return {"word": min(word, 1.0), "span": float(_SPAN_THRESHOLDS[best])}
