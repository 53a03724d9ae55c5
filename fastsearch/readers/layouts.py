"""One document's puzzles: picks the reader, and numbers what it gives."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import IO, TYPE_CHECKING, NamedTuple

import numpy as np

from fastsearch.packed.batch import Batch, WordLists
from fastsearch.puzzle.model import failed_puzzle
from fastsearch.readers.documents import docx_rows, markup_of, markup_rows
from fastsearch.readers.files.document import Document, Kind
from fastsearch.readers.files.sources import STDIN
from fastsearch.readers.files.stream import TextStream
from fastsearch.readers.pages import is_page, read_pages
from fastsearch.readers.reading import Reading, in_batches
from fastsearch.readers.records import json_template, parquet_template, table_template
from fastsearch.readers.template import Tally, Template
from fastsearch.readers.text.entry import TextRow, read_rows
from fastsearch.readers.text.template import text_template
from fastsearch.support.errors import FastsearchError, InputError, UsageError
from fastsearch.support.startup import pattern
from fastsearch.support.texts import Numbered

if TYPE_CHECKING:
    from fastsearch.readers.records.parquet import ParquetTemplate

# With the byte that begins its first header, since a row of a grid may begin with PAR1.
_PARQUET = b"PAR1\x15"
# After a comment, a fence or the name of a variable. A text's own fields begin with @.
_JSON_SOON = pattern(rb'(?:[^\n]*+\n){0,2}[^\n@:{]*+\{\s*"\w+"\s*:')
EMPTY = "the file is empty: it holds no puzzle"


class OpenText(NamedTuple):
    """Text, JSON or a CSV table, of which only the opening has been looked at."""

    template: Template
    stream: TextStream

    def batches(self, reading: Reading) -> Iterator[Batch]:
        tally = Tally()
        yield from self.template.read(self.stream, reading, tally)
        self.stream.check_end()
        self.template.close(tally, reading)


class OpenParquet(NamedTuple):
    template: ParquetTemplate
    file: IO[bytes]

    def batches(self, reading: Reading) -> Iterator[Batch]:
        return self.template.read(self.file, reading, range(len(self.template.rows)))


class OpenOther(NamedTuple):
    """A format that is read whole."""

    read: Iterable[Batch]

    def batches(self, reading: Reading) -> Iterator[Batch]:
        return iter(self.read)


Opened = OpenText | OpenParquet | OpenOther


def opened(document: Document, reading: Reading) -> Opened:
    """`reading` has the document's name."""
    if is_page(document.start):
        return OpenOther(read_pages(document.whole("a PDF or a picture"), within(reading)))
    if reading.layout == "page":
        raise reading.error("--layout page reads PDF, PNG, JPEG and WebP, and this file is none of them")
    if document.kind is Kind.WORKBOOK:
        from fastsearch.readers.documents.sheets import read_workbook

        return OpenOther(read_workbook(document.whole("the workbook"), within(reading)))
    if document.start.startswith(_PARQUET):
        reading.chose("table")
        file = document.seekable("a Parquet file")
        return OpenParquet(parquet_template(file, reading), file)
    if document.kind is Kind.DOCX:
        return _of_rows(docx_rows(document, reading), reading)
    stream = TextStream(document, reading)
    if markup := markup_of(document.name, stream.head, reading.layout):
        return _of_rows(markup_rows(stream, markup, reading), reading)
    return OpenText(template_of(stream, reading), stream)


def template_of(stream: TextStream, reading: Reading) -> Template:
    if reading.layout == "json" or (reading.layout == "auto" and (stream.is_json or _is_broken_json(stream, reading))):
        reading.chose("json")
        return json_template(stream, reading)
    if table := table_template(stream, reading):
        reading.chose("table")
        return table
    return text_template(stream, reading)


def _is_broken_json(stream: TextStream, reading: Reading) -> bool:
    is_named = reading.name.endswith((".json", ".jsonl", ".ndjson"))
    return bool(_JSON_SOON.match(stream.head)) or (is_named and b'":' in bytes(stream.peek(1 << 18)))


def _of_rows(rows: list[TextRow], reading: Reading) -> OpenOther:
    reading.chose("document")
    if not rows:
        raise reading.error("this document shows no text; a grid that is a picture or is drawn by a script is not read")
    return OpenOther(in_batches(read_rows(rows, within(reading))))


def within(reading: Reading) -> Reading:
    """For the text inside a container. A layout that names the container says nothing about that."""
    return replace(reading, layout="auto") if reading.layout in ("document", "page") else reading


def whole_document(read: Callable[[], Iterable[Batch]], reading: Reading, words: list[str] | None) -> Iterator[Batch]:
    """What `read` gives, numbered. Whatever goes wrong becomes the last puzzle."""

    def batches() -> Iterator[Batch]:
        is_empty = True
        try:
            for batch in read():
                is_empty = False
                yield batch
            if is_empty:
                raise reading.error(EMPTY)
        except Exception as error:
            yield failure(error, reading)

    return numbered(batches(), reading.name, words)


def failure(error: Exception, reading: Reading) -> Batch:
    """What ends one file must not cost the others."""
    if isinstance(error, FastsearchError) and not isinstance(error, InputError | UsageError):
        raise error
    if not isinstance(error, InputError):
        # A UsageError tells of an extra that only this file needs.
        error = reading.error(str(error)) if isinstance(error, UsageError) else reading.unforeseen(error)
    return next(in_batches([failed_puzzle(error)]))


def numbered(batches: Iterable[Batch], name: str, words: list[str] | None = None, before: int = 0) -> Iterator[Batch]:
    """Gives an id to each puzzle that has none of its own, and any `words` that are paired with the file."""
    prefix, lists = "-#" if name == STDIN else f"{name}#", None if words is None else WordLists.for_all(words)
    for batch in batches:
        numbers = Numbered(prefix, np.arange(before + 1, before + 1 + len(batch)))
        if (unnamed := batch.ids.count(None)) == len(batch):
            batch.ids = numbers
        elif unnamed:
            batch.ids = [number if id is None else id for id, number in zip(batch.ids, numbers, strict=True)]
        batch.words = lists or batch.words
        before += len(batch)
        yield batch
