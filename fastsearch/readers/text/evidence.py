"""The score: how unlikely it is that a grid holds some words by chance."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, lru_cache
from itertools import islice
from math import log2

from fastsearch.puzzle.alphabet import fold_cell, fold_word
from fastsearch.puzzle.cells import Grid
from fastsearch.puzzle.rules import Rules
from fastsearch.support.caching import cached

# Letters in text are about as varied as this many equally likely ones.
_LETTERS = 18
# In bits: what an absent word costs, what a path costs that the rules do not ask for, and the least that counts.
_ABSENT, _UNASKED, _TELLING = 1.5, 5.0, 3.0
# More than chance gives a short list; and what an unlikely reading needs, such as a sentence as a list.
SOME_BITS, STRONG_BITS = 6, 20
_MOST_WORDS = 200
# Nothing else looks like a larger grid, and nearly any short word lies in it.
_MOST_CELLS = 1 << 18
_PRIVATE_USE = 0xF0000


def evidence_for(grid: Grid, words: Iterable[str], rules: Rules) -> float:
    """The bits that the words which lie in the grid are worth together."""
    return _recent(grid, rules).bits(words, absent=0)


@cache
def _lenient(rules: Rules) -> Rules:
    return replace(rules, exact=False, ignore_accents=True)


class Evidence:
    """A grid to look words up in. It only weighs readings, so it may be loose where the engines are exact."""

    def __init__(self, grid: Grid, rules: Rules) -> None:
        self._height, self._width = len(grid), len(grid[0]) if grid else 0
        self._cells = self._height * self._width
        self._grid = grid if self._cells <= _MOST_CELLS else ()
        self._rules = _lenient(rules)
        # A cell of several letters is one character here.
        self._long_cells: dict[str, str] = {}

    def score(self, entries: Iterable[str]) -> float:
        """The bits of a list as a whole, or 0 if chance explains them."""
        bits = self.bits(entries, _ABSENT)
        return bits if bits >= _TELLING else 0.0

    def holds(self, entry: str) -> bool:
        word = self._fold(entry)
        return bool(self._grid and word) and self._is_straight(word)

    def bits(self, entries: Iterable[str], absent: float) -> float:
        """Under the kind of path that explains the entries best."""
        if not self._grid:
            return 0.0
        words = dict.fromkeys(map(self._fold, islice(entries, _MOST_WORDS)))
        words.pop("", None)
        if 2 * len(repeated := words.keys() & self._rows) >= max(len(set(self._rows)), 3):
            # The same grid again is no list.
            words = dict.fromkeys(word for word in words if word not in repeated)
        straight = list(filter(self._is_straight, words))
        bits = sum(self._worth(word, 0) for word in straight)
        others = [word for word in words if word not in straight]
        best = bits - absent * len(others)
        if len(others) < len(straight) or not others:
            return best
        paths: list[tuple[Callable[[str], bool], int, bool]] = [
            (self._wraps, 0, self._rules.wrap != "none"),
            (self._bends, 1, self._rules.bends),
        ]
        for lies, turns, is_asked in paths:
            more = sum(self._worth(word, turns) if lies(word) else -absent for word in others)
            best = max(best, bits + more - (0 if is_asked else _UNASKED))
        return best

    def _fold(self, entry: str) -> str:
        is_plain = entry.isascii() and entry.isalpha() and not self._rules.same
        return entry.lower() if is_plain else fold_word(entry, self._rules)

    def _worth(self, word: str, turns: int) -> float:
        """A straight word chooses among eight directions once, and a bending one at each step."""
        choices = len(word) - 1 if turns else 1
        letters = min(len(word), 2 * len(set(word)) - 1)
        return max(0.0, letters * self._letter_bits - log2(self._cells) - 3 * choices)

    @cached
    def _letter_bits(self) -> float:
        return log2(min(_LETTERS, len(set(self._text))) if self._cells > 3 * _LETTERS else _LETTERS)

    @cached
    def _rows(self) -> list[str]:
        if not self._rules.boggle and not self._rules.same and all(isinstance(row, str) for row in self._grid):
            rows = fold_cell("\n".join(map(str, self._grid)), self._rules).split("\n")
            if all(len(row) == self._width for row in rows):
                return rows
        character = cache(self._character)
        return ["".join(map(character, row)) for row in self._grid]

    def _character(self, cell: str) -> str:
        folded = fold_cell(cell, self._rules) or " "
        if len(folded) == 1:
            return folded
        return self._long_cells.setdefault(folded, chr(_PRIVATE_USE + len(self._long_cells) % 0xFFFE))

    def _spellings(self, word: str) -> set[str]:
        joined = word
        for cell in sorted(self._long_cells, key=len, reverse=True):
            joined = joined.replace(cell, self._long_cells[cell])
        return {word, joined}

    @cached
    def _text(self) -> str:
        return "\n".join(self._rows)

    @cached
    def _lines(self) -> str:
        return _lines_of(self._text, self._width)

    @cached
    def _wrapped_lines(self) -> str:
        return _lines_of("\n".join([row * 2 for row in self._rows] * 2), 2 * self._width)

    def _is_straight(self, word: str) -> bool:
        return self._is_in(self._lines, word)

    def _wraps(self, word: str) -> bool:
        return self._is_in(self._wrapped_lines, word)

    def _is_in(self, lines: str, word: str) -> bool:
        if self._long_cells:
            return any(way in lines or way[::-1] in lines for way in self._spellings(word))
        return word in lines or word[::-1] in lines

    @cached
    def _places(self) -> dict[str, int]:
        """Each letter's cells as the bits of one number. In a large grid every word bends somewhere."""
        places: dict[str, int] = {}
        for place, letter in enumerate(self._text if self._cells <= 2500 else ""):
            places[letter] = places.get(letter, 0) | 1 << place
        return places

    def _bends(self, word: str) -> bool:
        """Whether each letter touches the last, though perhaps on a cell used before."""
        places, down = self._places, self._width + 1
        for spelling in self._spellings(word):
            reached = places.get(spelling[0], 0)
            for letter in spelling[1:]:
                if not reached:
                    break
                sideways = reached << 1 | reached >> 1
                band = reached | sideways
                reached = (sideways | band << down | band >> down) & places.get(letter, 0)
            if reached:
                return True
        return False


_recent = lru_cache(4)(Evidence)


def _lines_of(rows: str, width: int) -> str:
    """The rows, diagonals and columns. The line break after each row ends a diagonal too."""
    strides = (width, width + 1, width + 2)
    return "\n".join([rows, *(rows[start::stride] for stride in strides for start in range(stride))])
