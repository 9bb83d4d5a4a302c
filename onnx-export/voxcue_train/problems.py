"""Collects the faults of label tables, so that the user sees them all at once, by row, before any training."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import voxcue

from .errors import InputError

_SHOWN_OF_A_KIND = 20
_HEADINGS = {"missing_file": "missing files", "unknown_label": "unknown labels"}


@dataclass(frozen=True)
class Place:
    """A row of a table, numbered as a spreadsheet shows it."""

    table: Path
    row: int

    def __str__(self) -> str:
        return f"{self.table}: row {self.row}"


@dataclass
class Problems:
    """Faults by kind."""

    found: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def add(self, kind: str, place: Place, detail: str) -> None:
        """`kind` heads a list, as in "missing files"."""
        self.found[kind].append(f"{place}: {detail}")

    def add_from(self, path: Path, table: voxcue.Table) -> None:
        """What the library's reader found in the table at `path`. `check_splits` does splits, over all tables."""
        for problem in table.problems:
            if problem.kind != "speaker_crosses_split":
                self.found[_HEADINGS.get(problem.kind, "bad values")].append(problem.message)

    def check_splits(self, rows: Iterable[tuple[Place, str, str]]) -> None:
        """Takes each row's speaker and split. A speaker on both sides makes a model look better than it is."""
        firsts: dict[str, dict[str, Place]] = defaultdict(dict)
        for place, speaker, split in rows:
            firsts[speaker].setdefault(split, place)
        for speaker, splits in firsts.items():
            (first_split, first_place), *others = splits.items()
            for split, place in others:
                detail = f"{speaker!r} is in {split} here, but in {first_split} at {first_place}"
                self.add("speakers that cross a split", place, detail)

    def raise_any(self) -> None:
        """Ends the run if anything was found."""
        if not self.found:
            return
        lines = ["the data has faults:"]
        for kind, details in self.found.items():
            lines += [f"{kind} ({len(details)}):", *(f"  {detail}" for detail in details[:_SHOWN_OF_A_KIND])]
            if len(details) > _SHOWN_OF_A_KIND:
                lines.append(f"  and {len(details) - _SHOWN_OF_A_KIND} more")
        raise InputError("\n".join(lines))
