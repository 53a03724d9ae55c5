"""One game: the words to find, those found so far, and what each answer comes to."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from fastsearch.puzzle.alphabet import fold_cell, fold_word, letters_of
from fastsearch.puzzle.cells import Grid
from fastsearch.puzzle.extras import Solution
from fastsearch.puzzle.geometry import Cell, step
from fastsearch.puzzle.model import Match, Result
from fastsearch.puzzle.rules import Rules

_HEADINGS = {
    **{"E": "to the right", "W": "to the left", "S": "down", "N": "up"},
    **{"SE": "down and to the right", "NW": "up and to the left"},
    **{"SW": "down and to the left", "NE": "up and to the right"},
}


class Judgement(Enum):
    """From best to worst."""

    FOUND = auto()
    BONUS = auto()
    ALREADY_FOUND = auto()
    NOT_IN_GRID = auto()
    AGAINST_RULES = auto()
    WRONG = auto()


@dataclass(frozen=True)
class Outcome:
    """`text` is the word as the list spells it, or else what the player gave."""

    judgement: Judgement
    text: str


@dataclass(frozen=True)
class Hint:
    word: str
    clue: str
    cells: tuple[Cell, ...]


class Game:
    """`words` are the listed words that the grid holds; `found` maps those found to their cells."""

    def __init__(
        self,
        result: Result,
        rules: Rules,
        *,
        hide_words: bool = False,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.grid: Grid = result.puzzle.grid
        self.rows, self.columns = result.puzzle.rows, result.puzzle.columns
        self.title = result.puzzle.title or "Word search"
        self.solution = Solution.of(result, rules)
        self.rules = self.solution.rules
        self._hide_words = hide_words
        self._places: dict[str, Match] = {}
        for match in self.solution.answers:
            self._places.setdefault(match.word, match)
        self.words = list(self._places)
        self.missing = result.missing
        self._listed = {fold_word(word, rules): word for word in (*self.missing, *self.words)}
        self._bonus = {fold_word(match.word, rules): match.word for match in self.solution.bonus}
        self.bonus_found: set[str] = set()
        self.found: dict[str, tuple[Cell, ...]] = {}
        self.hints = self.mistakes = 0
        self.last_hint: Hint | None = None
        self._clock = clock
        self._started = clock()
        self._ended = None if self.words else self._started

    @property
    def is_over(self) -> bool:
        return self._ended is not None

    @property
    def is_won(self) -> bool:
        return bool(self.words) and len(self.found) == len(self.words)

    @property
    def seconds(self) -> float:
        return (self._clock() if self._ended is None else self._ended) - self._started

    @property
    def unfound(self) -> list[str]:
        return [word for word in self.words if word not in self.found]

    def place_of(self, word: str) -> tuple[Cell, ...]:
        return self.found.get(word) or self._places[word].path

    def shown(self, word: str) -> str:
        """A word as the list shows it: in a game with hidden words, a blank for each letter."""
        if not self._hide_words or word in self.found or self.is_over:
            return word
        return "_" * len(letters_of(fold_word(word, self.rules)))

    def end(self) -> None:
        if self._ended is None:
            self._ended = self._clock()

    def guess(self, text: str) -> Outcome:
        """Answer with a typed word."""
        text = text.strip()
        return self._settle(self._judge(fold_word(text, self.rules), text), None)

    def trace(self, cells: Sequence[Cell]) -> Outcome:
        """Answer with every cell of a word, from either end."""
        return self._best_of([tuple(cells), tuple(reversed(cells))])

    def span(self, start: Cell, end: Cell) -> Outcome:
        """Answer with the two ends of a straight word, in either order. It may wrap between them."""
        lines = sorted(self._lines(start, end), key=len)
        if not lines:
            return self._settle(Outcome(Judgement.WRONG, ""), None)
        return self._best_of([way for line in lines for way in (line, line[::-1])])

    def _lines(self, start: Cell, end: Cell) -> Iterator[tuple[Cell, ...]]:
        for direction in range(8):
            cells: list[Cell] = [start]
            while cells[-1] != end:
                ahead = step(cells[-1], direction, self.rows, self.columns, self.rules.wrap)
                if ahead is None or ahead == start:
                    break
                cells.append(ahead)
            else:
                yield tuple(cells)

    def are_neighbours(self, cell: Cell, other: Cell) -> bool:
        return any(step(cell, code, self.rows, self.columns, self.rules.wrap) == other for code in range(8))

    def is_word(self, cell: Cell) -> bool:
        return self._judge_cells((cell,)).judgement is not Judgement.WRONG

    def spelled(self, cells: Sequence[Cell]) -> str:
        return "".join(self.grid[row][column] or " " for row, column in cells)

    def _best_of(self, readings: list[tuple[Cell, ...]]) -> Outcome:
        judged = [(self._judge_cells(cells), cells) for cells in readings]
        return self._settle(*min(judged, key=lambda pair: pair[0].judgement.value))

    def _judge_cells(self, cells: tuple[Cell, ...]) -> Outcome:
        # The search reports one path for each word, so any other is judged here, by the same definition.
        folded = [fold_cell(self.grid[row][column], self.rules) for row, column in cells]
        if not all(folded):
            return Outcome(Judgement.WRONG, self.spelled(cells))
        outcome = self._judge("".join(folded), self.spelled(cells))
        if outcome.judgement is not Judgement.WRONG and not self._is_allowed(cells):
            return Outcome(Judgement.AGAINST_RULES, outcome.text)
        return outcome

    def _is_allowed(self, cells: tuple[Cell, ...]) -> bool:
        codes, shape = self.rules.direction_codes, (self.rows, self.columns, self.rules.wrap)
        steps = [{code for code in codes if step(a, code, *shape) == b} for a, b in pairwise(cells)]
        keeps_to_rules = all(steps) if self.rules.bends else bool(set(codes).intersection(*steps))
        return keeps_to_rules and len(set(cells)) == len(cells)

    def _judge(self, folded: str, given: str) -> Outcome:
        word = self._listed.get(folded)
        if word is None and (bonus := self._bonus.get(folded)):
            return Outcome(Judgement.ALREADY_FOUND if bonus in self.bonus_found else Judgement.BONUS, bonus)
        if word is None:
            return Outcome(Judgement.WRONG, given)
        if word not in self._places:
            return Outcome(Judgement.NOT_IN_GRID, word)
        return Outcome(Judgement.ALREADY_FOUND if word in self.found else Judgement.FOUND, word)

    def _settle(self, outcome: Outcome, cells: tuple[Cell, ...] | None) -> Outcome:
        if outcome.judgement is Judgement.FOUND:
            self.found[outcome.text] = cells or self._places[outcome.text].path
            if self.last_hint and self.last_hint.word == outcome.text:
                self.last_hint = None
            if self.is_won:
                self.end()
        elif outcome.judgement is Judgement.BONUS:
            self.bonus_found.add(outcome.text)
        elif outcome.judgement is not Judgement.ALREADY_FOUND:
            self.mistakes += 1
        return outcome

    def hint(self) -> Hint:
        """Where the first unfound word starts. Each further hint gives away one more of its cells."""
        last = self.last_hint
        word = last.word if last else self.unfound[0]
        match = self._places[word]
        cells = match.path[: len(last.cells) + 1 if last else 1]
        clue = f"starts in {_place(cells[0])}"
        if len(cells) > 1 and match.direction:
            clue += f" and runs {_HEADINGS[match.direction]}"
        elif len(cells) > 1:
            clue = f"goes on to {_place(cells[-1])}"
        self.hints += 1
        self.last_hint = Hint(word, clue, cells)
        return self.last_hint


def _place(cell: Cell) -> str:
    """Ordinals leave no doubt about counting from 0 or from 1."""
    return f"the {_ordinal(cell[0] + 1)} row, {_ordinal(cell[1] + 1)} column"


def _ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"
