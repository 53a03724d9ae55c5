"""`fastsearch check`."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Option

from fastsearch.cli.command import FINDINGS
from fastsearch.cli.options import Base, EngineName, InputOptions, Inputs, Jobs, OutputPath, RuleFlags, WordOptions
from fastsearch.support.startup import frozen

if TYPE_CHECKING:
    from fastsearch.audit.auditor import Checks
    from fastsearch.cli.job import Job


@frozen
class FaultOptions:
    """What counts as a fault, for `check` and `fix`."""

    ban: Annotated[list[str] | None, Option(metavar="FILE", help="Words that must not appear. May be repeated.")] = None
    clean: Annotated[
        bool, Option("--clean/--no-clean", help="Ban the offensive words of English and of the puzzle's language too.")
    ] = True
    language: Annotated[
        list[str] | None,
        Option(metavar="LANG", help="The puzzles' language, if not the record's or its list's. May be repeated."),
    ] = None
    ignore: Annotated[
        list[str] | None,
        Option(metavar="KIND,...", help="Pass over these kinds of finding, such as duplicate,unkeyed."),
    ] = None


def checking_job(
    inputs: list[str],
    words: WordOptions,
    reading: InputOptions,
    flags: RuleFlags,
    faults: FaultOptions,
    engine: str,
    jobs: int | None,
) -> tuple["Job", "Checks"]:
    from fastsearch.audit.auditor import Checks, every_occurrence
    from fastsearch.cli.ban import banned_words
    from fastsearch.cli.job import Job, refuse_stdin_twice

    refuse_stdin_twice(inputs, words.word_files, faults.ban)
    checks = Checks.of(banned_words(faults.ban, words), faults.clean, faults.language, faults.ignore or ())
    job = Job(inputs, reading, words, every_occurrence(flags.rules()), engine, jobs)
    job.collection.leave_out(faults.ban or ())
    job.collection.reading = replace(job.collection.reading, checks_keys=True)
    checks.tell_of_gaps(job.searcher.rules)
    return job, checks


def check(
    inputs: Inputs,
    words: WordOptions,
    reading: InputOptions,
    rules: RuleFlags,
    faults: FaultOptions,
    format: Annotated[
        str | None,
        Option(
            "--format",
            "-f",
            metavar="NAME",
            help="text, json, jsonl, csv or parquet; else by -o's ending.",
        ),
    ] = None,
    output: OutputPath = None,
    base: Base = None,
    keep: Annotated[
        list[str] | None,
        Option(metavar="NAME,...", help="Carry these fields of each puzzle into the report; also file, line, title."),
    ] = None,
    only: Annotated[str | None, Option(metavar="faulty", help="Only the puzzles with findings or an error.")] = None,
    engine: EngineName = "auto",
    jobs: Jobs = None,
) -> int:
    """Report misprints, stray and offensive words, wrong keys and duplicates. Exits 1 if there are any."""
    from fastsearch.audit.reports import REPORTS, CheckOptions
    from fastsearch.cli.formats import choose_format
    from fastsearch.reports import ENDINGS
    from fastsearch.reports.base import field_names

    kind = REPORTS[choose_format(format, output, REPORTS, ENDINGS)]
    options = CheckOptions(base or 0, field_names(",".join(keep) if keep else ()), only)
    job, checks = checking_job(inputs, words, reading, rules, faults, engine, jobs)
    report = job.write(partial(kind, checks, options), output, faults.ban or ())
    return job.status or (FINDINGS if report.summary.faulty else 0)
