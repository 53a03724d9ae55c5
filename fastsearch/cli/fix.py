"""`fastsearch fix`."""

import sys
from functools import partial
from typing import Annotated

from typer import Option

from fastsearch.cli.check import FaultOptions, checking_job
from fastsearch.cli.command import FINDINGS
from fastsearch.cli.convert import PuzzleFormat
from fastsearch.cli.options import Base, EngineName, InputOptions, Inputs, Jobs, OutputPath, RuleFlags, WordOptions
from fastsearch.cli.progress import say
from fastsearch.puzzle.rules import checked_base


def fix(
    inputs: Inputs,
    words: WordOptions,
    reading: InputOptions,
    rules: RuleFlags,
    faults: FaultOptions,
    seed: Annotated[int, Option(metavar="S", help="Another seed may choose other letters and places.")] = 0,
    format: PuzzleFormat = None,
    output: OutputPath = None,
    base: Base = None,
    engine: EngineName = "auto",
    jobs: Jobs = None,
) -> int:
    """Write the puzzles with what check finds mended, in as few cells as it can. Exits 1 if any is left faulty."""
    from fastsearch.cli.formats import choose_format
    from fastsearch.convert.converter import FORMATS
    from fastsearch.mending.writing import FixWriter
    from fastsearch.reports import ENDINGS

    format, base = choose_format(format, output, FORMATS, ENDINGS), checked_base(base or 0)
    job, checks = checking_job(inputs, words, reading, rules, faults, engine, jobs)
    outcome = job.write(partial(FixWriter, checks, seed, format, base), output, faults.ban or ()).outcome
    if _is_watched():
        for line in outcome.lines(job.totals):
            say(line)
    return job.status or (FINDINGS if outcome.left else 0)


def _is_watched() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()
