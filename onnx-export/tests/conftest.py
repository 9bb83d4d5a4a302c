"""What all the trainer's tests share."""

import json
import os
import socket
import subprocess
import sys

import numpy as np
import pytest
import soundfile
import torch

import voxcue
from voxcue_train import cli

torch.set_num_threads(1)

WORDS = ["phone", "line", "broken", "again", "please", "help", "bill", "wrong", "today", "number", "waiting", "order"]


@pytest.fixture
def torchrun():
    """Runs a program as two CPU processes that meet on loopback."""

    def run(*program):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
        loopback = ["--master-addr=127.0.0.1", f"--master-port={port}", "--local-addr=127.0.0.1"]
        environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"}
        subprocess.run([*launcher, *loopback, *program], env=environment, check=True, timeout=600)

    return run


@pytest.fixture(scope="session")
def calls(tmp_path_factory):
    """A folder of synthetic turns from six voices, and `calls.csv`, in which the last two voices are the test.

    The "angry" turns are quick and high and the others slow and low, which is enough to show that a model learns.
    The garbage is a few plucked notes.
    """
    folder = tmp_path_factory.mktemp("calls")
    rng = np.random.default_rng(0)
    lines = ["path,speaker,sex,label,split"]
    for number, voice in enumerate(["m1", "f1", "m2", "f2", "m3", "f3"]):
        sex, split = "male" if voice[0] == "m" else "female", "train" if number < 4 else "test"
        for turn, label in enumerate(["angry", "not_angry"] * 6 + ["garbage"] * 3):
            path = folder / f"{voice}-{turn}.wav"
            if label == "garbage":
                notes = np.sin(np.arange(1600) * rng.uniform(0.3, 1.5, (7, 1))) * np.geomspace(0.5, 0.01, 1600)
                soundfile.write(path, np.pad(notes.ravel(), 2400) + rng.normal(0, 0.001, 16000), 8000)
            else:
                pitch, speed, count = (80, 280, 8) if label == "angry" else (25, 120, 3)
                style = ["-p", str(pitch + rng.integers(15)), "-s", str(speed + rng.integers(30))]
                text = " ".join(rng.choice(WORDS, count))
                subprocess.run(["espeak-ng", "-v", f"en+{voice}", *style, "-w", path, text], check=True)
            lines.append(f"{path.name},{voice},{sex},{label},{split}")
    (folder / "calls.csv").write_text("\n".join(lines))
    return folder


@pytest.fixture
def trainer(calls, tmp_path):
    """Runs a training command on a table of `calls`, and returns its output folder and its results."""

    def run(command, *options, table="calls.csv", out="out"):
        folders = ["-o", tmp_path / out, "--cache", calls / "cache", "--device", "cpu"]
        assert cli.main([str(word) for word in [command, calls / table, *options, *folders]]) == 0
        return tmp_path / out, json.loads((tmp_path / out / "results.json").read_text())

    return run


@pytest.fixture
def served(calls):
    """Gives the labels of a split's clips, and those that the library finds in the files with a model."""

    def run(model, split="test"):
        rows = [row for row in voxcue.read_table(calls / "calls.csv").rows if row.split == split]
        with voxcue.Engine(anger_model=model, emphasis=False) as engine:
            found = [{utterance.label for utterance in engine.analyze_file(row.path).utterances} for row in rows]
        answers = [next(name for name in ("angry", "not_angry", "garbage") if name in labels) for labels in found]
        return np.array([row.label for row in rows]), np.array(answers)

    return run
