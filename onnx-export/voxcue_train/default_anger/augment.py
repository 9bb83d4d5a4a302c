"""Draws training windows from the bank, and gives each another voice size, tempo, background and handset.

All of it works on log-mel rows, which costs far less than new waveforms would.
"""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray
from torch import Tensor
from torch.nn import functional

from .bank import BANDS, Bank
from .corpora import ROOMY

Indices = NDArray[np.int64]

# The quiet rows that the library's gate leaves around speech, give or take.
_PAD_ROWS = 12
_SILENCE = 1e-9
_NEPERS_PER_DB = np.log(10) / 10
_BAND_AXIS = np.linspace(0, 1, BANDS)
_COSINES = np.cos(np.pi * np.arange(1, 9)[:, None] * _BAND_AXIS)


@dataclass(frozen=True)
class Strength:
    """How far the augmentation goes."""

    equaliser_db: float = 3.0
    """The deviation of the spectral tilt's amplitude. Finer ripples get less."""
    formant_share: float = 0.25
    dynamics_share: float = 0.35
    suppression_share: float = 0.35
    noise_share: float = 0.4
    drying_share: float = 0.6
    sharpness: float = 0.3
    contrast: float = 0.08


class Augmenter:
    """Makes batches of windows."""

    def __init__(self, bank: Bank, strength: Strength) -> None:
        self._bank = bank
        self._strength = strength
        self._rows = torch.from_numpy(bank.rows)
        self._noises = np.flatnonzero([clip.corpus in ("ambience", "noise") for clip in bank.clips])
        self._roomy = np.array([clip.corpus in ROOMY for clip in bank.clips])
        self._warps = _floats([_formant_warp(shift) for shift in np.linspace(-1.6, 1.6, 9)])
        self._detail = _floats(np.eye(BANDS) - _smoother())

    def windows(self, sounds: Indices, count: int, rows: int, rng: Generator) -> tuple[Tensor, Indices]:
        """`count` windows in a row from each sound, [sounds, count, rows, BANDS], and their rows' places in the bank.

        The windows of a short sound overlap.
        """
        places = self._places(sounds, count, rows, rng)
        power = self._power(sounds, places)
        power = self._suppress_background(power, sounds, rng)
        power = self._change_dynamics(power, rng)
        values = self._reshape_spectrum(power.add_(_SILENCE).log_(), sounds, rng)
        values = self._add_noise(values.exp_(), sounds, rng).log_()
        values += self._handsets(len(sounds), rng)
        return values.view(len(sounds), count, rows, BANDS), places.reshape(len(sounds), count, rows)

    def _places(self, sounds: Indices, count: int, rows: int, rng: Generator) -> Indices:
        first, end = self._bank.spans[sounds].T
        tempo = np.exp(rng.uniform(-0.17, 0.17, len(sounds)))
        length = end - first + 2 * _PAD_ROWS
        covered = np.clip(length, rows * tempo, count * rows * tempo)
        start = first - _PAD_ROWS + rng.random(len(sounds)) * (length - covered) + rng.uniform(-8, 8, len(sounds))
        starts = start[:, None] + np.linspace(0, 1, count) * (covered - rows * tempo)[:, None]
        return (starts[:, :, None] + tempo[:, None, None] * np.arange(rows)).astype(np.int64).reshape(len(sounds), -1)

    def _power(self, sounds: Indices, places: Indices) -> Tensor:
        """Outside a sound there is silence."""
        bounds = self._bank.bounds[sounds]
        inside = places.clip(bounds[:, :1], bounds[:, 1:] - 1)
        power = self._rows.index_select(0, torch.from_numpy(inside.ravel())).float().exp_()
        return power.view(*places.shape, BANDS).mul_(_floats(inside == places)[:, :, None])

    def _suppress_background(self, power: Tensor, sounds: Indices, rng: Generator) -> Tensor:
        """Spectral subtraction of noise and of a room's decay.

        Else the noise floor would give away how loud a voice was, and the room which corpus it is from.
        """
        amount = _some(self._strength.suppression_share, rng.uniform(1, 5, len(sounds)), rng)
        background = _floats(self._bank.backgrounds[sounds] * amount[:, None])[:, None]
        decay = _some(self._strength.drying_share, rng.uniform(0.1, 0.45, len(sounds)) * self._roomy[sounds], rng)
        rest = power - background
        rest[:, 4:].addcmul_(power[:, 1:-3] + power[:, :-4], _per_sound(-decay / 2))
        return torch.maximum(rest, power * _per_sound(10 ** rng.uniform(-2, -0.6, len(sounds))))

    def _change_dynamics(self, power: Tensor, rng: Generator) -> Tensor:
        """From an expander to a fast automatic gain control."""
        reach = int(rng.choice([2, 5, 15]))
        level = functional.pad(power.sum(2)[:, None], [reach, reach], "replicate")
        level = functional.avg_pool1d(level, 2 * reach + 1, 1).transpose(1, 2)
        exponent = _some(self._strength.dynamics_share, rng.uniform(-0.5, 0.35, len(power)), rng)
        return power.mul_((4 * level + 2e-3) ** _per_sound(exponent))

    def _reshape_spectrum(self, values: Tensor, sounds: Indices, rng: Generator) -> Tensor:
        """Moves the formants, sharpens or blurs the harmonics, and changes the contrast."""
        middle = len(self._warps) // 2
        shifts = _some(self._strength.formant_share, rng.integers(-middle, middle + 1, len(values)), rng)
        # A room fills the valleys between harmonics, so roomy sounds are more often sharpened.
        sharpen = self._strength.sharpness * (rng.uniform(-0.6, 0.4, len(sounds)) + 0.5 * self._roomy[sounds])
        contrast = np.exp(self._strength.contrast * rng.uniform(-1, 1, len(sounds)))
        return values @ (
            (self._warps[(middle + shifts).tolist()] + _per_sound(sharpen) * self._detail) * _per_sound(contrast)
        )

    def _add_noise(self, power: Tensor, sounds: Indices, rng: Generator) -> Tensor:
        noises = rng.choice(self._noises, len(sounds))
        first, end = self._bank.bounds[noises].T[:, :, None]
        places = first + (rng.integers(1000, size=first.shape) + np.arange(power.shape[1])) % (end - first)
        noise = self._power(noises, places)
        ratio = _some(self._strength.noise_share, 10 ** -rng.uniform(0.6, 4, len(sounds)), rng)
        gain = _per_sound(ratio) * power.mean((1, 2), keepdim=True) / noise.mean((1, 2), keepdim=True)
        return power.addcmul_(noise, gain)

    def _handsets(self, count: int, rng: Generator) -> Tensor:
        """Random smooth responses, some with the edges of the telephone band."""
        amplitudes = rng.normal(0, self._strength.equaliser_db, (count, len(_COSINES)))
        gains_db = (amplitudes * np.arange(1, len(_COSINES) + 1) ** -0.8) @ _COSINES * rng.uniform(0, 1.3, (count, 1))
        bands = np.arange(BANDS)
        low_cut = np.maximum(rng.uniform(3, 9, (count, 1)) - bands, 0)
        high_cut = np.maximum(bands - rng.uniform(33, 39, (count, 1)), 0)
        gains_db -= low_cut * _some(0.45, rng.uniform(1, 7, count), rng)[:, None]
        gains_db -= high_cut * _some(0.35, rng.uniform(1, 7, count), rng)[:, None]
        return _floats(gains_db * _NEPERS_PER_DB)[:, None]


def _smoother() -> NDArray[np.float64]:
    """The matrix that takes a row to its envelope."""
    bands = np.arange(BANDS)
    weights = np.exp(-0.5 * ((bands[:, None] - bands) / 1.6) ** 2)
    return weights / weights.sum(axis=0)


def _formant_warp(shift_bands: float) -> NDArray[np.float64]:
    """The matrix that moves a row's envelope, most at the top, and leaves its harmonics where they are."""
    bands = np.arange(BANDS)
    sources = bands - shift_bands * np.sqrt(_BAND_AXIS)
    move = np.array([np.interp(sources, bands, unit) for unit in np.eye(BANDS)])
    return np.eye(BANDS) + _smoother() @ (move - np.eye(BANDS))


def _some(share: float, values: NDArray[np.number], rng: Generator) -> NDArray[np.number]:
    """`values`, with all but `share` of them set to zero."""
    return values * (rng.random(len(values)) < share)


def _floats(values: ArrayLike) -> Tensor:
    return torch.from_numpy(np.asarray(values, np.float32))


def _per_sound(values: ArrayLike) -> Tensor:
    return _floats(values)[:, None, None]
