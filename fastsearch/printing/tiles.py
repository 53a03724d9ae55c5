"""Several answers on one page, each a small grid under its title."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from fastsearch.printing.arrangement import largest_cell
from fastsearch.printing.content import Content, ends_with_number, plain
from fastsearch.printing.drawing import SOFT, Box, Item, Text
from fastsearch.printing.grid import GridArt, span
from fastsearch.printing.leaf import Frame, Header, Leaf
from fastsearch.printing.measure import ASCENT, UnprintableError, is_cut, shortened, wrapped
from fastsearch.printing.miniatures import is_tangled
from fastsearch.printing.style import LARGE_ANSWER, TILINGS

_GAP = 14
_LEADING = 1.3
_MOST_LINES = 3


@dataclass(frozen=True, slots=True)
class Tile:
    number: int
    art: GridArt
    cell: float
    width: float
    height: float
    caption: str
    remarks: list[str]


class Tiling:
    def __init__(self, frame: Frame, each: int) -> None:
        style = frame.style
        self._frame, self._style, self.each = frame, style, each
        self._header = Header(style.wording.answers_heading, "", [], style)
        self._page = frame.room(style.paper.width, style.paper.height)
        self._room = self._header.below(self._page)
        rows, self._columns = TILINGS[each]
        self._width = (self._room.width + _GAP) / self._columns - _GAP
        self._height = (self._room.height + _GAP) / rows - _GAP
        self._caption_size = min(14, max(9, min(self._width, self._height) / 14))
        self._remark_size = 0.8 * self._caption_size
        if style.sizes.is_large:
            self._caption_size, self._remark_size = LARGE_ANSWER.lists[0], LARGE_ANSWER.remark

    def tile(self, content: Content) -> Tile | None:
        """None for an answer that could not be read at this size."""
        ruler, wording = self._style.ruler, self._style.wording
        art, title = GridArt(content, self._style), content.heading(wording, self._frame.in_book)
        if self._frame.in_book and not ends_with_number(title, content.number):
            title = f"{content.number}. {title}"
        missing = [plain(f"{wording.missing_label}: {', '.join(content.missing)}")] if content.missing else []
        said = [*content.secrets(wording), *missing]
        remarks = [line for each in said for line in wrapped(each, ruler, self._width / self._remark_size, _MOST_LINES)]
        texts = _LEADING * (self._caption_size + self._remark_size * len(remarks)) + 4
        cell = largest_cell(content, self._width, self._height - texts)
        if cell < art.smallest_answer_cell or is_tangled(content) or is_cut(said, remarks):
            return None
        caption = shortened(title, ruler, self._width / self._caption_size, True)
        return Tile(
            content.number, art, cell, span(content.columns) * cell, span(content.rows) * cell, caption, remarks
        )

    def takes_most(self, contents: Sequence[Content]) -> bool:
        taken = 0
        for content in contents:
            # The book tells of a puzzle that cannot be printed when it comes to it.
            with suppress(UnprintableError):
                taken += self.tile(content) is not None
        return 2 * taken >= len(contents)

    def leaves(self, tiles: Sequence[Tile]) -> Iterator[Leaf]:
        paper, each = self._style.paper, self.each
        for start in range(0, len(tiles), each):
            own = tiles[start : start + each]
            numbers = "-".join(dict.fromkeys(str(tile.number) for tile in (own[0], own[-1])))
            label = f"{self._header.title} {numbers}".strip()
            yield Leaf(paper.width, paper.height, label, own[0].number, True, partial(self._draw, own))

    def _draw(self, tiles: Sequence[Tile]) -> Iterator[Item]:
        yield from self._header.lines(self._page)
        for place, tile in enumerate(tiles):
            row, column = divmod(place, self._columns)
            x, y = self._room.x + column * (self._width + _GAP), self._room.y + row * (self._height + _GAP)
            yield from self._draw_tile(tile, Box(x, y, self._width, self._height))

    def _draw_tile(self, tile: Tile, box: Box) -> Iterator[Item]:
        middle, size = box.x + box.width / 2, self._caption_size
        yield Text(middle, box.y + ASCENT * size, tile.caption, size, bold=True, anchor="middle")
        top = box.y + _LEADING * size + 2
        yield from tile.art.answer(middle - tile.width / 2, top, tile.cell)
        for row, remark in enumerate(tile.remarks):
            baseline = top + tile.height + 2 + self._remark_size * (ASCENT + _LEADING * row)
            yield Text(middle, baseline, remark, self._remark_size, SOFT, anchor="middle")
