"""Lines at a grid's edge that keep its pattern but are not part of it."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from fastsearch.support.arrays import Array


def without_margins(cells: list[list[str]], centres: Array) -> tuple[list[list[str]], Array, int]:
    """Without the rows' and columns' labels, or a title spaced like a row; and the number of that title's letters."""
    grid = np.array(cells, object)
    if min(grid.shape) > 3 and all(map(str.isalpha, filter(None, grid[1:-1, 1:-1].flat))):
        top, bottom, left, right = map(_are_labels, (grid[0], grid[-1], grid[:, 0], grid[:, -1]))
        inside = slice(top, len(grid) - bottom), slice(left, grid.shape[1] - right)
        grid, centres = grid[inside], centres[inside]
    is_filled = grid != ""
    if len(grid) > 3 and is_filled[1:].all() and (~is_filled[0]).sum() > 1:
        return grid[1:].tolist(), centres[1:], int(is_filled[0].sum())
    return grid.tolist(), centres, 0


def _are_labels(line: Array) -> bool:
    """Numbers; or the alphabet in order, beside the empty corner where two lines of labels meet."""
    labels = [cell.rstrip(".:") for cell in line if cell]
    is_alphabet = all(len(a) == len(b) == 1 and ord(b) == ord(a) + 1 for a, b in pairwise(labels))
    is_whole = len(labels) >= max(3, len(line) - 2)
    return is_whole and (all(map(str.isdigit, labels)) or (is_alphabet and not line[0]))
