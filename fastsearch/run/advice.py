"""Notes about options that would change an answer, or that a file overrules."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from fastsearch.packed.batch import OWN_WRAPS
from fastsearch.packed.lexicon import SKIPPED
from fastsearch.packed.missing import found_counts, missing_counts, words_held
from fastsearch.packed.solved import SolvedBatch
from fastsearch.puzzle.alphabet import fold_cell
from fastsearch.run.searcher import Searcher
from fastsearch.support.arrays import Array
from fastsearch.support.errors import excerpt
from fastsearch.support.notes import note

# The other paths are tried in plain Python, so only within these cells, words and steps.
_SMALL_JOB, _HINTED_WORDS, _HINT_STEPS = 2500, 100, 2_000_000
# Some word of a long list is always missing, and a second search of every batch would double the job.
_LONG_LIST, _BATCHES_FOR_A_LONG_LIST = 1000, 1


class Adviser:
    """Each piece of advice is given once."""

    def __init__(self, searcher: Searcher) -> None:
        # Advice is about the listed words alone.
        self._listed = searcher if searcher.dictionary is None else Searcher(searcher.words, searcher.rules)
        self._has_dictionary = searcher.dictionary is not None
        self._accents = _AccentHint(self._listed)
        self._wrap = searcher.rules.wrap
        self._cells_left = _SMALL_JOB

    def end_opening(self) -> None:
        """What is tried only at a run's start is left to its first share, so that no worker's turn can change it."""
        self._cells_left = -1
        self._accents.tries = min(self._accents.tries, 0)

    def consider(self, solved: SolvedBatch) -> None:
        if self._wrap != "none" and (wraps := solved.batch.wraps) is not None:
            for puzzle in np.flatnonzero((wraps != 0) & (wraps != OWN_WRAPS.index(self._wrap)))[:1].tolist():
                self._wrap = "none"
                note(f"{solved.batch.locations[puzzle]}: this puzzle's own WRAP or NO_WRAP overrules --wrap", "wrap")
        self._cells_left -= len(solved.batch.cells)
        if not self._has_dictionary:
            self._consider_missing(solved)
        elif solved.lexicon.listed and missing_counts(solved).any():
            for again in self._listed.solve([solved.batch], "starts"):
                self._consider_missing(again)

    def _consider_missing(self, solved: SolvedBatch) -> None:
        self._accents.consider(solved)
        if self._cells_left >= 0 and (hint := _path_hint(solved)):
            self._cells_left = 0
            note(hint)


def _path_hint(solved: SolvedBatch) -> str | None:
    """Tries wrapping, and then bending, on the first puzzle that lacks most of its list."""
    rules = solved.rules
    if rules.top or len(solved.hits) < solved.counts.sum():
        return None
    found, missing = found_counts(solved), missing_counts(solved)
    lacking = np.flatnonzero((found < missing) & (found + missing <= _HINTED_WORDS))
    if not len(lacking):
        return None
    puzzle = int(lacking[0])
    batch, words = replace(solved.batch.slice(puzzle, puzzle + 1), wraps=None), list(solved.words(puzzle))
    listed = found[puzzle] + missing[puzzle]
    rules = replace(solved.rules_of(puzzle), first=True, max_steps=_HINT_STEPS)
    for option, other in (("--wrap both", replace(rules, wrap="both")), ("--path bend", replace(rules, path="bend"))):
        if other != rules and not (option.startswith("--wrap") and solved.batch.wrap_of(puzzle)):
            gained = next(Searcher(words, other, "naive").solve([batch], "count")).counts[0]
            if 2 * gained > listed:
                return (
                    f"{batch.locations[0]}: most of the list is missing, but {option} would find {gained} of {listed}"
                )
    return None


class _AccentHint:
    """Searches again, without accents, where words are missing and accents are present."""

    def __init__(self, searcher: Searcher) -> None:
        rules, shared = searcher.rules, searcher.shared
        self._rules = replace(rules, ignore_accents=True, first=True)
        self._shared = shared
        self._plain: Searcher | None = None
        self.tries = 0 if rules.exact or rules.ignore_accents or rules.top else -1
        if self.tries and shared and len(shared) > _LONG_LIST:
            self.tries = _BATCHES_FOR_A_LONG_LIST

    def consider(self, solved: SolvedBatch) -> None:
        if not self.tries or not self._has_accents(solved) or len(solved.hits) < solved.counts.sum():
            return
        if not missing_counts(solved).any():
            return
        found = found_counts(solved)
        self.tries -= 1
        self._plain = self._plain or Searcher(None if self._shared is None else self._shared.typed_list, self._rules)
        first = 0
        for plain in self._plain.solve([solved.batch], "starts"):
            if message := self._gain(solved, plain, first, found):
                self.tries = 0
                note(message, once="spelling")
                return
            first += len(plain)

    def _has_accents(self, solved: SolvedBatch) -> bool:
        letters = [letter for letter in (*solved.lexicon.alphabet, *solved.batch.extra) if not letter.isascii()]
        return any(fold_cell(f"a{letter}", self._rules) != fold_cell(f"a{letter}", solved.rules) for letter in letters)

    def _gain(self, solved: SolvedBatch, plain: SolvedBatch, first: int, found: Array) -> str | None:
        # Without accents, several words of the list may be one.
        start = solved.lexicon.entries_of(first).start
        merged = plain.lexicon.first[solved.lexicon.wanted[start : start + len(plain.lexicon)] > 0]
        spellings = np.bincount(merged[merged != SKIPPED], minlength=len(plain.lexicon))
        held = words_held(plain)
        puzzles, words = plain.layout.puzzle(held), plain.layout.word(held)
        would_find = np.bincount(puzzles, spellings[plain.lexicon.entry(puzzles, words)], len(plain))
        for puzzle in np.flatnonzero(would_find > found[first : first + len(plain)]).tolist():
            entries, hits = plain.lexicon.entries_of(puzzle), set(words[puzzles == puzzle].tolist())
            for word in () if first + puzzle in solved.errors else solved.missing(first + puzzle):
                if plain.lexicon.first[entries[word]] - entries.start in hits:
                    typed = excerpt(plain.words(puzzle)[word])
                    return f"{plain.batch.locations[puzzle]}: {typed} is missing, but --ignore-accents would find it"
        return None
