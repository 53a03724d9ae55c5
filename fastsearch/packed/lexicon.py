"""Word lists, folded: what engines search for."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy

import numpy as np

from fastsearch.packed.batch import Batch, WordLists
from fastsearch.packed.repeats import find_first
from fastsearch.packed.spelling import (
    LATIN,
    Spelling,
    spell_as_typed,
    spell_ascii_letters,
    spell_code_points,
    spell_letters,
)
from fastsearch.puzzle.alphabet import (
    fold_ascii_cells,
    fold_cell,
    fold_word,
    fold_words,
    is_filler,
    letters_of,
    may_combine,
)
from fastsearch.puzzle.rules import Rules
from fastsearch.support import limits
from fastsearch.support.arrays import I32, I64, U8, Array, offsets_of, sizes_of
from fastsearch.support.caching import cached
from fastsearch.support.errors import excerpt
from fastsearch.support.texts import Texts

SKIPPED = -1
_ENTRY_SECONDS = 1.5e-7
# How plain cells are spelled for plain words, which would be half the work of solving one small puzzle.
_latin_cells: dict[Rules, Spelling] = {}
_MOST_RULES_KEPT = 64


class Lexicon:
    """One shared list, or a list for each puzzle of a batch. Entries keep their places as typed.

    In a shared list, the entries after the first `listed` are a dictionary's.
    """

    def __init__(self, lists: WordLists, rules: Rules, *, shared: bool, listed: int | None = None) -> None:
        self.listed = len(lists.entries) if listed is None else listed
        self.lists, self.rules, self.shared = lists, rules, shared
        self.typed, self.starts = lists.entries, lists.starts
        self.wildcard = rules.wildcard and fold_word(rules.wildcard, rules)
        self.alphabet: Sequence[str]
        plain = None if rules.exact or rules.same else spell_ascii_letters(self.typed)
        # Whether every entry is of the letters A to Z, in either case.
        self.is_plain = plain is not None
        if plain:
            self.alphabet, (self.folded, self.spelling) = LATIN, plain
        else:
            self.alphabet, self.spelling = spell_as_typed(self.typed, rules) or spell_code_points(self.folded)
        self._combines = may_combine(self.alphabet)
        if self.wildcard and self._combines:
            self.alphabet, self.spelling = spell_letters(map(letters_of, self.folded_list))
        self.lengths = self.spelling.lengths
        self.longest = int(self.lengths.max(initial=0))
        self.most_entries = int(sizes_of(self.starts).max())
        # Whether wildcards are matched, which they are not in a `tamed` copy.
        self.is_wild = bool(self.wildcard)
        self._cells: tuple[object, Spelling] | None = None

    def __len__(self) -> int:
        return len(self.typed)

    def entries_of(self, puzzle: int) -> range:
        """The entries that a puzzle is searched for."""
        return range(len(self)) if self.shared else range(self.starts[puzzle], self.starts[puzzle + 1])

    def entry(self, puzzle: Array, word: Array) -> Array:
        """The entries that these places in these puzzles' lists stand for."""
        return word if self.shared else self.starts[puzzle] + word

    def list_of(self, entries: Array) -> Array:
        """The number of the list that holds each of these entries."""
        return np.searchsorted(self.starts, entries, "right") - 1

    @property
    def own_starts(self) -> I64:
        """For kernels: where each puzzle's list starts, or nothing if the list is shared."""
        return self.starts[:0] if self.shared else self.starts

    def own(self, puzzle: int) -> Lexicon:
        return Lexicon(self.lists.slice(puzzle, puzzle + 1), self.rules, shared=True)

    def narrowed(self, kept: Array) -> Lexicon:
        """The same list, of which only the entries in a mask are searched for."""
        other = copy(self)
        other.wanted = self.wanted & kept
        for name in ("words", "word_of", "shortest"):
            vars(other).pop(name, None)
        return other

    def tamed(self) -> Lexicon:
        """Only the words without a wildcard, which no longer matches in a cell either: a plain search finds those."""
        other = self.narrowed(~self.has_wildcard)
        other.is_wild, other._cells = False, None
        return other

    def units_of(self, folded: str) -> Sequence[str]:
        """What gets one symbol each: code points or, since a wildcard stands for one, whole letters."""
        return letters_of(folded) if self.wildcard else folded

    def symbol_of(self, unit: str) -> int:
        """With a wildcard, two more symbols follow the alphabet: itself, if no word has it, and any other letter."""
        if unit == self.wildcard:
            return max(self.wild_symbol, 0)
        return self._symbols.get(unit) or (len(self.alphabet) + 2 if self.is_wild and not is_filler(unit) else 0)

    @property
    def wild_symbol(self) -> int:
        """Or -1."""
        return self._symbols.get(self.wildcard or "", len(self.alphabet) + 1) if self.is_wild else -1

    @cached
    def is_letter(self) -> U8:
        """A mask of the symbols that a wildcard in a word can stand for."""
        return np.array([False, *(not is_filler(letter) for letter in self.alphabet), True, True], np.uint8)

    @cached
    def _symbols(self) -> dict[str, int]:
        return {letter: symbol for symbol, letter in enumerate(self.alphabet, 1)}

    @cached
    def folded(self) -> Texts:
        return fold_words(self.typed, self.rules)

    @cached
    def typed_list(self) -> list[str]:
        return self.typed.tolist()

    @cached
    def folded_list(self) -> list[str]:
        return self.folded.tolist()

    @cached
    def capitals(self) -> Texts:
        if self.typed.zero_free:
            return Texts.terminated(self.typed.data.decode().upper().encode())
        return Texts.of([word.upper() for word in self.typed_list])

    @cached
    def has_wildcard(self) -> Array:
        """A mask of the entries."""
        mask, spelling = np.zeros(len(self), bool), self.spelling
        if symbol := self._symbols.get(self.wildcard or ""):
            mask[np.searchsorted(spelling.offsets, np.flatnonzero(spelling.symbols == symbol), "right") - 1] = True
        return mask

    @cached
    def letter_counts(self) -> I32:
        """Each entry's letters as a reader counts them."""
        if not self._combines:
            return self.lengths
        return np.array([len(letters_of(word)) for word in self.folded_list], np.int32)

    @cached
    def first(self) -> I32:
        """For each entry, the first in its list that folds the same, or SKIPPED if it is too short."""
        first = np.empty(len(self), np.int32)
        if find_first.pays(len(self) * _ENTRY_SECONDS):
            slots = np.full(4 << self.most_entries.bit_length(), -1, np.int32)
            if "folded" in vars(self):
                find_first(self.folded.array, self.folded.offsets, self.starts, slots, first)
            else:
                find_first(self.spelling.symbols.view(np.uint8), 2 * self.spelling.offsets, self.starts, slots, first)
        else:
            folded = self.folded_list
            for start, stop in zip(self.starts[:-1].tolist(), self.starts[1:].tolist(), strict=True):
                seen: dict[str, int] = {}
                first[start:stop] = list(map(seen.setdefault, folded[start:stop], range(start, stop)))
        is_short = self.letter_counts < self.rules.min_length
        if self.rules.spares_listed:
            is_short[: self.listed] = self.letter_counts[: self.listed] == 0
        first[is_short] = SKIPPED
        return first

    @cached
    def wanted(self) -> U8:
        """A mask of the entries that are searched for."""
        wanted: U8 = (self.first == np.arange(len(self), dtype=np.int32)).view(np.uint8)
        return wanted

    @property
    def expected(self) -> U8:
        """The start of that mask: the entries that are missing if they are not found."""
        return self.wanted[: self.listed]

    @property
    def wanted_counts(self) -> I64:
        """How many entries of each list can be missing."""
        return np.diff(offsets_of(self.expected)[np.minimum(self.starts, self.listed)])

    @cached
    def words(self) -> I64:
        """The entries that are searched for."""
        return self.wanted.nonzero()[0]

    @cached
    def word_of(self) -> dict[str, int]:
        return {self.folded_list[word]: word for word in self.words.tolist()}

    @cached
    def shortest(self) -> int:
        return int(self.lengths[self.words].min(initial=self.longest))

    @cached
    def boggle_points(self) -> Array:
        return np.array([0, 0, 0, 1, 1, 2, 3, 5, 11], np.int8)[np.minimum(self.letter_counts, 8)]

    def faults(self) -> dict[int, str]:
        """Why a list cannot be searched for, by the number of the list."""
        faults: dict[int, str] = {}
        # No limit is lower.
        if len(self.spelling.symbols) <= limits.WORD_LETTERS:
            return faults
        sizes = np.diff(self.starts)
        for index in np.flatnonzero(sizes > limits.WORDS).tolist():
            faults[index] = f"the list has {sizes[index]:,} words, past the limit of {limits.WORDS:,}"
        letters = np.diff(self.spelling.offsets[self.starts]) - sizes
        for index in np.flatnonzero(letters > limits.LIST_LETTERS).tolist():
            faults[index] = f"the list has {letters[index]:,} letters, past the limit of {limits.LIST_LETTERS:,}"
        if self.longest > limits.WORD_LETTERS:
            for entry in np.flatnonzero(self.lengths > limits.WORD_LETTERS).tolist():
                faults[int(np.searchsorted(self.starts, entry, "right")) - 1] = (
                    f"the word {excerpt(self.typed[entry])} has {self.lengths[entry]:,} letters, "
                    f"past the limit of {limits.WORD_LETTERS:,}"
                )
        if len(self.alphabet) > limits.DISTINCT_CELLS:
            cause = f"the words are past the limit of {limits.DISTINCT_CELLS:,} different letters"
            faults.update(dict.fromkeys(range(len(sizes)), cause))
        return faults

    def folded_cells(self, batch: Batch) -> tuple[str, ...]:
        """What each of the batch's codes folds to."""
        return fold_ascii_cells(self.rules) + tuple(fold_cell(cell, self.rules) for cell in batch.extra)

    def spell_cells(self, batch: Batch) -> Spelling:
        """Each of the batch's codes in this alphabet. A cell that no word can use is the one symbol 0."""
        known = self._cells
        if known and known[0] == batch.extra:
            return known[1]
        is_common = self.alphabet is LATIN and not batch.extra and not self.wildcard
        if not (spelling := _latin_cells.get(self.rules) if is_common else None):
            spelled = [list(map(self.symbol_of, self.units_of(cell))) for cell in self.folded_cells(batch)]
            spelling = Spelling.of([cell if cell and (self.is_wild or all(cell)) else [0] for cell in spelled])
            if is_common and len(_latin_cells) < _MOST_RULES_KEPT:
                _latin_cells[self.rules] = spelling
        self._cells = batch.extra, spelling
        return spelling

    def has_long_cells(self, batch: Batch) -> bool:
        """Whether some cell may give a word more than one letter."""
        cells = self.spell_cells(batch)
        return len(cells.symbols) > len(cells.lengths)
