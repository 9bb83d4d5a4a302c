"""Fixtures: a speech-like signal, and the corpora."""

import csv
import os
from pathlib import Path

import numpy as np
import pytest
from scipy import signal


@pytest.fixture(scope="session", params=[8000, 16000])
def rate(request):
    return request.param


@pytest.fixture(scope="session")
def sound(rate):
    """Three seconds of a gliding voice and hiss by turns, as 16-bit audio. The length is no whole number of hops."""
    t = np.arange(3 * rate + 37) / rate
    phase = 2 * np.pi * np.cumsum(170 + 60 * np.sin(5 * t)) / rate
    voice = sum(np.sin(k * phase) * (1.2 + np.sin(k * t)) / k for k in range(1, 16))
    hiss = signal.lfilter([1, -0.5], 1, np.random.default_rng(0).standard_normal(len(t)))
    mixed = 0.15 * voice * np.maximum(np.sin(9 * t), 0) + 0.01 * hiss * (1.01 + np.cos(7 * t))
    return (np.round(mixed * 32768) / 32768).astype(np.float32)


@pytest.fixture(scope="session")
def clips():
    """A function that gives the rows of a corpus's table, one for each recording, with absolute paths."""
    if "VOXCUE_DATA" not in os.environ:
        pytest.skip("needs the corpora in $VOXCUE_DATA")

    def of(corpus, table="clips.csv"):
        folder = Path(os.environ["VOXCUE_DATA"]) / corpus
        with (folder / table).open(encoding="utf-8") as file:
            return list({row["path"]: {**row, "path": folder / row["path"]} for row in csv.DictReader(file)}.values())

    return of
