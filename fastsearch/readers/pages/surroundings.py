"""Which of the text around a grid is its word list, and which its title. The words are the evidence."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile, pairwise, takewhile
from statistics import median, mode
from typing import NamedTuple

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
# Signs of a line that is plainly no entry, unless most entries have them too.
_SIGNS = [
    regex.compile(":$"),
    regex.compile(r"__|\.{4}|……"),
    regex.compile(r"©|www\.|://|^(?:created|generated|made) (?:at|by|using|with) ", regex.IGNORECASE),
    regex.compile(r"^(?:page|fig\.?|figure|photo) ?\d", regex.IGNORECASE),
]
_DOMAIN = regex.compile(r"\w\.(?:com|org|net)\b", regex.IGNORECASE)
# What is left of a blank whose line is drawn.
_FIELD = regex.compile(r"name|date|class|score|nombre|fecha|nom|nome|naam|datum", regex.IGNORECASE)
_MENU = regex.compile(
    r"(?:home|print|help|about|contact|menu|log ?in|sign (?:in|up)|settings|share|download|new (?:game|puzzle)|more"
    r"|hint|reset|back|next|search|games|puzzles|privacy)\b",
    regex.IGNORECASE,
)
_STOPS = (".", "!", "?")
_LEAST_LINES, _MOST_WORDS = 3, 3
# In heights of a line.
_WIDEST_SKIP = 6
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


class Listed(NamedTuple):
    """A list's lines in reading order. Those `left_out` touch it, and might be entries."""

    columns: list[Column]
    lines: list[Text]
    left_out: list[Text]


def list_among(columns: list[Column], evidence: Evidence, grid: Box | None = None) -> Listed:
    """The columns that the evidence proves, or else that look like a list; and those that go on from them.

    On a page without the `grid`, only evidence counts.
    """
    title = title_of(grid, columns) if grid else None
    listed = _proven(columns, evidence, title) or (_unproven(columns, title) if grid else [])
    if not listed:
        return Listed([], [], [])
    look = _Look(listed, evidence)
    others = [column for column in columns if column not in listed and look.may_go_on_in(column)]
    while more := [column for column in others if _goes_on(column, listed, grid)]:
        listed, others = listed + more, [column for column in others if column not in more]
    top = min(column[0].box.top for column in listed)
    is_headed = any(_heads(line, listed) and line.box.top < top for column in columns for line in column)
    parts = [look.trimmed(column, is_headed) for column in listed]
    lines = in_reading_order(kept for kept, _ in parts if kept)
    return Listed(listed, lines, [line for _, left_out in parts for line in left_out])


def _proven(columns: list[Column], evidence: Evidence, title: str | None) -> list[Column]:
    """The column with the most evidence, and those in its type that lie mostly in the grid."""
    best = max(columns, key=evidence.of, default=[])
    found = [line for column in columns for line in column if evidence.of_line(line)]
    is_title = len(found) == 1 and found[0].text == title and not label_of(found[0].text)[0]
    if not found or (is_title and _words(found[0]) < _MOST_WORDS):
        return []
    font = mode(line.style for line in best if evidence.of_line(line))
    listed = {line.text.casefold() for column in columns if len(column) > 1 for line in column}

    def is_proven(column: Column) -> bool:
        # A lone line that names an entry again is a picture's caption.
        text = column[0].text.casefold()
        is_list = len(column) > 1 or (column[0].style == font and listed.isdisjoint([text, *text.split()]))
        return is_list and evidence.share(column) >= 0.5 and are_alike(line_height(column), line_height(best))

    return [column for column in columns if column is best or is_proven(column)]


def _unproven(columns: list[Column], title: str | None) -> list[Column]:
    """The column under a heading such as `Words`, or else the longest that looks like a list."""
    lines = (line for column in columns for line in column if line.text != title)
    headings = [line for line in lines if _is_heading(line) and name_of(line.text)]
    columns = [column for column in columns if not (column[-1].text.endswith(_STOPS) and _words(column[-1]) > 1)]
    headed = [column for column in columns if any(_heads(line, [column[-1:], column]) for line in headings)]
    return [max(found, key=len)] if (found := headed or list(filter(looks_like_list, columns))) else []


def looks_like_list(column: Column) -> bool:
    return len(column) >= _LEAST_LINES and median(map(_words, column)) < _MOST_WORDS


def _is_heading(line: Text) -> bool:
    is_named = name_of(line.text) is Name.WORDS and _words(line) <= _MOST_WORDS + 1
    return is_named or line.text.endswith(":")


def _heads(line: Text, columns: list[Column]) -> bool:
    """Whether it is a heading just above one of the columns."""
    reach = _LEAST_LINES * line.box.height
    gaps = (line.box.gaps(column[0].box) for column in columns if line.box.centre.imag < column[0].box.top)
    return _is_heading(line) and any(max(gap) < reach for gap in gaps)


def _goes_on(column: Column, listed: list[Column], grid: Box | None) -> bool:
    """Whether it shares the lines of a column on its side of the grid, or lies in step with those above or below."""
    height, box = line_height(column), box_of(column)
    for other in listed:
        level = sum(any(abs((a.box.centre - b.box.centre).imag) < 0.4 * height for b in other) for a in column)
        is_across = grid and grid.gaps(box)[1] < 0 and (box.left < grid.left) != (other[0].box.left < grid.left)
        is_at_top = len(column) > 1 or box.gaps(box_of(other[:2]))[1] < 0
        if level >= max(len(column) - 1, 1) and is_at_top and not is_across:
            return True
    in_line = [line.box for other in listed for line in other if line.box.gaps(box)[0] < 0]
    steps = [below - above for above, below in pairwise(sorted(each.top for each in in_line))]
    above = min((box.top - each.top for each in in_line if each.top < box.top), default=math.inf)
    below = min((each.bottom - box.bottom for each in in_line if each.top > box.top), default=math.inf)
    is_between = max(above, below) < _WIDEST_SKIP * height
    return is_between or any(abs(min(above, below) - step) < 0.2 * height for step in steps)


class _Look:
    """What the entries of one list look like, going by those that lie in the grid."""

    def __init__(self, listed: list[Column], evidence: Evidence) -> None:
        lines = [line for column in listed for line in column]
        models = [*filter(evidence.of_line, lines)] or [each for each in lines if not _is_heading(each)] or lines
        texts = [line.text for line in models]
        self._evidence, self._fonts, self._height = evidence, {line.style for line in models}, line_height(models)
        self._is_capitals, self._most_words = all(map(str.isupper, texts)), max(map(_words, models))
        self._first_row = min(line.box.top for line in models)
        self._signs = [sign for sign in _SIGNS if 2 * len([*filter(sign.search, texts)]) <= len(texts)]

    def may_go_on_in(self, column: Column) -> bool:
        return 2 * sum(self._is_other_type(line) or self._is_remark(line) for line in column) <= len(column)

    def trimmed(self, column: Column, is_headed: bool) -> tuple[Column, list[Text]]:
        """Without the headings and remarks at its ends; and those of them that might be entries."""
        if self._is_stray(column):
            return [], [line for line in column if not self._is_remark(line)]
        lines, left_out = deque(column), []
        while lines:
            line = lines[0]
            is_above = line.box.centre.imag < self._first_row
            # Under the list's heading, a line in its type is an entry whatever it says.
            may_head = is_above and not is_headed and line.text[0].isalpha()
            if self._is_remark(line) or (is_above and self._is_other_type(line)) or (may_head and _is_heading(line)):
                is_headed |= _is_heading(line)
            elif self._is_odd(line) or (may_head and (self._is_wordy(line) or _FIELD.fullmatch(line.text))):
                left_out.append(line)
            else:
                break
            lines.popleft()
        while lines and (self._is_remark(line := lines[-1]) or self._is_odd(line)):
            left_out += [line] * (not self._is_remark(lines.pop()))
        return list(lines), left_out

    def _is_stray(self, column: Column) -> bool:
        """A menu or a caption that happens to line up with the list."""
        if len(column) == 1:
            return self._is_wordy(column[0]) and column[0].box.top > self._first_row + self._height / 2
        if self._evidence.of(column):
            return False
        is_other_case = self._is_capitals and not any(line.text.isupper() for line in column)
        return is_other_case or 2 * sum(bool(_MENU.match(line.text)) for line in column) > len(column)

    def _is_remark(self, line: Text) -> bool:
        """Whether it is plainly no entry."""
        if any(sign.search(line.text) for sign in self._signs):
            return True
        is_sentence = line.text.endswith(_STOPS) or name_of(line.text) is Name.WORDS
        return self._is_wordy(line) and (is_sentence or self._is_other_type(line))

    def _is_odd(self, line: Text) -> bool:
        # A picture names no fonts, so letter case must tell.
        is_other_case = not line.style and self._is_capitals and self._is_wordy(line) and not line.text.isupper()
        is_address = _DOMAIN.search(line.text) and not self._evidence.of_line(line)
        return bool(is_other_case or is_address or self._is_other_type(line))

    def _is_wordy(self, line: Text) -> bool:
        return _words(line) >= max(_MOST_WORDS, self._most_words + 2)

    def _is_other_type(self, line: Text) -> bool:
        is_unlike = line.style not in self._fonts or not are_alike(line.box.height, self._height)
        return is_unlike and not self._evidence.of_line(line)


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
