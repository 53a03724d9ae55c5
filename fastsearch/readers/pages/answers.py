"""Recognises answer pages: grids that repeat an earlier one, whole or with only the answers' letters."""

from __future__ import annotations

from collections import defaultdict, deque

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fastsearch.puzzle.alphabet import is_filler
from fastsearch.readers.pages.content import PageGrid
from fastsearch.support.arrays import Array

# A grid that is not an exact copy is compared with this many of each size.
_REMEMBERED = 1000
# Rings hide some of the letters in a picture.
_LEAST_AGREEMENT = 0.7


class SeenGrids:
    def __init__(self) -> None:
        self._codes: dict[str, int] = {}
        self._exact: set[tuple[tuple[int, ...], bytes]] = set()
        self._by_size: defaultdict[tuple[int, ...], deque[Array]] = defaultdict(lambda: deque(maxlen=_REMEMBERED))

    def is_repeat(self, grid: PageGrid) -> bool:
        """A grid that is not one is remembered."""
        codes = np.array([[self._code(cell) for cell in row] for row in grid.cells], np.int32)
        key = codes.shape, codes.tobytes()
        if key in self._exact or (not (grid.is_exact and codes.all()) and self._resembles(codes, grid.is_exact)):
            return True
        if grid.is_legible:
            self._exact.add(key)
            self._by_size[codes.shape].append(codes)
        return False

    def _code(self, cell: str) -> int:
        is_blank = is_filler(cell) or not any(map(str.isalnum, cell))
        return 0 if is_blank else self._codes.setdefault(cell.casefold(), len(self._codes) + 1)

    def _resembles(self, codes: Array, is_exact: bool) -> bool:
        is_shown = codes != 0
        needed = is_shown.sum() * (1 if is_exact else _LEAST_AGREEMENT)
        for size, grids in self._by_size.items():
            if size[0] >= codes.shape[0] and size[1] >= codes.shape[1]:
                for rows in sliding_window_view(np.stack(grids), codes.shape, (1, 2)).swapaxes(0, 1):
                    if ((rows == codes) & is_shown).sum(axis=(2, 3)).max() >= needed:
                        return True
        return False
