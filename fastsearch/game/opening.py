"""From puzzles to a game: chooses one, and finds what there is to find in it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from fastsearch.game import messages
from fastsearch.game.state import Game
from fastsearch.packed.batch import Batch, batched
from fastsearch.packed.solved import SolvedBatch
from fastsearch.puzzle.extras import rules_of_record
from fastsearch.puzzle.languages import languages_of
from fastsearch.puzzle.offensive import language_code, named_languages, without_offensive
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


def new_puzzle(words: list[str] | None, **options: Any) -> Batch:
    from fastsearch.generator import generate

    return next(batched([next(generate(words, **options))]))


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


def open_game(
    batch: Batch,
    words: list[str] | None,
    rules: Rules,
    dictionary: str | None = None,
    *,
    hide_words: bool = False,
    clean: bool = True,
    language: list[str] | None = None,
) -> Game:
    """Of a batch of one puzzle. `words` replace its list, and a dictionary's words in the grid are added."""
    puzzle, named = batch.puzzle(0), named_languages(language)
    rules = rules_of_record(puzzle, rules)
    shown: str | list[str] | None = dictionary
    if dictionary is not None and clean:
        # Only the words that the grid holds are sifted, and before they are ranked.
        every = Searcher(None, replace(rules, top=None, first=True), dictionary=dictionary)
        found = {match.word: None for match in next(_solved(batch, every).results()).matches}
        stated = filter(None, map(language_code, (dictionary, puzzle.meta.get("language"), puzzle.meta.get("lang"))))
        shown = without_offensive(found, {*named, *stated, *languages_of(words or puzzle.words or ())})
    solved = _solved(batch, Searcher(words, rules, dictionary=shown))
    game = Game(next(_with_every_place(solved).results()), solved.rules, hide_words=hide_words)
    if 0 < len(game.missing) <= _MOST_MISSING_NOTED:
        note(f"not in the grid, so left out of the game: {messages.named(game.missing)}")
    return game


def _solved(batch: Batch, searcher: Searcher) -> SolvedBatch:
    solved = next(Pipeline(searcher, lambda _: None).solve([batch], "paths"))
    if solved.errors:
        raise InputError(solved.errors[0])
    return solved


def _with_every_place(solved: SolvedBatch) -> SolvedBatch:
    """A hint should skip the CAT inside CATFISH, so an ordinary puzzle is searched in full."""
    rules = solved.rules
    if rules.bends or rules.top or len(solved.batch.cells) * len(solved.lexicon) > _ORDINARY_PUZZLE:
        return solved
    return next(Searcher(list(solved.words(0)), replace(rules, first=False)).solve([solved.batch], "paths"))
