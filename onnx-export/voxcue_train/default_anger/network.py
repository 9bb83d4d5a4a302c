"""The default anger network: a small convolutional net on a window of log-mel rows."""

import torch
from torch import Tensor, nn

from ..anger import LABELS

STEP_ROWS = 100
CONTEXT_ROWS = 28
# The bands from about 125 to 3400 Hz, which every telephone line and resampler passes.
_BANDS = slice(2, 38)
# The net sees 48 dB under a window's peak. What lies below tells more of the room and the line than of the voice.
_RANGE_NEPERS = 11.0


def _block(inputs: int, outputs: int, kernel: tuple[int, int], stride: tuple[int, int], pad_bands: int) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (pad_bands, kernel[1] // 2), bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Network(nn.Module):
    """Maps rows [B, T, 40 or more] to the window's logits and its weight in the utterance, at any level."""

    def __init__(self) -> None:
        super().__init__()
        # Kernels and strides are (bands, rows).
        self.trunk = nn.Sequential(
            _block(1, 16, (5, 5), (2, 2), 2),
            _block(16, 32, (3, 3), (2, 2), 1),
            _block(32, 32, (3, 3), (2, 1), 0),
            _block(32, 80, (4, 3), (1, 2), 0),
            _block(80, 96, (1, 3), (1, 2), 0),
            _block(96, 128, (1, 3), (1, 1), 0),
        )
        self.summary = nn.Sequential(nn.Dropout(0.1), nn.Linear(2 * 128, 96), nn.ReLU())
        self.logits = nn.Linear(96, len(LABELS))
        self.weight = nn.Linear(96, 1)

    def embed(self, features: Tensor) -> Tensor:
        """What the heads see of each window."""
        bands = features[:, :, _BANDS].transpose(1, 2).unsqueeze(1)
        bands = torch.relu(bands - (bands.amax((2, 3), keepdim=True) - _RANGE_NEPERS))
        frames = self.trunk(bands)
        return self.summary(torch.cat([frames.mean((2, 3)), frames.amax((2, 3))], 1))

    def heads(self, embedding: Tensor) -> tuple[Tensor, Tensor]:
        """Logits and weight."""
        return self.logits(embedding), torch.sigmoid(self.weight(embedding).clamp(min=-6)).squeeze(1)

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        return self.heads(self.embed(features))
