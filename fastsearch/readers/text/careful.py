"""The careful reader: one choice after another, and the books that are kept for a whole file."""

from __future__ import annotations

from collections.abc import Iterator

from fastsearch.puzzle.model import Puzzle, failed_puzzle
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.account import Account, account_for, why_no_grid
from fastsearch.readers.text.choose.puzzle import choose
from fastsearch.readers.text.lines import Line
from fastsearch.readers.text.propose.separated import LABELS
from fastsearch.readers.text.window import Window
from fastsearch.support.errors import excerpt, plural


def careful_puzzles(window: Window) -> Iterator[tuple[Line, Account]]:
    """Each puzzle's first line and its account."""
    reading = window.reading
    while first := window.at(0):
        choice = choose(window)
        is_whole = choice and (choice.following or choice.fields or (reading.words_given and choice.tail))
        if window.fault and not is_whole:
            # A grid or a list that the fault may have cut short must not pass for a whole one.
            break
        if choice is None:
            yield first, Account([failed_puzzle(why_no_grid(window.lines, reading))])
            return
        yield first, account_for(choice, reading)
        window.advance(choice.end)
    if window.fault:
        raise window.fault


class Ledger:
    """Counts a file's puzzles and the lines that have no role."""

    def __init__(self, reading: Reading, names_layout: bool = False) -> None:
        self._reading, self._names_layout = reading, names_layout
        self._opening: Account | None = None
        self._first_unread: Line | None = None
        self._puzzles = self._unread = 0
        self._has_told_of_labels = False

    def enter(self, account: Account) -> list[Puzzle]:
        if self._opening is None:
            self._opening = account
            if self._names_layout:
                self._reading.chose(account.layout if self._reading.layout == "auto" else self._reading.layout)
        for number, doubt in account.doubts:
            if not (doubt == LABELS and self._has_told_of_labels):
                self._reading.note(number, doubt)
            self._has_told_of_labels |= doubt == LABELS
        self._first_unread = self._first_unread or next(iter(account.unread), None)
        self.count(1, len(account.unread))
        return account.puzzles

    def count(self, puzzles: int, unread_in_each: int) -> None:
        self._puzzles += puzzles
        self._unread += puzzles * unread_in_each

    def close(self) -> None:
        if first := self._first_unread:
            which = "this line is" if self._unread == 1 else f"{self._unread:,} lines, of which this is the first, are"
            self._reading.note(first.number, f"{which} not read as part of a puzzle", excerpt(first.text))
        cases, line = (self._opening and self._opening.cases) or (0, 0)
        if cases > self._puzzles:
            raise self._reading.error(
                f"this line promises {plural(cases, 'case')}, but there are {self._puzzles:,}", line
            )
        if 0 < cases < self._puzzles:
            raise self._reading.error(
                f"the input goes on after the {plural(cases, 'case')} that this line promises", line
            )
