"""Gathers the phrases of a page into columns, as the eye does."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import TypeAlias

import regex

from fastsearch.readers.pages.content import Box, Text

Column: TypeAlias = list[Text]

# In heights of a line.
_WIDEST_LEADING, _MISALIGNED = 2.2, 1.0
_LIKE_HEIGHT = 1.4
# A step between lines that is this many times the usual one ends a column.
_BREAK = 1.45
_FROM_RIGHT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")


def columns_of(phrases: Iterable[Text]) -> list[Column]:
    columns: list[Column] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.box.centre.imag):
        above = [column for column in columns if _continues(column[-1].box, phrase.box)]
        if above:
            max(above, key=lambda column: column[-1].box.bottom).append(phrase)
        else:
            columns.append([phrase])
    return [piece for column in columns for piece in _at_breaks(column)]


def _continues(above: Box, below: Box) -> bool:
    height = min(above.height, below.height)
    if not -0.5 * height < below.top - above.bottom < _WIDEST_LEADING * height:
        return False
    shifts = above.left - below.left, above.right - below.right, (above.centre - below.centre).real
    return are_alike(above.height, below.height) and min(map(abs, shifts)) < _MISALIGNED * height


def _at_breaks(column: Column) -> Iterator[Column]:
    steps = [(below.box.centre - above.box.centre).imag for above, below in pairwise(column)]
    breaks = [index + 1 for index, step in enumerate(steps) if step > _BREAK * median(steps)]
    return (column[start:stop] for start, stop in pairwise([0, *breaks, len(column)]))


def are_alike(height: float, other: float) -> bool:
    return max(height, other) < _LIKE_HEIGHT * min(height, other)


def line_height(column: Column) -> float:
    return median(line.box.height for line in column)


def box_of(column: Column) -> Box:
    return Box.around(line.box for line in column)


def is_from_right(texts: Sequence[Text]) -> bool:
    return 2 * sum(bool(_FROM_RIGHT.search(each.text)) for each in texts) > len(texts)


def in_reading_order(columns: Iterable[Column]) -> list[Text]:
    """Down each column of a band, and then the next band."""
    bands: list[list[Column]] = []
    for column in sorted(columns, key=lambda column: column[0].box.top):
        if bands and any(box_of(column).gaps(box_of(other))[1] < 0 for other in bands[-1]):
            bands[-1].append(column)
        else:
            bands.append([column])
    lines = []
    for band in bands:
        sign = -1 if is_from_right(band[0]) else 1
        for column in sorted(band, key=lambda column: sign * box_of(column).centre.real):
            lines += column
    return lines
