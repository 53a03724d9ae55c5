"""A page that has been measured, and what every page gets: its header, its footer, its gutter and its inks."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from fastsearch.printing.drawing import FAINT, RULE, SHADE, SOFT, WHITE, Box, Group, Item, Page, Shape, Text, polyline
from fastsearch.printing.measure import ASCENT, DESCENT, is_cut, is_right_to_left, shortened, wrapped
from fastsearch.printing.style import FIT, Style

_ABOVE_FOOTER = 6
# A rule keeps the book's title from being read as one more word of the list.
_FOR_A_RULE = 8
_NUMBER_SIZE = 18
_MOST_TITLE_LINES, _MOST_REMARK_LINES = 3, 6
_BELOW = 10
# A press prints a grey as dots, so the rest, which is text and thin lines, is black.
_GREYS = {FAINT: "#595959", RULE: "#8c8c8c", SHADE: "#d0d0d0", WHITE: WHITE}
_BLACK = "#000000"


@dataclass(frozen=True, slots=True)
class Leaf:
    """Drawing waits until it is wanted, so a book takes little memory. `label` is for bookmarks and screen readers."""

    width: float
    height: float
    label: str
    puzzle: int
    is_answer: bool
    items: Callable[[], Iterable[Item]]
    cuts_text: bool = False


@dataclass(frozen=True)
class Frame:
    """The part of a page that is the same throughout a book. All is laid out as if the gutter were on the right."""

    style: Style
    in_book: bool

    @property
    def _title(self) -> str | None:
        return self.style.wording.title if self.in_book else None

    @property
    def footer_height(self) -> float:
        has_footer = self.in_book or self.style.paper is not FIT
        return self.style.sizes.footer + _ABOVE_FOOTER + _FOR_A_RULE * bool(self._title) if has_footer else 0

    def room(self, width: float, height: float) -> Box:
        """What the margins and the footer leave."""
        margin = self.style.margin
        return Box(margin, margin, width - 2 * margin - self.style.gutter, height - 2 * margin - self.footer_height)

    def page(self, leaf: Leaf, number: int, pages: int) -> Page:
        items = [*leaf.items(), *self._footer(leaf, number, pages)]
        # A book opens with a right-hand page, which is bound on its left.
        shift = self.style.gutter if number % 2 else 0
        inked = list(in_greys(items)) if self.style.grey else items
        return Page(leaf.width, leaf.height, shift, leaf.label, leaf.puzzle, leaf.is_answer, inked)

    def _footer(self, leaf: Leaf, number: int, pages: int) -> Iterator[Item]:
        if not self.footer_height:
            return
        style, room = self.style, self.room(leaf.width, leaf.height)
        size, title = style.sizes.footer, self._title
        baseline = leaf.height - style.margin - DESCENT * size
        folio = str(number) if style.is_bound else f"{number} / {pages}"
        # The number is on the outer edge of a book's page, where a thumb finds it.
        left, right = (folio, title) if style.is_bound and not number % 2 else (title, folio)
        widest = room.width / size - style.ruler.width(folio) - 2
        if title:
            top = room.bottom + _FOR_A_RULE
            yield Shape(polyline((room.x + 0.5, top), (room.right - 0.5, top)), RULE, 0.75)
        if left:
            yield Text(room.x, baseline, shortened(left, style.ruler, widest), size, SOFT)
        if right:
            yield Text(room.right, baseline, shortened(right, style.ruler, widest), size, SOFT, anchor="end")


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


def in_greys(items: Iterable[Item]) -> Iterator[Item]:
    """For a press with one ink: solid black text and lines, and nothing translucent."""
    for item in items:
        if isinstance(item, Group):
            yield replace(item, items=list(in_greys(item.items)))
        elif not isinstance(item, Shape):
            yield replace(item, colour=_grey(item.colour))
        elif not 0 < item.fill_opacity < 1:
            yield replace(item, stroke=item.stroke and _grey(item.stroke), fill=item.fill and _grey(item.fill))
        elif item.stroke:
            yield replace(item, stroke=_grey(item.stroke), fill=None, fill_opacity=1)


def _grey(colour: str) -> str:
    return _GREYS.get(colour, _BLACK)
