"""The grids that some lines would be, with what stands beside them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypeAlias

from fastsearch.puzzle.cells import LONGEST_SEPARATED_CELL, Row, check_size, control_character, uneven_row
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.lines import Line, letter_count
from fastsearch.support.errors import InputError, excerpt

Doubt: TypeAlias = tuple[int, str]


@dataclass
class Table:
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
