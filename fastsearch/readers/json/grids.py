"""The grid of a JSON puzzle, in the shape that its other fields state."""

from __future__ import annotations

import re
from typing import Any

from fastsearch.puzzle.cells import LONGEST_SEPARATED_CELL, Grid, row_of, to_grid
from fastsearch.puzzle.geometry import WRAPS
from fastsearch.support.errors import InputError


def grid_of(fields: dict[str, Any]) -> Grid:
    grid = to_grid(_rows_in(fields["grid"]))
    sizes = {name: value for name, value in fields.items() if type(value) is int and value > 0}
    # A width, a height or a size may be a picture's, so they only give a shape to a flat run of cells.
    rows = sizes.get("rows") or sizes.get("height") or sizes.get("size")
    columns = sizes.get("columns") or sizes.get("width") or sizes.get("size")
    if rows and columns and sorted((len(grid), len(grid[0]))) == [1, rows * columns]:
        cells = [cell for row in grid for cell in row]
        return tuple(row_of(cells[start : start + columns]) for start in range(0, len(cells), columns))
    for name, actual in (("rows", len(grid)), ("columns", len(grid[0]))):
        if sizes.get(name, actual) != actual:
            raise InputError(f'"{name}" says {sizes[name]:,}, but the grid has {actual:,}')
    return grid


def _rows_in(grid: Any) -> Any:
    """One line may hold all the rows: "CAT/DOG/PIG"."""
    if isinstance(grid, str) and "\n" not in grid:
        rows = re.split("[/,;| ]+", grid.strip())
        if len(set(map(len, rows))) == 1 and len(rows[0]) >= LONGEST_SEPARATED_CELL and "".join(rows).isalpha():
            return rows
    return grid


def wrap_of(fields: dict[str, Any]) -> str | None:
    wrap = fields.get("wrap", False)
    if isinstance(wrap, bool):
        return "both" if wrap else None
    if not isinstance(wrap, str) or wrap not in WRAPS:
        raise InputError(f'"wrap" must be true, false, or one of {", ".join(WRAPS)}')
    return wrap
