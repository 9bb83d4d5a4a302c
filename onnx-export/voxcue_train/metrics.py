"""Figures of merit and operating thresholds. As in the library, a score at or above the threshold is a detection."""

import math

import numpy as np
import sklearn.metrics
from numpy.typing import ArrayLike, NDArray

# More than a served model's rounding moves a probability.
_MARGIN = 1e-5


def confusion(truth: ArrayLike, predicted: ArrayLike, classes: int) -> NDArray[np.int64]:
    """Counts, with a row for each true class."""
    cells = np.asarray(truth, np.int64) * classes + np.asarray(predicted, np.int64)
    return np.bincount(cells, minlength=classes**2).reshape(classes, classes)


def uar(truth: ArrayLike, predicted: ArrayLike) -> float:
    """Unweighted average recall, over the classes that occur in `truth`."""
    truth, predicted = np.asarray(truth), np.asarray(predicted)
    return float(np.mean([np.mean(predicted[truth == label] == label) for label in np.unique(truth)]))


def auc(positive: ArrayLike, scores: ArrayLike) -> float:
    """The area under the ROC curve; NaN unless both classes occur."""
    return float(sklearn.metrics.roc_auc_score(positive, scores)) if len(np.unique(positive)) == 2 else math.nan


def precision_recall_f1(positive: ArrayLike, detected: ArrayLike) -> tuple[float, float, float]:
    """Of the positive class; 0 where a figure has no cases."""
    (_, false_alarms), (misses, hits) = confusion(positive, detected, 2).tolist()
    return (
        hits / max(hits + false_alarms, 1),
        hits / max(hits + misses, 1),
        2 * hits / max(2 * hits + false_alarms + misses, 1),
    )


def threshold_for_false_alarms(negative_scores: ArrayLike, rate: float) -> float:
    """A threshold just over the highest of these probabilities that `rate` does not allow to pass."""
    descending = np.sort(np.asarray(negative_scores, np.float32))[::-1]
    allowed = math.floor(rate * len(descending) + 1e-9)  # 0.29 * 100 is just under 29
    return min(float(descending[allowed]) + _MARGIN, 1.0) if allowed < len(descending) else 0.0


def threshold_for_uar(positive: ArrayLike, scores: ArrayLike) -> float:
    """The threshold with the best UAR, halfway between the two scores that it separates."""
    false_alarms, hits, thresholds = sklearn.metrics.roc_curve(positive, scores, drop_intermediate=False)
    return _halfway_below(thresholds[1:], int(np.argmax((hits - false_alarms)[1:])))


def threshold_for_f1(positive: ArrayLike, scores: ArrayLike) -> float:
    """The threshold with the best F1, halfway between the two scores that it separates."""
    precision, recall, thresholds = sklearn.metrics.precision_recall_curve(positive, scores)
    f1 = (2 * precision * recall / np.maximum(precision + recall, 1e-12))[:-1]
    return _halfway_below(thresholds[::-1], int(np.argmax(f1[::-1])))


def _halfway_below(descending: NDArray[np.float64], index: int) -> float:
    return float(np.mean(descending[index : index + 2]))
