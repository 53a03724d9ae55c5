"""JSON text as columns. Kernels check it and find its members; a field is decoded only when it is asked for."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any, NamedTuple

import msgspec
import numpy as np

from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, bytes_between, copy_16, is_within, lowest_bit, wide
from fastsearch.kernels.utf8 import put_point
from fastsearch.readers.reading import Reading
from fastsearch.readers.records.columns import CELL_GAP, IN_LIST, IN_ROWS, PADDING, Chunk, Column, Strings, encoded
from fastsearch.readers.records.json_text import Spans, Values, value_in
from fastsearch.readers.records.roles import LIST, NULL, OBJECT, OTHER, SPELLED, TEXT
from fastsearch.support.arrays import I64, U8, OutI64, OutU8, gathered
from fastsearch.support.caching import cached
from fastsearch.support.texts import Numbered

_MOST_NAMES, _MOST_DEPTH = 62, 48
_QUOTE, _BACKSLASH, _COMMA, _COLON, _SPACE, _MINUS, _PLUS, _STOP = b'"\\,: -+.'
_OPEN_ARRAY, _CLOSE_ARRAY, _OPEN_OBJECT, _CLOSE_OBJECT = b"[]{}"
_ZERO, _A, _E, _N, _U = b"0aenu"
_BLANKS = sum(1 << byte for byte in b" \t\r\n")
_TRUE, _FALS, _NULL = (int.from_bytes(word) for word in (b"true", b"fals", b"null"))
_ESCAPES, _ESCAPED = tuple(b'n"\\/trbf'), tuple(b'\n"\\/\t\r\b\f')
_DIGITS_OF_ESCAPES = 0b111100_111100
_FAULT = len(PADDING) - 1
_KINDS = np.full(256, OTHER, np.uint8)
_KINDS[list(b'n"[{')] = NULL, TEXT, LIST, OBJECT


class JsonColumn(Column):
    """Values that are known to be valid. An absent one stops at 0."""

    def __init__(self, text: bytes, spans: Spans) -> None:
        self._text, self._codes, self._spans = text, np.frombuffer(text, np.uint8), spans
        kinds = _KINDS[self._codes[spans.starts]] * (spans.stops > 0)
        kinds[(kinds == TEXT) & (self._codes[spans.starts + 1] | 32 == _OPEN_OBJECT)] = SPELLED
        super().__init__(kinds)

    @classmethod
    def of(cls, values: Values) -> JsonColumn:
        """Of valid UTF-8. A value that is not valid JSON, or is rare in some way, is left absent for a decoder."""
        spans, members = _split(values.text, Spans(values.starts, values.stops))
        column = cls(values.text, spans)
        column._spans_of = members
        return column

    @cached
    def _spans_of(self) -> dict[str, Spans]:
        return _split(self._text, self._spans)[1]

    @property
    def names(self) -> Collection[str]:
        return self._spans_of

    def _member(self, name: str) -> JsonColumn:
        return JsonColumn(self._text, self._spans_of[name])

    def take(self, chosen: I64) -> JsonColumn:
        return JsonColumn(self._text, Spans(self._spans.starts[chosen], self._spans.stops[chosen]))

    def values(self) -> list[Any]:
        present = np.flatnonzero(self.kinds)
        starts, stops = self._spans.starts[present], self._spans.stops[present] + 1
        listed = np.array(gathered(self._codes, starts, stops))
        listed[np.cumsum(stops - starts) - 1] = _COMMA
        values: list[Any] = msgspec.json.decode(b"[%b]" % listed[:-1].tobytes())
        if len(values) == len(self):
            return values
        return list(map(dict(zip(present.tolist(), values, strict=True)).get, range(len(self))))

    def texts(self) -> Sequence[bytes]:
        return Values(self._text, *self._spans)

    def strings(self, name: str | None) -> Strings:
        size, count = int((self._spans.stops - self._spans.starts).sum()), len(self)
        data, offsets = np.empty(size + len(PADDING), np.uint8), np.empty(size // 2 + 1, np.int64)
        out = _Out(data, offsets, np.zeros(count + 1, np.int64), np.zeros(count, np.uint8))
        quoted = np.frombuffer(b"" if name is None else encoded(name), np.uint8)
        _copy_strings.chosen(0)(self._codes, self._spans, quoted, out)
        return Strings(data, offsets[: out.starts[-1] + 1].copy(), out.starts, out.depths)


def chunk_of(values: Values, lines: I64, reading: Reading, locations: Sequence[str] | None = None) -> Chunk:
    locations = locations or Numbered(f"{reading.name}:", lines)
    return Chunk(lines, locations, partial(_value, values, lines, reading), partial(_column, values), values)


def _value(values: Values, lines: I64, reading: Reading, index: int) -> Any:
    return value_in(values[index], int(lines[index]), reading)


def _column(values: Values) -> Column | None:
    try:
        if not values.text.isascii():
            str(memoryview(values.text)[: values.stops[-1]], "utf-8")
    except UnicodeDecodeError:
        return None
    return JsonColumn.of(values)


def _split(text: bytes, spans: Spans) -> tuple[Spans, dict[str, Spans]]:
    """The sound values, and their members."""
    count = len(spans.starts)
    names, sound = (Spans(*np.zeros((2, size), np.int64)) for size in (_MOST_NAMES, count))
    members = Spans(*np.empty((2, _MOST_NAMES * count), np.int64))
    known = _find_members.chosen(0)(np.frombuffer(text, np.uint8), spans, names, members, sound)
    starts, stops = (part[: known * count].reshape(known, count) for part in members)
    found: dict[str, Spans] = {}
    for number in range(known):
        name = msgspec.json.decode(text[names.starts[number] : names.stops[number]])
        if name in found:
            # It is spelled in two ways.
            sound.stops[stops[number] > 0] = 0
        else:
            found[name] = Spans(starts[number], stops[number])
    return sound, {name: Spans(each.starts.copy(), each.stops * (sound.stops > 0)) for name, each in found.items()}


# Each of these takes a place and gives a later one. At a fault it gives a place in the padding, where all fail.


@helper
def _after_blanks(text: U8, place: int) -> int:
    place += wide(text[at(place)]) == _SPACE
    while text[at(place)] <= _SPACE and _BLANKS >> wide(text[at(place)]) & 1:
        place += 1 + lowest_bit(~bytes_between(text, place + 1, _SPACE, _SPACE))
    return place


@helper
def _four_digits(text: U8, place: int) -> int:
    unit = 0
    for index in range(4):
        digit = wide(text[at(place + index)])
        unit = unit << 4 | (digit & 15) + 9 * (digit >> 6)
    return unit


@helper
def _escape_at(text: U8, place: int) -> tuple[int, int]:
    """A code point, which is zero at a fault, and its bytes. Any digits are taken to be hexadecimal."""
    if text[at(place + 1)] != _U:
        for index in range(len(_ESCAPES)):
            if text[at(place + 1)] == _ESCAPES[index]:
                return _ESCAPED[index], 2
        return 0, 2
    point = _four_digits(text, place + 2)
    if not is_within(point - 0xD800, 0x800):
        return point, 6
    low = _four_digits(text, place + 8) - 0xDC00
    is_pair = point < 0xDC00 and text[at(place + 6)] == _BACKSLASH and text[at(place + 7)] == _U
    return 0x10000 + (point - 0xD800 << 10) + low if is_pair and is_within(low, 0x400) else 0, 12


@helper
def _plain_bytes(text: U8, place: int) -> int:
    """How many bytes of a string, up to 32, stand for themselves."""
    marks = bytes_between(text, place, _QUOTE, _QUOTE) | bytes_between(text, place, _BACKSLASH, _BACKSLASH)
    return lowest_bit(marks | ~bytes_between(text, place, _SPACE, 0xFF))


@helper
def _is_letter_item(text: U8, place: int) -> bool:
    """Whether `"A",` stands here. Most of a grid of cells is these."""
    is_quoted = text[at(place + 2)] == _QUOTE and text[at(place + 3)] == _COMMA and text[at(place)] == _QUOTE
    return is_quoted and is_within((wide(text[at(place + 1)]) | 32) - _A, 26)


@helper
def _string_end(text: U8, place: int) -> int:
    place += 1 + _plain_bytes(text, place + 1)
    while text[at(place)] != _QUOTE:
        if text[at(place)] == _BACKSLASH:
            point, length = _escape_at(text, place)
            letters = bytes_between(text, place, _A, _A + 5) | bytes_between(text, place, _A - 32, _A - 27)
            if _DIGITS_OF_ESCAPES & (1 << length) - 1 & ~(letters | bytes_between(text, place, _ZERO, _ZERO + 9)):
                point = 0
        else:
            point = length = _plain_bytes(text, place)
        if not point:
            return len(text) - _FAULT
        place += length
    return place + 1


@helper
def _after_digits(text: U8, place: int, most: int) -> int:
    count = lowest_bit(~bytes_between(text, place, _ZERO, _ZERO + 9))
    return place + count if 0 < count <= most else len(text) - _FAULT


@helper
def _scalar_end(text: U8, place: int) -> int:
    word = 0
    for index in range(place, place + 4):
        word = word << 8 | wide(text[at(index)])
    if word in (_TRUE, _NULL) or (word == _FALS and text[at(place + 4)] == _E):
        return place + 4 + (word == _FALS)
    place += text[at(place)] == _MINUS
    place = place + 1 if text[at(place)] == _ZERO else _after_digits(text, place, 30)
    if text[at(place)] == _STOP:
        place = _after_digits(text, place + 1, 30)
    if text[at(place)] | 32 == _E:
        place = _after_digits(text, place + 1 + (text[at(place + 1)] == _MINUS or text[at(place + 1)] == _PLUS), 2)
    return place


@helper
def _value_end(text: U8, place: int, stop: int) -> int:
    # Below a leading one, a bit for each bracket that is open: whether it is an object's.
    nest, is_name = 1, False
    while place < stop and not nest >> _MOST_DEPTH:
        while not nest & 1 and _is_letter_item(text, place):
            place = _after_blanks(text, place + 4)
        byte = wide(text[at(place)])
        if byte == _QUOTE:
            place = _string_end(text, place)
        elif is_name:
            break
        elif byte | 32 == _OPEN_OBJECT:
            place = _after_blanks(text, place + 1)
            if text[at(place)] != byte + 2:
                is_name = byte == _OPEN_OBJECT
                nest = nest << 1 | is_name
                continue
            place += 1
        else:
            place = _scalar_end(text, place)
        while nest > 1:
            place = _after_blanks(text, place)
            if is_name or text[at(place)] != (_CLOSE_OBJECT if nest & 1 else _CLOSE_ARRAY):
                break
            place, nest = place + 1, nest >> 1
        if nest == 1:
            return place
        if text[at(place)] != (_COLON if is_name else _COMMA):
            break
        place, is_name = _after_blanks(text, place + 1), not is_name and nest & 1 == 1
    return len(text) - _FAULT


@helper
def _is_at(text: U8, start: int, stop: int, name: U8) -> bool:
    same = 0
    while stop - start == len(name) and same < len(name) and text[at(start + same)] == name[same]:
        same += 1
    return same == stop - start


@kernel
def _find_members(text: U8, values: Spans, names: Spans, members: Spans, sound: Spans) -> int:
    """Member `n` of value `i` goes to `n * len(values.starts) + i`. Returns the number of names.

    A value is sound if it is valid JSON, and gives no member twice.
    """
    known, count = 0, len(values.starts)
    for index in range(count):
        stop, seen, number = values.stops[index], 0, -1
        first = place = _after_blanks(text, values.starts[index])
        is_object, is_sound = text[at(place)] == _OPEN_OBJECT, False
        while place < stop:
            if is_object:
                start = _after_blanks(text, place + 1)
                end = _string_end(text, start) if text[at(start)] == _QUOTE else stop
                place = _after_blanks(text, end)
                if place >= stop or text[at(place)] != _COLON:
                    break
                # Most records have their names in one order.
                for _ in range(known):
                    number = number + 1 if number + 1 < known else 0
                    if _is_at(text, start, end, text[names.starts[at(number)] : names.stops[at(number)]]):
                        break
                else:
                    if known == _MOST_NAMES:
                        break
                    names.starts[at(known)], names.stops[at(known)], number, known = start, end, known, known + 1
                    for slot in range(number * count, known * count):
                        members.starts[at(slot)] = members.stops[at(slot)] = 0
                place = _after_blanks(text, place + 1)
            start, place = place, _value_end(text, place, stop)
            if not is_object or seen >> number & 1:
                is_sound = not is_object
                break
            slot, seen = number * count + index, seen | 1 << number
            members.starts[at(slot)], members.stops[at(slot)] = start, place
            place = _after_blanks(text, place)
            if text[at(place)] != _COMMA:
                is_sound, place = text[at(place)] == _CLOSE_OBJECT, place + 1
                break
        if is_sound and place <= stop <= _after_blanks(text, place):
            sound.starts[index], sound.stops[index] = first, place
    return known


class _Out(NamedTuple):
    data: OutU8
    offsets: OutI64
    starts: OutI64
    depths: OutU8


@helper
def _copy_string(text: U8, place: int, data: OutU8, size: int) -> tuple[int, int]:
    """Returns the place and the size after it."""
    place += 1
    while True:
        length = _plain_bytes(text, place)
        copy_16(data, size, text, place)
        copy_16(data, size + 16, text, place + 16)
        place, size = place + length, size + length
        while text[at(place)] == _BACKSLASH:
            point, length = _escape_at(text, place)
            place, size = place + length, put_point(data, size, point)
        if text[at(place)] == _QUOTE:
            return place + 1, size


@helper
def _member_of(text: U8, place: int, name: U8) -> tuple[int, int]:
    """Where an object's member starts, or else the object itself; and where the object ends."""
    found, depth, place = place, 1, place + 1
    while depth:
        start, byte, place = place, wide(text[at(place)]), place + 1
        if byte != _QUOTE:
            depth += (byte | 32 == _OPEN_OBJECT) - (byte | 32 == _CLOSE_OBJECT)
            continue
        place += _plain_bytes(text, place)
        while text[at(place)] != _QUOTE:
            place += 2 if text[at(place)] == _BACKSLASH else 1
        place += 1
        if depth == 1 and _is_at(text, start, place, name) and text[at(_after_blanks(text, place))] == _COLON:
            found = _after_blanks(text, _after_blanks(text, place) + 1)
    return found, place


@kernel
def _copy_strings(text: U8, values: Spans, name: U8, out: _Out) -> None:
    """A value that is not a list of strings, or of rows of cells, gives none, and its depth stays 0."""
    size = count = out.offsets[0] = 0
    for index in range(len(values.starts)):
        place, depth, deepest = values.starts[index], 1, 0
        if values.stops[index] and text[at(place)] == _OPEN_ARRAY:
            place = _after_blanks(text, place + 1)
            deepest = IN_ROWS if text[at(place)] == _OPEN_ARRAY else IN_LIST
        while depth and deepest:
            byte = wide(text[at(place)])
            if byte == _COMMA or byte <= _SPACE:
                place = _after_blanks(text, place + 1)
            elif byte == _CLOSE_ARRAY:
                place, depth = place + 1, depth - 1
                if depth and size == out.offsets[at(count)]:
                    break
                if depth:
                    out.data[at(size - 1)], out.offsets[at(count + 1)], count = 0, size, count + 1
            elif depth < deepest:
                if byte != _OPEN_ARRAY:
                    break
                place, depth = place + 1, depth + 1
            else:
                while depth == IN_ROWS and _is_letter_item(text, place):
                    out.data[at(size)], out.data[at(size + 1)] = text[at(place + 1)], CELL_GAP
                    place, size = _after_blanks(text, place + 4), size + 2
                end = 0
                if text[at(place)] == _OPEN_OBJECT:
                    place, end = _member_of(text, place, name)
                if text[at(place)] == _QUOTE:
                    place, size = _copy_string(text, place, out.data, size)
                elif text[at(place)] == _N and depth == IN_ROWS:
                    place += 4
                else:
                    break
                out.data[at(size)], size, place = CELL_GAP * (depth == IN_ROWS), size + 1, end or place
                if depth == IN_LIST:
                    out.offsets[at(count + 1)], count = size, count + 1
        if depth:
            count = out.starts[index]
            size = out.offsets[at(count)]
        out.starts[index + 1], out.depths[index] = count, 0 if depth else deepest
