"""Examples as padded tensors, and the two losses: on frames, as in the paper, and on words, for the default network."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from ..loop import Indices
from .lean import Lean
from .phrases import Example

# Examples are sorted by length within this many batches, which leaves little padding.
_SORTED_BATCHES = 16
_ABSENT_LOGIT = -30.0
_NO_SPEECH_MARGIN = 3.0


@dataclass(frozen=True)
class Batch:
    """The fields of `Example`, with rows of zeros, no owner and unknown targets as padding."""

    rows: Tensor
    owners: Tensor
    # One longer than the longest example's, so that owner -1 has a place.
    targets: Tensor
    lengths: Tensor

    @classmethod
    def of(cls, examples: Sequence[Example], device: torch.device) -> Self:
        def padded(arrays: list[NDArray[np.generic]], value: float) -> Tensor:
            return pad_sequence([torch.tensor(array) for array in arrays], True, value).to(device)

        return cls(
            padded([example.rows for example in examples], 0),
            padded([example.owners for example in examples], -1).long(),
            functional.pad(padded([example.targets for example in examples], torch.nan), (0, 1), value=torch.nan),
            torch.tensor([len(example.rows) for example in examples], device=device),
        )


def by_length(examples: Sequence[Example], chosen: Indices, size: int, rng: np.random.Generator) -> list[Indices]:
    """One epoch's batches of the `chosen` examples, each batch of similar lengths."""
    batches: list[Indices] = []
    for pool in np.split(rng.permutation(chosen), range(_SORTED_BATCHES * size, len(chosen), _SORTED_BATCHES * size)):
        pool = pool[np.argsort([len(examples[index].rows) for index in pool], kind="stable")]
        batches += np.split(pool, range(size, len(pool), size))
    return [batches[index] for index in rng.permutation(len(batches))]


def frame_targets(example: Example) -> NDArray[np.float32]:
    """Each frame's word's target, and 0 in pauses."""
    return np.append(example.targets, np.float32(0))[example.owners]


def frame_loss(logits: Tensor, batch: Batch, positive_weight: float) -> Tensor:
    """Weighted cross-entropy over the frames whose label is known."""
    targets = torch.where(batch.owners < 0, 0.0, batch.targets.gather(1, batch.owners.clamp(min=0)))
    known = ~targets.isnan() & (torch.arange(logits.shape[1], device=logits.device) < batch.lengths[:, None])
    return _cross_entropy(logits[known], targets[known], positive_weight) / known.sum().clamp(min=1)


def word_logits(network: Lean, batch: Batch) -> Tensor:
    """For each labelled word, the highest logit of the network's words that have their middle in it.

    With timings those are the same words. Without, they are syllables, and one of them is enough to mark its word.
    The last place gets the highest of those that lie in no word.
    """
    logits, members = network.words(batch.rows)
    frames = members.sum(2)
    middles = members @ torch.arange(members.shape[2], device=members.device).float() / frames.clamp(min=1)
    places = batch.owners.gather(1, middles.long()) % batch.targets.shape[1]
    logits = logits.masked_fill(frames == 0, _ABSENT_LOGIT)
    return torch.full_like(batch.targets, _ABSENT_LOGIT).scatter_reduce(1, places, logits, "amax")


def word_loss(network: Lean, batch: Batch) -> Tensor:
    """Cross-entropy over the words whose label is known."""
    logits, targets = word_logits(network, batch), batch.targets.clone()
    # With no words at all there is no speech. A single mark there is a fault, so the logit must keep its distance.
    no_speech = (batch.owners < 0).all(1, keepdim=True)
    logits = logits + _NO_SPEECH_MARGIN * (no_speech & (logits > _ABSENT_LOGIT))
    targets[:, -1] = 0
    known = ~targets.isnan() & (logits > _ABSENT_LOGIT)
    return _cross_entropy(logits[known], targets[known], 1.0) / known.sum().clamp(min=1)


def _cross_entropy(logits: Tensor, targets: Tensor, positive_weight: float) -> Tensor:
    weight = logits.new_tensor(positive_weight)
    return functional.binary_cross_entropy_with_logits(logits, targets, pos_weight=weight, reduction="sum")
