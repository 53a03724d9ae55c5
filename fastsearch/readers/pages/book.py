"""Joins pages into a book: passes over answer pages, and finds lists on the page before or after their grid.

Where other layouts give a line's number, these give the page.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from fastsearch.puzzle.model import Puzzle, checked_puzzle
from fastsearch.puzzle.scan import Scan
from fastsearch.readers.pages.answers import SeenPuzzles
from fastsearch.readers.pages.columns import Column
from fastsearch.readers.pages.content import PageGrid, Text
from fastsearch.readers.pages.page_puzzles import REMEDY, ReadPage, some
from fastsearch.readers.pages.surroundings import Evidence, list_lines, listed_columns
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.entry import TextRow, list_in_rows


class Book:
    """The last puzzle is held back for a page, because its list may go on there."""

    def __init__(self, reading: Reading) -> None:
        self._reading, self._seen = reading, SeenPuzzles()
        self._held: Puzzle | None = None
        # The grid that ended the last page; and that page's text, if it had no grid and may be the next one's list.
        self._last_grid: PageGrid | None = None
        self._unused: list[Column] = []
        self.without_grid: list[int] = []
        self.answer_pages: list[int] = []

    def add(self, number: int, page: ReadPage, picture: Callable[[], Any]) -> Iterator[Puzzle]:
        self._tell_if_split(number, page)
        earlier, self._unused = self._unused, []
        if not page.puzzles:
            if not self._continues_list(number, page.columns):
                self.without_grid.append(number)
                self._unused = page.columns
                yield from self.finish()
            return
        for found in page.puzzles:
            yield from self.finish()
            if self._seen.is_answer(found, page):
                self.answer_pages += [number] * (number not in self.answer_pages[-1:])
            elif not found.grid.is_legible:
                yield self._reading.failure(_illegible(found.grid), number)
            else:
                for note in found.notes:
                    self._reading.note(number, note)
                self._held = puzzle = checked_puzzle(found.grid.rows, self._reading.location(number))
                puzzle.title, puzzle._scan = found.title, Scan(picture, found.grid.centres)
                puzzle.words = self._entries(number, found.lines, puzzle) or None
                if not puzzle.words and earlier and self._continues_list(number - 1, earlier):
                    self.without_grid.pop()
                    earlier = []
                self._seen.add(found.grid, puzzle, page.outlines)

    def finish(self) -> Iterator[Puzzle]:
        if self._held:
            yield self._held
        self._held = None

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
            self._reading.note(number, f"listed words read with doubt: {some(doubtful)}")
        return list_in_rows([TextRow(number, line.text) for line in lines], self._reading, [puzzle]) if lines else []

    def _tell_if_split(self, number: int, page: ReadPage) -> None:
        """A grid that ends its page may go on at the top of the next."""
        last, self._last_grid = self._last_grid, page.puzzles[0].grid if page.ends_with_grid else None
        if not last or not self._held or self._held.words:
            return
        height, width = len(last.cells), len(last.cells[0])
        if page.puzzles:
            rest = page.puzzles[0].grid.cells
            goes_on = len(rest[0]) == width and len(rest) != height and max(len(rest), height) < width
        else:
            goes_on = page.lone_letters in (width, 2 * width)
        if goes_on:
            self._reading.note(number - 1, f"the grid seems to go on overleaf, and is read without that; {REMEDY}")


def _illegible(grid: PageGrid) -> str:
    return (
        f"a grid of {len(grid.cells)} x {len(grid.cells[0])} cannot be read: {len(grid.doubtful)} of its letters are "
        "in doubt; a picture must show sharp, printed Latin letters, without pen marks"
    )
