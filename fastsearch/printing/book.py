"""Gathers solved puzzles into a book: all the puzzle pages, then all the answer pages."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import astuple

from fastsearch.packed.solved import SolvedBatch
from fastsearch.printing.content import DEFAULT_TITLE, Content
from fastsearch.printing.drawing import Page
from fastsearch.printing.layout import Layout, Leaf, Style, require_printable_size
from fastsearch.printing.measure import UnprintableError
from fastsearch.support.errors import UsageError, excerpt, plural
from fastsearch.support.notes import note

MOST_PUZZLES = 10_000
MOST_OCCURRENCES = 20_000
_MOST_NOTES = 5


class Book:
    """A puzzle that cannot be printed is left out, and `complain` is told why."""

    def __init__(self, style: Style, complain: Callable[[str], None]) -> None:
        for text in (*astuple(style.wording), "0123456789 /."):
            style.ruler.width(text or "")
        self._style, self._complain = style, complain
        self._contents: list[Content] = []
        self._puzzles = 0
        self.leaves: list[Leaf] = []
        self.refused = self.pages_drawn = 0

    def add(self, solved: SolvedBatch) -> None:
        if self._puzzles + len(solved) > MOST_PUZZLES:
            raise UsageError(f"a book holds at most {MOST_PUZZLES:,} puzzles; split the input")
        # Results are lazy, so a huge puzzle at the end of a batch is refused without being built.
        results = enumerate(solved.results())
        for index in range(len(solved)):
            self._puzzles += 1
            if index in solved.errors:
                continue
            try:
                self._require_printable(solved, index)
            except UnprintableError as error:
                self._refuse(solved.batch.locations[index], error)
                continue
            result = next(result for at, result in results if at == index)
            self._contents.append(Content.of(solved, index, result, self._puzzles))

    def _require_printable(self, solved: SolvedBatch, index: int) -> None:
        batch = solved.batch
        require_printable_size(int(batch.rows[index]), int(batch.columns[index]), self._style.paper)
        if solved.counts[index] > MOST_OCCURRENCES:
            raise UnprintableError(
                f"{solved.counts[index]:,} occurrences are too many to draw (the limit is "
                f"{MOST_OCCURRENCES:,}); use --first, --min-length or a shorter list"
            )

    def _refuse(self, location: str, error: UnprintableError) -> None:
        self.refused += 1
        self._complain(f"{location}: {error}")

    def lay_out(self) -> None:
        layouts = []
        for content in self._contents:
            try:
                layouts.append(Layout(content, self._style, in_book=self._puzzles > 1))
            except UnprintableError as error:
                self._refuse(content.location, error)
        _note_missing([layout.content for layout in layouts])
        for answers, wanted in ((False, self._style.puzzles), (True, self._style.answers)):
            if wanted:
                self.leaves += (leaf for layout in layouts for leaf in layout.leaves(answers=answers))

    @property
    def title(self) -> str:
        if self._puzzles == 1 and self._contents:
            return self._contents[0].heading(self._style.wording, in_book=False)
        return self._style.wording.title or DEFAULT_TITLE

    def pages(self) -> Iterator[Page]:
        for number, leaf in enumerate(self.leaves, 1):
            yield leaf.page(number, len(self.leaves))
            self.pages_drawn = number


def _note_missing(contents: list[Content]) -> None:
    """A puzzle page lists a missing word like any other, so whoever prints it must be told."""
    lacking = [content for content in contents if content.missing]
    for content in lacking[:_MOST_NOTES]:
        missing = content.missing
        named = ", ".join(map(excerpt, missing[:5])) + (", ..." if len(missing) > 5 else "")
        note(f"{content.location}: the grid lacks {plural(len(missing), 'listed word')}: {named}")
    if len(lacking) > _MOST_NOTES:
        others = plural(len(lacking) - _MOST_NOTES, "more puzzle")
        note(f"words are missing from {others}; fastsearch check lists them")
