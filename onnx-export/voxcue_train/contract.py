"""The model contract, and the ONNX files that carry it: export, optional int8, and reading weights back."""

import io
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from torch import nn

from . import atomic
from .errors import InputError

CONTRACT_VERSION = 1
FEATURE_VERSION = 1
# The newest that every ONNX Runtime release that the library accepts can load.
IR_VERSION = 8
OPSET = 17
_PREFIX = "voxcue."
_NUMBERS: dict[object, type] = {int: int, float: float}


@dataclass(frozen=True)
class Contract:
    """What the library must know to serve a model. Each field is one `voxcue.*` metadata entry."""

    task: str
    name: str
    feature_set: str
    labels: tuple[str, ...]
    thresholds: Mapping[str, float]
    corpora: tuple[str, ...]
    sample_rate: int = 8000
    hop_ms: int = 10
    mfccs: int = 12
    normalisation: str = "none"
    k: int = 0
    # Above 0 for a stepped anger model, which has a second output, `weight`.
    step_rows: int = 0
    context_rows: int = 0
    # How much the library lowers the log odds of anger in a short turn.
    caution: float = 0.0

    def metadata(self) -> dict[str, str]:
        """The entries as the ONNX file holds them."""
        entries = {field.name: getattr(self, field.name) for field in fields(self)} | {
            "contract": CONTRACT_VERSION,
            "feature_version": FEATURE_VERSION,
            "labels": ",".join(self.labels),
            "thresholds": ",".join(f"{name}={float(value)!r}" for name, value in self.thresholds.items()),
            "corpora": ",".join(name.replace(",", " ") for name in self.corpora),
        }
        if not self.step_rows:
            del entries["step_rows"], entries["context_rows"]
        if not self.caution:
            del entries["caution"]
        return {_PREFIX + key: str(value) for key, value in entries.items()}

    def write_to(self, model: onnx.ModelProto) -> None:
        """Replaces any contract that `model` had."""
        others = {entry.key: entry.value for entry in model.metadata_props if not entry.key.startswith(_PREFIX)}
        onnx.helper.set_model_props(model, others | self.metadata())

    @classmethod
    def of(cls, model: onnx.ModelProto) -> Self:
        """The contract of a model that the library has accepted."""
        entries = {entry.key.removeprefix(_PREFIX): entry.value for entry in model.metadata_props}
        values: dict[str, Any] = {
            field.name: _NUMBERS.get(field.type, str)(entries[field.name])
            for field in fields(cls)
            if field.name in entries
        }
        values["labels"] = tuple(entries["labels"].split(","))
        values["corpora"] = tuple(filter(None, entries["corpora"].split(",")))
        pairs = (pair.split("=") for pair in entries["thresholds"].split(","))
        values["thresholds"] = {name: float(value) for name, value in pairs}
        return cls(**values)


def export(
    module: nn.Module,
    contract: Contract,
    path: Path,
    example: NDArray[np.float32],
    *,
    int8_on: Iterable[NDArray[np.float32]] | None = None,
) -> None:
    """Writes `module`, which maps `features` [B, T, F] to `logits` or, if stepped, to `(logits, weight)`.

    `example` is one input, [T, F]; the graph is traced on it and must not depend on its T. With `int8_on`, more such
    inputs, convolutions and dense layers become int8. The module is left on the CPU in evaluation mode.
    """
    outputs = {"logits": {0: "batch", 1: "time"} if contract.task == "emphasis" else {0: "batch"}}
    if contract.step_rows:
        outputs["weight"] = {0: "batch"}
    data = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        # Both concern the initial states of an LSTM, which are zeros made for the batch at hand.
        warnings.filterwarnings("ignore", "Exporting a model to ONNX with a batch_size")
        warnings.filterwarnings("ignore", module=r"torch\.nn\.modules\.rnn")
        torch.onnx.export(
            module.cpu().eval(),
            (torch.tensor(example)[None],),
            data,  # type: ignore[arg-type]
            input_names=["features"],
            output_names=list(outputs),
            dynamic_axes={"features": {0: "batch", 1: "time"}, **outputs},
            opset_version=OPSET,
            dynamo=False,  # the newer exporter starts at opset 18
            # Unfolded, the weights keep their names for `load_weights`; the runtime folds as it loads.
            do_constant_folding=int8_on is not None,
        )
    model = onnx.load_from_string(data.getvalue())
    model.ir_version = IR_VERSION
    save(model if int8_on is None else _quantise(model, int8_on), contract, path)


def save(model: onnx.ModelProto, contract: Contract, path: Path) -> None:
    """Writes a finished graph under `contract`, which replaces any that it had."""
    contract.write_to(model)
    onnx.checker.check_model(model)
    atomic.write(path, model.SerializeToString())


def load_weights(module: nn.Module, model: onnx.ModelProto) -> None:
    """Gives `module` the weights of a float model that `export` made from the same class. No pickle is involved."""
    stored = {tensor.name: tensor for tensor in model.graph.initializer}
    # The exporter stores equal tensors once.
    aliases = (node for node in model.graph.node if node.op_type == "Identity" and node.input[0] in stored)
    stored |= {node.output[0]: stored[node.input[0]] for node in aliases}
    state = module.state_dict()
    for name in [name for name in state if not name.endswith("num_batches_tracked")]:
        if name not in stored or tuple(stored[name].dims) != state[name].shape:
            shape = list(state[name].shape)
            raise InputError(f"the model is not a float {type(module).__name__}: it has no {name} of shape {shape}")
        state[name] = torch.tensor(onnx.numpy_helper.to_array(stored[name]))
    module.load_state_dict(state)


def _quantise(model: onnx.ModelProto, inputs: Iterable[NDArray[np.float32]]) -> onnx.ModelProto:
    """Static scales only: dynamic ones come from the whole batch, so one call's score would depend on another's."""
    from onnxruntime import quantization

    feeds = ({"features": rows[None]} for rows in inputs)

    class Reader(quantization.CalibrationDataReader):  # type: ignore[misc]
        def get_next(self) -> dict[str, NDArray[np.float32]] | None:
            return next(feeds, None)

    with tempfile.TemporaryDirectory() as folder:
        prepared, quantised = Path(folder, "prepared.onnx"), Path(folder, "int8.onnx")
        quantization.quant_pre_process(model, prepared, skip_symbolic_shape=True, skip_optimization=True)
        quantization.quantize_static(
            prepared,
            quantised,
            Reader(),
            op_types_to_quantize=["Conv", "Gemm", "MatMul"],
            activation_type=quantization.QuantType.QUInt8,
            per_channel=True,
            reduce_range=True,  # 8-bit weights overflow the 16-bit sums of AVX2
        )
        return onnx.load(quantised)
