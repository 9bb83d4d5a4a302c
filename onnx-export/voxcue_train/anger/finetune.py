"""Goes on training the default network on a few hundred of a user's clips."""

import copy
import functools
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

import voxcue

from .. import loop
from ..contract import Contract
from ..default_anger import synthetic
from ..default_anger.corpora import RATE_HZ
from ..default_anger.network import Stepped
from . import ANGRY, GARBAGE, NOT_ANGRY
from .batches import Rows
from .dataset import Dataset
from .splits import require_classes

# Utterances of each class in a batch.
_DRAWN = {NOT_ANGRY: 14, ANGRY: 14, GARBAGE: 4}
_WINDOWS = 2
_BANDS = 40
# Variety that stands for other callers. The first two are natural logarithms of the largest ratio.
_TEMPO_SPREAD = 0.17
_VOICE_SIZE_SPREAD = 0.35
_TILT_NEPERS = 0.4


def fit(
    start: Stepped, contract: Contract, data: Dataset, schedule: loop.Schedule, checkpoint: Path, title: str
) -> tuple[Stepped, loop.History]:
    """A tuned copy of `start`. An epoch draws as many utterances of speech as `data` has."""
    utterances, classes = data.labelled()
    require_classes(classes, 2, "training")
    batch_count = -(-len(classes) // (_DRAWN[NOT_ANGRY] + _DRAWN[ANGRY]))
    utterances = [*utterances, *_line_sounds()]
    classes = np.append(classes, [GARBAGE] * len(_line_sounds()))
    members = {label: np.flatnonzero(classes == label) for label in _DRAWN}
    network = copy.deepcopy(start).to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def plan(rng: np.random.Generator) -> list[loop.Indices]:
        return list(np.hstack([rng.choice(members[label], (batch_count, size)) for label, size in _DRAWN.items()]))

    def loss(batch: loop.Indices, rng: np.random.Generator) -> Tensor:
        device = loop.device_of(network)
        windows = _windows([utterances[index] for index in batch], contract.step_rows + contract.context_rows, rng)
        logits, weight = network(windows.to(device))
        shares = functional.normalize(weight.view(len(batch), 1, _WINDOWS), p=1, dim=2)
        joined = (shares @ logits.view(len(batch), _WINDOWS, -1))[:, 0]
        return functional.cross_entropy(joined, torch.tensor(classes[batch], device=device))

    identity = data.digest(), [parameter.sum().item() for parameter in start.parameters()]
    return network, loop.fit(network, plan, loss, schedule, checkpoint, identity=identity, title=title)


@functools.cache
def _line_sounds() -> list[Rows]:
    """Tones, noise and music. Few tables hold any, and without them the network would forget what garbage is."""
    rng = np.random.default_rng(0)
    makers = [synthetic.tones, synthetic.noise, synthetic.music] * 40
    return [voxcue.features(make(rng), RATE_HZ) for make in makers]


def _windows(utterances: Sequence[Rows], rows: int, rng: np.random.Generator) -> Tensor:
    """Random windows, [utterances x windows, rows, columns], each utterance at another tempo, voice size and tilt."""
    bands = np.arange(_BANDS)
    cosines = np.cos(np.pi * np.arange(1, 5)[:, None] * bands / (_BANDS - 1)) / np.arange(1, 5)[:, None]
    windows = []
    for utterance in utterances:
        offsets = np.arange(rows) * np.exp(rng.uniform(-_TEMPO_SPREAD, _TEMPO_SPREAD))
        places = rng.random((_WINDOWS, 1)) * (len(utterance) - offsets[-1]) + offsets
        drawn = utterance[places.astype(np.int64).clip(0, len(utterance) - 1)]
        sources = (bands * np.exp(rng.uniform(-_VOICE_SIZE_SPREAD, _VOICE_SIZE_SPREAD))).round().clip(0, _BANDS - 1)
        drawn[..., :_BANDS] = drawn[..., sources.astype(np.int64)] + rng.normal(0, _TILT_NEPERS, 4) @ cosines
        windows.append(drawn)
    return torch.from_numpy(np.concatenate(windows))
