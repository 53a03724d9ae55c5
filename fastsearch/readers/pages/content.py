"""What is read from one page, whether from its text or from its pixels."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from fastsearch.puzzle.cells import Grid, row_of
from fastsearch.puzzle.geometry import Cell
from fastsearch.support.arrays import Array

# A picture with a greater share of its cells in doubt is not read at all.
_MOST_DOUBT = 0.12
MOST_READINGS = 32
# In widths of an average letter: more than a space between words, even a typewriter's.
WIDE_SPACE = 1.4


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, boxes: Iterable[Box]) -> Box:
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @classmethod
    def of_points(cls, points: Array) -> Box:
        return cls(*map(float, (points.real.min(), points.imag.min(), points.real.max(), points.imag.max())))

    @classmethod
    def of_cells(cls, centres: Array) -> Box:
        """Around the cells that have these middles."""
        half = (centres[1, 1] - centres[0, 0]) / 2
        return cls.of_points(np.concatenate([centres - half, centres + half]))

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> complex:
        return complex(self.left + self.right, self.top + self.bottom) / 2

    @property
    def corners(self) -> list[complex]:
        return [complex(x, y) for x in (self.left, self.right) for y in (self.top, self.bottom)]

    def turned(self, turn: complex) -> Box:
        return Box.of_points(np.array(self.corners) * turn)

    def gaps(self, other: Box) -> tuple[float, float]:
        """The room between two boxes, across and down. It is negative where they overlap."""
        return (
            max(self.left, other.left) - min(self.right, other.right),
            max(self.top, other.top) - min(self.bottom, other.bottom),
        )


class Text(NamedTuple):
    """A character, a word or a phrase. Those of one `style` have one font. `others` are less likely readings.

    A picture names no fonts: its phrases have a measured `size` of letter and width of `stroke`, and their `words`.
    """

    text: str
    box: Box
    style: str = ""
    is_doubtful: bool = False
    others: tuple[str, ...] = ()
    size: float = 0
    stroke: float = 0
    words: tuple[Text, ...] = ()


@dataclass(eq=False)
class PageGrid:
    """A hole is "". `is_exact` says that the cells are the file's own text, not recognised."""

    cells: list[list[str]]
    box: Box
    # The cells' middles in the page's picture.
    centres: Array
    is_exact: bool
    doubtful: list[Cell] = field(default_factory=list)
    letters_outside: int = 0
    is_shape_unsure: bool = False

    @property
    def rows(self) -> Grid:
        return tuple(map(row_of, self.cells))

    @property
    def letters(self) -> int:
        return sum(bool(cell) for row in self.cells for cell in row)

    @property
    def is_legible(self) -> bool:
        return self.is_exact or len(self.doubtful) <= _MOST_DOUBT * self.letters


@dataclass(eq=False)
class Page:
    """The boxes of the grids and the phrases share one upright frame."""

    grids: list[PageGrid]
    phrases: list[Text]
