"""Trains one of the emphasis paper's systems from scratch, tests it on other speakers, and exports it.

Speakers are split 8:1:1 into training, validation and test, unless the table has its own split. With only a few
hundred phrases, `voxcue-train adapt-emphasis` gives a better model.

examples, with the paper's studies:
  voxcue-train emphasis words.csv -o runs/mc-blstm
  voxcue-train emphasis words.csv --system svm -o runs/svm
  voxcue-train emphasis words.csv --features f0,energy,mfcc --mfccs 36 -o runs/features
  voxcue-train emphasis words.csv --phrases 500 --units 128 --layers 5 --filters 16 -o runs/sizes
"""

import argparse
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import nn

import voxcue

from .. import cluster, loop, options
from ..cache import FeatureCache
from ..contract import Contract, export
from ..errors import InputError
from . import classical, conclusion, dataset, fitting, lean, systems
from .batches import Batch
from .dataset import Dataset
from .phrases import Example, Settings
from .systems import GROUPS, Design

SYSTEMS = {
    "bn": "the Bayesian network: Gaussian naive Bayes on a frame and its context",
    "svm": "a linear SVM on the same",
    "dnn": "three dense layers on the same",
    "cnn": "MC-BLSTM's convolutions, with dense layers in place of the BLSTM",
    "lstm": "one forward LSTM",
    "blstm": "one LSTM in each direction",
    "c-blstm": "one convolution stack over all features, then the BLSTM",
    "mc-blstm": "a convolution stack each for F0, energy and MFCCs, then the BLSTM",
    "lean": "the default model's network; it takes none of the settings that the studies vary",
}
# For validation, and again for the test.
_HELD_SHARE = 0.1
_INT8_EXAMPLES = 100
_STUDIED = ("features", "mfccs", "hop_ms", "sample_rate", "units", "layers", "filters", "int8")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "\n".join([dataset.TABLE_HELP, "\nsystems:", *(f"  {k:<9} {text}" for k, text in SYSTEMS.items())])
    parser.add_argument("tables", type=Path, nargs="+", metavar="LABELS", help="labelled words; see below")

    add = parser.add_argument_group("task").add_argument
    add("--resplit", action="store_true", help="ignore the tables' split column")
    add("--phrases", type=options.whole(1), metavar="N", help="train on only this many, drawn at random")
    add("--false-alarms", type=options.share, metavar="RATE",
        help="set the thresholds so that this share of plain words is marked (default: best F1)")  # fmt: skip

    add = parser.add_argument_group("system (the defaults are the paper's)").add_argument
    add("--system", choices=SYSTEMS, default="mc-blstm", metavar="NAME", help="see below (default: mc-blstm)")
    add("--features", type=_groups, metavar="LIST", help=f"some of {','.join(GROUPS)} (default: all)")
    add("--mfccs", type=int, choices=[12, 36], help="36 adds deltas and accelerations (default: 12)")
    add("--hop-ms", type=int, choices=[5, 10], help="(default: 5)")
    add("--sample-rate", type=int, choices=[8000, 16000], help="of the analysis (default: 8000)")
    add("--units", type=options.whole(1), metavar="N", help="of MC-BLSTM's LSTM in each direction (default: 64)")
    add("--layers", type=options.whole(1), metavar="N", help="convolutions in each stack (default: 4)")
    add("--filters", type=options.whole(1), metavar="N",
        help="of F0's first convolution; all others scale with it (default: 32)")  # fmt: skip

    add = parser.add_argument_group("training").add_argument
    add("--learning-rate", type=options.positive, default=2e-3, metavar="RATE", help="Adam's (default: 0.002)")
    add("--cosine", action="store_true", help="warm the rate up, then lower it to 0; good for short runs")
    add("--batch-size", type=options.whole(1), default=8, metavar="N", help="over all processes (default: 8)")
    add("--epochs", type=options.whole(1), default=50, metavar="N", help="at most (default: 50)")
    add("--patience", type=options.whole(0), default=5, metavar="N",
        help="stop after this many epochs with no lower validation loss; 0 never does (default: 5)")  # fmt: skip
    options.add_run_options(parser)


def run(args: argparse.Namespace) -> None:
    design = _design(args)
    leads = cluster.join(args.device).leads
    passages = dataset.read(args.tables, keep_splits=not args.resplit)
    chosen, *held = dataset.split(passages, _HELD_SHARE, args.seed)
    chosen = np.sort(np.random.default_rng(args.seed).permutation(chosen)[: args.phrases])
    cache = FeatureCache(args.cache)
    parts = [Dataset.load([passages[i] for i in part], design.settings, cache) for part in (chosen, *held)]
    train, validation = (_inputs(args.system, part) for part in parts[:2])
    if len({target >= 0.5 for example in train for target in example.targets if not np.isnan(target)}) < 2:
        raise InputError(f"the {len(train)} training phrases need both emphasised and plain words")

    torch.manual_seed(args.seed)
    histories = []
    network: nn.Module
    if args.system in classical.CLASSICAL:
        network = classical.as_system(design, classical.fit(args.system, design, train, args.seed))
    else:
        network = lean.Lean() if args.system == "lean" else systems.build(args.system, design)
        schedule = loop.Schedule(
            args.epochs, args.learning_rate,
            cosine=args.cosine, patience=args.patience, seed=args.seed, device=args.device,
        )  # fmt: skip
        identity = parts[0].digest(), parts[1].digest(), design
        checkpoint = args.out / "checkpoint.pt"
        histories.append(fitting.fit(network, train, validation, args.batch_size, schedule, checkpoint, identity))
    if not leads:
        return

    for name in systems.dead_stacks(network, Batch.of(validation[:8], loop.device_of(network)).rows):
        print(f"warning: convolution stack {name} has died; try a lower --learning-rate", file=sys.stderr)
    settings = design.settings
    contract = Contract(
        "emphasis", args.system, "prosody", ("emphasized",), {"word": 0.5, "span": 0.5},
        corpora=tuple(sorted({passage.corpus for passage in parts[0].passages})),
        sample_rate=settings.rate_hz, hop_ms=settings.hop_ms, mfccs=settings.mfccs,
        normalisation="none" if args.system == "lean" else "unit",
    )  # fmt: skip
    int8_on = [example.rows for example in train[:: -(-len(train) // _INT8_EXAMPLES)]] if args.int8 else None
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, "draft.onnx")
        export(network, contract, draft, train[0].rows, int8_on=int8_on)
        conclusion.calibrate(draft, args.out / "model.onnx", parts[1], args.false_alarms)
    facts = {
        "System": f"{SYSTEMS[args.system]}; {systems.weight_count(network)} weights",
        "Labels": ", ".join(map(str, args.tables)),
    }
    conclusion.write_report(args.out / "model.onnx", f"Emphasis: {args.system}", parts, histories, facts)


def _groups(text: str) -> tuple[str, ...]:
    names = {name.strip() for name in text.lower().split(",")}
    if unknown := names - set(GROUPS):
        raise argparse.ArgumentTypeError(f"{min(unknown)!r} is no feature group; choose from {','.join(GROUPS)}")
    return tuple(group for group in GROUPS if group in names)


def _design(args: argparse.Namespace) -> Design:
    if args.system == "lean":
        if given := [name for name in _STUDIED if getattr(args, name)]:
            raise InputError(f"--system lean has no --{given[0].replace('_', '-')}")
        return Design(lean.SETTINGS)
    settings = Settings(args.sample_rate or 8000, args.hop_ms or 5, args.mfccs or 12)
    sizes = {"groups": args.features, "units": args.units, "layers": args.layers, "filters": args.filters}
    return Design(settings, **{name: value for name, value in sizes.items() if value})


def _inputs(system: str, data: Dataset) -> list[Example]:
    """The paper's systems learn from timed words, scaled to (0, 1]; the default network learns both ways."""
    if system == "lean":
        return [*data.timed, *data.untimed]
    return [replace(example, rows=voxcue.prepare(example.rows, "unit")) for example in data.timed]
