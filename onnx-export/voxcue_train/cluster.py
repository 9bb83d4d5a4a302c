"""The processes of one run: this one alone, or all that torchrun started, on one machine or several."""

import atexit
import functools
import os
from collections.abc import Iterable
from dataclasses import dataclass

import torch
from torch import distributed, nn

from .errors import InputError


@dataclass(frozen=True)
class Cluster:
    """The leader, rank 0, alone reads checkpoints and writes files, so the machines need no shared disk."""

    rank: int
    size: int
    device: torch.device

    @property
    def leads(self) -> bool:
        return self.rank == 0

    def share_bytes(self, data: bytes) -> bytes:
        """The leader's `data`, in every process."""
        if self.size == 1:
            return data
        length = int(self.share_number(len(data)))
        buffer = torch.frombuffer(bytearray(data.ljust(length + 1)[: length + 1]), dtype=torch.uint8).to(self.device)
        distributed.broadcast(buffer, 0)
        return buffer.cpu().numpy().tobytes()[:length]

    def share_number(self, value: float) -> float:
        """The leader's `value`, in every process."""
        if self.size == 1:
            return value
        buffer = torch.tensor(value, dtype=torch.float64, device=self.device)
        distributed.broadcast(buffer, 0)
        return buffer.item()

    def sum_gradients(self, parameters: Iterable[nn.Parameter], loss: float) -> float:
        """Replaces each gradient by its sum over the processes, in one exchange, and returns the sum of `loss`."""
        if self.size == 1:
            return loss
        parameters = list(parameters)
        parts = [(torch.zeros_like(p) if p.grad is None else p.grad).flatten() for p in parameters]
        flat = torch.cat([*parts, torch.tensor([loss], device=self.device)])
        distributed.all_reduce(flat)
        for parameter, gradient in zip(parameters, flat[:-1].split([len(part) for part in parts]), strict=True):
            parameter.grad = gradient.view_as(parameter)
        return flat[-1].item()


@functools.cache
def join(device: str = "auto") -> Cluster:
    """Meets the other processes, if any. `device` is `cpu`, `cuda`, or `auto` for CUDA when present."""
    chosen = torch.device("cpu")
    if device == "cuda" or (device == "auto" and torch.cuda.is_available()):
        index, count = int(os.environ.get("LOCAL_RANK", "0")), torch.cuda.device_count()
        if index >= count:
            raise InputError(f"CUDA device {index} is needed, but PyTorch {torch.__version__} finds {count} devices")
        chosen = torch.device("cuda", index)
        torch.cuda.set_device(chosen)
        torch.backends.cudnn.deterministic = True
    if not distributed.is_torchelastic_launched():
        return Cluster(0, 1, chosen)
    if not distributed.is_initialized():
        distributed.init_process_group("nccl" if chosen.type == "cuda" else "gloo")
        atexit.register(distributed.destroy_process_group)
    return Cluster(distributed.get_rank(), distributed.get_world_size(), chosen)
