"""What was read one way, but could have been meant another. Each doubt becomes a note."""

from __future__ import annotations

from collections.abc import Iterator
from math import isqrt

from fastsearch.readers.reading import Reading
from fastsearch.readers.text import ties
from fastsearch.readers.text.choose.choice import Choice
from fastsearch.readers.text.lines import Kind, case_of, letter_total
from fastsearch.readers.text.propose.blocks import Block
from fastsearch.readers.text.propose.candidate import Candidate, Doubt
from fastsearch.support.errors import excerpt
from fastsearch.support.startup import pattern

_JOINED = pattern(r"\w([-/])(?:\w\1)+\w")
_BORDERS = frozenset("*#+=")
# Of a square that may have been written on one line.
_SHORTEST_SIDE = 5
_FEW_HOLES = 3


def doubts_about(choice: Choice, title: Block | None, reading: Reading) -> Iterator[Doubt]:
    if not choice.grid.is_named:
        yield from _about_cells(choice.grid, reading)
        yield from _about_neighbours(choice, title, reading)
        yield from _halves(choice)
    yield from _lists_like_grids(choice, reading)


def _about_cells(candidate: Candidate, reading: Reading) -> Iterator[Doubt]:
    grid, lines = candidate.grid, candidate.rows
    top, first = lines[0].number, "".join(grid[0][:100])
    if mark := _JOINED.fullmatch(first):
        yield top, f"{excerpt(mark[1])} is read as part of the grid, not as a separator"
    edges = {cell for row in grid for cell in (row[0], row[-1])}
    if len(grid) > 2 and len(edges) == 1 and edges <= _BORDERS:
        yield top, f"the border of {excerpt(edges.pop())} is read as part of the grid"
    if len(parted := [line for line in lines[1:] if line.gap]) == 1 < len(lines) - 1:
        yield parted[0].number, "the blank line above is read as a slip, in the middle of one grid"
    side = isqrt(len(grid[0]))
    if len(grid) == 1 and side**2 == len(grid[0]) >= _SHORTEST_SIDE**2 and not candidate.size:
        yield top, f"these letters are read as one row; --reshape {side}x{side} makes them a square"
    is_unlike = (lines[0].is_titled and case_of(lines[1:]) == "upper" and len(lines) > 2) or not candidate.is_packed
    if lines[0].kind is Kind.PACKED and len(first) > 3 and is_unlike:
        yield top, "this line is read as a row; a blank line under it makes it a title"
    in_fields = ((row, line) for row, line in zip(grid[::-1], lines[::-1], strict=False) if line.fields)
    holed = [line for row, line in in_fields for cell in row if not cell]
    if 0 < len(holed) <= _FEW_HOLES and reading.layout == "auto":
        yield holed[-1].number, "an empty cell in this row is read as a hole"


def _about_neighbours(choice: Choice, title: Block | None, reading: Reading) -> Iterator[Doubt]:
    candidate = choice.grid
    found = [block for block, chosen in choice.lists.items() if chosen.bits]
    if candidate.is_crowded and choice.lists and not found:
        yield candidate.rows[-1].number, "this line is read as the last row; a blank line under the grid settles it"
    if candidate.size and candidate.size.is_swapped and not found:
        yield candidate.size.line.number, "this size is read as the columns and then the rows, as the grid has them"
    neighbours = [block.lines[-1] for block in choice.lead[-1:] if not candidate.rows[0].gap and block not in found]
    neighbours += [block.lines[0] for block in choice.tail[:1] if block.touches and block not in found]
    for line in neighbours:
        is_like = (
            letter_total(line) == len(candidate.grid[0]) and line.case == candidate.case and line.text[-1].isalpha()
        )
        if is_like and not candidate.evidence.holds(line.text):
            yield line.number, "this line is as long as a row, but is not read as one unless --layout grids is given"
    could_be_row = title and title.lines[0].text.isalpha() and title.lines[0].case == candidate.case
    if title and could_be_row and candidate.is_packed and reading.words_given:
        yield title.lines[0].number, "this line is read as a title; --layout grids reads it as a grid"
    if candidate.size and any(block.lines[0].text == "wrap" for block in choice.tail[:1]):
        yield choice.tail[0].lines[0].number, "this line is read as a word; WRAP in capitals makes the words wrap"


def _lists_like_grids(choice: Choice, reading: Reading) -> Iterator[Doubt]:
    """A list that the given words replace would vanish unseen."""
    for block, chosen in choice.lists.items():
        lines = block.lines
        # Without a size, a count may as well be that of a grid's rows.
        is_vouched_for = block.is_whole or block.is_named or (block.count and choice.grid.size)
        if chosen.bits or is_vouched_for or not all(line.cells for line in lines):
            continue
        usual = max(sum(line.width == other.width for line in lines) for other in lines[:3])
        is_like_rows = lines[0].case == choice.grid.case or (usual > 1 and 2 * usual > len(lines))
        if min(usual, lines[0].width) >= 4 and 5 * usual >= 4 * len(lines) and not reading.words_given:
            yield lines[0].number, "this block is read as a word list; if it is a grid, give the words with --words"
        elif reading.words_given and block not in choice.beside and is_like_rows:
            cause = "these lines are read as the puzzle's own words, which the given words replace"
            yield lines[0].number, f"{cause}; --layout grids reads them as a grid"


def _halves(choice: Choice) -> Iterator[Doubt]:
    """A stray line may have cut one grid: a row stands alone, or the two make no more than a square."""
    upper, lower = choice.grid, choice.following
    has_list_below = any(block not in choice.beside for block in choice.lists)
    if not lower or has_list_below or upper.size or lower.size or not ties.could_be_halves(upper, lower):
        return
    heights, between, first = (len(upper.rows), len(lower.rows)), lower.start - upper.stop, lower.rows[0]
    # In a collection of wide grids, each two would make a square.
    if heights[0] == heights[1] and not (choice.beside or (upper.rows[0].number, sum(heights)) == (1, upper.width)):
        return
    cause = "separates two grids of one width; remove it if they are one grid"
    if not between and (min(heights) == 1 or sum(heights) == upper.width or choice.beside):
        yield first.number, f"the blank line above {cause}"
    elif between == 1 and sum(heights) <= upper.width:
        yield first.number - 1 - first.gap, f"this line {cause}"
