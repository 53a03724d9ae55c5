"""Cuts a run's input into shares.

Where the cuts fall never depends on the number of workers, since a Parquet or gzip report shows them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from fastsearch.kernels.calling import foresee
from fastsearch.packed.batch import Batch
from fastsearch.readers.files.document import Document
from fastsearch.readers.files.sources import InputFile, Source
from fastsearch.readers.files.stream import Position, TextStream
from fastsearch.readers.layouts import (
    Opened,
    OpenOther,
    OpenParquet,
    OpenText,
    opened,
    template_of,
    whole_document,
    within,
)
from fastsearch.readers.pages import Mapper, is_pdf, read_pages
from fastsearch.readers.reader import Found, Reader, ending_of
from fastsearch.readers.reading import Reading
from fastsearch.readers.template import Template
from fastsearch.run.joins import Joins, Tape
from fastsearch.run.shares import (
    OVERLAP,
    Documents,
    Excerpt,
    Files,
    OnDisk,
    Ready,
    RowGroups,
    Share,
    Slice,
    Text,
)
from fastsearch.support import limits
from fastsearch.support.errors import InputError

# Work is weighed in bytes of plain text.
_FILE_WEIGHT, _RUN_UP = 1 << 10, 1 << 15
# A file with one of these endings is read whole, by Python, and so many times as slowly as plain text.
_SLOWNESS = {
    **dict.fromkeys(("html", "htm", "xhtml", "md", "markdown", "docx", "xlsx", "xlsm", "xlsb", "xls", "ods"), 64),
    **dict.fromkeys(("pdf", "png", "jpg", "jpeg", "webp"), 1 << 12),
}
# Reading and searching a byte without kernels takes at least this long.
_BYTE_SECONDS = 3e-7
# With fewer files than this, a PDF's pages are shared out.
_FEW_FILES = 16
# A worker holds all the puzzles of its row groups, so a file with a larger one is read by the parent.
_LARGEST_ROW_GROUP = 48 << 20


class Cut(NamedTuple):
    """A share, and what only the parent needs to know of it."""

    share: Share
    weight: int
    joins: Joins | None = None
    # Whether it is whole lines of a pipe, whose writer may be waiting for the answer.
    is_live: bool = False
    # Whether no share of these inputs follows it, if it reaches the end of its file.
    is_last: bool = False


def weight_of(name: str, size: int) -> int:
    return min((size + _FILE_WEIGHT) * _SLOWNESS.get(ending_of(name).lower(), 1), max(size, limits.LARGEST_SHARE))


def ready_cuts(batches: Iterable[Batch]) -> Iterator[Cut]:
    return (Cut(Ready([batch]), len(batch.cells)) for batch in batches)


class Cutter:
    """A `size` is in bytes, and fixed. Otherwise it is in weight, and follows from the first share."""

    def __init__(
        self, reader: Reader, sources: Sequence[Source], sizes: Sequence[int], size: int | None = None
    ) -> None:
        self.size, self._is_fixed = size or limits.FIRST_SHARE, size is not None
        self._reader, self._sources, self._sizes = reader, sources, sizes
        # Whether a pipe of JSON Lines is cut wherever it pauses.
        self.answers_at_once = False
        self.mapper: Mapper = map
        # Where to enter a lone file, after so many puzzles. It is None again once that is done.
        self.entry: tuple[Position, int] | None = None
        self._files_done = self._bytes_done = 0
        self._within: Callable[[], int] = int

    def progress(self) -> tuple[int, int | None]:
        """The bytes that are handed out, and their total if it is known. Another thread may ask."""
        return self._bytes_done + self._within(), sum(self._sizes) or None

    def weight_left(self, most: int) -> int:
        """Of what is not yet handed out, as far as that is known and up to `most`."""
        weight = -self._within()
        for index in range(self._files_done, len(self._sources)):
            if (weight := weight + weight_of(str(self._sources[index]), self._sizes[index])) > most:
                break
        return weight

    def fit(self, weight: int, output: int) -> None:
        """Sizes the later shares by the output of the first."""
        if not self._is_fixed:
            size = limits.OUTPUT_OF_A_SHARE * max(weight, limits.SMALLEST_SHARE) // (output + 1)
            self.size = max(limits.SMALLEST_SHARE, min(limits.LARGEST_SHARE, size))

    def cuts(self) -> Iterator[Cut]:
        first, weight = 0, 0
        for index, (source, size) in enumerate(zip(self._sources, self._sizes, strict=True)):
            if is_whole := self._is_whole(source, size):
                weight += weight_of(str(source), size)
                if weight < self.size:
                    continue
            if weight:
                yield self._files(first, index + is_whole, weight)
            first, weight = index + 1, 0
            if not is_whole:
                yield from self._of_file(source, size)
        if weight:
            yield self._files(first, len(self._sources), weight)

    def _is_whole(self, source: Source, size: int) -> bool:
        if not size or not isinstance(source, str) or source == "-" or self._is_fixed:
            return False
        if (ending := ending_of(source).lower()) in _SLOWNESS:
            return ending != "pdf" or len(self._sources) >= _FEW_FILES
        return size <= self.size and len(self._sources) > 1

    def _files(self, first: int, stop: int, weight: int) -> Cut:
        sizes = self._sizes[first:stop]
        self._files_done, self._bytes_done = stop, self._bytes_done + sum(sizes)
        return Cut(Files(list(map(str, self._sources[first:stop])), sizes), weight)

    def _of_file(self, source: Source, size: int) -> Iterator[Cut]:
        file = InputFile(source, self._reader.root, self._reader.reading)
        self._within = lambda: file.position
        foresee(size * _BYTE_SECONDS * (ending_of(file.name).lower() not in _SLOWNESS))
        held: list[Found] = []
        weight, is_closed = 0, False
        for found in self._reader.documents(source, size, file):
            whole = self._held(found, file)
            if whole:
                held.append(whole)
                length = len(whole.start) if isinstance(whole, Document) else 0
                weight += length if self._is_fixed else weight_of(getattr(whole, "name", ""), length)
            if held and (not whole or weight >= self.size):
                yield Cut(Documents(held), weight)
                held, weight = [], 0
            if not whole and isinstance(found, Document):
                is_closed = found.name == file.name
                yield from self._of_document(found, file)
                if is_closed:
                    break
        self._files_done, self._bytes_done, self._within = self._files_done + 1, self._bytes_done + size, int
        if held or not is_closed:
            yield Cut(Documents(held), weight, is_last=True)

    def _held(self, found: Found, file: InputFile) -> Found | None:
        """As it can be sent whole, unless it is to be cut."""
        if isinstance(found, InputError):
            return found
        if is_pdf(found.start) and found.name == file.name:
            return None
        if ending_of(found.name).lower() in _SLOWNESS:
            try:
                found.whole("this file")
            except InputError as error:
                return error
        elif found.rest or len(found.start) > self.size:
            return None
        return replace(found, file=None, seek=None)

    def _of_document(self, document: Document, file: InputFile) -> Iterator[Cut]:
        reading, is_own = self._reader.reading_of(document.name, document.words), document.name == file.name
        on_disk = OnDisk(str(file.source), file.stamp) if file.stamp and document.seek else None
        cuts: Iterable[Cut] | None = None
        read: Opened
        try:
            if (
                document.is_live
                and self.answers_at_once
                and _by_first_record(document, replace(reading, quiet=True)).can_be_entered
            ):
                cuts = self._live(document, reading)
            elif is_pdf(document.start):
                read = OpenOther(read_pages(document.whole("a PDF or a picture"), within(reading), self.mapper))
            elif isinstance(read := opened(document, reading), OpenText) and read.template.can_be_entered:
                cuts = self._slices(document, read, on_disk if read.stream.can_seek else None, is_own)
            elif (
                isinstance(read, OpenParquet)
                and on_disk
                and 0 < max(read.template.sizes, default=0) < _LARGEST_ROW_GROUP
            ):
                cuts = self._row_groups(document, read, on_disk)
        except Exception as error:
            read = OpenOther(_raising(error))
        if cuts is None:
            batches = whole_document(partial(_unchanged, read.batches, reading, file), reading, document.words)
            cuts = self._in_parts(batches) if self._is_fixed else ready_cuts(batches)
        yield from (cut._replace(is_last=is_own and (cut.is_last or bool(cut.joins))) for cut in cuts)

    def _in_parts(self, batches: Iterable[Batch]) -> Iterator[Cut]:
        """A cell and a letter of a list count as a byte."""
        held: list[Batch] = []
        weight = 0
        for batch in batches:
            if weight >= self.size:
                yield Cut(Ready(held), weight)
                held, weight = [], 0
            held.append(batch)
            weight += len(batch.cells) + (len(batch.words.entries.data) if batch.words else 0)
        yield Cut(Ready(held), weight, is_last=True)

    def _slices(self, document: Document, text: OpenText, on_disk: OnDisk | None, is_own: bool) -> Iterator[Cut]:
        source = on_disk or Tape(text.stream)
        tape = source if isinstance(source, Tape) else None
        entry, self.entry = (self.entry, None) if is_own else (None, self.entry)
        joins = Joins(*entry or (text.stream.position, 0), tape)
        slice_of = partial(Slice, document.name, document.words, template=text.template, dialect=text.stream.dialect)
        stop, is_last = 0, False
        if on_disk:
            self._within = lambda: min(stop, on_disk.stamp[0])
        while not is_last and not joins.is_over:
            known = joins.position
            begin, line = known if known.offset >= stop else (stop, None)
            run_up = min(_RUN_UP, begin - known.offset)
            stop = (begin // self.size + 1) * self.size
            part: Text = source
            if isinstance(source, OnDisk):
                is_last = source.stamp[0] <= stop
            else:
                source.forget(known.offset)
                is_last = source.excerpt(stop, stop).is_last
                if line is None:
                    excerpt = source.excerpt(begin - run_up, stop + OVERLAP)
                    part = excerpt._replace(sure_until=None if excerpt.is_last else stop + OVERLAP // 2)
            share = slice_of(begin, stop, text=part, line=line, run_up=run_up)
            yield Cut(share, stop - begin, joins)

    def _live(self, document: Document, reading: Reading) -> Iterator[Cut]:
        """The first record is a share of its own."""
        template, stream = _by_first_record(document, reading), TextStream(document, reading)
        start, first = stream.position, (stream.readline() or b"") + b"\n"
        joins = Joins(start, is_sure=True)

        def cuts(start: Position, lines: bytes, fault: InputError | None = None) -> Iterator[Cut]:
            while not joins.is_over:
                text, stop = Excerpt(start.offset, lines, not lines, fault), start.offset + len(lines) + 1
                share = Slice(
                    document.name, document.words, start.offset, stop, template, stream.dialect, text, start.line
                )
                yield Cut(share, len(lines), joins, is_live=True)
                if not lines:
                    return
                try:
                    start, lines = stream.position, stream.arrived_lines()
                except InputError as error:
                    start, lines, fault = stream.position, b"", error

        return cuts(start, first)

    def _row_groups(self, document: Document, table: OpenParquet, on_disk: OnDisk) -> Iterator[Cut]:
        sizes, joins = table.template.sizes, Joins(Position(0, 1), is_sure=True)
        first = weight = 0
        self._within = lambda: on_disk.stamp[0] * first // len(sizes)
        for stop, size in enumerate(sizes, 1):
            # Values that repeat are stored once, so a row weighs more than its bytes.
            weight += max(size, 256 * table.template.rows[stop - 1])
            if (weight >= self.size or stop == len(sizes)) and not joins.is_over:
                cut = Cut(RowGroups(document.name, document.words, first, stop, table.template, on_disk), weight, joins)
                first, weight = stop, 0
                yield cut


def _by_first_record(document: Document, reading: Reading) -> Template:
    """The next may not come before the first is answered."""
    start = document.start
    return template_of(
        TextStream(Document(document.name, start[: start.index(b"\n", start.index(b"}")) + 1]), reading), reading
    )


def _raising(error: Exception) -> Iterator[Batch]:
    yield from ()
    raise error


def _unchanged(read: Callable[[Reading], Iterable[Batch]], reading: Reading, file: InputFile) -> Iterator[Batch]:
    """A library may have read the file by itself."""
    yield from read(reading)
    file.require_unchanged()
