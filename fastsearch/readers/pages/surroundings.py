"""Which of the text around a grid is its word list, and which its title. The words are the evidence."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile, takewhile
from statistics import median, mode

import regex

from fastsearch.puzzle.cells import Grid
from fastsearch.puzzle.rules import Rules
from fastsearch.readers.pages.columns import Column, are_alike, box_of, in_reading_order, line_height
from fastsearch.readers.pages.content import Box, Text
from fastsearch.readers.text.evidence import Evidence as GridEvidence
from fastsearch.readers.text.evidence import evidence_for
from fastsearch.readers.text.names import Name, label_of, name_of

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_ENTRY = regex.compile(r"[\p{L}\p{N}][^,;|/•·(:]*")
_BEFORE_CLUE = regex.compile(r"^\P{L}*(\p{L}.*?)(?: [-–—=] |:)")
_ADDRESS = regex.compile(r"©|www\.|://|\w\.(?:com|org|net)\b", regex.IGNORECASE)
_LEAST_LINES, _MOST_WORDS = 3, 3
# In heights of a line.
_WIDEST_SKIP = 5
# The lines of one title differ by less than this, in the size of their letters and in the width of their strokes.
_LIKE_SIZE, _LIKE_STROKE = 1.17, 1.3


class Evidence:
    """Tells which lines hold words of one grid."""

    def __init__(self, grid: Grid, rules: Rules) -> None:
        # Lists often have accents that their grids lack.
        self._grid, self._rules = grid, replace(rules, ignore_accents=not rules.exact, min_length=1)
        self.holds = GridEvidence(grid, rules).holds
        self._bits: dict[str, float] = {}

    def of_line(self, line: Text) -> float:
        """Its bits as phrases, as words or as a word with a clue; none unless about half of those lie in the grid."""
        if line.text not in self._bits:
            name, rest = label_of(line.text)
            text = "" if name is Name.ANSWERS else rest if name is Name.WORDS else line.text
            splits = {tuple(pattern.findall(text)) for pattern in (_ENTRY, _WORD, _BEFORE_CLUE)}
            self._bits[line.text] = max(map(self._of_entries, splits))
        return self._bits[line.text]

    def settled(self, line: Text) -> Text:
        """A recognised line as the likeliest of its readings that lies in the grid."""
        for text in (line.text, *line.others) if line.others or line.is_doubtful else ():
            if self.holds(text):
                # The evidence is blind to accents.
                return line._replace(text=text, is_doubtful=line.is_doubtful and not text.isascii())
        return line

    def _of_entries(self, entries: Sequence[str]) -> float:
        bits = evidence_for(self._grid, entries, self._rules)
        if not bits or len(entries) == 1:
            return bits
        found = [entry for entry in entries if evidence_for(self._grid, [entry], self._rules)]
        return bits * (2 * sum(map(len, found)) >= sum(map(len, entries)))

    def of(self, column: Column) -> float:
        return sum(map(self.of_line, column))

    def share(self, column: Column) -> float:
        return sum(self.of_line(line) > 0 for line in column) / len(column)


def listed_columns(columns: list[Column], evidence: Evidence, grid_top: float = -math.inf) -> list[Column]:
    """The column with the most evidence, and those like it. There are none without evidence."""
    best = max(columns, key=evidence.of, default=[])
    found = [line for column in columns for line in column if evidence.of_line(line)]
    is_title = len(found) == len(best) == 1 and best[0].box.top < grid_top and _words(best[0]) < _MOST_WORDS
    if not found or is_title:
        return []
    like = [column for column in columns if are_alike(line_height(column), line_height(best))]
    font = mode(line.style for line in best if evidence.of_line(line))
    proven = [
        column
        for column in like
        if column is best or (evidence.share(column) >= 0.5 and (len(column) > 1 or column[0].style == font))
    ]
    return [
        column
        for column in like
        if column in proven or any(_is_beside(column, other) for other in proven) or _is_between(column, proven)
    ]


def likely_columns(columns: list[Column]) -> list[Column]:
    """Where there is no evidence: the longest column that looks like a list, and those beside it."""
    best = max(filter(looks_like_list, columns), key=len, default=None)
    return [column for column in columns if best and (column is best or _is_beside(column, best))]


def looks_like_list(column: Column) -> bool:
    return len(column) >= _LEAST_LINES and median(map(_words, column)) < _MOST_WORDS


def _is_beside(column: Column, listed: Column) -> bool:
    """Whether it shares the lines and the type of a column of the list."""
    height = line_height(listed)
    level = sum(any(abs((a.box.centre - b.box.centre).imag) < 0.4 * height for b in listed) for a in column)
    return (
        level >= max(len(column) - 1, 1)
        and (len(column) > 1 or column[0].box.gaps(box_of(listed[:2]))[1] < 0)
        and median(map(_words, column)) <= max(_MOST_WORDS, *map(_words, listed))
        and column[-1].style in {line.style for line in listed[len(listed) > 1 :]}
        and are_alike(line_height(column), height)
    )


def _is_between(column: Column, listed: list[Column]) -> bool:
    """Whether the list goes on just above it and just below, in lines too far apart to be one column."""
    box, reach = box_of(column), _WIDEST_SKIP * line_height(column)
    near = [other for each in listed if (gaps := box.gaps(other := box_of(each)))[0] < 0 < gaps[1] < reach]
    return len({other.top < box.top for other in near}) == 2 and max(map(_words, column)) < _MOST_WORDS


def list_lines(columns: list[Column], evidence: Evidence) -> list[Text]:
    """In reading order, without headings and remarks: ends of a column that are unlike the rest and are not found."""
    found = [line for column in columns for line in column if evidence.of_line(line)] or in_reading_order(columns)

    def is_unlike(line: Text) -> bool:
        is_wordy = _words(line) >= max(_MOST_WORDS, max(map(_words, found)) + 2)
        is_heading = line.text.endswith(":") or name_of(line.text) is Name.WORDS
        is_other_type = line.style not in {each.style for each in found}
        return is_wordy or is_heading or is_other_type or bool(_ADDRESS.search(line.text))

    def trimmed(column: Column) -> Column:
        kept = [index for index, line in enumerate(column) if evidence.of_line(line) or not is_unlike(line)]
        return column[kept[0] : kept[-1] + 1] if kept else []

    return in_reading_order(filter(None, map(trimmed, columns)))


def title_of(grid: Box, columns: list[Column]) -> str | None:
    """The largest text above the grid."""
    legible = [each for each in columns if len(each[0].text) > 1 and not each[0].is_doubtful]
    above = [each for each in legible if box_of(each).bottom <= grid.top]
    best = max(map(_heading, above), key=lambda each: (round(_size(each[0]), 1), each[0].box.top), default=[])
    return " ".join(line.text for line in best) if 0 < len(best) <= _LEAST_LINES else None


def _heading(column: Column) -> Column:
    """Its first lines in its largest type. Instructions may follow them closely."""
    least = max(map(_size, column)) / _LIKE_SIZE
    first, *rest = dropwhile(lambda line: _size(line) < least, column)

    def is_like(line: Text) -> bool:
        return _size(line) >= least and line.style == first.style and line.stroke * _LIKE_STROKE >= first.stroke

    return [first, *takewhile(is_like, rest)]


def _size(line: Text) -> float:
    # Capitals fill about this much of a line's box.
    return line.size / 0.6 or line.box.height


def distance(column: Column, grid: Box) -> float:
    return math.hypot(*(max(gap, 0) for gap in box_of(column).gaps(grid)))


def _words(line: Text) -> int:
    return sum(any(map(str.isalnum, word)) for word in line.text.split())
