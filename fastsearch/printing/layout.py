"""From a content to its puzzle pages, or to its own answer pages."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain

from fastsearch.printing.arrangement import COMFORTABLE_CELL, FITTED_CELL, Arrangement, arrange, fill, fitted
from fastsearch.printing.content import Content, ends_with_number
from fastsearch.printing.drawing import Box, Item
from fastsearch.printing.grid import SMALLEST_CELL, GridArt, span
from fastsearch.printing.leaf import Frame, Header, Leaf
from fastsearch.printing.measure import UnprintableError
from fastsearch.printing.miniatures import Miniatures, is_tangled
from fastsearch.printing.style import FIT, Paper
from fastsearch.printing.word_list import WordList
from fastsearch.puzzle.instructions import instructions

_MOST_FITTED_SIDE = 300
_NARROWEST_FITTED = 340


def require_printable_size(rows: int, columns: int, paper: Paper) -> None:
    """A quick refusal, before anything is built for a huge grid."""
    if max(rows, columns) > _MOST_FITTED_SIDE:
        raise _too_large(rows, columns, paper)


def _too_large(rows: int, columns: int, paper: Paper) -> UnprintableError:
    cause = f"a grid of {rows:,} x {columns:,} is too large to be legible on {paper.name}"
    remedy = f"--paper fit makes a larger page, for up to {_MOST_FITTED_SIDE} cells a side"
    return UnprintableError(f"{cause}; {remedy}")


class Layout:
    """Raises UnprintableError if one of its leaves could not be drawn."""

    def __init__(self, content: Content, frame: Frame, *, is_answer: bool) -> None:
        style = frame.style
        self._content, self._frame, self._style, self._is_answer = content, frame, style, is_answer
        self._shows_list = is_answer or not style.hide_words
        self._header = self._make_header()
        self._art = GridArt(content, style)
        self._words = WordList(content.entries if self._shows_list else [], style)
        self._width, self._height, self._arrangement = (
            self._cut_to_content() if style.paper is FIT else self._on_paper()
        )

    def leaves(self) -> Iterator[Leaf]:
        if self._is_answer and is_tangled(self._content):
            yield from self._miniature_leaves()
            return
        yield self._leaf(self._height, self._grid_and_list)
        room, placed = self._room(self._width, self._height), self._arrangement.words_placed
        while placed < len(self._words):
            if not (columns := fill(self._words, room, placed)):
                raise UnprintableError(f"the title and instructions leave no room on {self._style.paper.name}")
            yield self._leaf(self._height, partial(self._words.draw, columns, answers=self._is_answer))
            placed = columns.words.stop

    def _make_header(self) -> Header:
        content, wording, in_book = self._content, self._style.wording, self._frame.in_book
        title = content.heading(wording, in_book)
        if self._is_answer:
            remarks = [(wording.answers_heading, True), *((line, False) for line in content.secrets(wording))]
        elif wording.instructions is None:
            remarks = [(instructions(content.solution, say_count=not self._shows_list), False)]
        else:
            remarks = [(wording.instructions, False)]
        # In a book the number leads from a puzzle to its answer.
        numbered = in_book and not ends_with_number(title, content.number)
        return Header(title, str(content.number) * numbered, remarks, self._style)

    def _leaf(self, height: float, body: Callable[[], Iterable[Item]]) -> Leaf:
        title, answers = self._header.title, self._style.wording.answers_heading
        label = f"{answers}: {title}" if self._is_answer and answers else title
        room = self._frame.room(self._width, height)
        return Leaf(
            self._width,
            height,
            label,
            self._content.number,
            self._is_answer,
            lambda: chain(self._header.lines(room), body()),
            self._header.is_cut(room),
        )

    def _miniature_leaves(self) -> Iterator[Leaf]:
        is_cut = self._style.paper is FIT
        room = self._room(self._width, FIT.height if is_cut else self._height)
        miniatures = Miniatures(self._content, self._art, self._style, room)
        for words in miniatures.pages():
            height = self._cut_below(room.y + miniatures.height(words)) if is_cut else self._height
            yield self._leaf(height, partial(miniatures.draw, words))

    def _grid_and_list(self) -> Iterator[Item]:
        at = self._arrangement
        if self._is_answer:
            yield from self._art.answer(at.x, at.y, at.cell)
        else:
            yield from self._art.puzzle(at.x, at.y, at.cell, peeks=self._style.answers and self._shows_list)
        if at.columns:
            yield from self._words.draw(at.columns, answers=self._is_answer)

    def _on_paper(self) -> tuple[float, float, Arrangement]:
        paper, content, smallest = self._style.paper, self._content, self._art.smallest_cell
        width, height = paper.width, paper.height
        arrangement = arrange(content, self._words, self._room(width, height), smallest)
        if arrangement.cell < max(COMFORTABLE_CELL, smallest) and not self._style.is_bound:
            turned = arrange(content, self._words, self._room(height, width), smallest)
            if turned.cell > arrangement.cell * (1.2 if arrangement.cell >= smallest else 1):
                width, height, arrangement = height, width, turned
        if arrangement.cell >= smallest:
            return width, height, arrangement
        if self._style.sizes.is_large:
            room = self._room(width, height)
            rows, columns = (max(0, int(side / smallest - span(0))) for side in (room.height, room.width))
            raise UnprintableError(
                f"a grid of {content.rows:,} x {content.columns:,} does not fit {paper.name} in large print, which "
                f"takes {rows} x {columns}; give a larger --paper or a smaller --margin, or generate a smaller --size"
            )
        if arrangement.cell < SMALLEST_CELL:
            raise _too_large(content.rows, content.columns, paper)
        raise UnprintableError(
            f"the longest cell is too long to be legible on {paper.name}; --paper fit makes a larger page"
        )

    def _cut_to_content(self) -> tuple[float, float, Arrangement]:
        cell, margin = max(FITTED_CELL, self._art.smallest_cell), self._style.margin
        if cell * span(max(self._content.rows, self._content.columns)) > FITTED_CELL * span(_MOST_FITTED_SIDE):
            raise UnprintableError("the longest cell is too long to be legible on one page")
        place = partial(fitted, self._content, self._words, margin, cell=cell, least_width=_NARROWEST_FITTED)
        width = place(0)[1] + 2 * margin
        top = self._room(width, 0).y
        arrangement, _, height = place(top)
        return width, self._cut_below(top + height), arrangement

    def _cut_below(self, bottom: float) -> float:
        return bottom + self._frame.footer_height + self._style.margin

    def _room(self, width: float, height: float) -> Box:
        return self._header.below(self._frame.room(width, height))
