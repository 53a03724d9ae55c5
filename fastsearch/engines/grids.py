"""A batch's grids, and the steps that the rules allow in them, as kernels take them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fastsearch.kernels import helper
from fastsearch.kernels.bits import at, wide
from fastsearch.kernels.steps import owner
from fastsearch.packed.batch import Batch
from fastsearch.packed.lexicon import Lexicon
from fastsearch.packed.spelling import Spelling
from fastsearch.puzzle.geometry import WRAPS
from fastsearch.puzzle.rules import Rules
from fastsearch.support.arrays import I32, I64, U16


class Shapes(NamedTuple):
    """Where each grid, or each run of like grids, starts in an array, and its size. One more start ends the last."""

    starts: I64
    rows: I32
    columns: I32

    @classmethod
    def of(cls, batch: Batch) -> Shapes:
        return cls(batch.starts, batch.rows, batch.columns)


class Grids(NamedTuple):
    codes: U16
    shapes: Shapes
    # The symbols of each code.
    cells: Spelling

    @classmethod
    def of(cls, batch: Batch, lexicon: Lexicon) -> Grids:
        return cls(np.asarray(batch.cells, np.uint16), Shapes.of(batch), lexicon.spell_cells(batch))


class Moves(NamedTuple):
    # A bit for each direction.
    directions: int
    wraps_rows: bool
    wraps_columns: bool
    bends: bool

    @classmethod
    def of(cls, rules: Rules) -> Moves:
        wraps_rows, wraps_columns = WRAPS[rules.wrap]
        return cls(rules.direction_mask, wraps_rows, wraps_columns, rules.bends)


@helper
def quotient(dividend: int, divisor: int) -> int:
    """Dividing floats is several times quicker, and exact for numbers of this size."""
    return wide(dividend / divisor)


@helper
def locate(shapes: Shapes, position: int) -> tuple[int, int, int]:
    """The grid, row and column at a position. Most batches have one size of grid, so a division finds the grid."""
    starts = shapes.starts
    grid = min(quotient(position - starts[0], max(starts[1] - starts[0], 1)), len(starts) - 2)
    if not starts[at(grid)] <= position < starts[at(grid + 1)]:
        grid = owner(starts, position)
    cell, width = position - starts[at(grid)], wide(shapes.columns[at(grid)])
    row = quotient(cell, width)
    return grid, row, cell - row * width
