"""Speaker-disjoint folds."""

import numpy as np
import pytest

from voxcue_train import folds
from voxcue_train.errors import InputError


@pytest.mark.parametrize("seed", range(20))
def test_no_speaker_is_in_two_folds_and_no_fold_is_empty(seed):
    rng = np.random.default_rng(seed)
    speakers = [f"s{number}" for number in [*range(5), *rng.integers(rng.integers(1, 30), size=200)]]
    fold_of = folds.assign(speakers, rng.integers(3, size=205), 5, seed)
    assert len(set(zip(speakers, fold_of, strict=True))) == len(set(speakers))
    assert set(fold_of) == set(range(5))


def test_a_rare_class_is_spread_over_all_folds():
    classes = np.array([1] * 5 + [0] * 95)
    fold_of = folds.assign([f"s{number}" for number in range(100)], classes, 5, 0)
    assert sorted(fold_of[classes == 1]) == [0, 1, 2, 3, 4]
    assert np.bincount(fold_of).tolist() == [20] * 5


def test_speakers_held_aside_have_the_wanted_share_and_the_rare_class():
    speakers, classes = [f"s{number // 10}" for number in range(200)], np.arange(200) < 20
    held = folds.hold_aside(speakers, classes, 0.1, 0)
    assert 10 <= held.sum() <= 30
    assert classes[held].any() and classes[~held].any()


def test_too_few_speakers_are_named():
    with pytest.raises(InputError, match="5 folds need at least 5 speakers, and there are 2"):
        folds.assign(["a", "b", "a"], [0, 1, 0], 5, 0)
