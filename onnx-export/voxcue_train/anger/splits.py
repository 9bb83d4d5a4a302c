"""Which clips train, validate and test. No speaker is ever in two of these."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .. import folds
from ..errors import InputError
from . import LABELS
from .clips import Clip

# Where a table has no test rows: the size of one of the paper's five folds.
_TEST_SHARE = 0.2


@dataclass(frozen=True)
class Split:
    """Three masks over the clips."""

    train: NDArray[np.bool_]
    validation: NDArray[np.bool_]
    test: NDArray[np.bool_]


def make(clips: Sequence[Clip], fold_count: int | None, validation_share: float, seed: int) -> list[Split]:
    """The table's own split, completed where it names none; or `fold_count` splits of clips that name none."""
    voices = np.array([clip.voice for clip in clips])
    labels = np.array([clip.label for clip in clips])
    named = np.array([clip.split for clip in clips])
    if fold_count:
        fold_of = folds.assign(voices.tolist(), labels, fold_count, seed)
        tests = [fold_of == fold for fold in range(fold_count)]
    else:
        tests = [named == "test"]

    def hold_aside(among: NDArray[np.bool_], share: float) -> NDArray[np.bool_]:
        held = np.zeros(len(clips), np.bool_)
        held[among] = folds.hold_aside(voices[among].tolist(), labels[among], share, seed)
        return held

    if not np.isin(named, ["", "train"]).any():
        raise InputError("no row is left to train on: every row's split is test or validation")
    splits = []
    for test in tests:
        validation = named == "validation"
        test = test if test.any() else hold_aside(~validation, _TEST_SHARE)
        validation = validation if validation.any() else hold_aside(~test, validation_share)
        splits.append(Split(~test & ~validation, validation, test))
    return splits


def require_classes(labels: NDArray[np.int64], classes: int, part: str) -> None:
    """Refuses a part of the data that lacks a class."""
    if missing := [LABELS[label] for label in range(classes) if label not in labels]:
        raise InputError(
            f"the {part} speakers have no {' and no '.join(missing)} clip in which the library finds an utterance"
        )
