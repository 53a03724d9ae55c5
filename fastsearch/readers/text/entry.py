"""What the other readers ask of this one: the puzzles or the word list in a stream, or in rows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from fastsearch.packed.batch import Batch
from fastsearch.puzzle.model import Puzzle
from fastsearch.readers.files.stream import TextStream
from fastsearch.readers.reading import Item, Reading
from fastsearch.readers.text.careful import Ledger, careful_puzzles
from fastsearch.readers.text.evidence import Evidence
from fastsearch.readers.text.lines import Line, classify, line_of_fields, tidy
from fastsearch.readers.text.lists import list_in_file
from fastsearch.readers.text.streaming import StreamReader
from fastsearch.readers.text.window import Window


class TextRow(NamedTuple):
    """A line of text, or the cells of a table's row, whose boundaries hold. Messages give its `number`."""

    number: int
    content: str | Sequence[str]


def read_rows(rows: Iterable[TextRow], reading: Reading) -> Iterator[Puzzle]:
    """The puzzles of a sheet, a document or a page. An empty row separates blocks."""
    ledger = Ledger(reading)
    for _, account in careful_puzzles(Window(_lines_in(rows), _for_text(reading))):
        yield from ledger.enter(account)
    ledger.close()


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


def _for_text(reading: Reading) -> Reading:
    return replace(reading, words_given=False) if reading.layout == "puzzle" else reading


def read_text(stream: TextStream, reading: Reading) -> Iterator[Item]:
    """The puzzles of a text, with a mark wherever reading could begin afresh.

    The stream may be moved to a mark before the first is asked for.
    """
    return StreamReader(stream, _for_text(reading)).items()


def read_small_texts(texts: Sequence[tuple[str, bytes]], reading: Reading) -> Iterator[tuple[int, Batch | None]]:
    """Of whole files, each a name and its bytes: how many of the next are in the batch, or (1, None) for one left."""
    from fastsearch.readers.text.small import batches_of

    return batches_of(texts, _for_text(reading))


def starts_at_any_mark(stream: TextStream, reading: Reading) -> bool:
    """Whether reading can start at a mark, without reading all that comes before it."""
    return StreamReader(stream, _for_text(reading)).starts_at_any_mark()
