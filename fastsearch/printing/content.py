"""What a puzzle's pages say, before anything is measured."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from fastsearch.puzzle.cells import Grid, row_of
from fastsearch.puzzle.extras import Solution
from fastsearch.puzzle.model import Match, Result
from fastsearch.puzzle.rules import Rules
from fastsearch.support.terminal import printable

# A shared list longer than this is a dictionary: a page lists only the words that its grid holds.
LONGEST_SHOWN_LIST = 100
DEFAULT_TITLE = "Word search"

# The ids that the readers and the generator make up are no titles.
_MADE_UP_ID = re.compile(r"(#|^puzzle-)\d+$")


@dataclass(frozen=True)
class Wording:
    """Every word on a page that is not the puzzle's own. None stands for a default that varies."""

    title: str | None = None
    instructions: str | None = None
    words_heading: str = "Words"
    answers_heading: str = "Answers"
    missing_label: str = "Not in the grid"
    message_label: str = "Hidden message"
    bonus_label: str = "Bonus"


@dataclass(frozen=True, slots=True)
class Entry:
    """A listed word, with one match for each set of cells that it covers."""

    text: str
    matches: list[Match]


@dataclass(frozen=True, slots=True)
class Content:
    """`number` is the puzzle's place in the input, from 1. `location` is its file and line."""

    number: int
    location: str
    title: str | None
    id: str | None
    grid: Grid
    entries: list[Entry]
    solution: Solution

    @classmethod
    def of(cls, result: Result, rules: Rules, shared: Sequence[str] | None, number: int) -> Content:
        """`shared` is the list that was searched in place of the puzzle's own."""
        puzzle, solution = result.puzzle, Solution.of(result, rules)
        placements: dict[str, dict[frozenset[tuple[int, int]], Match]] = {}
        for match in solution.answers:
            placements.setdefault(match.word, {}).setdefault(frozenset(match.path), match)
        if rules.top or len(shared or ()) > LONGEST_SHOWN_LIST:
            listed = list(placements)
        else:
            searched = {*placements, *result.missing}
            listed = [word for word in dict.fromkeys(shared or puzzle.words or ()) if word in searched]
        return cls(
            number,
            puzzle._location or result.id,
            plain(puzzle.title or "") or None,
            None if _MADE_UP_ID.search(result.id) else plain(result.id),
            tuple(
                row if isinstance(row, str) and row.isascii() else row_of(list(map(plain, row))) for row in puzzle.grid
            ),
            [Entry(plain(word), list(placements.get(word, {}).values())) for word in listed],
            solution,
        )

    @property
    def rows(self) -> int:
        return len(self.grid)

    @property
    def columns(self) -> int:
        return len(self.grid[0])

    @property
    def missing(self) -> list[str]:
        return [entry.text for entry in self.entries if not entry.matches]

    def heading(self, wording: Wording, in_book: bool) -> str:
        if not in_book:
            return wording.title or self.title or self.id or DEFAULT_TITLE
        own = self.title or (None if wording.title else self.id)
        return own or f"{wording.title or DEFAULT_TITLE} {self.number}"

    def secrets(self, wording: Wording) -> list[str]:
        """The lines in which an answer spells out the hidden message and the bonus words."""
        message, bonus = self.solution.message, ", ".join(match.word for match in self.solution.bonus)
        lines = ((wording.message_label, message and message.text), (wording.bonus_label, bonus))
        return [plain(f"{label}: {text}" if label else text) for label, text in lines if text]


def ends_with_number(heading: str, number: int) -> bool:
    return heading.endswith((f" {number}", f"-{number}", f"#{number}"))


def plain(text: str) -> str:
    """Users' text as one line that XML can hold, with accents joined to their letters."""
    line = printable(unicodedata.normalize("NFC", " ".join(text.split())))
    return line.replace("\ufffe", "\\ufffe").replace("\uffff", "\\uffff")
