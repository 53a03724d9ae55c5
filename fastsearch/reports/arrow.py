"""Solved batches as Arrow tables, for the Parquet report and for `Solver.table`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from fastsearch.packed.lexicon import Lexicon
from fastsearch.packed.solved import SolvedBatch
from fastsearch.puzzle.geometry import DIRECTIONS
from fastsearch.puzzle.rules import Rules
from fastsearch.reports.base import ReportOptions
from fastsearch.reports.field_types import pa
from fastsearch.reports.kept import Fields, KeptFields
from fastsearch.reports.pieces import Piece
from fastsearch.reports.rows import columns_of, puzzle_rows
from fastsearch.reports.word_rows import WordTally
from fastsearch.support.errors import import_extra
from fastsearch.support.texts import Numbered, Texts, encodable

pc = import_extra("pyarrow.compute", "parquet", "Parquet")

TEXT = pa.large_string()
_PATH = pa.list_(pa.list_(pa.int32()))
# Every other column is a count.
_TYPES = {
    **dict.fromkeys(("puzzle", "word", "direction", "letters", "error", "leftover"), TEXT),
    **dict.fromkeys(("row", "column", "end_row", "end_column", "rows", "columns"), pa.int32()),
    "path": _PATH,
    "missing": pa.list_(pa.string()),
}
# Index -1, no direction, is the last.
_DIRECTIONS = pa.array([*DIRECTIONS, None], TEXT)


class Tabulator:
    def __init__(self, rules: Rules, options: ReportOptions, kept: KeptFields, tally: WordTally) -> None:
        self.schema = pa.schema((name, _TYPES.get(name, pa.int64())) for name in columns_of(rules, options))
        self._options, self._kept, self._tally = options, kept, tally
        self._words: tuple[Lexicon, Any] | None = None

    def piece(self, solved: SolvedBatch) -> Piece:
        fields = self._kept.of(solved.batch)
        if self._options.per == "word":
            self._tally.add(solved)
            return Piece(fields, ())
        if self._options.per == "puzzle":
            return Piece(fields, ((self._table(rows), puzzles) for puzzles, rows in puzzle_rows(solved, self._options)))
        return Piece(fields, self._occurrences(solved))

    def last_piece(self) -> Piece:
        """It names every kept field, even if there was no puzzle."""
        tables = ((self._table(rows), ()) for rows in self._tally.rows())
        return Piece({name: [] for name in self._kept.names}, tables)

    def _table(self, rows: Fields) -> Any:
        for name in rows.keys() & {"puzzle", "error"}:
            rows[name] = [text and encodable(text) for text in rows[name]]
        return pa.table(rows, schema=self.schema)

    def _occurrences(self, solved: SolvedBatch) -> Iterator[tuple[Any, Any]]:
        if not self._words or self._words[0] is not solved.lexicon:
            self._words = solved.lexicon, strings(solved.lexicon.typed)
        ids, words, base = id_strings(solved.batch.ids), self._words[1], self._options.base
        for start, stop in solved.slices():
            found = solved.matches(start, stop)
            columns = [
                ids.take(found.puzzle),
                words.take(solved.lexicon.entry(found.puzzle, found.word)),
                *(place + base for place in (found.row, found.column, found.end_row, found.end_column)),
                _DIRECTIONS.take(found.direction % len(_DIRECTIONS)),
                _paths(solved, start, stop, found.puzzle, base),
            ]
            if solved.rules.wildcard is not None:
                columns.append(strings(solved.letters(start, stop)))
            yield pa.table(columns, schema=self.schema), found.puzzle


def strings(texts: Texts) -> Any:
    data = np.delete(texts.array, texts.offsets[1:] - 1)
    offsets = texts.offsets - np.arange(len(texts) + 1)
    return pa.LargeStringArray.from_buffers(len(texts), pa.py_buffer(offsets), pa.py_buffer(data))


def id_strings(ids: Sequence[str]) -> Any:
    if not isinstance(ids, Numbered):
        return strings(Texts.of(list(ids)))
    numbers = pa.array(ids.numbers).cast(TEXT)
    return pc.binary_join_element_wise(pa.scalar(ids.prefix, TEXT), numbers, pa.scalar("", TEXT))


def _paths(solved: SolvedBatch, start: int, stop: int, puzzle: Any, base: int) -> Any:
    if not solved.paths:
        return pa.nulls(stop - start, _PATH)
    paths = solved.paths.slice(start, stop)
    widths = np.repeat(solved.batch.columns[puzzle], np.diff(paths.offsets))
    pairs = np.stack(np.divmod(paths.cells, widths), axis=1).reshape(-1) + base
    cells = pa.ListArray.from_arrays(np.arange(0, len(pairs) + 1, 2, dtype=np.int32), pairs)
    return pa.ListArray.from_arrays(paths.offsets.astype(np.int32), cells)
