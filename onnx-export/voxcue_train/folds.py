"""Splits examples so that no speaker is on both sides, with classes spread as evenly as that allows."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InputError


def assign(speakers: Sequence[str], classes: ArrayLike, count: int, seed: int) -> NDArray[np.int64]:
    """Each example's fold, from 0 to `count` - 1. No fold is empty."""
    names, speaker_of = np.unique(speakers, return_inverse=True)
    if len(names) < count:
        raise InputError(f"{count} folds need at least {count} speakers, and there are {len(names)}")
    _, class_of = np.unique(classes, return_inverse=True)
    shares = np.zeros((len(names), class_of.max() + 1))
    np.add.at(shares, (speaker_of, class_of), 1 / np.bincount(class_of)[class_of])
    filled = np.zeros((count, shares.shape[1]))
    fold_of = np.zeros(len(names), np.int64)
    order = np.random.default_rng(seed).permutation(len(names))
    for speaker in order:
        # The fold that has least of this speaker's classes so far; of equals, the smallest.
        fold_of[speaker] = np.lexsort((filled.sum(axis=1), filled @ shares[speaker]))[0]
        filled[fold_of[speaker]] += shares[speaker]
    return fold_of[speaker_of]


def hold_aside(speakers: Sequence[str], classes: ArrayLike, share: float, seed: int) -> NDArray[np.bool_]:
    """Marks whole speakers with about `share` of the examples, at most half, and with as many classes as can be."""
    if share == 0:
        return np.zeros(len(speakers), np.bool_)
    if len(set(speakers)) < 2:
        raise InputError("no speaker can be held aside, because there is only one")
    count = min(max(round(1 / share), 2), len(set(speakers)))
    folds = assign(speakers, classes, count, seed)
    return folds == max(range(count), key=lambda fold: len(np.unique(np.asarray(classes)[folds == fold])))
