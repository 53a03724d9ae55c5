"""The listed words that the puzzles of a batch lack, for all of them at once."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from fastsearch.packed.solved import SolvedBatch
from fastsearch.support.arrays import I64, Array, run_starts

# The most entries that are looked at in one go, where every puzzle has the same long list.
_ENTRIES = 1 << 20


def words_held(solved: SolvedBatch) -> I64:
    """A hit for each puzzle and listed word that has an occurrence, reported or not, in the order of the puzzles."""
    hits, listed = solved.hits[run_starts(solved.hits >> solved.layout.word_shift)], solved.lexicon.listed
    if len(solved.passed_over):
        hits = np.sort(np.concatenate([hits, solved.passed_over]))
    return hits if listed == len(solved.lexicon) else hits[solved.layout.word(hits) < listed]


def found_counts(solved: SolvedBatch) -> Array:
    """How many words of its list each puzzle holds."""
    return np.bincount(solved.layout.puzzle(words_held(solved)), minlength=len(solved))


def missing_counts(solved: SolvedBatch) -> Array:
    """How many words each puzzle lacks. One that failed lacks none."""
    counts: Array = solved.lexicon.wanted_counts - found_counts(solved)
    counts[list(solved.errors)] = 0
    return counts


def missing_entries(solved: SolvedBatch) -> Iterator[tuple[range, I64, I64]]:
    """Some puzzles at a time: the entries that they lack, end to end, and where each puzzle's start."""
    lexicon, held = solved.lexicon, words_held(solved)
    puzzles, words = solved.layout.puzzle(held), solved.layout.word(held)
    together = max(1, _ENTRIES // max(1, lexicon.listed)) if lexicon.shared else len(solved)
    for first in range(0, len(solved), together):
        some = range(first, min(first + together, len(solved)))
        starts = np.arange(len(some) + 1) * lexicon.listed if lexicon.shared else lexicon.starts
        lacks = np.tile(lexicon.expected, len(some) if lexicon.shared else 1)
        low, high = np.searchsorted(puzzles, [some.start, some.stop])
        lacks[starts[puzzles[low:high] - first] + words[low:high]] = 0
        places = np.flatnonzero(lacks)
        yield some, places % max(1, lexicon.listed), np.searchsorted(places, starts)
