"""The options that several commands take."""

from typing import Annotated, Any

from typer import Argument, Option

from fastsearch.puzzle.rules import DEFAULT_MAX_STEPS, Rules, pair_of
from fastsearch.support.startup import frozen

Inputs = Annotated[
    list[str],
    Argument(
        metavar="INPUT", help="Files, folders, or - for standard input.", default_factory=list, show_default=False
    ),
]
OutputPath = Annotated[
    str | None, Option("--output", "-o", metavar="FILE", help="Write to this file, whole or not at all.")
]
EngineName = Annotated[
    str, Option("--engine", metavar="NAME", help="auto, naive, aho-corasick, aho-corasick-jit or per-cell.")
]
Jobs = Annotated[
    int | None,
    Option("--jobs", "-j", metavar="N", help="Workers. By default, one for each usable CPU."),
]
Base = Annotated[
    int | None, Option("--base", metavar="0|1", help="Count rows and columns from 0 (the default) or from 1.")
]
Wildcard = Annotated[
    str | None, Option(metavar="CHAR", help="This character stands for any one letter, in a cell or a word.")
]


@frozen
class WordOptions:
    word_files: Annotated[
        list[str] | None,
        Option("--words", "-w", metavar="FILE", help="A word list; {stem} gives each input its own. May be repeated."),
    ] = None
    word: Annotated[list[str] | None, Option("--word", metavar="WORD", help="One word. May be repeated.")] = None
    split: Annotated[
        str,
        Option(metavar="auto|lines|spaces", help="Whether spaces in a list make phrases (lines) or separate words."),
    ] = "auto"
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="The encoding of files that are not UTF-8, such as cp1252.")
    ] = None


@frozen
class InputOptions:
    grid: Annotated[str | None, Option(metavar="ROW/ROW/...", help="A grid typed in place of INPUT.")] = None
    layout: Annotated[
        str, Option(metavar="NAME", help="auto, grids, sized, judge, puzzle, json, sheet, table, document or page.")
    ] = "auto"
    field: Annotated[
        list[str] | None,
        Option(metavar="ROLE=NAME", help="The field or column that holds the grid, words, id or title."),
    ] = None
    reshape: Annotated[str | None, Option(metavar="ROWSxCOLUMNS", help="Read each line as one grid of this size.")] = (
        None
    )
    exclude: Annotated[
        list[str] | None, Option(metavar="GLOB", help="Skip these files of a folder or archive. May be repeated.")
    ] = None

    def keywords(self) -> dict[str, Any]:
        """As `read` takes them."""
        fields = dict(pair_of("--field", text) for text in self.field or ())
        return {"layout": self.layout, "fields": fields, "reshape": self.reshape, "exclude": self.exclude or ()}


@frozen
class RuleFlags:
    directions: Annotated[
        str | None, Option(metavar="SET", help="all (the default), orthogonal, diagonal, forward, or such as E,S.")
    ] = None
    path: Annotated[str, Option(metavar="straight|bend", help="Whether a word may turn at each cell.")] = "straight"
    wrap: Annotated[
        str,
        Option(metavar="EDGES", help="Where words may run off an edge: none, horizontal, vertical or both."),
    ] = "none"
    first: Annotated[bool, Option("--first", help="Only the first occurrence of each word; check ignores it.")] = False
    boggle: Annotated[
        bool, Option("--boggle", help="Boggle: --path bend --min-length 3 --first, Q reads QU, with scores.")
    ] = False
    min_length: Annotated[int | None, Option(metavar="N", help="Skip words of fewer letters.")] = None
    exact: Annotated[bool, Option("--exact", help="Match case, spaces and punctuation as typed.")] = False
    ignore_accents: Annotated[bool, Option("--ignore-accents", help="Drop accents, and Hebrew and Arabic points.")] = (
        False
    )
    same: Annotated[
        list[str] | None, Option(metavar="FROM=TO", help="Read one spelling as another, as in Ä=AE. May be repeated.")
    ] = None
    max_steps: Annotated[
        int, Option(metavar="N", help="The budget of a search with bends or wildcards, for each 10,000 cells.")
    ] = DEFAULT_MAX_STEPS

    def rules(self) -> Rules:
        return Rules.of(**vars(self))


@frozen
class DiscoveryOptions:
    """For a grid that comes without a list."""

    dictionary: Annotated[
        str | None,
        Option(metavar="LANG", help="Search for the everyday words of a language: en, es, de, ..."),
    ] = None
    top: Annotated[
        int | None, Option(metavar="N", help="Only each puzzle's N likeliest hidden words, likeliest first.")
    ] = None

    def rules(self, flags: RuleFlags, wildcard: str | None = None) -> Rules:
        from fastsearch.run.dictionary import rules_for

        return rules_for(self.dictionary, **vars(flags), top=self.top, wildcard=wildcard)
