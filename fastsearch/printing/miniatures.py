"""Answers as one small grid for each word, for boards such as Boggle's where the rings would be a tangle."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator

from fastsearch.printing.content import Content
from fastsearch.printing.drawing import FAINT, INK, Box, Group, Item, Text
from fastsearch.printing.grid import GridArt, span
from fastsearch.printing.measure import shortened
from fastsearch.printing.style import LARGE_ANSWER, Style

_MOST_RINGS_ON_A_CELL = 3
_LONGEST_SIDE = 12
_CELL, _GAP, _CAPTION, _CAPTION_SIZE = 17, 12, 16, 10
_NARROWEST = 72


def is_tangled(content: Content) -> bool:
    if not content.solution.rules.bends or max(content.rows, content.columns) > _LONGEST_SIDE:
        return False
    rings = Counter(cell for entry in content.entries for match in entry.matches for cell in match.path)
    return max(rings.values(), default=0) > _MOST_RINGS_ON_A_CELL


class Miniatures:
    def __init__(self, content: Content, art: GridArt, style: Style, room: Box) -> None:
        self._content, self._art, self._room = content, art, room
        self._wording, self._ruler = style.wording, style.ruler
        self._least = min(style.sizes.least, LARGE_ANSWER.least)
        self._cell = min(
            max(_CELL, art.smallest_cell),
            room.width / span(content.columns),
            (room.height - _CAPTION) / span(content.rows),
        )
        self._width = max(_NARROWEST, span(content.columns) * self._cell)
        self._pitch = span(content.rows) * self._cell + _CAPTION + _GAP
        self._across = max(1, int((room.width + _GAP) / (self._width + _GAP)))

    def pages(self) -> list[range]:
        """The words of each page."""
        words = range(len(self._content.entries))
        each = self._across * max(1, int((self._room.height + _GAP) / self._pitch))
        return [words[start : start + each] for start in words[::each]]

    def height(self, words: range) -> float:
        return math.ceil(len(words) / self._across) * self._pitch - _GAP

    def draw(self, words: range) -> Iterator[Item]:
        stride = (self._room.width - self._width) / max(1, self._across - 1)
        for place, word in enumerate(words):
            row, column = divmod(place, self._across)
            x, y = self._room.x + column * stride, self._room.y + row * self._pitch
            entry = self._content.entries[word]
            caption = self._line(x, y + _CAPTION_SIZE, entry.text, INK if entry.matches else FAINT)
            if entry.matches:
                yield Group("word", word, [caption])
                yield from self._art.answer(x, y + _CAPTION, self._cell, only=word)
            else:
                remark = self._line(x, y + _CAPTION + _CAPTION_SIZE, self._wording.missing_label, FAINT)
                yield Group("missing", word, [caption, remark])

    def _line(self, x: float, y: float, text: str, colour: str) -> Text:
        size = max(self._least, min(_CAPTION_SIZE, self._width / max(self._ruler.width(text), 0.1)))
        return Text(x, y, shortened(text, self._ruler, self._width / size), size, colour)
