"""Parquet: a row for each occurrence, puzzle or word. `Solver.table` gives the same rows in memory."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from fastsearch.packed.solved import SolvedBatch, Totals
from fastsearch.reports.arrow import TEXT, Tabulator
from fastsearch.reports.base import Chunk, Report, ReportOptions, Solving
from fastsearch.reports.field_types import pa
from fastsearch.reports.pieces import Piece, Spool, joined
from fastsearch.reports.row_groups import MAGIC, Footer, GroupEntry, encoded_group
from fastsearch.support.errors import UsageError
from fastsearch.support.output import Display

_GROUP_ROWS = 1 << 17


class ParquetTable:
    """A writer's methods for a Parquet file.

    A file has one schema, which only the last puzzle's fields settle. So pieces that may have fields wait for the end.
    """

    def __init__(self, display: Display, schema: Any, has_fields: bool, group_rows: int = _GROUP_ROWS) -> None:
        if display.is_terminal:
            raise UsageError("Parquet is not text: give it a file with -o")
        self._schema, self._has_fields, self._group_rows = schema, has_fields, group_rows
        self._waiting: list[Any] = []
        self._footer, self._spool = Footer(), Spool()

    def head(self) -> Iterator[Chunk]:
        yield MAGIC

    def format(self, piece: Piece) -> Iterator[Any]:
        return piece.split() if self._has_fields else self._groups(table for table, _ in piece.tables)

    def end_share(self) -> Iterator[Any]:
        if waiting := self._waiting:
            self._waiting = []
            yield from encoded_group(pa.concat_tables(waiting))

    def gather(self, item: Any) -> None:
        if isinstance(item, GroupEntry):
            self._footer.add(item)
        elif isinstance(item, Piece):
            self._spool.append(item)

    def tail(self, last: Piece | None = None) -> Iterator[Chunk]:
        last = last or Piece({}, ())
        if self._has_fields:
            self._spool.append(last)
        schema, tables = joined(self._schema, self._spool if self._has_fields else list(last.split()))
        for items in (self._groups(tables), self.end_share()):
            for item in items:
                if isinstance(item, GroupEntry):
                    self._footer.add(item)
                else:
                    yield item
        if self._has_fields:
            self._spool.close()
        yield self._footer.encoded(schema)

    def _groups(self, tables: Iterable[Any]) -> Iterator[Any]:
        for table in filter(len, tables):
            self._waiting.append(table)
            if sum(map(len, self._waiting)) >= self._group_rows:
                yield from self.end_share()


class _ArrowReport(Report):
    name = "parquet"
    has_rows = True

    def __init__(self, pipeline: Solving, display: Display, options: ReportOptions) -> None:
        super().__init__(pipeline, display, options)
        self._tabulator = Tabulator(self.rules, options, self.kept, self.words)


class ParquetReport(_ArrowReport):
    def __init__(self, pipeline: Solving, display: Display, options: ReportOptions) -> None:
        super().__init__(pipeline, display, options)
        self._table = ParquetTable(display, self._tabulator.schema, has_fields=bool(options.keep))

    def head(self) -> Iterator[Chunk]:
        return self._table.head()

    def chunks(self, solved: SolvedBatch) -> Iterator[Any]:
        return self._table.format(self._tabulator.piece(solved))

    def end_share(self) -> Iterator[Any]:
        yield from (*self._table.end_share(), *super().end_share())

    def gather(self, item: Any) -> Iterator[Chunk]:
        self._table.gather(item)
        return super().gather(item)

    def ending(self, totals: Totals) -> Iterator[Chunk]:
        return self._table.tail(self._tabulator.last_piece())


class TableReport(_ArrowReport):
    """Writes nothing, and keeps what reading the Parquet report would give."""

    def __init__(self, pipeline: Solving, display: Display, options: ReportOptions) -> None:
        super().__init__(pipeline, display, options)
        self._pieces: list[Piece] = []

    def chunks(self, solved: SolvedBatch) -> Iterator[Any]:
        return self._tabulator.piece(solved).split()

    def gather(self, item: Any) -> Iterator[Chunk]:
        self._pieces += [item] * isinstance(item, Piece)
        return super().gather(item)

    def table(self) -> Any:
        schema, tables = joined(self._tabulator.schema, [*self._pieces, *self._tabulator.last_piece().split()])
        narrow = pa.schema(field.with_type(pa.string()) if field.type == TEXT else field for field in schema)
        return pa.concat_tables([narrow.empty_table(), *(table.cast(narrow) for table in tables)])
