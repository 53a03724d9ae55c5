"""Parquet: a row for each occurrence, puzzle or word."""

from __future__ import annotations

import io
from collections.abc import Iterable
from typing import Any

from fastsearch.packed.solved import SolvedBatch, Totals
from fastsearch.puzzle.rules import Rules
from fastsearch.reports.arrow import Tabulator
from fastsearch.reports.base import Report, ReportOptions
from fastsearch.reports.field_types import pa
from fastsearch.reports.pieces import Piece, Spool, joined
from fastsearch.support.errors import UsageError, import_extra
from fastsearch.support.output import Output

pq = import_extra("pyarrow.parquet", "parquet", "Parquet")

_GROUP_ROWS = 1 << 17


class ParquetReport(Report):
    name = "parquet"
    has_rows = True

    def __init__(self, output: Output, rules: Rules, options: ReportOptions) -> None:
        super().__init__(output, rules, options)
        self._tabulator = Tabulator(rules, options, self.kept)
        self._file = ParquetFile(output, self._tabulator.schema, has_fields=bool(options.keep))

    def add(self, solved: SolvedBatch) -> None:
        self._file.add(self._tabulator.piece(solved))

    def finish(self, totals: Totals) -> None:
        self._file.add(self._tabulator.last_piece())
        self._file.finish()


class ParquetFile:
    """A file has one schema, so pieces that may have fields are written only at the end."""

    def __init__(self, output: Output, schema: Any, has_fields: bool, group_rows: int = _GROUP_ROWS) -> None:
        if output.is_terminal:
            raise UsageError("Parquet is not text: give it a file with -o")
        self._output, self._schema, self._group_rows = output, schema, group_rows
        self._target = Spool() if has_fields else _Groups(output, schema, group_rows)

    def add(self, piece: Piece) -> None:
        if isinstance(self._target, Spool):
            self._target.append(piece)
        else:
            self._target.write(table for table, _ in piece.tables)

    def finish(self) -> None:
        if isinstance(self._target, Spool):
            schema, tables = joined(self._schema, self._target)
            groups = _Groups(self._output, schema, self._group_rows)
            groups.write(tables)
            groups.close()
        self._target.close()


class _Groups:
    """Every group but the last has the same number of rows, so the bytes do not depend on the batches."""

    def __init__(self, output: Output, schema: Any, rows: int) -> None:
        self._output, self._rows, self._sink = output, rows, _Sink()
        self._writer = pq.ParquetWriter(self._sink, schema, store_schema=False)
        self._waiting = schema.empty_table()

    def write(self, tables: Iterable[Any]) -> None:
        for table in tables:
            self._waiting = pa.concat_tables([self._waiting, table])
            while len(self._waiting) >= self._rows:
                self._write_group()

    def close(self) -> None:
        if len(self._waiting):
            self._write_group()
        self._writer.close()
        self._drain()

    def _write_group(self) -> None:
        self._writer.write_table(self._waiting[: self._rows].combine_chunks())
        self._waiting = self._waiting[self._rows :]
        self._drain()

    def _drain(self) -> None:
        self._output.write(b"".join(self._sink.chunks))
        self._sink.chunks.clear()


class _Sink(io.RawIOBase):
    """Holds what the library writes, so that a failure to write is met outside it."""

    def __init__(self) -> None:
        self.chunks: list[bytes] = []

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.chunks.append(bytes(data))
        return len(self.chunks[-1])
