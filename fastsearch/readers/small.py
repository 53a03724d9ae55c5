"""Many small files, read together."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

from fastsearch.packed.batch import Batch
from fastsearch.readers.cuts import Cuts
from fastsearch.readers.documents import markup_of
from fastsearch.readers.files.document import PIECE, Document, Kind
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.entry import read_small_texts
from fastsearch.support.errors import InputError

_MOST_FILES = 4096

# Of whole files, each a name and its bytes: how many of the next are in a batch, or are left.
_Reader = Callable[[Sequence[tuple[str, bytes]], Reading], Iterator[tuple[int, Batch | None]]]


def with_small_packed(
    documents: Iterable[Document | InputError], reading: Reading, cuts: Cuts | None
) -> Iterator[Document | InputError | Batch]:
    """Batches stand for the documents that a fast reader takes. The rest are passed on, in order."""
    waiting: list[Document] = []
    size = 0
    for document in documents:
        if not isinstance(document, Document) or document.rest or document.kind is not Kind.PLAIN:
            is_small = False
        else:
            size += len(document.start)
            # Only the careful reader can place a mark.
            if is_small := not cuts or (size < cuts.due and not cuts.start):
                waiting.append(document)
                if size < PIECE and len(waiting) < _MOST_FILES:
                    continue
        yield from _packed(waiting, reading, cuts)
        waiting, size = [], 0
        if not is_small:
            yield document
    yield from _packed(waiting, reading, cuts)


def _packed(documents: list[Document], reading: Reading, cuts: Cuts | None) -> Iterator[Document | Batch]:
    for reader, group in groupby(documents, lambda document: _reader_for(document, reading)):
        alike, place = list(group), 0
        if not reader or len(alike) == 1:
            yield from alike
            continue
        for count, batch in reader([(document.name, document.start) for document in alike], reading):
            taken, place = alike[place : place + count], place + count
            if batch is None:
                yield from taken
                continue
            if cuts:
                cuts.pass_over(sum(len(document.start) for document in taken))
            yield batch


def _reader_for(document: Document, reading: Reading) -> _Reader | None:
    """A fast reader leaves whatever is not of the form that it knows, so a first byte is enough to choose by."""
    layout = reading.layout
    if reading.encoding or layout in ("table", "page") or markup_of(document.name, document.start, layout):
        return None
    if not document.start.startswith((b"{", b"[")):
        return None if layout == "json" else read_small_texts
    return _read_small_json if layout in ("auto", "json") else None


def _read_small_json(texts: Sequence[tuple[str, bytes]], reading: Reading) -> Iterator[tuple[int, Batch | None]]:
    from fastsearch.readers.records.puzzles import read_small_json

    return read_small_json(texts, reading)
