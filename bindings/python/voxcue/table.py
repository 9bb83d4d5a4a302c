"""Reads label tables: a CSV file, a TextGrid or Audacity file beside its recording, or a folder of such files."""

import os
from ctypes import POINTER, Structure, byref, c_char_p, c_double, c_float, c_int32, c_size_t, c_uint32, c_void_p
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ._native import PathLike, Pointer, c_string, checked, known, known_flag, known_index, plain, sized, text_from


class _Info(Structure):
    _fields_ = (
        ("struct_size", c_uint32),
        ("columns", c_uint32),
        ("rows", c_uint32),
        ("problems", c_uint32),
        ("kind", c_char_p),
    )


class _Row(Structure):
    _fields_ = (
        ("struct_size", c_uint32),
        ("row", c_uint32),
        ("channel", c_int32),
        ("emphasized", c_int32),
        ("start_s", c_double),
        ("end_s", c_double),
        ("path", c_char_p),
        ("label", c_char_p),
        ("two_class_label", c_char_p),
        ("word", c_char_p),
        ("speaker", c_char_p),
        ("split", c_char_p),
        ("ratings", POINTER(c_float)),
        ("rating_count", c_size_t),
    )


class _Problem(Structure):
    _fields_ = (("struct_size", c_uint32), ("row", c_uint32), ("kind", c_char_p), ("message", c_char_p))


_read = checked("table_read", c_char_p, c_char_p, c_void_p)
_free = plain("table_free", None, c_void_p)
_get_info = checked("table_get_info", c_void_p, c_void_p)
_get_row = checked("table_get_row", c_void_p, c_size_t, c_void_p)
_column_name = checked("table_column_name", c_void_p, c_size_t, c_void_p)
_cell = checked("table_cell", c_void_p, c_size_t, c_size_t, c_void_p)
_get_problem = checked("table_get_problem", c_void_p, c_size_t, c_void_p)


@dataclass(frozen=True, slots=True)
class Row:
    """One clip, segment or word. A text that the table does not give is "", and any other such field None."""

    row: int
    """Its row in a spreadsheet, or its line in an annotation file, from 1."""
    path: Path
    channel: int | None
    start: float | None
    end: float | None
    label: str
    """A clip's class: angry, not_angry or garbage, from its label or by Eq. 1 of Deng et al. from its ratings."""
    two_class_label: str
    """The same for the two-class task (Eq. 2), which leaves out garbage and unsure ratings."""
    ratings: tuple[float, ...]
    word: str
    emphasized: bool | None
    speaker: str
    split: str
    cells: dict[str, str]
    """Every cell as typed, by its column's name in lower case."""


@dataclass(frozen=True, slots=True)
class Problem:
    """A fault in one row: missing_file, unknown_label or bad_value, which leave it out, or speaker_crosses_split."""

    row: int
    kind: str
    message: str


@dataclass(frozen=True, slots=True)
class Table:
    """The usable rows of a table of clips or words, and every problem found in it."""

    kind: str
    columns: list[str]
    rows: list[Row]
    problems: list[Problem]


def read_table(path: PathLike, kind: Literal["clips", "words"] | None = None) -> Table:
    """Reads a table. Without `kind`, a CSV file with a word column and times holds words, and all else clips."""
    table, info = Pointer(_read, _free, c_string(path), c_string(kind)), sized(_Info)
    _get_info(table, byref(info))
    columns = [text_from(_column_name, table, column) for column in range(info.columns)]
    keys = [name.strip().lower() for name in columns]
    rows = [_row(table, index, keys) for index in range(info.rows)]
    return Table(info.kind.decode(), columns, rows, [_problem(table, index) for index in range(info.problems)])


def _row(table: Pointer, index: int, keys: list[str]) -> Row:
    row = sized(_Row)
    _get_row(table, index, byref(row))
    return Row(
        row=row.row,
        path=Path(os.fsdecode(row.path)),
        channel=known_index(row.channel),
        start=known(row.start_s),
        end=known(row.end_s),
        label=row.label.decode(),
        two_class_label=row.two_class_label.decode(),
        ratings=tuple(row.ratings[: row.rating_count]),
        word=row.word.decode(),
        emphasized=known_flag(row.emphasized),
        speaker=row.speaker.decode(),
        split=row.split.decode(),
        cells={key: text_from(_cell, table, index, column) for column, key in enumerate(keys)},
    )


def _problem(table: Pointer, index: int) -> Problem:
    problem = sized(_Problem)
    _get_problem(table, index, byref(problem))
    return Problem(problem.row, problem.kind.decode(), problem.message.decode())
