"""From puzzles to a game: chooses one, and finds what there is to find in it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from fastsearch.game import messages
from fastsearch.game.state import Game
from fastsearch.packed.batch import Batch, batched
from fastsearch.packed.solved import SolvedBatch
from fastsearch.puzzle.geometry import DIRECTIONS
from fastsearch.puzzle.rules import Rules
from fastsearch.run.pipeline import Pipeline
from fastsearch.run.searcher import Searcher
from fastsearch.support.errors import InputError, UsageError, plural
from fastsearch.support.notes import note

# Of a longer shared list, most words are not expected to be in the grid.
_MOST_MISSING_NOTED = 100
# Cells times words.
_ORDINARY_PUZZLE = 200_000


def game_rules(rules: Rules) -> Rules:
    """One place for each word is enough, unless they are ranked: the game judges any other that the player picks."""
    return rules if rules.top else replace(rules, first=True)


def new_puzzle(words: list[str] | None, rules: Rules, dictionary: str | None, **options: Any) -> tuple[Batch, Searcher]:
    """A generated puzzle, and the searcher for it. With a dictionary, all its words in the grid count."""
    from fastsearch.generator import generate

    directions = None if rules.directions == DIRECTIONS else rules.directions
    puzzle = next(generate(words, directions=directions, **options))
    return next(batched([puzzle])), Searcher(puzzle.words, rules, dictionary=dictionary)


def numbered(batches: Iterable[Batch], number: int | None, source: str) -> Batch:
    """The one puzzle to play. Only it is solved, so a fault in another does not matter."""
    if number is not None and number < 1:
        raise UsageError("--puzzle counts from 1")
    puzzles = (batch.slice(index, index + 1) for batch in batches for index in range(len(batch)))
    seen = 0
    for seen, puzzle in enumerate(puzzles, 1):
        if seen == (number or 1):
            if number is None and next(puzzles, None):
                note(f"{source} has several puzzles; this is the first, and --puzzle N picks another")
            return puzzle
    raise InputError(f"there is no puzzle {number or 1}: it has {plural(seen, 'puzzle')}", source)


def open_game(puzzle: Batch, searcher: Searcher, *, hide_words: bool) -> Game:
    solved = next(Pipeline(searcher, lambda _: None).solve([puzzle], "paths"))
    if solved.errors:
        raise InputError(solved.errors[0])
    game = Game(next(_with_every_place(solved).results()), solved.rules, hide_words=hide_words)
    if 0 < len(game.missing) <= _MOST_MISSING_NOTED:
        note(f"not in the grid, so left out of the game: {messages.named(game.missing)}")
    return game


def _with_every_place(solved: SolvedBatch) -> SolvedBatch:
    """A hint should skip the CAT inside CATFISH, so an ordinary puzzle is searched in full."""
    rules = solved.rules
    if rules.bends or rules.top or len(solved.batch.cells) * len(solved.lexicon) > _ORDINARY_PUZZLE:
        return solved
    return next(Searcher(list(solved.words(0)), replace(rules, first=False)).solve([solved.batch], "paths"))
