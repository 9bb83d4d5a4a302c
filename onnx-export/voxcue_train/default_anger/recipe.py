"""Makes the default anger model from the train rows of the public corpora.

DATA has a folder for each corpus, with its audio and its clips.csv. espeak-ng must be on the PATH.
The model is written to anger.onnx in the output folder.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from .. import cluster, contract, loop, metrics, options
from ..anger import ANGRY, LABELS, NOT_ANGRY
from . import training
from .augment import Strength
from .bank import load_bank
from .calibration import ANGER_SHARE, platt, served_log_odds
from .corpora import ACTED, CALM, MUSIC_FOLDER, Clip, train_clips
from .network import CONTEXT_ROWS, STEP_ROWS, Network

# Chosen on corpora left out of training; models/anger.md gives the figures.
THRESHOLDS = {"angry": 0.24, "garbage": 0.5, "doubt": 0.07}
_LEARNING_RATE = 5e-3
_WEIGHT_DECAY = 0.1
_LOGMEL_COLUMNS = 82


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument(
        "-o", "--out", type=Path, required=True, metavar="DIR",
        help="gets the model, 1.2 GB of features and a checkpoint; the same command resumes a stopped run",
    )  # fmt: skip
    parser.add_argument(
        "--music",
        type=Path,
        default=MUSIC_FOLDER,
        metavar="DIR",
        help="Asterisk's music on hold (default: %(default)s)",
    )
    parser.add_argument("--epochs", type=options.whole(1), default=60, metavar="N", help="(default: %(default)s)")
    parser.add_argument("--seed", type=options.whole(0), default=0, metavar="N", help="(default: 0)")
    parser.add_argument(
        "--leave-out", action="append", default=[], choices=ACTED + CALM, metavar="CORPUS",
        help="do not train on this corpus, and report how the model does on its train rows; may be repeated",
    )  # fmt: skip


def run(args: argparse.Namespace) -> None:
    clips = train_clips(args.data)
    bank = load_bank(clips, args.music, args.out / "features")
    torch.manual_seed(args.seed)
    torch.set_flush_denormal(True)
    network = Network()
    schedule = loop.Schedule(args.epochs, _LEARNING_RATE, _WEIGHT_DECAY, cosine=True, seed=args.seed)
    training.train(network, bank, Strength(), schedule, args.out / "checkpoint.pt", args.leave_out)
    if not cluster.join(schedule.device).leads:
        return

    path = args.out / "anger.onnx"
    corpora = tuple(source for source in training.SHARES if source not in args.leave_out)
    uncalibrated = args.out / "uncalibrated.onnx"
    _export(network, corpora, uncalibrated)
    aside = [clip for clip in clips if clip.held_aside and clip.corpus in ACTED and clip.corpus in corpora]
    if aside:
        angry = np.array([clip.label == ANGRY for clip in aside])
        rescale_anger(network, *platt(served_log_odds(uncalibrated, aside), angry, ANGER_SHARE))
    _export(network, corpora, path)
    for corpus in ACTED + CALM:
        unheard = [clip for clip in clips if clip.corpus == corpus and (clip.held_aside or corpus in args.leave_out)]
        if unheard:
            print(f"{corpus}, {len(unheard)} unheard train clips: {_figures(path, unheard)}")
    print(f"wrote {path}")


@torch.no_grad()
def rescale_anger(network: Network, scale: float, offset: float) -> None:
    """Scales and shifts the log-odds of angry against not_angry."""
    for values in (network.logits.weight, network.logits.bias):
        values[ANGRY] = values[NOT_ANGRY] + scale * (values[ANGRY] - values[NOT_ANGRY])
    network.logits.bias[ANGRY] += offset


def _export(network: Network, corpora: tuple[str, ...], path: Path) -> None:
    terms = contract.Contract(
        "anger", "voxcue-anger", "logmel", LABELS, THRESHOLDS, corpora, step_rows=STEP_ROWS, context_rows=CONTEXT_ROWS
    )
    contract.export(network, terms, path, np.zeros((STEP_ROWS, _LOGMEL_COLUMNS), np.float32))


def _figures(model: Path, clips: Sequence[Clip]) -> str:
    scores = np.nan_to_num(1 / (1 + np.exp(-served_log_odds(model, clips))))
    angry, called = np.array([clip.label == ANGRY for clip in clips]), scores >= THRESHOLDS["angry"]
    text = f"false alarms {called[~angry].mean():.1%}"
    return (
        f"UAR {metrics.uar(angry, called):.1%}, AUC {metrics.auc(angry, scores):.3f}, {text}" if angry.any() else text
    )
