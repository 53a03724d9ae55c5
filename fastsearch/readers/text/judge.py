"""The `judge` layout: a number of cases, each a size, a grid, a count and words, separated by any whitespace."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator

from fastsearch.puzzle.alphabet import letters_of
from fastsearch.puzzle.cells import LONGEST_SEPARATED_CELL, Row, check_size, control_character, row_of
from fastsearch.puzzle.model import Puzzle, checked_puzzle, failed_puzzle
from fastsearch.readers.files.stream import TextStream
from fastsearch.readers.reading import Mark, Reading
from fastsearch.readers.text.lines import tidy
from fastsearch.support import limits
from fastsearch.support.errors import InputError, excerpt, plural


class _Tokens:
    def __init__(self, stream: TextStream, reading: Reading) -> None:
        self._stream, self._reading = stream, reading
        self._waiting: deque[tuple[str, int]] = deque()
        self.line = 1
        self.fault: InputError | None = None

    def peek(self, ahead: int = 0) -> str:
        """The empty string at the end."""
        while len(self._waiting) <= ahead:
            number = self._stream.line
            if (data := self._stream.readline()) is None:
                return ""
            if data.count(b" ") > limits.LINE_FIELDS:
                raise self._reading.error(f"this line is past the limit of {limits.LINE_FIELDS:,} parts", number)
            text = data.decode(errors="replace")
            if "\ufffd" in text:
                self.fault = self._reading.error(self._stream.undecodable(), number)
            self._waiting.extend((token, number) for token in tidy(text).split())
        return self._waiting[ahead][0]

    def take(self, what: str) -> str:
        if not self.peek():
            raise self._reading.error(f"the input ends where {what} should be", self.line)
        token, self.line = self._waiting.popleft()
        return token

    def number(self, what: str) -> int:
        token = self.take(what)
        if not _is_number(token):
            raise self._reading.error(f"{excerpt(token)} stands where {what} should be", self.line)
        return int(token)

    def at_case(self) -> bool:
        return _is_number(self.peek()) and _is_number(self.peek(1)) and not _is_number(self.peek(2))


def _is_number(token: str) -> bool:
    return token.isdecimal() and len(token) < 19


def read_judge(stream: TextStream, reading: Reading) -> Iterator[Puzzle | Mark]:
    tokens = _Tokens(stream, reading)
    cases = tokens.number("the number of cases")
    first_line = tokens.line
    for case in range(cases):
        if not tokens.peek():
            raise reading.error(f"this line promises {plural(cases, 'case')}, but there are {case:,}", first_line)
        yield Mark(stream.offset, stream.line)
        try:
            yield _case(tokens, reading)
        except InputError as error:
            yield failed_puzzle(tokens.fault or error)
            while tokens.peek() and not tokens.at_case():
                tokens.take("the next case")
        tokens.fault = None
    if tokens.peek():
        tokens.take("more")
        raise reading.error(f"the input goes on after the {plural(cases, 'case')} that it promised", tokens.line)


def _case(tokens: _Tokens, reading: Reading) -> Puzzle:
    rows, columns = tokens.number("the number of rows"), tokens.number("the number of columns")
    start = tokens.line
    try:
        if not rows or not columns:
            raise InputError("a grid needs at least one row and one column")
        check_size(rows, columns)
    except InputError as error:
        raise reading.error(error.cause, start) from None
    promise = f"line {start} says {rows:,} x {columns:,}"
    puzzle = checked_puzzle(
        tuple(_row(tokens, columns, promise, reading) for _ in range(rows)), reading.location(start)
    )
    count = tokens.number(f"the number of words ({promise})")
    count_line = tokens.line
    words: list[str] = []
    has_digits = any(map(str.isdigit, puzzle.grid[0]))
    while len(words) < min(count, limits.WORDS + 1) and tokens.peek() and (has_digits or not tokens.at_case()):
        words.append(tokens.take("a word"))
    if len(words) < count or (tokens.peek() and not _is_number(tokens.peek())):
        found = f"{len(words):,}" if len(words) < count else "more"
        raise reading.error(f"the count says {plural(count, 'word')}, but the list has {found}", count_line)
    if tokens.fault:
        raise tokens.fault
    puzzle.words = words
    return puzzle


def _row(tokens: _Tokens, columns: int, promise: str, reading: Reading) -> Row:
    """One token of packed letters, or a token for each cell."""
    first = tokens.take(f"a row ({promise})")
    row = letters_of(first)
    if len(row) != columns:
        cells = [first]
        while len(cells) < columns and len(letters_of(cells[-1])) <= LONGEST_SEPARATED_CELL:
            if len(row) > 1 and len(letters_of(tokens.peek())) != 1:
                break
            if _is_number(tokens.peek()) > _is_number(first):
                break
            cells.append(tokens.take(f"a cell ({promise})"))
        if len(cells) < columns or len(letters_of(cells[-1])) > LONGEST_SEPARATED_CELL:
            found = len(row) if len(cells) == 1 else len(cells)
            raise reading.error(f"this row has {plural(found, 'cell')}, but {promise}", tokens.line)
        row = row_of(cells)
    if fault := control_character(row):
        raise reading.error(f"this row {fault}", tokens.line)
    return row
