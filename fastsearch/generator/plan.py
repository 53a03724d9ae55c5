"""What is to be made from one word list: its words as the kernels take them, and the room that they need."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from fastsearch.generator import builtin
from fastsearch.generator.entries import distinct, named, reverses_among
from fastsearch.generator.feasibility import cells_in, fewest_cells, usable
from fastsearch.generator.letters import Letters, is_turkish
from fastsearch.generator.masks import MOST_CELLS
from fastsearch.generator.request import Request
from fastsearch.puzzle.extras import unpunctuated
from fastsearch.puzzle.model import word_list
from fastsearch.support.errors import InputError, UsageError, excerpt, plural
from fastsearch.support.notes import note
from fastsearch.support.texts import Texts

# The share of a grid that the words take when the size is chosen for them.
_DENSITY = 0.55
_BUILTIN_PICK = 12


def theme_label(title: str | None) -> str:
    """What a message about a theme starts with."""
    return "" if title is None else f"theme {excerpt(title)}: "


class Plan:
    """`words` has the `listed` words and then the bonus words. A puzzle has `pick` of those, and all of these."""

    def __init__(self, words: Iterable[str] | None, request: Request, title: str | None = None) -> None:
        self.request, self.title = request, title
        listed = self._builtin_words() if words is None else self._given_words(word_list(words))
        self.listed = len(listed)
        self.pick = request.pick or (self._builtin_pick(listed) if words is None else self.listed)
        if self.pick > self.listed:
            raise UsageError(f"--pick {self.pick:,} needs more than the {plural(self.listed, 'usable word')} given")
        self.placed = self.pick + len(request.bonus)

        typed = listed | request.bonus
        self.words, self.folded = list(typed.values()), list(typed)
        self.typed = Texts.of(self.words)
        self.letters = Letters(self.folded, request.hidden, is_turkish([*self.words, request.message or ""]))
        self.spelled, self.offsets = self.letters.spell(list(map(self.letters.written, self.words, typed)))
        self.lengths = np.diff(self.offsets)
        self.longest = int(self.lengths.max())
        hidden = self.letters.written(unpunctuated(request.message or ""), request.hidden)
        self.message = self.letters.spell([hidden])[0]
        self.reverse_of = reverses_among(self.folded)
        self._require_room(typed)
        if marked := [word for folded, word in typed.items() if self.letters.has_punctuation(folded)]:
            self._note(f"punctuation takes a cell and is never filler, so it gives away {named(marked)}")

    @property
    def draws(self) -> bool:
        """Whether each puzzle has words of its own."""
        return self.pick < self.listed

    @property
    def typical_letters(self) -> int:
        listed = int(self.offsets[self.listed])
        return listed * self.pick // self.listed + len(self.spelled) - listed

    @property
    def typical_side(self) -> int:
        return math.isqrt(int(self.typical_letters / _DENSITY) + len(self.message)) + 1

    def side_for(self, longest: int) -> int:
        """Of the square that a puzzle with so long a word gets, when no size is given."""
        if mask := self.request.mask:
            return mask.side_for(self.typical_side**2, longest, self.request.codes)
        return max(longest, self.typical_side)

    def _note(self, message: str) -> None:
        note(theme_label(self.title) + message)

    def _given_words(self, words: list[str]) -> dict[str, str]:
        typed = distinct(words, self._note)
        typed = usable(typed, self.request, self.request.pick or len(typed), self._note)
        if offensive := [word for folded, word in typed.items() if folded in self.request.offensive]:
            self._note(f"placed as listed, though on the list of offensive words: {named(offensive)}")
        return typed

    def _builtin_words(self) -> dict[str, str]:
        return usable(distinct(builtin.WORDS, note), self.request, self.request.pick or 1, lambda _: None)

    def _builtin_pick(self, typed: dict[str, str]) -> int:
        request = self.request
        room = (cells_in(request, request.size) - len(request.hidden)) * _DENSITY if request.size else math.inf
        room -= len("".join(request.bonus))
        return max(1, int(min(_BUILTIN_PICK, len(typed), room * len(typed) / len("".join(typed)))))

    def _require_room(self, typed: dict[str, str]) -> None:
        request, size = self.request, self.request.size
        if size is None:
            if self.side_for(self.longest) ** 2 > MOST_CELLS:
                raise InputError(f"the words need a grid past the limit of {MOST_CELLS:,} cells")
            return
        least = int(self.lengths.min()) if self.draws else max(self.longest, fewest_cells(typed, request, size))
        if len(self.message) > (free := cells_in(request, size) - least):
            raise InputError(
                f"the message has {plural(len(self.message), 'letter')}, but the words leave at most "
                f"{plural(max(0, free), 'cell')} free; try a larger --size"
            )
