"""The report of a run: `report.html`, its charts as `report.png`, and its figures as `results.json`."""

import base64
import html
import io
import json
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import sklearn.metrics
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from . import atomic, metrics
from .loop import History

_STYLE = """body{font:15px/1.5 system-ui,sans-serif;max-width:64rem;margin:2rem auto;padding:0 1rem;color:#1c2430}
img{max-width:100%}table{border-collapse:collapse;font-variant-numeric:tabular-nums}
th,td{padding:.2rem .8rem;border-bottom:1px solid #d8dde4;text-align:right}
th:first-child,td:first-child,.facts td{text-align:left}"""


@dataclass(frozen=True)
class Outcomes:
    """A model's answers on examples that it never learnt from. Class 1 is the one to detect."""

    labels: Sequence[str]
    truth: NDArray[np.int64]
    predicted: NDArray[np.int64]
    # Of class 1.
    scores: NDArray[np.float32]
    # For "speaker", "sex" and "corpus": each example's value, empty where unknown.
    groups: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def figures(self, chosen: NDArray[np.int64] | slice = slice(None)) -> dict[str, float]:
        """Of the chosen examples; NaN where a figure needs a class that they lack."""
        truth, predicted = self.truth[chosen], self.predicted[chosen]
        positive, detected = truth == 1, predicted == 1
        precision, recall, f1 = metrics.precision_recall_f1(positive, detected)
        return {
            "examples": len(truth),
            "uar": metrics.uar(truth, predicted),
            "auc": metrics.auc(positive, self.scores[chosen]),
            "precision": precision if detected.any() else math.nan,
            "recall": recall if positive.any() else math.nan,
            "f1": f1 if positive.any() else math.nan,
            "false_alarms": math.nan if positive.all() else float(np.mean(detected[truth != 1])),
        }

    def figures_by(self, group: str) -> dict[str, dict[str, float]]:
        """For each known value of `group`."""
        members: dict[str, list[int]] = {}
        for index, value in enumerate(self.groups[group]):
            members.setdefault(value, []).append(index)
        return {value: self.figures(np.array(members[value])) for value in sorted(members) if value}

    def summary(self) -> str:
        """One line for the terminal."""
        return ", ".join(f"{_heading(name)} {_cell(name, value)}" for name, value in self.figures().items())


def write(
    folder: Path,
    title: str,
    outcomes: Outcomes,
    histories: Sequence[History] = (),
    *,
    before: Outcomes | None = None,
    facts: Mapping[str, str] | None = None,
) -> None:
    """`histories` has one entry a fold. `before` holds the answers of the model that was adapted, on the same data."""
    models = {"new model": outcomes} | ({"starting model": before} if before else {})
    counts = metrics.confusion(outcomes.truth, outcomes.predicted, len(outcomes.labels))
    tables = {"model": {name: model.figures() for name, model in models.items()}}
    tables |= {group: outcomes.figures_by(group) for group in ["corpus", "sex", "speaker"] if group in outcomes.groups}
    results = {
        "title": title,
        "facts": dict(facts or {}),
        "labels": list(outcomes.labels),
        "confusion": counts.tolist(),
        **{f"by_{group}": rows for group, rows in tables.items()},
        "training": [asdict(history) for history in histories],
    }
    atomic.write(folder / "results.json", json.dumps(_without_nan(results), indent=1).encode())

    figure = Figure(figsize=(13 if histories else 9, 4), layout="constrained")
    charts = figure.subplots(1, 3 if histories else 2)
    _draw_confusion(charts[0], outcomes.labels, counts)
    _draw_roc(charts[1], models)
    if histories:
        _draw_learning(charts[2], histories)
    png = io.BytesIO()
    figure.savefig(png, dpi=110)
    atomic.write(folder / "report.png", png.getvalue())

    page = [
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{html.escape(title)}</title>',
        f"<style>{_STYLE}</style><h1>{html.escape(title)}</h1>",
        '<table class="facts">',
        *(_row("td", fact) for fact in (facts or {}).items()),
        '</table><p><img alt="Confusion matrix, ROC and learning curves" ',
        f'src="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}">',
    ]
    for group, rows in tables.items():
        if rows:
            page += [f"<h2>By {group}</h2><table>", _row("th", ["", *map(_heading, next(iter(rows.values())))])]
            page += [_row("td", [name, *(_cell(*item) for item in row.items())]) for name, row in rows.items()]
            page.append("</table>")
    atomic.write(folder / "report.html", "\n".join(page).encode(errors="replace"))


def _without_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nan(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_nan(item) for item in value]
    return None if isinstance(value, float) and math.isnan(value) else value


def _heading(name: str) -> str:
    return name.upper() if name in ("uar", "auc", "f1") else name.replace("_", " ")


def _cell(name: str, value: float) -> str:
    return "n/a" if math.isnan(value) else format(value, {"examples": "d", "auc": ".3f"}.get(name, ".1%"))


def _row(tag: str, cells: Iterable[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in cells) + "</tr>"


def _draw_confusion(chart: Axes, labels: Sequence[str], counts: NDArray[np.int64]) -> None:
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    chart.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for (row, column), count in np.ndenumerate(counts):
        colour = "white" if shares[row, column] > 0.55 else "black"
        chart.text(column, row, f"{count}\n{shares[row, column]:.0%}", ha="center", va="center", color=colour)
    chart.set_xticks(range(len(labels)), labels)
    chart.set_yticks(range(len(labels)), labels)
    chart.set(title="Confusion matrix", xlabel="answer", ylabel="label")


def _draw_roc(chart: Axes, models: Mapping[str, Outcomes]) -> None:
    chart.plot([0, 1], [0, 1], ":", color="grey", label="chance")
    for name, model in models.items():
        figures = model.figures()
        if not math.isnan(figures["auc"]):
            false_alarms, hits, _ = sklearn.metrics.roc_curve(model.truth == 1, model.scores)
            (line,) = chart.plot(false_alarms, hits, label=f"{name}, AUC {figures['auc']:.3f}")
            chart.plot(figures["false_alarms"], figures["recall"], "o", color=line.get_color())
    chart.set(title="ROC, with a dot at the threshold", xlabel="false-alarm rate", ylabel="recall")
    chart.legend(loc="lower right")


def _draw_learning(chart: Axes, histories: Sequence[History]) -> None:
    for history in histories:
        steps = np.array_split(np.arange(len(history.losses)), min(len(history.losses), 40))
        losses = [np.mean(history.losses[part[0] : part[-1] + 1]) for part in steps]
        chart.plot([part[-1] + 1 for part in steps], losses, color="tab:blue")
    chart.set(title="Learning curves", xlabel="batches")
    chart.set_ylabel("training loss", color="tab:blue")
    if histories[0].scores:
        right = chart.twinx()
        for history in histories:
            right.plot(history.epoch_ends, history.scores, ".-", color="tab:orange")
        right.set_ylabel("validation score", color="tab:orange")
