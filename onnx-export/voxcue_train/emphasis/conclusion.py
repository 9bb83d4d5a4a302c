"""Ends a run: sets an exported model's thresholds on the validation speakers, and reports on the test speakers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx

from .. import metrics, report
from ..contract import Contract, save
from ..loop import History
from . import scoring
from .dataset import Dataset
from .scoring import Scored


def calibrate(draft: Path, model: Path, validation: Dataset, false_alarms: float | None) -> None:
    """Writes the model in `draft` to `model`, with new thresholds."""
    chosen = scoring.thresholds(Scored.by(draft, validation.timed), Scored.by(draft, validation.untimed), false_alarms)
    graph = onnx.load(draft)
    save(graph, replace(Contract.of(graph), thresholds=chosen), model)


def write_report(
    model: Path,
    title: str,
    parts: Sequence[Dataset],
    histories: Sequence[History],
    facts: Mapping[str, str],
    before: Path | None = None,
) -> None:
    """Into the model's folder, and in short to the terminal. `parts` are for training, validation and test."""
    _, validation, test = parts
    thresholds = Contract.of(onnx.load(model)).thresholds
    timed, untimed = Scored.by(model, test.timed), Scored.by(model, test.untimed)
    frame_threshold = metrics.threshold_for_f1(*Scored.by(model, validation.timed).frame_truth_and_scores())
    frame_truth, frame_scores = timed.frame_truth_and_scores()
    outcomes = _outcomes(timed, test, thresholds["word"])
    figures = {
        "frame": metrics.precision_recall_f1(frame_truth, frame_scores >= frame_threshold),
        "word": metrics.precision_recall_f1(outcomes.truth, outcomes.predicted),
        "word, without timings": metrics.precision_recall_f1(untimed.truth, untimed.found_by_spans(thresholds["span"])),
    }
    lines = {f"By {unit}": "precision {:.3f}, recall {:.3f}, F1 {:.3f}".format(*row) for unit, row in figures.items()}
    facts = {
        **facts,
        "Phrases": "{} to train, {} to validate, {} to test".format(*(len(part.passages) for part in parts)),
        "Thresholds": f"word {thresholds['word']:.3f}, span {thresholds['span']:.3f}",
    }
    for history in histories:
        state = "converged" if history.converged else "not known to have converged"
        facts["Training"] = f"{len(history.losses)} batches, {history.cpu_seconds:.0f} CPU seconds; {state}"
    earlier = None
    if before:
        earlier = _outcomes(Scored.by(before, test.timed), test, Contract.of(onnx.load(before)).thresholds["word"])
        print(f"starting model: {earlier.summary()}")
    report.write(model.parent, title, outcomes, histories, before=earlier, facts=facts | lines)
    print(f"test: {outcomes.summary()}", *(f"{unit.lower()}: {line}" for unit, line in lines.items()), sep="\n")
    print(f"model: {model}\nreport: {model.parent / 'report.html'}")


def _outcomes(scored: Scored, data: Dataset, threshold: float) -> report.Outcomes:
    scores, counts = scored.word_scores(), [len(passage.targets) for passage in data.passages]
    groups = {
        group: np.repeat([getattr(passage, group) for passage in data.passages], counts)[scored.known].tolist()
        for group in ("corpus", "sex", "speaker")
    }
    truth, predicted = scored.truth.astype(np.int64), (scores >= threshold).astype(np.int64)
    return report.Outcomes(("plain", "emphasised"), truth, predicted, scores, groups)
