"""Measures alerts on calls assembled from labelled clips, one speaker a call.

Calm calls join all of a speaker's calm clips. Each angry passage is ten seconds of one speaker's angry clips, after
some calm speech of theirs. Happy and fearful passages are built the same way, and should raise no alert.
"""

import argparse
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import stats
from scipy.signal import resample_poly

import voxcue

Audio = NDArray[np.float32]
RATE_HZ = 8000
PASSAGE_S, LEAD_S, PAUSE_S = 10.0, 5.0, 0.3
# A clip's own margins of silence are cut to this, so that a passage is speech and its clock starts with the voice.
MARGIN_S = 0.1
KINDS = {"": "calm", "neutral": "calm", "calm": "calm", "anger": "angry", "happiness": "happy", "fear": "fearful"}


@dataclass
class Call:
    corpus: str
    kind: str
    audio: Audio
    passage_at_s: float


@dataclass
class Count:
    calls: int = 0
    seconds: float = 0.0
    alerts: int = 0
    delays_s: list[float] = field(default_factory=list)


def voice_of(path: Path) -> Audio:
    channels, rate_hz = voxcue.read_audio(path)
    audio = np.asarray(resample_poly(channels[0], RATE_HZ, rate_hz), np.float32)
    found = voxcue.utterances(audio, RATE_HZ)
    return audio[round(found[0][0] * RATE_HZ) : round(found[-1][1] * RATE_HZ)] if found else audio


def joined(clips: list[Audio]) -> Audio:
    return np.concatenate([part for clip in clips for part in (clip, np.zeros(int(PAUSE_S * RATE_HZ), np.float32))])


def runs(clips: list[Audio], length_s: float) -> Iterator[Audio]:
    """Successive runs of clips, each cut to `length_s`. No clip is used twice."""
    run: list[Audio] = []
    for clip in clips:
        run.append(clip)
        if len(audio := joined(run)) >= length_s * RATE_HZ:
            yield audio[: int(length_s * RATE_HZ)]
            run = []


def assemble(tables: list[Path], split: str) -> Iterator[Call]:
    speakers: dict[tuple[str, str], dict[str, list[Path]]] = defaultdict(lambda: defaultdict(list))
    for table in tables:
        for row in voxcue.read_table(table, "clips").rows:
            kind = KINDS.get(row.cells.get("detail", ""))
            if kind and row.split == split and row.label != "garbage":
                speakers[row.cells.get("corpus") or table.parent.name, row.speaker or ""][kind].append(row.path)
    for (corpus, _), paths in sorted(speakers.items()):
        clips = {kind: [voice_of(path) for path in sorted(found)] for kind, found in paths.items()}
        calm = clips.pop("calm", [])
        if calm:
            yield Call(corpus, "calm", joined(calm), 0.0)
        lead = joined([joined(calm)[: int(LEAD_S * RATE_HZ)]]) if calm else np.zeros(0, np.float32)
        for kind, found in clips.items():
            for passage in runs(found, PASSAGE_S):
                yield Call(corpus, kind, np.concatenate([lead, passage]), len(lead) / RATE_HZ + MARGIN_S)


def describe(kind: str, count: Count) -> str:
    """With exact 95% intervals: Poisson for a rate, Clopper-Pearson for a share."""
    if kind == "calm":
        hours = count.seconds / 3600
        low = stats.gamma.ppf(0.025, count.alerts) / hours if count.alerts else 0.0
        high = stats.gamma.ppf(0.975, count.alerts + 1) / hours
        return f"{count.alerts} in {hours:.2f} h: {count.alerts / hours:.1f} an hour ({low:.1f} to {high:.1f})"
    hits = len(count.delays_s)
    low, high = stats.binomtest(hits, count.calls).proportion_ci()
    median_s = float(np.median(count.delays_s)) if hits else math.nan
    return f"{hits} of {count.calls}: {hits / count.calls:.0%} ({low:.0%} to {high:.0%}), median {median_s:.1f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", type=Path, metavar="CLIPS.csv")
    parser.add_argument("--split", required=True, help="the rows to use, such as test")
    parser.add_argument("--sensitivity", type=float, nargs="+", default=[0.5])
    parser.add_argument("--anger-model", type=Path)
    args = parser.parse_args()

    counts: dict[tuple[float, str, str], Count] = defaultdict(Count)
    with voxcue.Engine(anger_model=args.anger_model, emphasis=False) as engine:
        for call in assemble(args.tables, args.split):
            for sensitivity in args.sensitivity:
                alerts = engine.analyze(call.audio, RATE_HZ, sensitivity=sensitivity).alerts
                times_s = [alert.time - call.passage_at_s for alert in alerts if alert.state == "angry"]
                for corpus in (call.corpus, "~all"):
                    count = counts[sensitivity, call.kind, corpus]
                    count.calls += 1
                    count.seconds += len(call.audio) / RATE_HZ
                    count.alerts += len(times_s)
                    count.delays_s += [time_s for time_s in times_s if time_s > 0][:1]
    for (sensitivity, kind, corpus), count in sorted(counts.items()):
        print(f"sensitivity {sensitivity}  {kind:8} {corpus.lstrip('~'):20} {describe(kind, count)}")


if __name__ == "__main__":
    main()
