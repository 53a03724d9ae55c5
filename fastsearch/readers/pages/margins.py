"""Lines at a grid's edge that keep its pattern but are not part of it."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from fastsearch.support.arrays import Array

EDGES = np.s_[0], np.s_[-1], np.s_[:, 0], np.s_[:, -1]


def inside_labels(cells: Array) -> tuple[slice, slice]:
    """The rows and columns of a grid of letters, without those that number them. An empty cell is ""."""
    is_lettered = min(cells.shape) > 3 and all(map(str.isalpha, filter(None, cells[1:-1, 1:-1].flat)))
    top, bottom, left, right = (int(is_lettered and _are_labels(cells[edge])) for edge in EDGES)
    return slice(top, cells.shape[0] - bottom), slice(left, cells.shape[1] - right)


def _are_labels(line: Array) -> bool:
    """Numbers; or the alphabet in order, beside the empty corner where two lines of labels meet."""
    labels = [cell.rstrip(".:") for cell in line if cell]
    is_alphabet = all(len(a) == len(b) == 1 and ord(b) == ord(a) + 1 for a, b in pairwise(line[1:-1]))
    is_whole = len(labels) >= max(3, len(line) - 2)
    return is_whole and (all(map(str.isdigit, labels)) or (is_alphabet and not line[0].isalpha()))


def title_letters(cells: Array) -> int:
    """Those of a first row that alone has gaps: it is a title, spaced like the grid."""
    is_filled = cells != ""
    return int(is_filled[0].sum()) if len(cells) > 3 and is_filled[1:].all() and (~is_filled[0]).sum() > 1 else 0
