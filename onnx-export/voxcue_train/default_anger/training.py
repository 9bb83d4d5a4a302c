"""Trains the network on the bank: which sounds a batch holds, and what the network must say of them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from .. import loop
from ..anger import ANGRY, GARBAGE, LABELS, NOT_ANGRY
from .augment import Augmenter, Indices, Strength
from .bank import Bank
from .corpora import EMOTIONS, Clip
from .muon import Muon
from .network import CONTEXT_ROWS, STEP_ROWS, Network

BATCH_SOUNDS = 64
EPOCH_STEPS = 250
# Each source's share of the training sounds.
SHARES = {
    "crema-d": 0.40,
    "emodb": 0.08,
    "resd": 0.16,
    "librispeech-dev": 0.06,
    "librispeech-train5": 0.05,
    "speechocean762": 0.09,
    "espeak-ng": 0.025,
    "esc-10": 0.05,
    "donateacry": 0.025,
    "ambience": 0.005,
    "hold-music": 0.015,
    "music": 0.015,
    "tones": 0.01,
    "noise": 0.015,
}
# Within an acted corpus: anger is what to find, and joy is what most resembles it.
_EMOTION_WEIGHTS = {"anger": 2.2, "happiness": 1.4, "sadness": 0.6}
# How much of a target comes from the listeners' votes, and not from what the actor meant.
_VOTE_SHARE = 0.15
_EMOTION_LOSS = 0.5
# Calm speech is pushed no lower than this probability of anger. Its corpora have no angry clips, so pushing on
# would teach the network to recognise them, and to miss anger in whatever sounds like them.
_CALM_ENOUGH = 0.02
# (windows, rows): share of the batches. Short windows are single words and breaths, as the gate may cut them, and
# pairs teach the weight. There are few shapes, because PyTorch plans its kernels anew for each.
_SHAPES = {
    (1, 16): 0.02,
    (1, 33): 0.04,
    (1, 50): 0.04,
    (1, 75): 0.05,
    (1, STEP_ROWS): 0.15,
    (1, STEP_ROWS + CONTEXT_ROWS): 0.55,
    (2, STEP_ROWS + CONTEXT_ROWS): 0.15,
}


def _joined(values: Tensor, weight: Tensor, sounds: int) -> Tensor:
    """The weighted mean of each sound's consecutive windows, as the library takes it."""
    shares = functional.normalize(weight.view(sounds, 1, -1), p=1, dim=2)
    return (shares @ values.view(sounds, -1, values.shape[1])).squeeze(1)


class Learner(nn.Module):
    """The network, with a side task that only training needs: naming the emotion."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network
        self.emotions = nn.Linear(network.logits.in_features, len(EMOTIONS))

    def forward(self, windows: Tensor) -> tuple[Tensor, Tensor]:
        """The class logits and the emotion logits of [sounds, windows, rows, bands]."""
        embedding = self.network.embed(windows.flatten(0, 1))
        logits, weight = self.network.heads(embedding)
        return _joined(logits, weight, len(windows)), _joined(self.emotions(embedding), weight, len(windows))


def train(
    network: Network, bank: Bank, strength: Strength, schedule: loop.Schedule, checkpoint: Path, left_out: Sequence[str]
) -> loop.History:
    """Trains `network` on all sources but those `left_out`."""
    learner = Learner(network.to(memory_format=torch.channels_last))  # type: ignore[call-overload]
    augmenter = Augmenter(bank, strength)
    chances = _chances(bank.clips, left_out)
    targets = torch.tensor([_target(clip) for clip in bank.clips])
    emotions = torch.tensor([clip.emotion for clip in bank.clips])
    calm = torch.tensor([clip.emotion < 0 and clip.label == NOT_ANGRY for clip in bank.clips])

    def plan(rng: Generator) -> list[Indices]:
        return list(rng.choice(len(chances), (EPOCH_STEPS, BATCH_SOUNDS), p=chances))

    def loss(sounds: Indices, rng: Generator) -> Tensor:
        count, rows = rng.choice(list(_SHAPES), p=list(_SHAPES.values())).tolist()
        device = loop.device_of(learner)
        logits, emotion_logits = learner(augmenter.windows(sounds, count, rows, rng).to(device))
        main = functional.cross_entropy(logits, targets[sounds].to(device), reduction="none")
        forgiven = functional.softplus(logits[:, ANGRY] - logits[:, NOT_ANGRY]).clamp(max=_CALM_ENOUGH)
        side = functional.cross_entropy(emotion_logits, emotions[sounds].to(device), ignore_index=-1, reduction="none")
        return (main - calm[sounds].to(device) * forgiven + _EMOTION_LOSS * side).mean()

    identity = (strength, left_out, len(bank.rows))
    return loop.fit(learner, plan, loss, schedule, checkpoint, identity=identity, optimiser=Muon)


def _chances(clips: Sequence[Clip], left_out: Sequence[str]) -> NDArray[np.float64]:
    sources = np.array([clip.corpus for clip in clips])
    chances = np.array(
        [_EMOTION_WEIGHTS.get(EMOTIONS[clip.emotion], 1.0) if clip.emotion >= 0 else 1.0 for clip in clips]
    )
    for source, share in SHARES.items():
        own = sources == source
        chances[own] *= 0 if source in left_out else share / chances[own].sum()
    return chances / chances.sum()


def _target(clip: Clip) -> list[float]:
    target = [0.0] * len(LABELS)
    if clip.label == GARBAGE:
        target[GARBAGE] = 1.0
    else:
        target[ANGRY] = (1 - _VOTE_SHARE) * (clip.label == ANGRY) + _VOTE_SHARE * clip.heard_anger
        target[NOT_ANGRY] = 1 - target[ANGRY]
    return target
