"""The files that a book is made from, as the readers open them: tables of cells, or text."""

from __future__ import annotations

import os
from collections.abc import Iterator

from fastsearch.readers.files.sources import InputFile
from fastsearch.readers.files.stream import TextStream
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.entry import TextRow
from fastsearch.support import limits
from fastsearch.support.errors import InputError


def contents_of(path: str | os.PathLike[str], encoding: str | None) -> Iterator[tuple[str, str | list[TextRow]]]:
    """The name of each text or sheet in a file, and that text or the sheet's rows."""
    for document in InputFile(os.fspath(path)).documents():
        if isinstance(document, InputError):
            raise document
        reading = Reading(encoding=encoding, name=document.name)
        if document.workbook is not None:
            from fastsearch.readers.documents.workbook import sheets_of

            yield from ((f"{reading.name}[{name}]", rows) for name, rows in sheets_of(document.workbook, reading))
            continue
        stream = TextStream(document, reading)
        data = bytes(stream.peek(limits.LIST_BYTES + 1))
        stream.check_end()
        if len(data) > limits.LIST_BYTES:
            raise reading.error(f"the file is past the limit of {limits.LIST_BYTES >> 20} MB")
        yield reading.name, stream.decoded(data)


def lines_in(path: str, encoding: str | None) -> list[str]:
    """Of the file's first text or sheet. A sheet's cells are separated by tabs."""
    _, content = next(contents_of(path, encoding), ("", ""))
    return content.splitlines() if isinstance(content, str) else ["\t".join(row.content) for row in content]
