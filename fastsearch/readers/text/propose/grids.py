"""Every candidate for a grid that starts at a line: by an option, by a heading, by a size, or else by shape."""

from __future__ import annotations

from functools import partial
from itertools import takewhile

from fastsearch.puzzle.alphabet import letters_of
from fastsearch.puzzle.cells import Row, row_of, uneven_row
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.lines import Kind, Line, has_digit, numbers_in
from fastsearch.readers.text.names import Name, label_of, wrap_of
from fastsearch.readers.text.propose.candidate import (
    Candidate,
    ParsedRows,
    checked_rows,
    following,
    is_label,
)
from fastsearch.readers.text.propose.separated import read_table
from fastsearch.readers.text.propose.shaped import boards_at, candidates_at, folded_table
from fastsearch.readers.text.propose.sized import under_numbers
from fastsearch.readers.text.window import Window
from fastsearch.support.errors import excerpt


def grids_at(window: Window, start: int) -> list[Candidate]:
    """The likeliest by shape is first."""
    reading, line = window.reading, window.lines[start]
    if reading.reshape:
        read = partial(folded_table, shape=reading.reshape)
        return [Candidate(start, start + 1, [line], reading, read, is_named=True)]
    if reading.layout == "grids":
        rows = [line, *following(window, start)]
        rows = list(takewhile(lambda row: not row.gap or (row.kind, row.width) == (line.kind, line.width), rows))
        return [Candidate(start, start + len(rows), rows, reading, named_table, is_named=True)]
    if numbers_in(line):
        return under_numbers(window, start)
    if (
        start
        and is_label(above := window.lines[start - 1])
        and label_of(above.text)[0] is Name.GRID
        and not has_digit(above)
    ):
        return _under_heading(window, start, candidates_at(window, start))
    return (boards_at(window, start) if reading.rules.boggle else []) or candidates_at(window, start)


def labelled_words(window: Window, grid: Candidate) -> range:
    """The lines under a label for words, after a grid that has one too. Each is listed, whatever it looks like."""
    start = grid.stop + any(wrap_of(line.text) for line in window.between(grid.stop, grid.stop + 1))
    label = window.at(start) if grid.is_named and window.reading.layout != "grids" else None
    stop = start + 1
    while label and label_of(label.text) == (Name.WORDS, "") and (line := window.at(stop)):
        is_quoted = line.is_bounded or line.written.startswith('"')
        if line.gap or (not is_quoted and (is_label(line) or label_of(line.text)[0] is Name.TITLE)):
            break
        stop += 1
    return range(start + 1, stop)


def _goes_on(line: Line) -> bool:
    return not (line.gap or is_label(line) or wrap_of(line.text) or label_of(line.text)[0])


def _under_heading(window: Window, start: int, candidates: list[Candidate]) -> list[Candidate]:
    first = window.lines[start]
    rows = [first, *takewhile(_goes_on, following(window, start))]
    has_fields = any(line.fields for line in rows)
    is_even = len({line.width for line in rows}) == 1 and all(line.kind is Kind.PACKED for line in rows)
    if (has_fields or not candidates or (is_even and len(rows) > 1)) and all(
        line.cells or line.fields for line in rows
    ):
        candidates = [Candidate(start, start + len(rows), rows, window.reading, named_table, not has_fields)]
    for candidate in candidates:
        candidate.is_named = not candidate.bits_needed
    return candidates


def named_table(lines: list[Line], reading: Reading) -> ParsedRows:
    """Lines that are known to be a grid and nothing else. Spaces in packed rows are holes."""
    rows = [row_of(line.fields) or _cells_apart(line) for line in lines]
    if any(line.fields for line in lines) and all(rows) and not uneven_row(rows) and reading.layout != "grids":
        return ParsedRows([checked_rows(rows, lines, reading)])
    is_packed = 2 * sum(line.kind is Kind.SEPARATED for line in lines) < len(lines)
    if is_packed and all(line.raw for line in lines) and not any(line.fields for line in lines):
        return ParsedRows([checked_rows(_with_holes(lines), lines, reading)])
    table = read_table(lines, reading)
    if table.beside and reading.layout == "grids":
        raise reading.error(f"{excerpt(table.beside[0].strip())} is not a cell of the grid", lines[0].number)
    return table


def _cells_apart(line: Line) -> Row:
    return line.cells if line.kind is Kind.SEPARATED or len(line.cells) == 1 else ""


def _with_holes(lines: list[Line]) -> list[Row]:
    indent = min(len(line.raw) - len(line.raw.lstrip(" ")) for line in lines)
    rows = [[cell.strip() for cell in letters_of(line.raw[indent:].rstrip())] for line in lines]
    width = max(map(len, rows)) if any("" in row for row in rows) else 0
    return [row_of(row + [""] * (width - len(row))) for row in rows]
