"""The first layers of Whisper's encoder as an ONNX graph on 8 kHz samples, with 8-bit weights.

The graph runs on the clip's own length, not on 30 s. Activations are quantised frame by frame, so a clip's
result does not depend on the rest of its batch.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from huggingface_hub import hf_hub_download
from numpy.typing import ArrayLike, NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from .corpora import HOP_SAMPLES, RATE_HZ

Floats = NDArray[np.floating]
Weights = Mapping[str, Floats]

REPOSITORY = "openai/whisper-small"
_HEAD_WIDTH = 64
_MEL_BANDS = 80
# Whisper's 25 ms frames. At 8 kHz their bins are the lower half of those at 16 kHz.
_FRAME_SAMPLES = 200
# Whisper keeps 80 dB under a clip's peak. Less hides the noise floor, which tells of the microphone.
_RANGE_BELS = 6.5
# The peak of speech at an ordinary level on Whisper's input scale. Every clip is moved there.
_PEAK = 1.2


def download_encoder(repository: str = REPOSITORY) -> Weights:
    """The encoder's public weights, by their names without the common prefix."""
    prefix = "model.encoder."
    with safe_open(hf_hub_download(repository, "model.safetensors"), "numpy") as file:
        names = file.keys()
        return {name.removeprefix(prefix): file.get_tensor(name) for name in names if name.startswith(prefix)}


class Graph:
    """Collects ONNX nodes. An input is a value's name, or a constant."""

    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | ArrayLike, **attributes: Any) -> str:
        """Appends a node, and returns the name of its output."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{operator}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, value: ArrayLike) -> str:
        array = np.asarray(value)
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array.astype("f") if array.dtype == float else array, name))
        return name

    def model(self, value: str, name: str, shape: list[int | str]) -> onnx.ModelProto:
        """The model from `features` to `value`, which it outputs as `name`."""
        graph = helper.make_graph(
            [*self._nodes, helper.make_node("Identity", [value], [name])],
            "whisper",
            [helper.make_tensor_value_info("features", TensorProto.FLOAT, ["batch", "samples", 1])],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)],
            self._constants,
        )
        return helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])


def layer_means(graph: Graph, weights: Weights, layers: int) -> str:
    """The time mean of `layer_frames`: [batch, layers * width]."""
    return graph.add("ReduceMean", layer_frames(graph, weights, layers), axes=[1], keepdims=0)


def layer_frames(graph: Graph, weights: Weights, layers: int) -> str:
    """Adds the encoder. The result, [batch, frames, layers * width], holds each layer's normalised frames of 20 ms."""
    frames = _embed(graph, weights, _log_mel(graph))
    width = len(weights["conv2.bias"])
    outputs = []
    for layer in range(layers):
        prefix = f"layers.{layer}."
        own = {name.removeprefix(prefix): value for name, value in weights.items() if name.startswith(prefix)}
        frames = graph.add("Add", frames, _attention(graph, own, frames))
        frames = graph.add("Add", frames, _feed_forward(graph, own, frames))
        outputs.append(graph.add("LayerNormalization", frames, np.ones(width)))
    return graph.add("Concat", *outputs, axis=2)


def _slaney_filters() -> NDArray[np.float64]:
    """Whisper's mel filters up to 4 kHz: linear to 1 kHz, logarithmic above, each of unit area."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(8) / step, _MEL_BANDS + 2)
    corners = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(step * (mels - 15)))
    hz = np.fft.rfftfreq(_FRAME_SAMPLES, 1 / RATE_HZ)
    triangles = [np.interp(hz, corners[band : band + 3], [0, 1, 0]) for band in range(_MEL_BANDS)]
    return np.asarray(triangles * (2 / (corners[2:] - corners[:-2]))[:, None])


def _log_mel(graph: Graph) -> str:
    samples = graph.add("Transpose", "features", perm=[0, 2, 1])
    samples = graph.add("Sub", samples, graph.add("ReduceMean", samples, axes=[2]))
    basis = np.fft.rfft(np.diag(np.hanning(_FRAME_SAMPLES + 1)[:-1])).T
    kernels = np.concatenate([basis.real, basis.imag])[:, None]
    parts = graph.add("Conv", samples, kernels, strides=[HOP_SAMPLES], pads=[_FRAME_SAMPLES // 2] * 2)
    power = graph.add("MatMul", np.tile(_slaney_filters(), 2), graph.add("Mul", parts, parts))
    nepers = graph.add("Log", graph.add("Add", power, 1e-14))
    bels = graph.add("Div", graph.add("Sub", nepers, graph.add("ReduceMax", nepers, axes=[1, 2])), np.log(10))
    return graph.add("Add", graph.add("Div", graph.add("Max", bels, -_RANGE_BELS), 4.0), _PEAK)


def _embed(graph: Graph, weights: Weights, mel: str) -> str:
    for name, stride in (("conv1", 1), ("conv2", 2)):
        mel = graph.add("Conv", mel, weights[f"{name}.weight"], weights[f"{name}.bias"], strides=[stride], pads=[1, 1])
        mel = _gelu(graph, mel)
    positions = graph.add("Slice", weights["embed_positions.weight"], [0], graph.add("Shape", mel, start=2))
    return graph.add("Add", graph.add("Transpose", mel, perm=[0, 2, 1]), positions)


def _gelu(graph: Graph, value: str) -> str:
    gate = graph.add("Add", graph.add("Erf", graph.add("Div", value, np.sqrt(2))), 1.0)
    return graph.add("Mul", graph.add("Mul", value, gate), 0.5)


def _linear(graph: Graph, frames: str, weight: Floats, bias: Floats) -> str:
    # Weights keep to 7 bits, because AVX2 adds two 8-bit products in 16 bits.
    weight_step = np.abs(weight).max(axis=1) / 63
    whole_weight = np.round(weight.T / weight_step).astype(np.int8)
    peak = graph.add("Add", graph.add("ReduceMax", graph.add("Abs", frames), axes=[2]), 1e-9)
    whole = graph.add("QuantizeLinear", graph.add("Div", frames, peak), 1 / 127, np.uint8(128))
    product = graph.add("Cast", graph.add("MatMulInteger", whole, whole_weight, np.uint8(128)), to=TensorProto.FLOAT)
    return graph.add("Add", graph.add("Mul", graph.add("Mul", product, weight_step / 127), peak), bias)


def _normalised_linear(graph: Graph, own: Weights, norm: str, frames: str, weight: Floats, bias: Floats) -> str:
    return _linear(
        graph, graph.add("LayerNormalization", frames, own[f"{norm}.weight"], own[f"{norm}.bias"]), weight, bias
    )


def _attention(graph: Graph, own: Weights, frames: str) -> str:
    scale = _HEAD_WIDTH**-0.5
    query_bias = own["self_attn.q_proj.bias"]
    weight = np.concatenate(
        [own["self_attn.q_proj.weight"] * scale, own["self_attn.k_proj.weight"], own["self_attn.v_proj.weight"]]
    )
    bias = np.concatenate([query_bias * scale, np.zeros_like(query_bias), own["self_attn.v_proj.bias"]])
    heads = _normalised_linear(graph, own, "self_attn_layer_norm", frames, weight, bias)
    heads = graph.add("Transpose", graph.add("Reshape", heads, [0, 0, 3, -1, _HEAD_WIDTH]), perm=[2, 0, 3, 1, 4])
    query, key, value = (graph.add("Gather", heads, part) for part in range(3))
    shares = graph.add("Softmax", graph.add("MatMul", query, graph.add("Transpose", key, perm=[0, 1, 3, 2])))
    mixed = graph.add("Transpose", graph.add("MatMul", shares, value), perm=[0, 2, 1, 3])
    mixed = graph.add("Reshape", mixed, [0, 0, -1])
    return _linear(graph, mixed, own["self_attn.out_proj.weight"], own["self_attn.out_proj.bias"])


def _feed_forward(graph: Graph, own: Weights, frames: str) -> str:
    hidden = _normalised_linear(graph, own, "final_layer_norm", frames, own["fc1.weight"], own["fc1.bias"])
    return _linear(graph, _gelu(graph, hidden), own["fc2.weight"], own["fc2.bias"])
