"""The default anger network: a small convolutional net on a window of log-mel rows."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor, nn

from ..anger import LABELS

STEP_ROWS = 100
CONTEXT_ROWS = 28
# Frame t of the network is centred on row t times this.
FRAME_ROWS = 16
FRAME_WIDTH = 112
EMBEDDING_WIDTH = 96
# The bands from about 125 to 3400 Hz, which every telephone line and resampler passes.
_BANDS = slice(2, 38)
# The net sees 48 dB under a window's peak. What lies below tells more of the room and the line than of the voice.
_RANGE_NEPERS = 11.0


def block(
    inputs: int, outputs: int, kernel: tuple[int, int], stride: tuple[int, int], pad_bands: int = 0
) -> nn.Sequential:
    """A convolution, its normalisation and a ReLU. Kernels and strides are (bands, rows)."""
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (pad_bands, kernel[1] // 2), bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def picture(features: Tensor) -> Tensor:
    """Rows [B, T, 40 or more] as [B, 1, bands, T], relative to each window's peak."""
    bands = features[:, :, _BANDS].transpose(1, 2).unsqueeze(1)
    return torch.relu(bands - (bands.amax((2, 3), keepdim=True) - _RANGE_NEPERS))


class Stepped(nn.Module, ABC):
    """Maps a window of rows to its logits and its weight in the utterance. A subclass says how it is heard."""

    def __init__(self) -> None:
        super().__init__()
        self.logits = nn.Linear(EMBEDDING_WIDTH, len(LABELS))
        self.weight = nn.Linear(EMBEDDING_WIDTH, 1)

    @abstractmethod
    def embed(self, features: Tensor) -> Tensor:
        """What the heads see of each window."""

    def heads(self, embedding: Tensor) -> tuple[Tensor, Tensor]:
        """Logits and weight."""
        return self.logits(embedding), torch.sigmoid(self.weight(embedding).clamp(min=-6)).squeeze(1)

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        return self.heads(self.embed(features))


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.change = block(width, width, (1, 3), (1, 1))[:2]

    def forward(self, frames: Tensor) -> Tensor:
        return torch.relu(frames + self.change(frames))


class Network(Stepped):
    """Two paths hear the window: one slides over the bands, and one sees them all at once, as pitch needs."""

    def __init__(self) -> None:
        super().__init__()
        self.patches = nn.Sequential(
            block(1, 16, (6, 5), (3, 2)), block(16, 24, (3, 3), (2, 2)), block(24, 80, (5, 3), (1, 2))
        )
        self.spectra = nn.Sequential(
            block(_BANDS.stop - _BANDS.start, 48, (1, 3), (1, 2)),
            block(48, 48, (1, 3), (1, 2)),
            block(48, 80, (1, 3), (1, 2))[:2],
        )
        self.course = nn.Sequential(_Residual(80), block(80, FRAME_WIDTH, (1, 3), (1, 2)), _Residual(FRAME_WIDTH))
        self.summary = nn.Sequential(nn.Linear(FRAME_WIDTH, EMBEDDING_WIDTH), nn.ReLU())

    def frames(self, features: Tensor) -> Tensor:
        """[B, FRAME_WIDTH, 1, frames]."""
        bands = picture(features)
        return self.course(self.patches(bands) + self.spectra(bands.transpose(1, 2)))

    def summarise(self, frames: Tensor) -> Tensor:
        """The embedding of a window's frames."""
        return self.summary(frames.mean((2, 3)))

    def embed(self, features: Tensor) -> Tensor:
        return self.summarise(self.frames(features))
