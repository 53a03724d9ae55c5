"""A CSV table's rows as records. Its cells are text, and an empty one is absent."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fastsearch.puzzle.model import Puzzle
from fastsearch.readers.files.stream import TextStream
from fastsearch.readers.json.candidates import Candidates
from fastsearch.readers.json.columns import ABSENT, TEXT
from fastsearch.readers.json.records import RecordReader
from fastsearch.readers.json.roles import Record
from fastsearch.readers.json.shapes import ShapeFinder
from fastsearch.readers.reading import Item, Mark, Reading
from fastsearch.readers.tables.rows import distinct_names, read_table_rows
from fastsearch.support import limits
from fastsearch.support.arrays import U8, Array
from fastsearch.support.errors import plural

_CHUNK = 1 << 20
_UNDECODED = re.compile("[\udc80-\udcff]")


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
        rows = taken[0]
    header = rows[0]
    if Candidates(reading).grids(dict(zip(map(str, range(len(header))), header, strict=True))):
        # The first row is a puzzle, so the columns have only numbers.
        stream.rewind(start)
        header = [""] * len(header)
    return _items(stream, delimiter, distinct_names(header, reading), reader)


def _items(stream: TextStream, delimiter: str, names: list[str], reader: RecordReader) -> Iterator[Item]:
    yield Mark(stream.offset, stream.line)
    while taken := _take_rows(stream, delimiter, limits.BATCH_PUZZLES, reader.reading):
        rows, lines, is_damaged = taken
        start = 0
        odd = [at for at, row in enumerate(rows) if len(row) != len(names) or is_damaged]
        for index in (*odd, len(rows)):
            failure = index < len(rows) and _mended(rows[index], lines[index], len(names), stream, reader.reading)
            if failure or index == len(rows):
                columns: Any = TextColumns(names, rows[start:index])
                yield from read_table_rows(columns, np.array(lines[start:index], np.int64), reader)
                yield from [failure] if failure else []
                start = index + 1
        yield Mark(stream.offset, stream.line)


def _mended(row: list[str], line: int, width: int, stream: TextStream, reading: Reading) -> Puzzle | None:
    """Fills a short row, or gives the failure that stands for a bad one."""
    if any(map(_UNDECODED.search, row)):
        return reading.failure(stream.undecodable(), line)
    if any(row[width:]):
        cause = f"this row has {plural(len(row), 'cell')}, the header has {width:,}; put quotes around a word list"
        return reading.failure(cause, line)
    row += [""] * (width - len(row))
    return None


def _take_rows(
    stream: TextStream, delimiter: str, most: int, reading: Reading
) -> tuple[list[list[str]], list[int], bool] | None:
    """The next whole rows that are not blank, their lines, and whether some text is not UTF-8. None at the end."""
    size = 4096 if most == 1 else max(1, min(_CHUNK, stream.cut_at - stream.offset))
    while True:
        chunk = bytes(stream.peek(size))
        is_last = len(chunk) < size
        if is_last and not chunk.endswith(b"\n"):
            stream.check_end()
        if not chunk:
            return None
        text = (chunk if is_last else chunk[: chunk.rfind(b"\n") + 1]).decode(errors="surrogateescape")
        rows, lines, taken, fault = _parsed(text, delimiter, stream.line, 1 if size > _CHUNK else most)
        if taken:
            ends = np.flatnonzero(np.frombuffer(chunk, np.uint8) == ord("\n"))
            stream.advance(int(ends[taken - 1]) + 1 if taken <= len(ends) else len(chunk), taken)
            return rows, lines, not text.isascii() and bool(_UNDECODED.search(text))
        if is_last or (fault and "end of data" not in fault):
            raise reading.error(f"the quotes of this row do not pair up ({fault})", stream.line)
        if size > limits.LINE_BYTES:
            raise reading.error(f"this row is past the limit of {limits.LINE_BYTES >> 20} MB", stream.line)
        size = min(4 * size, limits.LINE_BYTES + 1)


def _parsed(text: str, delimiter: str, line: int, most: int) -> tuple[list[list[str]], list[int], int, str]:
    """Also the number of lines that were taken, and the fault of the row after them, if it has one."""
    rows, lines, taken = [], [], 0
    parser = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True, skipinitialspace=delimiter != "\t")
    try:
        for row in parser:
            if any(row):
                rows.append(row)
                lines.append(line + taken)
            taken = parser.line_num
            if len(rows) == most:
                break
    except csv.Error as error:
        return rows, lines, taken, str(error)
    return rows, lines, taken, ""
