"""The lines from the start of a puzzle on, read only as far as they are looked at."""

from __future__ import annotations

from collections.abc import Iterable

from fastsearch.readers.reading import Reading
from fastsearch.readers.text.lines import Kind, Line
from fastsearch.support import limits
from fastsearch.support.errors import InputError


class Window:
    """Blank lines and frames are left out. Nothing before the start is kept, so a mark there gives the same reading."""

    def __init__(self, lines: Iterable[Line], reading: Reading) -> None:
        self.reading = reading
        self.lines: list[Line] = []
        # What ended the lines early.
        self.fault: InputError | None = None
        self._source = iter(lines)

    def at(self, index: int) -> Line | None:
        while index >= len(self.lines):
            if self.fault or not self._read_line():
                return None
        return self.lines[index] if index >= 0 else None

    def between(self, start: int, stop: int) -> list[Line]:
        self.at(stop - 1)
        return self.lines[max(start, 0) : stop]

    def ends_in_fields(self, index: int) -> bool:
        """Whether the line at this place is the first of a puzzle's field lines."""
        return False

    def advance(self, count: int) -> None:
        del self.lines[:count]
        for first in self.lines[:1]:
            first.gap = 0

    def _read_line(self) -> bool:
        gap = 0
        try:
            for line in self._source:
                if line.kind is Kind.BLANK:
                    gap += 1
                elif line.kind is not Kind.FRAME:
                    line.gap = gap if self.lines else 0
                    if self.lines:
                        self._check_limit(self.lines[0], line)
                    self.lines.append(line)
                    return True
        except InputError as error:
            self.fault = error
        return False

    def _check_limit(self, first: Line, last: Line) -> None:
        if last.offset - first.offset > limits.PUZZLE_BYTES or last.number - first.number > limits.PUZZLE_LINES:
            raise too_long(self.reading, first.number)


def too_long(reading: Reading, line: int) -> InputError:
    limit = f"{limits.PUZZLE_BYTES >> 20} MB or {limits.PUZZLE_LINES:,} lines"
    cure = "a blank line must separate one grid from the next"
    return reading.error(f"the puzzle that starts here is past the limit of {limit}; {cure}", line)


class BeforeFields(Window):
    """Another window as far as its first field line, which ends a puzzle."""

    def __init__(self, whole: Window) -> None:
        super().__init__((), whole.reading)
        self._whole = whole

    def ends_in_fields(self, index: int) -> bool:
        line = self._whole.at(index)
        return line is not None and line.kind is Kind.FIELD

    def _read_line(self) -> bool:
        line = self._whole.at(len(self.lines))
        if line is None or line.kind is Kind.FIELD:
            return False
        self.lines.append(line)
        return True
