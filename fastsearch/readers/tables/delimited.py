"""A CSV table's rows as records. Its cells are text, and an empty one is absent."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from fastsearch.readers.files.stream import TextStream, line_ends
from fastsearch.readers.reading import Item, Mark, Reading
from fastsearch.readers.records.candidates import Candidates
from fastsearch.readers.records.columns import ABSENT, TEXT
from fastsearch.readers.records.records import RecordReader
from fastsearch.readers.records.roles import Record
from fastsearch.readers.records.shapes import ShapeFinder
from fastsearch.readers.tables.rows import distinct_names, read_table_rows
from fastsearch.support import limits
from fastsearch.support.arrays import U8, Array
from fastsearch.support.errors import plural

_CHUNK = 1 << 20
_UNDECODED = re.compile("[\udc80-\udcff]")


class _Rows(NamedTuple):
    cells: list[list[str]]
    lines: list[int]
    # Why a row cannot be read, by its place.
    faults: dict[int, str]


class TextColumns:
    def __init__(self, names: list[str], rows: list[list[str]]) -> None:
        self.names, self._rows = names, rows
        self._values: dict[str, list[Any]] = {}

    def sound(self, unpacked: Sequence[str] = ()) -> Array:
        return np.ones(len(self._rows), bool)

    def kinds(self, name: str) -> U8:
        return np.where(np.fromiter(map(bool, self.values(name)), bool), TEXT, ABSENT).astype(np.uint8)

    def values(self, name: str) -> list[Any]:
        if name not in self._values:
            column = self.names.index(name)
            self._values[name] = [row[column] or None for row in self._rows]
        return self._values[name]

    def json(self, name: str, index: int) -> bytes:
        """Only an absent value is asked for, since the others are text."""
        return b"null"

    def record(self, index: int) -> Record:
        return {name: cell for name, cell in zip(self.names, self._rows[index], strict=False) if cell}


def holds_grids(rows: list[list[str]], reading: Reading) -> bool:
    """Whether a row below the first has a whole grid in one cell."""
    reading = replace(reading, quiet=True)
    finder, candidates = ShapeFinder(reading), Candidates(reading)
    records = map(TextColumns(distinct_names(rows[0], reading), rows).record, range(1, len(rows)))
    return any(candidates.grids(record) and finder.shape_of(record) for record in records)


def delimited_items(stream: TextStream, delimiter: str, reading: Reading) -> Iterator[Item]:
    """The stream may be moved to a mark before the first item is asked for."""
    reader, start = RecordReader(reading, "row"), Mark(stream.offset, stream.line)
    rows: list[list[str]] = []
    while not rows or rows[0][0].startswith("sep="):
        start = Mark(stream.offset, stream.line)
        if (taken := _take_rows(stream, delimiter, 1, reading)) is None:
            return iter(())
        if taken.faults:
            raise reading.error(taken.faults[0], taken.lines[0])
        rows = taken.cells
    header = rows[0]
    if Candidates(reading).grids(dict(zip(map(str, range(len(header))), header, strict=True))):
        # The first row is a puzzle, so the columns have only numbers.
        stream.rewind(start)
        header = [""] * len(header)
    return _items(stream, delimiter, distinct_names(header, reading), reader)


def _items(stream: TextStream, delimiter: str, names: list[str], reader: RecordReader) -> Iterator[Item]:
    yield Mark(stream.offset, stream.line)
    while taken := _take_rows(stream, delimiter, limits.BATCH_PUZZLES, reader.reading):
        rows, lines, faults = taken
        for index, row in enumerate(rows):
            if len(row) == len(names):
                continue
            if any(row[len(names) :]):
                sizes = f"this row has {plural(len(row), 'cell')}, the header has {len(names):,}"
                faults.setdefault(index, f"{sizes}; put quotes around a word list")
            row += [""] * (len(names) - len(row))
        start = 0
        for index in (*sorted(faults), len(rows)):
            columns: Any = TextColumns(names, rows[start:index])
            yield from read_table_rows(columns, np.array(lines[start:index], np.int64), reader)
            if index in faults:
                yield reader.reading.failure(faults[index], lines[index])
            start = index + 1
        yield Mark(stream.offset, stream.line)


def _take_rows(stream: TextStream, delimiter: str, most: int, reading: Reading) -> _Rows | None:
    """The next whole rows that are not blank. None at the end."""
    size = 4096 if most == 1 else max(1, min(_CHUNK, stream.cut_at - stream.offset))
    while True:
        chunk = bytes(stream.peek(size))
        is_last = len(chunk) < size
        if is_last and not chunk.endswith(b"\n"):
            stream.check_end()
        if not chunk:
            return None
        text = (chunk if is_last else chunk[: chunk.rfind(b"\n") + 1]).decode(errors="surrogateescape")
        parsed, taken = _parsed(text, delimiter, stream.line, 1 if size > _CHUNK else most, is_last)
        if taken:
            ends = line_ends(chunk)
            stream.advance(int(ends[taken - 1]) + 1 if taken <= len(ends) else len(chunk), taken)
            if not text.isascii() and _UNDECODED.search(text):
                damaged = (index for index, row in enumerate(parsed.cells) if any(map(_UNDECODED.search, row)))
                parsed.faults.update(dict.fromkeys(damaged, stream.undecodable()))
            return parsed
        if size > limits.LINE_BYTES:
            raise reading.error(f"this row is past the limit of {limits.LINE_BYTES >> 20} MB", stream.line)
        size = min(4 * size, limits.LINE_BYTES + 1)


def _parsed(text: str, delimiter: str, line: int, most: int, is_last: bool) -> tuple[_Rows, int]:
    """Also the number of lines that were taken."""
    rows, taken = _Rows([], [], {}), 0
    parser = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True, skipinitialspace=delimiter != "\t")
    while len(rows.cells) < most:
        try:
            row = next(parser)
        except StopIteration:
            break
        except csv.Error as error:
            if "end of data" in str(error) and not is_last:
                break
            span = f", up to line {line + parser.line_num - 1:,}" if parser.line_num > taken + 1 else ""
            rows.faults[len(rows.cells)], row = f"the quotes of this row do not pair up{span} ({error})", ['"']
        if any(row):
            rows.cells.append(row)
            rows.lines.append(line + taken)
        taken = parser.line_num
    return rows, taken
