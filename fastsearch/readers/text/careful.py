"""The recogniser's side: one puzzle after another from some lines, and the notes that they call for."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from fastsearch.puzzle.model import Puzzle, failed_puzzle
from fastsearch.readers.files.stream import count_lines
from fastsearch.readers.reading import Reading
from fastsearch.readers.template import Tally
from fastsearch.readers.text.account import Account, account_for
from fastsearch.readers.text.choose.puzzle import choose
from fastsearch.readers.text.lines import Line, lines_of
from fastsearch.readers.text.refusals import why_no_grid
from fastsearch.readers.text.tokens import set_out
from fastsearch.readers.text.window import Window, too_long
from fastsearch.support import limits
from fastsearch.support.errors import InputError, excerpt, plural
from fastsearch.support.startup import pattern

_FIRST_PEEK, _MANY_LINES = 1 << 11, 100_000
_BLANK_LINE = pattern(rb"\n[ \t\r]*\n")


class Text(Protocol):
    """What is needed of a `TextStream`."""

    line: int

    @property
    def offset(self) -> int: ...
    @property
    def fault(self) -> InputError | None: ...
    def peek(self, size: int) -> memoryview: ...
    def advance(self, size: int, lines: int) -> None: ...
    def undecodable(self) -> str: ...


@dataclass
class Excerpt:
    """Some of a text. Unless it is all the rest, it ends in a `fault`, so that its last puzzle is not trusted."""

    data: memoryview
    offset: int = 0
    line: int = 1
    fault: InputError | None = None
    complaint: str = "this line is not UTF-8"

    def peek(self, size: int) -> memoryview:
        return self.data[:size]

    def advance(self, size: int, lines: int) -> None:
        self.data, self.offset, self.line = self.data[size:], self.offset + size, self.line + lines

    def undecodable(self) -> str:
        return self.complaint


class Recognised(NamedTuple):
    """What the recogniser makes of one place: mostly one puzzle. The next starts at the offset and line of `end`."""

    puzzles: list[Puzzle]
    layout: str
    doubts: list[tuple[int, str]]
    tally: Tally
    end: tuple[int, int] = (0, 0)

    @classmethod
    def of(cls, account: Account) -> Recognised:
        first = next(((line.number, line.text) for line in account.unread), None)
        return cls(account.puzzles, account.layout, account.doubts, Tally(1, len(account.unread), first, account.cases))

    def tell(self, reading: Reading, tally: Tally) -> list[Puzzle]:
        for number, doubt in self.doubts:
            reading.note(number, doubt)
        tally.add(self.tally)
        return self.puzzles


def for_text(reading: Reading) -> Reading:
    return replace(reading, words_given=False) if reading.layout == "puzzle" else reading


def accounts_in(window: Window) -> Iterator[Account]:
    """While an account is in hand, its lines are the window's first."""
    reading = window.reading
    while window.at(0):
        choice = choose(window)
        is_whole = choice and (choice.following or choice.fields or (reading.words_given and choice.tail))
        if window.fault and not is_whole:
            # A grid or a list that the fault may have cut short must not pass for a whole one.
            break
        if choice is None:
            yield Account([failed_puzzle(why_no_grid(window.lines, reading))])
            return
        yield account_for(choice, reading)
        window.advance(choice.end)
    if window.fault:
        raise window.fault


class Recogniser:
    """Reads the puzzle at which a text stands. It only peeks, since it must look past that puzzle's end."""

    def __init__(self, text: Text, reading: Reading, has_free_tokens: bool = False) -> None:
        self._text, self._reading = text, reading
        self._reached = self._next = text.offset, text.line
        lines = lines_of(self._lines(), text.undecodable())
        self.window = Window(set_out(lines) if has_free_tokens else lines, reading)
        self._accounts = accounts_in(self.window)

    @property
    def is_in_step(self) -> bool:
        """Whether the text has moved just past the last puzzle that this has read."""
        return self._next[0] == self._text.offset

    def read(self) -> tuple[Recognised, Account, Line | None] | None:
        """With the first line of the next puzzle. None if only blank lines are left, which are passed."""
        if (account := next(self._accounts, None)) is None:
            move(self._text, self._reached)
            return None
        after = self.window.at(account.choice.end) if account.choice else None
        self._next = (after.offset, after.number) if after else self._reached
        return Recognised.of(account)._replace(end=self._next), account, after

    def _lines(self) -> Iterator[tuple[int, int, bytes]]:
        text, size = self._text, _FIRST_PEEK
        while True:
            offset, number = self._reached
            behind = offset - text.offset
            if number - text.line > _MANY_LINES:
                self._refuse_if_endless(behind, number - text.line)
            view = text.peek(behind + size)[behind:]
            *lines, rest = bytes(view).split(b"\n")
            is_last = len(view) < size
            for line in lines:
                self._reached = offset + len(line) + 1, number + 1
                yield number, offset, line
                offset, number = self._reached
            if len(rest) > limits.LINE_BYTES:
                raise self._reading.error(f"this line is past the limit of {limits.LINE_BYTES >> 20} MB", number)
            if is_last and text.fault:
                raise InputError(text.fault.cause, text.fault.source, number)
            if is_last:
                self._reached = offset + len(rest), number + bool(rest)
                yield from [(number, offset, rest)] * bool(rest)
                return
            size = min(max(_FIRST_PEEK, behind, 4 * len(rest)), limits.LINE_BYTES + 1)

    def _refuse_if_endless(self, size: int, lines: int) -> None:
        """Where so many lines have not ended a puzzle, the rest are counted before they are read, which takes long."""
        ahead = self._text.peek(min(limits.PUZZLE_BYTES, 2 * size * limits.PUZZLE_LINES // lines))
        if count_lines(ahead) > limits.PUZZLE_LINES:
            blank = _BLANK_LINE.search(ahead, size)
            if not blank or count_lines(ahead[: blank.start()]) > limits.PUZZLE_LINES:
                raise too_long(self._reading, self._text.line)


def move(text: Text, place: tuple[int, int]) -> None:
    """On to an offset and its line."""
    size = place[0] - text.offset
    text.advance(len(text.peek(size)), place[1] - text.line)


def note_unread(tally: Tally, reading: Reading) -> None:
    first, count = tally.first_unread, tally.unread_lines
    # A file may open with the number of its puzzles.
    if first and (count, first) != (1, (1, str(tally.puzzles))):
        which = "this line is" if count == 1 else f"{count:,} lines, of which this is the first, are"
        reading.note(first[0], f"{which} not read as part of a puzzle", excerpt(first[1]))


def close(tally: Tally, reading: Reading) -> None:
    """Tell what only a whole file shows."""
    note_unread(tally, reading)
    cases, line = tally.promised or (0, 0)
    if cases > tally.puzzles:
        raise reading.error(f"this line promises {plural(cases, 'case')}, but there are {tally.puzzles:,}", line)
    if 0 < cases < tally.puzzles:
        raise reading.error(f"the input goes on after the {plural(cases, 'case')} that this line promises", line)
