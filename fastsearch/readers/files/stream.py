"""A document as UTF-8 bytes whose lines all end in LF, read a piece at a time."""

from __future__ import annotations

import codecs
import re
import sys
from collections.abc import Callable, Iterator

import numpy as np

from fastsearch.readers.files.sources import Document
from fastsearch.readers.reading import Mark, Reading
from fastsearch.support import limits
from fastsearch.support.errors import InputError

_PIECE = 1 << 20
# This much stays behind the position, for a reader that looked ahead and hands back.
_KEPT = 1 << 18
_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_OTHER_FILES = {
    b"%PDF-": "this is a PDF file; copy the puzzle out of it and save it as text",
    b"\x89PNG": "this is a picture, not text",
    b"\xff\xd8\xff": "this is a picture, not text",
    b"\xd0\xcf\x11\xe0": "this is an old or encrypted Office file; save it as xlsx, CSV or text",
    b"{\\rtf": "this is a rich text file; save it as plain text",
}
_JSON_START = re.compile(rb'\s*(\{\s*("|\}|$)|\[\s*([\[\]{"]|$))')
_LONE_CR = re.compile(rb"\r(?!\n)")
_UNFINISHED_ENDING = re.compile(rb"(\r|\xc2|\xe2\x80?)\Z")
# Each is replaced by as many bytes, so offsets stay those of the file.
_RARE_ENDINGS = {b"\xc2\x85": b" \n", b"\xe2\x80\xa8": b"  \n", b"\xe2\x80\xa9": b"  \n"}
# A byte that UTF-8 never uses stands for what could not be decoded, so the error comes with its line.
_UNDECODABLE = "\udcff"
codecs.register_error("fastsearch", lambda error: (_UNDECODABLE, getattr(error, "end", 0)))


class TextStream:
    def __init__(self, document: Document, reading: Reading) -> None:
        self.line = 1
        # A reader that passes many puzzles at once stops at the first that starts here or later.
        self.cut_at = sys.maxsize
        self.is_json = True
        self._reading, self._read, self._seek = reading, document.read, document.seek
        self._data, self._base, self._position, self._held = b"", 0, 0, b""
        self._ended, self._blank = False, 0
        self._failure: InputError | None = None
        self._open()

    def _open(self) -> None:
        start = self._read(4096)
        if len(start) == 4:
            start += self._read(4096)
        marked = next((name for bom, name in _BOMS.items() if start.startswith(bom)), None)
        if start.startswith(codecs.BOM_UTF8):
            marked, start, self._base = "utf-8", start[3:], 3
        self.encoding = marked or codecs.lookup(self._reading.encoding or "utf-8").name
        if not marked and _has_a_byte_for_each_letter(self.encoding):
            # One option names the encoding of every file, but a list in UTF-8 may go with an older grid.
            start += self._read(_PIECE)
            if _is_beyond_ascii_in_utf8(start):
                self._reading.note(None, f"this file is valid UTF-8, so it is not read as {self._reading.encoding}")
                self.encoding = "utf-8"
        if start[257:262] == b"ustar":
            raise self._reading.error("this is a tar archive; unpack it, or use zip")
        for magic, cause in _OTHER_FILES.items():
            if start.startswith(magic):
                raise self._reading.error(cause)
        if self.encoding not in ("utf-8", "utf-8-sig"):
            start, self._read = _transcoded(start, self._read, self.encoding, self._reading)
            self._seek = None
        if b"\0" in start:
            wide = start.count(0) * 3 > len(start) and start.strip(b"\0")
            cure = "; if it is UTF-16 without a BOM, give --encoding utf-16-le or utf-16-be" if wide else ""
            raise self._reading.error(
                f"this is a binary file, not text{cure}", start.count(b"\n", 0, start.index(0)) + 1
            )
        self.is_json = bool(start.strip() and _JSON_START.match(start))
        self._held = start

    @property
    def offset(self) -> int:
        return self._base + self._position

    @property
    def can_seek(self) -> bool:
        return self._seek is not None

    def peek(self, size: int) -> memoryview:
        """The next bytes: fewer than `size` only at the end."""
        if len(self._data) - self._position < size:
            self._fill(size)
        return memoryview(self._data)[self._position : self._position + size]

    def advance(self, size: int, lines: int) -> None:
        self._position += size
        self.line += lines

    def rewind(self, mark: Mark) -> bool:
        """Go back to a mark, if it is still in memory."""
        if mark.offset < self._base:
            return False
        self._position, self.line = mark.offset - self._base, mark.line
        return True

    def seek(self, mark: Mark) -> None:
        assert self._seek
        self._seek(mark.offset)
        self._data, self._base, self._position, self._held = b"", mark.offset, 0, b""
        self._ended, self.line = False, mark.line

    def check_end(self) -> None:
        """At the end of the data, raise the fault that ended it early, if one did."""
        if self._failure:
            raise InputError(self._failure.cause, self._failure.source, self.line)

    def readline(self) -> bytes | None:
        """The next line, without its LF."""
        end = self._data.find(b"\n", self._position)
        while end < 0:
            searched = len(self._data) - self._position
            if searched > limits.LINE_BYTES:
                raise self._reading.error(f"this line is past the limit of {limits.LINE_BYTES >> 20} MB", self.line)
            if self._ended:
                self.check_end()
                if searched <= 0:
                    return None
                end = len(self._data)
            else:
                self._fill(min(4 * searched + 1, limits.LINE_BYTES + 1))
                end = self._data.find(b"\n", self._position + searched)
        line = self._data[self._position : end]
        self._position = min(end + 1, len(self._data))
        self.line += 1
        return line

    def lines(self) -> Iterator[tuple[int, int, bytes]]:
        """Each line's number, offset and bytes."""
        while True:
            number, offset = self.line, self._base + self._position
            if (line := self.readline()) is None:
                return
            yield number, offset, line

    def undecodable(self) -> str:
        if self.encoding == "utf-8":
            return "this line is not UTF-8; name the file's encoding with --encoding, such as --encoding cp1252"
        return f"this line is not valid {self.encoding}; check --encoding"

    def _fill(self, wanted: int) -> None:
        if self._ended:
            return
        dropped = max(0, self._position - _KEPT)
        pieces: list[bytes | memoryview] = [memoryview(self._data)[dropped:]]
        have = len(self._data) - self._position
        while have < wanted and not self._ended:
            try:
                piece = self._read(_PIECE)
                self._blank = self._blank + len(piece) if piece.isspace() else 0
                if self._blank > limits.BLANK_BYTES:
                    raise self._reading.error(
                        f"the blank space here is past the limit of {limits.BLANK_BYTES >> 20} MB"
                    )
            except InputError as error:
                piece, self._failure = b"", error
            self._ended = not piece
            piece, self._held = self._held + piece, b""
            if not self._ended and (unfinished := _UNFINISHED_ENDING.search(piece[-2:])):
                piece, self._held = piece[: -len(unfinished.group())], unfinished.group()
            pieces.append(self._with_plain_endings(piece))
            have += len(piece)
        self._data = b"".join(pieces)
        self._base += dropped
        self._position -= dropped

    def _with_plain_endings(self, piece: bytes) -> bytes:
        if b"\r" in piece:
            codes = np.frombuffer(piece, np.uint8)
            if codes[-1] == 13 or ((codes[:-1] == 13) & (codes[1:] != 10)).any():
                piece = _LONE_CR.sub(b"\n", piece)
        if not self.is_json and (b"\xc2" in piece or b"\xe2" in piece):
            for ending, plain in _RARE_ENDINGS.items():
                piece = piece.replace(ending, plain)
        return piece


def _has_a_byte_for_each_letter(encoding: str) -> bool:
    return encoding != "utf-8" and len(b"\xc3\xa9\xd0\xb0".decode(encoding, "replace")) == 4


def _is_beyond_ascii_in_utf8(start: bytes) -> bool:
    try:
        return not codecs.getincrementaldecoder("utf-8")().decode(start).isascii()
    except UnicodeDecodeError:
        return False


def _transcoded(
    start: bytes, read: Callable[[int], bytes], encoding: str, reading: Reading
) -> tuple[bytes, Callable[[int], bytes]]:
    decoder = codecs.getincrementaldecoder(encoding)("fastsearch")

    def convert(data: bytes) -> bytes:
        try:
            return decoder.decode(data, not data).encode("utf-8", "surrogatepass")
        except UnicodeError as error:
            raise reading.error(f"this file is not valid {encoding} ({error}); check --encoding") from error

    def read_converted(size: int) -> bytes:
        while data := read(size):
            if converted := convert(data):
                return converted
        return convert(b"")

    return convert(start), read_converted
