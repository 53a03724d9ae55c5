"""From a path or an open file to its documents, with a watch on whether it changes meanwhile."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any, TypeAlias

from fastsearch.readers.files.document import PIECE, SMALL, Document
from fastsearch.readers.files.unpacking import Unpacker, is_wrapped
from fastsearch.readers.reading import Reading
from fastsearch.support.errors import InputError
from fastsearch.support.texts import encodable

STDIN = "<stdin>"
_CHANGED = "this file changed while it was being read"
# A pipe that is silent for this long is taken to be waiting for an answer.
_PAUSE_SECONDS = 0.002
_READ_ONLY = os.O_RDONLY | getattr(os, "O_BINARY", 0)


class OpenFile:
    """A caller's file, binary or text. Each pass starts where it stood, if it can go back there."""

    def __init__(self, file: IO[Any]) -> None:
        name = getattr(file, "name", None)
        self.name = encodable(name) if isinstance(name, str) and name else "<file>"
        self._file, self._start = file, None
        with suppress(OSError, ValueError, AttributeError):
            self._start = file.tell() if file.seekable() else None

    def rewound(self) -> IO[Any]:
        if self._start is not None:
            self._file.seek(self._start)
        return self._file


# A path, "-" for standard input, or an open file.
Source: TypeAlias = str | OpenFile
# A file's size and time of change.
Stamp: TypeAlias = tuple[int, int]


class InputFile:
    def __init__(self, source: Source, root: str = "", reading: Reading | None = None) -> None:
        """A relative path is taken from `root`, but named as it was given."""
        self.source = source
        self._path = Path(root, source) if isinstance(source, str) and source != "-" else None
        self.name = source.name if isinstance(source, OpenFile) else encodable(source) if self._path else STDIN
        self._unpacker = Unpacker(reading or Reading())
        self._file: IO[bytes] | None = None
        self._opened: os.stat_result | None = None

    @property
    def position(self) -> int:
        """How far reading has come. Another thread may ask."""
        with suppress(OSError, ValueError):
            if self._file:
                return self._file.tell()
        return self._unpacker.packed

    def documents(self) -> Iterator[Document | InputError]:
        try:
            with self._open() as file:
                self._opened = _status_of(file)
                is_pipe = not self._opened and not isinstance(self.source, OpenFile)
                document = Document.of(self.name, self._pieces(file, is_pipe=is_pipe), is_pipe)
                if self._path and file.seekable():
                    self._file, document.file, document.seek = file, file, partial(self._pieces, file)
                yield from self._unpacker.documents(document)
                # A library may have read the file by itself.
                self._require_unchanged(file)
        except InputError as error:
            yield error
        except (OSError, ValueError) as error:
            yield self._unreadable(error)

    def require_unchanged(self) -> None:
        """For a reader that stops before `documents` ends."""
        if self._file:
            self._require_unchanged(self._file)

    @property
    def stamp(self) -> Stamp | None:
        """Of the regular file that `documents` has opened by its path."""
        return (self._opened.st_size, self._opened.st_mtime_ns) if self._opened and self._path else None

    @contextmanager
    def reopened(self, stamp: Stamp) -> Iterator[IO[bytes]]:
        """For a worker that reads some of the file, which must still be the one whose opening was read."""
        try:
            with self._open() as file:
                yield file
                self._opened = _status_of(self._path or file)
        except InputError:
            raise
        except OSError as error:
            raise self._unreadable(error) from error
        if self.stamp != stamp:
            raise InputError(_CHANGED, self.name)

    def _open(self) -> AbstractContextManager[IO[Any]]:
        if isinstance(self.source, OpenFile):
            return nullcontext(self.source.rewound())
        if self._path and self._path.is_dir():
            next(self._path.iterdir(), None)
            raise InputError("this folder holds no files to read", self.name)
        if not self._path and sys.stdin is None:
            raise InputError("standard input is closed", self.name)
        # Closing a buffered pipe would wait for a thread that is reading it.
        buffering = -1 if self._path and self._path.is_file() else 0
        return open(self._path or 0, "rb", buffering, closefd=bool(self._path))

    def _pieces(self, file: IO[Any], offset: int | None = None, is_pipe: bool = False) -> Iterator[bytes]:
        try:
            if offset is not None:
                file.seek(offset)
            while True:
                piece = _arrived(file) if is_pipe else file.read(PIECE)
                self._require_unchanged(file)
                if not piece:
                    return
                if isinstance(piece, str):
                    # The BOM says that no other encoding applies.
                    text = piece if self._unpacker.packed else "\ufeff" + piece.removeprefix("\ufeff")
                    piece = text.encode("utf-8", "surrogatepass")
                self._unpacker.packed += len(piece)
                yield piece
        except InputError:
            raise
        except (OSError, ValueError, EOFError) as error:
            raise self._unreadable(error) from error

    def _unreadable(self, error: Exception) -> InputError:
        return InputError(f"cannot be read: {getattr(error, 'strerror', None) or error}", self.name)

    def _require_unchanged(self, file: IO[Any]) -> None:
        """By its path where it has one, since another file may have taken that. A change is told once."""
        if self._opened and _stamp(self._opened) != _stamp(_status_of(self._path or file)):
            self._opened = None
            raise InputError(_CHANGED, self.name)


def _arrived(pipe: IO[bytes]) -> bytes:
    """Waits for some bytes, and then takes more only while they keep coming."""
    from select import select

    pieces = [pipe.read(PIECE)]
    size = len(pieces[0])
    # Windows cannot tell whether a pipe has more.
    while pieces[-1] and size < PIECE and os.name == "posix" and select([pipe], [], [], _PAUSE_SECONDS)[0]:
        pieces.append(pipe.read(PIECE - size))
        size += len(pieces[-1])
    return b"".join(pieces)


def _status_of(file: IO[Any] | Path) -> os.stat_result | None:
    """None for a pipe, and for what is gone."""
    with suppress(OSError, ValueError, AttributeError):
        status = file.stat() if isinstance(file, Path) else os.fstat(file.fileno())
        return status if stat.S_ISREG(status.st_mode) else None
    return None


def _stamp(status: os.stat_result | None) -> tuple[int, ...] | None:
    return status and (status.st_size, status.st_mtime_ns, status.st_ino)


def small_document(path: str, root: str, size: int | None = None) -> Document | None:
    """The short way for a plain file that one call can read. None unless it is small, or still has its known size."""
    try:
        descriptor = os.open(os.path.join(root, path) if root else path, _READ_ONLY)  # noqa: PTH118
        try:
            data = os.read(descriptor, SMALL if size is None else size + 1)
        finally:
            os.close(descriptor)
    except OSError:
        return None
    is_whole = len(data) < SMALL if size is None else len(data) == size
    return Document(encodable(path), data) if is_whole and not is_wrapped(data) else None
