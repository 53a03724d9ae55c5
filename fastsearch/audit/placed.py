"""Where a batch's listed words lie, as integer columns, and chosen placements as objects."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fastsearch.audit.findings import MOST_PLACES
from fastsearch.packed.placements import UNCOVERED, Placements, covers, distinct
from fastsearch.packed.solved import SolvedBatch
from fastsearch.puzzle.geometry import DIRECTIONS
from fastsearch.puzzle.model import Match
from fastsearch.support.arrays import Array, offsets_of, ranges, run_starts

# The code of no direction indexes the last item.
DIRECTION_NAMES = (*DIRECTIONS, None)


class Group(NamedTuple):
    """Placements of one word in one puzzle. `first` is the place of the first among all the placements."""

    puzzle: int
    word: str
    first: int
    total: int
    places: tuple[Match, ...]


class ListedWords:
    """A *slot* is one entry of one puzzle's list. Slots are numbered through the batch, even if the list is shared."""

    def __init__(self, solved: SolvedBatch, placements: Placements) -> None:
        self.solved, self.placements, lexicon = solved, placements, solved.lexicon
        self.starts = np.arange(len(solved) + 1) * len(lexicon) if lexicon.shared else lexicon.starts
        # For each placement.
        self.slot = self.starts.take(placements.puzzle) + placements.word
        self.distinct = distinct(placements)
        self.cover = covers(placements, placements, len(solved.batch.cells))
        self.own = self.distinct & (self.cover == UNCOVERED)
        # For each slot.
        self.wanted = self.for_slots(lexicon.wanted.view(bool))
        self.own_counts = self.counts(self.own)

    def for_slots(self, of_entries: Array) -> Array:
        return np.tile(of_entries, len(self.solved)) if self.solved.lexicon.shared else of_entries

    def counts(self, chosen: Array) -> Array:
        """How many of the chosen placements each slot has."""
        return np.bincount(self.slot[chosen], minlength=self.starts[-1])

    def of_puzzles(self, puzzles: list[int]) -> Array:
        """A mask of these puzzles' placements."""
        chosen = np.zeros(len(self.solved), bool)
        chosen[puzzles] = True
        return chosen.take(self.placements.puzzle)

    def entries(self, slots: Array) -> tuple[Array, Array]:
        """The puzzle of each slot, and its entry in the lexicon."""
        puzzles = np.searchsorted(self.starts, slots, "right") - 1
        return puzzles, self.solved.lexicon.entry(puzzles, slots - self.starts[puzzles])

    def named(self, slots: Array) -> Iterator[tuple[int, str]]:
        """The puzzle and the word of each slot."""
        if not len(slots):
            return iter(())
        puzzles, entries = self.entries(slots)
        return zip(puzzles.tolist(), self.solved.lexicon.typed.take(entries).tolist(), strict=True)

    def groups(self, chosen: Array) -> Iterator[Group]:
        return groups(self.solved, self.placements, chosen)

    def groups_of(self, slots: Array) -> dict[int, Group]:
        """All the placements of these slots, for those that have any."""
        asked = np.zeros(self.starts[-1], bool)
        asked[slots] = True
        return {int(self.slot[group.first]): group for group in self.groups(self.distinct & asked.take(self.slot))}


def groups(solved: SolvedBatch, placements: Placements, chosen: Array) -> Iterator[Group]:
    """The placements in a mask, word by word. numpy is called for the batch, and never for one puzzle."""
    if not len(every := np.flatnonzero(chosen)):
        return
    batch, lexicon = solved.batch, solved.lexicon
    opens = np.flatnonzero(run_starts(placements.puzzle[every]) | run_starts(placements.word[every]))
    firsts, totals = every[opens], np.diff(np.append(opens, len(every)))
    counts = np.minimum(totals, MOST_PLACES)
    shown, puzzles = every[ranges(opens, counts)], placements.puzzle[firsts]
    words = lexicon.typed.take(lexicon.entry(puzzles, placements.word[firsts])).tolist()

    sizes = placements.sizes[shown]
    owners = placements.puzzle[shown].repeat(sizes)
    rows, columns = np.divmod(placements.cells_of(shown) - batch.starts[owners], batch.columns[owners])
    cells = tuple(zip(rows.tolist(), columns.tolist(), strict=True))
    paths = [cells[start:stop] for start, stop in pairwise(offsets_of(sizes).tolist())]
    ways = list(zip(map(DIRECTION_NAMES.__getitem__, placements.direction[shown].tolist()), paths, strict=True))

    spans = pairwise(offsets_of(counts).tolist())
    for puzzle, word, first, total, (start, stop) in zip(
        puzzles.tolist(), words, firsts.tolist(), totals.tolist(), spans, strict=True
    ):
        places = tuple([Match(word, *path[0], *path[-1], way, path) for way, path in ways[start:stop]])
        yield Group(puzzle, word, first, total, places)
