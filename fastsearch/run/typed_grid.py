"""A grid typed on one line, with a slash between its rows. Between packed rows, any separator will do."""

from __future__ import annotations

import re
from math import isqrt

from fastsearch.puzzle.cells import SEPARATORS, Grid, are_cells, reshaped, to_grid
from fastsearch.puzzle.model import Puzzle, checked_puzzle
from fastsearch.support.errors import InputError, plural
from fastsearch.support.notes import note

_SMALLEST_BOARD = 3


def typed_puzzle(text: str, size: tuple[int, int] | None, boggle: bool) -> Puzzle:
    """`size` gives a shape to a grid of one row."""
    # A die shows Qu, and a lone Q is read as that.
    rows = (text.replace("Qu", "Q") if boggle else text).strip("/\n").replace("\n", "/").split("/")
    parts = list(filter(None, re.split(f"[{SEPARATORS}]", rows[0])))
    rows = parts if len(rows) == 1 and parts and not are_cells(parts) else rows
    try:
        grid = to_grid([row.strip() for row in rows])
        cells = len(grid) * len(grid[0])
        if boggle and not size and len(grid) == 1 and (side := isqrt(cells)) >= _SMALLEST_BOARD and side**2 == cells:
            note(f"--grid: this line is read as a board of {side} x {side}")
            size = side, side
        puzzle = checked_puzzle(_with_size(grid, *size) if size else grid, "--grid")
    except InputError as error:
        raise InputError(error.cause, "--grid") from None
    puzzle.id = "grid#1"
    return puzzle


def _with_size(grid: Grid, rows: int, columns: int) -> Grid:
    if (cells := sum(map(len, grid))) != rows * columns:
        raise InputError(f"it has {plural(cells, 'cell')}, but --reshape asks for {rows * columns:,}")
    return reshaped(grid, columns)
