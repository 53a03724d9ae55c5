"""`fastsearch convert`."""

from functools import partial
from typing import Annotated

from typer import Option

from fastsearch.cli.options import InputOptions, Inputs, Jobs, OutputPath, WordOptions
from fastsearch.puzzle.rules import DEFAULT_RULES

PuzzleFormat = Annotated[
    str | None, Option("--format", "-f", metavar="text|jsonl|parquet", help="By default, by -o's ending, or text.")
]


def convert(
    inputs: Inputs,
    words: WordOptions,
    reading: InputOptions,
    format: PuzzleFormat = None,
    output: OutputPath = None,
    unique: Annotated[
        bool, Option("--unique", help="Drop a puzzle whose grid is an earlier one's, turned or mirrored too.")
    ] = False,
    jobs: Jobs = None,
) -> int:
    """Write the puzzles as they were read, in one clean form."""
    from fastsearch.cli.formats import choose_format
    from fastsearch.cli.job import Job
    from fastsearch.convert.converter import FORMATS, converter_class
    from fastsearch.reports import ENDINGS

    format = choose_format(format, output, FORMATS, ENDINGS)
    job = Job(inputs, reading, words, DEFAULT_RULES, jobs=jobs)
    job.write(partial(converter_class(format), words=job.words, unique=unique), output)
    return job.status
