"""Reads a default or adapted anger model of any release back into a network, so that it can be tuned further."""

import onnx
import torch
from torch import Tensor, nn

from ..contract import load_weights
from .network import EMBEDDING_WIDTH, Network, Stepped, block, picture


class SinglePath(Stepped):
    """The layout of the models of release 0.1."""

    def __init__(self) -> None:
        super().__init__()
        self.trunk = nn.Sequential(
            block(1, 16, (5, 5), (2, 2), 2),
            block(16, 32, (3, 3), (2, 2), 1),
            block(32, 32, (3, 3), (2, 1)),
            block(32, 80, (4, 3), (1, 2)),
            block(80, 96, (1, 3), (1, 2)),
            block(96, 128, (1, 3), (1, 1)),
        )
        self.summary = nn.Sequential(nn.Dropout(0.1), nn.Linear(2 * 128, EMBEDDING_WIDTH), nn.ReLU())

    def embed(self, features: Tensor) -> Tensor:
        frames = self.trunk(picture(features))
        return self.summary(torch.cat([frames.mean((2, 3)), frames.amax((2, 3))], 1))


def network_of(model: onnx.ModelProto) -> Stepped:
    """Raises InputError for a model of another kind."""
    single = any(tensor.name == "trunk.5.0.weight" for tensor in model.graph.initializer)
    network = SinglePath() if single else Network()
    load_weights(network, model)
    return network
