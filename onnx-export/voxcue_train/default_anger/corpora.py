"""The train rows that the shipped anger models learn from, and the speakers that they leave aside."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.signal import resample_poly

import voxcue

from ..anger import ANGRY, LABELS
from ..errors import InputError

Audio = NDArray[np.float32]

RATE_HZ = 8000
HOP_SAMPLES = 80
EMOTIONS = ("neutral", "anger", "happiness", "sadness", "fear", "disgust")
# Classes that only one corpus has would teach the corpus, so they join their nearest neighbour.
_NEAREST_EMOTION = {"boredom": "neutral", "enthusiasm": "happiness"}

ACTED = ("crema-d", "emodb", "resd")
CALM = ("librispeech-dev", "librispeech-train5", "speechocean762")
NON_SPEECH = ("esc-10", "donateacry", "ambience")
# Recorded far from the microphone. The other speech is mostly dry.
ROOMY = ("crema-d",)
# Where Debian's asterisk-moh-opsound-wav puts its five tracks. Two, by other artists, stay unheard.
MUSIC_FOLDER = Path("/usr/share/asterisk/moh")
TRAIN_TRACKS = ("macroform-cold_day", "macroform-robot_dity", "macroform-the_simplicity")
TEST_TRACKS = ("manolo_camp-morning_coffee", "reno_project-system")


@dataclass(frozen=True)
class Clip:
    """One train row."""

    path: Path
    corpus: str
    speaker: str
    label: int
    emotion: int
    """An index into EMOTIONS, or -1 where the corpus names none."""
    heard_anger: float
    """The share of listeners who heard anger, or the label where nobody was asked."""
    held_aside: bool
    """No shipped model learns from this clip: it serves calibration and thresholds."""
    changed: bool = False
    """The voice has been changed, so the labels may no longer hold."""

    def read(self) -> Audio:
        """The samples at RATE_HZ."""
        return read_audio(self.path)


def read_audio(path: Path) -> Audio:
    """A file's first channel at RATE_HZ."""
    channels, rate_hz = voxcue.read_audio(path)
    return np.asarray(resample_poly(channels[0], RATE_HZ, rate_hz), np.float32)


def read_rows(data: Path, corpus: str, split: str) -> list[voxcue.Row]:
    """The rows of a corpus's `clips.csv` that belong to `split`."""
    path = data / corpus / "clips.csv"
    table = voxcue.read_table(path, "clips")
    if table.problems:
        raise InputError(f"{path}, row {table.problems[0].row}: {table.problems[0].message}")
    rows = [row for row in table.rows if row.split == split]
    if not rows:
        raise InputError(f"{path} has no row whose split is {split}")
    return rows


def train_clips(data: Path) -> list[Clip]:
    """Every train row of the corpora whose licences allow commercial use."""
    return [clip for corpus in ACTED + CALM + NON_SPEECH for clip in _clips_of(data, corpus)]


def _clips_of(data: Path, corpus: str) -> list[Clip]:
    rows = read_rows(data, corpus, "train")
    sources = [row.speaker or row.path.name for row in rows]
    aside = _held_aside(corpus, sorted(set(sources)))
    clips = []
    for row, source in zip(rows, sources, strict=True):
        label, detail, votes = LABELS.index(row.label), row.cells.get("detail", ""), row.cells.get("votes_total")
        emotion = _NEAREST_EMOTION.get(detail, detail)
        if corpus in ACTED and emotion not in EMOTIONS:
            raise InputError(f"{corpus}, row {row.row}: the detail {detail!r} is none of {', '.join(EMOTIONS)}")
        index = EMOTIONS.index(emotion) if corpus in ACTED else -1
        heard = int(row.cells["votes_anger"]) / int(votes) if votes else float(label == ANGRY)
        clips.append(Clip(row.path, corpus, source, label, index, heard, source in aside))
    return clips


def _held_aside(corpus: str, sources: list[str]) -> list[str]:
    if corpus == "emodb":
        return ["emodb-09", "emodb-12"]  # The woman and the man with the fewest clips.
    # The actors of resd recur across its dialogues, so no part of it would be unheard.
    return [] if corpus in ("resd", "ambience") else sources[4::9]


def loud_span(power: NDArray[np.floating]) -> tuple[int, int]:
    """The frames from the first to the last that stand out of the background, as a half-open range."""
    peak = power.max()
    loud = np.flatnonzero(power >= np.clip(8 * np.quantile(power, 0.1), peak / 3000, peak / 10))
    return int(loud[0]), int(loud[-1]) + 1
