"""`fastsearch render`."""

from dataclasses import dataclass
from pathlib import PurePath
from typing import TYPE_CHECKING, Annotated

from typer import Option

from fastsearch.cli.command import FAILED
from fastsearch.cli.options import EngineName, InputOptions, Inputs, Jobs, RuleFlags, WordOptions
from fastsearch.cli.progress import progress, say
from fastsearch.puzzle.rules import require_choice
from fastsearch.support.errors import UsageError, import_extra, plural

if TYPE_CHECKING:
    from fastsearch.printing.typeface import Typeface

_ENDINGS = {".pdf": "pdf", ".html": "html", ".htm": "html", ".svg": "svg"}


@dataclass(frozen=True)
class WordingOptions:
    title: Annotated[str | None, Option(metavar="TEXT", help="The title of the puzzle, or of a book of several.")] = (
        None
    )
    instructions: Annotated[
        str | None, Option(metavar="TEXT", help="The line under the title. By default it states the rules.")
    ] = None
    words_heading: Annotated[str, Option(metavar="TEXT", help="The heading of the word list.")] = "Words"
    answers_heading: Annotated[str, Option(metavar="TEXT", help="The heading of an answer page.")] = "Answers"
    missing_label: Annotated[str, Option(metavar="TEXT", help="What an answer page says of a missing word.")] = (
        "Not in the grid"
    )


def render(
    inputs: Inputs,
    output: Annotated[
        str,
        Option("--output", "-o", metavar="FILE", help="A .pdf, .html or .svg file.", show_default=False),
    ],
    wording: WordingOptions,
    words: WordOptions,
    reading: InputOptions,
    rules: RuleFlags,
    format: Annotated[
        str | None, Option("--format", "-f", metavar="pdf|html|svg", help="By default, the output's ending.")
    ] = None,
    answers: Annotated[bool, Option("--answers/--no-answers", help="Print the answer pages.")] = True,
    puzzles: Annotated[bool, Option("--puzzles/--no-puzzles", help="Print the puzzle pages.")] = True,
    paper: Annotated[str, Option(metavar="a4|letter|fit", help="fit cuts each page to its content.")] = "a4",
    font: Annotated[
        str | None, Option(metavar="FILE", help="A TrueType font to use in place of the built-in one.")
    ] = None,
    engine: EngineName = "auto",
    jobs: Jobs = None,
) -> int:
    """Draw puzzles and their answers as a PDF, a web page or an SVG picture."""
    from fastsearch.cli.job import Job
    from fastsearch.printing import html, svg
    from fastsearch.printing.book import Book
    from fastsearch.printing.content import Wording, plain
    from fastsearch.printing.layout import PAPERS, Style
    from fastsearch.printing.measure import Estimate

    format, paper = _chosen_format(format, output), paper.lower()
    require_choice("--paper", paper, PAPERS)
    if not answers and not puzzles:
        raise UsageError("--no-puzzles with --no-answers leaves nothing to print")
    typeface = _typeface(font, format) if font is not None or format == "pdf" else None
    texts = Wording(**{name: text and plain(text) for name, text in vars(wording).items()})
    book = Book(Style(paper, texts, typeface or Estimate(), puzzles, answers), lambda why: say(f"error: {why}"))
    job = Job(inputs, reading, words, rules.rules(), engine, jobs)

    def status() -> tuple[str, float, float | None]:
        if not book.leaves:
            return plural(job.totals.puzzles, "puzzle"), 0, None
        return f"page {book.pages_drawn:,} of {len(book.leaves):,}", book.pages_drawn, len(book.leaves)

    with job.output(output, [font] if font else []) as out, progress(status):
        if format == "pdf" and out.is_terminal:
            raise UsageError("a PDF cannot be shown on a terminal; give -o a file name")
        for solved in job.solved("paths"):
            book.add(solved)
        book.lay_out()
        if not book.leaves:
            raise UsageError("there is no puzzle to print, so nothing was written")
        if typeface and format == "pdf":
            from fastsearch.printing import pdf

            pieces = pdf.document(book, typeface)
        else:
            pieces = (html if format == "html" else svg).document(book, typeface.data if typeface else None)
        for piece in pieces:
            out.write(piece)
    return FAILED if book.refused else job.status


def _chosen_format(named: str | None, output: str) -> str:
    if named is not None:
        require_choice("--format", named, ("pdf", "html", "svg"))
        return named
    ending = PurePath(output).suffix.lower()
    if ending not in _ENDINGS:
        raise UsageError(f"{output}: end the name in .pdf, .html or .svg, or give --format")
    return _ENDINGS[ending]


def _typeface(font: str | None, format: str) -> "Typeface":
    for module in ("reportlab", "pymupdf_fonts", "uharfbuzz"):
        import_extra(module, "pdf", "a PDF" if format == "pdf" else "--font")
    from fastsearch.printing.typeface import Typeface

    return Typeface(font)
