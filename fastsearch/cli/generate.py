"""`fastsearch generate`."""

from dataclasses import dataclass
from typing import Annotated

from typer import Option

from fastsearch.cli.options import Jobs, OutputPath, WordOptions
from fastsearch.support.errors import plural


@dataclass(frozen=True)
class NewPuzzleOptions:
    """Those that `play` takes too."""

    size: Annotated[
        str | None, Option(metavar="ROWSxCOLUMNS", help="The new grid's size. By default, a square that fits.")
    ] = None
    mask: Annotated[
        str | None,
        Option(metavar="NAME|FILE", help="circle, diamond, heart, star, triangle, or a picture whose # are the cells."),
    ] = None
    level: Annotated[
        str | None,
        Option(metavar="easy|medium|hard", help="Across and down; never backwards; any direction, with decoys."),
    ] = None
    pick: Annotated[int | None, Option(metavar="K", help="Draw this many words for each new puzzle.")] = None
    bonus: Annotated[
        list[str] | None, Option(metavar="WORD", help="Hide this word without listing it. May be repeated.")
    ] = None
    message: Annotated[str | None, Option(metavar="TEXT", help="Make the leftover letters begin with this text.")] = (
        None
    )
    filler: Annotated[str | None, Option(metavar="LETTERS", help="Fill the other cells with these alone.")] = None
    seed: Annotated[
        int | None, Option(metavar="S", help="Make the same puzzles on every run. Each puzzle records its seed.")
    ] = None


@dataclass(frozen=True)
class CleanOptions:
    clean: Annotated[
        bool, Option("--clean/--no-clean", help="Keep offensive words out of new grids and drawn lists.")
    ] = True
    language: Annotated[
        list[str] | None,
        Option(metavar="LANG", help="The list's language, if it is misjudged: es, de, ... May be repeated."),
    ] = None


def generate(
    words: WordOptions,
    new: NewPuzzleOptions,
    cleaning: CleanOptions,
    themes: Annotated[
        str | None,
        Option(metavar="FILE", help="A puzzle for each list: a column under its title, or JSON with title and words."),
    ] = None,
    directions: Annotated[
        str | None, Option(metavar="SET", help="all (the default), orthogonal, diagonal, forward, or such as E,S.")
    ] = None,
    puzzles: Annotated[int, Option(metavar="N", help="How many puzzles to make; with --themes, of each.")] = 1,
    ban: Annotated[
        list[str] | None, Option(metavar="FILE", help="Words that must not appear. May be repeated.")
    ] = None,
    ignore_accents: Annotated[
        bool, Option("--ignore-accents", help="Write the grid without accents, and the list as typed.")
    ] = False,
    format: Annotated[
        str | None,
        Option("--format", "-f", metavar="text|jsonl", help="By default, from the output's ending."),
    ] = None,
    output: OutputPath = None,
    jobs: Jobs = None,
) -> int:
    """Make puzzles that hold each word exactly once, and nothing banned."""
    from fastsearch.cli.ban import banned_words
    from fastsearch.cli.formats import choose_format
    from fastsearch.cli.job import given_words, output_to, refuse_stdin_twice
    from fastsearch.cli.progress import progress
    from fastsearch.generator.book import Book
    from fastsearch.generator.request import Request
    from fastsearch.generator.writers import write_book

    files = [*(words.word_files or ()), *(ban or ()), *filter(None, (themes, new.mask))]
    refuse_stdin_twice(files)
    endings = {".jsonl": "jsonl", ".ndjson": "jsonl"}
    if puzzles == 1 and themes is None:
        # Only one record is a JSON document as well.
        endings[".json"] = "jsonl"
    format = choose_format(format, output, ("text", "jsonl"), endings)
    options = {"directions": directions, "puzzles": puzzles, "encoding": words.encoding, **vars(new), **vars(cleaning)}
    book = Book(
        given_words(words, grids=None),
        themes,
        Request(ban=banned_words(ban, words), ignore_accents=ignore_accents, **options),
        jobs,
    )
    made = 0
    with output_to(output, files) as out, progress(lambda: (plural(made, "puzzle"), made, book.puzzles)):
        for count in write_book(book, format, out):
            made += count
    return 0
