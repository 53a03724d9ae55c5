"""Grids in a picture that were typed as lines of text: level rows of as many letters, in columns that wander."""

from __future__ import annotations

from itertools import groupby

import numpy as np

from fastsearch.readers.pages.lattice import Lattice
from fastsearch.support.arrays import Array

_LEAST_SIDE = 6
# In letters: the most that those of a row differ in height, and the widest gap between them.
_LEVEL, _WIDEST_GAP = 0.3, 3
_LIKE_SIZE = 1.5


def uneven_lattices(centres: Array, sizes: Array) -> list[Lattice]:
    if len(sizes) < _LEAST_SIDE**2:
        return []
    size = float(np.median(sizes))
    letters = np.flatnonzero((sizes > size / _LIKE_SIZE) & (sizes < size * _LIKE_SIZE))
    lines = _runs(letters, centres.imag, _LEVEL * size)
    rows = [max(_runs(line, centres.real, _WIDEST_GAP * size), key=len) for line in lines]
    found = []
    for width, group in groupby((row for row in rows if len(row) >= _LEAST_SIDE), len):
        stack = np.array(list(group))
        if len(stack) >= max(_LEAST_SIDE, width / 3) and _is_block(centres[stack], size):
            level = centres[stack].real + 1j * np.median(centres[stack].imag, axis=1, keepdims=True)
            found.append(Lattice(stack, level, size, [], is_shaped=False, is_even=False))
    return found


def _runs(letters: Array, places: Array, gap: float) -> list[Array]:
    """In order of place, cut at each wider gap."""
    letters = letters[np.argsort(places[letters])]
    return np.split(letters, np.flatnonzero(np.diff(places[letters]) > gap) + 1)


def _is_block(centres: Array, size: float) -> bool:
    leading = np.diff(np.median(centres.imag, axis=1))
    return bool(np.ptp(leading) < _LEVEL * size and np.ptp(centres.real.mean(axis=1)) < centres.shape[1] * size / 4)
