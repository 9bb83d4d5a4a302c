"""The default network: a few convolutions hear each word, then the words are weighed against their neighbours.

Its convolutions run at a quarter of the frame rate and all else once a word, so it costs a small share of MC-BLSTM.
Each of its inputs is relative to the utterance, so level, voice and line do not move a score.
"""

import math
from collections.abc import Sequence
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from .phrases import Settings

SETTINGS = Settings(rate_hz=8000, hop_ms=10, mfccs=12)
SEMITONES = 12 / math.log(2)
DECIBELS = 10 / math.log(10)

_STRIDE = 4
# Higher coefficients tell which word is said, and a small corpus lets a network learn its words by heart.
_MFCCS = 8
# The logit of frames outside every word.
_PAUSE_LOGIT = -12.0
# Words further apart than this count as equally far.
_REACH_WORDS = 8
_VIEWS = 4


class Lean(nn.Module):
    """Maps prosody rows [B, T, F] to a logit for each frame. Rows of zeros are padding."""

    def __init__(self, width: int = 48, word_width: int = 64, dropout: float = 0.05) -> None:
        super().__init__()
        self.frozen = False
        self.inputs = _Inputs(SETTINGS.columns)
        self.front = _convolution(_Inputs.FRAME_VALUES, width, 2 * _STRIDE + 1, stride=_STRIDE)
        self.blocks = nn.ModuleList(_convolution(width, width, 3, dilation=dilation) for dilation in (1, 2, 4))
        self.embed = nn.Linear(2 * width + _Inputs.WORD_VALUES, word_width)
        # Four views of the other words: the previous, the next, all earlier and all later.
        offsets = torch.arange(-_REACH_WORDS, _REACH_WORDS + 1.0)
        fading = torch.exp(-offsets.abs() / _REACH_WORDS)
        views = [offsets == -1, offsets == 1, fading * (offsets < 0), fading * (offsets > 0)]
        self.register_buffer("views", torch.stack([view.float() for view in views], 1), persistent=False)
        self.contexts = nn.ModuleList(_Context(word_width, dropout) for _ in range(2))
        self.dropout = nn.Dropout(dropout)
        self.head = nn.Linear(word_width, 1)

    def freeze_convolutions(self) -> None:
        """For fine-tuning: a few hundred phrases can teach how to weigh words, but not how to hear them."""
        self.frozen = True
        for module in (self.front, self.blocks):
            module.requires_grad_(False)

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        for module in (self.front, self.blocks):
            module.train(mode and not self.frozen)
        return self

    def forward(self, features: Tensor) -> Tensor:
        logits, members = self.words(features)
        return ((logits[:, None] - _PAUSE_LOGIT) @ members)[:, 0] + _PAUSE_LOGIT

    def words(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """Each word's logit [B, W], and which frames each word holds [B, W, T]."""
        frames, word_values, members, present = self.inputs(features)
        present = present[:, :, ::_STRIDE]
        heard = self.front(frames) * present
        for block in self.blocks:
            heard = heard + block(heard) * present
        heard = heard.transpose(1, 2)

        shares = functional.avg_pool1d(members, _STRIDE + 1, _STRIDE, _STRIDE // 2)
        shares = shares / (shares.sum(2, keepdim=True) + 1e-6)
        # The mean, and a soft maximum: one stressed syllable is enough for a long word.
        pooled = [shares @ heard, torch.log1p(shares @ torch.exp(heard.clamp(max=20)))]
        words = self.embed(torch.cat([self.dropout(torch.cat(pooled, 2)), word_values], 2))

        places = torch.arange(members.shape[1], device=members.device)
        offsets = (places[None] - places[:, None]).clamp(-_REACH_WORDS, _REACH_WORDS) + _REACH_WORDS
        views = self.get_buffer("views")[offsets].transpose(1, 2) * members.amax(2)[:, None, None]
        views = (views / (views.sum(3, keepdim=True) + 0.1)).flatten(1, 2)
        for context in self.contexts:
            words = context(words, views)
        return self.head(words)[:, :, 0], members


class _Context(nn.Module):
    """Corrects each word by what it sees of the others."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.width = width
        self.norm = nn.LayerNorm(width)
        self.mix = nn.Sequential(
            nn.Linear((1 + _VIEWS) * width, 2 * width), nn.ReLU(), nn.Dropout(dropout), nn.Linear(2 * width, width)
        )

    def forward(self, words: Tensor, views: Tensor) -> Tensor:
        own = self.norm(words)
        others = (views @ own).reshape(words.shape[0], -1, _VIEWS * self.width)
        return words + self.mix(torch.cat([own, others], 2))


class _Inputs(nn.Module):
    """Chooses and scales the columns. It has no weights to learn."""

    FRAME_VALUES = 9 + _MFCCS
    WORD_VALUES = 3 * 11

    def __init__(self, columns: Sequence[str]) -> None:
        super().__init__()
        # Each recipe: the weights of some columns, then the lowest and highest result.
        recipes: list[tuple[dict[str, float], float, float]] = [
            ({"relative_log_f0": SEMITONES / 4}, -3.5, 3.5),
            ({"relative_loudness": DECIBELS / 10}, -3, 1.5),
            ({"voicing": 1}, 0, 1),
            ({"frame_in_word": 1}, 0, 1),
            ({"frame_in_syllable": 1}, 0, 1),
            ({"word_number": 1}, 0, 1),
            ({"words_given": 1}, 0, 1),
            ({"frame_in_utterance": 1e9}, 0, 1),
            ({"word_duration": 3}, 0, 4),
            ({"word_syllables": 0.5}, 0, 3),
            ({"word_number": 1}, 0, 3000),
            # Energy under the telephone band, against loudness within it; the level goes with the mean, below.
            ({"log_energy": 0.5, "relative_loudness": -0.5}, -50, 50),
            *(({f"mfcc[{n}]": 0.1 + 0.03 * n}, -50, 50) for n in range(1, _MFCCS + 1)),
        ]
        weights = torch.tensor([[recipe.get(name, 0.0) for name in columns] for recipe, _, _ in recipes])
        self.register_buffer("weights", weights, persistent=False)
        self.register_buffer("lowest", torch.tensor([[float(low)] for _, low, _ in recipes]), persistent=False)
        self.register_buffer("highest", torch.tensor([[float(high)] for _, _, high in recipes]), persistent=False)

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        values = self.get_buffer("weights") @ features.transpose(1, 2)
        values = values.maximum(self.get_buffer("lowest")).minimum(self.get_buffer("highest"))
        pitch, loudness, voicing, places, given, present, duration, syllables, number, timbre = values.split(
            [1, 1, 1, 3, 1, 1, 1, 1, 1, 1 + _MFCCS], dim=1
        )
        # Faint frames hold more of the room than of the voice.
        audible = (loudness / 2 + 1.25).clamp(0, 1) * present
        timbre = (timbre - _mean(timbre, audible)) * audible
        # Pitch counts twice: in semitones, and against the speaker's own range.
        spread = _mean(pitch.abs(), voicing) + 0.15
        height = (pitch / spread).clamp(-3, 3) * voicing
        frames = torch.cat([pitch * audible, height, loudness, voicing, places, given, timbre], 1)

        numbers = torch.arange(1, number.max().clamp(min=1).long() + 1, device=features.device)
        members = (number == numbers[:, None].to(number.dtype)).to(number.dtype)
        averaged = [duration, torch.log(duration + 0.1), syllables, given, height, loudness, spread * present]
        # Summed over a word, these give its voiced time, its power, and soft extremes of its pitch.
        summed = [voicing, torch.exp(2 * loudness), *(torch.exp(sign * height) * voicing for sign in (1.5, -1.5))]
        means, sums = (members @ torch.cat(averaged + summed, 1).transpose(1, 2)).split([len(averaged), len(summed)], 2)
        lengths = members.sum(2, keepdim=True)
        own = torch.cat([means / lengths.clamp(min=1), torch.log(sums / 10 + 0.1)], 2)
        # Each value also counts against the phrase's mean and its highest.
        exists = lengths.clamp(max=1)
        usual = (own * exists).sum(1, keepdim=True) / exists.sum(1, keepdim=True).clamp(min=1)
        highest = (own + 20 * (exists - 1)).amax(1, keepdim=True)
        return frames, torch.cat([own, 2 * (own - usual), 2 * (own - highest)], 2) * exists, members, present


def _mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum(2, keepdim=True) / (weights.sum(2, keepdim=True) + 1e-6)


def _convolution(inputs: int, outputs: int, kernel: int, *, stride: int = 1, dilation: int = 1) -> nn.Module:
    convolution = nn.Conv1d(inputs, outputs, kernel, stride, dilation * (kernel // 2), dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm1d(outputs), nn.ReLU())
