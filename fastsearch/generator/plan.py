"""What is to be made from one word list: its words as the kernels take them, and the room that they need."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from fastsearch.generator import builtin
from fastsearch.generator.entries import distinct, named, reverses_among
from fastsearch.generator.feasibility import cells_in, fewest_cells, usable
from fastsearch.generator.filler import script_of
from fastsearch.generator.letters import Letters, is_turkish
from fastsearch.generator.masks import MOST_CELLS
from fastsearch.generator.request import Request
from fastsearch.puzzle.alphabet import letters_of
from fastsearch.puzzle.extras import unpunctuated
from fastsearch.puzzle.languages import is_english, languages_of
from fastsearch.puzzle.model import word_list
from fastsearch.puzzle.offensive import without_offensive
from fastsearch.support.caching import cached
from fastsearch.support.errors import InputError, UsageError, excerpt, plural
from fastsearch.support.notes import note
from fastsearch.support.texts import Texts

# The share of a grid that the words take when the size is chosen for them.
_DENSITY = 0.55
_BUILTIN_PICK = 12
# Cells. Each gives about three bits of chance, so that no book of any size would meet a grid twice.
_ENOUGH_FILLER = 40
# The words by which a long list's language is told.
_SAMPLE = 500


def theme_label(title: str | None) -> str:
    """What a message about a theme starts with."""
    return "" if title is None else f"theme {excerpt(title)}: "


class Plan:
    """`words` has the `listed` words and then the bonus words. A puzzle has `pick` of those, and all of these."""

    def __init__(self, words: Iterable[str] | None, request: Request, title: str | None = None) -> None:
        given = builtin.WORDS if words is None else word_list(words)
        self.request, self.title = request.for_words(given), title
        self._sample = given[:: len(given) // _SAMPLE + 1]
        listed = self._builtin_words() if words is None else self._given_words(given)
        self.listed = len(listed)
        self.pick = request.pick or (self._builtin_pick(listed) if words is None else self.listed)
        if self.pick > self.listed:
            raise UsageError(f"--pick {self.pick:,} needs more than the {plural(self.listed, 'usable word')} given")
        self.placed = self.pick + len(request.bonus)

        typed = listed | request.bonus
        self.words, self.folded = list(typed.values()), list(typed)
        self.typed = Texts.of(self.words)
        turkish = not request.rules.ignore_accents and is_turkish([*self.words, request.message or ""])
        self.letters = Letters(self.folded, request.hidden, turkish, request.filler, self._borrows_accents())
        self.spelled, self.offsets = self.letters.spell(list(map(self.letters.written, self.words, typed)))
        self.lengths = np.diff(self.offsets)
        self.longest = int(self.lengths.max())
        hidden = self.letters.written(unpunctuated(request.message or ""), request.hidden)
        self.message = self.letters.spell([hidden])[0]
        self.reverse_of = reverses_among(self.folded)
        self._require_room(typed)
        self._vet_filler(typed)

    @cached
    def languages(self) -> frozenset[str]:
        """Those whose offensive words count, besides English."""
        return self.request.languages | languages_of(self._sample)

    @property
    def draws(self) -> bool:
        """Whether each puzzle has words of its own."""
        return self.pick < self.listed

    @property
    def may_repeat(self) -> bool:
        """Whether so little is left to chance that two grids could be the same."""
        request = self.request
        cells = cells_in(request, request.size) if request.size else self.typical_side**2
        free = cells - len(self.message) - self.typical_letters
        return free < _ENOUGH_FILLER or bool(request.filler) or any(len(word) == 1 for word in request.ban)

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
        request = self.request
        typed = distinct(words, request.rules, self._note)
        decent = set(without_offensive(typed.values(), self.languages) if request.clean else typed.values())
        offensive = [word for word in typed.values() if word not in decent]
        if offensive and request.pick:
            self._note(f"never drawn: {plural(len(offensive), 'offensive word')}; --no-clean draws from the whole list")
            typed = {folded: word for folded, word in typed.items() if word in decent}
        elif offensive:
            self._note(f"placed as listed, though on the list of offensive words: {named(offensive)}")
        return usable(typed, request, request.pick or len(typed), self._note)

    def _builtin_words(self) -> dict[str, str]:
        return usable({word: word for word in builtin.WORDS}, self.request, self.request.pick or 1, lambda _: None)

    def _borrows_accents(self) -> bool:
        """Whether any accents belong to a few foreign words, and not to the list's own alphabet."""
        if "".join([*self.folded, self.request.hidden]).isascii() or self.request.languages - {"en"}:
            return False
        return bool(self.request.languages) or len(self._sample) < 3 or is_english(" ".join(self._sample).split())

    def _vet_filler(self, typed: dict[str, str]) -> None:
        if filler := self.request.filler:
            used = "".join(typed)
            odd = [mark for mark in letters_of(filler) if not mark[0].isalpha() and mark not in used]
            if odd and 3 * sum(map(str.isalpha, used)) > len(used):
                raise UsageError(f"--filler: {excerpt(odd[0])} is not a letter, and no word has it")
            return
        never = self.letters.never_filler
        punctuation = {mark for mark in never if not mark[0].isalnum()}
        accented = {mark for mark in never if script_of(mark) == "LATIN"}
        for marks, cause in (
            (punctuation, "punctuation takes a cell and is never filler, so it gives away"),
            (accented, "an English list gets no accents as filler (--ignore-accents drops them), so they give away"),
        ):
            if marks and (words := [word for key, word in typed.items() if not marks.isdisjoint(letters_of(key))]):
                self._note(f"{cause} {named(words)}")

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
