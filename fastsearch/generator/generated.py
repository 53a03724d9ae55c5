"""Finished puzzles as integer columns, and their forms for a solver, a caller and a writer."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import repeat
from typing import Any

import numpy as np

from fastsearch.audit.key_columns import KeyColumns
from fastsearch.audit.placed import DIRECTION_NAMES
from fastsearch.generator.plan import Plan
from fastsearch.packed.batch import Batch, WordLists
from fastsearch.puzzle.cells import Grid, row_of
from fastsearch.puzzle.geometry import STEPS
from fastsearch.puzzle.model import KeyEntry, Puzzle, checked_puzzle
from fastsearch.readers.keys import UNSAID
from fastsearch.support.arrays import I32, I64, Array, offsets_of, ranges
from fastsearch.support.caching import cached
from fastsearch.support.texts import Numbered

DOWN, RIGHT = np.array(STEPS).T.copy()


@dataclass(frozen=True, eq=False)
class GeneratedBatch:
    """`picks` and `places` have a row for each puzzle. A place is eight times a cell, plus a direction."""

    plan: Plan
    numbers: I64
    rows: I32
    columns: I32
    letters: I32
    picks: I32
    places: I32

    def __len__(self) -> int:
        return len(self.numbers)

    @classmethod
    def join(cls, parts: list[GeneratedBatch]) -> GeneratedBatch:
        """All the parts' puzzles, in the order of their numbers."""
        names = ("numbers", "rows", "columns", "letters", "picks", "places")
        whole = cls(parts[0].plan, *(np.concatenate([getattr(p, name) for p in parts]) for name in names))
        return whole.take(np.argsort(whole.numbers)) if len(parts) > 1 else whole

    @cached
    def starts(self) -> I64:
        return offsets_of(self.rows * self.columns)

    def take(self, chosen: Array) -> GeneratedBatch:
        rows, columns = self.rows[chosen], self.columns[chosen]
        letters = self.letters[ranges(self.starts[:-1][chosen], rows * columns)]
        return GeneratedBatch(
            self.plan, self.numbers[chosen], rows, columns, letters, self.picks[chosen], self.places[chosen]
        )

    @cached
    def ids(self) -> Numbered:
        return Numbered("puzzle-", self.numbers)

    @cached
    def key(self) -> KeyColumns:
        picks, places = self.picks.ravel(), self.places.ravel().astype(np.int64)
        puzzle = np.repeat(np.arange(len(self)), self.plan.placed)
        row, column = np.divmod(places >> 3, self.columns[puzzle])
        steps, direction = self.plan.lengths[picks] - 1, places & 7
        end_row, end_column = row + DOWN[direction] * steps, column + RIGHT[direction] * steps
        direction[steps == 0] = UNSAID
        words = self.plan.typed.take(picks)
        return KeyColumns(puzzle, words, row, column, direction, end_row, end_column, puzzle[:0])

    @cached
    def batch(self) -> Batch:
        """With the bonus words listed too, so that a check covers them."""
        codes, extra = self.plan.letters.codes
        lists = WordLists(self.key.words, np.arange(len(self) + 1) * self.plan.placed)
        return Batch(codes.take(self.letters), self.rows, self.columns, self.ids, self.ids, extra, lists)

    def grids(self) -> Iterator[Grid]:
        letters, start = self.plan.letters, 0
        cells: str | list[str]
        if not self.plan.request.mask and all(len(capital) <= 1 for capital in letters.capital):
            points = np.array([ord(capital or "\0") for capital in letters.capital], "<u4")
            cells = points.take(self.letters).tobytes().decode("utf-32-le")
        else:
            cells = list(map(letters.capital.__getitem__, self.letters.tolist()))
        for stop, width in zip(self.starts[1:].tolist(), self.columns.tolist(), strict=True):
            rows: list[Any] = [cells[low : low + width] for low in range(start, stop, width)]
            yield tuple(rows if isinstance(cells, str) else map(row_of, rows))
            start = stop

    def key_fields(self) -> tuple[list[str], list[int], list[int], list[Any], list[int], list[int]]:
        """Every entry of every key, field by field in the order of KeyEntry."""
        key = self.key
        directions = list(map(DIRECTION_NAMES.__getitem__, key.direction.tolist()))
        words = list(map(self.plan.words.__getitem__, self.picks.ravel().tolist()))
        return words, key.row.tolist(), key.column.tolist(), directions, key.end_row.tolist(), key.end_column.tolist()

    def puzzles(self) -> Iterator[Puzzle]:
        plan, columns = self.plan, self.key_fields()
        entries = _key_entries(columns)
        for index, (id, grid) in enumerate(zip(self.ids, self.grids(), strict=True)):
            puzzle, low = checked_puzzle(grid), index * plan.placed
            puzzle.id, puzzle.title, puzzle.meta = id, plan.title, plan.request.fields()
            puzzle.words, puzzle.key = columns[0][low : low + plan.pick], entries[low : low + plan.placed]
            yield puzzle


def _key_entries(columns: Sequence[Sequence[object]]) -> list[KeyEntry]:
    """Filled slot by slot: a frozen class's own constructor would take as long as making the puzzle."""
    entries = list(map(KeyEntry.__new__, repeat(KeyEntry, len(columns[0]))))
    for field, values in zip(fields(KeyEntry), (*columns, repeat(None)), strict=True):
        deque(map(getattr(KeyEntry, field.name).__set__, entries, values), 0)
    return entries
