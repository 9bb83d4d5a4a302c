"""The anger systems by name, with the settings of the paper's Table 2, and how each is fitted."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import nn

import voxcue

from .. import loop, metrics
from ..errors import InputError
from . import baselines, batches, networks
from .baselines import Labelled


@dataclass(frozen=True)
class System:
    """A system and its settings. Each field but the first two is an option of `voxcue-train anger`."""

    name: str
    summary: str
    features: str = "logmel"
    normalisation: str = "standard"
    k: int = 89
    layers: int = 4
    units: int = 200
    learning_rate: float = 1e-4
    batch_size: int = 50
    downsampling: bool = True

    @property
    def is_network(self) -> bool:
        return self.name not in ("gmm", "svm", "svm-prosodic")

    def check(self) -> None:
        """Refuses settings that the system cannot have."""
        if self.name.startswith("svm"):
            if (self.features, self.normalisation, self.k) != ("compare-functionals", "none", 0):
                raise InputError("an SVM takes one row of functionals: leave out --features, --normalisation and --k")
        elif self.name == "vgg" and self.k < networks.Vgg.SHRINKS_BY:
            raise InputError(f"vgg needs --k of at least {networks.Vgg.SHRINKS_BY}")
        elif self.name == "vgg" and self.layers != SYSTEMS["vgg"].layers:
            raise InputError("vgg always has seven convolutions: leave out --layers")


SYSTEMS = {
    system.name: system
    for system in [
        System("lstm-last", "LSTM, last frame"),
        System("lstm-mean", "LSTM, mean pooling"),
        System("blstm", "BLSTM, mean pooling: the paper's best"),
        System("blstm-attention", "BLSTM, attention pooling"),
        System("vgg", "VGG-inspired CNN; units are its first channels", layers=7, units=64, learning_rate=2e-5),
        System("cnn-lstm", "two convolutions, then LSTM layers", k=300, layers=2),
        System("compact", "small 1D CNN, quick on a CPU", k=0, layers=3, units=64, learning_rate=1e-3),
        System("gmm", "diagonal GMM per class; units are its components", k=0, units=32),
        System("svm", "linear SVM on the 6373 ComParE functionals", "compare-functionals", "none", k=0),
        System("svm-prosodic", "linear SVM on those of pitch and loudness", "compare-functionals", "none", k=0),
    ]
}


def build(system: System, width: int, classes: int) -> nn.Module:
    """An untrained network for rows of `width` columns."""
    sizes = (width, classes, system.layers, system.units)
    match system.name:
        case "lstm-last":
            return networks.Recurrent(*sizes, "last")
        case "lstm-mean":
            return networks.Recurrent(*sizes, "mean")
        case "blstm":
            return networks.Recurrent(*sizes, "mean", bidirectional=True)
        case "blstm-attention":
            return networks.Recurrent(*sizes, "attention", bidirectional=True)
        case "vgg":
            return networks.Vgg(width, classes, system.k, system.units)
        case "cnn-lstm":
            return networks.ConvolutionalRecurrent(*sizes)
        case "compact":
            return networks.Compact(*sizes)
    raise ValueError(f"{system.name} is no network")


def fit_network(
    system: System, train: Labelled, validation: Labelled, schedule: loop.Schedule, checkpoint: Path, data: object
) -> tuple[nn.Module, loop.History]:
    """Keeps the epoch with the best validation UAR. `data` identifies the examples to the checkpoint."""
    utterances, classes = train
    torch.manual_seed(schedule.seed)
    module = build(system, utterances[0].shape[1], int(classes.max()) + 1)
    weights = torch.ones(len(classes)) if system.downsampling else batches.balancing_weights(classes)

    def plan(rng: np.random.Generator) -> list[loop.Indices]:
        examples = batches.downsampled(classes, rng) if system.downsampling else np.arange(len(classes))
        return loop.shuffled_batches(examples, system.batch_size, rng)

    def loss(batch: loop.Indices, _rng: np.random.Generator) -> torch.Tensor:
        logits = batches.logits(module, [utterances[index] for index in batch])
        losses = nn.functional.cross_entropy(logits, torch.tensor(classes[batch]).to(logits.device), reduction="none")
        return (losses * weights[batch].to(logits.device)).mean()

    def validate() -> float:
        return metrics.uar(validation[1], batches.all_logits(module, validation[0]).argmax(1))

    history = loop.fit(
        module, plan, loss, schedule, checkpoint,
        validate=validate if validation[0] else None, identity=(system, data), title=system.name,
    )  # fmt: skip
    return module, history


def fit_baseline(system: System, train: Labelled, validation: Labelled, seed: int) -> nn.Module:
    """The GMM or an SVM. The validation speakers turn its scores into probabilities."""
    if system.downsampling:
        chosen = batches.downsampled(train[1], np.random.default_rng(seed))
        train = [train[0][index] for index in chosen], train[1][chosen]
    if system.name == "gmm":
        return baselines.fit_gmm(train, validation, system.units, seed)
    with voxcue.Extractor(8000, system.features) as extractor:
        names = extractor.columns
    columns = [index for index, name in enumerate(names) if system.name == "svm" or baselines.PROSODIC.match(name)]
    return baselines.fit_svm(train, validation, columns, seed)
