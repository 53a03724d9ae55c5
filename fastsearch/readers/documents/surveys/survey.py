"""What is noted of each sheet. Rows and columns count from 0."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from fastsearch.readers.reading import Reading
from fastsearch.support import limits

UNSAVED = "a formula without a saved value; open the workbook in a spreadsheet program and save it"


class Fault(NamedTuple):
    row: int
    column: int
    held: str


@dataclass
class SheetSurvey:
    # The first only.
    fault: Fault | None = None
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)


class Survey:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.sheets: list[SheetSurvey] = []
        self._rows = self._columns = range(0)
        self._cells_before = 0

    @property
    def sheet(self) -> SheetSurvey:
        return self.sheets[-1]

    def start_sheet(self) -> None:
        self._cells_before += len(self._rows) * len(self._columns)
        self._rows = self._columns = range(0)
        self.sheets.append(SheetSurvey())

    def filled(self, row: int, column: int) -> None:
        if row not in self._rows or column not in self._columns:
            self._rows, self._columns = _reaching(self._rows, row), _reaching(self._columns, column)
            self.require_room(len(self._rows) * len(self._columns))

    def require_room(self, cells: int) -> None:
        if self._cells_before + cells > limits.SHEET_CELLS:
            raise self.reading.error(
                f"this workbook spans more than the limit of {limits.SHEET_CELLS:,} cells; save the grid as CSV, "
                "or clear stray cells far from it"
            )

    def faulty(self, row: int, column: int, held: str) -> None:
        self.sheet.fault = self.sheet.fault or Fault(row, column, held)


def _reaching(span: range, place: int) -> range:
    return range(min(span.start, place), max(span.stop, place + 1)) if span else range(place, place + 1)


def column_name(column: int) -> str:
    return (column_name(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
