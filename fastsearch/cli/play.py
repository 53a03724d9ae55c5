"""`fastsearch play`."""

import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from fastsearch.cli.command import INTERRUPTED
from fastsearch.cli.options import InputOptions, RuleFlags, WordOptions
from fastsearch.puzzle.rules import Rules
from fastsearch.support.errors import InputError, UsageError, plural
from fastsearch.support.notes import note

if TYPE_CHECKING:
    from fastsearch.packed.batch import Batch
    from fastsearch.packed.solved import SolvedBatch

# Of a longer shared list, most words are not expected to be in the grid.
_MOST_MISSING_NOTED = 100
# Cells times words.
_ORDINARY_PUZZLE = 200_000


@dataclass(frozen=True)
class NewPuzzleOptions:
    size: Annotated[str | None, Option(metavar="ROWSxCOLUMNS", help="The size of a generated puzzle.")] = None
    pick: Annotated[int | None, Option(metavar="K", help="How many words a generated puzzle has.")] = None
    seed: Annotated[int | None, Option(metavar="S", help="Generate the same puzzle every time.")] = None


def play(
    words: WordOptions,
    reading: InputOptions,
    rules: RuleFlags,
    new: NewPuzzleOptions,
    source: Annotated[
        str | None,
        Argument(metavar="INPUT", help="A puzzle. Without one, a new one is generated.", show_default=False),
    ] = None,
    puzzle: Annotated[int | None, Option(metavar="N", help="Which puzzle of several to play, from 1.")] = None,
    plain: Annotated[bool, Option("--plain", help="Print the puzzle, and read one guess a line.")] = False,
    hide_words: Annotated[bool, Option("--hide-words", help="Show only the length of each word.")] = False,
) -> int:
    """Play a puzzle, with the mouse or the keys."""
    from fastsearch.game import messages
    from fastsearch.game.plain import play_plain
    from fastsearch.game.state import Game
    from fastsearch.support.output import open_output

    # One place for each word is enough: the game itself judges any other that the player picks.
    chosen = replace(rules.rules(), first=True)
    if source is None and puzzle is not None:
        raise UsageError("--puzzle chooses from an INPUT, but none is given")
    if source is not None and new != NewPuzzleOptions():
        raise UsageError("--size, --pick and --seed are for a generated puzzle; leave them out, or the INPUT")
    keyboard = _keyboard() if "-" in (source, *(words.word_files or ())) else None
    solved = _generated(words, new, chosen) if source is None else _read(source, reading, words, puzzle, chosen)
    if solved.errors:
        raise InputError(solved.errors[0])
    if keyboard is not None:
        os.dup2(keyboard, 0)
    game = Game(next(_with_every_place(solved).results()), solved.rules, hide_words=hide_words)
    if 0 < len(game.missing) <= _MOST_MISSING_NOTED:
        note(f"not in the grid, so left out of the game: {messages.named(game.missing)}")

    with open_output(None) as out:

        def say(text: str) -> None:
            out.text(f"{text}\n")
            out.stream.flush()

        at_terminal = out.is_terminal and os.isatty(0)
        if plain or game.is_over or not at_terminal or os.environ.get("TERM") == "dumb":
            play_plain(game, _guesses(prompt=at_terminal), say)
        else:
            from fastsearch.game.screen import GameApp

            if GameApp(game).run():
                return INTERRUPTED
        game.end()
        say("\n".join(messages.closing_lines(game, with_time=at_terminal)))
    return 0


def _with_every_place(solved: "SolvedBatch") -> "SolvedBatch":
    """A hint should skip the CAT inside CATFISH, so an ordinary puzzle is searched in full."""
    from fastsearch.search.searcher import Searcher

    if solved.rules.bends or len(solved.batch.cells) * len(solved.lexicon) > _ORDINARY_PUZZLE:
        return solved
    searcher = Searcher(list(solved.words(0)), replace(solved.rules, first=False))
    return next(searcher.solve([solved.batch], "paths"))


def _keyboard() -> int:
    """When standard input carries the puzzle or its words, the guesses must come from the terminal."""
    try:
        if os.isatty(1):
            return os.open(os.ttyname(1), os.O_RDWR | os.O_NOCTTY)
    except (OSError, AttributeError):
        pass
    raise UsageError("the guesses come from standard input, so without a terminal - cannot be read; name a file")


def _guesses(*, prompt: bool) -> Iterator[str]:
    if sys.stdin is None:
        return
    encoding = "utf-8-sig" if sys.stdin.encoding == "utf-8" else sys.stdin.encoding
    with open(0, encoding=encoding, errors="replace", closefd=False) as lines:
        while True:
            if prompt:
                print("> ", end="", flush=True)
            if not (line := lines.readline()):
                break
            yield line
    if prompt:
        print(flush=True)


def _generated(words: WordOptions, new: NewPuzzleOptions, rules: Rules) -> "SolvedBatch":
    from fastsearch.cli.job import given_words
    from fastsearch.generator import generate
    from fastsearch.packed.batch import batched
    from fastsearch.search.searcher import Searcher

    puzzles = generate(given_words(words), directions=rules.directions, **vars(new))
    return next(Searcher(None, rules).solve(batched(puzzles), "paths"))


def _read(source: str, reading: InputOptions, words: WordOptions, number: int | None, rules: Rules) -> "SolvedBatch":
    from fastsearch.cli.job import Job
    from fastsearch.search.solver import batches_of

    job = Job([source], reading, words, rules)
    batch = _numbered(batches_of(job.collection, job.searcher), number, source)
    return next(job.searcher.solve([batch], "paths"))


def _numbered(batches: Iterable["Batch"], number: int | None, source: str) -> "Batch":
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
