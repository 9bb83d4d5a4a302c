"""Runs the voxcue command on recordings, and sums up what it says, with intervals."""

import json
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import ArrayLike, NDArray
from scipy.stats import binomtest

from ..errors import InputError
from .corpora import Audio

# Samples, their rate, and the libsndfile subtype of the WAV file that is to hold them.
Recording = tuple[Audio, int, str]

_FILES_PER_RUN = 500
_RESAMPLES = 400


@dataclass
class Verdict:
    """What the command made of one recording."""

    labels: list[str] = field(default_factory=list)
    """One for each utterance."""
    anger: float = 0.0
    """The summary's score, or 0 where it found no speech."""
    speech_s: float = 0.0
    emphases: int = 0

    @property
    def angry(self) -> bool:
        return "angry" in self.labels

    @property
    def has_speech(self) -> bool:
        return any(label != "garbage" for label in self.labels)


@dataclass(frozen=True)
class Analyser:
    """`voxcue analyze`, with default settings but for `options`."""

    command: str
    options: Sequence[str]

    def files(self, paths: Sequence[Path]) -> list[Verdict]:
        """One verdict for each file."""
        verdicts = {str(path): Verdict() for path in paths}
        for first in range(0, len(paths), _FILES_PER_RUN):
            command = [self.command, "analyze", "--format", "jsonl", *self.options, "--"]
            done = subprocess.run([*command, *paths[first : first + _FILES_PER_RUN]], capture_output=True, text=True)
            if done.returncode:
                raise InputError(f"{self.command} failed: {done.stderr.strip()}")
            for record in map(json.loads, done.stdout.splitlines()):
                verdict = verdicts[record["file"]]
                if record["type"] == "utterance":
                    verdict.labels.append(record["label"])
                elif record["type"] == "emphasis":
                    verdict.emphases += 1
                elif record["type"] == "summary":
                    verdict.anger, verdict.speech_s = record["anger"] or 0.0, record["speech"]
        return [verdicts[str(path)] for path in paths]

    def recordings(self, recordings: Iterable[Recording]) -> list[Verdict]:
        """One verdict for each recording, which is clipped at full scale."""
        with tempfile.TemporaryDirectory() as folder:
            paths: list[Path] = []
            for samples, rate_hz, subtype in recordings:
                paths.append(Path(folder) / f"{len(paths)}.wav")
                soundfile.write(paths[-1], samples.clip(-1, 32767 / 32768), rate_hz, subtype)
            return self.files(paths)


def share_text(happened: ArrayLike) -> str:
    """The share of true values in percent, with Wilson's 95% interval."""
    happened = np.asarray(happened)
    low, high = binomtest(int(happened.sum()), len(happened)).proportion_ci(method="wilson")
    return f"{100 * happened.mean():.1f} ({100 * low:.1f} to {100 * high:.1f})"


def speaker_interval(speakers: ArrayLike, figure: Callable[[NDArray[np.int64]], float]) -> tuple[float, float]:
    """The 95% bootstrap interval of `figure(clip indices)`. It draws speakers, because their clips err together."""
    speakers = np.asarray(speakers)
    groups = [np.flatnonzero(speakers == speaker) for speaker in np.unique(speakers)]
    draws = np.random.default_rng(0).integers(len(groups), size=(_RESAMPLES, len(groups)))
    low, high = np.nanquantile([figure(np.concatenate([groups[i] for i in draw])) for draw in draws], [0.025, 0.975])
    return float(low), float(high)


def calibration_error(positive: ArrayLike, scores: ArrayLike) -> float:
    """The mean distance between score and share of positives, over ten equally wide bins of scores."""
    scores = np.asarray(scores)
    bins = np.minimum((scores * 10).astype(int), 9)
    return float(np.abs(np.bincount(bins, scores - np.asarray(positive))).sum() / len(scores))
