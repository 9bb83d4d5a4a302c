"""Builds the second-opinion anger model from the public weights of Whisper's encoder and our head.

It downloads openai/whisper-small (1 GB) from Hugging Face, and needs no speech data.
Use the result as `voxcue analyze --second-opinion MODEL`, or alone as `--anger-model MODEL`.
"""

import argparse
from pathlib import Path

import numpy as np

from .. import contract
from ..anger import LABELS
from . import whisper
from .corpora import ACTED, CALM, NON_SPEECH

HEAD = Path(__file__).with_name("second_opinion_head.npz")
# Chosen on corpora left out of training; models/anger.md gives the figures.
THRESHOLDS = {"angry": 0.28, "garbage": 0.5, "blend": 0.4}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--out", type=Path, required=True, metavar="MODEL", help="the ONNX file to write")
    parser.add_argument(
        "--head", type=Path, default=HEAD, metavar="NPZ", help="one from second-opinion-head, in place of ours"
    )


def run(args: argparse.Namespace) -> None:
    with np.load(args.head) as head:
        weight, bias = head["weight"], head["bias"]
    write(whisper.download_encoder(), weight, bias, args.out)
    print(f"wrote {args.out}")


def write(encoder: whisper.Weights, weight: whisper.Floats, bias: whisper.Floats, path: Path) -> None:
    """Writes as many layers of `encoder` as the linear head, [layers * width, classes], reads."""
    graph = whisper.Graph()
    means = whisper.layer_means(graph, encoder, len(weight) // len(encoder["conv2.bias"]))
    model = graph.model(graph.add("Gemm", means, weight, bias), "logits", ["batch", len(LABELS)])
    corpora = (whisper.REPOSITORY, *ACTED, *CALM, *NON_SPEECH)
    contract.save(
        model, contract.Contract("anger", "voxcue-second-opinion", "waveform", LABELS, THRESHOLDS, corpora), path
    )
