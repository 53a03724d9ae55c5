"""Text as the kernels' letters, and back.

A letter is what one cell holds. Its number is even, or odd for the dotless i of Turkish: that counts as the
same letter in a search, but is written differently, so it never shares a cell with a dotted one.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

import numpy as np

from fastsearch.generator.filler import common_letters, filler_among, script_of
from fastsearch.generator.kernels.filling import NEVER_FILLER, SCRIPT_TABLE, UNUSUAL, USUAL, Alphabet
from fastsearch.puzzle.alphabet import fold_cell, fold_word, letters_of, may_combine
from fastsearch.puzzle.rules import Rules
from fastsearch.support import limits
from fastsearch.support.arrays import I32, I64, Array, offsets_of
from fastsearch.support.caching import cached
from fastsearch.support.errors import UsageError

FOLDING = Rules.of()
_DOTLESS = "ı"


class Letters:
    """The letters of some folded words and a message, and of the `filler`: by default, one that suits them.

    In a list that `is_english`, the accented letters of borrowed words are not filler.
    """

    def __init__(
        self, words: Iterable[str], message: str, turkish: bool, filler: str = "", is_english: bool = False
    ) -> None:
        self.turkish = turkish
        texts = [*words, message]
        joined = "".join(texts)
        uses = Counter(chain.from_iterable(map(letters_of, texts)) if may_combine(joined) else joined)
        used = sorted(uses)
        self._scripts: Mapping[str, Mapping[str, float]]
        if filler:
            self._scripts = {"": Counter(letters_of(filler))}
            suitable = list(self._scripts[""])
        else:
            by_script = defaultdict(list)
            suitable = sorted(filler_among(uses, is_english))
            for letter in suitable:
                by_script[script_of(letter)].append(letter)
            self._scripts = {script: common_letters(script, own) for script, own in by_script.items()}
        self.never_filler = set(used).difference(suitable)
        every = list(dict.fromkeys(chain(used, *self._scripts.values(), "i" * turkish)))
        if len(every) > limits.DISTINCT_CELLS - 256:
            raise UsageError(f"the words are past the limit of {limits.DISTINCT_CELLS:,} different letters")
        self._number = {letter: 2 * place for place, letter in enumerate(every, 1)}
        if turkish:
            self._number[_DOTLESS] = self._number["i"] + 1
        self.small = [""] * (2 * len(every) + 2)
        for letter, number in self._number.items():
            self.small[number] = letter
        self.capital = list(map(self._capital_of, self.small))

    def _capital_of(self, letter: str) -> str:
        if self.turkish and letter in ("i", _DOTLESS):
            return "İ" if letter == "i" else "I"
        capital = letter.upper()
        return capital if len(letters_of(capital)) == 1 and fold_cell(capital, FOLDING) == letter else letter

    def written(self, typed: str, folded: str) -> str:
        """A folded word with its dotless i's put back."""
        if not self.turkish:
            return folded
        # In Turkish a capital I is dotless too.
        parts = typed.replace("I\u0307", "İ").replace("I", _DOTLESS).split(_DOTLESS)
        written = _DOTLESS.join(fold_word(part, FOLDING) for part in parts)
        marks_stand_alone = len(written) == len(folded) and self.can_spell(written)
        return written if marks_stand_alone else folded

    def can_spell(self, folded: str) -> bool:
        return all(map(self._number.__contains__, letters_of(folded)))

    def spell(self, folded: Sequence[str]) -> tuple[I32, I64]:
        """The texts' letters end to end, and where each text starts."""
        split = list(map(letters_of, folded))
        offsets = offsets_of(np.fromiter(map(len, split), np.int64, len(split)))
        numbers = map(self._number.__getitem__, chain.from_iterable(split))
        return np.fromiter(numbers, np.int32, offsets[-1]), offsets

    @cached
    def alphabet(self) -> Alphabet:
        tables = []
        for weights in self._scripts.values():
            # Whole numbers, so that no machine's rounding can change a seed's puzzle.
            edges = np.cumsum([round(1000 * weight) for weight in weights.values()])
            places = np.searchsorted(edges * SCRIPT_TABLE, np.arange(SCRIPT_TABLE) * edges[-1], "right")
            tables.append(np.array([self._number[letter] for letter in weights], np.int32)[places])
        start_of = {script: SCRIPT_TABLE * place for place, script in enumerate(self._scripts)}
        starts = np.array([start_of.get(script_of(letter), 0) if letter else 0 for letter in self.small])
        roles = np.full(len(self.small), UNUSUAL, np.uint8)
        roles[np.concatenate(tables)] = USUAL
        roles[[self._number[letter] for letter in self.never_filler]] = NEVER_FILLER
        return Alphabet(starts.astype(np.int32), roles, np.concatenate(tables))

    @cached
    def codes(self) -> tuple[Array, tuple[str, ...]]:
        """Each letter's code in a batch, and the batch's `extra`."""
        extra = tuple(text for text in self.capital if text and not (len(text) == 1 and text.isascii()))
        code_of = {text: code for code, text in enumerate(extra, 128)}
        codes = [code_of.get(text) or ord(text or "\0") for text in self.capital]
        return np.array(codes, np.uint8 if len(extra) <= 128 else np.uint16), extra

    @cached
    def packs(self) -> bool:
        """Whether any row of these letters, written as one string, reads back as the same cells."""
        joined = "".join(self.capital)
        return joined.isalnum() and not may_combine(joined)


def is_turkish(texts: Iterable[str]) -> bool:
    joined = "".join(texts)
    return _DOTLESS in joined or "İ" in joined
