"""Fits the default anger model to your own callers, from a few hundred labelled turns.

It fine-tunes the network, calibrates its probabilities and sets its threshold. The last two use scores from
speakers whom a fold of the training had not heard, so give it at least three speakers. Rows whose split is `test`
serve only to compare the new model with the old. Serve the result with `voxcue analyze --anger-model`.

examples:
  voxcue-train adapt calls.csv -o ours
  voxcue-train adapt calls.csv --recalibrate-only --false-alarms 2% -o ours
"""

import argparse
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx

import voxcue

from .. import cluster, folds, loop, options, report
from ..cache import FeatureCache
from ..contract import Contract, export, save
from ..default_anger.stored import network_of
from ..errors import InputError
from . import LABELS, clips, finetune, verdicts
from .calibration import Calibration, moved
from .clips import Clip
from .dataset import Dataset
from .verdicts import Probabilities, anger_of

_FOLDS = 3
# Unless a rate is asked for: misses and false alarms weigh alike, up to this share of false alarms.
_BALANCED, _MOST_FALSE_ALARMS = 0.5, 0.05


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = clips.TABLE_HELP
    add = parser.add_argument
    add("tables", type=Path, nargs="+", metavar="TABLE.csv", help="labelled clips; see below")
    add("--model", type=Path, metavar="MODEL.onnx", help="start from this model, not the library's own")
    add("--recalibrate-only", action="store_true",
        help="keep the weights, and fit only probabilities and threshold; works with any anger model")  # fmt: skip
    add("--false-alarms", type=options.share, metavar="RATE",
        help="the share of calm clips that may be called angry (default: at most 5%%)")  # fmt: skip
    add("--epochs", type=options.whole(1), default=40, metavar="N", help="(default: 40)")
    add("--learning-rate", type=options.positive, default=3e-4, metavar="RATE", help="(default: 0.0003)")
    options.add_run_options(parser)


def run(args: argparse.Namespace) -> None:
    if args.recalibrate_only and args.int8:
        raise InputError("--int8 changes the weights, which --recalibrate-only keeps; leave one of them out")
    if args.model and args.model.resolve() == (args.out / "model.onnx").resolve():
        raise InputError(f"the new model would replace {args.model}; choose another --out")
    leads = cluster.join(args.device).leads
    rows = clips.read(args.tables, len(LABELS))
    own, test = ([clip for clip in rows if (clip.split == "test") == held] for held in (False, True))
    if not own:
        raise InputError("no row is left to learn from: every row's split is test")
    if args.false_alarms is not None:
        verdicts.require_calm_clips(own, args.false_alarms)

    before = _served(args.model, [*own, *test])  # the library thereby checks the model and all audio
    start = onnx.load_from_string(args.model.read_bytes() if args.model else voxcue.default_model("anger"))
    old = Contract.of(start)
    if args.recalibrate_only:
        model, unheard, histories = start, before[: len(own)], list[loop.History]()
    else:
        model, unheard, histories = _fine_tune(start, own, args)
    if not leads:
        return

    calibration = Calibration.fit(own, unheard)
    unheard = [calibration.apply(probabilities) for probabilities in unheard]
    rate = _MOST_FALSE_ALARMS if args.false_alarms is None else args.false_alarms
    threshold = verdicts.threshold_for_false_alarms(own, anger_of(unheard, old.thresholds), rate)
    if args.false_alarms is None:
        threshold = max(threshold, _BALANCED)
    corpora = tuple(dict.fromkeys([*old.corpora, *(clip.corpus for clip in own)]))
    model = calibration.added_to(model, len(old.labels))
    thresholds = moved(old.thresholds, threshold)
    new = replace(Contract.of(model), name=f"{old.name}-adapted", thresholds=thresholds, corpora=corpora)
    path = args.out / "model.onnx"
    save(model, new, path)

    judged, before, after = (test, before[len(own) :], _served(path, test)) if test else (own, before, unheard)
    was = verdicts.outcomes(judged, anger_of(before, old.thresholds), old.thresholds["angry"])
    now = verdicts.outcomes(judged, anger_of(after, new.thresholds), threshold)
    facts = {
        "Start": old.name,
        "Method": "recalibrated" if args.recalibrate_only else "fine-tuned and recalibrated",
        "Learnt from": f"{len(own)} clips of {len({clip.voice for clip in own})} speakers",
        "Judged on": "the test rows" if test else "the same clips, which also set the threshold; so it is optimistic",
        "Threshold": f"{threshold:.3f}",
    }
    report.write(args.out, "Anger: adapted model", now, histories, before=was, facts=facts)
    print(f"judged on {facts['Judged on']}\nbefore: {was.summary()}\nafter:  {now.summary()}")
    print(f"model: {path}\nreport: {args.out / 'report.html'}")


def _fine_tune(
    start: onnx.ModelProto, own: Sequence[Clip], args: argparse.Namespace
) -> tuple[onnx.ModelProto, list[Probabilities], list[loop.History]]:
    """The network tuned on all clips, and each clip's scores from one that was tuned without its speaker."""
    contract = Contract.of(start)
    try:
        network = network_of(start)
    except InputError as error:
        raise InputError(f"{error}. Only the default network can be fine-tuned; try --recalibrate-only") from error
    voices = [clip.voice for clip in own]
    fold_of = folds.assign(voices, [clip.label for clip in own], max(2, min(_FOLDS, len(set(voices)))), args.seed)
    data = Dataset.load(own, contract, FeatureCache(args.cache))
    schedule = loop.Schedule(args.epochs, args.learning_rate, cosine=True, seed=args.seed, device=args.device)
    unheard: dict[int, Probabilities] = {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.onnx")

        def tune(part: Dataset, name: str) -> loop.History:
            tuned, history = finetune.fit(network, contract, part, schedule, args.out / f"checkpoint-{name}.pt", name)
            export(tuned, contract, path, part.labelled()[0][0], int8_on=part.sample() if args.int8 else None)
            return history

        for fold in np.unique(fold_of):
            tune(data.part(fold_of != fold), f"fold-{fold + 1}")
            held = np.flatnonzero(fold_of == fold).tolist()
            unheard |= zip(held, _served(path, [own[index] for index in held]), strict=True)
        history = tune(data, "all")
        return onnx.load(path), [unheard[index] for index in range(len(own))], [history]


def _served(model: Path | None, rows: Sequence[Clip]) -> list[Probabilities]:
    """From the library, just as it will score calls. A two-class model's probability of garbage is 0."""
    with voxcue.Engine(anger_model=model, emphasis=False) as engine:

        def score(clip: Clip) -> Probabilities:
            found = engine.analyze(*clips.audio(clip)).utterances
            return np.array([(each.not_angry, each.anger, each.garbage) for each in found], np.float32).reshape(-1, 3)

        return clips.each(rows, "scoring", score)
