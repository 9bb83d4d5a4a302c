"""Labelled clips: their tables and audio, both opened by the library's readers, and the checks on them."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

import voxcue

from ..errors import InputError
from ..problems import Place, Problems
from . import LABELS

TABLE_HELP = """\
tables:
  A CSV file as a spreadsheet saves it, with a row for each clip or segment; or a TextGrid or Audacity label
  file beside its recording, or a folder of those. Columns:
    path             the recording, from the table's folder
    label            angry, not_angry or garbage; or instead
    rating1, ...     each rater's 1 (not angry) to 5 (rage), or 0 for garbage
    speaker          optional; without it, each channel of each recording counts as one speaker
    channel          from 0; needed where a recording has several
    start, end       optional; a segment of a long recording, in seconds
    split            optional; train, validation or test
    sex, corpus      optional; for the report"""

_SPLITS = {
    "": "",
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["validation", "valid", "val", "dev"], "validation"),
    **dict.fromkeys(["test", "testing"], "test"),
}
# A segment may end this far after its recording, since people round times up.
_OVERRUN_S = 1.0

Result = TypeVar("Result")


@dataclass(frozen=True)
class Clip:
    """One row of a table: a recording, or a stretch of one of its channels."""

    place: Place
    path: Path
    channel: int | None
    start_s: float | None
    end_s: float | None
    label: int
    speaker: str
    sex: str
    corpus: str
    split: str

    @property
    def voice(self) -> str:
        """What must not cross a split."""
        return self.speaker or f"{self.path.resolve()} channel {self.channel or 0}"

    @property
    def source(self) -> tuple[int | None, float | None, float | None]:
        """Which part of the recording it is."""
        return self.channel, self.start_s, self.end_s


def read(tables: Sequence[Path], classes: int, *, keep_splits: bool = True) -> list[Clip]:
    """The rows that have a label in a task of two or three classes. All faults are reported at once, by row."""
    problems = Problems()
    clips = collect(tables, classes, problems, keep_splits=keep_splits)
    problems.raise_any()
    if not clips:
        raise InputError(f"no row has one of the labels {', '.join(LABELS[:classes])}")
    return clips


def collect(tables: Sequence[Path], classes: int, problems: Problems, *, keep_splits: bool = True) -> list[Clip]:
    """As `read`, but adds the faults to `problems` and returns the good rows."""
    clips = []
    for path in tables:
        table = voxcue.read_table(path, "clips")
        problems.add_from(path, table)
        folder = (path if path.is_dir() else path.parent).resolve().name
        labelled = [(row, name) for row in table.rows if (name := row.label if classes == 3 else row.two_class_label)]
        if left_out := len(table.rows) - len(labelled):
            reason = "no label" if classes == 3 else "no label, garbage or unsure ratings"
            print(f"{path}: {left_out} of {len(table.rows)} rows are left out ({reason})")
        for row, label in labelled:
            place, split = Place(path, row.row), _SPLITS.get(row.split) if keep_splits else ""
            if split is None:
                problems.add("bad values", place, f"{row.split!r} is no split; give train, validation or test")
                continue
            sex = (row.cells.get("sex") or row.cells.get("gender", "")).strip().lower()
            corpus = row.cells.get("corpus", "").strip() or folder
            where = row.path, row.channel, row.start, row.end
            clips.append(Clip(place, *where, LABELS.index(label), row.speaker, sex, corpus, split))
    problems.check_splits((clip.place, clip.voice, clip.split or "train") for clip in clips)
    return clips


def audio(clip: Clip) -> tuple[NDArray[np.float32], int]:
    """The clip's samples and their rate."""
    status = clip.path.stat()
    channels, rate = _recording(clip.path, status.st_size, status.st_mtime_ns)
    if (clip.channel is None and len(channels) > 1) or (clip.channel or 0) >= len(channels):
        raise InputError(f"{clip.path} has {len(channels)} channel(s); give the speaker's under `channel`, from 0")
    duration_s = channels.shape[1] / rate
    start_s, end_s = clip.start_s or 0.0, clip.end_s or duration_s
    samples = channels[clip.channel or 0, round(start_s * rate) : round(end_s * rate)]
    if not len(samples) or end_s > duration_s + _OVERRUN_S:
        raise InputError(f"{clip.path} lasts {duration_s:g} s, so it has no audio from {start_s:g} to {end_s:g} s")
    return samples, rate


def each(
    clips: Sequence[Clip], title: str, work: Callable[[Clip], Result], problems: Problems | None = None
) -> list[Result]:
    """The results of `work`, in order. Clips with unusable audio are reported together, with any earlier `problems`."""
    problems = problems or Problems()
    results = {}
    # By path, so that a long recording is decoded once for all its segments.
    order = sorted(range(len(clips)), key=lambda index: clips[index].path)
    for index in tqdm(order, desc=title, unit="clip", disable=None):
        try:
            results[index] = work(clips[index])
        except (InputError, voxcue.AudioError, voxcue.FileError, voxcue.FormatError, voxcue.LimitError) as error:
            problems.add("unusable audio", clips[index].place, str(error))
    problems.raise_any()
    return [results[index] for index in range(len(clips))]


@functools.lru_cache(maxsize=1)
def _recording(path: Path, *_version: int) -> tuple[NDArray[np.float32], int]:
    return voxcue.read_audio(path)
