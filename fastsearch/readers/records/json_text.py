"""Cuts JSON text into one value for each puzzle, a chunk at a time, without decoding it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, overload

import msgspec
import numpy as np

from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, bytes_between, lowest_bit, popcount, wide
from fastsearch.readers.files.stream import NOT_UTF8, TextStream, line_ends
from fastsearch.readers.reading import Reading
from fastsearch.readers.records.columns import PADDING
from fastsearch.support import limits
from fastsearch.support.arrays import I64, U8, OutI64, offsets_of
from fastsearch.support.json_values import decoded
from fastsearch.support.limits import JSON_DEPTH
from fastsearch.support.startup import frozen, pattern

CHUNK = 1 << 21
# A share's last record is expected to end within so many bytes after it.
_OVERHANG = 1 << 14
_BYTE_SECONDS = 4e-7
_PADDED = len(PADDING)
# An array of objects, of lists of rows, or of lists of lists of cells; not one grid's rows or cells.
ARRAY_OF_PUZZLES = pattern(rb'\s*\[(?=\s*(\{|\[\s*\[|\[\s*"[^"\\]{13}|\[\s*"\w{3,}"\s*(,\s*"\w{3,}"|\])|\]))')
_NESTED_TOO_DEEP = f"this JSON is nested past the limit of {JSON_DEPTH} levels"
# What a scan of a value gives in place of its end, and why `_cut_values` stopped.
_UNFINISHED, _TOO_DEEP, _CLOSED = -1, -2, -3
_QUOTE, _BACKSLASH, _COMMA, _SPACE = b'"\\, '
_OPEN_ARRAY, _CLOSE_ARRAY, _OPEN_OBJECT, _CLOSE_OBJECT = b"[]{}"


class Spans(NamedTuple):
    """Where values lie in a text."""

    starts: OutI64
    stops: OutI64


@frozen
class Values(Sequence[bytes]):
    """JSON values in a text that ends in `PADDING`."""

    text: bytes
    starts: I64
    stops: I64

    @classmethod
    def of(cls, texts: Sequence[bytes | msgspec.Raw]) -> Values:
        offsets = offsets_of(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)
        return cls(b"\n".join([*texts, PADDING]), offsets[:-1], offsets[1:] - 1)

    def __len__(self) -> int:
        return len(self.starts)

    @overload
    def __getitem__(self, index: int) -> bytes: ...
    @overload
    def __getitem__(self, index: slice) -> Values: ...
    def __getitem__(self, index: int | slice) -> bytes | Values:
        if isinstance(index, slice):
            return Values(self.text, self.starts[index], self.stops[index])
        return self.text[self.starts[index] : self.stops[index]]

    def __iter__(self) -> Iterator[bytes]:
        return map(self.text.__getitem__, map(slice, self.starts.tolist(), self.stops.tolist()))


def value_in(text: bytes, line: int, reading: Reading) -> Any:
    if cause := past_limits(text):
        raise reading.error(cause, line)
    try:
        return decoded(text)
    except ValueError as error:
        cause = str(error).removeprefix("JSON is malformed: ")
    try:
        text.decode()
    except UnicodeDecodeError as error:
        raise reading.error(NOT_UTF8, line + text.count(b"\n", 0, error.start)) from None
    place = re.search(r" \(byte (\d+)\)", cause)
    line += text.rstrip().count(b"\n", 0, int(place.group(1)) if place else None)
    cause = "it is cut off" if "truncated" in cause else cause.split(" (byte")[0]
    raise reading.error(f"this is not valid JSON: {cause}", line)


def past_limits(text: bytes) -> str | None:
    """Why a value is not to be decoded."""
    if len(text) > limits.JSON_ITEMS and sum(map(text.count, b",[{")) > limits.JSON_ITEMS:
        return f"this JSON value is past the limit of {limits.JSON_ITEMS:,} items; give each row as one string"
    if text.count(b"[") + text.count(b"{") > JSON_DEPTH and cut(text + PADDING, 1)[1] == _TOO_DEEP:
        return _NESTED_TOO_DEEP
    return None


def filled_lines(text: bytes, stops: I64) -> tuple[Values, I64]:
    """The lines that end at these places and are not blank, and their numbers from 0."""
    starts = np.append(0, stops + 1)[:-1]
    filled = np.frombuffer(text, np.uint8)[starts] > _SPACE
    for index in np.flatnonzero(~filled & (stops > starts)).tolist():
        filled[index] = bool(text[starts[index] : stops[index]].strip())
    return Values(text, starts[filled], stops[filled]), np.flatnonzero(filled)


def _chunk_size(stream: TextStream, stop: int) -> int:
    """What is left of a share is cut into equal chunks."""
    left = max(1, stop - stream.offset)
    return left // -(-left // CHUNK) + _OVERHANG


def json_lines(stream: TextStream, stop: int) -> Iterator[tuple[Values, I64]]:
    """The lines that start before the offset `stop`, and their numbers."""
    while stream.offset < stop:
        first, text = stream.line, b"".join((stream.peek(_chunk_size(stream, stop)), PADDING))
        stops = line_ends(text)[:-1]
        stops = stops[: min(limits.BATCH_PUZZLES, np.searchsorted(stops, stop - stream.offset - 1) + 1)]
        if len(stops):
            stream.advance(int(stops[-1]) + 1, len(stops))
        elif (line := stream.readline()) is None:
            return
        else:
            text, stops = line + PADDING, np.array([len(line)])
        values, numbers = filled_lines(text, stops)
        if values:
            yield values, first + numbers


def json_document(
    stream: TextStream, reading: Reading, stop: int, array_start: int | None
) -> Iterator[tuple[Values, I64]]:
    """As `json_lines`, for values that follow each other, or the elements of arrays from `array_start` on."""
    in_array = array_start is not None and stream.offset >= array_start
    may_open, size = array_start is not None and not in_array, _chunk_size(stream, stop)
    while True:
        if may_open and (opening := ARRAY_OF_PUZZLES.match(bytes(stream.peek(4096)))):
            stream.advance(opening.end(), opening.group().count(b"\n"))
            in_array = True
        may_open, text = False, b"".join((stream.peek(size), PADDING))
        end, (values, why) = len(text) - len(PADDING), cut(text, limits.BATCH_PUZZLES, in_array)
        if values:
            # A share ends only where the next can tell, from the template alone, whether it is in an array.
            may_stop = in_array or array_start is None
            count = int(np.searchsorted(values.starts, stop - stream.offset)) if may_stop else len(values)
            passed = values.starts[count] if count < len(values) else values.stops[-1]
            lines = _passed(values[:count], int(passed), stream)
            yield from [(values[:count], lines)] * (count > 0)
            if count < len(values):
                return
            size = _chunk_size(stream, stop) if why == _UNFINISHED else _OVERHANG
        elif why == _CLOSED:
            _passed(values, text.index(b"]") + 1, stream)
            # Many short arrays may follow each other, so after each the chunks start small.
            in_array, may_open, size = False, True, _OVERHANG
        elif cause := _NESTED_TOO_DEEP if why == _TOO_DEEP else past_limits(text):
            raise reading.error(cause, stream.line)
        elif end == size:
            if size > limits.LINE_BYTES:
                raise reading.error(f"this JSON value is past the limit of {limits.LINE_BYTES >> 20} MB", stream.line)
            size = min(8 * size, limits.LINE_BYTES + 1)
        else:
            stream.check_end()
            rest = text[:end].lstrip().removeprefix(b"," * in_array).lstrip()
            if in_array and not rest:
                raise reading.error("the JSON array is cut off before its closing ]", stream.line)
            values = Values(text, np.array([end - len(rest)]), np.array([end]))
            lines = _passed(values, end, stream)
            yield from [(values, lines)] * bool(rest)
            return


def _passed(values: Values, size: int, stream: TextStream) -> I64:
    """Moves the stream on, and gives the values' lines."""
    ends = line_ends(values.text[:size] if 2 * size < len(values.text) else values.text)
    lines = stream.line + np.searchsorted(ends, values.starts)
    stream.advance(size, int(np.searchsorted(ends, size)))
    return lines


def cut(text: bytes, most: int, in_array: bool = False) -> tuple[Values, int]:
    """The whole values at the start of a padded text, or of the rest of an array; and why there are no more."""
    spans = Spans(*np.empty((2, most), np.int64))
    count, why = _cut_values.chosen(len(text) * _BYTE_SECONDS)(np.frombuffer(text, np.uint8), in_array, spans)
    return Values(text, spans.starts[:count], spans.stops[:count]), why


@helper
def _value_end(text: U8, place: int, stop: int, is_bare: bool) -> int:
    """It only finds the end: whoever decodes the value checks it. A bare one has no brackets, and ends at a comma."""
    depth, is_quoted = 0, False
    while place < stop:
        if depth:
            # On to the next bracket or backslash.
            marks = bytes_between(text, place, _OPEN_ARRAY, _CLOSE_ARRAY)
            skipped = lowest_bit(marks | bytes_between(text, place, _OPEN_OBJECT, _CLOSE_OBJECT) | 1 << 31)
            is_quoted ^= popcount(bytes_between(text, place, _QUOTE, _QUOTE) & (1 << skipped) - 1) & 1 == 1
            place += skipped
        byte = wide(text[at(place)])
        place += 2 if byte == _BACKSLASH else 1
        is_quoted ^= byte == _QUOTE
        if is_quoted:
            continue
        if is_bare:
            if text[at(place)] == _COMMA or text[at(place)] == _CLOSE_ARRAY or text[at(place)] < _SPACE:
                return place if place < stop else _UNFINISHED
        elif byte | 32 == _OPEN_OBJECT or byte | 32 == _CLOSE_OBJECT:
            depth += 1 if byte | 32 == _OPEN_OBJECT else -1
            if depth <= 0 or depth > JSON_DEPTH:
                return place if depth <= 0 else _TOO_DEEP
    return _UNFINISHED


@kernel
def _cut_values(text: U8, in_array: bool, spans: Spans) -> tuple[int, int]:
    place, stop = 0, len(text) - _PADDED
    for count in range(len(spans.starts)):
        commas = wide(in_array)
        while place < stop and (text[at(place)] <= _SPACE or (commas and text[at(place)] == _COMMA)):
            commas, place = commas - (text[at(place)] == _COMMA), place + 1
        if in_array and text[at(place)] == _CLOSE_ARRAY:
            return count, _CLOSED
        end = _value_end(text, place, stop, in_array and text[at(place)] | 32 != _OPEN_OBJECT)
        if end < 0:
            return count, end
        spans.starts[count], spans.stops[count], place = place, end, end
    return len(spans.starts), _UNFINISHED
