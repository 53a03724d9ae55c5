"""gzip, bzip2 and xz, undone a piece at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, TYPE_CHECKING, cast

from fastsearch.readers.files.document import PIECE, Document, PieceFile
from fastsearch.support.startup import pattern

if TYPE_CHECKING:
    from bz2 import BZ2Decompressor
    from lzma import LZMADecompressor

# A row of a grid may begin with BZh, so the mark of the first block counts too.
COMPRESSED = pattern(rb"\x1f\x8b|BZh[1-9](1AY&SY|\x17rE8P\x90)|\xfd7zXZ\0")


def decompressed(document: Document) -> Iterator[bytes]:
    source = PieceFile(document.pieces())
    if document.start.startswith(b"BZh"):
        from bz2 import BZ2Decompressor

        yield from _streams(source, BZ2Decompressor)
    elif document.start.startswith(b"\xfd"):
        from lzma import LZMADecompressor

        yield from _streams(source, LZMADecompressor)
    else:
        from gzip import GzipFile

        yield from iter(partial(GzipFile(fileobj=cast(IO[bytes], source), mode="rb").read1, PIECE), b"")


def _streams(source: PieceFile, start: Callable[[], BZ2Decompressor | LZMADecompressor]) -> Iterator[bytes]:
    """A file may hold several. BZ2File and LZMAFile would end in silence at a later one that is damaged."""
    data = b""
    while data := data or source.read(PIECE):
        if not (data := data.lstrip(b"\0")):
            continue
        stream = start()
        yield stream.decompress(data, PIECE)
        while not stream.eof:
            data = source.read(PIECE) if stream.needs_input else b""
            if stream.needs_input and not data:
                raise EOFError
            yield stream.decompress(data, PIECE)
        data = stream.unused_data
