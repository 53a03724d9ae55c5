"""One file, or one member of an archive, as its bytes come."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import chain
from typing import IO

from fastsearch.support import limits
from fastsearch.support.errors import InputError
from fastsearch.support.startup import pattern

PIECE = 1 << 20
# A document smaller than this is held whole.
SMALL = 1 << 16
_RECORD = pattern(rb'(\xef\xbb\xbf)?\s*\{ *"[^\n]*\}[ \t\r]*\n')


class Kind(Enum):
    """What unpacking has told of a document. Its first bytes tell the rest."""

    PLAIN = auto()
    WORKBOOK = auto()
    DOCX = auto()


@dataclass(slots=True)
class Document:
    """`start` is all of it, unless there is a `rest`, which can be read once and may raise InputError."""

    name: str
    start: bytes
    rest: Iterator[bytes] | None = None
    # Only a file of its own has these: the file, and its pieces from an offset on.
    file: IO[bytes] | None = None
    seek: Callable[[int], Iterator[bytes]] | None = None
    kind: Kind = Kind.PLAIN
    # The list that is paired with it by its name.
    words: list[str] | None = None
    # For a small member of an archive: the archive's first members of its kind.
    opening: list[Document] | None = None
    # Whether it is JSON Lines from a pipe, whose writer may wait for each answer.
    is_live: bool = False

    @classmethod
    def of(cls, name: str, pieces: Iterator[bytes], is_pipe: bool = False) -> Document:
        start = b""
        try:
            for piece in pieces:
                start += piece
                if (is_live := is_pipe and bool(_RECORD.match(start))) or len(start) >= SMALL:
                    return cls(name, start, pieces, is_live=is_live)
        except InputError as error:
            # What came before a fault is handed over first, so that its puzzles are solved.
            if not start:
                raise
            return cls(name, start, _failing(error))
        return cls(name, start)

    def pieces(self) -> Iterator[bytes]:
        return chain([self.start], self.rest or ())

    def whole(self, what: str, limit: int = limits.HELD_BYTES) -> bytes:
        held = io.BytesIO()
        for piece in self.pieces():
            if held.tell() + len(piece) > limit:
                raise InputError(f"{what} is past the limit of {limit >> 20} MB", self.name)
            held.write(piece)
        self.start, self.rest = held.getvalue(), None
        return self.start

    def seekable(self, what: str) -> IO[bytes]:
        """A small document may be read after its file is closed."""
        if self.rest and self.file:
            return self.file
        return io.BytesIO(self.whole(f"{what} that is not a file of its own"))

    @property
    def workbook(self) -> bytes | None:
        return self.whole("the workbook") if self.kind is Kind.WORKBOOK else None


def _failing(error: InputError) -> Iterator[bytes]:
    yield from ()
    raise error


class PieceFile:
    """Pieces as the file that a library reads."""

    def __init__(self, pieces: Iterable[bytes]) -> None:
        self._pieces, self._piece = iter(pieces), io.BytesIO()

    def read(self, size: int = -1) -> bytes:
        while not (data := self._piece.read(size)) and size and (piece := next(self._pieces, None)) is not None:
            self._piece = io.BytesIO(piece)
        return data
