"""The shapes of grids: which cells of a rectangle are letters, and which are holes."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from fastsearch.puzzle.geometry import STEPS
from fastsearch.support.arrays import Array
from fastsearch.support.errors import InputError, UsageError, excerpt

MOST_CELLS = 25_000_000
# A name, a file, or the rows of a picture.
MaskLike: TypeAlias = str | os.PathLike[str] | Sequence[str]


def _heart(x: Array, y: Array) -> Array:
    lobes = np.hypot(abs(x) - 0.48, y + 0.48) / 0.53
    body = np.maximum.reduce([1 + abs(x) - 0.79 * (1 - y), abs(x) + 0.1, 0.5 - y])
    level: Array = np.minimum(lobes, body)
    return level


def _star(x: Array, y: Array) -> Array:
    """Its points are blunter than a pentagram's, to have room for words."""
    across, up, sector, notch = 0.95 * x, 0.095 - 0.905 * y, math.pi / 5, 0.46
    from_point = abs((np.arctan2(across, up) + sector) % (2 * sector) - sector)
    slope = (1 - notch * math.cos(sector)) / (notch * math.sin(sector))
    level: Array = np.hypot(across, up) * (np.cos(from_point) + slope * np.sin(from_point)) / 1.04
    return level


# Each is at most 1 inside its shape, where x and y run from -1 to 1 across the grid and down it.
SHAPES: dict[str, Callable[[Array, Array], Array]] = {
    "circle": np.hypot,
    "diamond": lambda x, y: abs(x) + abs(y),
    "heart": _heart,
    "star": _star,
    "triangle": lambda x, y: abs(x) + (1 - y) / 2,
}


class Mask:
    """A named shape takes any size. A picture has a `size` of its own, and is stretched to any other."""

    def __init__(self, mask: MaskLike, encoding: str | None = None) -> None:
        self.size: tuple[int, int] | None = None
        if isinstance(mask, str) and mask.lower() in SHAPES:
            self.name, self._level = f"a {mask.lower()}", SHAPES[mask.lower()]
        else:
            self.name, self._picture = "a mask", _picture(mask, encoding)
            self.size = self._picture.shape
        self.cells = lru_cache(maxsize=64)(self._cells)
        self.reach = lru_cache(maxsize=256)(self._reach)

    def _cells(self, rows: int, columns: int) -> Array:
        """True for each cell that holds a letter."""
        y, x = ((np.arange(side) + 0.5) / side for side in (rows, columns))
        if self.size:
            stretched: Array = self._picture[np.ix_((y * self.size[0]).astype(int), (x * self.size[1]).astype(int))]
            return stretched
        # Rounding keeps a shape symmetrical, and the same on every machine.
        level = self._level(*np.meshgrid(2 * x - 1, 2 * y - 1)).round(6)
        # A tip that falls between the middles of cells still gets one, so the shape touches every edge.
        cells: Array = (level <= 1) | (level == level.min(axis=0)) | (level == level.min(axis=1, keepdims=True))
        return cells

    def _reach(self, rows: int, columns: int, direction: int) -> int:
        """The longest line of cells in a direction."""
        cells, (down, right) = self.cells(rows, columns), STEPS[direction]
        lines, sideways = (cells, down * right) if down else (cells.T, 0)
        runs, longest = np.zeros(lines.shape[1] + 2, int), 0
        for line in lines:
            runs[1:-1] = (runs[1 - sideways : len(runs) - 1 - sideways] + 1) * line
            longest = max(longest, int(runs.max()))
        return longest

    def side_for(self, cells: int, letters: int, directions: Sequence[int]) -> int:
        """Of the first square in which the shape has that many cells, and a line for that many letters."""
        side = max(letters, math.isqrt(cells))
        while side**2 < MOST_CELLS and (
            self.cells(side, side).sum() < cells or max(self.reach(side, side, way) for way in directions) < letters
        ):
            side += 1 + side // 32
        return side


def _picture(mask: MaskLike, encoding: str | None) -> Array:
    name = None
    if not isinstance(mask, str | os.PathLike):
        lines = list(mask)
    elif (name := os.fspath(mask)) != "-" and not os.path.exists(name):  # noqa: PTH110
        raise UsageError(f"--mask: {excerpt(name)} is neither a file nor one of {', '.join(SHAPES)}")
    else:
        from fastsearch.generator.sources import lines_in

        lines = lines_in(name, encoding)
    drawn = [number for number, line in enumerate(lines) if line.strip()]
    rows = _cells_of([line.rstrip("\r\n ") for line in lines[drawn[0] : drawn[-1] + 1]]) if drawn else []
    width = max(map(len, rows), default=0)
    if len(rows) * width > MOST_CELLS:
        raise InputError(f"the mask is past the limit of {MOST_CELLS:,} cells", name)
    picture = np.zeros((len(rows), width), bool)
    for cells, row in zip(picture, rows, strict=True):
        cells[: len(row)] = [cell.strip() == "#" for cell in row]
    if not picture.any():
        raise InputError("the mask has no cells; draw each as #", name)
    return picture


def _cells_of(lines: list[str]) -> list[Sequence[str]]:
    """A picture may be packed, saved from a spreadsheet, or spaced out to look square."""
    for separator in "\t,;":
        if all(separator in line for line in lines):
            return [line.split(separator) for line in lines]
    is_spaced = not any(line[1::2].strip() for line in lines)
    return [line[::2] if is_spaced else line for line in lines]
