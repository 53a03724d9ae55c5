"""The placements of bending words. A search gives one path from each start, so the others are walked here."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import chain, groupby
from operator import itemgetter

import numpy as np

from fastsearch.audit.findings import MOST_PLACES
from fastsearch.audit.walks import Walker
from fastsearch.engines.naive import OverBudgetError
from fastsearch.packed.decoding import NO_DIRECTION
from fastsearch.packed.placements import MOST_CELLS, Placements, TooManyCellsError
from fastsearch.packed.solved import SolvedBatch
from fastsearch.support.arrays import offsets_of


def bending_placements(solved: SolvedBatch, around: SolvedBatch | None, errors: dict[int, str]) -> Placements:
    """`around` has further words that these may lie inside. A puzzle that is too hard gets an entry in `errors`."""
    batch, folded_cells = solved.batch, solved.lexicon.folded_cells(solved.batch)
    rows: list[tuple[int, int, int, tuple[int, ...]]] = []
    for puzzle in np.flatnonzero(solved.counts).tolist():
        if puzzle in errors:
            continue
        walker = Walker(batch, puzzle, folded_cells, solved.rules_of(puzzle))
        words = list(_starts_by_word(solved, puzzle))
        present = [word for _, word, _ in chain(words, _starts_by_word(around, puzzle) if around else ())]
        try:
            rows += [
                (puzzle, place, len(word), path)
                for place, word, starts in words
                for path in _paths(walker, word, starts, present)
            ]
        except OverBudgetError:
            errors[puzzle] = f"{batch.locations[puzzle]}: {solved.rules.over_budget}"
        if len(rows) > MOST_CELLS // 25:
            raise TooManyCellsError
    puzzles, places, letters = (np.array([row[field] for row in rows], np.int64) for field in range(3))
    sizes = np.array([len(row[3]) for row in rows], np.int64)
    cells = np.fromiter(chain.from_iterable(row[3] for row in rows), np.int64)
    cells += np.repeat(batch.starts[puzzles], sizes)
    return Placements(puzzles, places, np.full(len(rows), NO_DIRECTION), letters, cells, offsets_of(sizes))


def _starts_by_word(solved: SolvedBatch, puzzle: int) -> Iterator[tuple[int, str, list[int]]]:
    hits, layout = solved.hits[solved.edges[puzzle] : solved.edges[puzzle + 1]], solved.layout
    starts = layout.row(hits) * solved.batch.columns[puzzle] + layout.column(hits)
    entries = solved.lexicon.entries_of(puzzle)
    for place, pairs in groupby(zip(layout.word(hits).tolist(), starts.tolist(), strict=True), itemgetter(0)):
        yield place, solved.lexicon.folded_list[entries[place]], [start for _, start in pairs]


def _paths(walker: Walker, word: str, starts: list[int], present: list[str]) -> list[tuple[int, ...]]:
    """One path for each set of cells. A word that cannot nest with another is followed only so far."""
    paths: dict[frozenset[int], tuple[int, ...]] = {}
    may_nest = False
    for path in chain.from_iterable(walker.bending(word, start) for start in starts):
        paths.setdefault(frozenset(path), path)
        if len(paths) == MOST_PLACES and not may_nest:
            letters = Counter(word)
            may_nest = sum(other <= letters or letters <= other for other in map(Counter, present)) > 1
            if not may_nest:
                break
    return list(paths.values())
