"""A user's labelled words as phrases: read and checked by the library, with features through the cache."""

import functools
import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

import voxcue

from .. import folds
from ..cache import FeatureCache
from ..errors import InputError
from ..problems import Place, Problems
from .phrases import LONGEST_PHRASE_S, PAD_S, Example, Floats, Phrase, Settings, Times, owners, runs

TABLE_HELP = """\
labels:
  A CSV with one row a word and the columns path, start, end (seconds) and label (1, 0, or empty for unknown).
  Optional: word, channel, speaker, sex, corpus, and split (train, validation or test). With several raters, a
  word counts only where all agree. Or a corrected TextGrid or Audacity file from `voxcue analyze`, or a folder of
  them. Give every word of a phrase, labelled or not: a word is judged against its neighbours. Without a speaker
  column, each channel of each recording counts as one speaker."""

# Recognisers round their times, so the library lets words overlap each other or the end of the audio by this much.
_SLACK_S = 0.05


@dataclass(frozen=True)
class Passage:
    """The words of one phrase, and where their audio is."""

    place: Place
    path: Path
    channel: int | None
    words_s: Times
    targets: Floats
    speaker: str
    sex: str
    corpus: str
    split: str


@dataclass(frozen=True)
class Dataset:
    """Each passage as a model sees it, with and without its words' times."""

    passages: Sequence[Passage]
    timed: Sequence[Example]
    untimed: Sequence[Example]

    @classmethod
    def load(cls, passages: Sequence[Passage], settings: Settings, cache: FeatureCache) -> Self:
        pairs = [_examples(each, settings, cache) for each in tqdm(passages, "features", unit="phrase", disable=None)]
        return cls(passages, [timed for timed, _ in pairs], [untimed for _, untimed in pairs])

    def part(self, chosen: NDArray[np.int64]) -> Self:
        """The phrases with these indices."""
        return type(self)(
            [self.passages[i] for i in chosen], [self.timed[i] for i in chosen], [self.untimed[i] for i in chosen]
        )

    def digest(self) -> str:
        """Changes with any label or feature, so that a checkpoint is not resumed on other data."""
        digest = hashlib.sha256()
        for example in self.timed:
            digest.update(example.rows.data)
            digest.update(example.targets.data)
        return digest.hexdigest()


def read(tables: Sequence[Path], *, keep_splits: bool = True) -> list[Passage]:
    """The phrases that have a labelled word. All faults of all tables are reported at once, by row."""
    problems = Problems()
    passages = [passage for table in tables for passage in _passages(table, problems)]
    if keep_splits:
        problems.check_splits((each.place, each.speaker, each.split or "train") for each in passages)
    problems.raise_any()
    if not (passages := [each for each in passages if not np.isnan(each.targets).all()]):
        raise InputError("no word has a label; write 1 for emphasised and 0 for plain")
    return passages if keep_splits else [replace(each, split="") for each in passages]


def split(passages: Sequence[Passage], share: float, seed: int) -> list[NDArray[np.int64]]:
    """Indices to train, validate and test on. Where the tables name no such rows, speakers with `share` of all do."""
    speakers, names = np.array([each.speaker for each in passages]), np.array([each.split for each in passages])
    marked = np.array([(each.targets >= 0.5).any() for each in passages])
    held = {name: names == name for name in ("test", "validation")}
    for name in [name for name, named in held.items() if not named.any()]:
        free = ~held["test"] & ~held["validation"]
        if (count := len(set(speakers[free]))) < 2:
            raise InputError(f"{count} speaker is left, so none can be held aside for {name}; three or more are needed")
        held[name][free] = folds.hold_aside(speakers[free].tolist(), marked[free], share / free.mean(), seed)
    parts = {"training": ~held["test"] & ~held["validation"], "validation": held["validation"], "test": held["test"]}
    for name, part in parts.items():
        targets = [passages[index].targets for index in np.flatnonzero(part).tolist()]
        if not any((each >= 0.5).any() for each in targets) or not any((each < 0.5).any() for each in targets):
            raise InputError(f"the {name} speakers need both emphasised and plain words")
    return [np.flatnonzero(part) for part in parts.values()]


def _passages(table_path: Path, problems: Problems) -> Iterator[Passage]:
    try:
        table = voxcue.read_table(table_path, "words")
    except voxcue.Error as error:
        raise InputError(str(error)) from error
    problems.add_from(table_path, table)
    voices = defaultdict(list)
    for row in table.rows:
        if row.start is not None and row.end is not None and row.end > row.start:  # The library scores no others.
            voices[row.path, row.channel, row.speaker, row.split].append(row)
    for (path, channel, speaker, split_name), rows in voices.items():
        rows.sort(key=lambda row: row.start or 0)
        words_s = np.array([(row.start, row.end) for row in rows])
        for index in np.flatnonzero(words_s[1:, 0] < words_s[:-1, 1] - _SLACK_S):
            problems.add("overlapping words", Place(table_path, rows[index + 1].row), f"overlaps row {rows[index].row}")
        for index in np.flatnonzero(words_s[:, 1] - words_s[:, 0] > LONGEST_PHRASE_S):
            problems.add("words over 10 s long", Place(table_path, rows[index].row), "are the times in seconds?")
        words_s[:-1, 1] = np.minimum(words_s[:-1, 1], words_s[1:, 0])
        targets = np.array([np.nan if row.emphasized is None else row.emphasized for row in rows], np.float32)
        for first, stop in runs(words_s):
            cells = rows[first].cells
            yield Passage(
                Place(table_path, rows[stop - 1].row), path, channel, words_s[first:stop], targets[first:stop],
                speaker or f"{path} channel {channel or 0}", cells.get("sex", ""),
                cells.get("corpus") or table_path.resolve().parent.name, split_name,
            )  # fmt: skip


@functools.lru_cache(maxsize=1)  # The phrases of a recording follow each other.
def _audio(path: Path) -> tuple[Floats, int]:
    return voxcue.read_audio(path)


def _examples(passage: Passage, settings: Settings, cache: FeatureCache) -> tuple[Example, Example]:
    def rows(timed: bool) -> Floats:
        try:
            channels, rate_hz = _audio(passage.path)
        except voxcue.Error as error:
            raise InputError(f"{passage.place}: {error}") from error
        if (passage.channel is None and len(channels) > 1) or (passage.channel or 0) >= len(channels):
            raise InputError(f"{passage.place}: name one of the {len(channels)} channels of {passage.path}, from 0")
        samples = channels[passage.channel or 0]
        if passage.words_s[-1, 0] >= len(samples) / rate_hz:
            raise InputError(
                f"{passage.place}: the word starts after {passage.path} ends, at {len(samples) / rate_hz} s"
            )
        phrase = Phrase(samples, rate_hz, passage.words_s, passage.targets).part(0, len(passage.targets))
        return phrase.rows(settings, timed=timed)

    def example(timed: bool) -> Example:
        key = ("prosody", passage.channel, passage.words_s.tolist(), settings, timed)
        found = cache.get(passage.path, key, lambda: rows(timed))
        times_s = max(0, passage.words_s[0, 0] - PAD_S) + settings.centres_s(len(found))
        return Example(found, owners(passage.words_s, times_s), passage.targets)

    return example(timed=True), example(timed=False)
