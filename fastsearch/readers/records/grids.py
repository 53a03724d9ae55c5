"""The grid of a record, in the shape that its other fields state."""

from __future__ import annotations

import re
from typing import Any

from fastsearch.puzzle.cells import LONGEST_SEPARATED_CELL, Grid, reshaped, to_grid
from fastsearch.puzzle.geometry import WRAPS
from fastsearch.readers.records.roles import Record
from fastsearch.support.errors import InputError
from fastsearch.support.json_values import unquoted

# The sizes that must agree with the grid. A width, a height or a size may be a picture's.
STATED_SIZES = {"rows": "rows", "columns": "columns", "cols": "columns"}


def grid_of(value: Any, record: Record, reshape: tuple[int, int] | None = None) -> Grid:
    grid = to_grid(_letters_in(_rows_in(unquoted(value))))
    sizes = {
        STATED_SIZES.get(name.lower(), name.lower()): size for name, field in record.items() if (size := size_in(field))
    }
    rows = sizes.get("rows") or sizes.get("height") or sizes.get("size")
    columns = sizes.get("columns") or sizes.get("width") or sizes.get("size")
    rows, columns = reshape or (rows, columns)
    if rows and columns and sorted((len(grid), len(grid[0]))) == [1, rows * columns]:
        return reshaped(grid, columns)
    if reshape and (len(grid), len(grid[0])) != reshape:
        raise InputError(f"--reshape says {rows} x {columns}, but the grid is {len(grid):,} x {len(grid[0]):,}")
    for name, actual in (("rows", len(grid)), ("columns", len(grid[0]))):
        if sizes.get(name, actual) != actual:
            raise InputError(f'"{name}" says {sizes[name]:,}, but the grid has {actual:,}')
    return grid


def size_in(value: Any) -> int | None:
    if isinstance(value, str) and value.isdecimal() and len(value) < 10:
        value = int(value)
    return value if type(value) is int and value > 0 else None


def lines_in(text: str) -> str:
    """A grid's text with a line for each row. Where it has no line breaks, slashes separate the rows."""
    return text.replace("\r\n", "\n").strip("\n") if "\n" in text else text.replace("/", "\n")


def _rows_in(grid: Any) -> Any:
    if not isinstance(grid, str):
        return grid
    if "\n" not in grid:
        rows = re.split("[/,;| ]+", grid.strip())
        if len(set(map(len, rows))) == 1 and len(rows[0]) >= LONGEST_SEPARATED_CELL and "".join(rows).isalpha():
            return rows
    return lines_in(grid)


def _letters_in(grid: Any) -> Any:
    """Cells may be objects, such as {"letter": "A", "found": false}, of which one field holds a letter."""
    if not isinstance(grid, list) or not grid:
        return grid
    is_nested = all(isinstance(row, list) for row in grid)
    rows = grid if is_nested else [grid]
    if not rows[0] or not isinstance(rows[0][0], dict) or not all(isinstance(c, dict) for row in rows for c in row):
        return grid
    for name in rows[0][0]:
        texts = [cell.get(name) for row in rows for cell in row]
        is_short = all(isinstance(text, str) and len(text) <= LONGEST_SEPARATED_CELL for text in texts)
        if (
            is_short
            and 2 * sum(text.isalpha() and len(text) == 1 for text in texts) > len(texts)
            and len(set(texts)) > 2
        ):
            return [[cell[name] for cell in row] for row in rows]
    return grid


def wrap_of(value: Any) -> str | None:
    wrap = {"true": True, "false": False}.get(value.lower(), value) if isinstance(value, str) else value
    if wrap is None or isinstance(wrap, bool):
        return "both" if wrap else None
    if not isinstance(wrap, str) or wrap not in WRAPS:
        raise InputError(f'"wrap" must be true, false, or one of {", ".join(WRAPS)}')
    return wrap
