"""Gathers solved puzzles into a book: all the puzzle pages, then all the answer pages."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from itertools import groupby

from fastsearch.packed.batch import batched
from fastsearch.packed.solved import SolvedBatch
from fastsearch.printing.content import DEFAULT_TITLE, Content
from fastsearch.printing.drawing import Page
from fastsearch.printing.layout import Layout, require_printable_size
from fastsearch.printing.leaf import Frame, Leaf
from fastsearch.printing.measure import UnprintableError
from fastsearch.printing.style import LARGE_ANSWER, TILINGS, Style
from fastsearch.printing.tiles import Tile, Tiling
from fastsearch.puzzle.extras import rules_of_record
from fastsearch.puzzle.model import Result
from fastsearch.puzzle.rules import Rules
from fastsearch.run.searcher import Searcher
from fastsearch.support.errors import UsageError, excerpt, plural
from fastsearch.support.notes import note

MOST_PUZZLES = 10_000
MOST_OCCURRENCES = 20_000
_MOST_NAMED = 5


@dataclass(frozen=True, slots=True)
class _LaidOut:
    content: Content
    puzzle: list[Leaf]
    answer: list[Leaf] | Tile

    @property
    def leaves(self) -> list[Leaf]:
        """Those that it has to itself."""
        return self.puzzle + (self.answer if isinstance(self.answer, list) else [])


class Book:
    """A puzzle that cannot be printed is left out, and `complain` is told why."""

    def __init__(self, style: Style, complain: Callable[[str], None]) -> None:
        for text in (*astuple(style.wording), "0123456789 /."):
            style.ruler.width(text or "")
        self.style, self._complain = style, complain
        self._contents: list[Content] = []
        self._puzzles = 0
        self.leaves: list[Leaf] = []
        self.refused = self.pages_drawn = 0

    def add_batch(self, solved: SolvedBatch) -> None:
        """Puzzles that failed are passed over, since the search has told of them."""
        batch, shared = solved.batch, solved.words(0) if solved.lexicon.shared else None
        # Results are lazy, so a huge puzzle at the end of a batch is refused without being built.
        results = enumerate(solved.results())
        for index, number in enumerate(self._numbers(len(solved))):
            size = int(batch.rows[index]), int(batch.columns[index]), int(solved.counts[index])
            if index not in solved.errors and self._takes(batch.locations[index], *size):
                result = next(result for at, result in results if at == index)
                self._contents.append(_content(result, solved.rules_of(index), shared, number))

    def add(self, result: Result) -> None:
        (number,), puzzle = self._numbers(1), result.puzzle
        searched = dict.fromkeys([*(match.word for match in result.matches), *result.missing])
        shared = None if searched.keys() <= set(puzzle.words or ()) else list(searched)
        if result.error:
            self._refuse(result.error)
        elif self._takes(puzzle._location or result.id, puzzle.rows, puzzle.columns, result.count):
            self._contents.append(_content(result, result._rules, shared, number))

    def _numbers(self, count: int) -> range:
        self._puzzles += count
        if self._puzzles > MOST_PUZZLES:
            raise UsageError(f"a book holds at most {MOST_PUZZLES:,} puzzles; split the input")
        return range(self._puzzles - count + 1, self._puzzles + 1)

    def _takes(self, location: str, rows: int, columns: int, occurrences: int) -> bool:
        try:
            require_printable_size(rows, columns, self.style.paper)
            if occurrences > MOST_OCCURRENCES:
                raise UnprintableError(
                    f"{occurrences:,} occurrences are too many to draw (the limit is "
                    f"{MOST_OCCURRENCES:,}); use --first, --min-length or a shorter list"
                )
        except UnprintableError as error:
            self._refuse(f"{location}: {error}")
            return False
        return True

    def _refuse(self, why: str) -> None:
        self.refused += 1
        self._complain(why)

    @property
    def _frame(self) -> Frame:
        return Frame(self.style, in_book=self._puzzles > 1)

    def lay_out(self, *, quietly: bool = False) -> None:
        frame = self._frame
        tiling = self._tiling()
        laid_out = []
        for content in self._contents:
            try:
                puzzle = list(Layout(content, frame, is_answer=False).leaves()) if self.style.puzzles else []
                answer = ((tiling and tiling.tile(content)) or _answer(content, frame)) if self.style.answers else []
                laid_out.append(_LaidOut(content, puzzle, answer))
            except UnprintableError as error:
                self._refuse(f"{content.location}: {error}")
        if not laid_out:
            raise UsageError("there is no puzzle to print, so nothing was written")
        if not quietly:
            _note_missing([each.content for each in laid_out])
            _note_surprises(laid_out, self.style, tiling is not None)
        self.leaves = [leaf for each in laid_out for leaf in each.puzzle]
        for _, run in groupby((each.answer for each in laid_out), key=type):
            answers = list(run)
            self.leaves += (leaf for answer in answers if isinstance(answer, list) for leaf in answer)
            self.leaves += tiling.leaves([answer for answer in answers if isinstance(answer, Tile)]) if tiling else ()

    def _tiling(self) -> Tiling | None:
        """Large print takes fewer answers to a page than were asked for, if most could not be read otherwise."""
        asked = self.style.answers_per_page if self.style.answers else 1
        tilings = (Tiling(self._frame, each) for each in reversed(TILINGS) if 1 < each <= asked)
        tiling = next((one for one in tilings if not self.style.sizes.is_large or one.takes_most(self._contents)), None)
        if (each := tiling.each if tiling else 1) < asked:
            note(f"in large print a page takes {plural(each, 'answer')} of this size, not {asked}")
        return tiling

    @property
    def title(self) -> str:
        if self._puzzles == 1 and self._contents:
            return self._contents[0].heading(self.style.wording, in_book=False)
        return self.style.wording.title or DEFAULT_TITLE

    def pages(self) -> Iterator[Page]:
        for number, leaf in enumerate(self.leaves, 1):
            yield self._frame.page(leaf, number, len(self.leaves))
            self.pages_drawn = number


def _content(result: Result, rules: Rules, shared: Sequence[str] | None, number: int) -> Content:
    if (own := rules_of_record(result.puzzle, rules)) != rules and result.missing:
        words = None if shared is None else list(shared)
        again = next(next(Searcher(words, own).solve(batched([result.puzzle]), "paths")).results())
        result = replace(result, matches=again.matches, missing=again.missing)
    return Content.of(result, own, shared, number)


def _answer(content: Content, frame: Frame) -> list[Leaf]:
    """An answer says more than its puzzle, so it keeps to the puzzle's sizes only while that fits one page."""
    if frame.style.sizes.is_large:
        with suppress(UnprintableError):
            if len(leaves := list(Layout(content, frame, is_answer=True).leaves())) == 1:
                return leaves
        frame = replace(frame, style=replace(frame.style, sizes=LARGE_ANSWER))
    return list(Layout(content, frame, is_answer=True).leaves())


def _note_missing(contents: list[Content]) -> None:
    """A puzzle page lists a missing word like any other, so whoever prints it must be told."""
    lacking = [content for content in contents if content.missing]
    for content in lacking[:_MOST_NAMED]:
        named = _some(list(map(excerpt, content.missing)))
        note(f"{content.location}: the grid lacks {plural(len(content.missing), 'listed word')}: {named}")
    if len(lacking) > _MOST_NAMED:
        others = plural(len(lacking) - _MOST_NAMED, "more puzzle")
        note(f"words are missing from {others}; fastsearch check lists them")


def _note_surprises(laid_out: list[_LaidOut], style: Style, is_tiled: bool) -> None:
    """What whoever orders a book should not first learn from the printed copy."""
    long = [each.content.location for each in laid_out if len(each.puzzle) > 1]
    if long and (style.is_bound or style.sizes.is_large):
        note(f"the list runs on to a further page in {plural(len(long), 'puzzle')}: {_some(long)}")
    cut = [each.content.location for each in laid_out if any(leaf.cuts_text for leaf in each.leaves)]
    if cut:
        note(f"the title or a line under it is too long, and is cut, in {plural(len(cut), 'puzzle')}: {_some(cut)}")
    alone = [each.content.location for each in laid_out if each.answer and isinstance(each.answer, list)]
    if alone and is_tiled:
        note(f"to be legible, the answer has a page to itself in {plural(len(alone), 'puzzle')}: {_some(alone)}")


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:_MOST_NAMED]) + (", ..." if len(names) > _MOST_NAMED else "")
