"""The grids and words that the engines are timed on, and samples of them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import isqrt

import numpy as np

from fastsearch.bench.samples import random_grids
from fastsearch.packed.batch import Batch, array_batches
from fastsearch.support.errors import plural
from fastsearch.support.notes import note

# A workload is held in memory, so that no engine is timed on reading.
MOST_CELLS = 20_000_000


@dataclass(frozen=True)
class Workload:
    batches: list[Batch]
    # None where each puzzle has its own.
    words: list[str] | None

    @classmethod
    def seeded(cls, grids: int, side: int, words: list[str], seed: int) -> Workload:
        return cls(list(array_batches(random_grids(grids, side, side, seed))), words)

    @classmethod
    def opening_of(cls, batches: Iterable[Batch], words: list[str] | None) -> Workload:
        """As much of a collection as may be held."""
        kept: list[Batch] = []
        cells = 0
        for batch in batches:
            if cells >= MOST_CELLS:
                note(f"the input is large, so only its first {plural(sum(map(len, kept)), 'puzzle')} are timed")
                break
            kept.append(batch)
            cells += len(batch.cells)
        return cls(kept, words)

    @property
    def cells(self) -> int:
        return sum(len(batch.cells) for batch in self.batches)

    @property
    def puzzles(self) -> int:
        return sum(map(len, self.batches))

    def first_cells(self, cells: int) -> Workload:
        """The whole puzzles that fit in this many cells, or else a corner of the first."""
        kept: list[Batch] = []
        for batch in self.batches:
            fitting = int(np.searchsorted(batch.starts, cells, "right")) - 1
            if batch.starts[fitting]:
                kept.append(batch if fitting == len(batch) else batch.slice(0, fitting))
                cells -= int(batch.starts[fitting])
            if fitting < len(batch):
                return replace(self, batches=kept or [_corner(batch.slice(fitting, fitting + 1), cells)])
        return self

    def some_words(self, most: int) -> Workload:
        """At most this many of a shared list's words, spread evenly over it."""
        if self.words is None or len(self.words) <= most:
            return self
        return replace(self, words=[self.words[index * len(self.words) // most] for index in range(most)])


def _corner(puzzle: Batch, cells: int) -> Batch:
    grid = puzzle.cells.reshape(puzzle.rows[0], puzzle.columns[0])
    rows = min(len(grid), max(isqrt(cells), cells // grid.shape[1]))
    corner = grid[:rows, : cells // rows]
    height, width = np.array(corner.shape, np.int32).reshape(2, 1)
    return replace(puzzle, cells=corner.flatten(), rows=height, columns=width)
