"""Sets a word list in columns."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from fastsearch.printing.content import Entry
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
from fastsearch.printing.measure import is_right_to_left, shortened
from fastsearch.printing.style import Style

# In units of the size of the type.
_MARKER, _BETWEEN = 1.4, 1.0


@dataclass(frozen=True, slots=True)
class Columns:
    """Some of a list's words, in a box that holds their heading too."""

    box: Box
    words: range
    size: float
    count: int


def _shared_out(words: range, count: int) -> list[range]:
    """Columns whose lengths differ by one at most, the longer first."""
    each, longer = divmod(len(words), count)
    edges = [column * each + min(column, longer) for column in range(min(count, len(words)) + 1)]
    return [words[start:stop] for start, stop in pairwise(edges)]


class WordList:
    def __init__(self, entries: list[Entry], style: Style) -> None:
        self._entries, self._wording, self._ruler, self.sizes = entries, style.wording, style.ruler, style.sizes
        self._widths = [style.ruler.width(entry.text) for entry in entries]
        self._widest = max(self._widths, default=0)
        self._from_right = 2 * sum(is_right_to_left(entry.text) for entry in entries) > len(self)
        lacks_some = not all(entry.matches for entry in entries)
        # Large print needs the room, unless there is a missing word to mark.
        self._marker = _MARKER if not style.sizes.is_large or lacks_some else 0
        self._heading_height = style.sizes.heading + 13 if style.wording.words_heading or lacks_some else 0

    def __len__(self) -> int:
        return len(self._entries)

    def height(self, rows: int, size: float) -> float:
        return self._heading_height + rows * size * self.sizes.leading

    def rows_within(self, height: float, size: float) -> int:
        return max(0, int((height - self._heading_height) / (size * self.sizes.leading) + 1e-6))

    def column_width(self, size: float) -> float:
        return (self._marker + self._widest + _BETWEEN) * size

    def columns_within(self, width: float, size: float) -> int:
        """How many columns fit, whichever words they hold."""
        return max(1, int((width + _BETWEEN * size) / self.column_width(size)))

    def width(self, count: int, size: float) -> float:
        """Of the whole list in columns that are each as wide as their own words."""
        return (sum(self._column_widths(range(len(self)), count)) - _BETWEEN) * size

    def _column_widths(self, words: range, count: int) -> list[float]:
        return [self._marker + max(self._widths[own.start : own.stop]) + _BETWEEN for own in _shared_out(words, count)]

    def draw(self, columns: Columns, *, answers: bool) -> Iterator[Item]:
        box, size = columns.box, columns.size
        if self._heading_height:
            yield from self._heading(box, answers and any(not self._entries[w].matches for w in columns.words))
        pitches = self._pitches(columns)
        for column, words in enumerate(_shared_out(columns.words, columns.count)):
            before, width = sum(pitches[:column]), pitches[column]
            left = box.right - before - width if self._from_right else box.x + before
            for row, word in enumerate(words):
                line = Box(left, box.y + self.height(row, size), width, size * self.sizes.leading)
                is_missing = answers and not self._entries[word].matches
                yield Group("missing" if is_missing else "word", word, list(self._entry(word, line, size, answers)))

    def _pitches(self, columns: Columns) -> list[float]:
        """Even columns where the words allow; otherwise each has what it needs, and a share of the rest."""
        needed = [width * columns.size for width in self._column_widths(columns.words, columns.count)]
        if max(needed) * columns.count <= columns.box.width:
            return [columns.box.width / columns.count] * columns.count
        needed[-1] -= _BETWEEN * columns.size
        return [width + (columns.box.width - sum(needed)) / len(needed) for width in needed]

    def _heading(self, box: Box, with_legend: bool) -> Iterator[Item]:
        size = self.sizes.heading
        baseline = box.y + size
        heading = shortened(self._wording.words_heading, self._ruler, box.width / size, True)
        if heading and self._from_right:
            yield Text(box.right, baseline, heading, size, bold=True, anchor="end")
        elif heading:
            yield Text(box.x, baseline, heading, size, bold=True)
        yield Shape(polyline((box.x + 0.5, baseline + 6), (box.right - 0.5, baseline + 6)), RULE, 0.75)
        if with_legend and self._wording.missing_label:
            room, size = box.width - self._ruler.width(heading, True) * size - 16, max(0.8 * size, self.sizes.least)
            legend = shortened(self._wording.missing_label, self._ruler, room / size)
            left = box.x + 10 if self._from_right else box.right - self._ruler.width(legend) * size
            yield _cross(Box(left - 9, baseline - 5.5, 5, 5))
            yield Text(left, baseline, legend, size, SOFT)

    def _entry(self, word: int, line: Box, size: float, answers: bool) -> Iterator[Item]:
        entry = self._entries[word]
        # Nothing to see: it lets a pointer anywhere on the line count as on the word.
        yield Shape(rounded(Box(line.x - 3, line.y, line.width, line.height), 3), fill=WHITE, fill_opacity=0)
        if self._marker:
            yield self._mark(word, line, size * 0.72, answers)
        room, baseline = line.width - self._marker * size, line.y + line.height / 2 + size * 0.3
        fitted = max(self.sizes.least, min(size, room / max(self._widths[word], 0.1)))
        text = shortened(entry.text, self._ruler, room / fitted)
        colour = FAINT if answers and not entry.matches else INK
        if self._from_right:
            yield Text(line.x + room, baseline, text, fitted, colour, anchor="end")
        else:
            yield Text(line.right - room, baseline, text, fitted, colour)

    def _mark(self, word: int, line: Box, side: float, answers: bool) -> Shape:
        """A box to tick; in the answers, the colour of the word's ring, or a cross."""
        left = line.right - side - 1 if self._from_right else line.x + 1
        box = Box(left, line.y + (line.height - side) / 2, side, side)
        if not answers:
            return Shape(rounded(box, side * 0.2), FAINT, 0.7)
        if self._entries[word].matches:
            return Shape(rounded(box, side / 2), word_colour(word), 1.1, word_colour(word), 0.3)
        return _cross(box)


def _cross(box: Box) -> Shape:
    left, top, right, bottom = box.x, box.y, box.right, box.bottom
    return Shape(polyline((left, top), (right, bottom)) + polyline((right, top), (left, bottom)), INK, 1.3)
