"""The Muon optimiser in float32. PyTorch's own takes no convolutions, and uses bfloat16, which AVX2 lacks."""

from typing import Any

import torch
from torch import Tensor

_MOMENTUM = 0.9
# Narrower matrices, such as the output layers, do better with Adam.
_NARROWEST = 16


class Muon(torch.optim.AdamW):
    """Moves each hidden matrix along its orthogonalised momentum, and leaves the other parameters to AdamW."""

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        for parameter in group["params"]:
            if parameter.grad is not None and parameter.dim() > 1 and len(parameter) >= _NARROWEST:
                if not (state := self.state[parameter]):  # AdamW cannot load a state that has no step.
                    state.update(step=torch.zeros(()), momentum=torch.zeros_like(parameter))
                momentum = state["momentum"]
                momentum.lerp_(parameter.grad, 1 - _MOMENTUM)
                direction = _orthogonalise(parameter.grad.lerp(momentum, _MOMENTUM).flatten(1))
                # Scaled to the size of an Adam step, so that both share one learning rate.
                rate = group["lr"] * 0.2 * max(direction.shape) ** 0.5
                parameter.mul_(1 - group["lr"] * group["weight_decay"]).sub_(direction.view_as(parameter), alpha=rate)
                parameter.grad = None
        return super().step(closure)


def _orthogonalise(matrix: Tensor) -> Tensor:
    """Five Newton-Schulz steps, which bring every singular value near to 1."""
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return matrix
