"""Puzzles as Parquet, one in each row."""

from __future__ import annotations

from typing import Any

import numpy as np

from fastsearch.convert.base import Writer
from fastsearch.convert.fields import LISTS_OF_CELLS, escaped, other_fields
from fastsearch.convert.joining import GridStyle, Marks, grid_texts
from fastsearch.packed.batch import OWN_WRAPS, Batch, WordLists
from fastsearch.readers.keys import key_texts
from fastsearch.reports.arrow import TEXT, id_strings, strings
from fastsearch.reports.field_types import pa
from fastsearch.reports.parquet import ParquetFile
from fastsearch.reports.pieces import Piece
from fastsearch.support.arrays import I64
from fastsearch.support.output import Output

_GRID = GridStyle(Marks("", "", "\n", ""), LISTS_OF_CELLS, escaped)
_WORDS = pa.large_list(TEXT)
_SCHEMA = pa.schema(
    (name, _WORDS if name == "words" else TEXT) for name in ("id", "title", "grid", "words", "key", "wrap")
)
# A puzzle's row is some fifty times the size of an occurrence's.
_GROUP_ROWS = 1 << 13


class ParquetWriter(Writer):
    def __init__(self, output: Output) -> None:
        super().__init__(output)
        self._file = ParquetFile(output, _SCHEMA, has_fields=True, group_rows=_GROUP_ROWS)

    def add(self, batch: Batch, puzzles: I64) -> dict[int, str]:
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
        self._file.add(Piece(fields, [(pa.table(columns, schema=_SCHEMA).take(puzzles), np.arange(len(puzzles)))]))
        return {}

    def finish(self) -> None:
        self._file.finish()


def _lists(lists: WordLists | None, puzzles: int) -> Any:
    if lists is None:
        return pa.nulls(puzzles, _WORDS)
    array = pa.LargeListArray.from_arrays(
        lists.starts, strings(lists.entries), mask=pa.array(np.diff(lists.starts) == 0)
    )
    return array.take(np.zeros(puzzles, np.int64)) if lists.shared else array
