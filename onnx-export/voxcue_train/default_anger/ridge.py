"""The linear read-out of Whisper's encoder, which is the teacher's and the second opinion's alike."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import Ridge

from ..anger import ANGRY
from .corpora import Clip

Floats = NDArray[np.float32]

# For each input value. Weaker penalties fit crema-d better and unheard corpora worse.
_PENALTY = 0.002
_SHARES = {"crema-d": 0.4, "emodb": 0.1, "resd": 0.2, "speechocean762": 0.05}
_OTHER_SHARE = 0.035
# This much of each corpus's mean is taken out, so that the fit rests on differences within corpora.
_CENTRING = 0.3


def clip_weights(clips: Sequence[Clip]) -> NDArray[np.float64]:
    """They sum to 1. Each corpus has its share, within which an angry clip counts double."""
    corpora = np.array([clip.corpus for clip in clips])
    weights = np.array([1.0 + (clip.label == ANGRY) for clip in clips])
    for corpus in np.unique(corpora):
        weights[corpora == corpus] *= _SHARES.get(corpus, _OTHER_SHARE) / weights[corpora == corpus].sum()
    return weights / weights.sum()


def fit(clips: Sequence[Clip], values: Floats, targets: Floats) -> Floats:
    """The weight [values, targets] of a ridge regression with one row for each clip."""
    weights, corpora = clip_weights(clips), np.array([clip.corpus for clip in clips])
    spread = np.sqrt(weights @ (values - weights @ values) ** 2).astype(np.float32)
    table = np.hstack([values / spread, targets], dtype=np.float32)
    middle = weights @ table
    for corpus in np.unique(corpora):
        own = corpora == corpus
        table[own] -= _CENTRING * (np.average(table[own], 0, weights[own]) - middle)
    ridge = Ridge(_PENALTY * len(spread)).fit(*np.hsplit(table, [len(spread)]), weights.astype(np.float32))
    return ridge.coef_.reshape(-1, len(spread)).T / spread[:, None]
