"""The `sheet` layout of a workbook: its sheets' puzzles, and the sheets that are their word lists."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from fastsearch.packed.batch import Batch
from fastsearch.puzzle.model import Puzzle, failed_puzzle
from fastsearch.readers.documents.workbook import Sheet, visible_sheets
from fastsearch.readers.reading import Reading, in_batches
from fastsearch.readers.records.delimited import puzzles_in_rows
from fastsearch.readers.text.entry import list_in_rows, read_rows
from fastsearch.readers.text.evidence import evidence_for
from fastsearch.support.errors import InputError

# A grid is tried with this many lists on each side of it, and with the one that matches it in order.
_NEAR = 3


@dataclass(eq=False)
class _Tried:
    """A sheet, read both ways."""

    place: int
    sheet: Sheet
    puzzles: list[Puzzle]
    # Empty if it has a letter in each cell, and so is surely a grid.
    words: list[str]
    # The grids that it is the list of, and whether the evidence says so.
    grids: list[Puzzle] = field(default_factory=list)
    is_evident: bool = False

    @property
    def has_grid(self) -> bool:
        return any(not puzzle.error for puzzle in self.puzzles)


def read_workbook(data: bytes, reading: Reading) -> Iterator[Batch]:
    reading.chose("sheet")
    return in_batches(_puzzles(data, reading))


def _puzzles(data: bytes, reading: Reading) -> Iterator[Puzzle]:
    sheets = [_tried(place, sheet) for place, sheet in enumerate(visible_sheets(data, reading))]
    lists = _lists_among(sheets, reading)
    if len(lists) == len(sheets):
        yield from (puzzle for tried in sheets for puzzle in tried.puzzles)
        return
    grids = [tried for tried in sheets if tried not in lists]
    for tried in grids:
        # Now aloud, with the notes that a grid gets.
        if tried.words:
            tried.puzzles = _puzzles_on(tried.sheet)
    _pair(grids, lists, reading)
    for tried in lists:
        _hand_over(tried, reading)
    yield from (puzzle for tried in grids for puzzle in tried.puzzles)


def _tried(place: int, sheet: Sheet) -> _Tried:
    if table := _table_on(sheet):
        return _Tried(place, sheet, table, [])
    quiet, words = sheet._replace(reading=replace(sheet.reading, quiet=True)), []
    if not any(sum(len(cell) == 1 for cell in row.content) > 1 for row in sheet.rows):
        with suppress(InputError):
            words = list_in_rows(sheet.rows, quiet.reading) if sheet.rows else []
    return _Tried(place, sheet, _puzzles_on(quiet if words else sheet), words)


def _table_on(sheet: Sheet) -> list[Puzzle]:
    """Its puzzles, if it has one in each row, under the names of its columns."""
    rows = [row for row in sheet.rows if any(row.content)]
    return puzzles_in_rows([row.number for row in rows], [list(row.content) for row in rows], sheet.reading)


def _puzzles_on(sheet: Sheet) -> list[Puzzle]:
    try:
        return [failed_puzzle(sheet.error)] if sheet.error else list(read_rows(sheet.rows, sheet.reading))
    except InputError as error:
        return [failed_puzzle(error)]


def _lists_among(sheets: list[_Tried], reading: Reading) -> list[_Tried]:
    """Words of one length also make a grid. They are a list if they lie in another sheet's, or it needs them."""
    lists: list[_Tried] = []
    for tried in (tried for tried in sheets if tried.words):
        near = [other for other in sheets[max(0, tried.place - _NEAR) : tried.place + _NEAR + 1] if other is not tried]
        before = sheets[tried.place - 1] if tried.place else None
        is_needed = bool(before and before not in lists[-1:] and _wordless(before) and _wordless(tried))
        is_evident = any(_evidence(puzzle, tried, reading) for other in near for puzzle in _wordless(other)[:_NEAR])
        if not tried.has_grid or is_evident or (is_needed and reading.words_given is False):
            lists.append(tried)
    return lists


def _wordless(tried: _Tried) -> list[Puzzle]:
    return [puzzle for puzzle in tried.puzzles if not puzzle.error and not puzzle.words]


def _evidence(puzzle: Puzzle, listed: _Tried, reading: Reading) -> float:
    # The rows of a second copy of a grid lie in it too.
    is_copy = any((other.rows, other.columns) == (puzzle.rows, puzzle.columns) for other in listed.puzzles)
    return 0 if is_copy else evidence_for(puzzle.grid, listed.words, reading.rules)


def _pair(grids: list[_Tried], lists: list[_Tried], reading: Reading) -> None:
    """Each grid without words takes the nearest list with strong evidence, else the only one, else the next sheet."""
    places = [tried.place for tried in lists]
    for number, tried in enumerate(grids if lists else ()):
        after = bisect(places, tried.place)
        near = [*lists[after : after + _NEAR], *lists[max(0, after - _NEAR) : after], *lists[number : number + 1]]
        for puzzle in _wordless(tried):
            scores = [_evidence(puzzle, listed, reading) for listed in near]
            best = next(listed for listed, score in zip(near, scores, strict=True) if 2 * score >= max(scores))
            best.is_evident |= any(scores)
            if any(scores) or len(lists) == 1 or best.place == tried.place + 1:
                best.grids.append(puzzle)


def _hand_over(listed: _Tried, reading: Reading) -> None:
    sheet = listed.sheet
    if not listed.is_evident:
        is_used = listed.grids and not reading.words_given
        guess = "this sheet is read as a word list, though none of its words lies in a grid"
        sheet.reading.note(None, guess if is_used else "no grid was found on this sheet, so it is not used")
    if listed.grids and not reading.words_given:
        words = list_in_rows(sheet.rows, sheet.reading, listed.grids)
        for puzzle in listed.grids:
            puzzle.words = words
