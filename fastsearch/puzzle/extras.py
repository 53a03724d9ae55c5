"""What a generated record says besides its words: its directions, its hidden message and its bonus words.

Anyone's record may have fields of these names, so each is believed only where the grid bears it out.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace

from fastsearch.puzzle.alphabet import fold_cell, fold_word, is_filler
from fastsearch.puzzle.cells import Grid
from fastsearch.puzzle.geometry import DIRECTIONS, STEPS, Cell, parse_directions
from fastsearch.puzzle.model import KeyEntry, Match, Puzzle, Result
from fastsearch.puzzle.nesting import answers_among
from fastsearch.puzzle.rules import Rules
from fastsearch.support.errors import UsageError

_UNACCENTED = Rules.of(ignore_accents=True)


@dataclass(frozen=True, slots=True)
class Message:
    text: str
    cells: tuple[Cell, ...]


@dataclass(frozen=True, slots=True)
class Solution:
    """A puzzle as its maker meant it: the rules to tell the solver, and what there is to find."""

    rules: Rules
    answers: list[Match]
    bonus: list[Match]
    message: Message | None

    @classmethod
    def of(cls, result: Result, rules: Rules) -> Solution:
        puzzle, answers = result.puzzle, answers_among(result.matches)
        if rules.directions == DIRECTIONS and not rules.bends:
            directions = _directions(puzzle)
            allowed = [match for match in answers if match.direction in (None, *directions)]
            if {match.word for match in allowed} == {match.word for match in answers}:
                rules, answers = replace(rules, directions=directions), allowed
        return cls(rules, answers, _bonus(puzzle, answers), _message(puzzle, answers))


def rules_of_record(puzzle: Puzzle, rules: Rules) -> Rules:
    """A record may say that its grid is written without the accents of its list."""
    is_unaccented = puzzle.meta.get("ignore_accents") in (True, "true") and not rules.exact
    return replace(rules, ignore_accents=True) if is_unaccented else rules


def unpunctuated(text: str) -> str:
    return "".join(mark for mark in text if not unicodedata.category(mark).startswith("P"))


def _directions(puzzle: Puzzle) -> tuple[str, ...]:
    stated = puzzle.meta.get("directions")
    try:
        return parse_directions(stated if isinstance(stated, str) else _texts(stated))
    except UsageError:
        return DIRECTIONS


def _texts(value: object) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list | tuple) else []


def _bonus(puzzle: Puzzle, answers: list[Match]) -> list[Match]:
    words = set(_texts(puzzle.meta.get("bonus"))) - {match.word for match in answers}
    matches = (_match_of(entry, puzzle) for entry in puzzle.key or () if entry.word in words)
    return [match for match in matches if match]


def _match_of(entry: KeyEntry, puzzle: Puzzle) -> Match | None:
    """The occurrence that an entry of the key points at, if it is there."""
    down, right = STEPS[DIRECTIONS.index(entry.direction)] if entry.direction in DIRECTIONS else (0, 0)
    steps = range(max(puzzle.rows, puzzle.columns) if down or right else 1)
    line = ((entry.row + down * step, entry.column + right * step) for step in steps)
    inside = [(row, column) for row, column in line if 0 <= row < puzzle.rows and 0 <= column < puzzle.columns]
    path = _spelling(puzzle.grid, inside, entry.word)
    return Match(entry.word, *path[0], *path[-1], entry.direction, path) if path else None


def _message(puzzle: Puzzle, answers: list[Match]) -> Message | None:
    text = puzzle.meta.get("message")
    if not isinstance(text, str):
        return None
    covered = {cell for match in answers for cell in match.path}
    letters = (
        (row, at) for row, cells in enumerate(puzzle.grid) for at, cell in enumerate(cells) if not is_filler(cell)
    )
    cells = _spelling(puzzle.grid, (cell for cell in letters if cell not in covered), unpunctuated(text))
    return Message(text, cells) if cells else None


def _spelling(grid: Grid, cells: Iterable[Cell], text: str) -> tuple[Cell, ...]:
    """The first of the cells, if they spell the text, and otherwise none."""
    taken, spelled, folded = [], "", fold_word(text, _UNACCENTED)
    for row, column in cells:
        taken.append((row, column))
        spelled += fold_cell(grid[row][column], _UNACCENTED)
        if len(spelled) >= len(folded):
            break
    return tuple(taken) if spelled == folded else ()
