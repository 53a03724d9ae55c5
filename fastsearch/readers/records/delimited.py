"""Tables of text, from CSV or a sheet, with a puzzle in each row. An empty cell is an absent field."""

from __future__ import annotations

import csv
import io
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from fastsearch.packed.batch import Batch
from fastsearch.puzzle.model import Puzzle
from fastsearch.readers.files.stream import TextStream, line_ends
from fastsearch.readers.reading import Reading
from fastsearch.readers.records import FIRST_LINES, MOST_TITLES
from fastsearch.readers.records.candidates import is_grid
from fastsearch.readers.records.columns import Chunk, Decoded, distinct_names
from fastsearch.readers.records.reader import OPENING, RecordReader
from fastsearch.readers.records.roles import Record, role_of
from fastsearch.readers.records.shapes import SAMPLE, ShapeFinder
from fastsearch.readers.template import Tally
from fastsearch.support import limits
from fastsearch.support.errors import plural
from fastsearch.support.startup import pattern
from fastsearch.support.texts import Numbered

_HEAD, _CHUNK, _OVERHANG = 1 << 18, 1 << 20, 1 << 14
_DELIMITERS = ",\t;|"
_BELOW_TITLES = "this is the header of a table, and what is above it is not read"
_UNDECODED = pattern("[\udc80-\udcff]")


class _Rows(NamedTuple):
    cells: list[list[str]]
    lines: list[int]
    # Why a row cannot be read, by its first line.
    faults: dict[int, str]

    def after(self, count: int) -> _Rows:
        return _Rows(self.cells[count:], self.lines[count:], self.faults)

    def chunk(self, names: Sequence[str], reading: Reading) -> Chunk:
        for line, row in zip(self.lines, self.cells, strict=True):
            if len(row) > len(names) and any(row[len(names) :]):
                sizes = f"this row has {plural(len(row), 'cell')}, the header has {len(names):,}"
                self.faults.setdefault(line, f"{sizes}; put a word list in one cell, in quotes")

        def value_of(index: int) -> Record:
            if cause := self.faults.get(self.lines[index]):
                raise reading.error(cause, self.lines[index])
            return _record_of(names, self.cells[index])

        def column() -> Decoded:
            rows = zip(self.lines, self.cells, strict=True)
            return Decoded([None if line in self.faults else _record_of(names, row) for line, row in rows])

        lines = np.array(self.lines, np.int64)
        return Chunk(lines, Numbered(f"{reading.name}:", lines), value_of, column)


def _record_of(names: Sequence[str], row: list[str]) -> Record:
    return dict(zip(names, row, strict=False)) if all(row) else {n: c for n, c in zip(names, row, strict=False) if c}


def _names_both(row: list[str], reading: Reading) -> bool:
    return {"grid", "words"} <= {role_of(name, reading.fields) for name in row}


def _column_names(header: list[str], reading: Reading) -> list[str]:
    """Unnamed columns after the words are left out, so that a list that runs on into them is an error."""
    named = [number for number, name in enumerate(header, 1) if name.strip()]
    ends_in_words = named and role_of(header[named[-1] - 1], reading.fields) == "words"
    return distinct_names(header[: named[-1]] if ends_in_words else header, reading)


def _is_table(rows: list[list[str]], reading: Reading, is_cut: bool = False) -> bool:
    """Whether the first row names columns, of which one holds a whole grid in a row below, or in one that `is_cut`."""
    if reading.layout != "auto" or not rows:
        return reading.layout == "table"
    if any(role_of(name, reading.fields) == "grid" for name in rows[0]) and (is_cut or "grid" in dict(reading.fields)):
        return True
    quiet = replace(reading, quiet=True)
    finder, names = ShapeFinder(quiet), distinct_names(rows[0], quiet)
    records = [_record_of(names, row) for row in rows[1 : SAMPLE + 1]]
    if any(map(finder.holds_grid, records)):
        return True
    # One long row of a grid under such a heading may, folded, hold the word beside it by chance.
    return _names_both(names, reading) and 2 * sum(finder.holds_grid(one, True) for one in records) > len(records)


def puzzles_in_rows(lines: list[int], rows: list[list[str]], reading: Reading) -> list[Puzzle]:
    """Of a sheet's rows that are not blank. None unless they are a table."""
    header = next((at for at, row in enumerate(rows[: MOST_TITLES + 1]) if _names_both(row, reading)), 0)
    if len(rows) < header + 2 or not _is_table(rows[header:], reading):
        return []
    if header:
        reading.note(lines[header], _BELOW_TITLES)
    chunk = _Rows(rows, lines, {}).after(header + 1).chunk(_column_names(rows[header], reading), reading)
    batches = RecordReader(noun="row").read_all([chunk], reading)
    return [batch.puzzle(index) for batch in batches for index in range(len(batch))]


@dataclass(frozen=True)
class TableTemplate:
    reader: RecordReader
    delimiter: str
    names: list[str]
    # The offset and the line at which the header has ended.
    start: int
    line: int
    can_be_entered = True

    @classmethod
    def of(cls, stream: TextStream, reading: Reading) -> TableTemplate | None:
        head = bytes(stream.peek(_HEAD))
        first = FIRST_LINES.match(head)
        assert first
        header = re.sub(r'"[^"]*"', "", first[2].decode(errors="replace"))
        delimiter = first[1].decode("latin-1") if first[1] else max(_DELIMITERS, key=header.count)
        line, text = stream.line + head.count(b"\n", 0, first.start(2)), head[first.start(2) :]
        rows = _parsed(text, delimiter, line, OPENING + 1, sys.maxsize, len(head) < _HEAD, stream)[0]
        is_even = len(set(map(len, rows.cells[:2]))) < 2 or reading.fields or reading.layout == "table"
        names, is_cut = rows.cells[0] if rows.cells else [], len(rows.cells) == 1 and len(head) == _HEAD
        if not (is_even or _names_both(names, reading)) or not _is_table(rows.cells, reading, is_cut):
            return None
        if head[: first.start(2)].strip() and not first[1]:
            reading.note(line, _BELOW_TITLES)
        if rows.lines and rows.lines[0] in rows.faults:
            raise reading.error(rows.faults[rows.lines[0]], rows.lines[0])
        if any(is_grid(ShapeFinder(reading).candidates.bare_grid(name)) for name in names):
            # The first row is a puzzle, so the columns have only numbers.
            names = [""] * len(names)
        else:
            line, rows = line + _parsed(text, delimiter, line, 1, sys.maxsize, True, stream)[1], rows.after(1)
        start = int(np.concatenate(([0], line_ends(head) + 1, [len(head)]))[line - stream.line])
        names = _column_names(names, reading)
        reader = RecordReader(noun="row").taught_by(rows.chunk(names, reading), reading)
        return cls(reader, delimiter, names, stream.offset + start, line)

    def guess_start(self, text: bytes) -> int | None:
        """Where two well-quoted rows of the right length follow each other, or else where a line starts."""
        gap = re.escape(self.delimiter.encode("latin-1"))
        cell = rb'(?: *"(?:[^"]++|"")*+"|[^"\n%b]*+)' % gap
        row = rb"%b(?:%b%b){%d}\r?\n" % (cell, gap, cell, len(self.names) - 1)
        found = re.search(rb"(?m)^(?:%b){2}" % row, text[:_HEAD])
        return found.start() if found else 0

    def read(self, stream: TextStream, reading: Reading, tally: Tally, stop: int | None = None) -> Iterator[Batch]:
        if stream.offset < self.start:
            stream.advance(len(stream.peek(self.start - stream.offset)), self.line - stream.line)
        stop = sys.maxsize if stop is None else stop
        while stream.offset < stop and (rows := self._next_rows(stream, stop, reading)):
            for batch in self.reader.read(rows.chunk(self.names, reading), reading) if rows.cells else ():
                tally.puzzles += len(batch)
                yield batch

    def _next_rows(self, stream: TextStream, stop: int, reading: Reading) -> _Rows | None:
        """None at the end."""
        size = min(_CHUNK, stop - stream.offset) + _OVERHANG
        while True:
            chunk = bytes(stream.peek(size))
            is_last, ends = len(chunk) < size, line_ends(chunk)
            if is_last and not chunk.endswith(b"\n"):
                stream.check_end()
            if not chunk:
                return None
            due = int(np.searchsorted(ends, stop - stream.offset - 1)) + 1
            rows, taken = _parsed(chunk, self.delimiter, stream.line, limits.BATCH_PUZZLES, due, is_last, stream)
            if taken:
                stream.advance(int(ends[taken - 1]) + 1 if taken <= len(ends) else len(chunk), taken)
                return rows
            if size > limits.LINE_BYTES:
                raise reading.error(f"this row is past the limit of {limits.LINE_BYTES >> 20} MB", stream.line)
            size = min(4 * size, limits.LINE_BYTES + 1)

    def read_files(self, files: Sequence[tuple[str, bytes]], reading: Reading) -> Iterator[tuple[int, Batch | None]]:
        """Each has a header of its own."""
        return iter([(1, None)] * len(files))

    def close(self, tally: Tally, reading: Reading) -> None:
        """Rows tell of themselves."""


def _parsed(
    data: bytes, delimiter: str, line: int, most: int, due: int, is_last: bool, stream: TextStream
) -> tuple[_Rows, int]:
    """The whole rows that are not blank, up to `most` of those that start in the first `due` lines; and their lines."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))
    text = (data if is_last else data[: data.rfind(b"\n") + 1]).decode(errors="surrogateescape")
    rows, taken = _Rows([], [], {}), 0
    parser = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True, skipinitialspace=delimiter != "\t")
    while len(rows.cells) < most and taken < due:
        try:
            row = next(parser)
        except StopIteration:
            break
        except csv.Error as error:
            if "end of data" in str(error) and not is_last:
                break
            span = f", up to line {line + parser.line_num - 1:,}" if parser.line_num > taken + 1 else ""
            rows.faults[line + taken], row = f"the quotes of this row do not pair up{span} ({error})", ['"']
        if any(row):
            rows.cells.append(row)
            rows.lines.append(line + taken)
        taken = parser.line_num
    if not text.isascii() and _UNDECODED.search(text):
        damaged = (at for at, row in zip(rows.lines, rows.cells, strict=True) if any(map(_UNDECODED.search, row)))
        rows.faults.update(dict.fromkeys(damaged, stream.undecodable()))
    return rows, taken
