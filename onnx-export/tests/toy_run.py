"""A small training run for the loop's tests, also as a program: `toy_run.py FOLDER [STEP_TO_DIE_AT]`."""

import os
import signal
import sys
from pathlib import Path

import numpy as np
import torch
from torch import nn

from voxcue_train import cluster, loop

SCHEDULE = loop.Schedule(epochs=4, learning_rate=0.05, cosine=True, device="cpu")


def train(folder, schedule=SCHEDULE, *, noisy=True, before_step=lambda: None, scores=None, identity=None):
    """41 examples in batches of 8, so that the last batch is too small for two processes to share."""
    torch.manual_seed(schedule.seed)
    inputs = torch.randn(41, 3)
    targets = inputs @ torch.tensor([1.0, -2.0, 0.5])
    module = nn.Sequential(nn.Linear(3, 8), nn.Dropout(0.2 if noisy else 0), nn.Linear(8, 1))

    def loss(batch, rng):
        before_step()
        noise = rng.normal(0, 0.1) if noisy else 0
        return (module(inputs[batch] + noise)[:, 0] - targets[batch]).square().mean()

    history = loop.fit(
        module,
        lambda rng: loop.shuffled_batches(np.arange(41), 8, rng),
        loss,
        schedule,
        Path(folder) / "checkpoint.pt",
        validate=scores and (lambda: scores(module)),
        identity=identity,
    )
    return nn.utils.parameters_to_vector(module.parameters()).detach().numpy(), history


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    if sys.argv[2:]:
        loop.CHECKPOINT_EVERY_S = 0
        steps = iter(range(int(sys.argv[2]), -1, -1))
        train(folder, before_step=lambda: next(steps) or os.kill(os.getpid(), signal.SIGKILL))
    else:
        weights, _ = train(folder, noisy=False)
        np.save(folder / f"rank-{cluster.join('cpu').rank}.npy", weights)
