"""Turns utterances of any length into batches for a network, and balances the classes of an epoch."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from .. import loop

Rows = NDArray[np.float32]

_SCORED_AT_ONCE = 16


def logits(module: nn.Module, utterances: Sequence[Rows]) -> Tensor:
    """One batch through `module`, which gets lengths only if some utterance had to be padded."""
    device = loop.device_of(module)
    padded = nn.utils.rnn.pad_sequence([torch.from_numpy(rows) for rows in utterances], batch_first=True).to(device)
    lengths = [len(rows) for rows in utterances]
    return module(padded) if len(set(lengths)) == 1 else module(padded, torch.tensor(lengths, device=device))


@torch.no_grad()
def all_logits(module: nn.Module, utterances: Sequence[Rows]) -> Tensor:
    """[N, classes] on the CPU, for any number of utterances."""
    order = np.argsort([len(rows) for rows in utterances], kind="stable")  # like lengths need little padding
    parts = np.split(order, range(_SCORED_AT_ONCE, len(order), _SCORED_AT_ONCE))
    return torch.cat([logits(module, [utterances[index] for index in part]).cpu() for part in parts])[np.argsort(order)]


def downsampled(classes: NDArray[np.int64], rng: np.random.Generator) -> loop.Indices:
    """As many examples of each class as the rarest has (section 4.2), drawn anew at each call."""
    members = [np.flatnonzero(classes == label) for label in np.unique(classes)]
    return np.concatenate([rng.choice(indices, min(map(len, members)), replace=False) for indices in members])


def balancing_weights(classes: NDArray[np.int64]) -> Tensor:
    """A weight for each example, with a mean of 1, that makes all classes count alike."""
    return torch.tensor(len(classes) / len(np.unique(classes)) / np.bincount(classes)[classes], dtype=torch.float32)
