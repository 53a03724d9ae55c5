"""Parquet: a row for each occurrence, built from the columns."""

from __future__ import annotations

import io
from collections.abc import Sequence
from typing import Any

import numpy as np

from fastsearch.packed.lexicon import Lexicon
from fastsearch.packed.solved import SolvedBatch, Totals
from fastsearch.puzzle.geometry import DIRECTIONS
from fastsearch.puzzle.rules import Rules
from fastsearch.reports.base import Report, ReportOptions
from fastsearch.reports.csv_rows import COLUMNS
from fastsearch.support.errors import UsageError, import_extra
from fastsearch.support.output import Output
from fastsearch.support.texts import Numbered, Texts

pa = import_extra("pyarrow", "parquet", "Parquet")
pc = import_extra("pyarrow.compute", "parquet", "Parquet")
pq = import_extra("pyarrow.parquet", "parquet", "Parquet")

# Every group but the last has this many rows, so the bytes do not depend on how the input was batched.
_GROUP_ROWS = 1 << 17
_TEXT, _PATH = pa.large_string(), pa.list_(pa.list_(pa.int32()))
_SCHEMA = pa.schema(zip(COLUMNS, [_TEXT, _TEXT, *[pa.int32()] * 4, _TEXT, _PATH], strict=True))
# Index -1, no direction, is the last.
_DIRECTIONS = pa.array([*DIRECTIONS, None], _TEXT)


class _Sink(io.RawIOBase):
    """Holds what the library writes, so that a failure to write is met outside it."""

    def __init__(self) -> None:
        self.chunks: list[bytes] = []

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.chunks.append(bytes(data))
        return len(self.chunks[-1])


class ParquetReport(Report):
    name = "parquet"

    def __init__(self, output: Output, rules: Rules, options: ReportOptions) -> None:
        if output.is_terminal:
            raise UsageError("Parquet is not text: give it a file with -o")
        super().__init__(output, rules, options)
        self._sink = _Sink()
        self._writer = pq.ParquetWriter(self._sink, _SCHEMA, store_schema=False)
        self._waiting = _SCHEMA.empty_table()
        self._words: tuple[Lexicon, Any] | None = None

    def add(self, solved: SolvedBatch) -> None:
        if not self._words or self._words[0] is not solved.lexicon:
            self._words = solved.lexicon, _strings(solved.lexicon.typed)
        ids, base = _ids(solved.batch.ids), self.options.base
        for start, stop in solved.slices():
            found = solved.matches(start, stop)
            columns = [
                ids.take(found.puzzle),
                self._words[1].take(solved.lexicon.entry(found.puzzle, found.word)),
                *(place + base for place in (found.row, found.column, found.end_row, found.end_column)),
                _DIRECTIONS.take(found.direction % len(_DIRECTIONS)),
                _paths(solved, start, stop, found.puzzle, base),
            ]
            self._waiting = pa.concat_tables([self._waiting, pa.table(columns, schema=_SCHEMA)])
            if len(self._waiting) >= _GROUP_ROWS:
                self._write_group()

    def finish(self, totals: Totals) -> None:
        if len(self._waiting):
            self._write_group()
        self._writer.close()
        self._drain()

    def _write_group(self) -> None:
        self._writer.write_table(self._waiting[:_GROUP_ROWS].combine_chunks())
        self._waiting = self._waiting[_GROUP_ROWS:]
        self._drain()

    def _drain(self) -> None:
        self.output.write(b"".join(self._sink.chunks))
        self._sink.chunks.clear()


def _strings(texts: Texts) -> Any:
    data = np.delete(texts.array, texts.offsets[1:] - 1)
    offsets = texts.offsets - np.arange(len(texts) + 1)
    return pa.LargeStringArray.from_buffers(len(texts), pa.py_buffer(offsets), pa.py_buffer(data))


def _ids(ids: Sequence[str]) -> Any:
    if not isinstance(ids, Numbered):
        return _strings(Texts.of(list(ids)))
    numbers = pa.array(ids.numbers).cast(_TEXT)
    return pc.binary_join_element_wise(pa.scalar(ids.prefix, _TEXT), numbers, pa.scalar("", _TEXT))


def _paths(solved: SolvedBatch, start: int, stop: int, puzzle: Any, base: int) -> Any:
    if not solved.paths:
        return pa.nulls(stop - start, _PATH)
    paths = solved.paths.slice(start, stop)
    widths = np.repeat(solved.batch.columns[puzzle], np.diff(paths.offsets))
    pairs = np.stack(np.divmod(paths.cells, widths), axis=1).reshape(-1) + base
    cells = pa.ListArray.from_arrays(np.arange(0, len(pairs) + 1, 2, dtype=np.int32), pairs)
    return pa.ListArray.from_arrays(paths.offsets.astype(np.int32), cells)
