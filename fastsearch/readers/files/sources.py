"""From paths to documents: folders are walked, and archives are opened in place."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING, cast

from fastsearch.support import limits
from fastsearch.support.errors import InputError
from fastsearch.support.texts import encodable

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

_SYSTEM_NAMES = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "$recycle.bin", "icon\r"}
_WORKBOOK_PARTS = {"xl/workbook.xml", "content.xml"}


@dataclass(frozen=True)
class Document:
    """Text to be read through `read`, or a workbook. Only a plain file can `seek`."""

    name: str
    read: Callable[[int], bytes]
    seek: Callable[[int], int] | None = None
    workbook: bytes | None = None


def is_hidden(name: str) -> bool:
    return (name.startswith((".", "~$")) and name not in (".", "..")) or name.lower() in _SYSTEM_NAMES


def expand(inputs: Iterable[str]) -> list[str]:
    """The files, in name order within a folder. A folder that gives none stays, to be reported."""
    return [path for name in inputs for path in _walk(name, frozenset()) or [name]]


def _walk(name: str, above: frozenset[str]) -> list[str]:
    if name == "-" or not os.path.isdir(name):  # noqa: PTH112
        return [name]
    real = os.path.realpath(name)
    if real in above:
        return []
    try:
        entries = sorted(os.scandir(name), key=lambda entry: entry.name)
    except OSError:
        return [name]
    # A pipe or a device in a folder would block; a broken link is reported.
    usable = (entry for entry in entries if entry.is_file() or entry.is_dir() or not Path(entry).exists())
    return [path for entry in usable if not is_hidden(entry.name) for path in _walk(entry.path, above | {real})]


class InputFile:
    """One path, open. It counts the bytes taken from it, for progress and to bound what they expand to."""

    def __init__(self, path: str, root: str = "") -> None:
        """A relative path is taken from `root`, but named as it was given."""
        self._location = Path(root, path)
        self.path, self.name = path, "<stdin>" if path == "-" else encodable(path)
        self.taken = self._expanded = 0

    def documents(self) -> Iterator[Document | InputError]:
        try:
            if self.path != "-" and self._location.is_dir():
                next(self._location.iterdir(), None)
                raise InputError("this folder holds no files to read", self.name)
            if self.path == "-" and sys.stdin is None:
                raise InputError("standard input is closed", self.name)
            with open(0 if self.path == "-" else self._location, "rb", closefd=self.path != "-") as file:
                plain = self.path != "-" and file.seekable()
                yield from self._unpack(self.name, self._counted(file), file if plain else None, 0)
        except OSError as error:
            yield InputError(f"cannot be read: {error.strerror or error}", self.name)
        except InputError as error:
            yield error

    def _counted(self, file: IO[bytes]) -> Callable[[int], bytes]:
        def read(size: int) -> bytes:
            try:
                data = file.read(size)
            except OSError as error:
                raise InputError(f"cannot be read: {error.strerror or error}", self.name) from error
            self.taken += len(data)
            return data

        return read

    def _unpack(
        self, name: str, read: Callable[[int], bytes], file: IO[bytes] | None, depth: int
    ) -> Iterator[Document | InputError]:
        source = _Replay(read(4), read)
        is_gzip, is_zip = source.start.startswith(b"\x1f\x8b"), source.start in (b"PK\3\4", b"PK\5\6")
        if (is_gzip or is_zip) and depth >= limits.ARCHIVE_DEPTH:
            raise InputError(f"archives are nested past the limit of {limits.ARCHIVE_DEPTH} levels", name)
        if is_gzip:
            import gzip

            inflated = gzip.GzipFile(fileobj=source, mode="rb")
            yield from self._unpack(name, self._expanding(name, inflated), None, depth + 1)
        elif is_zip:
            yield from self._unzip(name, file or io.BytesIO(_whole(name, source.read)), depth)
        else:
            yield Document(name, source.read, source.seeker(file) if file else None)

    def _unzip(self, name: str, file: IO[bytes], depth: int) -> Iterator[Document | InputError]:
        archive = open_zip(name, file)
        names = set(archive.namelist())
        if names & _WORKBOOK_PARTS and names & {"[Content_Types].xml", "mimetype", "META-INF/manifest.xml"}:
            file.seek(0)
            yield Document(name, file.read, workbook=_whole(name, file.read))
            return
        if "[Content_Types].xml" in names:
            raise InputError("this is an office document, but not a workbook; save the puzzle as text", name)
        members = [info for info in archive.infolist() if not info.filename.endswith("/")]
        members = [info for info in members if not any(map(is_hidden, info.filename.split("/")))]
        if not members:
            raise InputError("this archive holds no files to read", name)
        size = file.seek(0, os.SEEK_END)
        if self._expanded + sum(info.file_size for info in members) > _most_expanded(self.taken + size):
            raise _expands_too_far(name)
        for info in sorted(members, key=lambda info: info.filename.split("/")):
            inner = f"{name}/{encodable(info.filename)}"
            self.taken += 0 if depth else min(size, info.compress_size)
            try:
                yield from self._unpack(
                    inner, self._expanding(inner, _open_member(inner, archive, info), size), None, depth + 1
                )
            except InputError as error:
                yield error

    def _expanding(self, name: str, stream: io.BufferedIOBase, packed: int = 0) -> Callable[[int], bytes]:
        failure: InputError | None = None

        def read(size: int) -> bytes:
            """What came before a fault is handed over first, so that its puzzles are solved."""
            nonlocal failure
            data = bytearray()
            while not failure and len(data) < size:
                try:
                    if not (piece := stream.read1(min(size - len(data), 1 << 20))):
                        break
                    data += piece
                except InputError as error:
                    failure = error
                except EOFError:
                    failure = InputError("the archive is cut off before its end", name)
                except Exception as error:  # Each method of compression has errors of its own.
                    failure = InputError(f"the archive is damaged ({error})", name)
            self._expanded += len(data)
            if self._expanded > _most_expanded(max(self.taken, packed)):
                raise _expands_too_far(name)
            if failure and not data:
                raise failure
            return bytes(data)

        return read


class _Replay:
    """A stream whose first bytes were already taken to see what it is."""

    def __init__(self, start: bytes, read: Callable[[int], bytes]) -> None:
        self.start, self._read = start, read

    def read(self, size: int = -1) -> bytes:
        if not self.start:
            return self._read(size)
        data, self.start = self.start[:size], self.start[size:]
        return data

    def seek(self, offset: int) -> int:
        raise io.UnsupportedOperation

    def seeker(self, file: IO[bytes]) -> Callable[[int], int]:
        def seek(offset: int) -> int:
            self.start = b""
            return file.seek(offset)

        return seek


def open_zip(name: str, file: IO[bytes]) -> ZipFile:
    from zipfile import ZipFile

    try:
        return ZipFile(file)
    except Exception as error:  # A damaged index fails in many ways.
        raise InputError("the zip archive is cut off or damaged", name) from error


def _open_member(name: str, archive: ZipFile, info: ZipInfo) -> io.BufferedIOBase:
    if info.flag_bits & 1:
        raise InputError("this file is encrypted; unpack the archive first", name)
    # zipfile inflates the other methods without a bound on a single step.
    if info.compress_type not in (0, 8):
        raise InputError("this file is not stored or deflated; unpack the archive first", name)
    try:
        return cast(io.BufferedIOBase, archive.open(info))
    except Exception as error:
        raise InputError(f"the archive is damaged ({error})", name) from error


def _whole(name: str, read: Callable[[int], bytes]) -> bytes:
    data = bytearray()
    while piece := read(1 << 20):
        data += piece
        if len(data) > limits.WORKBOOK_BYTES:
            raise InputError(
                f"a workbook, or a zip archive that is not a file of its own, is past the limit of "
                f"{limits.WORKBOOK_BYTES >> 20} MB",
                name,
            )
    return bytes(data)


def _most_expanded(packed: int) -> int:
    return max(limits.EXPANSION_FLOOR, limits.EXPANSION_RATIO * packed)


def _expands_too_far(name: str) -> InputError:
    return InputError(
        f"the archive expands past the limit of {limits.EXPANSION_FLOOR >> 20} MB and "
        f"{limits.EXPANSION_RATIO} times its size; unpack it first",
        name,
    )
