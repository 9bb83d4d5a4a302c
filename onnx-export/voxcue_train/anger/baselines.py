"""The anger paper's GMM and SVM baselines: fitted by scikit-learn, then held as modules that export as networks do."""

import re
import warnings
from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from torch import Tensor, nn

from .. import metrics
from . import batches
from .batches import Rows

Labelled = tuple[Sequence[Rows], NDArray[np.int64]]

# Level, spread and slope of pitch and loudness: the kind of features that the paper's earlier SVM had.
PROSODIC = re.compile(
    r"(F0final|pcm_RMSenergy|audspec_lengthL1norm)_sma(_de)?_(amean|stddev|range|quartile2|percentile|linregc1|nnz)"
)
_COMPLEXITIES = (1e-4, 1e-3, 1e-2)
# Some functionals are ratios with wild outliers, so values stop at this many deviations.
_FARTHEST = 5.0
_FRAMES_PER_COMPONENT = 1000


def _linear(weight: ArrayLike, bias: ArrayLike) -> nn.Linear:
    matrix = torch.tensor(weight, dtype=torch.float32)
    layer = nn.Linear(matrix.shape[1], matrix.shape[0])
    layer.load_state_dict({"weight": matrix, "bias": torch.tensor(bias, dtype=torch.float32)})
    return layer


class Svm(nn.Module):
    """A linear SVM on some columns of the one row of functionals."""

    def __init__(self, columns: Sequence[int], scaler: StandardScaler, svm: LinearSVC) -> None:
        super().__init__()
        self.columns = nn.Buffer(torch.tensor(columns))
        self.mean = nn.Buffer(torch.tensor(scaler.mean_, dtype=torch.float32))
        self.deviation = nn.Buffer(torch.tensor(scaler.scale_, dtype=torch.float32))
        self.margins = _linear(svm.coef_, svm.intercept_)
        self.calibration: nn.Module = nn.Identity()

    def forward(self, features: Tensor) -> Tensor:
        scaled = (features[:, 0].index_select(1, self.columns) - self.mean) / self.deviation
        return self.calibration(self.margins(scaled.clamp(-_FARTHEST, _FARTHEST)))


class Gmm(nn.Module):
    """A diagonal mixture for each class; an utterance's score is its frames' mean log-likelihood, against the rest."""

    def __init__(self, mixtures: Sequence[GaussianMixture]) -> None:
        super().__init__()
        means, precisions, weights = (
            np.concatenate([getattr(mixture, name) for mixture in mixtures])
            for name in ("means_", "precisions_", "weights_")
        )
        # The log of a diagonal Gaussian is linear in x and x squared.
        constants = np.log(weights) + (np.log(precisions / (2 * np.pi)) - means**2 * precisions).sum(axis=1) / 2
        self.components = _linear(np.hstack([means * precisions, -precisions / 2]), constants)
        self.size: int = mixtures[0].n_components
        self.calibration: nn.Module = nn.Identity()

    def forward(self, features: Tensor, lengths: Tensor | None = None) -> Tensor:
        components = self.components(torch.cat([features, features.square()], 2))
        frames = torch.stack([part.logsumexp(2) for part in components.split(self.size, 2)], 2)
        frames = frames - frames.mean(2, keepdim=True)
        if lengths is None:
            return self.calibration(frames.mean(1))
        return self.calibration(frames.cumsum(1)[torch.arange(len(frames)), lengths - 1] / lengths[:, None])


def fit_svm(train: Labelled, validation: Labelled, columns: Sequence[int], seed: int) -> nn.Module:
    """The complexity is the one that validates best."""
    values = np.concatenate(train[0])[:, columns].astype(np.float64)
    scaler = StandardScaler().fit(values)
    values = scaler.transform(values, copy=False).clip(-_FARTHEST, _FARTHEST)
    candidates = []
    for complexity in _COMPLEXITIES:
        svm = LinearSVC(C=complexity, class_weight="balanced", dual=True, tol=1e-2, random_state=seed)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # validation judges the result
            candidates.append(_calibrated(Svm(columns, scaler, svm.fit(values, train[1])), validation))
    return max(candidates, key=lambda svm: metrics.uar(validation[1], batches.all_logits(svm, validation[0]).argmax(1)))


def fit_gmm(train: Labelled, validation: Labelled, components: int, seed: int) -> nn.Module:
    """Each class gets an equal number of frames at most, drawn from all its utterances."""
    rng = np.random.default_rng(seed)
    pools = [
        np.concatenate([train[0][index] for index in np.flatnonzero(train[1] == label).tolist()])
        for label in np.unique(train[1])
    ]
    components = min(components, *map(len, pools))
    mixtures = []
    for frames in pools:
        drawn = rng.choice(frames, min(len(frames), components * _FRAMES_PER_COMPONENT), replace=False)
        mixture = GaussianMixture(components, covariance_type="diag", reg_covar=1e-3, tol=1e-2, random_state=seed)
        mixtures.append(mixture.fit(drawn.astype(np.float64)))
    return _calibrated(Gmm(mixtures), validation)


def _calibrated(module: Svm | Gmm, validation: Labelled) -> nn.Module:
    """Platt scaling, since the library takes a softmax and neither margins nor likelihoods are logits."""
    scores = batches.all_logits(module, validation[0]).numpy()
    spread = scores.std() + 1e-6
    fitted = LogisticRegression(class_weight="balanced").fit(scores / spread, validation[1])
    weight, bias = fitted.coef_ / spread, fitted.intercept_
    if len(bias) == 1:  # two classes give one row, the log odds of the second
        weight, bias = np.vstack([-weight, weight]) / 2, np.hstack([-bias, bias]) / 2
    module.calibration = _linear(weight, bias)
    return module.eval()
