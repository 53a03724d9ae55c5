"""Puzzles as Parquet, one in each row."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from fastsearch.convert.converter import Converter
from fastsearch.convert.fields import LISTS_OF_CELLS, escaped, other_fields
from fastsearch.convert.joining import GridStyle, Marks, grid_texts
from fastsearch.packed.batch import OWN_WRAPS, Batch, WordLists
from fastsearch.packed.solved import Totals
from fastsearch.readers.keys import key_texts
from fastsearch.reports.arrow import TEXT, id_strings, strings
from fastsearch.reports.base import Chunk, Solving
from fastsearch.reports.field_types import pa
from fastsearch.reports.parquet import ParquetTable
from fastsearch.reports.pieces import Piece
from fastsearch.support.arrays import I64
from fastsearch.support.output import Display

_GRID = GridStyle(Marks("", "", "\n", ""), LISTS_OF_CELLS, escaped)
_WORDS = pa.large_list(TEXT)
_SCHEMA = pa.schema(
    (name, _WORDS if name == "words" else TEXT) for name in ("id", "title", "grid", "words", "key", "wrap")
)
# A puzzle's row is some fifty times the size of an occurrence's.
_GROUP_ROWS = 1 << 13


class ParquetWriter(Converter):
    def __init__(
        self, pipeline: Solving, display: Display, words: list[str] | None = None, unique: bool = False
    ) -> None:
        super().__init__(pipeline, display, words, unique)
        self._table = ParquetTable(display, _SCHEMA, has_fields=True, group_rows=_GROUP_ROWS)

    def head(self) -> Iterator[Chunk]:
        return self._table.head()

    def written(self, batch: Batch, puzzles: I64, errors: dict[int, str]) -> Iterator[Any]:
        columns = [
            id_strings(batch.ids),
            pa.array(batch.titles or [None] * len(batch), TEXT),
            strings(grid_texts(batch, _GRID)),
            _lists(batch.words, len(batch)),
            pa.array(key_texts(batch.keys) if batch.keys else [None] * len(batch), TEXT),
            pa.nulls(len(batch), TEXT) if batch.wraps is None else pa.array(OWN_WRAPS, TEXT).take(batch.wraps),
        ]
        records = other_fields(batch)
        records = [records[puzzle] for puzzle in puzzles.tolist()]
        names = dict.fromkeys(name for record in records for name in record)
        fields = {name: [record.get(name) for record in records] for name in names}
        table = pa.table(columns, schema=_SCHEMA).take(puzzles)
        return self._table.format(Piece(fields, [(table, np.arange(len(puzzles)))]))

    def gather(self, item: Any) -> Iterator[Chunk]:
        self._table.gather(item)
        return iter(())

    def tail(self, totals: Totals) -> Iterator[Chunk]:
        yield from self._table.tail()
        yield from super().tail(totals)


def _lists(lists: WordLists | None, puzzles: int) -> Any:
    if lists is None:
        return pa.nulls(puzzles, _WORDS)
    array = pa.LargeListArray.from_arrays(
        lists.starts, strings(lists.entries), mask=pa.array(np.diff(lists.starts) == 0)
    )
    return array.take(np.zeros(puzzles, np.int64)) if lists.shared else array
