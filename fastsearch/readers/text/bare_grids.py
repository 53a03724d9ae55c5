"""`--layout grids`: every block is a grid, and spaces in packed rows are holes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from fastsearch.puzzle.alphabet import letters_of
from fastsearch.puzzle.cells import Row, row_of, uneven_row
from fastsearch.puzzle.model import Puzzle, checked_puzzle, failed_puzzle
from fastsearch.readers.reading import Mark, Reading
from fastsearch.readers.text.blocks import blocks_of, single_spaced
from fastsearch.readers.text.lines import Kind, Line
from fastsearch.readers.text.recognise import Form
from fastsearch.readers.text.tables import checked_rows, read_table
from fastsearch.support.errors import InputError, excerpt


def read_bare_grids(lines: Iterable[Line], reading: Reading, form: Form) -> Iterator[Puzzle | Mark]:
    for block in single_spaced(blocks_of(lines, reading), form.fewest_spaced_rows, reading):
        rows, first = block.lines, block.lines[0]
        yield Mark(first.offset, first.number)
        try:
            is_packed = 2 * sum(line.kind is Kind.SEPARATED for line in rows) < len(rows)
            is_packed = is_packed and all(line.raw and not line.fields for line in rows)
            if is_packed and (uneven_row([line.cells for line in rows]) or not first.cells):
                grid = checked_rows(_with_holes(rows), rows, reading)
            else:
                table = read_table(rows, reading)
                if table.beside:
                    raise reading.error(f"{excerpt(table.beside[0].strip())} is not a cell of the grid", first.number)
                (grid,) = table.grids
            yield checked_puzzle(grid, reading.location(first.number))
        except InputError as error:
            yield failed_puzzle(error)


def _with_holes(lines: list[Line]) -> list[Row]:
    indent = min(len(line.raw) - len(line.raw.lstrip(" ")) for line in lines)
    rows = [[cell.strip() for cell in letters_of(line.raw[indent:].rstrip())] for line in lines]
    width = max(map(len, rows)) if any("" in row for row in rows) else 0
    return [row_of(row + [""] * (width - len(row))) for row in rows]
