"""`fastsearch generate`."""

from itertools import filterfalse
from typing import Annotated

from typer import Option

from fastsearch.cli.options import Jobs, OutputPath, WordOptions
from fastsearch.support.errors import plural
from fastsearch.support.notes import note


def generate(
    words: WordOptions,
    size: Annotated[
        str | None, Option(metavar="ROWSxCOLUMNS", help="The grid's size. By default, a square that fits.")
    ] = None,
    directions: Annotated[
        str, Option(metavar="SET", help="all, orthogonal, diagonal, forward, or a list such as E,S.")
    ] = "all",
    puzzles: Annotated[int, Option(metavar="N", help="How many puzzles to make.")] = 1,
    pick: Annotated[int | None, Option(metavar="K", help="Draw this many words for each puzzle.")] = None,
    seed: Annotated[int | None, Option(metavar="S", help="Make the same puzzles on every run.")] = None,
    ban: Annotated[
        list[str] | None, Option(metavar="FILE", help="Words that must not appear. May be repeated.")
    ] = None,
    message: Annotated[
        str | None, Option(metavar="TEXT", help="Make the leftover letters begin with this text.")
    ] = None,
    format: Annotated[
        str | None,
        Option("--format", "-f", metavar="text|jsonl", help="By default, from the output's ending."),
    ] = None,
    output: OutputPath = None,
    jobs: Jobs = None,
) -> int:
    """Make puzzles that hold each word exactly once, and nothing banned."""
    from fastsearch.cli.ban import banned_words
    from fastsearch.cli.job import choose_format, given_words, output_to, refuse_stdin_twice
    from fastsearch.cli.progress import progress
    from fastsearch.generator import writers
    from fastsearch.generator.maker import Maker
    from fastsearch.generator.plan import Plan, named
    from fastsearch.readers.text.lists import reads_back

    files = [*(words.word_files or ()), *(ban or ())]
    refuse_stdin_twice(files)
    # JSON Lines is read as JSON too, and one puzzle is a whole JSON document.
    endings = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl"}
    write = {"text": writers.text, "jsonl": writers.jsonl}[choose_format(format, output, ("text", "jsonl"), endings)]
    plan = Plan(
        given_words(words),
        size=size,
        directions=directions,
        puzzles=puzzles,
        pick=pick,
        seed=seed,
        ban=banned_words(ban, words),
        message=message,
    )
    if write is writers.text and (awkward := list(filterfalse(reads_back, plan.words))):
        note(f"solve may misread {named(awkward)} in the text format; --format jsonl is safe")
    made = 0
    with output_to(output, files) as out, progress(lambda: (plural(made, "puzzle"), made, puzzles)):
        for count, written in Maker(plan, jobs).make(lambda generated: (len(generated), write(generated))):
            if isinstance(written, bytes):
                out.write(written)
            else:
                out.text(str(written))
            made += count
    return 0
