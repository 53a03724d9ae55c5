"""The members of zip and tar archives."""

from __future__ import annotations

import stat
from collections.abc import Iterator
from functools import partial
from typing import IO, TYPE_CHECKING, NamedTuple, Self, cast

from fastsearch.readers.files.document import PIECE, Document, PieceFile
from fastsearch.support.errors import InputError

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo


class Member(NamedTuple):
    path: str
    # None for a link or a device.
    pieces: Iterator[bytes] | None
    # What the index of a zip archive says.
    size: int = 0


def is_zip(start: bytes) -> bool:
    return start.startswith((b"PK\3\4", b"PK\5\6"))


def is_tar(start: bytes) -> bool:
    return start.startswith((b"ustar\0", b"ustar  \0"), 257)


def open_zip(name: str, file: IO[bytes]) -> ZipFile:
    from zipfile import ZipFile

    try:
        return ZipFile(file)
    except Exception as error:  # A damaged index fails in many ways.
        raise InputError("the zip archive is cut off or damaged", name) from error


def zip_members(archive: ZipFile) -> Iterator[Member]:
    """In name order."""
    # Some programs for Windows write backslashes.
    paths = ((info.filename.replace("\\", "/"), info) for info in archive.infolist())
    for path, info in sorted(paths, key=lambda pair: pair[0].replace("/", "\0")):
        if not path.endswith("/"):
            is_link = stat.S_ISLNK(info.external_attr >> 16)
            yield Member(path, None if is_link else zipped_pieces(archive, info), info.file_size)


def zipped_pieces(archive: ZipFile, info: ZipInfo) -> Iterator[bytes]:
    if info.flag_bits & 1:
        raise InputError("this file is encrypted; unpack the archive first")
    # zipfile inflates the other methods without a bound on a single step.
    if info.compress_type not in (0, 8):
        raise InputError("this file is not stored or deflated; unpack the archive first")
    with archive.open(info) as member:
        while piece := member.read(PIECE):
            yield piece
            if len(piece) < PIECE:
                return


def tar_members(document: Document) -> Iterator[Member]:
    """In the order stored, since a compressed archive can be read in no other."""
    import tarfile

    class Header(tarfile.TarInfo):
        @classmethod
        def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
            """tarfile takes a header that is damaged or cut off for the archive's end."""
            try:
                return super().fromtarfile(archive)
            except tarfile.HeaderError as error:
                if str(error) == "end of file header":
                    raise
                raise tarfile.ReadError(error) from error

    source = cast(IO[bytes], PieceFile(document.pieces()))
    with tarfile.open(mode="r|", fileobj=source, tarinfo=Header, encoding="utf-8") as archive:
        while header := archive.next():
            # It would keep every header.
            vars(archive)["members"].clear()
            if header.isfile() and not header.issparse() and (member := archive.extractfile(header)):
                yield Member(header.name.removeprefix("./"), iter(partial(member.read, PIECE), b""))
            elif not header.isdir():
                yield Member(header.name.removeprefix("./"), None)
        # Reading to the end checks the compression's checksum, and finds a header that was wiped.
        while rest := archive.fileobj.read(PIECE):
            if rest.strip(b"\0"):
                raise InputError("the archive goes on after the mark of its end; unpack it first")
