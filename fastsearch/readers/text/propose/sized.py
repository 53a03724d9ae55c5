"""Grids under a header that gives their size."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from fastsearch.puzzle.cells import check_size
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.lines import Kind, Line, has_digit, numbers_in
from fastsearch.readers.text.names import wrap_of
from fastsearch.readers.text.propose.candidate import Candidate, ParsedRows, Size, is_typed_like
from fastsearch.readers.text.propose.separated import is_counting, read_table
from fastsearch.readers.text.propose.shaped import candidates_at, refolded_table
from fastsearch.readers.text.window import Window
from fastsearch.support import limits
from fastsearch.support.errors import InputError, plural

# How far a size may stand above its grid, with words between.
_LONGEST_LEAD = 1000
_MOST_NUMBERS = 4


def number_lines(window: Window, start: int) -> list[Line]:
    """The lines of numbers from here on, as many as one header could have."""
    lines: list[Line] = []
    room = _MOST_NUMBERS
    while (line := window.at(start + len(lines))) and 0 < len(numbers := numbers_in(line)) <= room:
        lines.append(line)
        room -= len(numbers)
    return lines


def sizes_in(lines: list[Line]) -> Iterator[Size]:
    """A count of cases may come before a size, and one of words after it. The likeliest is first."""
    numbers = [(number, line) for line in lines for number in numbers_in(line)]
    values = [number for number, _ in numbers]
    spans = [(start, start + length) for length in (2, 1) for start in range(len(numbers) - length + 1)]
    for start, stop in sorted(
        spans, key=lambda span: numbers[span[0]][1] is not numbers[span[1] - 1][1] or span[1] - span[0] == 1
    ):
        line, on_lines = numbers[start][1], {len(numbers_in(line)) for _, line in numbers[start:stop]}
        is_square = stop - start == 1
        is_whole = on_lines == {1} or (not is_square and line is numbers[stop - 1][1])
        if is_whole and len(numbers) - stop <= 1:
            cases, words = (
                values[0] if start == 1 and not line.fields else None,
                values[stop] if stop < len(values) else None,
            )
            yield Size(values[start], values[stop - 1], line, lines[0], is_square, cases, words)


def after_counted(window: Window, grid: Candidate) -> int:
    """Where the words end that a count promises under a grid with a size. No other grid starts among them."""
    start, size = grid.stop, grid.size
    if not size:
        return start
    start += any(wrap_of(line.text) for line in window.between(start, start + 1))
    count = size.words
    if count is None and (line := window.at(start)) and len(numbers := numbers_in(line)) == 1:
        start, count = start + 1, numbers[0]
    for index in range(start, start + (count or 0)):
        if not (line := window.at(index)) or line.kind is not Kind.PACKED or numbers_in(line):
            return grid.stop
    if (
        count
        and size.is_square
        and 2 * sum(line.width == count for line in window.between(start, start + count)) > count
    ):
        # The size of the next grid.
        return grid.stop
    return start + count if count else grid.stop


def under_numbers(window: Window, start: int) -> list[Candidate]:
    """Numbers are a size that the lines below fit, the start of a grid, or the size of a damaged one."""
    header = number_lines(window, start)
    fitting = [
        candidate
        for length in range(len(header), 0, -1)
        for size in sizes_in(header[:length])
        if (candidate := _fitting(window, start, length, size))
    ]
    if fitting:
        return [candidate for one in fitting for candidate in _with_rows_over(window, one)]
    first, below = header[0], window.at(start + 1)
    if run_on := _run_on(window, start, header):
        return [run_on]
    if _is_far_above_its_grid(window, start + len(header), header) and not has_digit(window.lines[start + len(header)]):
        return []
    if below and _opens_rows(first, below, window.at(start + len(header)) if len(header) <= 2 else None):
        return candidates_at(window, start)
    return [candidate for size in islice(sizes_in(header), 1) for candidate in _misfits(window, start, header, size)]


def _opens_rows(first: Line, below: Line, after: Line | None) -> bool:
    """Whether numbers are a grid's first row, or those of its columns. Two short lines over letters are a size."""
    if has_digit(below) and (below.kind, below.width) == (first.kind, first.width) and first.width > 1:
        return not after or bool(after.gap) or has_digit(after)
    return below.kind is Kind.SEPARATED and first.width > 2 and is_counting(first.text.split())


def _first_line_of(window: Window, start: int, size: Size) -> int:
    """Numbers on a line above the size belong to what came before, unless nothing did."""
    return next(index for index in range(start, start + 4) if window.lines[index] is size.line) if start else 0


def _fitting(window: Window, start: int, length: int, size: Size) -> Candidate | None:
    top, rows = start + length, list[Line]()
    while len(rows) < size.rows and (line := window.at(top + len(rows))) and line.has_width(size.columns):
        rows.append(line)
    if not 0 < len(rows) == size.rows or any(line.kind is Kind.TEXT for line in rows):
        return None
    if any(map(numbers_in, rows)) and not _may_size_digits(window, size, rows):
        return None
    return _sized(window, start, top, rows, size)


def _run_on(window: Window, start: int, header: list[Line]) -> Candidate | None:
    """Lines that break elsewhere than the rows do, and end with the last cell that a size promises."""
    top, size = start + len(header), next(sizes_in(header), None)
    if not size or min(size.rows, size.columns) < 3:
        return None
    lines, left = list[Line](), size.rows * size.columns
    while left > 0 and (line := window.at(top + len(lines))) and "".join(line.text.split()).isalpha():
        lengths = [len(part) for part in line.text.split()]
        if any(length > 1 and length % size.columns for length in (*lengths, sum(lengths))):
            return None
        lines.append(line)
        left -= sum(lengths)
    if left or len(lines) == size.columns:
        return None
    read = partial(refolded_table, shape=(size.rows, size.columns))
    return Candidate(_first_line_of(window, start, size), top + len(lines), lines, window.reading, read, size=size)


def _may_size_digits(window: Window, size: Size, rows: list[Line]) -> bool:
    """Over a grid of digits, a size is the first of the numbers, and is unlike the rows."""
    is_unlike = (size.line.kind, size.line.width) != (rows[0].kind, rows[0].width) or window.reading.layout == "sized"
    return size.line is size.header and size.rows > 1 and all(map(has_digit, rows)) and is_unlike


def _sized(window: Window, start: int, top: int, rows: list[Line], size: Size) -> Candidate:
    is_packed = all(line.kind is not Kind.SEPARATED for line in rows[:1])
    size = size._replace(cases=None) if start else size
    read = partial(_sized_table, size=size)
    return Candidate(
        _first_line_of(window, start, size), top + len(rows), rows, window.reading, read, is_packed, size=size
    )


def _rows_over(window: Window, candidate: Candidate) -> list[Line]:
    """The lines that go on like its last row."""
    last, rows = candidate.rows[-1], list[Line]()
    gap = last.gap if len(candidate.rows) > 1 else 0
    while (line := window.at(candidate.stop + len(rows))) and (line.kind, line.width) == (last.kind, last.width):
        if line.gap > gap or not is_typed_like(line, last):
            break
        rows.append(line)
    return rows


def _with_rows_over(window: Window, candidate: Candidate) -> Iterator[Candidate]:
    """Lines like rows under a grid's last are rows that the header denies, or words."""
    assert candidate.size
    candidate.witnesses = over = _rows_over(window, candidate)
    candidate.rows_over = len(over)
    after = window.at(candidate.stop + len(over))
    if over and not (candidate.is_packed and after and not after.gap and is_typed_like(after, over[-1])):
        cause = f"the grid goes on here, but the header on line {candidate.size.line.number} says "
        longer = replace(candidate, stop=candidate.stop + len(over), rows=candidate.rows + over, witnesses=())
        longer.table = window.reading.error(cause + plural(candidate.size.rows, "row"), over[0].number)
        yield longer
    yield candidate


def _is_far_above_its_grid(window: Window, top: int, header: list[Line]) -> bool:
    sizes = [size for size in sizes_in(header) if size.rows > 1 and size.rows * size.columns <= limits.GRID_CELLS]
    for index in range(top + 1, top + _LONGEST_LEAD * bool(sizes)):
        line = window.at(index)
        if not line or len(numbers_in(window.lines[index - 1])) > 1:
            break
        if any(line.has_width(size.columns) and _fitting(window, index, 0, size._replace(line=line)) for size in sizes):
            return True
    return False


def _misfits(window: Window, start: int, header: list[Line], size: Size) -> Iterator[Candidate]:
    """The rows under a size that they do not fit, which is an error unless it gives the columns first."""
    top, rows = start + len(header), list[Line]()
    while len(rows) < size.rows and (line := window.at(top + len(rows))) and not numbers_in(line):
        if rows and line.gap > rows[-1].gap:
            break
        rows.append(line)
    fit = sum(line.width == size.columns for line in rows)
    if len(numbers_in(size.line)) == 1 and (fit < 2 or 5 * fit < 4 * len(rows)):
        # A number alone is a count, unless the rows are nearly all as wide as it says.
        return
    if start and not any(numbers_in(size.line)):
        # "0 0" ends the input of many exercises.
        return
    misfit = _sized(window, start, top, rows, size)
    for given in sizes_in(header):
        turned = given._replace(rows=given.columns, columns=given.rows, is_swapped=True)
        if swapped := _fitting(window, start, len(header), turned):
            swapped.witnesses = window.between(swapped.stop, swapped.stop + 30)
            is_exact = min(given.rows, given.columns) > 2 and not _rows_over(window, swapped)
            yield from (swapped, misfit) if is_exact else (misfit, swapped)
            return
    yield misfit


def _sized_table(lines: list[Line], reading: Reading, size: Size) -> ParsedRows:
    number = size.line.number
    promise = f"the header on line {number} says {size.rows:,} x {size.columns:,}"
    if not size.rows * size.columns:
        raise reading.error("a grid needs at least one row and one column", number)
    try:
        check_size(size.rows, size.columns)
    except InputError as error:
        raise reading.error(error.cause, number) from None
    if len(lines) < size.rows:
        is_swapped = len(lines) == size.columns and lines[0].width == size.rows
        cure = "; it must give the rows first" if is_swapped else ""
        raise reading.error(f"{promise}, but the grid has {plural(len(lines), 'row')}{cure}", number)
    wrong = next((line for line in lines if not line.has_width(size.columns)), None)
    if not (wrong and all(line.cells for line in lines)):
        table = read_table(lines, reading)
        if [(len(grid), len(grid[0])) for grid in table.grids] == [(size.rows, size.columns)]:
            return table
    wrong = wrong or lines[0]
    said = promise.removeprefix("the header on ") if size.cases else promise
    raise reading.error(f"this row has {plural(wrong.width, 'cell')}, but {said}", wrong.number)
