"""A candidate is some lines that could be a grid. Here too are what they parse to, and how lines hold together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeAlias

from fastsearch.puzzle.cells import LONGEST_SEPARATED_CELL, Grid, Row, check_size, control_character, uneven_row
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.evidence import Evidence
from fastsearch.readers.text.lines import Kind, Line, case_of, has_digit, is_ornament, letter_count
from fastsearch.readers.text.names import Name, label_of, name_of, wrap_of
from fastsearch.readers.text.window import Window
from fastsearch.support.caching import cached
from fastsearch.support.errors import InputError, excerpt

Doubt: TypeAlias = tuple[int, str]


@dataclass
class ParsedRows:
    grids: list[tuple[Row, ...]]
    # The text beside the grids, with tabs between its entries: one for each column of a sheet.
    beside: list[str] = field(default_factory=list)
    # What to tell the user if this reading is chosen, each with its line.
    doubts: list[Doubt] = field(default_factory=list)


def checked_rows(rows: list[Row], lines: list[Line], reading: Reading) -> tuple[Row, ...]:
    if uneven := uneven_row(rows):
        raise reading.error(f"this row {uneven[1]}", lines[uneven[0]].number)
    try:
        check_size(len(rows), len(rows[0]))
    except InputError as error:
        raise reading.error(error.cause, lines[0].number) from None
    for row, line in zip(rows, lines, strict=True):
        if fault := control_character(row):
            raise reading.error(f"this row {fault}", line.number)
    return tuple(rows)


def refuse_words(rows: list[list[str]], lines: list[Line], reading: Reading) -> None:
    for row, line in zip(rows, lines, strict=True):
        for cell in row:
            if letter_count(cell) > LONGEST_SEPARATED_CELL:
                raise reading.error(f"{excerpt(cell)} is too long for a cell of the grid around it", line.number)


class Size(NamedTuple):
    rows: int
    columns: int
    # The line of the size, and the first line of numbers above it.
    line: Line
    header: Line
    # Whether it is one number, which could as well count words or cases.
    is_square: bool = False
    cases: int | None = None
    words: int | None = None
    # Whether the header gives the columns first.
    is_swapped: bool = False


@dataclass(eq=False)
class Candidate:
    """Lines `start` to `stop` of the window as a grid: perhaps a header, then `rows`."""

    start: int
    stop: int
    rows: list[Line]
    reading: Reading
    read: Callable[[list[Line], Reading], ParsedRows]
    is_packed: bool = True
    is_even: bool = True
    # Whether lines like its own touch it, so that it may be some words of one length in a list.
    is_crowded: bool = False
    # Whether a heading or an option says that it is a grid.
    is_named: bool = False
    # What the words that lie in it must be worth, if its shape is no reason to think it a grid.
    bits_needed: float = 0
    size: Size | None = None
    # How many lines like rows its size leaves over.
    rows_over: int = 0
    # The lines that, as words, would speak for it against the first proposal.
    witnesses: Sequence[Line] = field(default=())

    @cached
    def table(self) -> ParsedRows | InputError:
        try:
            for line in self.rows:
                if line.kind is Kind.UNREADABLE:
                    raise self.reading.error(line.text, line.number)
            return self.read(self.rows, self.reading)
        except InputError as error:
            return error

    @cached
    def grid(self) -> Grid:
        """Without its bad rows, if it has any."""
        if isinstance(self.table, ParsedRows):
            return self.table.grids[0]
        return tuple(line.cells for line in self.rows if len(line.cells) == self.width)

    @cached
    def evidence(self) -> Evidence:
        return Evidence(self.grid, self.reading.rules)

    @cached
    def width(self) -> int:
        return Counter(line.width for line in self.rows[:5]).most_common(1)[0][0] if self.rows else 0

    @cached
    def case(self) -> str:
        return case_of(self.rows)

    @property
    def is_one_line(self) -> bool:
        """Perhaps with a line of dashes under it."""
        rows = self.rows
        return len(rows) == 1 or (len(rows) == 2 and rows[0].text.isalpha() and is_ornament(rows[1].text))

    @property
    def is_large(self) -> bool:
        return min(len(self.rows), self.width) >= 4


def without_ends(whole: Candidate, top: int, bottom: int) -> Candidate:
    """So many lines at each end are words instead."""
    rows, stop = whole.rows, len(whole.rows) - bottom
    witnesses = rows[:top] + rows[stop:]
    return replace(whole, start=whole.start + top, stop=whole.stop - bottom, rows=rows[top:stop], witnesses=witnesses)


def is_label(line: Line) -> bool:
    if line.text[:1] == "[" and label_of(line.text) in ((Name.GRID, ""), (Name.WORDS, "")):
        return True
    return line.text.rstrip("*_").endswith(":") and line.text.count(":") == 1


def following(window: Window, start: int) -> Iterator[Line]:
    """The lines after this one that touch it, or that each have the same blank space above, and some below."""
    second = window.at(start + 1)
    index, first = start + 1, window.lines[start]
    if second and second.gap and start and not first.gap and first.kind is window.lines[start - 1].kind:
        return
    while second and (line := window.at(index)) and line.gap == second.gap:
        if line.gap and (below := window.at(index + 1)) and not below.gap:
            return
        yield line
        index += 1


def is_like(line: Line, row: Line) -> bool:
    """Whether a line of another length could as well be a bad row as a word."""
    if Kind.UNREADABLE in (line.kind, row.kind):
        return True
    if line.kind is Kind.SEPARATED and line.cells:
        return False
    if line.kind is Kind.TEXT and line.text.count(" ") > 2 and len(line.text) > len(row.text) + 2:
        return False
    return is_typed_like(line, row) and not (is_ornament(line.text) or "\t" in line.text or _names(line))


def is_typed_like(line: Line, row: Line) -> bool:
    """In its case, and no number, label or option."""
    return line.case == row.case and has_digit(line) <= has_digit(row) and not (is_label(line) or wrap_of(line.text))


def _names(line: Line) -> bool:
    return line.text.replace(" ", "", 1).isalpha() and name_of(line.text) in (Name.GRID, Name.WORDS)


def touches(window: Window, index: int, row: Line, gap: int) -> bool:
    line = window.at(index)
    return line is not None and line.gap <= gap and is_like(line, row)


def touches_above(window: Window, start: int) -> bool:
    first = window.lines[start]
    return start > 0 and not first.gap and is_like(window.lines[start - 1], first)
