"""Draws a grid: its frame, its rings and its letters."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from fastsearch.printing.content import Content
from fastsearch.printing.drawing import (
    FAINT,
    INK,
    SHADE,
    Box,
    Group,
    Item,
    Letters,
    Shape,
    Step,
    polyline,
    rounded,
    word_colour,
)
from fastsearch.printing.rings import ring
from fastsearch.printing.style import LARGE_ANSWER, Style
from fastsearch.puzzle.cells import Grid
from fastsearch.puzzle.geometry import DIRECTION_SETS, Cell
from fastsearch.puzzle.model import Match

SMALLEST_CELL = 8.5
# The room between the outer cells and the frame, in cells.
PADDING = 0.2
_SMALLEST_LETTER = 6
_SMALLEST_SQUEEZED_LETTER = 4
# The widest that a cell's text may be, in cells, to stay inside a ring.
_TEXT_ROOM = 0.66
_SMALLEST_ANSWER_CELL = 7
# A letter's size, in cells. Large print fills its cells, which no ring has to share.
_LETTER, _RINGED_LETTER, LARGE_LETTER, _LARGE_TEXT_ROOM = 0.58, 0.55, 0.74, 0.9
_SMALLEST_LARGE_CELL, _SMALLEST_LARGE_ANSWER_CELL, _LARGE_RINGED_LETTER = 18.5, 17, 0.66


def span(cells: int) -> float:
    """A side of the frame, in cells."""
    return cells + 2 * PADDING


class GridArt:
    def __init__(self, content: Content, style: Style) -> None:
        self._content, self._is_large = content, style.sizes.is_large
        self._least = style.sizes.least
        self._matches = {word: entry.matches for word, entry in enumerate(content.entries) if entry.matches}
        texts = dict.fromkeys(text for row in content.grid for text in row if text)
        self._widths = {text: style.ruler.width(text, True) for text in texts}
        self._widest = max(self._widths.values(), default=0)

    @property
    def smallest_cell(self) -> float:
        """Below this the letters cannot be read."""
        if self._is_large:
            return max(_SMALLEST_LARGE_CELL, self._widest * self._least / _LARGE_TEXT_ROOM)
        return max(SMALLEST_CELL, self.smallest_answer_cell)

    @property
    def smallest_answer_cell(self) -> float:
        """An answer is looked up and not searched, so it may be smaller."""
        if self._is_large:
            return max(_SMALLEST_LARGE_ANSWER_CELL, self._widest * LARGE_ANSWER.least / _LARGE_TEXT_ROOM)
        return max(_SMALLEST_ANSWER_CELL, self._widest * _SMALLEST_SQUEEZED_LETTER / _TEXT_ROOM)

    def puzzle(self, x: float, y: float, cell: float, *, peeks: bool) -> Iterator[Item]:
        yield _frame(self._content.grid, x, y, cell)
        if peeks:
            for word, shapes in self._rings(self._matches, x, y, cell, nest=False):
                yield Group("peek", word, shapes)
        yield from self._letters(x, y, cell, None)

    def answer(self, x: float, y: float, cell: float, only: int | None = None) -> Iterator[Item]:
        """With every ring, or with the first ring of one word."""
        words = self._matches if only is None else {only: self._matches[only][:1]}
        solution, origin = self._content.solution, _first_middle(x, y, cell)
        message = solution.message.cells if solution.message else ()
        for row, column in message:
            corner = origin + complex(column - 0.42, row - 0.42) * cell
            yield Shape(rounded(Box(corner.real, corner.imag, 0.84 * cell, 0.84 * cell), 0.12 * cell), fill=SHADE)
        yield _frame(self._content.grid, x, y, cell)
        for word, shapes in self._rings(words, x, y, cell, nest=True):
            yield Group("ring", word, shapes)
        for match in solution.bonus:
            yield Shape(ring(match, origin, cell, cell * _radius(match))[1], INK, _ring_line(cell), dashed=True)
        ringed = {place for matches in (*words.values(), solution.bonus) for match in matches for place in match.path}
        yield from self._letters(x, y, cell, ringed.union(message))

    def _rings(
        self, words: dict[int, list[Match]], x: float, y: float, cell: float, *, nest: bool
    ) -> Iterator[tuple[int, list[Shape]]]:
        origin, line = _first_middle(x, y, cell), _ring_line(cell)
        # Where words share a step their rings would merge, so the shorter word's is drawn narrower.
        taken: Counter[frozenset[Cell]] = Counter()
        for word in sorted(words, key=lambda word: -len(words[word][0].path)):
            colour, shapes = word_colour(word), []
            for match in words[word]:
                steps = _steps(match) if nest else []
                depth = min(2, max((taken[step] for step in steps), default=0))
                taken.update(steps)
                area, outline = ring(match, origin, cell, cell * (_radius(match) - 0.06 * depth))
                if area == outline:
                    shapes.append(Shape(outline, colour, line, colour, 0.13))
                else:
                    shapes += [Shape(area, fill=colour, fill_opacity=0.13), Shape(outline, colour, line)]
            yield word, shapes

    def _letters(self, x: float, y: float, cell: float, ringed: set[Cell] | None) -> Iterator[Letters]:
        if ringed is not None and self._is_large:
            usual, room = max(LARGE_ANSWER.least, cell * _LARGE_RINGED_LETTER), cell * _LARGE_TEXT_ROOM + 1e-6
        elif ringed is not None:
            usual, room = max(_SMALLEST_SQUEEZED_LETTER, cell * _RINGED_LETTER), cell * _TEXT_ROOM
        elif self._is_large:
            usual, room = max(self._least, cell * LARGE_LETTER), cell * _LARGE_TEXT_ROOM + 1e-6
        else:
            usual, room = max(_SMALLEST_LETTER, cell * _LETTER), max(cell * _TEXT_ROOM, _SMALLEST_LETTER)
        sizes = {text: min(usual, room / max(width, 0.1)) for text, width in self._widths.items()}
        styles: dict[tuple[float, bool], list[tuple[float, float, str]]] = {}
        for row, texts in enumerate(self._content.grid):
            middle = y + (PADDING + row + 0.5) * cell
            for column, text in enumerate(texts):
                if text:
                    size = sizes[text]
                    # Capitals and small letters have their optical middles at different heights.
                    baseline = middle + size * (0.29 if text.islower() else 0.355)
                    cells = styles.setdefault((size, ringed is not None and (row, column) in ringed), [])
                    cells.append((x + (PADDING + column + 0.5) * cell, baseline, text))
        for (size, is_ringed), cells in styles.items():
            yield Letters(cells, size, INK if is_ringed or ringed is None else FAINT, is_ringed)


def _first_middle(x: float, y: float, cell: float) -> complex:
    return complex(x, y) + (PADDING + 0.5) * cell * (1 + 1j)


def _radius(match: Match) -> float:
    """Of its ring, in cells. Diagonals lie closer together than rows do."""
    return 0.4 if match.direction in DIRECTION_SETS["orthogonal"] else 0.35


def _ring_line(cell: float) -> float:
    return min(1.4, max(0.5, cell * 0.045))


def _steps(match: Match) -> list[frozenset[Cell]]:
    return list(map(frozenset, pairwise(match.path)))


def _frame(grid: Grid, x: float, y: float, cell: float) -> Shape:
    line = min(1.4, max(0.7, cell * 0.05))
    if all(map(all, grid)):
        # The line keeps inside the box, which may touch the margin.
        box = Box(x + line / 2, y + line / 2, span(len(grid[0])) * cell - line, span(len(grid)) * cell - line)
        return Shape(rounded(box, min(10, cell * 0.45)), INK, line)
    return Shape(list(_shore(grid, x + PADDING * cell, y + PADDING * cell, cell)), INK, line)


def _shore(grid: Grid, x: float, y: float, cell: float) -> Iterator[Step]:
    """The sides that separate a shaped puzzle's cells from its holes and from the outside."""
    filled = {(row, column) for row, texts in enumerate(grid) for column, text in enumerate(texts) if text}
    for row, column in sorted(filled):
        left, top = x + column * cell, y + row * cell
        corners = [(left, top), (left + cell, top), (left + cell, top + cell), (left, top + cell)]
        beyond = [(row - 1, column), (row, column + 1), (row + 1, column), (row, column - 1)]
        for side, neighbour in enumerate(beyond):
            if neighbour not in filled:
                yield from polyline(corners[side], corners[(side + 1) % 4])
