"""Makes the default anger model from the train rows of the public corpora.

DATA has a folder for each corpus, with its audio and its clips.csv. It needs the trainer's `recipes` extra and
espeak-ng, and downloads openai/whisper-small (1 GB) from Hugging Face as its teacher.
The model is written to anger.onnx in the output folder.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from .. import cluster, contract, loop, metrics, options
from ..anger import ANGRY, GARBAGE, LABELS, NOT_ANGRY
from ..cache import FeatureCache
from . import encodings, training, whisper
from .bank import load_bank
from .calibration import ANGER_SHARE, platt, served_log_odds
from .corpora import ACTED, CALM, MUSIC_FOLDER, Clip, train_clips
from .network import CONTEXT_ROWS, STEP_ROWS, Network
from .teacher import Teacher
from .voices import changed_voices

# Chosen on corpora left out of training; models/anger.md gives the figures.
THRESHOLDS = {"angry": 0.25, "garbage": 0.5, "doubt": 0.07}
# It gives short and long turns of unheard calm speech about the same share of false alarms.
CAUTION = 1.3
_LEARNING_RATE = 1e-2
_WEIGHT_DECAY = 0.15
_LOGMEL_COLUMNS = 82


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument(
        "-o", "--out", type=Path, required=True, metavar="DIR",
        help="gets the model, 8 GB of features and a checkpoint; the same command resumes a stopped run",
    )  # fmt: skip
    parser.add_argument(
        "--music",
        type=Path,
        default=MUSIC_FOLDER,
        metavar="DIR",
        help="Asterisk's music on hold (default: %(default)s)",
    )
    parser.add_argument("--epochs", type=options.whole(1), default=150, metavar="N", help="(default: %(default)s)")
    parser.add_argument("--seed", type=options.whole(0), default=0, metavar="N", help="(default: 0)")
    parser.add_argument(
        "--leave-out", action="append", default=[], choices=ACTED + CALM, metavar="CORPUS",
        help="do not train on this corpus, and report how the model does on its train rows; may be repeated",
    )  # fmt: skip


def run(args: argparse.Namespace) -> None:
    clips = train_clips(args.data)
    heard = [*clips, *changed_voices(clips, args.out / "voices")]
    teacher = _teacher(heard, args.leave_out, FeatureCache(args.out / "encodings"))
    bank = load_bank(heard, args.music, args.out / "bank")
    torch.manual_seed(args.seed)
    torch.set_flush_denormal(True)
    network = Network()
    schedule = loop.Schedule(args.epochs, _LEARNING_RATE, _WEIGHT_DECAY, cosine=True, seed=args.seed)
    training.train(network, bank, teacher, schedule, args.out / "checkpoint.pt", args.leave_out)
    if not cluster.join(schedule.device).leads:
        return

    path = args.out / "anger.onnx"
    corpora = tuple(source for source in training.SHARES if source not in args.leave_out)
    draft = args.out / "draft.onnx"
    aside = [clip for clip in clips if clip.held_aside and clip.corpus in ACTED and clip.corpus in corpora]
    angry = np.array([clip.label == ANGRY for clip in aside])
    # Twice, because the caution in the served scores is not rescaled with the rest.
    for _ in range(2 if aside else 0):
        _export(network, corpora, draft)
        rescale_anger(network, *platt(served_log_odds(draft, aside), angry, ANGER_SHARE))
    _export(network, corpora, path)
    for corpus in ACTED + CALM:
        unheard = [clip for clip in clips if clip.corpus == corpus and (clip.held_aside or corpus in args.leave_out)]
        if unheard:
            print(f"{corpus}, {len(unheard)} unheard train clips: {_figures(path, unheard)}")
    print(f"wrote {path}")


def _teacher(clips: Sequence[Clip], left_out: Sequence[str], cache: FeatureCache) -> Teacher:
    encoded = encodings.encode(clips, whisper.download_encoder(), cache)
    speech = [index for index, clip in enumerate(clips) if clip.label != GARBAGE and clip.corpus not in left_out]
    return Teacher([clips[index] for index in speech], [encoded[index] for index in speech])


@torch.no_grad()
def rescale_anger(network: Network, scale: float, offset: float) -> None:
    """Scales and shifts the log-odds of angry against not_angry."""
    for values in (network.logits.weight, network.logits.bias):
        values[ANGRY] = values[NOT_ANGRY] + scale * (values[ANGRY] - values[NOT_ANGRY])
    network.logits.bias[ANGRY] += offset


def _export(network: Network, corpora: tuple[str, ...], path: Path) -> None:
    terms = contract.Contract(
        "anger", "voxcue-anger", "logmel", LABELS, THRESHOLDS, (*corpora, whisper.REPOSITORY),
        step_rows=STEP_ROWS, context_rows=CONTEXT_ROWS, caution=CAUTION,
    )  # fmt: skip
    contract.export(network, terms, path, np.zeros((STEP_ROWS, _LOGMEL_COLUMNS), np.float32))


def _figures(model: Path, clips: Sequence[Clip]) -> str:
    scores = np.nan_to_num(1 / (1 + np.exp(-served_log_odds(model, clips))))
    angry, called = np.array([clip.label == ANGRY for clip in clips]), scores >= THRESHOLDS["angry"]
    text = f"false alarms {called[~angry].mean():.1%}"
    return (
        f"UAR {metrics.uar(angry, called):.1%}, AUC {metrics.auc(angry, scores):.3f}, {text}" if angry.any() else text
    )
