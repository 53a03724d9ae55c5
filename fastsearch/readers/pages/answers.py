"""Recognises answers: an earlier grid again, with only the answers' letters, or whole and without another list."""

from __future__ import annotations

from collections import defaultdict, deque
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fastsearch.puzzle.alphabet import is_filler
from fastsearch.puzzle.model import Puzzle
from fastsearch.readers.pages.content import PageGrid
from fastsearch.readers.pages.page_puzzles import PagePuzzle, ReadPage
from fastsearch.readers.text.names import Name, name_of
from fastsearch.support.arrays import Array

# A grid that is not an exact copy is compared with this many of each size.
_REMEMBERED = 1000
# Rings hide some of the letters in a picture.
_LEAST_AGREEMENT = 0.7
_LONGEST_HEADING = 3


class _Seen(NamedTuple):
    codes: Array
    puzzle: Puzzle
    outlines: int


class SeenPuzzles:
    def __init__(self) -> None:
        self._codes: dict[str, int] = {}
        self._exact: defaultdict[tuple[tuple[int, ...], bytes], list[_Seen]] = defaultdict(list)
        self._by_size: defaultdict[tuple[int, ...], deque[_Seen]] = defaultdict(lambda: deque(maxlen=_REMEMBERED))

    def add(self, grid: PageGrid, puzzle: Puzzle, outlines: int) -> None:
        seen = _Seen(codes := self._coded(grid), puzzle, outlines)
        self._exact[codes.shape, codes.tobytes()].append(seen)
        self._by_size[codes.shape].append(seen)

    def is_answer(self, found: PagePuzzle, page: ReadPage) -> bool:
        codes, is_exact = self._coded(found.grid), found.grid.is_exact
        earlier = self._exact.get((codes.shape, codes.tobytes()), [])
        if not earlier and not (is_exact and codes.all()):
            earlier = self._resembled(codes, is_exact)
            if is_exact or not found.grid.is_legible:
                return bool(earlier)
        return bool(earlier) and (_says_answers(found, page) or any(_repeats(found, page, each) for each in earlier))

    def _coded(self, grid: PageGrid) -> Array:
        return np.array([[self._code(cell) for cell in row] for row in grid.cells], np.int32)

    def _code(self, cell: str) -> int:
        is_blank = is_filler(cell) or not any(map(str.isalnum, cell))
        return 0 if is_blank else self._codes.setdefault(cell.casefold(), len(self._codes) + 1)

    def _resembled(self, codes: Array, is_exact: bool) -> list[_Seen]:
        is_shown = codes != 0
        needed = is_shown.sum() * (1 if is_exact else _LEAST_AGREEMENT)
        like: set[tuple[tuple[int, ...], int]] = set()
        for size, seen in self._by_size.items():
            if size[0] >= codes.shape[0] and size[1] >= codes.shape[1]:
                windows = sliding_window_view(np.stack([each.codes for each in seen]), codes.shape, (1, 2))
                for rows in windows.swapaxes(0, 1):
                    agreed = ((rows == codes) & is_shown).sum(axis=(2, 3)).max(axis=1)
                    like.update((size, int(place)) for place in np.flatnonzero(agreed >= needed))
        return [self._by_size[size][place] for size, place in like]


def _says_answers(found: PagePuzzle, page: ReadPage) -> bool:
    """In a short line above the grid, or in its title."""
    above = (line.text.split() for column in page.columns for line in column if line.box.top < found.grid.box.top)
    headings = [(found.title or "").split(), *(words for words in above if len(words) <= _LONGEST_HEADING)]
    return any(name_of(word) is Name.ANSWERS for words in headings for word in words)


def _repeats(found: PagePuzzle, page: ReadPage, earlier: _Seen) -> bool:
    """Whether its list is the earlier puzzle's again, perhaps with each word's place and some labelled lines."""
    words = list(map(_letters, earlier.puzzle.words or ()))
    lines = [_letters(line.text) for line in found.listed.lines if ":" not in line.text]
    if not words or not lines:
        return True
    text = "".join(_letters(line.text) for column in page.columns for line in column)
    new = sum(not any(word in line or line in word for word in words) for line in lines)
    # Under rings, a part of the list is one that goes on overleaf.
    dropped = sum(word not in text for word in words) if page.outlines <= earlier.outlines else 0
    return new + dropped <= (0 if found.grid.is_exact else len(words) // 2)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
