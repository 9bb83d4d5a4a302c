"""Fits a network to examples in the shared loop."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from .. import loop
from .batches import Batch, by_length, frame_loss, frame_targets, word_loss
from .lean import Lean
from .phrases import Example


def fit(
    network: nn.Module,
    train: Sequence[Example],
    validation: Sequence[Example],
    batch_size: int,
    schedule: loop.Schedule,
    checkpoint: Path,
    identity: object,
) -> loop.History:
    """The default network learns by word, and the paper's by frame, with both classes weighted alike.

    The epoch with the lowest validation loss is kept: on a few hundred words it is steadier than F1.
    """
    share = float(np.nanmean(np.concatenate([frame_targets(example) for example in train])))

    def loss_of(examples: Sequence[Example]) -> Tensor:
        batch = Batch.of(examples, loop.device_of(network))
        if isinstance(network, Lean):
            return word_loss(network, batch)
        return frame_loss(network(batch.rows), batch, (1 - share) / share)

    def validate() -> float:
        batches = by_length(validation, np.arange(len(validation)), batch_size, np.random.default_rng(0))
        losses = [loss_of([validation[index] for index in batch]) * len(batch) for batch in batches]
        return -float(torch.stack(losses).sum()) / len(validation)

    return loop.fit(
        network,
        lambda rng: by_length(train, np.arange(len(train)), batch_size, rng),
        lambda batch, _rng: loss_of([train[index] for index in batch]),
        schedule,
        checkpoint,
        validate=validate,
        identity=(identity, batch_size),
    )
