"""The grids and words that the engines are timed on, and samples of them."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from math import isqrt

import numpy as np

from fastsearch.bench.answers import words_for
from fastsearch.bench.synthetic import plant_at_random, planted_grids, random_grids, random_words
from fastsearch.packed.batch import Batch, WordLists, array_batches, batched
from fastsearch.packed.lexicon import Lexicon
from fastsearch.packed.solved import SolvedBatch
from fastsearch.puzzle.model import Puzzle
from fastsearch.puzzle.rules import Rules
from fastsearch.run.searcher import Searcher
from fastsearch.support.errors import InputError, plural
from fastsearch.support.notes import complain, note

# A workload is held in memory, so that no engine is timed on reading.
MOST_CELLS = 20_000_000
# The seeded workload.
SIDE, WORDS, CELLS = 15, 1000, 2_250_000
# Every length up to the first is planted. So is the longest word up to the second, in larger grids of its own.
_PLANTED_LETTERS, _LONGEST_PLANTED = 32, 128


@dataclass(frozen=True)
class Workload:
    batches: list[Batch]
    # None where each puzzle has its own.
    words: list[str] | None
    seeded_grids: bool = False
    seeded_words: bool = False
    has_bad_puzzles: bool = False

    @classmethod
    def seeded(cls, seed: int, words: list[str] | None = None, side: int = SIDE) -> Workload:
        grids, listed = random_grids(max(1, CELLS // side**2), side, side, seed), words or random_words(WORDS, seed)
        plant_at_random(grids, listed, grids.size // SIDE**2, seed)
        return cls(list(array_batches(grids)), listed, True, not words)

    @classmethod
    def opening_of(cls, batches: Iterable[Batch], words: list[str] | None, rules: Rules) -> Workload:
        """As much of a collection as may be held. It is solved once, to tell of its bad puzzles."""
        kept: list[Batch] = []
        cells = puzzles = bad = 0
        for solved in Searcher(words, rules).solve(batches, "count"):
            if cells >= MOST_CELLS:
                note(f"the input is large, so only its first {plural(puzzles, 'puzzle')} are timed")
                break
            for error in solved.errors.values():
                complain(error)
            kept.append(_bare(solved.batch))
            cells, puzzles, bad = cells + len(solved.batch.cells), puzzles + len(solved), bad + len(solved.errors)
        if bad == puzzles:
            raise InputError("no puzzle could be solved, so there is nothing to time")
        return cls(kept, words, has_bad_puzzles=bad > 0)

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
    def fair_sample(self) -> int:
        """The fewest cells that give words as much room as the first grid does, or as an ordinary one."""
        sizes = np.concatenate([batch.rows * batch.columns for batch in self.batches])
        return min(int(sizes[sizes > 0][0]), SIDE**2)

    @property
    def digest(self) -> str:
        """Tells two workloads of one size apart."""
        digest = hashlib.blake2b(ascii(self.words).encode(), digest_size=8)
        for batch in self.batches:
            own = batch.words.entries.data if batch.words and self.words is None else b""
            for data in (batch.cells.tobytes(), batch.columns.tobytes(), ascii([*batch.extra]).encode(), own):
                digest.update(data)
        return digest.hexdigest()

    def solved_by(self, searcher: Searcher) -> list[SolvedBatch]:
        return list(searcher.solve(self.batches, "paths"))

    def planted(self, rules: Rules) -> Iterator[Workload]:
        """Small workloads with a word of each of this one's lengths, in every direction and at every edge."""
        by_length: dict[int, str] = {}
        for lists in [WordLists.of([self.words])] if self.words else (batch.words for batch in self.batches):
            for word in words_for(Lexicon(lists, rules, shared=True))[0] if lists else ():
                by_length.setdefault(len(word), word)
        lengths = sorted(length for length in by_length if length <= _LONGEST_PLANTED)
        usual = [length for length in lengths if length <= _PLANTED_LETTERS]
        # A strategy for square grids is not asked to serve others.
        is_oblong = any((batch.rows != batch.columns).any() for batch in self.batches)
        for group in filter(None, (usual, lengths[len(usual) :][-1:])):
            words, side = [by_length[length] for length in group], max(group[-1], 2)
            puzzles = [Puzzle(grid.tolist()) for grid in planted_grids(words, side, side + is_oblong, rules)]
            for puzzle in puzzles:
                shown = "/".join(map("".join, puzzle.grid))
                puzzle.id = f"the grid {shown}" if side <= SIDE else f"a grid of {puzzle.rows}x{puzzle.columns}"
            # The ends of the longest word are listed too, so that words nest.
            words += [words[-1][: group[0]], words[-1][-group[0] :]]
            yield Workload(list(map(_bare, batched(puzzles))), words)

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
        return replace(self, batches=list(map(_bare, batched(filter(None, map(edit, puzzles))))))


def _bare(batch: Batch) -> Batch:
    """With only what a search needs, so that it can be sent to another process."""
    labels = list(batch.ids), list(batch.locations)
    return Batch(
        batch.cells, batch.rows, batch.columns, *labels, list(batch.extra), batch.words, batch.wraps, batch.errors
    )


def _corner(puzzle: Batch, cells: int) -> Batch:
    grid = puzzle.cells.reshape(puzzle.rows[0], puzzle.columns[0])
    rows = min(len(grid), max(isqrt(cells), cells // grid.shape[1]))
    corner = grid[:rows, : cells // rows]
    height, width = np.array(corner.shape, np.int32).reshape(2, 1)
    return replace(puzzle, cells=corner.flatten(), rows=height, columns=width)
