"""JSON arrays of strings, or of arrays of cells, as packed texts."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, is_within, wide
from fastsearch.kernels.utf8 import point_at, put_point
from fastsearch.readers.records.kernel import is_blank
from fastsearch.readers.records.packing import HOLE_BYTE, Strings
from fastsearch.support.arrays import I64, U8, OutI64, OutU8

_QUOTE, _BACKSLASH, _SLASH, _OPEN, _CLOSE, _COMMA, _SPACE = b'"\\/[], '
_ZERO, _A, _U, _N, _L = b"0aunl"
# What came last in an array.
_OPENING, _VALUE, _SEPARATOR = range(3)


class _Out(NamedTuple):
    data: OutU8
    offsets: OutI64
    starts: OutI64
    depths: OutU8


def strings_in(text: bytes, starts: I64, stops: I64) -> Strings:
    size, count = int((stops - starts).sum()), len(starts)
    out = _Out(
        np.empty(size + 1, np.uint8),
        np.empty(size // 2 + 1, np.int64),
        np.zeros(count + 1, np.int64),
        np.zeros(count, np.uint8),
    )
    out.offsets[0] = 0
    _unpack.chosen(0)(np.frombuffer(text, np.uint8), starts, stops, out)
    return Strings.of(out.data, out.offsets[: out.starts[-1] + 1].copy(), out.starts, out.depths)


@helper
def _escaped(text: U8, place: int, stop: int) -> int:
    """The number that a \\u escape at this place spells, or a negative one."""
    if place + 6 > stop or text[at(place)] != _BACKSLASH or text[at(place + 1)] != _U:
        return -1
    unit = 0
    for index in range(place + 2, place + 6):
        digit, letter = wide(text[at(index)]) - _ZERO, (wide(text[at(index)]) | 32) - _A
        unit = unit << 4 | (digit if is_within(digit, 10) else letter + 10 if is_within(letter, 6) else -1)
    return unit


@helper
def _copy_string(text: U8, place: int, stop: int, data: OutU8, size: int) -> tuple[int, int, int]:
    """From after the opening quote. Returns the place and the size after it, and its code points or -1."""
    points = 0
    while place < stop:
        byte = wide(text[at(place)])
        if byte == _QUOTE:
            return place + 1, size, points
        if byte == _BACKSLASH:
            point, length = _escaped(text, place, stop), 6
            if point >> 11 == 0xD800 >> 11:
                low = _escaped(text, place + 6, stop) - 0xDC00
                is_pair = point < 0xDC00 and is_within(low, 0x400)
                point, length = 0x10000 + (point - 0xD800 << 10) + low if is_pair else -1, 12
            elif point < 0 and place + 1 < stop:
                point, length = wide(text[at(place + 1)]), 2
                point = -1 if point != _QUOTE and point != _BACKSLASH and point != _SLASH else point
            if point < _SPACE:
                break
            place, size, points = place + length, put_point(data, size, point), points + 1
        elif byte < _SPACE:
            break
        elif byte < 0x80:
            data[at(size)] = byte
            place, size, points = place + 1, size + 1, points + 1
        else:
            point, length = point_at(text, place)
            if not point:
                break
            # Most such letters have two bytes, and copying is quicker than encoding.
            data[at(size)], data[at(size + 1)] = byte, text[at(place + 1)]
            if length > 2:
                put_point(data, size, point)
            place, size, points = place + length, size + length, points + 1
    return place, size, -1


@helper
def _copy_letters(text: U8, place: int, stop: int, data: OutU8, size: int) -> tuple[int, int]:
    """The usual run of cells, `"A", "B", `, from after a quote. It ends after the quote of the first other cell."""
    while place + 4 < stop and text[at(place + 1)] == _QUOTE and text[at(place + 2)] == _COMMA:
        quote = place + 4 if text[at(place + 3)] == _SPACE else place + 3
        if text[at(quote)] != _QUOTE or not is_within((wide(text[at(place)]) | 32) - _A, 26):
            break
        data[at(size)], size, place = text[at(place)], size + 1, quote + 1
    return place, size


@kernel
def _unpack(text: U8, starts: I64, stops: I64, out: _Out) -> None:
    """An array of cells becomes one text. Any other value gives no texts, and its depth stays 0."""
    size = count = 0
    for index in range(len(starts)):
        place, stop = starts[index], stops[index]
        # The strings of one value must all lie at one depth.
        depth, strings_depth, last = 0, 0, _SEPARATOR
        while place < stop:
            byte = text[at(place)]
            place += 1
            if byte == _QUOTE and last != _VALUE and depth > 0 and strings_depth | depth == depth:
                if depth == 2:
                    place, size = _copy_letters(text, place, stop, out.data, size)
                first, strings_depth, last = size, depth, _VALUE
                place, size, points = _copy_string(text, place, stop, out.data, size)
                if points < 0 or (depth == 2 and points > 1):
                    break
                if depth == 1:
                    out.data[at(size)], out.offsets[at(count + 1)] = 0, size + 1
                    size, count = size + 1, count + 1
                elif points == 0 or out.data[at(first)] == _SPACE:
                    out.data[at(first)], size = HOLE_BYTE, first + 1
            elif byte == _COMMA and last == _VALUE:
                last = _SEPARATOR
            elif is_blank(wide(byte)):
                continue
            elif byte == _OPEN and last != _VALUE and depth < 2 and strings_depth != 1:
                strings_depth, depth, last = 2 * depth, depth + 1, _OPENING
            elif byte == _CLOSE and last != _SEPARATOR:
                depth, last = depth - 1, _VALUE
                if depth == 0:
                    out.depths[index] = max(1, strings_depth) if place == stop else 0
                    break
                out.data[at(size)], out.offsets[at(count + 1)] = 0, size + 1
                size, count = size + 1, count + 1
            elif byte == _N and last != _VALUE and depth == 2 and place + 3 <= stop:
                if text[at(place)] != _U or text[at(place + 1)] != _L or text[at(place + 2)] != _L:
                    break
                out.data[at(size)], size, place, last = HOLE_BYTE, size + 1, place + 3, _VALUE
            else:
                break
        if not out.depths[index]:
            count = out.starts[index]
            size = out.offsets[at(count)]
        out.starts[index + 1] = count
