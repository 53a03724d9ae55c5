"""One document's puzzles: picks the reader, numbers what it gives, and marks where a run may be cut."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from fastsearch import kernels
from fastsearch.packed.batch import Batch
from fastsearch.puzzle.model import Puzzle, failed_puzzle
from fastsearch.readers.files.sources import Document
from fastsearch.readers.files.stream import TextStream
from fastsearch.readers.reading import Item, Mark, Reading
from fastsearch.readers.text.bare_grids import read_bare_grids
from fastsearch.readers.text.lines import Kind, Line, lines_of
from fastsearch.readers.text.puzzles import NO_GRID, read_puzzles
from fastsearch.readers.text.recognise import Form, form_of, recognise
from fastsearch.readers.text.sized import read_sized
from fastsearch.readers.words import list_in_file
from fastsearch.support.errors import InputError
from fastsearch.support.texts import Numbered

# Reading and searching this much text without numba takes about as long as loading it.
SCANNER_BYTES = 1 << 19
_SCANNER_BYTES_ONCE_LOADED = 1 << 13


class Cuts:
    """Asks for a mark at the first puzzle in each further `every` bytes, counted across documents."""

    def __init__(self, every: int, start: Mark | None = None) -> None:
        self.start, self._every, self._passed = start, every, 0
        self.take(start.offset if start else 0)

    @property
    def due(self) -> int:
        """The offset, in the document in hand, from which the next mark is wanted."""
        return self._due - self._passed

    def take(self, offset: int) -> None:
        self._due = ((self._passed + offset) // self._every + 1) * self._every

    def pass_document(self, size: int) -> None:
        self._passed += size


def read_document(document: Document, reading: Reading, cuts: Cuts | None = None) -> Iterator[Item]:
    """Puzzles and batches with their ids; marks too, if cuts are asked for."""
    count = cuts.start.puzzles if cuts and cuts.start else 0
    prefix = "-#" if document.name == "<stdin>" else f"{document.name}#"
    for item in _items_or_failure(document, reading.of(document.name), cuts):
        if isinstance(item, Mark):
            yield item._replace(puzzles=count)
            continue
        if isinstance(item, Batch):
            numbered = Numbered(prefix, np.arange(count + 1, count + 1 + len(item)))
            if item.ids.count(None) == len(item.ids):
                item.ids = numbered
            elif None in item.ids:
                item.ids = [number if id is None else id for id, number in zip(item.ids, numbered, strict=True)]
            count += len(item)
        else:
            count += 1
            item.id = f"{prefix}{count}" if item.id is None else item.id
        yield item


def _items_or_failure(document: Document, reading: Reading, cuts: Cuts | None) -> Iterator[Item]:
    is_empty = not (cuts and cuts.start)
    try:
        is_text = document.workbook is None
        for item in _read_text(document, reading, cuts) if is_text else _read_workbook(document, reading):
            is_empty = is_empty and isinstance(item, Mark)
            yield item
        if is_empty:
            raise reading.error("the file is empty: it holds no puzzle")
    except InputError as error:
        yield failed_puzzle(error)
    except MemoryError:
        yield reading.failure("there is not enough memory to read this file")


def can_be_entered(document: Document, reading: Reading) -> bool:
    """Whether reading can start at a mark, without reading all that comes before it."""
    from fastsearch.readers.json.values import is_json_lines

    try:
        stream = TextStream(document, reading)
        layout = recognise(stream, reading).layout if stream.can_seek else None
        return is_json_lines(stream) if layout == "json" else layout not in (None, "judge")
    except InputError:
        return False


def _read_text(document: Document, reading: Reading, cuts: Cuts | None) -> Iterator[Item]:
    stream = TextStream(document, reading)
    if reading.layout == "puzzle":
        reading = replace(reading, words_given=False)
    form = recognise(stream, reading)
    reading.chose(form.layout)
    items: Iterator[Item]
    if form.layout == "json":
        from fastsearch.readers.json.puzzles import read_json
        from fastsearch.readers.json.values import is_json_lines

        items = read_json(stream, reading, is_json_lines(stream))
    elif form.layout == "judge":
        from fastsearch.readers.text.judge import read_judge

        items = read_judge(stream, reading)
    else:
        items = _with_scanner(stream, reading, form)
    yield from _cut(items, stream, cuts) if cuts else (item for item in items if not isinstance(item, Mark))


def _cut(items: Iterator[Item], stream: TextStream, cuts: Cuts) -> Iterator[Item]:
    if cuts.start:
        stream.seek(cuts.start)
    stream.cut_at = cuts.due
    waiting: list[Mark] = []
    for item in items:
        if not isinstance(item, Mark):
            # A mark counts only if a puzzle follows it.
            yield from (*waiting, item)
            waiting = []
        elif item.offset >= cuts.due:
            cuts.take(item.offset)
            stream.cut_at, waiting = cuts.due, [item]
    cuts.pass_document(stream.offset)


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
            if wait < 0 and _scanner_pays(stream) and stream.rewind(item):
                break
        else:
            return
        from fastsearch.readers.text import scanner

        header = scanner.NO_HEADER
        if form.layout == "sized":
            header = scanner.ONE_NUMBER if form.is_square else scanner.TWO_NUMBERS
        start = stream.offset
        while batch := scanner.scan_batch(stream, reading.name, header, titled=reading.layout != "grids"):
            yield batch
            yield Mark(stream.offset, stream.line)
        # A file that is not clean is tried less and less often.
        wait = patience = 1 if stream.offset - start > _SCANNER_BYTES_ONCE_LOADED else min(2 * patience + 1, 1000)


def _scanner_pays(stream: TextStream) -> bool:
    enough = _SCANNER_BYTES_ONCE_LOADED if kernels.is_loaded() else SCANNER_BYTES
    return len(stream.peek(enough)) == enough and not kernels.failure()


def _read_workbook(document: Document, reading: Reading) -> Iterator[Item]:
    from fastsearch.readers.tables.workbook import sheets_of

    assert document.workbook is not None
    reading.chose("sheet")
    puzzles: list[Puzzle] = []
    # Each sheet without a grid, and how many puzzles come before it.
    lists: list[tuple[Reading, list[Line], Puzzle, int]] = []
    for name, lines in sheets_of(document.workbook, reading):
        sheet = reading.of(f"{reading.name}[{name}]")
        found = [item for item in _read_lines(lines, sheet, form_of(lines, sheet, True)) if isinstance(item, Puzzle)]
        has_cells = any(line.kind is Kind.SEPARATED for line in lines)
        if len(found) == 1 and not has_cells and (found[0].error or "word" in name.lower()):
            lists.append((sheet, lines, found[0], len(puzzles)))
        else:
            puzzles += found
    if not puzzles:
        yield from (failed for _, _, failed, _ in lists)
        return
    alternates = [before for *_, before in lists] == list(range(1, len(puzzles) + 1))
    for sheet, lines, _, before in lists:
        owners = puzzles if len(lists) == 1 else puzzles[before - 1 : before] if alternates else []
        wordless = [puzzle for puzzle in owners if not puzzle.words and not reading.words_given]
        if wordless:
            whose = "the grids that have none" if len(lists) == 1 else "the sheet before it"
            sheet.note(None, f"this sheet is read as the word list of {whose}")
            words = list_in_file([line.text for line in lines], sheet)
            for puzzle in wordless:
                puzzle.words = words
        else:
            sheet.note(None, f"{NO_GRID} on this sheet, so it is not used")
    yield from puzzles
