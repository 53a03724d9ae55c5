"""What calamine does not tell of a workbook, noted in a pass over each format's own records. Places count from 0.

It gives an error cell and an unsaved formula as empty, drops number formats, and lays a sheet out in full, so that
two far-apart cells could take all the memory.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from fastsearch.readers.reading import Reading
from fastsearch.support import limits

UNSAVED = "a formula without a saved value; open the workbook in a spreadsheet program and save it"
_SHOWS_NOTHING = ";;;"
# A place for a digit, text as it stands, or a colour. A format with anything else is not for whole numbers.
_FORMAT_PART = re.compile(r'([0#])|"([^"]*)"|\\(.)|([-+() 1-9])|\[[^\]]*\]|_.')
_WHOLE_NUMBERS = re.compile(f"(?:{_FORMAT_PART.pattern}){{1,255}}+")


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
    is_from_right: bool = False
    # Of the cells whose number format changes the characters that they show.
    formats: dict[tuple[int, int], str] = field(default_factory=dict)


class Survey:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.sheets: list[SheetSurvey] = []
        self._rows = self._columns = range(0)
        self._cells_before = 0
        # The code of each number format, and the format of each style of cell.
        self.format_codes: dict[int, str] = {}
        self.styles: list[int] = []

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

    def styled(self, row: int, column: int, style: int) -> None:
        if style < len(self.styles) and is_telling(code := self.format_codes.get(self.styles[style], "")):
            self.sheet.formats[row, column] = code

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


@lru_cache(256)
def is_telling(code: str) -> bool:
    """Whether a number format hides its cell, or is for whole numbers and may add digits, as `0000` does."""
    first = code.partition(";")[0]
    return code == _SHOWS_NOTHING or (bool(_WHOLE_NUMBERS.fullmatch(first)) and sum(map(str.isdigit, first)) > 1)


def formatted(text: str, is_number: bool, code: str) -> str:
    """A cell's text, as its telling format shows it."""
    if code == _SHOWS_NOTHING:
        return ""
    parts = _FORMAT_PART.findall(code.partition(";")[0])
    places = [index for index, part in enumerate(parts) if part[0]]
    if not (is_number and text.isdecimal() and places):
        return text
    shown, digits = ["".join(part).replace("#", "") for part in parts], list(text)
    for index in reversed(places):
        shown[index] = digits.pop() if digits else shown[index]
    shown[places[0]] = "".join(digits) + shown[places[0]]
    return "".join(shown).strip()
