"""The training loop of every network: seeded, resumable after a kill, on the CPU, CUDA or torchrun's processes."""

import copy
import hashlib
import io
import math
import pickle
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn
from tqdm import tqdm

from . import atomic, cluster
from .errors import InputError

Indices = NDArray[np.int64]
# One epoch's batches, as indices of examples.
Plan = Callable[[np.random.Generator], Sequence[Indices]]
# The mean loss of some examples. It moves them to the module's device, and draws any noise from the generator.
Loss = Callable[[Indices, np.random.Generator], torch.Tensor]

CHECKPOINT_EVERY_S = 30
_TELL_EVERY_S = 10
_WARM_UP_SHARE = 0.05


@dataclass(frozen=True)
class Schedule:
    """How long and how fast Adam learns."""

    epochs: int
    learning_rate: float
    weight_decay: float = 0.0
    # Warm up, then lower the rate along a cosine to 0 at the last step.
    cosine: bool = False
    # Stop after this many epochs with no better validation score; 0 never stops early.
    patience: int = 0
    # Stop after this many batches, even inside an epoch; 0 sets no limit.
    max_steps: int = 0
    max_gradient_norm: float = 5.0
    seed: int = 0
    device: str = "auto"


@dataclass
class History:
    """What a run has done, over all its restarts."""

    # One for each step.
    losses: list[float] = field(default_factory=list)
    # The step count at the end of each epoch, and the validation score there if there is validation.
    epoch_ends: list[int] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)
    # Of the leading process, in training steps.
    cpu_seconds: float = 0.0
    # Whether the validation score had stopped rising.
    converged: bool = False


def shuffled_batches(examples: Indices, size: int, rng: np.random.Generator) -> list[Indices]:
    """The usual `Plan`: every example once, in random order."""
    return np.split(rng.permutation(examples), range(size, len(examples), size))


def device_of(module: nn.Module) -> torch.device:
    """Where a batch must go."""
    return next(module.parameters()).device


def fit(
    module: nn.Module,
    plan: Plan,
    loss: Loss,
    schedule: Schedule,
    checkpoint: Path,
    *,
    validate: Callable[[], float] | None = None,
    identity: object = None,
    optimiser: type[torch.optim.AdamW] = torch.optim.AdamW,
    title: str = "training",
) -> History:
    """Trains `module` and leaves it in evaluation mode, with the weights that validated highest or else the last.

    Call `torch.manual_seed` before making the module. All later randomness follows from the seed and the step's
    number, so a resumed run ends with the very weights of an unbroken one. `checkpoint` is resumed only if the
    schedule, the module's shape and the `repr` of `identity`, which stands for the data and other settings, are the
    same. Under torchrun the processes share each batch, and only the leader (`cluster.join().leads`) validates.
    """
    run = _Run(module, schedule, checkpoint, identity, optimiser)
    history = run.history
    total_steps = schedule.epochs * len(plan(np.random.default_rng([schedule.seed, 0])))
    total_steps = min(total_steps, schedule.max_steps or total_steps)
    hidden = None if run.cluster.leads else True  # None hides the bar unless there is a terminal
    told_at = time.monotonic()
    with tqdm(desc=title, total=total_steps, initial=len(history.losses), unit="batch", disable=hidden) as bar:
        while not history.converged and (first := max(history.epoch_ends, default=0)) < total_steps:
            batches = plan(np.random.default_rng([schedule.seed, len(history.epoch_ends)]))
            module.train()
            for batch in batches[len(history.losses) - first : total_steps - first]:
                run.step(batch, loss, total_steps)
                bar.set_postfix(loss=f"{history.losses[-1]:.3f}", refresh=False)
                bar.update()
                if time.monotonic() - run.saved_at > CHECKPOINT_EVERY_S:
                    run.save()
            run.end_epoch(validate)
            last = history.converged or len(history.losses) == total_steps
            if run.cluster.leads and (last or time.monotonic() - told_at > _TELL_EVERY_S):
                told_at = time.monotonic()
                score = f", validation {history.scores[-1]:.3f}" if validate else ""
                mean = np.mean(history.losses[first:])
                bar.write(f"{title}: epoch {len(history.epoch_ends)}, loss {mean:.3f}{score}")
    if run.best:
        module.load_state_dict(run.best)
    module.eval()
    return history


class _Run:
    """The state that a checkpoint holds, and the steps that change it."""

    def __init__(
        self,
        module: nn.Module,
        schedule: Schedule,
        checkpoint: Path,
        identity: object,
        optimiser: type[torch.optim.AdamW],
    ) -> None:
        self.cluster = cluster.join(schedule.device)
        self.module = module.to(self.cluster.device)
        self.schedule = schedule
        self.checkpoint = checkpoint
        self.parameters = [parameter for parameter in module.parameters() if parameter.requires_grad]
        self.optimiser = optimiser(self.parameters, weight_decay=schedule.weight_decay, fused=True)
        self.history = History()
        self.best: dict[str, torch.Tensor] = {}
        self.saved_at = time.monotonic()
        settings = repr((replace(schedule, device=""), module, identity))
        self.fingerprint = hashlib.sha256(settings.encode()).hexdigest()
        data = b""
        if self.cluster.leads:
            data = checkpoint.read_bytes() if checkpoint.exists() else self._serialise()
        self._restore(self.cluster.share_bytes(data))

    def step(self, batch: Indices, loss: Loss, total_steps: int) -> None:
        began = time.process_time()
        step = len(self.history.losses)
        rng = np.random.default_rng([self.schedule.seed, step, self.cluster.rank, 1])
        torch.manual_seed(int(rng.integers(2**63)))
        self.optimiser.zero_grad()
        value = 0.0
        if len(share := batch[self.cluster.rank :: self.cluster.size]):
            part = loss(share, rng) * (len(share) / len(batch))
            part.backward()
            value = part.item()
        value = self.cluster.sum_gradients(self.parameters, value)
        if not math.isfinite(value):
            raise InputError(f"the loss is {value} at step {step + 1}; try a lower learning rate")
        nn.utils.clip_grad_norm_(self.parameters, self.schedule.max_gradient_norm)
        rate = self.schedule.learning_rate
        if self.schedule.cosine:
            warm_up = min(1.0, (step + 1) / (_WARM_UP_SHARE * total_steps))
            rate *= warm_up * (1 + math.cos(math.pi * step / total_steps)) / 2
        self.optimiser.param_groups[0]["lr"] = rate
        self.optimiser.step()
        self.history.losses.append(value)
        self.history.cpu_seconds += time.process_time() - began

    def end_epoch(self, validate: Callable[[], float] | None) -> None:
        history = self.history
        history.epoch_ends.append(len(history.losses))
        if validate:
            self.module.eval()
            with torch.no_grad():
                history.scores.append(self.cluster.share_number(float(validate()) if self.cluster.leads else 0.0))
            stale_epochs = len(history.scores) - 1 - int(np.argmax(np.nan_to_num(history.scores, nan=-np.inf)))
            if stale_epochs == 0:
                self.best = copy.deepcopy(self.module.state_dict())
            history.converged = 0 < self.schedule.patience <= stale_epochs
        self.save()

    def save(self) -> None:
        if self.cluster.leads:
            atomic.write(self.checkpoint, self._serialise())
        self.saved_at = time.monotonic()

    def _serialise(self) -> bytes:
        state = {
            "fingerprint": self.fingerprint,
            "module": self.module.state_dict(),
            "optimiser": self.optimiser.state_dict(),
            "best": self.best,
            "history": asdict(self.history),
        }
        data = io.BytesIO()
        torch.save(state, data)
        return data.getvalue()

    def _restore(self, data: bytes) -> None:
        advice = "delete it to start again, or choose another output folder"
        try:
            # `weights_only` admits tensors and plain values, and runs no code from the file.
            state: Any = torch.load(io.BytesIO(data), map_location="cpu", weights_only=True)
        except (pickle.UnpicklingError, RuntimeError, EOFError, ValueError, IndexError, KeyError) as error:
            raise InputError(f"{self.checkpoint} is damaged or holds more than weights; {advice}") from error
        if not isinstance(state, dict) or state.get("fingerprint") != self.fingerprint:
            raise InputError(f"{self.checkpoint} is from a run with other data or settings; {advice}")
        self.module.load_state_dict(state["module"])
        self.optimiser.load_state_dict(state["optimiser"])
        self.best = state["best"]
        self.history = History(**state["history"])
