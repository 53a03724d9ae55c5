"""Notes about options that would change an answer, or that a file overrules."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from fastsearch.packed.batch import OWN_WRAPS
from fastsearch.packed.lexicon import SKIPPED
from fastsearch.packed.missing import found_counts, missing_counts, words_held
from fastsearch.packed.solved import SolvedBatch
from fastsearch.puzzle.alphabet import fold_cell, fold_word
from fastsearch.puzzle.rules import Rules
from fastsearch.run.searcher import Searcher
from fastsearch.support.arrays import Array
from fastsearch.support.errors import excerpt
from fastsearch.support.notes import note

# The other paths are tried in plain Python, so only within these cells, words and steps.
_SMALL_JOB, _HINTED_WORDS, _HINT_STEPS = 2500, 100, 2_000_000
# Some word of a long list is always missing, and a second search of every batch would double the job.
_LONG_LIST, _BATCHES_FOR_A_LONG_LIST = 1000, 1
# How puzzles commonly write the letters that their grids lack.
_SPELLINGS = (("Ä", "AE"), ("Ö", "OE"), ("Ü", "UE"), ("Å", "AA"), ("Ø", "OE"), ("Þ", "TH"), ("Ё", "Е"), ("IJ", "Y"))


class Adviser:
    """Each piece of advice is given once."""

    def __init__(self, searcher: Searcher) -> None:
        # Advice is about the listed words alone.
        self._listed = searcher if searcher.dictionary is None else Searcher(searcher.words, searcher.rules)
        self._has_dictionary = searcher.dictionary is not None
        rules, shared = searcher.rules, self._listed.shared
        tries = _BATCHES_FOR_A_LONG_LIST if shared and len(shared) > _LONG_LIST else -1
        self._spellings = [
            _SpellingHint(self._listed, replace(rules, ignore_accents=True), tries),
            _SpellingHint(self._listed, replace(rules, same=(*_SPELLINGS, *rules.same)), 1),
        ]
        self._wrap = searcher.rules.wrap
        self._cells_left = _SMALL_JOB

    def end_opening(self) -> None:
        """What is tried only at a run's start is left to its first share, so that no worker's turn can change it."""
        self._cells_left = -1
        for hint in self._spellings:
            hint.tries = min(hint.tries, 0)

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
        for spelling in self._spellings:
            spelling.consider(solved)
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


class _SpellingHint:
    """Searches again under looser rules, where words are missing and those rules change some letter.

    It looks at `tries` batches, or at all if that is negative.
    """

    def __init__(self, searcher: Searcher, looser: Rules, tries: int) -> None:
        self._words, self._rules = searcher.words, replace(looser, first=True)
        self._plain: Searcher | None = None
        self.tries = 0 if looser.exact or looser.top or looser == searcher.rules else tries

    def consider(self, solved: SolvedBatch) -> None:
        if not self.tries or not self._applies(solved) or len(solved.hits) < solved.counts.sum():
            return
        if not missing_counts(solved).any():
            return
        found = found_counts(solved)
        self.tries -= 1
        self._plain = self._plain or Searcher(self._words, self._rules)
        first = 0
        for plain in self._plain.solve([solved.batch], "starts"):
            if message := self._gain(solved, plain, first, found):
                self.tries = 0
                note(message, once="spelling")
                return
            first += len(plain)

    def _applies(self, solved: SolvedBatch) -> bool:
        letters = [letter for letter in (*solved.lexicon.alphabet, *solved.batch.extra) if not letter.isascii()]
        letters += ["ij"] * (len(solved.batch.cells) <= _SMALL_JOB and b"ij" in solved.lexicon.folded.data)
        return any(fold_cell(f"a{letter}", self._rules) != fold_cell(f"a{letter}", solved.rules) for letter in letters)

    def _gain(self, solved: SolvedBatch, plain: SolvedBatch, first: int, found: Array) -> str | None:
        # Respelled, several words of the list may be one.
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
                    option = self._option(plain.words(puzzle)[word], solved)
                    return f"{plain.batch.locations[puzzle]}: {typed} is missing, but {option} would find it"
        return None

    def _option(self, word: str, solved: SolvedBatch) -> str:
        rules = solved.rules
        if self._rules.same == rules.same:
            return "--ignore-accents"
        word, cells = fold_word(word, rules), solved.lexicon.folded_cells(solved.batch)
        folded = ((old, new, fold_word(old, rules), fold_word(new, rules)) for old, new in _SPELLINGS)
        needed = (pair for *pair, old, new in folded if old != new and (old in word or (new in word and old in cells)))
        return " ".join(f"--same {old}={new}" for old, new in needed)
