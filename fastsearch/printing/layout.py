"""The one layout: from a content to its puzzle pages and its answer pages."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from fastsearch.printing.arrangement import COMFORTABLE_CELL, FITTED_CELL, Arrangement, arrange, fill, fitted
from fastsearch.printing.content import Content, Wording
from fastsearch.printing.drawing import FAINT, SOFT, Anchor, Box, Item, Page, Text
from fastsearch.printing.grid import SMALLEST_CELL, GridArt, span
from fastsearch.printing.measure import Ruler, UnprintableError, is_right_to_left, shortened, wrapped
from fastsearch.printing.miniatures import Miniatures, is_tangled
from fastsearch.printing.word_list import WordList
from fastsearch.puzzle.instructions import instructions

# "fit" cuts each page to its content. Its size here is the most that PDF allows.
PAPERS = {"a4": (595.28, 841.89), "letter": (612.0, 792.0), "fit": (14_400.0, 14_400.0)}
_PAPER_NAMES = {"a4": "an A4 page", "letter": "a Letter page", "fit": "one page"}
_MOST_FITTED_SIDE = 300
_MARGIN, _FITTED_MARGIN, _FOOTER = 40, 26, 16
_NARROWEST_FITTED = 340
_TITLE_SIZES = (24, 20, 16)
_REMARK_SIZE = 10.5
_NUMBER_ROOM = 56


@dataclass(frozen=True)
class Style:
    paper: str
    wording: Wording
    ruler: Ruler
    puzzles: bool = True
    answers: bool = True


@dataclass(frozen=True, slots=True)
class Leaf:
    """A page that has been measured. Drawing waits until it is wanted, so a book takes little memory."""

    layout: Layout
    width: float
    height: float
    is_answer: bool
    content: Callable[[], Iterable[Item]]

    def page(self, number: int, pages: int) -> Page:
        items = [*self.layout.header(self), *self.content(), *self.layout.footer(self, number, pages)]
        label = self.layout.label(self.is_answer)
        return Page(self.width, self.height, label, self.layout.content.number, self.is_answer, items)


def require_printable_size(rows: int, columns: int, paper: str) -> None:
    """A quick refusal, before anything is built for a huge grid."""
    if max(rows, columns) > _MOST_FITTED_SIDE:
        raise _too_large(rows, columns, paper)


def _too_large(rows: int, columns: int, paper: str) -> UnprintableError:
    cause = f"a grid of {rows:,} x {columns:,} is too large to be legible on {_PAPER_NAMES[paper]}"
    remedy = f"--paper fit makes a larger page, for up to {_MOST_FITTED_SIDE} cells a side"
    return UnprintableError(f"{cause}; {remedy}")


class Layout:
    """Raises UnprintableError at once if some page of the content could not be drawn."""

    def __init__(self, content: Content, style: Style, in_book: bool) -> None:
        self.content, self._style, self._in_book = content, style, in_book
        self._title = content.heading(style.wording, in_book)
        own = style.wording.instructions
        self._instructions = instructions(content.rules) if own is None else own
        self._art = GridArt(content, style.ruler)
        self._words = WordList(content, style.wording, style.ruler)
        self._fits_content = style.paper == "fit"
        self._margin = _FITTED_MARGIN if self._fits_content else _MARGIN
        self._footer = _FOOTER if in_book or not self._fits_content else 0
        self._width, self._height, self._arrangement = (
            self._cut_to_content() if self._fits_content else self._on_paper()
        )

    def leaves(self, *, answers: bool) -> Iterator[Leaf]:
        leaf = partial(Leaf, self, self._width, self._height, answers)
        room = self._room(self._width, self._height)
        if answers and is_tangled(self.content):
            yield from self._miniature_leaves(room)
            return
        yield leaf(partial(self._grid_and_list, answers))
        placed = self._arrangement.words_placed
        while columns := fill(self._words, room, placed):
            yield leaf(partial(self._words.draw, columns, answers=answers))
            placed = columns.words.stop

    def _miniature_leaves(self, room: Box) -> Iterator[Leaf]:
        if self._fits_content:
            room = self._room(self._width, PAPERS["fit"][1])
        miniatures = Miniatures(self.content, self._art, self._style.wording, self._style.ruler, room)
        for words in miniatures.pages():
            cut = room.y + miniatures.height(words) + self._footer + self._margin
            height = cut if self._fits_content else self._height
            yield Leaf(self, self._width, height, True, partial(miniatures.draw, words))

    def _grid_and_list(self, answers: bool) -> Iterator[Item]:
        at = self._arrangement
        if answers:
            yield from self._art.answer(at.x, at.y, at.cell)
        else:
            yield from self._art.puzzle(at.x, at.y, at.cell, peeks=self._style.answers)
        if at.columns:
            yield from self._words.draw(at.columns, answers=answers)

    def _on_paper(self) -> tuple[float, float, Arrangement]:
        width, height = PAPERS[self._style.paper]
        smallest = self._art.smallest_cell
        arrangement = arrange(self.content, self._words, self._room(width, height), smallest)
        if arrangement.cell < max(COMFORTABLE_CELL, smallest):
            turned = arrange(self.content, self._words, self._room(height, width), smallest)
            if turned.cell > arrangement.cell * (1.2 if arrangement.cell >= smallest else 1):
                width, height, arrangement = height, width, turned
        if arrangement.cell < SMALLEST_CELL:
            raise _too_large(self.content.rows, self.content.columns, self._style.paper)
        if arrangement.cell < smallest:
            raise UnprintableError(
                f"the longest cell is too long to be legible on {_PAPER_NAMES[self._style.paper]}; "
                "--paper fit makes a larger page"
            )
        return width, height, arrangement

    def _cut_to_content(self) -> tuple[float, float, Arrangement]:
        cell = max(FITTED_CELL, self._art.smallest_cell)
        if cell * span(max(self.content.rows, self.content.columns)) > FITTED_CELL * span(_MOST_FITTED_SIDE):
            raise UnprintableError("the longest cell is too long to be legible on one page")
        place = partial(fitted, self.content, self._words, self._margin, cell=cell, least_width=_NARROWEST_FITTED)
        width = place(0)[1] + 2 * self._margin
        top = self._room(width, 0).y
        arrangement, _, height = place(top)
        return width, top + height + self._footer + self._margin, arrangement

    def _room(self, width: float, height: float) -> Box:
        """What the header and the footer leave: the same for a puzzle and its answer, so they line up."""
        top = max(self._header_lines(width, is_answer)[-1].y for is_answer in (False, True)) + 16
        return Box(self._margin, top, width - 2 * self._margin, height - top - self._footer - self._margin)

    def _header_lines(self, width: float, is_answer: bool) -> list[Text]:
        ruler, left = self._style.ruler, self._margin
        room = width - 2 * left
        title_room = room - _NUMBER_ROOM * self._shows_number
        title_width = ruler.width(self._title, True)
        size = next((size for size in _TITLE_SIZES if size * title_width <= title_room), _TITLE_SIZES[-1])
        lines = [
            Text(left, left + size * (0.75 + 1.25 * row), line, size, bold=True, is_heading=True)
            for row, line in enumerate(wrapped(self._title, ruler, title_room / size, 3, True))
        ]
        remark = self._style.wording.answers_heading if is_answer else self._instructions
        top = lines[-1].y + 20
        lines += [
            Text(left, top + 14 * row, line, _REMARK_SIZE, SOFT, is_answer)
            for row, line in enumerate(wrapped(remark, ruler, room / _REMARK_SIZE, 6, is_answer))
        ]
        if is_right_to_left(self._title):
            return [replace(line, x=width - left, anchor="end") for line in lines]
        return lines

    @property
    def _shows_number(self) -> bool:
        """In a book the number leads from a puzzle to its answer, unless the title already ends with it."""
        number = str(self.content.number)
        return self._in_book and not self._title.removesuffix(number).endswith((" ", "-", "#"))

    def header(self, leaf: Leaf) -> Iterator[Item]:
        lines = self._header_lines(leaf.width, leaf.is_answer)
        yield from lines
        if self._shows_number:
            title, number = lines[0], str(self.content.number)
            anchor: Anchor = "start" if title.anchor == "end" else "end"
            yield Text(leaf.width - title.x, title.y, number, 18, FAINT, True, anchor)

    def footer(self, leaf: Leaf, number: int, pages: int) -> Iterator[Item]:
        if not self._footer:
            return
        baseline = leaf.height - self._margin + 8
        yield Text(leaf.width / 2, baseline, f"{number} / {pages}", 9, SOFT, anchor="middle")
        if self._in_book and self._style.wording.title:
            room = (leaf.width / 2 - self._margin - 40) / 9
            yield Text(self._margin, baseline, shortened(self._style.wording.title, self._style.ruler, room), 9, SOFT)

    def label(self, is_answer: bool) -> str:
        """What bookmarks and screen readers call a page."""
        answers = self._style.wording.answers_heading
        return f"{answers}: {self._title}" if is_answer and answers else self._title
