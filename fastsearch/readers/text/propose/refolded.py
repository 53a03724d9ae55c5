"""Grids whose lines are not their rows: all on one line, a cell on each, or with marks between the letters."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TypeAlias

from fastsearch.puzzle.alphabet import letters_of
from fastsearch.puzzle.cells import row_of
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.lines import Line
from fastsearch.readers.text.propose.table import Table, checked_rows

Shape: TypeAlias = tuple[int, int]

_LETTERS = re.compile(r"[^\W\d_]+")
_BRACKETED = re.compile(r"[\[{(]([^\[\]{}()]+)[\]})]")
# Shorter lines are words, and longer ones have too many shapes to try.
_FEWEST_CELLS, _MOST_CELLS = 9, 2500
_MOST_STRETCH = 3


def bare_letters(text: str) -> str:
    """Of a line, after any label."""
    return text if text.isalpha() else "".join(_LETTERS.findall(text.rpartition(": ")[2]))


def shapes_of(line: Line) -> list[Shape]:
    """That of a line's parts if they are equally long, or else each that its letters fill."""
    text = line.text.rpartition(": ")[2][: 10 * _MOST_CELLS]
    parts = _BRACKETED.findall(text)
    lengths = [len(bare_letters(part)) for part in (parts if len(parts) > 2 else _LETTERS.findall(text))]
    if len(set(lengths)) != 1:
        return []
    if min(len(lengths), lengths[0]) > 2:
        return [(len(lengths), lengths[0])]
    return list(shapes_filled_by(sum(lengths))) if 1 in (len(lengths), lengths[0]) else []


def shapes_filled_by(cells: int) -> Iterator[Shape]:
    """The squarest first."""
    sides = range(3, cells // 3 + 1) if _FEWEST_CELLS <= cells <= _MOST_CELLS else ()
    shapes = sorted(((cells // side, side) for side in sides if not cells % side), key=max)
    return (shape for shape in shapes if max(shape) <= _MOST_STRETCH * min(shape))


def refolded_table(lines: list[Line], reading: Reading, shape: Shape, doubt: str | None = None) -> Table:
    """The letters of the lines, and nothing else of them, in rows of that shape."""
    cells, (height, width) = letters_of("".join(bare_letters(line.text) for line in lines)), shape
    rows = [row_of(cells[start : start + width]) for start in range(0, height * width, width)]
    return Table([checked_rows(rows, lines[:1] * height, reading)], [], [(lines[0].number, doubt)] if doubt else [])
