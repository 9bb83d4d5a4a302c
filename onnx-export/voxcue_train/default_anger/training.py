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
from . import encodings
from .augment import Augmenter, Indices, Strength
from .bank import Bank
from .corpora import EMOTIONS, Clip
from .muon import Muon
from .network import CONTEXT_ROWS, EMBEDDING_WIDTH, FRAME_ROWS, FRAME_WIDTH, STEP_ROWS, Network
from .teacher import COLUMNS, MANNER_COLUMNS, SOUND_COLUMNS, Teacher

BATCH_SOUNDS = 96
EPOCH_STEPS = 250
# Each source's share of the training sounds.
SHARES = {
    "crema-d": 0.35,
    "emodb": 0.07,
    "resd": 0.18,
    "librispeech-dev": 0.09,
    "librispeech-train5": 0.06,
    "speechocean762": 0.09,
    "espeak-ng": 0.02,
    "esc-10": 0.045,
    "donateacry": 0.025,
    "ambience": 0.005,
    "hold-music": 0.02,
    "music": 0.02,
    "tones": 0.01,
    "noise": 0.015,
}
# Within an acted corpus: anger is what to find, and joy is what most resembles it.
_EMOTION_WEIGHTS = {"anger": 2.2, "happiness": 1.4, "sadness": 0.6}
_CHANGED_VOICE_WEIGHT = 1.5
# How much of a label comes from the listeners' votes, and not from what the actor meant.
_VOTE_SHARE = 0.15
# How much of a target is the teacher's opinion of the window, and not the label.
_TEACHER_SHARE = 0.7
# The weights of the side tasks: naming the emotion, and the squared error in each column of the lessons.
_EMOTION_LOSS = 0.5
_FRAME_LOSSES = [10 / SOUND_COLUMNS] * SOUND_COLUMNS + [5 / MANNER_COLUMNS] * MANNER_COLUMNS + [0.25] * len(EMOTIONS)
_WINDOW_LOSSES = [{"anger": 0.5, "happiness": 0.17}.get(emotion, 0.08) for emotion in EMOTIONS]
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
    """The weighted mean of each sound's consecutive values, as the library takes it of windows."""
    shares = functional.normalize(weight.view(sounds, 1, -1), p=1, dim=2)
    return (shares @ values.view(sounds, -1, values.shape[-1])).squeeze(1)


class Learner(nn.Module):
    """The network, with the outputs of the side tasks that only training needs."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network
        self.sides = nn.Linear(EMBEDDING_WIDTH, 2 * len(EMOTIONS))
        self.lessons = nn.Linear(FRAME_WIDTH, COLUMNS)

    def forward(self, windows: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """For [sounds, windows, rows, bands]: class logits, emotion logits, the teacher's scores, and its lessons."""
        frames = self.network.frames(windows.flatten(0, 1))
        embedding = self.network.summarise(frames)
        logits, weight = self.network.heads(embedding)
        emotions, scores = _joined(self.sides(embedding), weight, len(windows)).chunk(2, dim=1)
        lessons = self.lessons(frames[:, :, 0].transpose(1, 2)).reshape(len(windows), -1, COLUMNS)
        return _joined(logits, weight, len(windows)), emotions, scores, lessons


def train(
    network: Network, bank: Bank, teacher: Teacher, schedule: loop.Schedule, checkpoint: Path, left_out: Sequence[str]
) -> loop.History:
    """Trains `network` on all sources but those `left_out`."""
    learner = Learner(network).to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    augmenter = Augmenter(bank, Strength())
    chances = _chances(bank.clips, left_out)
    labels = torch.tensor([_target(clip) for clip in bank.clips])
    emotions = torch.tensor([clip.emotion for clip in bank.clips])

    def plan(rng: Generator) -> list[Indices]:
        return list(rng.choice(len(chances), (EPOCH_STEPS, BATCH_SOUNDS), p=chances))

    def loss(sounds: Indices, rng: Generator) -> Tensor:
        count, rows = rng.choice(list(_SHAPES), p=list(_SHAPES.values())).tolist()
        device = loop.device_of(learner)
        windows, places = augmenter.windows(sounds, count, rows, rng)
        logits, emotion_logits, scores, said = learner(windows.to(device))
        lessons, loudness = (each.to(device) for each in _lessons(teacher, bank, sounds, places))
        taught = ((loudness > 0).float().mean(1) > 0.4).float()
        opinion = _joined(lessons[:, :, -len(EMOTIONS) :], loudness, len(sounds))
        targets = labels[sounds].to(device)
        shift = _TEACHER_SHARE * taught * (teacher.anger(opinion) - targets[:, ANGRY])
        targets[:, ANGRY] += shift
        targets[:, NOT_ANGRY] -= shift
        named = functional.cross_entropy(emotion_logits, emotions[sounds].to(device), ignore_index=-1, reduction="none")
        by_window = taught * ((scores - opinion) ** 2 @ scores.new_tensor(_WINDOW_LOSSES))
        by_frame = (loudness * ((said - lessons) ** 2 @ said.new_tensor(_FRAME_LOSSES))).sum() / (loudness.sum() + 1)
        return functional.cross_entropy(logits, targets) + (_EMOTION_LOSS * named + by_window).mean() + by_frame

    return loop.fit(learner, plan, loss, schedule, checkpoint, identity=(left_out, len(bank.rows)), optimiser=Muon)


def _lessons(teacher: Teacher, bank: Bank, sounds: Indices, places: Indices) -> tuple[Tensor, Tensor]:
    """The lesson and its loudness for each frame that the network makes of the bank's rows `places`.

    A frame of the network spans two of the teacher's, and gets their mean.
    """
    centres = places[:, :, ::FRAME_ROWS, None] + np.array([-0.5, 0.5]) * encodings.FRAME_ROWS
    rows = bank.source_rows(sounds, centres.reshape(len(sounds), -1))
    lessons, loudness = teacher.lessons([bank.clips[sound] for sound in sounds], rows)
    lessons, loudness = lessons.unflatten(1, (-1, 2)), loudness.unflatten(1, (-1, 2))
    return lessons.mean(2), loudness.mean(2) * loudness.all(2)


def _chances(clips: Sequence[Clip], left_out: Sequence[str]) -> NDArray[np.float64]:
    sources = np.array([clip.corpus for clip in clips])
    chances = np.array(
        [_EMOTION_WEIGHTS.get(EMOTIONS[clip.emotion], 1.0) if clip.emotion >= 0 else 1.0 for clip in clips]
    )
    chances[[clip.changed for clip in clips]] *= _CHANGED_VOICE_WEIGHT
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
