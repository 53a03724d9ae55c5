"""The top of a page: its title, the puzzle's number, and the lines under them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from fastsearch.printing.drawing import FAINT, SOFT, Box, Text
from fastsearch.printing.measure import ASCENT, DESCENT, is_cut, is_right_to_left, wrapped
from fastsearch.printing.style import Style

_NUMBER_SIZE = 18
_MOST_TITLE_LINES, _MOST_REMARK_LINES = 3, 6
_BELOW = 10


@dataclass(frozen=True)
class Header:
    """Each remark is a text, and whether it is bold."""

    title: str
    number: str
    remarks: Sequence[tuple[str, bool]]
    style: Style

    def lines(self, room: Box) -> list[Text]:
        ruler, sizes = self.style.ruler, self.style.sizes
        title_room = room.width - (ruler.width(self.number, True) + 1) * _NUMBER_SIZE * bool(self.number)
        title_width = ruler.width(self.title, True)
        size = next((size for size in sizes.titles if size * title_width <= title_room), sizes.titles[-1])
        lines = [
            Text(room.x, room.y + size * (ASCENT + 1.25 * row), line, size, bold=True, is_heading=True)
            for row, line in enumerate(wrapped(self.title, ruler, title_room / size, _MOST_TITLE_LINES, True))
        ]
        baseline = lines[-1].y + DESCENT * size - 1 if lines else room.y
        for remark, bold in self.remarks:
            for line in wrapped(remark, ruler, room.width / sizes.remark, _MOST_REMARK_LINES, bold):
                baseline += 1.25 * sizes.remark + 1
                lines.append(Text(room.x, baseline, line, sizes.remark, SOFT, bold))
        if self.number:
            lines.append(Text(room.right, lines[0].y, self.number, _NUMBER_SIZE, FAINT, True, "end"))
        return [_mirrored(line, room) for line in lines] if is_right_to_left(self.title) else lines

    def is_cut(self, room: Box) -> bool:
        texts = [self.title, *(remark for remark, _ in self.remarks), self.number]
        return is_cut(texts, (line.text for line in self.lines(room)))

    def below(self, room: Box) -> Box:
        """What is left of the room."""
        top = max((line.y + DESCENT * line.size + _BELOW for line in self.lines(room)), default=room.y)
        return Box(room.x, top, room.width, room.bottom - top)


def _mirrored(line: Text, room: Box) -> Text:
    return replace(line, x=room.x + room.right - line.x, anchor="start" if line.anchor == "end" else "end")
