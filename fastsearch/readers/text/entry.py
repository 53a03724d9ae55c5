"""What the other readers ask of this one: the puzzles or the word list in rows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from fastsearch.puzzle.model import Puzzle
from fastsearch.readers.reading import Reading
from fastsearch.readers.template import Tally
from fastsearch.readers.text.careful import Recognised, accounts_in, close, for_text
from fastsearch.readers.text.evidence import Evidence
from fastsearch.readers.text.lines import Line, classify, line_of_fields, tidy
from fastsearch.readers.text.lists import list_in_file
from fastsearch.readers.text.window import Window


class TextRow(NamedTuple):
    """A line of text, or the cells of a table's row, whose boundaries hold. Messages give its `number`."""

    number: int
    content: str | Sequence[str]


def read_rows(rows: Iterable[TextRow], reading: Reading) -> Iterator[Puzzle]:
    """The puzzles of a sheet, a document or a page. An empty row separates blocks."""
    tally = Tally()
    for found in map(Recognised.of, accounts_in(Window(_lines_in(rows), for_text(reading)))):
        yield from found.tell(reading, tally)
    close(tally, reading)


def list_in_rows(rows: Iterable[TextRow], reading: Reading, grids: Sequence[Puzzle] = ()) -> list[str]:
    """The entries of rows that hold only a word list. `grids` are those that it is for, where they are known."""
    return list_in_file(list(_lines_in(rows)), reading, [Evidence(one.grid, reading.rules) for one in grids[:3]])


def _lines_in(rows: Iterable[TextRow]) -> Iterator[Line]:
    # A row's place stands for its offset, since rows may share a number.
    for place, (number, content) in enumerate(rows):
        if isinstance(content, str):
            yield classify(content, number, place)
        else:
            yield line_of_fields([tidy(cell).strip().replace("\n", "\t") for cell in content], number, place, True)
