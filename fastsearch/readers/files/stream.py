"""A document as UTF-8 bytes whose lines all end in LF, read a piece at a time."""

from __future__ import annotations

import codecs
from itertools import chain
from typing import NamedTuple

import numpy as np

from fastsearch.readers.files.decoding import encoding_of, transcoded
from fastsearch.readers.files.document import Document
from fastsearch.readers.reading import Reading
from fastsearch.support import limits
from fastsearch.support.arrays import I64
from fastsearch.support.errors import InputError
from fastsearch.support.startup import pattern

NOT_UTF8 = "this line is not UTF-8; name the file's encoding with --encoding, such as --encoding cp1252"
# This much of the start tells what a text is.
_HEAD = 4096
# Not a box to tick, nor a list as Python prints it.
_JSON_START = pattern(rb'\s*(\{\s*("|\}|$)|\[\s*([{"]|\]\s*([\[{]|$)|$)|(\[\s*){2,}([-\d"{\]]|null|true|false|$))')
_LONE_CR = pattern(rb"\r(?!\n)")
_UNFINISHED_ENDING = pattern(rb"(\r|\xc2|\xe2\x80?)\Z")
# Each is replaced by as many bytes, so offsets stay those of the file.
_COUNTED = 1 << 17
_RARE_ENDINGS = {b"\xc2\x85": b" \n", b"\xe2\x80\xa8": b"  \n", b"\xe2\x80\xa9": b"  \n"}


class Position(NamedTuple):
    offset: int
    line: int


class Dialect(NamedTuple):
    """What a text's first bytes have told."""

    encoding: str
    is_json: bool


class TextStream:
    def __init__(self, document: Document, reading: Reading, within: tuple[Position, Dialect] | None = None) -> None:
        """If `within` is given, the document is a part of another stream's text, from that position on."""
        self._reading, self._pieces = reading, document.pieces()
        # Whether its offsets are those of a file, which a worker can then read by itself.
        self.can_seek = document.seek is not None
        # `_held` is read but not yet looked through.
        self._data, self._held, self._position = b"", b"", 0
        self._ended, self._blank, self._is_live = False, 0, False
        # What has ended the data early, once `peek` has come to it.
        self.fault: InputError | None = None
        if within:
            (self._base, self.line), (self.encoding, self.is_json), self.head = *within, document.start[:_HEAD]
            return
        self.encoding = encoding_of(document.start, reading)
        if self.encoding != "utf-8":
            self._pieces, self.can_seek = transcoded(self._pieces, self.encoding, reading), False
        first = next(self._pieces, b"")
        text = first.removeprefix(codecs.BOM_UTF8)
        self._pieces, self._base = chain([text], self._pieces), len(first) - len(text)
        self.line, self.head = 1, text[:_HEAD]
        _refuse_other_files(self.head, reading)
        self.is_json = bool(_JSON_START.match(self.head))

    @property
    def position(self) -> Position:
        return Position(self.offset, self.line)

    @property
    def dialect(self) -> Dialect:
        return Dialect(self.encoding, self.is_json)

    @property
    def offset(self) -> int:
        return self._base + self._position

    def peek(self, size: int) -> memoryview:
        """The next bytes: fewer than `size` only at the end."""
        if len(self._data) - self._position < size:
            self._fill(size)
        return memoryview(self._data)[self._position : self._position + size]

    def advance(self, size: int, lines: int) -> None:
        self._position += size
        self.line += lines

    def check_end(self) -> None:
        """At the end of the data, raise the fault that ended it early, if one did. It is raised once."""
        failure, self.fault = self.fault, None
        if failure:
            raise InputError(failure.cause, failure.source, self.line)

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

    def arrived_lines(self) -> bytes:
        """For a pipe, in place of `peek`: waits for one line, and gives all the whole lines that have come."""
        self._is_live = True
        if (first := self.readline()) is None:
            return b""
        rest = self._data[self._position : self._data.rfind(b"\n") + 1]
        self.advance(len(rest), count_lines(rest))
        return b"".join((first, b"\n", rest))

    def decoded(self, data: bytes) -> str:
        """`data` starts at the first line."""
        try:
            return data.decode()
        except UnicodeDecodeError as error:
            raise self._reading.error(self.undecodable(), data.count(b"\n", 0, error.start) + 1) from None

    def undecodable(self) -> str:
        if self.encoding == "utf-8":
            return NOT_UTF8
        return f"this line is not valid {self.encoding}; check --encoding"

    def _fill(self, wanted: int) -> None:
        if self._ended:
            return
        pieces: list[bytes | memoryview] = [memoryview(self._data)[self._position :]]
        have = len(self._data) - self._position
        while have < wanted and not self._ended:
            piece = self._next_piece()
            self._ended = not piece
            piece, self._held = self._held + piece, b""
            if not self._ended and (unfinished := _UNFINISHED_ENDING.search(piece[-2:])):
                piece, self._held = piece[: -len(unfinished.group())], unfinished.group()
            pieces.append(with_plain_endings(piece, self.is_json))
            have += len(piece)
            if self._is_live and b"\n" in piece:
                break
        # A lone piece, such as a whole share, is then not copied.
        self._data = b"".join(filter(None, pieces))
        self._base, self._position = self.offset, 0

    def _next_piece(self) -> bytes:
        """Empty at the end, and at a fault."""
        try:
            piece = next(filter(None, self._pieces), b"")
            self._blank = self._blank + len(piece) if piece.isspace() else 0
            if self._blank > limits.BLANK_BYTES:
                raise self._reading.error(f"the blank space here is past the limit of {limits.BLANK_BYTES >> 20} MB")
        except InputError as error:
            piece, self.fault = b"", error
        return piece


def with_plain_endings(text: bytes, is_json: bool) -> bytes:
    if b"\r" in text:
        codes = np.frombuffer(text, np.uint8)
        if codes[-1] == 13 or ((codes[:-1] == 13) & (codes[1:] != 10)).any():
            text = _LONE_CR.sub(b"\n", text)
    # One byte is found many times as fast as several.
    for ending, plain in () if is_json or text.isascii() else _RARE_ENDINGS.items():
        if ending[:1] in text and ending[-1:] in text:
            text = text.replace(ending, plain)
    return text


def count_lines(text: bytes | memoryview) -> int:
    """A piece at a time, so that the comparison stays in the cache."""
    codes = np.frombuffer(text, np.uint8)
    return sum(int(np.count_nonzero(codes[at : at + _COUNTED] == ord("\n"))) for at in range(0, len(codes), _COUNTED))


def line_ends(text: bytes) -> I64:
    return np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n"))


def _refuse_other_files(head: bytes, reading: Reading) -> None:
    if head.startswith(b"{\\rtf"):
        raise reading.error("this is a rich text file; save it as plain text or docx")
    if b"\0" in head:
        is_wide = head.count(0) * 3 > len(head) and head.strip(b"\0")
        cure = "; if it is UTF-16 without a BOM, give --encoding utf-16-le or utf-16-be" if is_wide else ""
        raise reading.error(f"this is a binary file, not text{cure}", head.count(b"\n", 0, head.index(0)) + 1)
