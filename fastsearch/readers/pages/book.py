"""Turns pages into puzzles, and tells of every doubt. Where other layouts give a line's number, these give the page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import regex

from fastsearch.puzzle.cells import row_of
from fastsearch.puzzle.model import Puzzle, checked_puzzle
from fastsearch.readers.pages.answers import SeenGrids
from fastsearch.readers.pages.close_columns import parted
from fastsearch.readers.pages.columns import Column, columns_of
from fastsearch.readers.pages.content import Page, PageGrid, Text
from fastsearch.readers.pages.surroundings import (
    Evidence,
    distance,
    likely_columns,
    list_lines,
    listed_columns,
    looks_like_list,
    title_of,
)
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.entry import TextRow, list_in_rows
from fastsearch.support.errors import excerpt, plural

_MOST_NAMED = 20
_REMEDY = "fastsearch convert gives the text to correct"
_BULLETS = regex.compile(r"^[\p{So}\p{Sm}\s]+")


class Book:
    """The last puzzle is held back for a page, because its list may go on there."""

    def __init__(self, reading: Reading) -> None:
        self._reading, self._seen = reading, SeenGrids()
        self._held: Puzzle | None = None
        # The grid that ended the last page; and that page's text, if it had no grid and may be the next one's list.
        self._last_grid: PageGrid | None = None
        self._unused: list[Column] = []
        self.without_grid: list[int] = []

    def add(self, number: int, page: Page) -> Iterator[Puzzle]:
        has_digits = any(cell.isdigit() for grid in page.grids for row in grid.cells for cell in row)
        grids = [grid for grid in _in_reading_order(page.grids) if not self._seen.is_repeat(grid)]
        puzzles = [checked_puzzle(tuple(map(row_of, grid.cells)), self._reading.location(number)) for grid in grids]
        evidences = [Evidence(puzzle.grid, self._reading.rules) for puzzle in puzzles]
        apart = parted(page.phrases, lambda text: any(each.holds(text) for each in evidences))
        phrases = [each._replace(text=_BULLETS.sub("", each.text)) for each in apart]
        columns = columns_of(each for each in phrases if _may_be_listed(each.text, has_digits))
        self._tell_if_split(number, page)
        earlier, self._unused = self._unused, []
        if not page.grids:
            if not self._continues_list(number, columns):
                self.without_grid.append(number)
                self._unused = columns
                yield from self.finish()
            return
        yield from self.finish()
        shares: list[list[Column]] = [[] for _ in grids]
        for column in columns if grids else ():
            # A list goes to the grid that holds its words, and other text to the nearest.
            claims = [
                (each.of(column) * (each.share(column) >= 0.5), -distance(column, grid.box))
                for grid, each in zip(grids, evidences, strict=True)
            ]
            shares[claims.index(max(claims))].append(column)
        for grid, puzzle, evidence, share in zip(grids, puzzles, evidences, shares, strict=True):
            yield from self.finish()
            if grid.is_legible:
                self._tell_doubts(number, grid)
                self._surround(number, puzzle, grid, evidence, share)
                self._held = puzzle
                if not puzzle.words and earlier and self._continues_list(number - 1, earlier):
                    self.without_grid = [each for each in self.without_grid if each != number - 1]
            else:
                yield self._reading.failure(_illegible(grid), number)

    def finish(self) -> Iterator[Puzzle]:
        if self._held:
            yield self._held
        self._held = None

    def _surround(self, number: int, puzzle: Puzzle, grid: PageGrid, evidence: Evidence, columns: list[Column]) -> None:
        columns = [[*map(evidence.settled, column)] for column in columns]
        listed = listed_columns(columns, evidence, grid.box.top)
        if not listed and (listed := likely_columns(columns)):
            self._reading.note(number, "no word of the list near the grid lies in it, so it may not be the list")
        rest = [column for column in columns if column not in listed]
        title = title_of(grid.box, rest)
        suspects = [column for column in rest if looks_like_list(column) or evidence.share(column) == 1]
        if unread := [column[0].text for column in suspects if column[0].text not in (title or "")]:
            self._reading.note(number, f"text near the grid is not read as its words, from {_some(unread)} on")
        puzzle.words = self._entries(number, list_lines(listed, evidence), puzzle) or None
        puzzle.title, puzzle._scan = title, grid.scan

    def _continues_list(self, number: int, columns: list[Column]) -> bool:
        if not (puzzle := self._held):
            return False
        evidence = Evidence(puzzle.grid, self._reading.rules)
        lines = list_lines(listed_columns(columns, evidence), evidence)
        known = {word.casefold() for word in puzzle.words or ()}
        # A page of answers names the words again.
        repeated = sum(not known.isdisjoint([line.text.casefold(), *line.text.casefold().split()]) for line in lines)
        if not lines or evidence.share(lines) < 0.5 or 2 * repeated > len(lines):
            return False
        puzzle.words = [*(puzzle.words or ()), *self._entries(number, lines, puzzle)]
        return True

    def _entries(self, number: int, lines: list[Text], puzzle: Puzzle) -> list[str]:
        if doubtful := [line.text for line in lines if line.is_doubtful]:
            self._reading.note(number, f"listed words read with doubt: {_some(doubtful)}")
        return list_in_rows([TextRow(number, line.text) for line in lines], self._reading, [puzzle]) if lines else []

    def _tell_if_split(self, number: int, page: Page) -> None:
        """A grid that ends its page may go on at the top of the next."""
        last, self._last_grid = self._last_grid, None
        if len(page.grids) == 1 and all(each.box.top < page.grids[0].box.bottom for each in page.phrases):
            self._last_grid = page.grids[0]
        if not last or not self._held or self._held.words:
            return
        height, width = len(last.cells), len(last.cells[0])
        if page.grids:
            rest = page.grids[0].cells
            goes_on = len(rest[0]) == width and len(rest) != height and max(len(rest), height) < width
        else:
            letters = sum(len(word) == 1 and word.isalpha() for each in page.phrases for word in each.text.split())
            goes_on = letters in (width, 2 * width)
        if goes_on:
            self._reading.note(number - 1, f"the grid seems to go on overleaf, and is read without that; {_REMEDY}")

    def _tell_doubts(self, number: int, grid: PageGrid) -> None:
        if grid.doubtful:
            cells = ", ".join(f"{grid.cells[row][column]} at ({row}, {column})" for row, column in grid.doubtful)
            count = plural(len(grid.doubtful), "letter")
            self._reading.note(number, f"{count} read with doubt, by row and column from 0: {cells}; {_REMEDY}")
        if grid.is_shape_unsure:
            self._reading.note(number, f"the grid is read as a shape, so its holes may be lost letters; {_REMEDY}")
        if grid.letters_outside:
            count = plural(grid.letters_outside, "letter")
            self._reading.note(number, f"{count} just outside the grid, so a row or a column may be lost; {_REMEDY}")


def _may_be_listed(text: str, has_digits: bool) -> bool:
    """A lone letter labels a row or a column, unless it is of a script with words that short."""
    return any(map(str.isalnum if has_digits else str.isalpha, text)) and not (len(text) == 1 and text.isascii())


def _in_reading_order(grids: list[PageGrid]) -> list[PageGrid]:
    def band(grid: PageGrid) -> float:
        return min(other.box.top for other in grids if other.box.gaps(grid.box)[1] < 0 or other is grid)

    return sorted(grids, key=lambda grid: (band(grid), grid.box.left))


def _some(texts: Sequence[str]) -> str:
    return ", ".join(map(excerpt, texts[:_MOST_NAMED])) + ", ..." * (len(texts) > _MOST_NAMED)


def _illegible(grid: PageGrid) -> str:
    return (
        f"a grid of {len(grid.cells)} x {len(grid.cells[0])} cannot be read: {len(grid.doubtful)} of its letters are "
        "in doubt; a picture must show sharp, printed Latin letters, without pen marks"
    )
