"""Shares the room on a page between a grid and its word list."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

from fastsearch.printing.content import Content
from fastsearch.printing.drawing import Box
from fastsearch.printing.grid import LARGE_LETTER, span
from fastsearch.printing.word_list import Columns, WordList

_LARGEST_CELL = 52
COMFORTABLE_CELL = 18
FITTED_CELL = 28
_GAP, _GAP_BELOW = 22, 14
_MOST_COLUMNS_OF_A_SHORT_LIST = 4
_NARROWEST_LIST = 130


@dataclass(frozen=True, slots=True)
class Arrangement:
    """The grid's corner and cell size, and as much of the list as goes on the same page."""

    x: float
    y: float
    cell: float
    columns: Columns | None

    @property
    def words_placed(self) -> int:
        return len(self.columns.words) if self.columns else 0


def largest_cell(content: Content, width: float, height: float) -> float:
    return min(_LARGEST_CELL, width / span(content.columns), height / span(content.rows))


def arrange(content: Content, words: WordList, room: Box, smallest_cell: float) -> Arrangement:
    """The whole list beside or below the grid if the grid can spare the room, else the start of it."""
    unhindered = largest_cell(content, room.width, room.height)
    least = min(unhindered, max(smallest_cell, min(COMFORTABLE_CELL, unhindered * 0.8)))
    whole = [each for each in _whole_lists(content, words, room) if each.cell >= least]
    if words.sizes.is_large:
        # The grid is what strains the eye, so the list does not grow at its cost.
        whole = [
            each
            for each in whole
            if each.columns and each.columns.size <= max(words.sizes.least, each.cell * LARGE_LETTER)
        ]
    if whole:
        return max(whole, key=_merit)
    cell = min(unhindered, max(smallest_cell, FITTED_CELL)) if len(words) else unhindered
    x = room.x + (room.width - span(content.columns) * cell) / 2
    top = room.y + span(content.rows) * cell + _GAP_BELOW
    rest = Box(room.x, top, room.width, room.bottom - top)
    return Arrangement(x, room.y, cell, fill(words, rest, 0))


def fill(words: WordList, box: Box, start: int) -> Columns | None:
    """As many words as the box holds, from `start` on."""
    size = words.sizes.long_list
    count = words.columns_within(box.width, size)
    taken = range(start, min(len(words), start + count * words.rows_within(box.height, size)))
    return Columns(box, taken, size, count) if taken else None


def _merit(arrangement: Arrangement) -> float:
    """Large letters in the grid count most, up to a point. A list below the grid is the usual look."""
    assert arrangement.columns
    is_below = arrangement.columns.box.y > arrangement.y
    size = min(arrangement.cell, 26) + arrangement.cell / 4
    return float(size * arrangement.columns.size**0.6 * (1.1 if is_below else 1))


def _whole_lists(content: Content, words: WordList, room: Box) -> Iterator[Arrangement]:
    everything = range(len(words))
    for size in words.sizes.lists if everything else ():
        most = min(words.columns_within(room.width, size) + 2, max(_MOST_COLUMNS_OF_A_SHORT_LIST, len(words) // 5))
        count = next((count for count in range(most, 1, -1) if words.width(count, size) <= room.width), 1)
        height = words.height(math.ceil(len(words) / count), size)
        cell = largest_cell(content, room.width, room.height - height - _GAP_BELOW)
        grid_width = span(content.columns) * cell
        # The list lines up with the grid where it can.
        width = grid_width if words.width(count, size) <= grid_width else room.width
        box = Box(room.x + (room.width - width) / 2, room.y + span(content.rows) * cell + _GAP_BELOW, width, height)
        x = room.x + (room.width - grid_width) / 2
        yield Arrangement(x, room.y, cell, Columns(box, everything, size, count))

        count = math.ceil(len(words) / max(1, words.rows_within(room.height, size)))
        width = max(_NARROWEST_LIST, count * words.column_width(size))
        cell = largest_cell(content, room.width - width - _GAP, room.height)
        grid_width = span(content.columns) * cell
        x = room.x + (room.width - grid_width - _GAP - width) / 2
        box = Box(x + grid_width + _GAP, room.y, width, room.height)
        yield Arrangement(x, room.y, cell, Columns(box, everything, size, count))


def fitted(
    content: Content, words: WordList, x: float, y: float, cell: float, least_width: float
) -> tuple[Arrangement, float, float]:
    """For a page cut to its content: the arrangement, and the width and height that it takes."""
    size = max(12, words.sizes.least)
    width, height = span(content.columns) * cell, span(content.rows) * cell
    if not len(words):
        return Arrangement(x, y, cell, None), max(width, least_width), height
    count = math.ceil(len(words) / max(1, words.rows_within(height, size)))
    list_width = max(_NARROWEST_LIST, count * words.column_width(size), least_width - width - _GAP)
    if list_width <= max(width, least_width):
        box = Box(x + width + _GAP, y, list_width, height)
        beside = Arrangement(x, y, cell, Columns(box, range(len(words)), size, count))
        if words.height(math.ceil(len(words) / count), size) <= height:
            return beside, width + _GAP + list_width, height
    width = max(width, least_width)
    count = min(len(words), words.columns_within(width, size))
    box = Box(x, y + height + _GAP, width, words.height(math.ceil(len(words) / count), size))
    below = Arrangement(x, y, cell, Columns(box, range(len(words)), size, count))
    return below, width, height + _GAP + box.height
