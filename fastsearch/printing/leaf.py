"""A page that has been measured, and what every page gets: its footer, its gutter and its inks."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from fastsearch.printing.drawing import RULE, SOFT, Box, Item, Page, Shape, Text, polyline
from fastsearch.printing.greys import in_greys
from fastsearch.printing.measure import DESCENT, shortened
from fastsearch.printing.paper import FIT
from fastsearch.printing.style import Style

_ABOVE_FOOTER = 6
# A rule keeps the book's title from being read as one more word of the list.
_FOR_A_RULE = 8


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
