"""One document's puzzles: picks the reader, numbers what it gives, and marks where a run may be cut."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from fastsearch.packed.batch import Batch
from fastsearch.puzzle.model import failed_puzzle
from fastsearch.readers.files.sources import Document
from fastsearch.readers.files.stream import TextStream
from fastsearch.readers.reading import Item, Mark, Reading
from fastsearch.readers.tables.sheets import read_workbook
from fastsearch.readers.text.entry import read_text, starts_at_any_mark
from fastsearch.support.errors import InputError
from fastsearch.support.texts import Numbered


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
        for item in _read_text(document, reading, cuts) if is_text else read_workbook(document, reading):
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
        if not stream.can_seek:
            return False
        return is_json_lines(stream) if _is_json(stream, reading) else starts_at_any_mark(stream, reading)
    except InputError:
        return False


def _is_json(stream: TextStream, reading: Reading) -> bool:
    is_broken_json = reading.name.endswith((".json", ".jsonl", ".ndjson")) and b'{"' in bytes(stream.peek(1 << 18))
    return reading.layout == "json" or (reading.layout == "auto" and (stream.is_json or is_broken_json))


def _read_text(document: Document, reading: Reading, cuts: Cuts | None) -> Iterator[Item]:
    stream = TextStream(document, reading)
    if _is_json(stream, reading):
        from fastsearch.readers.json.puzzles import read_json
        from fastsearch.readers.json.values import is_json_lines

        reading.chose("json")
        items = read_json(stream, reading, is_json_lines(stream))
    else:
        items = read_text(stream, reading)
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
