"""The pieces that a run's input is cut into, and how a worker reads each.

Reading is a generator. What it yields goes to the parent, which answers the shares in their order.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias

from fastsearch.packed.batch import Batch
from fastsearch.readers.files.document import Document
from fastsearch.readers.files.sources import InputFile, Stamp
from fastsearch.readers.files.stream import Dialect, Position, TextStream, count_lines, with_plain_endings
from fastsearch.readers.layouts import EMPTY, failure, numbered
from fastsearch.readers.reader import Found, Reader
from fastsearch.readers.reading import Reading
from fastsearch.readers.template import Tally, Template
from fastsearch.support.errors import InputError

if TYPE_CHECKING:
    from fastsearch.readers.records.parquet import ParquetTemplate

# So much is read after a slice, since its last puzzle ends there.
OVERLAP = 1 << 18


class Lines(NamedTuple):
    """Asks for the number of a slice's first line. One that knows it already says so."""

    breaks: int
    first: int | None


class Parsed(NamedTuple):
    """Asks for the `Tally` of all that comes before. `start` is None where the worker could not tell."""

    start: Position | None
    end: Position | None
    tally: Tally
    is_last: bool


class Read(NamedTuple):
    batches: Iterable[Batch]
    # Where the file goes on after them, and its puzzles up to there. None at a file's end.
    rest: tuple[Position, int] | None = None
    # Whether earlier shares left nothing of it.
    is_void: bool = False


Steps: TypeAlias = Generator[Any, Any, Read]


class Share:
    # Whether it can be sent to another process.
    is_portable = True

    def read(self, reader: Reader, is_alone: bool) -> Steps:
        """`is_alone` if no other share is under way."""
        yield from ()
        return Read(self.batches(reader))

    def batches(self, reader: Reader) -> Iterable[Batch]:
        raise NotImplementedError


@dataclass
class Files(Share):
    """Whole files, which the worker opens."""

    paths: Sequence[str]
    sizes: Sequence[int]

    def batches(self, reader: Reader) -> Iterable[Batch]:
        return reader.files(self.paths, self.sizes)


@dataclass
class Documents(Share):
    """Whole documents that the parent has unpacked."""

    documents: Sequence[Found]

    def batches(self, reader: Reader) -> Iterable[Batch]:
        return reader.batches(self.documents)


@dataclass
class Ready(Share):
    """Puzzles that only the parent could read."""

    ready: Sequence[Batch]
    is_portable = False

    def batches(self, reader: Reader) -> Iterable[Batch]:
        return self.ready


@dataclass
class Portion(Share):
    """The puzzles of one file that start from `begin` up to `stop`. Their ids wait for a count of those before."""

    name: str
    words: list[str] | None
    begin: int
    stop: int

    def _joined(self, parsed: Parsed, batches: list[Batch], reading: Reading, close: Callable[[Tally], None]) -> Steps:
        """`close` raises what is wrong with the file as a whole."""
        before: Tally | None = yield parsed
        if before is None:
            return Read((), is_void=True)
        whole = replace(before)
        whole.add(parsed.tally)
        try:
            if parsed.is_last and parsed.end:
                close(whole)
                if not whole.puzzles:
                    raise reading.error(EMPTY)
        except InputError as error:
            batches.append(failure(error, reading))
        rest = None if parsed.is_last or not parsed.end else (parsed.end, whole.puzzles)
        return Read(list(numbered(batches, self.name, self.words, before.puzzles)), rest)


class Text(Protocol):
    """The bytes of a file, as far as a slice can have them."""

    def read(self, offset: int, size: int, root: str) -> bytes:
        """Fewer bytes only at the end, where it may raise InputError."""


class OnDisk(NamedTuple):
    path: str
    stamp: Stamp

    def read(self, offset: int, size: int, root: str) -> bytes:
        with InputFile(self.path, root).reopened(self.stamp) as file:
            file.seek(offset)
            return file.read(min(size, max(0, self.stamp[0] - offset)))


class Excerpt(NamedTuple):
    """Some of a text that can be read only once."""

    offset: int
    data: bytes
    is_last: bool
    fault: InputError | None = None
    # What is read is right only if it ends by here, since the reader looks ahead.
    sure_until: int | None = None

    def read(self, offset: int, size: int, root: str) -> bytes:
        data = self.data[offset - self.offset : offset - self.offset + size]
        if self.fault and not data:
            raise self.fault
        return data


@dataclass
class Slice(Portion):
    """A range of bytes. With a `line`, a puzzle starts at `begin`; without, the worker must find the first."""

    template: Template
    dialect: Dialect
    text: Text
    line: int | None
    # How far before `begin` the worker starts from a guess, to fall into step with the puzzles.
    run_up: int = 0
    is_retry: bool = False

    @property
    def is_portable(self) -> bool:  # type: ignore[override]
        return isinstance(self.text, OnDisk | Excerpt)

    def read(self, reader: Reader, is_alone: bool) -> Steps:
        reading, offset, data = reader.reading_of(self.name, self.words), self.begin - self.run_up, b""
        with suppress(InputError):
            # A fault is met again, in its place.
            data = self.text.read(offset, self.stop + OVERLAP - offset, reader.root)
        start = None if self.line is None else Position(self.begin, self.line)
        if not is_alone and not self.is_retry:
            plain = with_plain_endings(data, self.dialect.is_json)
            line = yield Lines(count_lines(memoryview(plain)[self.run_up : self.stop - offset]), self.line)
            start = start or self._guess(plain, line)
        batches: list[Batch] = []
        tally, end, is_last = Tally(), None, True
        if start:
            rest = self._pieces(offset + len(data), reader.root)
            stream = TextStream(Document(self.name, data, rest), reading, (Position(offset, start.line), self.dialect))
            stream.advance(len(stream.peek(start.offset - offset)), 0)
            start = self._fall_in(stream, reading)
        try:
            if start:
                batches += self.template.read(stream, reading, tally, self.stop) if start.offset < self.stop else ()
                if is_last := not stream.peek(1) and (not isinstance(self.text, Excerpt) or self.text.is_last):
                    stream.check_end()
                end = stream.position
        except Exception as error:
            batches.append(failure(error, reading))
            is_last = True
        if isinstance(self.text, Excerpt) and (sure := self.text.sure_until) and (not end or end.offset > sure):
            start = None
        parsed = Parsed(start, end, tally, is_last)
        return (yield from self._joined(parsed, batches, reading, lambda whole: self.template.close(whole, reading)))

    def _guess(self, plain: bytes, line_at_begin: int) -> Position | None:
        whole_line = plain.find(b"\n") + 1
        guess = self.template.guess_start(plain[whole_line : whole_line + 2 * OVERLAP]) if whole_line else None
        if guess is None:
            return None
        view, at = memoryview(plain), whole_line + guess
        line = line_at_begin + count_lines(view[self.run_up : at]) - count_lines(view[at : self.run_up])
        return Position(self.begin - self.run_up + at, line)

    def _fall_in(self, stream: TextStream, reading: Reading) -> Position | None:
        """Passes over the puzzles of the run-up, which belong to the slice before."""
        try:
            if stream.offset < self.begin:
                list(self.template.read(stream, replace(reading, quiet=True), Tally(), self.begin))
        except InputError:
            return None
        return stream.position

    def _pieces(self, offset: int, root: str) -> Iterator[bytes]:
        while piece := self.text.read(offset, OVERLAP, root):
            yield piece
            offset += len(piece)


@dataclass
class RowGroups(Portion):
    """Some groups of a Parquet file. A position's offset is a group's number."""

    template: ParquetTemplate
    file: OnDisk

    def read(self, reader: Reader, is_alone: bool) -> Steps:
        reading, end = reader.reading_of(self.name, self.words), None
        batches: list[Batch] = []
        try:
            with InputFile(self.file.path, reader.root).reopened(self.file.stamp) as file:
                batches += self.template.read(file, reading, range(self.begin, self.stop))
            end = Position(self.stop, 1)
        except Exception as error:
            batches.append(failure(error, reading))
        is_last = not end or self.stop == len(self.template.rows)
        parsed = Parsed(Position(self.begin, 1), end, Tally(sum(map(len, batches))), is_last)
        return (yield from self._joined(parsed, batches, reading, lambda _: None))
