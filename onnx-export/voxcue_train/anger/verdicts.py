"""A clip's answer from its utterances' probabilities, by the library's rule, and the outcomes for a report."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from .. import metrics
from ..errors import InputError
from ..report import Outcomes
from . import ANGRY, GARBAGE, LABELS, NOT_ANGRY
from .clips import Clip

# A clip's utterances: [N, classes].
Probabilities = NDArray[np.float32]

_DEFAULT_GARBAGE_THRESHOLD = 0.5


def anger_of(clips: Iterable[Probabilities], thresholds: Mapping[str, float]) -> NDArray[np.float32]:
    """Each clip's highest anger among its utterances that are not garbage; NaN where there is none."""
    garbage = thresholds.get("garbage", _DEFAULT_GARBAGE_THRESHOLD)
    speech = (clip[clip[:, GARBAGE:].sum(axis=1) < garbage, ANGRY] for clip in clips)
    return np.array([max(anger, default=np.nan) for anger in speech], np.float32)


def outcomes(clips: Sequence[Clip], anger: NDArray[np.float32], threshold: float | NDArray[np.float32]) -> Outcomes:
    """A clip with no speech counts as garbage or, where no clip has that label, as not angry."""
    truth = np.array([clip.label for clip in clips])
    classes = 3 if GARBAGE in truth else 2
    no_speech = GARBAGE if classes == 3 else NOT_ANGRY
    predicted = np.where(np.isnan(anger), no_speech, np.where(anger >= threshold, ANGRY, NOT_ANGRY))
    groups = {group: [getattr(clip, group) for clip in clips] for group in ("speaker", "sex", "corpus")}
    return Outcomes(LABELS[:classes], truth, predicted, np.nan_to_num(anger), groups)


def require_calm_clips(clips: Sequence[Clip], rate: float) -> None:
    """Refuses a false-alarm rate that is less than one of these clips."""
    calm = sum(clip.label == NOT_ANGRY for clip in clips)
    if calm * rate < 1 - 1e-9:
        lowest = f"; the lowest rate that they can show is {1 / calm:.2%}" if calm else ""
        raise InputError(f"{calm} not_angry clips are too few to set --false-alarms {rate:.2%} on{lowest}")


def threshold_for_false_alarms(clips: Sequence[Clip], anger: NDArray[np.float32], rate: float) -> float:
    """From the calm clips alone: garbage, which is easy, would make the rate look lower than callers will find it."""
    calm = np.nan_to_num(anger[np.array([clip.label == NOT_ANGRY for clip in clips], np.bool_)])
    return metrics.threshold_for_false_alarms(calm, rate)
