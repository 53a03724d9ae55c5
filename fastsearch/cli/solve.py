"""`fastsearch solve`."""

import logging
from functools import partial
from typing import Annotated

from typer import Option

from fastsearch.cli.options import (
    Base,
    DiscoveryOptions,
    EngineName,
    InputOptions,
    Inputs,
    Jobs,
    OutputPath,
    RuleFlags,
    Wildcard,
    WordOptions,
)
from fastsearch.support.errors import UsageError
from fastsearch.support.notes import logger
from fastsearch.support.startup import frozen


@frozen
class ContentOptions:
    """What the report holds."""

    count: Annotated[bool, Option("--count", help="Report how many occurrences, not where.")] = False
    missing: Annotated[
        bool | None,
        Option(
            "--missing/--no-missing",
            help="List the words not found. By default they are listed, except for a shared list of over 100.",
        ),
    ] = None
    leftover: Annotated[bool, Option("--leftover", help="Add the letters that no occurrence covers.")] = False
    keep: Annotated[
        list[str] | None,
        Option(metavar="NAME,...", help="Carry these fields of each puzzle into the report; also file, line, title."),
    ] = None
    only: Annotated[
        str | None,
        Option(metavar="missing|found|failed", help="Only the puzzles that lack a word, hold any, or have an error."),
    ] = None
    per: Annotated[str, Option(metavar="occurrence|puzzle|word", help="What a row of CSV or Parquet is.")] = (
        "occurrence"
    )


def solve(
    inputs: Inputs,
    words: WordOptions,
    reading: InputOptions,
    flags: RuleFlags,
    discovery: DiscoveryOptions,
    content: ContentOptions,
    wildcard: Wildcard = None,
    format: Annotated[
        str | None,
        Option(
            "--format",
            "-f",
            metavar="NAME",
            help="text, summary, json, jsonl, csv, parquet, classic, judge or positions. "
            "By default, what the ending of --output stands for, or text.",
        ),
    ] = None,
    output: OutputPath = None,
    base: Base = None,
    engine: EngineName = "auto",
    jobs: Jobs = None,
    stats: Annotated[bool, Option("--stats", help="Show the layout, the engine and the time by stage.")] = False,
    parts: Annotated[
        str | None,
        Option(metavar="DIR", help="Write the report in parts; the same command resumes a broken run."),
    ] = None,
    part_size: Annotated[float, Option(metavar="MB", help="With --parts: the input for each part.")] = 64,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS|local", help="With --parts: run on this Dask cluster.")
    ] = None,
) -> int:
    """Find every occurrence of the words in the grids."""
    from fastsearch.cli.formats import choose_format
    from fastsearch.cli.job import Job
    from fastsearch.reports import ENDINGS, FORMATS, report_class
    from fastsearch.reports.base import ReportOptions, field_names, refuse_in_parts

    logger.setLevel(logging.INFO if stats else logging.WARNING)
    if parts is None and scheduler is not None:
        raise UsageError("--scheduler needs --parts DIR, a folder that the workers share")
    if parts is not None and output is not None:
        raise UsageError("--parts and --output both say where the report goes: give one of them")
    if parts is not None and reading.grid is not None:
        raise UsageError("--parts needs files that can be read again, and --grid is not one")
    format = (format or "jsonl") if parts is not None else choose_format(format, output, FORMATS, ENDINGS)
    kind = report_class(choose_format(format, None, FORMATS, ENDINGS))
    rules, keep = discovery.rules(flags, wildcard), field_names(",".join(content.keep) if content.keep else ())
    base = kind.default_base if base is None else base
    options = ReportOptions(base, content.count, content.missing, content.leftover, keep, content.only, content.per)
    if parts is not None:
        refuse_in_parts(format, options)
    kind.check(rules, options)
    job = Job(inputs, reading, words, kind.searched_by(rules), engine, jobs, discovery.dictionary)
    if parts is not None:
        from fastsearch.cli.parts import write_parts

        return write_parts(job, parts, format, options, part_size, scheduler)
    job.write(partial(kind, options=options), output)
    return job.status
