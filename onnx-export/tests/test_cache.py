"""The feature cache."""

import numpy as np
import pytest

from voxcue_train.cache import FeatureCache


def rows(value):
    return lambda: np.full((2, 3), value, np.float32)


def test_features_are_computed_again_only_for_other_audio_or_settings(tmp_path):
    audio, cache = tmp_path / "a.wav", FeatureCache(tmp_path / "cache")
    audio.write_bytes(b"first")
    cache.get(audio, "logmel", rows(1))
    assert cache.get(audio, "logmel", pytest.fail).tolist() == rows(1)().tolist()
    assert cache.get(audio, "compare", rows(2))[0, 0] == 2
    audio.write_bytes(b"second")
    assert cache.get(audio, "logmel", rows(3))[0, 0] == 3


@pytest.mark.parametrize("kept_bytes", [0, 20, 130])
def test_a_cut_entry_is_made_again(tmp_path, kept_bytes):
    audio, cache = tmp_path / "a.wav", FeatureCache(tmp_path / "cache")
    audio.touch()
    cache.get(audio, None, rows(1))
    (entry,) = cache.folder.rglob("*.npy")
    entry.write_bytes(entry.read_bytes()[:kept_bytes])
    assert cache.get(audio, None, rows(2))[0, 0] == 2
