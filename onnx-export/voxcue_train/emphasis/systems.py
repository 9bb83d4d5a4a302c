"""The networks of Zhang et al. (2018): MC-BLSTM, and the baselines that it was compared with, matched to it in size.

Each maps prosody rows [B, T, F], scaled to (0, 1], to a logit for each frame. Rows of zeros are padding, which never
changes another row's logit.
"""

import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import Tensor, nn

from .phrases import Settings

# The paper's feature groups, by the beginnings of their columns' names.
GROUPS = {
    "f0": ("log_f0", "word_log_f0"),
    "energy": ("log_energy", "word_log_energy"),
    "mfcc": ("mfcc",),
    "duration": ("word_duration",),
    "position": ("syllable_in_utterance", "frame_in_syllable", "frame_in_utterance"),
}
# The columns that have a convolution stack of their own, in MC-BLSTM and the CNN.
_CHANNELS = ("log_f0", "log_energy", "mfcc")
# A system with no memory sees this many frames, this far apart.
CONTEXT_FRAMES = 9
CONTEXT_STEP_MS = 30


@dataclass(frozen=True)
class Design:
    """What the paper's studies vary. The defaults are its final choices."""

    settings: Settings
    groups: tuple[str, ...] = tuple(GROUPS)
    units: int = 64
    layers: int = 4
    filters: int = 32

    @property
    def names(self) -> list[str]:
        """The columns in use."""
        beginnings = tuple(beginning for group in self.groups for beginning in GROUPS[group])
        return [name for name in self.settings.columns if name.startswith(beginnings)]


class System(nn.Module):
    """Picks the design's columns, passes them through `stages`, and gives one logit a frame."""

    def __init__(self, design: Design, *stages: nn.Module) -> None:
        super().__init__()
        self.chosen = [design.settings.columns.index(name) for name in design.names]
        self.stages = nn.ModuleList(stages)

    def forward(self, features: Tensor) -> Tensor:
        present = (features[:, None, :, 0] > 0).to(features.dtype)
        values = features[:, :, self.chosen].transpose(1, 2)
        for stage in self.stages:
            values = stage(values, present)
        return values[:, 0]


class _Stack(nn.Module):
    """Convolutions with ReLU, over time, or over time and the columns."""

    def __init__(self, sizes: Sequence[int], *, planar: bool = False) -> None:
        super().__init__()
        self.planar = planar
        kind = nn.Conv2d if planar else nn.Conv1d
        layers = [kind(inputs, outputs, 3, padding=1) for inputs, outputs in pairwise(sizes)]
        for layer in layers:
            nn.init.kaiming_normal_(layer.weight, nonlinearity="relu")
        # A lone last filter that starts under zero gets no gradient, ever.
        nn.init.normal_(layers[-1].weight, std=0.01)
        nn.init.constant_(layers[-1].get_parameter("bias"), 0.5)
        self.layers = nn.ModuleList(layers)

    def forward(self, values: Tensor, present: Tensor) -> Tensor:
        if self.planar:
            values, present = values[:, None], present[:, None]
        for layer in self.layers:
            values = torch.relu(layer(values)) * present
        return values[:, 0] if self.planar else values


class _Channels(nn.Module):
    """Equation 3: a stack each for F0, energy and the MFCCs. The other columns pass by."""

    def __init__(self, design: Design) -> None:
        super().__init__()
        first, hidden = design.filters, design.layers - 1
        # With the defaults, the paper's [32, 32, 16, 1] and [64, 128, 32, 1].
        linear = [1, *([first] * max(hidden - 1, 1) + [max(first // 2, 1)])[:hidden], 1]
        planar = [1, *([2 * first] + [4 * first] * (hidden - 2) + [first])[:hidden], 1]
        places = {key: [i for i, name in enumerate(design.names) if name.startswith(key)] for key in _CHANNELS}
        self.places = {key: found for key, found in places.items() if found}
        self.rest = [i for i, name in enumerate(design.names) if not name.startswith(_CHANNELS)]
        stacks = {key: _Stack(planar, planar=True) if key == "mfcc" else _Stack(linear) for key in self.places}
        self.stacks = nn.ModuleDict(stacks)

    def forward(self, values: Tensor, present: Tensor) -> Tensor:
        parts = [self.stacks[key](values[:, places], present) for key, places in self.places.items()]
        return torch.cat(parts + ([values[:, self.rest]] if self.rest else []), 1)


class _Recurrent(nn.Module):
    """An LSTM for each direction, then the output layer."""

    def __init__(self, inputs: int, units: int, directions: int) -> None:
        super().__init__()
        self.lstms = nn.ModuleList(nn.LSTM(inputs, units, batch_first=True) for _ in range(directions))
        self.head = nn.Linear(directions * units, 1)

    def forward(self, values: Tensor, present: Tensor) -> Tensor:
        values = values.transpose(1, 2)
        states = [self.lstms[0](values)[0]]
        if len(self.lstms) == 2:
            # Each example is reversed within its own length. Packed sequences would do, but lose the fused kernel.
            remaining = (present.sum(2, keepdim=True) - present.cumsum(2)).long().transpose(1, 2)
            backward = self.lstms[1](values.gather(1, remaining.expand_as(values)))[0]
            states.append(backward.gather(1, remaining.expand_as(backward)))
        return self.head(torch.cat(states, 2)).transpose(1, 2)


class Dense(nn.Module):
    """Layers that look at one frame at a time, the first of them with the frame's context if `step_frames` is set."""

    def __init__(self, sizes: Sequence[int], step_frames: int = 0) -> None:
        super().__init__()
        span = CONTEXT_FRAMES if step_frames else 1
        self.first = nn.Conv1d(sizes[0], sizes[1], span, padding=span // 2 * step_frames, dilation=step_frames or 1)
        self.others = nn.ModuleList(nn.Conv1d(*pair, 1) for pair in pairwise(sizes[1:]))

    def forward(self, values: Tensor, _present: Tensor) -> Tensor:
        values = self.first(values)
        for layer in self.others:
            values = layer(torch.relu(values))
        return values


def step_frames(design: Design) -> int:
    """Between the frames of a context."""
    return CONTEXT_STEP_MS // design.settings.hop_ms


def _mc_blstm(design: Design) -> System:
    return System(design, _Channels(design), _Recurrent(len(design.names), design.units, 2))


# Each baseline, given the design, its number of columns, and the width that sets its size.
_BASELINES: dict[str, Callable[[Design, int, int], list[nn.Module]]] = {
    "dnn": lambda design, n, width: [Dense([n, width, width, width, 1], step_frames(design))],
    "cnn": lambda design, n, width: [_Channels(design), Dense([n, width, width, 1])],
    "lstm": lambda design, n, width: [_Recurrent(n, width, 1)],
    "blstm": lambda design, n, width: [_Recurrent(n, width, 2)],
    "c-blstm": lambda design, n, width: [
        _Stack([n, *[width] * (design.layers - 1), n]),
        _Recurrent(n, design.units, 2),
    ],
}
NETWORKS = (*_BASELINES, "mc-blstm")


def build(name: str, design: Design) -> System:
    """One of NETWORKS. A baseline is made just wide enough to have as many weights as MC-BLSTM."""
    if name == "mc-blstm":
        return _mc_blstm(design)

    def baseline(width: int) -> System:
        return System(design, *_BASELINES[name](design, len(design.names), width))

    with torch.random.fork_rng(devices=[]):
        wanted = weight_count(_mc_blstm(design))
        widths = range(1, int(wanted**0.5) + 1)
        width = 1 + bisect.bisect_left(widths, wanted, key=lambda width: weight_count(baseline(width)))
    return baseline(width)


def weight_count(module: nn.Module) -> int:
    return sum(parameter.numel() for parameter in module.parameters())


def dead_stacks(system: nn.Module, features: Tensor) -> list[str]:
    """The convolution stacks whose last ReLU is 0 for all of `features`, so that they pass nothing on."""
    dead: list[str] = []
    stacks: dict[nn.Module, str] = {stack: name for name, stack in system.named_modules() if isinstance(stack, _Stack)}

    def look(stack: nn.Module, _inputs: object, output: Tensor) -> None:
        if not output.any():
            dead.append(stacks[stack].rpartition(".")[2])

    hooks = [stack.register_forward_hook(look) for stack in stacks]
    with torch.no_grad():
        system(features)
    for hook in hooks:
        hook.remove()
    return dead
