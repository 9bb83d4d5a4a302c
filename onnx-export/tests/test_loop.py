"""The training loop: seeds, checkpoints, early stopping and several processes."""

import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
import toy_run
from toy_run import SCHEDULE, train

from voxcue_train import cluster
from voxcue_train.errors import InputError


def test_a_seed_fixes_the_result_and_the_loss_falls(tmp_path):
    weights, history = train(tmp_path / "a")
    assert np.array_equal(weights, train(tmp_path / "b")[0])
    assert not np.allclose(weights, train(tmp_path / "c", replace(SCHEDULE, seed=1))[0])
    assert history.epoch_ends == [6, 12, 18, 24]
    assert np.mean(history.losses[-6:]) < np.mean(history.losses[:6]) / 4


def test_a_run_killed_inside_an_epoch_resumes_to_the_weights_of_an_unbroken_one(tmp_path):
    killed = subprocess.run([sys.executable, toy_run.__file__, tmp_path / "killed", "9"])
    assert killed.returncode == -signal.SIGKILL
    steps = []
    weights, history = train(tmp_path / "killed", before_step=lambda: steps.append(1))
    unbroken_weights, unbroken_history = train(tmp_path / "unbroken")
    assert len(steps) == 24 - 9
    assert np.array_equal(weights, unbroken_weights)
    assert history.losses == unbroken_history.losses


def test_a_finished_run_is_not_trained_again(tmp_path):
    weights, _ = train(tmp_path)
    assert np.array_equal(weights, train(tmp_path, before_step=pytest.fail)[0])


def test_patience_stops_the_run_and_the_best_epoch_is_kept(tmp_path):
    scores, first_weights = iter([0.5, 0.9, 0.8, 0.9]), []

    def validate(module):
        first_weights.append(module[0].weight[0, 0].item())
        return next(scores)

    weights, history = train(tmp_path, replace(SCHEDULE, epochs=50, patience=2), scores=validate)
    assert (history.scores, history.converged) == ([0.5, 0.9, 0.8, 0.9], True)
    assert weights[0] == first_weights[1] != first_weights[3]


def test_a_step_limit_ends_a_run_inside_an_epoch(tmp_path):
    _, history = train(tmp_path, replace(SCHEDULE, max_steps=8))
    assert (history.epoch_ends, history.converged) == ([6, 8], False)


@pytest.mark.parametrize("change", [{"identity": "other data"}, {"schedule": replace(SCHEDULE, learning_rate=0.1)}])
def test_the_checkpoint_of_another_run_is_refused_and_kept(tmp_path, change):
    train(tmp_path)
    saved = (tmp_path / "checkpoint.pt").read_bytes()
    with pytest.raises(InputError, match="other data or settings"):
        train(tmp_path, **change)
    assert (tmp_path / "checkpoint.pt").read_bytes() == saved


@pytest.mark.parametrize("kept_bytes", [0, 10, 2000])
def test_a_cut_checkpoint_is_named(tmp_path, kept_bytes):
    train(tmp_path)
    checkpoint = tmp_path / "checkpoint.pt"
    checkpoint.write_bytes(checkpoint.read_bytes()[:kept_bytes])
    with pytest.raises(InputError, match=r"checkpoint\.pt is damaged"):
        train(tmp_path)


def test_code_in_a_checkpoint_is_not_run(tmp_path):
    class MakesAFile:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    torch.save({"module": MakesAFile()}, tmp_path / "checkpoint.pt")
    with pytest.raises(InputError, match="holds more than weights"):
        train(tmp_path)
    assert not (tmp_path / "ran").exists()


def test_a_loss_that_overflows_stops_the_run(tmp_path):
    with pytest.raises(InputError, match="lower learning rate"):
        train(tmp_path, replace(SCHEDULE, learning_rate=1e30))


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without CUDA")
def test_asking_for_absent_cuda_is_an_error():
    with pytest.raises(InputError, match="finds 0 devices"):
        cluster.join("cuda")


def test_two_processes_reach_the_weights_of_one(tmp_path, torchrun):
    torchrun(toy_run.__file__, tmp_path)
    alone, _ = train(tmp_path / "alone", noisy=False)
    first, second = (np.load(tmp_path / f"rank-{rank}.npy") for rank in range(2))
    assert np.array_equal(first, second)
    np.testing.assert_allclose(first, alone, atol=1e-4)
