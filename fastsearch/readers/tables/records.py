"""The `table` layout: Parquet or CSV with a puzzle in each row. Every text is asked whether it is one."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import IO, TYPE_CHECKING

from fastsearch.readers.records.roles import role_of
from fastsearch.support import limits
from fastsearch.support.startup import pattern

if TYPE_CHECKING:
    from fastsearch.readers.files.stream import TextStream
    from fastsearch.readers.reading import Item, Reading

_HEAD = 1 << 18
_DELIMITERS = ",\t;|"
_FIRST_LINES = pattern(rb"\s*(?:sep=(.)\r?\n)?([^\n]*)\n\s*([^\n]*)")
# A cell that holds a whole grid has one of these, unless its column's name says what it is.
_ROW_BREAK = pattern(rb'["/\[]')
_GRID_NAME = pattern(rb"(?i)grid|puzzle|board|matrix")


def read_parquet(file: str | IO[bytes], reading: Reading) -> Iterator[Item]:
    from fastsearch.readers.tables.parquet import parquet_items

    reading.chose("table")
    return parquet_items(file, reading)


def is_table(stream: TextStream, reading: Reading) -> bool:
    """Whether the first line names columns, of which one holds a whole grid in a row below."""
    lines = _FIRST_LINES.match(stream.peek(4096))
    if not lines or not (_ROW_BREAK.search(lines[3]) or _GRID_NAME.search(lines[2]) or reading.fields):
        return False
    _, rows = _head_of(stream)
    given = dict(reading.fields)
    named = [role_of(name, given) for name in rows[0]] if rows else []
    if "grid" in given and "grid" in named:
        return True
    if len(rows) < 2 or len(rows[1]) != len(named):
        return False
    if "grid" not in named and not _ROW_BREAK.search(lines[3]):
        return False
    from fastsearch.readers.tables.delimited import holds_grids

    return holds_grids(rows, reading)


def read_csv_table(stream: TextStream, reading: Reading) -> Iterator[Item]:
    from fastsearch.readers.tables.delimited import delimited_items

    reading.chose("table")
    return delimited_items(stream, _head_of(stream)[0], reading)


def _head_of(stream: TextStream) -> tuple[str, list[list[str]]]:
    """The delimiter, and the first few rows."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))
    head = bytes(stream.peek(_HEAD))
    lines = _FIRST_LINES.match(head)
    if not lines:
        return ",", []
    header = re.sub(r'"[^"]*"', "", lines[2].decode(errors="replace"))
    delimiter = lines[1].decode("latin-1") if lines[1] else max(_DELIMITERS, key=header.count)
    texts = (f"{line}\n" for line in head[lines.start(2) :].decode(errors="replace").split("\n"))
    try:
        return delimiter, list(islice(filter(any, csv.reader(texts, delimiter=delimiter)), 9))
    except (csv.Error, ValueError):
        return ",", []
