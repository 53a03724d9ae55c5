"""`fastsearch play`."""

from typing import Annotated

from typer import Argument, Option

from fastsearch.cli.generate import CleanOptions, NewPuzzleOptions
from fastsearch.cli.options import DiscoveryOptions, InputOptions, RuleFlags, WordOptions
from fastsearch.support.errors import UsageError


def play(
    words: WordOptions,
    discovery: DiscoveryOptions,
    reading: InputOptions,
    rules: RuleFlags,
    new: NewPuzzleOptions,
    cleaning: CleanOptions,
    source: Annotated[
        str | None,
        Argument(metavar="INPUT", help="A puzzle. Without one, a new one is generated.", show_default=False),
    ] = None,
    puzzle: Annotated[int | None, Option(metavar="N", help="Which puzzle of several to play, from 1.")] = None,
    plain: Annotated[bool, Option("--plain", help="Print the puzzle, and read one guess a line.")] = False,
    hide_words: Annotated[bool, Option("--hide-words", help="Show only the length of each word.")] = False,
) -> int:
    """Play a puzzle, with the mouse or the keys."""
    from fastsearch.cli.job import Job, given_words
    from fastsearch.game.opening import game_rules, new_puzzle, numbered, open_game
    from fastsearch.game.playing import open_keyboard, play_game

    chosen, is_new = game_rules(discovery.rules(rules)), source is None and reading.grid is None
    if is_new and puzzle is not None:
        raise UsageError("--puzzle chooses from an INPUT, but none is given")
    if not is_new and new != NewPuzzleOptions():
        raise UsageError(
            "--size, --pick, --seed and their like are for a generated puzzle; leave them or the INPUT out"
        )
    keyboard = open_keyboard() if "-" in (source, *(words.word_files or ())) else None
    if is_new:
        options = {
            "directions": rules.directions,
            "ignore_accents": rules.ignore_accents,
            **vars(new),
            **vars(cleaning),
        }
        batch, listed = new_puzzle(given_words(words, grids=None), **options), None
    else:
        job = Job([] if source is None else [source], reading, words, chosen, dictionary=discovery.dictionary)
        batch, listed = numbered(job.batches(), puzzle, source or "--grid"), job.searcher.words
    game = open_game(batch, listed, chosen, discovery.dictionary, hide_words=hide_words, **vars(cleaning))
    play_game(game, plain=plain, keyboard=keyboard)
    return 0
