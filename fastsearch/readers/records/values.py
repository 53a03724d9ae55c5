"""Cuts JSON text into one value for each puzzle, a chunk at a time, without decoding it."""

from __future__ import annotations

import re
from collections.abc import Generator, Iterator

import numpy as np

from fastsearch.readers.files.stream import TextStream, line_ends
from fastsearch.readers.reading import Mark, Reading
from fastsearch.readers.records.kernel import CLOSED, TOO_DEEP, UNFINISHED, Spans, cut_values
from fastsearch.support import limits
from fastsearch.support.arrays import I64
from fastsearch.support.startup import frozen

_HEAD, _CHUNK = 1 << 20, 1 << 22
# An array of objects, of lists of rows, or of lists of lists of cells; not one grid's rows or cells.
_ARRAY_OF_PUZZLES = re.compile(rb'\s*\[(?=\s*(\{|\[\s*\[|\[\s*"[^"\\]{13}|\[\s*"\w{3,}"\s*(,\s*"\w{3,}"|\])|\]))')
_BYTE_SECONDS = 1e-7
_TOO_DEEP = f"this JSON is nested past the limit of {limits.JSON_DEPTH} levels"


@frozen
class Values:
    text: bytes
    starts: I64
    stops: I64
    lines: I64

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, index: int) -> bytes:
        return self.text[self.starts[index] : self.stops[index]]


def is_json_lines(stream: TextStream) -> bool:
    first, _, rest = bytes(stream.peek(_HEAD)).lstrip().partition(b"\n")
    first = first.rstrip()
    if first.startswith(b"["):
        return False
    return (rest.lstrip(b"\r\n").startswith(b"{") and not first.endswith(b"[")) or (
        first.endswith(b"}") and first.count(b"{") == first.count(b"}") and not re.search(rb"\}\s*\{", first)
    )


def json_lines(stream: TextStream) -> Iterator[Values | Mark]:
    while True:
        yield Mark(stream.offset, stream.line)
        first = stream.line
        chunk = bytes(stream.peek(max(1, min(_CHUNK, stream.cut_at - stream.offset))))
        stops = line_ends(chunk)[: limits.BATCH_PUZZLES]
        if len(stops):
            stream.advance(int(stops[-1]) + 1, len(stops))
        elif (line := stream.readline()) is None:
            return
        else:
            chunk, stops = line + b"\n", np.array([len(line)])
        starts = np.concatenate(([0], stops[:-1] + 1))
        filled = np.frombuffer(chunk, np.uint8)[starts] > ord(" ")
        for index in np.flatnonzero(~filled).tolist():
            filled[index] = bool(chunk[starts[index] : stops[index]].strip())
        if filled.any():
            yield Values(chunk, starts[filled], stops[filled], first + np.flatnonzero(filled))


def _cut(text: bytes, most: int, in_array: bool = False, is_first: bool = True) -> tuple[Spans, int]:
    spans = Spans(np.empty(most, np.int64), np.empty(most, np.int64))
    count, why = cut_values.chosen(len(text) * _BYTE_SECONDS)(np.frombuffer(text, np.uint8), in_array, is_first, spans)
    return Spans(spans.starts[:count], spans.stops[:count]), why


def past_limits(text: bytes) -> str | None:
    """Why a value is not to be decoded."""
    if len(text) > limits.JSON_ITEMS and sum(map(text.count, b",[{")) > limits.JSON_ITEMS:
        return f"this JSON value is past the limit of {limits.JSON_ITEMS:,} items; give each row as one string"
    if text.count(b"[") + text.count(b"{") > limits.JSON_DEPTH and _cut(text, 1)[1] == TOO_DEEP:
        return _TOO_DEEP
    return None


def json_document(stream: TextStream, reading: Reading) -> Iterator[Values | Mark]:
    """The elements of top-level arrays, or values that follow each other."""
    while (yield from _array_or_values(stream, reading)):
        pass
    stream.check_end()


def _array_or_values(stream: TextStream, reading: Reading) -> Generator[Values | Mark, None, bool]:
    """Returns whether more text follows."""
    opening = _ARRAY_OF_PUZZLES.match(bytes(stream.peek(4096)))
    if opening:
        stream.advance(opening.end(), opening.group().count(b"\n"))
    # Many short arrays may follow each other, so the chunks start small.
    size, is_first = 1 << 14, True
    while True:
        yield Mark(stream.offset, stream.line)
        chunk = bytes(stream.peek(size))
        spans, why = _cut(chunk, limits.BATCH_PUZZLES, bool(opening), is_first)
        if len(spans.stops):
            # Where a cut falls must not depend on how the text was chunked.
            count = int(np.searchsorted(spans.stops, stream.cut_at - stream.offset)) + 1
            yield _taken(chunk, spans.starts[:count], spans.stops[:count], stream)
            size, is_first = _CHUNK if why == UNFINISHED else 1 << 14, False
        elif why == CLOSED:
            stream.advance(chunk.index(b"]") + 1, chunk.count(b"\n", 0, chunk.index(b"]")))
            return bool(bytes(stream.peek(1 << 12)).strip() or bytes(stream.peek(_CHUNK)).strip())
        elif cause := _TOO_DEEP if why == TOO_DEEP else past_limits(chunk):
            raise reading.error(cause, stream.line)
        elif len(chunk) == size:
            if size > limits.LINE_BYTES:
                raise reading.error(f"this JSON value is past the limit of {limits.LINE_BYTES >> 20} MB", stream.line)
            size = min(8 * size, limits.LINE_BYTES + 1)
        else:
            stream.check_end()
            rest = chunk.lstrip().removeprefix(b"" if is_first or not opening else b",").lstrip()
            if rest:
                yield _taken(chunk, np.array([len(chunk) - len(rest)]), np.array([len(chunk)]), stream)
            elif opening:
                raise reading.error("the JSON array is cut off before its closing ]", stream.line)
            return False


def _taken(chunk: bytes, starts: I64, stops: I64, stream: TextStream) -> Values:
    ends = line_ends(chunk)
    values = Values(chunk, starts, stops, stream.line + np.searchsorted(ends, starts))
    stream.advance(int(stops[-1]), int(np.searchsorted(ends, stops[-1])))
    return values
