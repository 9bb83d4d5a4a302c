"""Turns a model's log-odds of anger into probabilities, on the speakers that training left aside."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

import voxcue

from .corpora import RATE_HZ, Clip

# The share of angry clips at which scores are probabilities: that of crema-d.
ANGER_SHARE = 0.17


def served_log_odds(model: Path | None, clips: Sequence[Clip]) -> NDArray[np.float64]:
    """The highest log-odds of anger that the library gives any utterance of each clip; NaN where it finds none."""
    with voxcue.Engine(anger_model=model, emphasis=False) as engine:
        heard = [engine.analyze(clip.read(), RATE_HZ).utterances for clip in clips]
    return np.array([max(map(_log_odds, found), default=np.nan) for found in heard])


def _log_odds(utterance: voxcue.Utterance) -> float:
    return float(np.log((utterance.anger + 1e-30) / (utterance.not_angry + 1e-30)))


def platt(scores: NDArray[np.floating], positive: NDArray[np.bool_], share: float) -> tuple[float, float]:
    """The scale and offset that make `scores` log-odds where `share` of the clips are positive."""
    weights = np.where(positive, share / positive.mean(), (1 - share) / (1 - positive.mean()))
    scored = ~np.isnan(scores)
    middle = scores[scored].mean()
    fitted = LogisticRegression(C=1e3).fit(scores[scored, None] - middle, positive[scored], weights[scored])
    scale = float(fitted.coef_[0, 0])
    return scale, float(fitted.intercept_[0] - scale * middle)
