"""Sets a word list in columns."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

from fastsearch.printing.content import Content, Wording
from fastsearch.printing.drawing import (
    FAINT,
    INK,
    RULE,
    SOFT,
    WHITE,
    Box,
    Group,
    Item,
    Shape,
    Text,
    polyline,
    rounded,
    word_colour,
)
from fastsearch.printing.measure import Ruler, is_right_to_left, shortened

HEADING_HEIGHT = 24
_HEADING_SIZE = 11
# In units of the size of the type.
_LEADING, _MARKER, _GUTTER = 1.6, 1.4, 1.3
_SMALLEST_WORD = 5


@dataclass(frozen=True, slots=True)
class Columns:
    """Some of a list's words, in a box that holds their heading too."""

    box: Box
    words: range
    size: float
    count: int

    @property
    def rows(self) -> int:
        return math.ceil(len(self.words) / self.count)


def list_height(rows: int, size: float) -> float:
    return HEADING_HEIGHT + rows * size * _LEADING


def rows_within(height: float, size: float) -> int:
    return max(0, int((height - HEADING_HEIGHT) / (size * _LEADING) + 1e-6))


class WordList:
    def __init__(self, content: Content, wording: Wording, ruler: Ruler) -> None:
        self._entries, self._wording, self._ruler = content.entries, wording, ruler
        self._widths = [ruler.width(entry.text) for entry in content.entries]
        self._widest = max(self._widths, default=0)
        self._from_right = 2 * sum(is_right_to_left(entry.text) for entry in content.entries) > len(self)

    def __len__(self) -> int:
        return len(self._entries)

    def column_width(self, size: float) -> float:
        return (_MARKER + self._widest + _GUTTER) * size

    def columns_within(self, width: float, size: float) -> int:
        return max(1, int((width + _GUTTER * size) / self.column_width(size)))

    def draw(self, columns: Columns, *, answers: bool) -> Iterator[Item]:
        box, size = columns.box, columns.size
        yield from self._heading(box, answers and any(not self._entries[w].matches for w in columns.words))
        pitch = box.width / columns.count
        for place, word in enumerate(columns.words):
            column, row = divmod(place, columns.rows)
            left = box.x + (columns.count - 1 - column if self._from_right else column) * pitch
            line = Box(left, box.y + list_height(row, size), pitch, size * _LEADING)
            is_missing = answers and not self._entries[word].matches
            yield Group("missing" if is_missing else "word", word, list(self._entry(word, line, size, answers)))

    def _heading(self, box: Box, with_legend: bool) -> Iterator[Item]:
        baseline, right = box.y + _HEADING_SIZE, box.x + box.width
        heading = shortened(self._wording.words_heading, self._ruler, box.width / _HEADING_SIZE, True)
        if heading and self._from_right:
            yield Text(right, baseline, heading, _HEADING_SIZE, bold=True, anchor="end")
        elif heading:
            yield Text(box.x, baseline, heading, _HEADING_SIZE, bold=True)
        yield Shape(polyline((box.x, baseline + 6), (right, baseline + 6)), RULE, 0.75)
        if with_legend and self._wording.missing_label:
            size = 8.5
            room = box.width - self._ruler.width(heading, True) * _HEADING_SIZE - 16
            legend = shortened(self._wording.missing_label, self._ruler, room / size)
            left = box.x + 10 if self._from_right else right - self._ruler.width(legend) * size
            yield _cross(Box(left - 9, baseline - 5.5, 5, 5))
            yield Text(left, baseline, legend, size, SOFT)

    def _entry(self, word: int, line: Box, size: float, answers: bool) -> Iterator[Item]:
        entry, side = self._entries[word], size * 0.72
        baseline = line.y + line.height / 2 + size * 0.33
        marker_x = line.x + line.width - side if self._from_right else line.x
        marker = Box(marker_x, line.y + (line.height - side) / 2, side, side)
        # Nothing to see: it lets a pointer anywhere on the line count as on the word.
        yield Shape(rounded(Box(line.x - 3, line.y, line.width, line.height), 3), fill=WHITE, fill_opacity=0)
        if not answers:
            yield Shape(rounded(marker, side * 0.2), FAINT, 0.7)
        elif entry.matches:
            yield Shape(rounded(marker, side / 2), word_colour(word), 1.1, word_colour(word), 0.3)
        else:
            yield _cross(marker)
        room = line.width - _MARKER * size
        fitted = max(_SMALLEST_WORD, min(size, room / max(self._widths[word], 0.1)))
        text = shortened(entry.text, self._ruler, room / fitted)
        colour = FAINT if answers and not entry.matches else INK
        if self._from_right:
            yield Text(line.x + room, baseline, text, fitted, colour, anchor="end")
        else:
            yield Text(line.x + _MARKER * size, baseline, text, fitted, colour)


def _cross(box: Box) -> Shape:
    left, top, right, bottom = box.x, box.y, box.x + box.width, box.y + box.height
    return Shape(polyline((left, top), (right, bottom)) + polyline((right, top), (left, bottom)), INK, 1.3)
