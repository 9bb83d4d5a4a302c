"""Fits the second opinion's linear head on the train rows of the public corpora.

DATA is as for default-anger. Pass the result to `second-opinion --head`.
"""

import argparse
import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .. import atomic
from ..anger import ANGRY, GARBAGE, LABELS
from ..cache import DEFAULT_FOLDER, FeatureCache
from . import encodings, ridge, whisper
from .calibration import ANGER_SHARE, platt
from .corpora import ACTED, Clip, train_clips

_GARBAGE_SHARE = 0.1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("-o", "--out", type=Path, required=True, metavar="NPZ", help="the head to write")
    parser.add_argument(
        "--cache", type=Path, default=DEFAULT_FOLDER, metavar="DIR",
        help="keeps 3 GB of the encoder's results, so that a stopped run resumes (default: %(default)s)",
    )  # fmt: skip


def run(args: argparse.Namespace) -> None:
    clips = train_clips(args.data)
    encoded = encodings.encode(clips, whisper.download_encoder(), FeatureCache(args.cache))
    weight, bias = fit(clips, np.stack([encoding.mean() for encoding in encoded]))
    data = io.BytesIO()
    np.savez_compressed(data, weight=weight, bias=bias)
    atomic.write(args.out, data.getvalue())
    print(f"wrote {args.out}")


def fit(clips: Sequence[Clip], means: NDArray[np.float32]) -> tuple[whisper.Floats, whisper.Floats]:
    """Ridge regressions for angry and for garbage, scaled to log-odds against not_angry on the held-aside clips."""
    labels, aside = np.array([clip.label for clip in clips]), np.array([clip.held_aside for clip in clips])
    acted = np.array([clip.corpus in ACTED for clip in clips])
    weight, bias = np.zeros((means.shape[1], len(LABELS)), np.float32), np.zeros(len(LABELS), np.float32)
    for label, learnt, judged, share in (
        (ANGRY, ~aside & (labels != GARBAGE), aside & acted, ANGER_SHARE),
        (GARBAGE, ~aside, aside, _GARBAGE_SHARE),
    ):
        positive = labels == label
        own = [clip for clip, used in zip(clips, learnt, strict=True) if used]
        direction = ridge.fit(own, means[learnt], positive[learnt, None].astype(np.float32))[:, 0]
        scale, bias[label] = platt(means[judged] @ direction, positive[judged], share)
        weight[:, label] = scale * direction
    return weight, bias
