"""Platt scaling of a finished anger model: a new slope and offset for its log odds of anger, added to its graph."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import onnx
from numpy.typing import NDArray
from scipy.special import expit, logit, softmax
from sklearn.linear_model import LogisticRegression

from ..contract import Contract
from ..errors import InputError
from . import ANGRY, GARBAGE, NOT_ANGRY
from .clips import Clip
from .splits import require_classes
from .verdicts import Probabilities

# Thresholds on the probability of anger, which must move when `angry` does.
_FOLLOWERS = ("alert", "doubt")


@dataclass(frozen=True)
class Calibration:
    """New log odds = `slope` x old + `offset`. Being linear, it gives the same before and after windows are joined."""

    slope: float
    offset: float

    @classmethod
    def fit(cls, clips: Sequence[Clip], probabilities: Sequence[Probabilities]) -> Self:
        """On each speech clip's angriest utterance. Classes count alike, since a table is seldom a fair sample."""
        pairs = [
            (p, clip.label) for clip, p in zip(clips, probabilities, strict=True) if len(p) and clip.label != GARBAGE
        ]
        labels = np.array([label for _, label in pairs])
        require_classes(labels, 2, "training")
        angriest = _logs(np.array([p[p[:, ANGRY].argmax()] for p, _ in pairs]))
        odds = angriest[:, ANGRY] - angriest[:, NOT_ANGRY]
        fitted = LogisticRegression(class_weight="balanced").fit(odds[:, None], labels)
        if fitted.coef_.item() <= 0:
            raise InputError("the model finds the angry clips no angrier than the others; are the labels swapped?")
        return cls(fitted.coef_.item(), fitted.intercept_.item())

    def apply(self, probabilities: Probabilities) -> Probabilities:
        """What the calibrated model gives where the old one gave these."""
        matrix, bias = self._map(probabilities.shape[1])
        return softmax(_logs(probabilities) @ matrix + bias, axis=1) if len(probabilities) else probabilities

    def added_to(self, model: onnx.ModelProto, classes: int) -> onnx.ModelProto:
        """A copy of `model` with one more node after its logits."""
        model = copy.deepcopy(model)
        # Unique also in a model that has been calibrated before.
        raw, *constants = (f"calibration_{len(model.graph.node)}_{name}" for name in ("input", "matrix", "bias"))
        for node in model.graph.node:
            for names in (node.input, node.output):
                names[:] = [raw if name == "logits" else name for name in names]
        model.graph.initializer.extend(map(onnx.numpy_helper.from_array, self._map(classes), constants))
        model.graph.node.append(onnx.helper.make_node("Gemm", [raw, *constants], ["logits"]))
        # The slope was fitted on scores from which the library had taken the caution.
        terms = Contract.of(model)
        replace(terms, caution=self.slope * terms.caution).write_to(model)
        return model

    def _map(self, classes: int) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The two speech classes move apart equally, so that their middle keeps its distance from garbage."""
        contrast = np.zeros(classes, np.float32)
        contrast[[NOT_ANGRY, ANGRY]] = -1, 1
        stretch = (self.slope - 1) / 2 * np.outer(contrast, contrast)
        return np.eye(classes, dtype=np.float32) + stretch, self.offset / 2 * contrast


def moved(thresholds: Mapping[str, float], angry: float) -> dict[str, float]:
    """The thresholds with a new `angry`. Those that depend on it keep their distance from it in log odds."""
    old, new = logit(np.clip([thresholds["angry"], angry], 1e-6, 1 - 1e-6))
    followers = {name: float(expit(logit(thresholds[name]) + new - old)) for name in _FOLLOWERS if name in thresholds}
    return {**thresholds, **followers, "angry": angry}


def _logs(probabilities: Probabilities) -> NDArray[np.float32]:
    return np.log(np.maximum(probabilities, np.finfo(np.float32).tiny))
