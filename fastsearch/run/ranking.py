"""--top: each puzzle's likeliest hidden words."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fastsearch.packed.placements import (
    MOST_CELLS,
    UNCOVERED,
    Placements,
    TooManyCellsError,
    covers,
    straight_placements,
)
from fastsearch.packed.solved import SolvedBatch
from fastsearch.run.searcher import Searcher
from fastsearch.support.arrays import I64, Array, run_starts

_TOO_MANY = f"the occurrences have too many cells to rank: the limit is {MOST_CELLS:,} for a puzzle"


def ranked(solved: SolvedBatch, searcher: Searcher) -> Iterator[SolvedBatch]:
    """A batch with too many cells to compare at once is taken by halves."""
    batch, half = solved.batch, len(solved) // 2
    try:
        yield _best(solved, solved.rules.top or 0)
    except TooManyCellsError:
        if not half:
            yield replace(solved.take(np.empty(0, np.int64)), errors={0: f"{batch.locations[0]}: {_TOO_MANY}"})
            return
        for again in searcher.solve([batch.slice(0, half), batch.slice(half, len(batch))], "paths"):
            yield from ranked(again, searcher)


def _best(solved: SolvedBatch, top: int) -> SolvedBatch:
    """Longer words first, and then in the order of the list; one occurrence of each, which no longer word holds."""
    layout, lexicon = solved.layout, solved.lexicon
    puzzles = layout.puzzle(solved.hits)
    entries = lexicon.entry(puzzles, layout.word(solved.hits))
    lengths, words = lexicon.letter_counts[entries], solved.hits >> layout.word_shift
    room = np.full(len(solved), min(top, len(lexicon)))
    longer = chosen = np.empty(0, np.int64)
    # Most occurrences are of short words, which are never looked at once the longer ones have filled the room.
    for length in np.flatnonzero(np.bincount(lengths))[::-1]:
        if not room.any():
            break
        own = np.flatnonzero((lengths == length) & (room[puzzles] > 0))
        if not solved.rules.boggle:
            own = _outside(solved, own, longer[room[puzzles[longer]] > 0])
            longer = np.concatenate([longer, own])
        firsts = own[run_starts(words[own])]
        turn = np.arange(len(firsts)) - np.searchsorted(puzzles[firsts], puzzles[firsts])
        firsts = firsts[turn < room[puzzles[firsts]]]
        room -= np.bincount(puzzles[firsts], minlength=len(solved))
        chosen = np.concatenate([chosen, firsts])
    chosen = chosen[np.argsort(puzzles[chosen], kind="stable")]
    every_word = solved.hits[run_starts(words)]
    passed_over = np.delete(every_word, np.searchsorted(every_word >> layout.word_shift, words[chosen]))
    points = lexicon.boggle_points[entries[chosen]] if solved.rules.boggle else np.zeros(len(chosen))
    scores = np.bincount(puzzles[chosen], points, len(solved)).astype(np.int64)
    return replace(solved.take(chosen), scores=scores, passed_over=passed_over)


def _outside(solved: SolvedBatch, inner: I64, outer: I64) -> Array:
    """The inner occurrences that lie in none of the outer ones."""
    if not len(inner) or not len(outer):
        return inner
    holders = covers(_placements(solved, inner), _placements(solved, outer), len(solved.batch.cells))
    return np.compress(holders == UNCOVERED, inner)


def _placements(solved: SolvedBatch, chosen: I64) -> Placements:
    some = solved.take(chosen)
    found = some.matches(0, len(chosen))
    if not some.paths:
        return straight_placements(some, found)
    cells = np.repeat(some.batch.starts[found.puzzle], np.diff(some.paths.offsets)) + some.paths.cells
    letters = some.lexicon.lengths[some.lexicon.entry(found.puzzle, found.word)]
    return Placements(found.puzzle, found.word, found.direction, letters, cells, some.paths.offsets)
