"""Checks tables of clips and all their audio, as training would, and counts what they hold.

example:
  voxcue-train check calls.csv
"""

import argparse
from collections import Counter
from pathlib import Path

from ..problems import Problems
from . import LABELS, clips


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = clips.TABLE_HELP
    parser.add_argument("tables", type=Path, nargs="+", metavar="TABLE.csv", help="labelled clips; see below")
    parser.add_argument(
        "--classes", type=int, choices=[2, 3], default=3, help="2 leaves out garbage and unsure ratings (default: 3)"
    )


def run(args: argparse.Namespace) -> None:
    problems = Problems()
    rows = clips.collect(args.tables, args.classes, problems)
    seconds = clips.each(rows, "audio", _seconds, problems)
    for split in ("train", "validation", "test"):
        own = [index for index, clip in enumerate(rows) if (clip.split or "train") == split]
        if own:
            counts = Counter(rows[index].label for index in own)
            labels = ", ".join(f"{counts[label]} {name}" for label, name in enumerate(LABELS[: args.classes]))
            speakers, minutes = len({rows[index].voice for index in own}), sum(seconds[index] for index in own) / 60
            print(f"{split}: {labels}; {speakers} speakers, {minutes:.1f} min")
    print(f"{len(rows)} clips, no faults")


def _seconds(clip: clips.Clip) -> float:
    samples, rate = clips.audio(clip)
    return len(samples) / rate
