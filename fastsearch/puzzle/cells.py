"""Turns a grid, in any form that a caller or a JSON file gives, into a checked rectangle of cells."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeAlias

from fastsearch.puzzle.alphabet import letters_of, without_ignorables
from fastsearch.support import limits
from fastsearch.support.errors import InputError, excerpt, plural
from fastsearch.support.startup import pattern

# A string when every cell is one code point; otherwise the cells, with "" for a hole.
Row: TypeAlias = str | tuple[str, ...]
Grid: TypeAlias = tuple[Row, ...]
GridLike: TypeAlias = str | Sequence[str] | Sequence[Sequence[str | None]]

SEPARATORS = "\t,;| "
LONGEST_SEPARATED_CELL = 3
WHOLE_ROWS = "each text in the inner lists is read as one cell, though they look like whole rows"

_CONTROL = pattern("[\0-\x1f\x7f-\x9f\ud800-\udfff\uffff]")
_SEPARATOR = pattern(f"[{SEPARATORS}]")


def row_of(cells: Sequence[str]) -> Row:
    joined = "".join(cells)
    return joined if len(joined) == len(cells) and all(cells) else tuple(cells)


def are_cells(parts: Sequence[str]) -> bool:
    """Whether the separated parts of a line are cells rather than words: mostly one letter, and all short."""
    longer = [size for part in parts if len(part) > 1 and (size := len(letters_of(part))) > 1]
    filled = len(parts) - parts.count("")
    return filled > 0 and 2 * len(longer) <= filled and max(longer, default=1) <= LONGEST_SEPARATED_CELL


def uneven_row(rows: Sequence[Row]) -> tuple[int, str] | None:
    """The first row whose length is not the usual one, and what to say about it."""
    lengths = list(map(len, rows))
    if len(set(lengths)) <= 1:
        return None
    usual = Counter(lengths).most_common(1)[0][0]
    index = next(index for index, length in enumerate(lengths) if length != usual)
    others = "the row above has" if index == 1 else f"the rows {'above' if index else 'below'} have"
    return index, f"has {plural(lengths[index], 'cell')}, {others} {usual:,}"


def reshaped(grid: Grid, columns: int) -> Grid:
    """The same cells in reading order, in rows of this length."""
    cells = [cell for row in grid for cell in row]
    return tuple(row_of(cells[start : start + columns]) for start in range(0, len(cells), columns))


def control_character(row: Row) -> str | None:
    """What to say about a character in the row that no cell can hold."""
    text = row if isinstance(row, str) else "".join(row)
    found = None if text.isprintable() else _CONTROL.search(text)
    return f"holds the control character U+{ord(found.group()):04X}" if found else None


def may_hold_whole_rows(grid: Grid) -> bool:
    return len(grid) > 1 and all(len(cell) > 2 and cell.isascii() for row in grid for cell in row)


def is_slashed(text: str) -> bool:
    """Whether it is packed rows of one length, with a slash between them."""
    rows = text.split("/")
    return len(rows) > 1 and len(set(map(len, rows))) == 1 and len(rows[0]) > 1 and "\n" not in text


def check_size(rows: int, columns: int) -> None:
    if rows * columns > limits.GRID_CELLS:
        raise InputError(f"a grid of {rows:,} x {columns:,} is past the limit of {limits.GRID_CELLS:,} cells")


def to_grid(grid: Any) -> Grid:
    if isinstance(grid, str):
        grid = grid.strip("\r\n").splitlines()
        if grid and not grid[-1].strip():
            grid.pop()
    elif hasattr(grid, "tolist"):
        grid = [row.tobytes().decode("latin-1") for row in grid] if grid.dtype == "uint8" else grid.tolist()
    if not isinstance(grid, list | tuple):
        raise InputError("a grid must be a list of rows, or one string with a line for each row")
    if all(isinstance(row, str) for row in grid):
        if (text := "".join(grid)).isascii() and text.isalpha() and len(set(map(len, grid))) == 1:
            check_size(len(grid), len(grid[0]))
            return tuple(map(str, grid))
        # As readlines() and split("\n") leave them.
        lines = [without_ignorables(row).rstrip("\r\n") for row in grid]
        rows = _text_rows(lines[:-1] if len(lines) > 1 and not lines[-1] else lines)
    else:
        rows = [_listed_row(row, number) for number, row in enumerate(grid, 1)]
    if not any(rows):
        raise InputError("the grid is empty")
    if uneven := uneven_row(rows):
        raise InputError(f"row {uneven[0] + 1} of the grid {uneven[1]}")
    check_size(len(rows), len(rows[0]))
    for number, row in enumerate(rows, 1):
        if fault := control_character(row):
            raise InputError(f"row {number} of the grid {fault}")
    return tuple(rows)


def _text_rows(lines: Sequence[str]) -> list[Row]:
    if not any(map(_SEPARATOR.search, lines)):
        return list(map(letters_of, lines))
    for separator in SEPARATORS:
        if all(separator in line.strip(" ") for line in lines):
            split = [[part.strip() for part in line.split(separator.strip() or None)] for line in lines]
            # "A B" could be three cells with a hole, but a whole column of holes is no puzzle.
            if all(map(are_cells, split)) and (separator != " " or _evenly_spaced(lines, split)):
                return list(map(row_of, split))
    indent = min(len(line) - len(line.lstrip(" ")) for line in lines)
    rows = [letters_of(line[indent:]) for line in lines]
    trimmed = [letters_of(line[indent:].rstrip(" ")) for line in lines]
    if not uneven_row(trimmed):
        rows = trimmed
    elif uneven_row(rows) and not uneven_row(bare := [letters_of(line.strip(" ")) for line in lines]):
        rows = bare
    return [row_of([cell.strip(" ") for cell in row]) for row in rows]


def _evenly_spaced(lines: Sequence[str], split: list[list[str]]) -> bool:
    """Whether spaces separate the cells, rather than stand for holes in packed rows."""
    if uneven_row(lines) or all(not line[1::2].strip() for line in lines):
        return True
    return not uneven_row(list(map(tuple, split))) and all(len(parts) > 2 for parts in split)


def _listed_row(row: Any, number: int) -> Row:
    if isinstance(row, str):
        return letters_of(row)
    if not isinstance(row, list | tuple):
        raise InputError(f"row {number} of the grid must be a string or a list of cells")
    try:
        return row_of(list(map(str.strip, row if "".join(row).isascii() else map(without_ignorables, row))))
    except TypeError:
        return row_of([_cell(cell, number) for cell in row])


def _cell(cell: Any, number: int) -> str:
    if cell is None:
        return ""
    if isinstance(cell, str) or (type(cell) is int and 0 <= cell <= 9):
        return without_ignorables(str(cell)).strip()
    raise InputError(f"row {number} of the grid has the cell {excerpt(str(cell))}, which is not text")
