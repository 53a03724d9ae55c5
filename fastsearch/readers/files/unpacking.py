"""Opens compressed files and archives in place, within the limits on nesting and size."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from fastsearch.readers.files.compression import COMPRESSED, decompressed
from fastsearch.readers.files.document import Document, Kind
from fastsearch.readers.files.folders import Exclusion, is_hidden
from fastsearch.readers.files.members import Member, is_tar, is_zip, open_zip, tar_members, zip_members, zipped_pieces
from fastsearch.readers.reading import Reading
from fastsearch.support import limits
from fastsearch.support.errors import InputError
from fastsearch.support.startup import pattern
from fastsearch.support.texts import encodable

if TYPE_CHECKING:
    from zipfile import ZipFile

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_OFFICE_INDEXES = {"[Content_Types].xml", "META-INF/manifest.xml"}
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
# The type of an office file's main part, which may have any name.
_MAIN_PART = pattern(rb"(?:(spreadsheetml|ms-excel)|wordprocessingml|ms-word)[.\w]{1,40}\.main")
_Unpacked = TypeVar("_Unpacked")


def is_wrapped(start: bytes) -> bool:
    return bool(COMPRESSED.match(start)) or is_zip(start) or is_tar(start) or start.startswith(_OLD_OFFICE)


class Unpacker:
    """For one input. Whoever reads that counts its bytes in `packed`, which bounds what they may expand to."""

    def __init__(self, reading: Reading) -> None:
        self.packed = self._expanded = 0
        self._reading = reading

    def documents(self, document: Document, depth: int = 0) -> Iterator[Document | InputError]:
        name, start = document.name, document.start
        if not is_wrapped(start):
            yield document
        elif start.startswith(_OLD_OFFICE):
            yield replace(document, kind=Kind.WORKBOOK)
        elif depth >= limits.ARCHIVE_DEPTH:
            raise InputError(f"archives are nested past the limit of {limits.ARCHIVE_DEPTH} levels", name)
        elif is_zip(start):
            yield from self._unzipped(document, depth)
        elif is_tar(start):
            yield from self._members(name, _checked(name, tar_members(document)), depth)
        else:
            inner = Document.of(name, self._counted(name, _checked(name, decompressed(document))))
            # A compressed tar archive is one level.
            yield from self.documents(inner, depth + (not is_tar(inner.start)))

    def _unzipped(self, document: Document, depth: int) -> Iterator[Document | InputError]:
        file = document.seekable("a zip archive")
        archive = open_zip(document.name, file)
        names = set(archive.namelist())
        if names & _OFFICE_INDEXES:
            kind = _office_kind(document.name, archive)
            if document.seek:
                document.start, document.rest = b"", document.seek(0)
            yield replace(document, kind=kind)
            return
        if document.file:
            self.packed = file.seek(0, 2)
        yield from self._members(document.name, zip_members(archive), depth, is_indexed=True)

    def _members(
        self, archive: str, members: Iterable[Member], depth: int, is_indexed: bool = False
    ) -> Iterator[Document | InputError]:
        exclusion, is_empty = Exclusion(self._reading.exclude), True
        members = (
            member
            for member in members
            if not any(map(is_hidden, member.path.split("/")))
            and not exclusion.covers(f"{archive}/{member.path}", member.path)
        )
        if is_indexed:
            # zipfile gives no more than the index says.
            members = list(members)
            self._count(archive, sum(member.size for member in members))
        for path, pieces, _ in members:
            name = f"{archive}/{encodable(path)}"
            if pieces is None:
                self._reading.of(name).note(None, "this is a link or a special file, so it is not read")
                continue
            is_empty = False
            try:
                yield from self.documents(Document.of(name, _checked(name, pieces)), depth + 1)
            except InputError as error:
                yield error
        if is_empty:
            raise InputError("this archive holds no files to read", archive)

    def _counted(self, name: str, pieces: Iterator[bytes]) -> Iterator[bytes]:
        for piece in pieces:
            self._count(name, len(piece))
            yield piece

    def _count(self, name: str, size: int) -> None:
        self._expanded += size
        if self._expanded > max(limits.EXPANSION_FLOOR, limits.EXPANSION_RATIO * self.packed):
            raise InputError(
                f"the archive expands past the limit of {limits.EXPANSION_FLOOR >> 20} MB and "
                f"{limits.EXPANSION_RATIO} times its size; unpack it first",
                name,
            )


def _office_kind(name: str, archive: ZipFile) -> Kind:
    parts = set(archive.namelist())
    if "[Content_Types].xml" in parts:
        types = next(_checked(name, zipped_pieces(archive, archive.getinfo("[Content_Types].xml"))), b"")
        if main := _MAIN_PART.search(types):
            return Kind.WORKBOOK if main[1] else Kind.DOCX
    if parts & _WORKBOOK_PARTS:
        return Kind.WORKBOOK
    if any(part.startswith("word/") for part in parts):
        return Kind.DOCX
    raise InputError("this is an office file, but neither a workbook nor docx; save the puzzle as text or PDF", name)


def _checked(name: str, unpacked: Iterator[_Unpacked]) -> Iterator[_Unpacked]:
    try:
        yield from unpacked
    except InputError as error:
        raise InputError(error.cause, error.source or name) from error
    except Exception as error:  # Each format has errors of its own.
        is_cut = isinstance(error, EOFError) or str(error).endswith(("end of data", "truncated header", "empty header"))
        cause = "cut off before its end" if is_cut else f"damaged ({error})"
        raise InputError(f"the archive is {cause}", name) from error
