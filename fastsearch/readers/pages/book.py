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
from fastsearch.readers.pages.content import PageGrid
from fastsearch.readers.pages.page_puzzles import REMEDY, ReadPage, some
from fastsearch.readers.pages.surroundings import Evidence, Listed, list_among
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.entry import TextRow, list_in_rows
from fastsearch.readers.text.names import LEFT_OUT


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
                puzzle.words = self._entries(number, found.listed, puzzle) or None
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
        lines = (listed := list_among(columns, evidence)).lines
        known = {word.casefold() for word in puzzle.words or ()}
        # A page of answers names the words again.
        repeated = sum(not known.isdisjoint([line.text.casefold(), *line.text.casefold().split()]) for line in lines)
        if not lines or evidence.share(lines) < 0.5 or 2 * repeated > len(lines):
            return False
        puzzle.words = [*(puzzle.words or ()), *self._entries(number, listed, puzzle)]
        return True

    def _entries(self, number: int, listed: Listed, puzzle: Puzzle) -> list[str]:
        if doubtful := [line.text for line in listed.lines if line.is_doubtful]:
            self._reading.note(number, f"listed words read with doubt: {some(doubtful)}")
        if left_out := [line.text for line in listed.left_out]:
            self._reading.note(number, LEFT_OUT, some(left_out))
            puzzle._unread += tuple(left_out)
        texts = [line.text for line in listed.lines]
        # Where each entry has a line to itself, a comma is part of one.
        are_entries = 4 * sum("," in text for text in texts) <= len(texts)
        rows = [TextRow(number, [text] if are_entries and "," in text else text) for text in texts]
        return list_in_rows(rows, self._reading, [puzzle]) if rows else []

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
