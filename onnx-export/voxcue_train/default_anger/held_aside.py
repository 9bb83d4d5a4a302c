"""Lists the train clips that no shipped anger model learns from, as a clip table.

They are for choosing thresholds and alert settings without touching test rows.
"""

import argparse
import csv
import sys
from pathlib import Path

from ..anger import LABELS
from .corpora import EMOTIONS, train_clips


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA", help="a folder for each corpus, as for default-anger")


def run(args: argparse.Namespace) -> None:
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["path", "corpus", "speaker", "label", "detail", "split"])
    for clip in train_clips(args.data.resolve()):
        if clip.held_aside:
            emotion = EMOTIONS[clip.emotion] if clip.emotion >= 0 else ""
            table.writerow([clip.path, clip.corpus, clip.speaker, LABELS[clip.label], emotion, "train"])
