"""Themes in a spreadsheet: a list in each column under its title, or in each row after it."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, zip_longest
from typing import Any, NamedTuple

from fastsearch.readers.reading import Reading
from fastsearch.readers.text.entry import TextRow
from fastsearch.readers.text.propose.splits import MARKER
from fastsearch.support.errors import InputError, excerpt

TITLE_NAMES, WORDS_NAMES = ("title", "theme"), ("words", "word")
_SAMPLED_LINES = 5


class Theme(NamedTuple):
    title: str
    words: list[str]


class _Row(NamedTuple):
    line: int
    cells: list[str]
    follows_a_gap: bool

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))


def csv_rows(text: str, name: str) -> list[TextRow]:
    """The separator is the one that Excel's `sep=` line names, or else the one in most of the first lines."""
    lines = re.sub('"[^"]*"', "", text).strip().splitlines()[:_SAMPLED_LINES]
    separator = max("\t;,", key=lambda mark: sum(mark in line for line in lines))
    if stated := re.match(r"sep=([\t;,|])(?=\r?\n)", text):
        text, separator = text[stated.end() :], stated[1]
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
    try:
        return [TextRow(reader.line_num, row) for row in reader]
    except csv.Error as error:
        raise InputError(f"this is not sound CSV ({error})", name, reader.line_num) from None


def themes_in_table(table: Sequence[TextRow], name: str) -> Iterator[Theme]:
    reading = Reading(name=name)
    rows = [
        _Row(row.number, [cell.strip() for cell in row.content], not "".join(above.content).strip())
        for above, row in pairwise([TextRow(0, ""), *table])
        if "".join(row.content).strip()
    ]
    while len(rows) > 2 and _is_heading(*rows[:2]):
        reading.note(rows[0].line, f"{excerpt(rows[0].filled[0])} is read as a heading, not as a theme")
        del rows[0]
    if rows:
        names = {cell.lower(): column for column, cell in enumerate(rows[0].cells)}
        title, words = named_field(names, TITLE_NAMES), named_field(names, WORDS_NAMES)
        is_by_row = title is not None and (words is not None or rows[0].filled[0].lower() in TITLE_NAMES)
        yield from _in_rows(rows, title, words, reading) if is_by_row else _in_columns(rows, reading)


def _is_heading(row: _Row, below: _Row) -> bool:
    """Directly above two cells, a lone one may as well be a title whose neighbour was forgotten."""
    return len(row.filled) == 1 and len(below.filled) > (1 if below.follows_a_gap else 2)


def _in_columns(rows: list[_Row], reading: Reading) -> Iterator[Theme]:
    if gap := next((row for row in rows[2:] if row.follows_a_gap), None):
        reading.note(gap.line, "the lists go on past the blank row above this one; give each theme its own column")
    for title, *cells in zip_longest(*(row.cells for row in rows), fillvalue=""):
        words = list(map(_entry, filter(None, cells)))
        if len(words) > 1 and any(words == [str(first + n) for n in range(len(words))] for first in (0, 1)):
            reading.note(rows[0].line, "a column that only numbers the rows is not read as a theme")
        elif title:
            yield Theme(title, words)
        elif words:
            line = next(row.line for row, cell in zip(rows[1:], cells, strict=True) if cell)
            raise reading.error(f"{excerpt(words[0])} is in a column with no title in the first row", line)


def _in_rows(rows: list[_Row], title_column: int, words_column: int | None, reading: Reading) -> Iterator[Theme]:
    """The words run on from their column to the next that has a name. A row without a title goes on with the last."""
    names, start = rows[0].cells, title_column + 1 if words_column is None else words_column
    named = (column for column in range(start + 1, len(names)) if names[column] and words_column is not None)
    stop, title = next(named, None), ""
    lists: dict[str, list[str]] = {}
    for row in rows[1:]:
        if not (title := "".join(row.cells[title_column : title_column + 1]) or title):
            raise reading.error("this row has no title", row.line)
        lists.setdefault(title, []).extend(map(_entry, separated("\n".join(row.cells[start:stop]))))
    yield from map(Theme, lists, lists.values())


def _entry(cell: str) -> str:
    """On one line, and without its number or bullet."""
    marker = MARKER.match(cell)
    return " ".join(cell[marker.end() if marker else 0 :].split()) or cell


def named_field(fields: Mapping[str, Any], names: Sequence[str]) -> Any:
    return next((fields[name] for name in names if name in fields), None)


def separated(words: str) -> list[str]:
    return [word for part in re.split("[,;\n]", words) if (word := part.strip())]
