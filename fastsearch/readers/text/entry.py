"""What the other readers ask of this one: the puzzles or the word list in a stream, or in rows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from fastsearch.packed.batch import Batch
from fastsearch.puzzle.model import Puzzle
from fastsearch.readers.files.stream import TextStream
from fastsearch.readers.reading import Item, Mark, Reading
from fastsearch.readers.text import scanner
from fastsearch.readers.text.bare_grids import read_bare_grids
from fastsearch.readers.text.judge import read_judge
from fastsearch.readers.text.lines import Line, classify, line_of_fields, lines_of, tidy
from fastsearch.readers.text.lists import list_in_file
from fastsearch.readers.text.puzzles import read_puzzles
from fastsearch.readers.text.recognise import Form, form_of, recognise
from fastsearch.readers.text.sized import read_sized

_CLEAN_STRETCH = 1 << 13


class TextRow(NamedTuple):
    """A line of text, or the cells of a table's row, whose boundaries hold. Messages give its `number`."""

    number: int
    content: str | Sequence[str]


def read_rows(rows: Iterable[TextRow], reading: Reading) -> Iterator[Puzzle]:
    """The puzzles of a sheet, a document or a page. An empty row separates blocks."""
    lines = list(map(_line_of, rows))
    return (item for item in _read_lines(lines, reading, form_of(lines, reading, True)) if isinstance(item, Puzzle))


def list_in_rows(rows: Iterable[TextRow], reading: Reading, grids: Sequence[Puzzle] = ()) -> list[str]:
    """The entries of rows that hold only a word list. `grids` are those that it is for, where they are known."""
    return list_in_file([_line_of(row).text for row in rows], reading)


def _line_of(row: TextRow) -> Line:
    if isinstance(row.content, str):
        return classify(row.content, row.number, 0)
    return line_of_fields([tidy(cell).strip().replace("\n", "\t") for cell in row.content], row.number, 0)


def read_text(stream: TextStream, reading: Reading) -> Iterator[Item]:
    """The puzzles of a text, with a mark wherever reading could begin afresh.

    The stream may be moved to a mark before the first is asked for.
    """
    if reading.layout == "puzzle":
        reading = replace(reading, words_given=False)
    form = recognise(stream, reading)
    reading.chose(form.layout)
    return read_judge(stream, reading) if form.layout == "judge" else _with_scanner(stream, reading, form)


def read_small_texts(texts: Sequence[tuple[str, bytes]], reading: Reading) -> Iterator[tuple[int, Batch | None]]:
    """Of whole files, each a name and its bytes: how many of the next are in the batch, or (1, None) for one left."""
    return ((1, None) for _ in texts)


def starts_at_any_mark(stream: TextStream, reading: Reading) -> bool:
    """Whether reading can start at a mark, without reading all that comes before it."""
    return recognise(stream, reading).layout != "judge"


def _read_lines(lines: Iterable[Line], reading: Reading, form: Form) -> Iterator[Puzzle | Mark]:
    if form.layout == "sized":
        return read_sized(lines, reading, form.is_square, form.title_lines)
    return (read_bare_grids if reading.layout == "grids" else read_puzzles)(lines, reading, form)


def _with_scanner(stream: TextStream, reading: Reading, form: Form) -> Iterator[Item]:
    """The careful reader, which hands over to the compiled one at the start of a puzzle when that pays."""
    may_scan = reading.layout == "grids" or (reading.words_given and not form.words_first)
    wait = patience = 0
    while True:
        for item in _read_lines(lines_of(stream), reading, form):
            yield item
            if not may_scan or not isinstance(item, Mark):
                continue
            wait -= 1
            if wait < 0 and scanner.pays(stream) and stream.rewind(item):
                break
        else:
            return
        header = scanner.NO_HEADER
        if form.layout == "sized":
            header = scanner.ONE_NUMBER if form.is_square else scanner.TWO_NUMBERS
        start = stream.offset
        while batch := scanner.scan_batch(stream, reading.name, header, titled=reading.layout != "grids"):
            yield batch
            yield Mark(stream.offset, stream.line)
        # A file that is not clean is tried less and less often.
        wait = patience = 1 if stream.offset - start > _CLEAN_STRETCH else min(2 * patience + 1, 1000)
