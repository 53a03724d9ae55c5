"""The `sized` layout: a size, the grid, and perhaps WRAP, a count and words."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, takewhile

from fastsearch.puzzle.cells import check_size
from fastsearch.puzzle.model import Puzzle, checked_puzzle, failed_puzzle
from fastsearch.readers.reading import Mark, Reading
from fastsearch.readers.text.blocks import Weight, is_title
from fastsearch.readers.text.headings import Heading, heading_of
from fastsearch.readers.text.lines import Kind, Line, case_of
from fastsearch.readers.text.lists import parse_list
from fastsearch.readers.text.tables import read_table
from fastsearch.support.errors import InputError, excerpt, plural

_SIZE = re.compile(r"([0-9]{1,18})(?:(?:\s*[xX×*,;]\s*|\s+)([0-9]{1,18}))?")
_WRAPS = {"WRAP": "both", **dict.fromkeys(("NO_WRAP", "NO WRAP", "NO-WRAP", "NOWRAP", "no_wrap"), "none")}


def size_of(line: Line) -> tuple[int, ...] | None:
    found = _SIZE.fullmatch(line.text) if len(line.text) < 60 else None
    return tuple(int(number) for number in found.groups() if number) if found else None


def is_header(line: Line, following: Line | None) -> bool:
    """Whether a line is a size, rather than the first row of a grid of digits."""
    if not size_of(line):
        return False
    if following is None:
        return len(line.text) < 4 or not line.text.isdigit()
    is_row = following.width == line.width and following.kind is line.kind
    return not (is_row and (any(map(str.isdigit, following.text)) or line.width > 5) and "x" not in line.text.lower())


def with_sizes_joined(lines: Iterable[Line]) -> Iterator[Line]:
    """The rows and the columns may have a line each."""
    numbers: list[Line] = []
    for line in lines:
        if line.text.isdecimal() and line.text.isascii():
            numbers.append(line)
            if len(numbers) > 2:
                yield numbers.pop(0)
            continue
        if len(numbers) == 2 and line.cells and numbers[1].text == str(line.width) and line.text[0].isalpha():
            numbers = [replace(numbers[0], kind=Kind.TEXT, text=f"{numbers[0].text} {numbers[1].text}", cells="")]
        yield from (*numbers, line)
        numbers = []
    yield from numbers


@dataclass
class _Section:
    """A line of numbers, and the lines up to the next."""

    header: Line | None
    size: tuple[int, ...]
    lines: list[Line] = field(default_factory=list)

    @property
    def rows(self) -> int:
        return self.size[0]

    @property
    def columns(self) -> int:
        return self.size[-1]

    def takes(self, line: Line, size: tuple[int, ...]) -> bool:
        """Whether a line of digits is one of this grid's rows, or one of its numbers to find."""
        if not self.header or (self.lines and not any(map(str.isdigit, self.lines[0].text))):
            return False
        if len(self.lines) < self.rows:
            return line.width == self.columns
        return len(size) == 1 and size != self.size


def _sections(lines: Iterable[Line], reading: Reading) -> Iterator[_Section]:
    section, weight = _Section(None, ()), Weight(reading)
    for line in with_sizes_joined(lines):
        if line.kind in (Kind.BLANK, Kind.FRAME):
            continue
        size = size_of(line) if line.text[0].isdigit() else None
        if size and not section.takes(line, size):
            yield section
            section = _Section(line, size)
            weight.reset()
        else:
            section.lines.append(line)
            weight.add(line)
    yield section


def read_sized(lines: Iterable[Line], reading: Reading, is_square: bool, title_lines: int) -> Iterator[Puzzle | Mark]:
    sections = _sections(lines, reading)
    titles = next(sections).lines
    grid: _Section | None = None
    counted: _Section | None = None
    first = None
    for section in sections:
        first = first or section
        if grid and not counted and _is_count(section, grid, is_square, reading):
            counted = section
            continue
        if grid:
            following = _take_titles(counted or grid, title_lines)
            yield _puzzle(titles, grid, counted, reading)
            titles = following
        grid, counted = section, None
        opening = titles[0] if titles else section.header
        assert opening
        yield Mark(opening.offset, opening.number)
    if grid and not any(grid.size) and not grid.lines and grid is not first:
        # "0 0" ends the input of many exercises.
        return
    if grid:
        yield _puzzle(titles, grid, counted, reading)
    elif titles:
        yield reading.failure("there is no size here, such as 12 15, which --layout sized needs", titles[0].number)


def _is_count(section: _Section, grid: _Section, is_square: bool, reading: Reading) -> bool:
    """Whether a number after a grid counts its words, rather than gives the size of the next."""
    if len(section.size) == 2:
        return False
    after_grid = grid.lines[grid.rows :]
    last = after_grid[-1] if after_grid else None
    if not is_square or (last and not is_title(last) and (last.text in _WRAPS or heading_of(last.text))):
        return True
    rows = section.lines[: section.rows]
    if any(line.kind is Kind.SEPARATED for line in rows[:2]):
        return False
    fitting = sum(len(line.cells) == section.rows for line in rows)
    is_square_block = fitting > 0 and fitting >= section.rows - max(1, section.rows // 5)
    if not is_square_block or case_of(rows) != case_of(grid.lines[: grid.rows]):
        return True
    return not (reading.words_given or after_grid or len(section.lines) > section.rows)


def _take_titles(last: _Section, title_lines: int) -> list[Line]:
    """Remove the next puzzle's title from the end of this one: a numbered one, or one set apart."""
    spare = last.lines[last.rows :]
    taken = 0
    if spare and is_title(spare[-1]):
        taken = 1
    elif 0 < title_lines <= len(spare) and len(last.lines) > title_lines:
        above, first = last.lines[-title_lines - 1], last.lines[-title_lines]
        taken = title_lines if first.number > above.number + 1 else 0
    del last.lines[len(last.lines) - taken :]
    return spare[len(spare) - taken :]


def _puzzle(titles: list[Line], grid: _Section, counted: _Section | None, reading: Reading) -> Puzzle:
    assert grid.header
    try:
        for line in chain(titles, grid.lines, counted.lines if counted else ()):
            if line.kind is Kind.UNREADABLE:
                raise reading.error(line.text, line.number)
        puzzle = _grid_of(grid, grid.header, reading)
        rest = grid.lines[grid.rows :]
        _refuse_extra_rows(grid, rest, counted is not None, reading)
        if rest and rest[0].text in _WRAPS:
            puzzle.wrap = _WRAPS[rest.pop(0).text]
        elif rest and rest[0].text.upper() == "WRAP":
            reading.note(rest[0].number, "this line is read as a word; WRAP in capitals makes the words wrap")
        puzzle.words = _words_of(rest, counted, reading) or None
    except InputError as error:
        return failed_puzzle(error)
    puzzle.title = titles[0].text.removesuffix(":") if titles else None
    return puzzle


def _grid_of(section: _Section, header: Line, reading: Reading) -> Puzzle:
    promise = f"the header on line {header.number} says {section.rows:,} x {section.columns:,}"
    if not section.rows or not section.columns:
        raise reading.error("a grid needs at least one row and one column", header.number)
    try:
        check_size(section.rows, section.columns)
    except InputError as error:
        raise reading.error(error.cause, header.number) from None
    lines = section.lines[: section.rows]
    if len(lines) < section.rows:
        swapped = len(lines) == section.columns and lines[0].width == section.rows
        cure = "; it must give the rows first" if swapped else ""
        raise reading.error(f"{promise}, but the grid has {plural(len(lines), 'row')}{cure}", header.number)
    if all(line.cells for line in lines):
        for line in lines:
            if len(line.cells) != section.columns:
                raise reading.error(f"this row has {plural(len(line.cells), 'cell')}, but {promise}", line.number)
    table = read_table(lines, reading)
    grid = table.grids[0]
    if (len(grid), len(grid[0])) != (section.rows, section.columns) or table.beside or len(table.grids) > 1:
        raise reading.error(f"this row has {plural(lines[0].width, 'cell')}, but {promise}", lines[0].number)
    return checked_puzzle(grid, reading.location(header.number))


def _refuse_extra_rows(section: _Section, rest: list[Line], is_counted: bool, reading: Reading) -> None:
    """A row past the header's count must not pass for a word."""
    last = section.lines[section.rows - 1]
    case = case_of(section.lines[: section.rows])

    def is_row(line: Line) -> bool:
        is_like = line.kind is last.kind and line.width == last.width and line.text not in _WRAPS
        return is_like and (case == "mixed" or case_of([line]) == case) and not heading_of(line.text)

    extra = list(takewhile(is_row, rest))
    if not extra or (extra[0].number > last.number + 1 and last.kind is Kind.PACKED and not reading.words_given):
        return
    others = rest[len(extra) :]
    is_extra = last.kind is Kind.SEPARATED or is_counted or (reading.words_given and not others)
    if others:
        # Something else shows where the words start.
        is_apart = others[0].number > extra[-1].number + 1 and extra[0].number == last.number + 1
        is_named = others[0].text in _WRAPS or heading_of(others[0].text) is not None
        is_extra = is_extra or is_apart or is_named or case_of(others) != case
    if is_extra:
        assert section.header
        promise = f"the header on line {section.header.number} says {plural(section.rows, 'row')}"
        raise reading.error(f"the grid goes on here, but {promise}", extra[0].number)
    reading.note(extra[0].number, "this line is as long as a row, but the header makes it a word")


def _without_heading(line: Line) -> str:
    heading, rest = heading_of(line.text) or (None, "")
    return rest if heading is Heading.WORDS else "" if heading is Heading.LABEL else line.text


def _words_of(rest: list[Line], counted: _Section | None, reading: Reading) -> list[str]:
    if not counted:
        if rest and rest[0].text == str(len(rest) - 1):
            rest = rest[1:]
        return parse_list(list(map(_without_heading, rest)), reading, rest[0].number if rest else None)
    assert counted.header
    if stray := next(filter(_without_heading, rest), None):
        raise reading.error(f"{excerpt(stray.text)} stands between the grid and its count of words", stray.number)
    lines = list(map(_without_heading, counted.lines))
    # The count settles whether spaces separate words.
    for split in ("lines", "spaces") if reading.split == "auto" else (reading.split,):
        words = parse_list(lines, replace(reading, split=split), None)
        if len(words) == counted.rows:
            return words
    found = plural(len(parse_list(lines, replace(reading, quiet=True), None)), "word")
    raise reading.error(f"the count says {counted.rows:,}, but the list has {found}", counted.header.number)
