"""Command-line options and value checks that the sub-commands share."""

import argparse
import math
from collections.abc import Callable
from pathlib import Path

from .cache import DEFAULT_FOLDER


def whole(lowest: int) -> Callable[[str], int]:
    """An option type: a whole number from `lowest`."""

    def parse(text: str) -> int:
        if not text.isdecimal() or int(text) < lowest:
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {lowest}")
        return int(text)

    return parse


def share(text: str) -> float:
    """An option type: a share from 0 to under 1, as `0.05` or `5%`."""
    value = float(text.removesuffix("%").replace(",", ".")) / (100 if text.endswith("%") else 1)
    if not 0 <= value < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a share from 0 to under 1; write 0.05 or 5% for one in 20")
    return value


def positive(text: str) -> float:
    """An option type: a finite number above 0."""
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number above 0")
    return float(text)


def add_run_options(parser: argparse.ArgumentParser) -> None:
    """Adds --out, --seed, --device, --cache and --int8."""
    group = parser.add_argument_group("run")
    group.add_argument(
        "-o", "--out", type=Path, required=True, metavar="DIR",
        help="gets the model, the report and a checkpoint; the same command resumes a stopped run",
    )  # fmt: skip
    group.add_argument("--seed", type=whole(0), default=0, metavar="N", help="of all randomness (default: 0)")
    group.add_argument(
        "--device", choices=["auto", "cpu", "cuda"], default="auto", help="(default: auto, CUDA when present)"
    )
    group.add_argument(
        "--cache", type=Path, default=DEFAULT_FOLDER, metavar="DIR", help="keeps features (default: %(default)s)"
    )
    group.add_argument("--int8", action="store_true", help="export convolutions and dense layers as static int8")
