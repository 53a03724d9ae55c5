"""One document's puzzles: picks the reader, and numbers what it gives."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from fastsearch.packed.batch import Batch
from fastsearch.puzzle.model import failed_puzzle
from fastsearch.readers.cuts import Cuts as Cuts
from fastsearch.readers.documents import docx_rows, markup_of, markup_rows
from fastsearch.readers.files.document import Document, Kind
from fastsearch.readers.files.sources import STDIN
from fastsearch.readers.files.stream import TextStream
from fastsearch.readers.pages import is_page, read_pages
from fastsearch.readers.reading import Item, Mark, Reading, in_batches
from fastsearch.readers.tables.records import is_table, read_csv_table, read_parquet
from fastsearch.readers.text.entry import TextRow, read_rows, read_text, starts_at_any_mark
from fastsearch.support.errors import InputError, KernelError, UsageError
from fastsearch.support.texts import Numbered

# With the byte that begins its first header, since a row of a grid may begin with PAR1.
_PARQUET = b"PAR1\x15"

# Is told the pages done, and their number.
Progress = Callable[[int, int], None]


def id_prefix(name: str) -> str:
    return "-#" if name == STDIN else f"{name}#"


def read_document(document: Document, reading: Reading, cuts: Cuts | None, progress: Progress) -> Iterator[Item]:
    """Puzzles and batches with their ids; marks too, if cuts are asked for."""
    count = cuts.start.puzzles if cuts and cuts.start else 0
    prefix = id_prefix(document.name)
    for item in _items_or_failure(document, reading.of(document.name), cuts, progress):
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


def _items_or_failure(document: Document, reading: Reading, cuts: Cuts | None, progress: Progress) -> Iterator[Item]:
    is_empty = not (cuts and cuts.start)
    try:
        for item in _items(document, reading, cuts, progress):
            is_empty = is_empty and isinstance(item, Mark)
            yield item
        if is_empty:
            raise reading.error("the file is empty: it holds no puzzle")
    except InputError as error:
        yield failed_puzzle(error)
    except UsageError as error:
        # Such as an extra that only this file needs.
        yield reading.failure(str(error))
    except KernelError:
        raise
    except Exception as error:
        yield failed_puzzle(reading.unforeseen(error))


def _items(document: Document, reading: Reading, cuts: Cuts | None, progress: Progress) -> Iterator[Item]:
    if is_page(document.start) or reading.layout == "page":
        if not is_page(document.start):
            raise reading.error("--layout page reads PDF, PNG, JPEG and WebP, and this file is none of them")
        return read_pages(document.whole("a PDF or a picture"), _within(reading), progress)
    if document.kind is Kind.WORKBOOK:
        from fastsearch.readers.documents.sheets import read_workbook

        return read_workbook(document.whole("the workbook"), _within(reading))
    if document.start.startswith(_PARQUET):
        return read_parquet(document.seekable("a Parquet file"), reading)
    if document.kind is Kind.DOCX:
        return _read_rows(docx_rows(document, reading), reading)
    stream = TextStream(document, reading)
    if markup := markup_of(document.name, stream.head, reading.layout):
        return _read_rows(markup_rows(stream, markup, reading), reading)
    return _read_stream(stream, reading, cuts)


def _read_rows(rows: list[TextRow], reading: Reading) -> Iterator[Item]:
    reading.chose("document")
    if not rows:
        raise reading.error("this document shows no text; a grid that is a picture or is drawn by a script is not read")
    return in_batches(read_rows(rows, _within(reading)))


def _within(reading: Reading) -> Reading:
    """For the text inside a container. A layout that names the container says nothing about that."""
    return replace(reading, layout="auto") if reading.layout in ("document", "page") else reading


def _read_stream(stream: TextStream, reading: Reading, cuts: Cuts | None) -> Iterator[Item]:
    if _is_json(stream, reading):
        from fastsearch.readers.records.puzzles import read_json
        from fastsearch.readers.records.values import is_json_lines

        reading.chose("json")
        items = read_json(stream, reading, is_json_lines(stream))
    elif _is_table(stream, reading):
        items = read_csv_table(stream, reading)
    else:
        items = read_text(stream, reading)
    yield from cuts.select(items, stream) if cuts else (item for item in items if not isinstance(item, Mark))
    stream.check_end()


def _is_json(stream: TextStream, reading: Reading) -> bool:
    is_broken_json = reading.name.endswith((".json", ".jsonl", ".ndjson")) and b'{"' in bytes(stream.peek(1 << 18))
    return reading.layout == "json" or (reading.layout == "auto" and (stream.is_json or is_broken_json))


def _is_table(stream: TextStream, reading: Reading) -> bool:
    return reading.layout == "table" or (reading.layout == "auto" and is_table(stream, reading))


def can_be_entered(document: Document, reading: Reading) -> bool:
    """Whether reading can start at a mark, without reading all that comes before it."""
    from fastsearch.readers.records.values import is_json_lines

    if document.kind is not Kind.PLAIN or is_page(document.start) or document.start.startswith(_PARQUET):
        return False
    try:
        stream = TextStream(document, reading)
        if not stream.can_seek or markup_of(document.name, stream.head, reading.layout):
            return False
        if _is_json(stream, reading):
            return is_json_lines(stream)
        return _is_table(stream, reading) or starts_at_any_mark(stream, reading)
    except InputError:
        return False
