"""What a word with wildcards turns out to spell."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from fastsearch.packed.batch import Batch
from fastsearch.puzzle.alphabet import fold_cell, fold_word, letters_of
from fastsearch.puzzle.geometry import Cell
from fastsearch.puzzle.rules import Rules


class Speller:
    def __init__(self, batch: Batch, rules: Rules) -> None:
        self._batch, self._texts = batch, batch.cell_texts
        self._rules, self._wildcard = rules, fold_word(rules.wildcard or "", rules)
        self._gaps_in, self._letters_in = lru_cache(1 << 12)(self._gaps), lru_cache(None)(self._letters)

    def spell(self, word: str, puzzle: int, path: Iterable[Cell]) -> str:
        """The word in capitals, with each wildcard filled in from the cells that it lies on."""
        letters, gaps = self._gaps_in(word)
        if not gaps:
            return word.upper()
        cells, start, width = self._batch.cells, self._batch.starts.item(puzzle), self._batch.columns.item(puzzle)
        codes = (cells.item(start + row * width + column) for row, column in path)
        spelled, given = list(letters), [letter for code in codes for letter in self._letters_in(code)]
        for typed, folded in gaps:
            spelled[typed] = given[folded]
        return "".join(spelled).upper()

    def _gaps(self, word: str) -> tuple[Iterable[str], list[tuple[int, int]]]:
        """The word's letters, and the place of each wildcard among them and among those of the folded word."""
        letters, folded = letters_of(word), letters_of(fold_word(word, self._rules))
        typed = (place for place, letter in enumerate(letters) if fold_word(letter, self._rules) == self._wildcard)
        places = (place for place, letter in enumerate(folded) if letter == self._wildcard)
        return letters, list(zip(typed, places, strict=False))

    def _letters(self, code: int) -> Iterable[str]:
        """A cell of one letter keeps its accent, though folding may drop it."""
        folded = letters_of(fold_cell(self._texts[code], self._rules))
        return [self._texts[code]] if len(folded) == 1 else folded
