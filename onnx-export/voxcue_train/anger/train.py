"""Trains one of the anger paper's systems from scratch, tests it on other speakers, and exports it.

With only a few hundred clips, `voxcue-train adapt` gives a better model.

examples:
  voxcue-train anger data/crema-d/clips.csv -o runs/blstm
  voxcue-train anger calls.csv --system svm --folds 5 -o runs/svm
  torchrun --nproc-per-node 2 -m voxcue_train anger calls.csv --classes 3 -o runs/three
"""

import argparse
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from torch import nn

from .. import cluster, loop, options, report
from ..cache import FeatureCache
from ..contract import Contract, export
from ..errors import InputError
from . import LABELS, batches, clips, splits, systems, verdicts
from .dataset import Dataset
from .systems import SYSTEMS, System


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = f"{clips.TABLE_HELP}\n\nsystems:\n" + "\n".join(map(_describe, SYSTEMS.values()))
    parser.add_argument("tables", type=Path, nargs="+", metavar="TABLE.csv", help="labelled clips; see below")

    add = parser.add_argument_group("task").add_argument
    add("--classes", type=int, choices=[2, 3], default=2, help="3 adds garbage (default: 2)")
    add("--folds", type=options.whole(2), metavar="N", help="cross-validate by speaker; the paper has 5 folds")
    add("--validation", type=options.share, default=0.1, metavar="SHARE",
        help="of the training speakers, to choose the epoch and threshold (default: 0.1)")  # fmt: skip
    add("--false-alarms", type=options.share, metavar="RATE",
        help="set the threshold so that this share of calm validation clips is called angry")  # fmt: skip
    add("--whole-clips", action="store_true",
        help="take each clip as one utterance, as the paper does, instead of the library's cuts")  # fmt: skip

    add = parser.add_argument_group("system (each has its own defaults, listed below)").add_argument
    add("--system", choices=SYSTEMS, default="blstm", metavar="NAME", help="(default: blstm)")
    add("--features", choices=["logmel", "compare"], help="82 or 130 columns (default: logmel)")
    add("--sample-rate", type=int, choices=[8000, 16000], default=8000, help="of the analysis (default: 8000)")
    add("--normalisation", choices=["standard", "unit", "none"], help="within each utterance (default: standard)")
    add("--k", type=options.whole(0), metavar="N", help="rows after k-mean pooling; 0 keeps every frame")
    add("--layers", type=options.whole(1), metavar="N", help="LSTM layers, or compact's convolutions")
    add("--units", type=options.whole(1), metavar="N", help="of a layer, in each direction")

    add = parser.add_argument_group("training").add_argument
    add("--learning-rate", type=options.positive, metavar="RATE", help="Adam's")
    add("--cosine", action="store_true", help="warm the rate up, then lower it to 0; good for short runs")
    add("--batch-size", type=options.whole(1), metavar="N", help="over all processes (default: 50)")
    add("--downsampling", action=argparse.BooleanOptionalAction,
        help="draw classes of equal size for each epoch (the default), or use all clips and weight them")  # fmt: skip
    add("--epochs", type=options.whole(1), default=100, metavar="N", help="at most (default: 100)")
    add("--steps", type=options.whole(0), default=0, metavar="N", help="stop after this many batches")
    add("--patience", type=options.whole(0), default=10, metavar="N",
        help="stop after this many epochs with no better validation UAR; 0 never does (default: 10)")  # fmt: skip
    options.add_run_options(parser)


def run(args: argparse.Namespace) -> None:
    given = {field.name: value for field in fields(System) if (value := getattr(args, field.name, None)) is not None}
    system = replace(SYSTEMS[args.system], **given)
    system.check()
    leads = cluster.join(args.device).leads
    rows = clips.read(args.tables, args.classes, keep_splits=not args.folds)
    all_splits = splits.make(rows, args.folds, args.validation, args.seed)
    contract = Contract(
        "anger", system.name, system.features, LABELS[: args.classes], {"angry": 0.5},
        corpora=tuple(sorted({clip.corpus for clip in rows})),
        sample_rate=args.sample_rate, normalisation=system.normalisation, k=system.k,
    )  # fmt: skip
    data = Dataset.load(rows, contract, FeatureCache(args.cache), whole_clips=args.whole_clips)

    anger, thresholds = np.zeros((2, len(rows)), np.float32)
    histories = []
    for fold, split in enumerate(all_splits, 1):
        folder = args.out / f"fold-{fold}" if args.folds else args.out
        train, validation = data.part(split.train), data.part(split.validation)
        module, history = _fit(system, train, validation, folder, args)
        histories += history
        if leads:
            fitted = _export(module, contract, train, validation, folder, args)
            anger[split.test] = _anger(module.to(cluster.join(args.device).device), data.part(split.test), fitted)
            thresholds[split.test] = fitted.thresholds["angry"]
    if leads:
        tested = np.any([split.test for split in all_splits], axis=0)
        outcomes = verdicts.outcomes(data.part(tested).clips, anger[tested], thresholds[tested])
        facts = {
            "System": _describe(system).strip(),
            "Tables": ", ".join(map(str, args.tables)),
            "Test": f"{args.folds} folds by speaker, pooled" if args.folds else "speakers that it never learnt from",
            "Threshold": ", ".join(f"{threshold:.3f}" for threshold in np.unique(thresholds[tested])),
        }
        if histories:
            steps, converged = sum(len(h.losses) for h in histories), all(h.converged for h in histories)
            facts["Training"] = f"{steps} batches; " + ("converged" if converged else "not known to have converged")
        report.write(args.out, f"Anger: {system.name} on {system.features}", outcomes, histories, facts=facts)
        print(f"test: {outcomes.summary()}\nreport: {args.out / 'report.html'}")


def _describe(system: System) -> str:
    settings = f"{system.layers} x {system.units}, k {system.k}, rate {system.learning_rate:g}"
    return f"  {system.name:<16} {system.summary}" + (f" ({settings})" if system.is_network else "")


def _fit(
    system: System, train: Dataset, validation: Dataset, folder: Path, args: argparse.Namespace
) -> tuple[nn.Module, list[loop.History]]:
    learnt, held = train.labelled(), validation.labelled()
    splits.require_classes(learnt[1], args.classes, "training")
    if validation.clips or args.false_alarms is not None or not system.is_network:
        splits.require_classes(held[1], args.classes, "validation")
    if args.false_alarms is not None:
        verdicts.require_calm_clips(validation.clips, args.false_alarms)
    if not system.is_network:
        return systems.fit_baseline(system, learnt, held, args.seed), []
    schedule = loop.Schedule(
        args.epochs, system.learning_rate,
        cosine=args.cosine, patience=args.patience, max_steps=args.steps, seed=args.seed, device=args.device,
    )  # fmt: skip
    identity = train.digest(), validation.digest()
    module, history = systems.fit_network(system, learnt, held, schedule, folder / "checkpoint.pt", identity)
    return module, [history]


def _export(
    module: nn.Module, contract: Contract, train: Dataset, validation: Dataset, folder: Path, args: argparse.Namespace
) -> Contract:
    if args.false_alarms is not None:
        anger = _anger(module, validation, contract)
        threshold = verdicts.threshold_for_false_alarms(validation.clips, anger, args.false_alarms)
        contract = replace(contract, thresholds={"angry": threshold})
    examples = train.sample()
    export(module, contract, folder / "model.onnx", examples[0], int8_on=examples if args.int8 else None)
    print(f"model: {folder / 'model.onnx'}")
    return contract


def _anger(module: nn.Module, data: Dataset, contract: Contract) -> NDArray[np.float32]:
    if not any(data.utterances):
        raise InputError("no speech was found in any test clip")
    logits = batches.all_logits(module, [rows for utterances in data.utterances for rows in utterances])
    by_clip = logits.softmax(1).split([len(utterances) for utterances in data.utterances])
    return verdicts.anger_of((part.numpy() for part in by_clip), contract.thresholds)
