"""`fastsearch render`."""

from dataclasses import dataclass
from typing import Annotated

from typer import Option

from fastsearch.cli.command import FAILED
from fastsearch.cli.options import (
    DiscoveryOptions,
    EngineName,
    InputOptions,
    Inputs,
    Jobs,
    RuleFlags,
    Wildcard,
    WordOptions,
)
from fastsearch.cli.progress import progress
from fastsearch.support.errors import UsageError, plural
from fastsearch.support.notes import complain


@dataclass(frozen=True)
class PageOptions:
    answers: Annotated[bool, Option("--answers/--no-answers", help="Print the answer pages.")] = True
    puzzles: Annotated[bool, Option("--puzzles/--no-puzzles", help="Print the puzzle pages.")] = True
    paper: Annotated[
        str, Option(metavar="SIZE", help="a4, letter, a size such as 6x9in or 148x210mm, or fit for its content.")
    ] = "a4"
    margin: Annotated[str | None, Option(metavar="LENGTH", help="On every side, such as 0.5in or 12mm.")] = None
    gutter: Annotated[str | None, Option(metavar="LENGTH", help="More margin on the side that is bound.")] = None
    answers_per_page: Annotated[int, Option(metavar="1|2|4|6", help="Several answers to a page.")] = 1
    large_print: Annotated[bool, Option("--large-print", help="Nothing under 16 pt, or 12 pt in the answers.")] = False
    grey: Annotated[bool, Option("--grey", "--gray", help="Black and grey only, for a press with one ink.")] = False
    hide_words: Annotated[bool, Option("--hide-words", help="Leave the list off the puzzle pages.")] = False


@dataclass(frozen=True)
class WordingOptions:
    title: Annotated[str | None, Option(metavar="TEXT", help="The title of the puzzle, or of a book of several.")] = (
        None
    )
    instructions: Annotated[
        str | None, Option(metavar="TEXT", help="The line under the title. By default it states the rules.")
    ] = None
    words_heading: Annotated[str | None, Option(metavar="TEXT", help='In place of "Words", over the list.')] = None
    answers_heading: Annotated[str | None, Option(metavar="TEXT", help='In place of "Answers".')] = None
    missing_label: Annotated[str | None, Option(metavar="TEXT", help='In place of "Not in the grid".')] = None
    message_label: Annotated[str | None, Option(metavar="TEXT", help='In place of "Hidden message".')] = None
    bonus_label: Annotated[str | None, Option(metavar="TEXT", help='In place of "Bonus".')] = None


def render(
    inputs: Inputs,
    output: Annotated[
        str,
        Option("--output", "-o", metavar="FILE", help="A .pdf, .html or .svg file.", show_default=False),
    ],
    pages: PageOptions,
    wording: WordingOptions,
    words: WordOptions,
    discovery: DiscoveryOptions,
    reading: InputOptions,
    rules: RuleFlags,
    wildcard: Wildcard = None,
    format: Annotated[
        str | None, Option("--format", "-f", metavar="pdf|html|svg", help="By default, the output's ending.")
    ] = None,
    font: Annotated[
        str | None, Option(metavar="FILE", help="A TrueType font to use in place of the built-in one.")
    ] = None,
    engine: EngineName = "auto",
    jobs: Jobs = None,
) -> int:
    """Draw puzzles and their answers as a PDF, a web page or an SVG picture."""
    from fastsearch.cli.formats import choose_format
    from fastsearch.cli.job import Job
    from fastsearch.printing.printer import ENDINGS, FORMATS, Printer, format_of

    format = choose_format(format_of(output, format), output, FORMATS, ENDINGS)
    printer = Printer(format, font, complain, **vars(pages), **vars(wording))
    book = printer.book
    job = Job(inputs, reading, words, discovery.rules(rules, wildcard), engine, jobs, discovery.dictionary)

    def status() -> tuple[str, float, float | None]:
        if not book.leaves:
            return plural(job.totals.puzzles, "puzzle"), 0, None
        return f"page {book.pages_drawn:,} of {len(book.leaves):,}", book.pages_drawn, len(book.leaves)

    with job.output(output, [font] if font else []) as out, progress(status):
        if format == "pdf" and out.is_terminal:
            raise UsageError("a PDF cannot be shown on a terminal; give -o a file name")
        for solved in job.solved("paths"):
            book.add_batch(solved)
        for piece in printer.document():
            out.write(piece)
    return FAILED if book.refused else job.status
