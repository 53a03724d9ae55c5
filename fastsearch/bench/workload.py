"""The grids and words that the engines are timed on, and samples of them."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from math import isqrt

import numpy as np

from fastsearch.bench.samples import random_grids, random_words
from fastsearch.packed.batch import Batch, array_batches, batched
from fastsearch.packed.solved import SolvedBatch
from fastsearch.puzzle.model import Puzzle
from fastsearch.support.errors import InputError, plural
from fastsearch.support.notes import note

# A workload is held in memory, so that no engine is timed on reading.
MOST_CELLS = 20_000_000
# The seeded workload.
SIDE, WORDS, CELLS = 15, 1000, 2_250_000


@dataclass(frozen=True)
class Workload:
    batches: list[Batch]
    # None where each puzzle has its own.
    words: list[str] | None
    seeded_grids: bool = False
    seeded_words: bool = False

    @classmethod
    def seeded(cls, seed: int, words: list[str] | None = None, side: int = SIDE) -> Workload:
        grids = random_grids(max(1, CELLS // side**2), side, side, seed)
        return cls(list(array_batches(grids)), words or random_words(WORDS, seed), True, not words)

    @classmethod
    def opening_of(cls, solved_batches: Iterable[SolvedBatch], words: list[str] | None) -> Workload:
        """As much of a collection as may be held. It comes solved, so its bad puzzles have been told of."""
        kept: list[Batch] = []
        cells = sound = 0
        for solved in solved_batches:
            if cells >= MOST_CELLS:
                note(f"the input is large, so only its first {plural(sum(map(len, kept)), 'puzzle')} are timed")
                break
            kept.append(solved.batch)
            cells, sound = cells + len(solved.batch.cells), sound + len(solved) - len(solved.errors)
        if not sound:
            raise InputError("no puzzle could be solved, so there is nothing to time")
        return cls(kept, words)

    @property
    def cells(self) -> int:
        return sum(len(batch.cells) for batch in self.batches)

    @property
    def puzzles(self) -> int:
        return sum(map(len, self.batches))

    @property
    def word_count(self) -> int | None:
        return len(self.words) if self.words else None

    @property
    def digest(self) -> str:
        """Tells two workloads of one size apart."""
        digest = hashlib.blake2b(ascii(self.words).encode(), digest_size=8)
        for batch in self.batches:
            own = batch.words.entries.data if batch.words and self.words is None else b""
            for data in (batch.cells.tobytes(), batch.columns.tobytes(), ascii([*batch.extra]).encode(), own):
                digest.update(data)
        return digest.hexdigest()

    def first_cells(self, cells: int) -> Workload:
        """The whole puzzles that fit in this many cells, and a corner of the next if they fill less than half."""
        kept: list[Batch] = []
        room = cells
        for batch in self.batches:
            fitting = int(np.searchsorted(batch.starts, room, "right")) - 1
            if batch.starts[fitting]:
                kept.append(batch if fitting == len(batch) else batch.slice(0, fitting))
                room -= int(batch.starts[fitting])
            if fitting < len(batch):
                if room > cells / 2:
                    kept.append(_corner(batch.slice(fitting, fitting + 1), room))
                return replace(self, batches=kept)
        return self

    def some_words(self, most: int) -> Workload:
        """At most this many of a shared list's words, spread evenly over it."""
        if self.words is None or len(self.words) <= most:
            return self
        return replace(self, words=[self.words[index * len(self.words) // most] for index in range(most)])

    def edited(self, edit: Callable[[Puzzle], Puzzle | None]) -> Workload:
        """Each puzzle as `edit` returns it, less those for which it returns None."""
        puzzles = (batch.puzzle(index) for batch in self.batches for index in range(len(batch)))
        return replace(self, batches=list(batched(filter(None, map(edit, puzzles)))))


def _corner(puzzle: Batch, cells: int) -> Batch:
    grid = puzzle.cells.reshape(puzzle.rows[0], puzzle.columns[0])
    rows = min(len(grid), max(isqrt(cells), cells // grid.shape[1]))
    corner = grid[:rows, : cells // rows]
    height, width = np.array(corner.shape, np.int32).reshape(2, 1)
    return replace(puzzle, cells=corner.flatten(), rows=height, columns=width)
