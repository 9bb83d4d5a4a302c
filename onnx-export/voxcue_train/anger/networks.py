"""The anger paper's networks, attention pooling, and a compact convolutional network.

Each maps `features` [B, T, F] to logits. A training batch is padded with zeros and comes with its `lengths`, and the
padding changes no score. The library never pads, so an exported graph has no lengths.
"""

from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn.utils import rnn

Pooling = Literal["last", "mean", "attention"]


def _valid(frames: int, lengths: Tensor) -> Tensor:
    """[B, T]: which frames are not padding."""
    return torch.arange(frames, device=lengths.device) < lengths[:, None]


def _zero_padding(maps: Tensor, lengths: Tensor | None) -> Tensor:
    """For `maps` [B, ..., T], so that the next convolution sees beyond the end what it would with no padding."""
    if lengths is None:
        return maps
    return maps * _valid(maps.shape[-1], lengths).view(len(maps), *[1] * (maps.dim() - 2), -1)


def _mean(values: Tensor, time_axis: int, lengths: Tensor | None) -> Tensor:
    """Over time, of values whose padding is zero."""
    return values.mean(time_axis) if lengths is None else values.sum(time_axis) / lengths[:, None]


def _for_relu(layer: nn.Conv1d | nn.Conv2d) -> nn.Module:
    """He et al. 2015: PyTorch's own start lets the signal fade within a few layers."""
    nn.init.kaiming_normal_(layer.weight, nonlinearity="relu")
    return layer


class Recurrent(nn.Module):
    """Stacked LSTM or BLSTM layers, pooled over time (sections 3.1 and 3.2). `units` counts one direction."""

    def __init__(
        self, width: int, classes: int, layers: int, units: int, pooling: Pooling, bidirectional: bool = False
    ) -> None:
        super().__init__()
        self.pooling = pooling
        self.lstm = nn.LSTM(width, units, layers, batch_first=True, bidirectional=bidirectional)
        outputs = units * (2 if bidirectional else 1)
        if pooling == "attention":
            self.attention = nn.Sequential(nn.Linear(outputs, units), nn.Tanh(), nn.Linear(units, 1, bias=False))
        self.output = nn.Linear(outputs, classes)
        # Glorot weights and an open forget gate, as in TensorFlow, which the paper used.
        for name, parameter in self.lstm.named_parameters():
            if name.startswith("weight"):
                for gate in parameter.data.chunk(4):
                    nn.init.xavier_uniform_(gate)
            elif name.startswith("bias_ih"):
                parameter.data[units : 2 * units] = 1

    def extra_repr(self) -> str:
        return f"pooling={self.pooling}"

    def forward(self, features: Tensor, lengths: Tensor | None = None) -> Tensor:
        if lengths is None:
            states = self.lstm(features)[0]
        else:
            packed = rnn.pack_padded_sequence(features, lengths.cpu(), batch_first=True, enforce_sorted=False)
            states = rnn.pad_packed_sequence(self.lstm(packed)[0], batch_first=True)[0]
        if self.pooling == "mean":
            return self.output(_mean(states, 1, lengths))
        if self.pooling == "last":
            return self.output(states[:, -1] if lengths is None else states[torch.arange(len(states)), lengths - 1])
        interest = self.attention(states)
        if lengths is not None:
            interest = interest.masked_fill(~_valid(states.shape[1], lengths)[..., None], -torch.inf)
        return self.output((interest.softmax(1) * states).sum(1))


class Vgg(nn.Module):
    """Seven 3x3 convolutions and one dense layer (section 3.3). Every input has `k` rows, so none is padded."""

    SHRINKS_BY = 8

    def __init__(self, width: int, classes: int, k: int, channels: int) -> None:
        super().__init__()
        layers: list[nn.Module] = []
        inputs = 1
        for index, outputs in enumerate(channels * factor for factor in (1, 1, 2, 2, 4, 4, 4)):
            layers += [_for_relu(nn.Conv2d(inputs, outputs, 3, padding=1)), nn.ReLU(inplace=True)]
            if index % 2:
                layers.append(nn.MaxPool2d(2))
            inputs = outputs
        # Channels last spares a reordering of the maps at every layer.
        self.convolutions = nn.Sequential(*layers).to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.output = nn.Linear(inputs * (k // self.SHRINKS_BY) * (width // self.SHRINKS_BY), classes)

    def forward(self, features: Tensor, _lengths: None = None) -> Tensor:
        return self.output(self.convolutions(features[:, None]).flatten(1))


class ConvolutionalRecurrent(nn.Module):
    """Two wide convolutions with stride 2, then LSTM layers with mean pooling (section 3.4)."""

    _CHANNELS = 32

    def __init__(self, width: int, classes: int, layers: int, units: int) -> None:
        super().__init__()
        self.convolutions = nn.ModuleList(
            _for_relu(nn.Conv2d(inputs, self._CHANNELS, (bands, 11), stride=2, padding=(bands // 2, 5)))
            for inputs, bands in [(1, 41), (self._CHANNELS, 21)]
        )
        self.recurrent = Recurrent(self._CHANNELS * -(-width // 4), classes, layers, units, "mean")

    def forward(self, features: Tensor, lengths: Tensor | None = None) -> Tensor:
        maps = features.transpose(1, 2)[:, None]
        for convolution in self.convolutions:
            lengths = None if lengths is None else (lengths + 1) // 2
            maps = _zero_padding(convolution(maps).relu(), lengths)
        return self.recurrent(maps.flatten(1, 2).transpose(1, 2), lengths)


class Compact(nn.Module):
    """Convolutions over time, the first two with stride 2, pooled to their mean and deviation."""

    def __init__(self, width: int, classes: int, layers: int, channels: int) -> None:
        super().__init__()
        self.strides = [2 if layer < 2 else 1 for layer in range(layers)]
        self.convolutions = nn.ModuleList(
            _for_relu(nn.Conv1d(channels if layer else width, channels, 5, stride, padding=2))
            for layer, stride in enumerate(self.strides)
        )
        self.output = nn.Sequential(nn.Dropout(0.2), nn.Linear(2 * channels, classes))

    def forward(self, features: Tensor, lengths: Tensor | None = None) -> Tensor:
        maps = features.transpose(1, 2)
        for stride, convolution in zip(self.strides, self.convolutions, strict=True):
            lengths = None if lengths is None else (lengths + stride - 1) // stride
            maps = _zero_padding(convolution(maps).relu(), lengths)
        mean = _mean(maps, 2, lengths)
        variance = _mean(_zero_padding(maps - mean[..., None], lengths).square(), 2, lengths)
        return self.output(torch.cat([mean, (variance + 1e-5).sqrt()], 1))
