"""`fastsearch check`."""

from typing import Annotated

from typer import Option

from fastsearch.cli.command import FINDINGS
from fastsearch.cli.options import Base, EngineName, InputOptions, Inputs, Jobs, OutputPath, RuleFlags, WordOptions
from fastsearch.puzzle.rules import checked_base, require_choice


def check(
    inputs: Inputs,
    words: WordOptions,
    reading: InputOptions,
    rules: RuleFlags,
    ban: Annotated[
        list[str] | None, Option(metavar="FILE", help="Words that must not appear. May be repeated.")
    ] = None,
    clean: Annotated[bool, Option("--clean", help="Ban the offensive words of --language too.")] = False,
    language: Annotated[str | None, Option(metavar="LANG", help="The language for --clean; by default en.")] = None,
    format: Annotated[
        str | None,
        Option("--format", "-f", metavar="text|json|jsonl", help="By default, from the output's ending."),
    ] = None,
    output: OutputPath = None,
    base: Base = None,
    engine: EngineName = "auto",
    jobs: Jobs = None,
) -> int:
    """Report missing, nested, repeated and banned words, and wrong keys. Exits 1 if there are any."""
    from fastsearch.audit.auditor import Auditor, every_occurrence, offensive_if
    from fastsearch.audit.writers import FORMATS, write_report
    from fastsearch.cli.ban import banned_words
    from fastsearch.cli.formats import choose_format
    from fastsearch.cli.job import Job, refuse_stdin_twice
    from fastsearch.reports import ENDINGS

    format, base = choose_format(format, output, FORMATS, ENDINGS), checked_base(base or 0)
    require_choice("--format", format, FORMATS)
    refuse_stdin_twice(inputs, words.word_files, ban)
    job = Job(inputs, reading, words, every_occurrence(rules.rules()), engine, jobs)
    auditor = Auditor(job.searcher, banned_words(ban, words) + offensive_if(clean, language))
    with job.output(output, ban or ()) as out, job.progress():
        audits = auditor.audit_all(job.solved("starts"), job.totals)
        summary = write_report(audits, job.totals, format, job.searcher.rules, base, out)
    return job.status or (FINDINGS if summary.faulty else 0)
