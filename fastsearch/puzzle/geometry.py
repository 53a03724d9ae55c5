"""Directions and wrapping."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TypeAlias

from fastsearch.support.errors import UsageError, excerpt

Cell: TypeAlias = tuple[int, int]
Size: TypeAlias = str | int | tuple[int, int]

# In report order. A direction's code is its place here, and `code ^ 1` is its opposite.
DIRECTIONS = ("E", "W", "S", "N", "SE", "NW", "SW", "NE")
STEPS = ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, -1), (1, -1), (-1, 1))

DIRECTION_SETS = {
    "all": DIRECTIONS,
    "orthogonal": ("E", "W", "S", "N"),
    "diagonal": ("SE", "NW", "SW", "NE"),
    "forward": ("E", "S", "SE", "NE"),
}

# Whether a step may leave by the top or bottom, and by the left or right.
WRAPS = {"none": (False, False), "horizontal": (False, True), "vertical": (True, False), "both": (True, True)}


def parse_directions(directions: str | Iterable[str]) -> tuple[str, ...]:
    """The directions that a set's name or a list names, in report order."""
    names = directions.replace(",", " ").split() if isinstance(directions, str) else directions
    chosen: set[str] = set()
    for name in names:
        if name.lower() in DIRECTION_SETS:
            chosen.update(DIRECTION_SETS[name.lower()])
        elif name.upper() in DIRECTIONS:
            chosen.add(name.upper())
        else:
            raise UsageError(
                f"--directions: {excerpt(name)} is not a direction; "
                f"use {', '.join(DIRECTION_SETS)}, or a list from {','.join(DIRECTIONS)}"
            )
    if not chosen:
        raise UsageError("--directions names no direction")
    return tuple(name for name in DIRECTIONS if name in chosen)


def parse_size(option: str, size: Size) -> tuple[int, int]:
    """Rows and columns, from a pair, `ROWSxCOLUMNS` or one number for a square."""
    text = "x".join(map(str, size)) if isinstance(size, tuple | list) else str(size)
    parts = re.fullmatch(r"\s*(\d{1,12})\s*(?:[xX×]\s*(\d{1,12})\s*)?", text)
    rows, columns = (int(parts[1]), int(parts[2] or parts[1])) if parts else (0, 0)
    if not rows * columns:
        raise UsageError(f"{option}: {excerpt(text)} is not a size; give ROWSxCOLUMNS, such as 12x15")
    return rows, columns


def step(cell: Cell, direction: int, rows: int, columns: int, wrap: str) -> Cell | None:
    """The next cell, or None past an edge."""
    wraps_rows, wraps_columns = WRAPS[wrap]
    row, column = cell[0] + STEPS[direction][0], cell[1] + STEPS[direction][1]
    if wraps_rows:
        row %= rows
    if wraps_columns:
        column %= columns
    return (row, column) if 0 <= row < rows and 0 <= column < columns else None


def distinct_directions(allowed: Iterable[int], rows: int, columns: int, wrap: str) -> list[int]:
    """The allowed directions less those that, on a narrow wrapped grid, stand still or repeat an earlier one."""
    wraps_rows, wraps_columns = WRAPS[wrap]
    by_effect: dict[Cell, int] = {}
    for direction in allowed:
        down, right = STEPS[direction]
        effect = (down % rows if wraps_rows else down, right % columns if wraps_columns else right)
        if effect != (0, 0):
            by_effect.setdefault(effect, direction)
    return list(by_effect.values())


def straight_cells(start: Cell, end: Cell, direction: int, rows: int, columns: int) -> tuple[Cell, ...]:
    """The cells of a straight occurrence, which may wrap."""
    cells = [start]
    down, right = STEPS[direction]
    while cells[-1] != end:
        cells.append(((cells[-1][0] + down) % rows, (cells[-1][1] + right) % columns))
    return tuple(cells)
