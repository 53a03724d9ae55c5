"""Notes about a grid that was read one way, but could have been meant another."""

from __future__ import annotations

import re

from fastsearch.puzzle.cells import Grid
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.lines import Line, case_of, letter_total
from fastsearch.readers.text.pieces import Piece
from fastsearch.support.errors import excerpt

_MARKUP = re.compile(r"[:\[\](){}<>&\\\"]")
_JOINED = re.compile(r"\w([-/])(\w\1)+\w")
_FEW_HOLES = 3


def note_doubts(grid: Grid, lines: list[Line], neighbours: list[Line], reading: Reading) -> None:
    """`neighbours` are the lines of text just before and after the grid's own."""
    first = "".join(grid[0][:100])
    if not first.isalpha() and any(map(str.isalpha, first)):
        mark = _MARKUP.search(first)
        joined = _JOINED.fullmatch(first) if all(row[1:2] == grid[0][1:2] for row in grid) else None
        if mark or joined:
            sign = mark.group() if mark else first[1]
            reading.note(lines[0].number, f"{excerpt(sign)} is read as part of the grid, not as a separator")
    if len(first) > 3 and first.istitle() and len(lines) > 2 and lines[1].text.isupper() and lines[2].text.isupper():
        reading.note(lines[0].number, "this line is read as a row; a blank line under it makes it a title")
    rows = zip(grid, lines[-len(grid) :], strict=True)
    holed = [(row, line) for row, line in rows if line.fields and isinstance(row, tuple) and "" in row]
    if 0 < sum(row.count("") for row, _ in holed) <= _FEW_HOLES and reading.layout == "auto":
        reading.note(holed[0][1].number, "an empty cell in this row is read as a hole")
    for line in neighbours:
        touches = line.number in (lines[0].number - 1, lines[-1].number + 1)
        if touches and letter_total(line) == len(grid[0]) and case_of([line]) == case_of(lines):
            reading.note(
                line.number, "this line is as long as a row, but is not read as one unless --layout grids is given"
            )


def may_be_halves(upper: Piece, lower: Piece, is_last: bool) -> bool:
    """Whether a stray blank line may have cut one grid: a row stands alone, or the two make a square."""
    heights, width = (len(upper.lines), len(lower.lines)), upper.lines[0].width
    if width != lower.lines[0].width or (heights[0] == heights[1] and not is_last):
        return False
    return min(heights) == 1 or sum(heights) == width
