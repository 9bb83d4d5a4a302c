"""What all the trainer's tests share."""

import os
import socket
import subprocess
import sys

import pytest
import torch

torch.set_num_threads(1)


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
