"""The paper's two baselines that are no neural networks. scikit-learn fits them; a convolution then serves them."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import LinearSVC
from torch import Tensor, nn

from .batches import frame_targets
from .phrases import Example, Floats
from .systems import CONTEXT_FRAMES, Dense, Design, System, step_frames

CLASSICAL = ("bn", "svm")
# Keeps a column that barely varies from ruling the naive Bayes sum, and that sum within float32.
_VARIANCE_FLOOR = 1e-2


class _WithSquares(nn.Module):
    def forward(self, values: Tensor, _present: Tensor) -> Tensor:
        return torch.cat([values, values * values], 1)


def contexts(design: Design, rows: Floats) -> Floats:
    """For each frame, the design's columns at each frame of its context, with zeros beyond the ends."""
    chosen = [design.settings.columns.index(name) for name in design.names]
    reach = CONTEXT_FRAMES // 2 * step_frames(design)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(rows[:, chosen], ((reach,), (0,))), 2 * reach + 1, axis=0)
    return windows[:, :, :: step_frames(design)].reshape(len(rows), -1)


def fit(name: str, design: Design, examples: Sequence[Example], seed: int) -> GaussianNB | LinearSVC:
    """Gaussian naive Bayes, which is the Bayesian network, or a linear SVM."""
    # Neighbouring frames are nearly the same, so one in each step of the context is enough.
    step = step_frames(design)
    values = np.concatenate([contexts(design, example.rows)[::step].copy() for example in examples])
    targets = np.concatenate([frame_targets(example)[::step] for example in examples])
    known = ~np.isnan(targets)
    if name == "bn":
        return GaussianNB(var_smoothing=_VARIANCE_FLOOR).fit(values[known], targets[known] >= 0.5)
    return LinearSVC(C=0.01, class_weight="balanced", random_state=seed).fit(values[known], targets[known] >= 0.5)


def as_system(design: Design, fitted: GaussianNB | LinearSVC) -> System:
    """The SVM's margin as a logit, or the Bayesian log odds for each frame of context, which seldom saturates."""
    stages: list[nn.Module] = []
    weights: NDArray[np.float64]
    if isinstance(fitted, GaussianNB):
        means, variances = fitted.theta_.astype(np.float64), fitted.var_.astype(np.float64)
        constants = np.log(fitted.class_prior_) - 0.5 * (means**2 / variances + np.log(variances)).sum(axis=1)
        weights = np.diff(np.concatenate([means / variances, -0.5 / variances], axis=1), axis=0) / CONTEXT_FRAMES
        bias = np.diff(constants) / CONTEXT_FRAMES
        stages.append(_WithSquares())
    else:
        weights, bias = fitted.coef_, fitted.intercept_
    dense = Dense([weights.size // CONTEXT_FRAMES, 1], step_frames(design))
    state = {"weight": torch.tensor(weights).reshape(1, -1, CONTEXT_FRAMES), "bias": torch.tensor(bias)}
    dense.first.load_state_dict(state)
    return System(design, *stages, dense)
