"""Adapts an emphasis model to your own callers: fine-tunes the default model, or only sets a model's thresholds anew.

A fifth of the speakers choose the epoch and the thresholds, and another fifth test the result, unless the table has
its own split. The report compares the new model with the one that it started from.

examples:
  voxcue-train adapt-emphasis corrected-textgrids/ -o runs/ours
  voxcue-train adapt-emphasis words.csv --recalibrate-only --false-alarms 2% -o runs/strict
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx

import voxcue

from .. import cluster, loop, options
from ..cache import FeatureCache
from ..contract import Contract, export, load_weights
from ..errors import InputError
from . import conclusion, dataset, fitting
from .dataset import Dataset
from .lean import Lean
from .phrases import Settings

_HELD_SHARE = 0.2
_BATCH_SIZE = 16
_PATIENCE_EPOCHS = 4


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = dataset.TABLE_HELP
    add = parser.add_argument
    add("tables", type=Path, nargs="+", metavar="LABELS", help="labelled words; see below")
    add("--model", type=Path, metavar="M.onnx", help="start from this model (default: the embedded one)")
    add("--recalibrate-only", action="store_true", help="keep the weights; works for any emphasis model")
    add("--false-alarms", type=options.share, metavar="RATE",
        help="set the thresholds so that this share of plain words is marked (default: best F1)")  # fmt: skip
    add("--resplit", action="store_true", help="ignore the tables' split column")
    add("--epochs", type=options.whole(1), default=30, metavar="N", help="at most (default: 30)")
    add("--learning-rate", type=options.positive, default=3e-4, metavar="RATE", help="Adam's (default: 0.0003)")
    options.add_run_options(parser)


def run(args: argparse.Namespace) -> None:
    if args.int8:
        raise InputError("the default network has no int8 form; `voxcue-train emphasis --int8` makes the paper's")
    leads = cluster.join(args.device).leads
    passages = dataset.read(args.tables, keep_splits=not args.resplit)
    train, validation, test = dataset.split(passages, _HELD_SHARE, args.seed)
    if args.recalibrate_only:  # Nothing is learnt, so the training speakers help to place the thresholds.
        train, validation = train[:0], np.union1d(train, validation)

    with tempfile.TemporaryDirectory() as folder:
        start = draft = Path(folder, "start.onnx")
        start.write_bytes(_checked(args.model) if args.model else voxcue.default_model("emphasis"))
        contract = Contract.of(onnx.load(start))
        settings, cache = Settings(contract.sample_rate, contract.hop_ms, contract.mfccs), FeatureCache(args.cache)
        parts = [Dataset.load([passages[i] for i in part], settings, cache) for part in (train, validation, test)]
        histories = []
        if not args.recalibrate_only:
            draft = Path(folder, "draft.onnx")
            histories.append(_fine_tune(onnx.load(start), parts[0], parts[1], draft, args))
        if leads:
            model = args.out / "model.onnx"
            conclusion.calibrate(draft, model, parts[1], args.false_alarms)
            facts = {"Started from": str(args.model or "the default model"), "Labels": ", ".join(map(str, args.tables))}
            title = "Emphasis: " + ("recalibrated" if args.recalibrate_only else "fine-tuned")
            conclusion.write_report(model, title, parts, histories, facts, before=start)


def _checked(model: Path) -> bytes:
    try:
        voxcue.Engine(anger=False, emphasis_model=model).close()
    except voxcue.Error as error:
        raise InputError(str(error)) from error
    return model.read_bytes()


def _fine_tune(
    start: onnx.ModelProto, train: Dataset, validation: Dataset, draft: Path, args: argparse.Namespace
) -> loop.History:
    network, contract = Lean(), Contract.of(start)
    try:
        load_weights(network, start)
    except InputError as error:
        raise InputError(f"only the default network can be fine-tuned, so add --recalibrate-only: {error}") from error
    network.freeze_convolutions()
    schedule = loop.Schedule(
        args.epochs, args.learning_rate, patience=_PATIENCE_EPOCHS, seed=args.seed, device=args.device
    )
    learnt, held = ([*part.timed, *part.untimed] for part in (train, validation))
    identity = train.digest(), validation.digest(), contract
    history = fitting.fit(network, learnt, held, _BATCH_SIZE, schedule, args.out / "checkpoint.pt", identity)
    corpora = tuple(dict.fromkeys([*contract.corpora, *(passage.corpus for passage in train.passages)]))
    export(network, replace(contract, name=f"{contract.name}-adapted", corpora=corpora), draft, learnt[0].rows)
    return history
