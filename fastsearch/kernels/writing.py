"""Writing text into a buffer that has room to spare. Each helper returns the new end."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fastsearch.kernels.bits import at, copy_16, wide
from fastsearch.kernels.marks import helper
from fastsearch.support.arrays import I32, I64, U8, OutU8

_ZERO, _COMMA, _OPEN, _CLOSE = b"0,[]"
PHRASE_ROOM = 32


def phrases(*texts: str) -> U8:
    """Fixed texts for `put_phrase`: each has a slot, whose last byte is its length."""
    slots = (text.encode().ljust(PHRASE_ROOM - 1, b"\0") + bytes([len(text)]) for text in texts)
    return np.frombuffer(b"".join(slots), np.uint8)


class PaddedTexts(NamedTuple):
    """`Texts`, with room after the last for a copy that reads past its end."""

    data: U8
    offsets: I64


class Ids(NamedTuple):
    """A text for each puzzle and no numbers, or one prefix and a number for each."""

    texts: PaddedTexts
    numbers: I64


@helper
def put_byte(out: OutU8, end: int, byte: int) -> int:
    out[at(end)] = byte
    return end + 1


@helper
def put_phrase(out: OutU8, end: int, table: U8, phrase: int) -> int:
    start = phrase * PHRASE_ROOM
    length = wide(table[at(start + PHRASE_ROOM - 1)])
    copy_16(out, end, table, start)
    if length > 16:
        copy_16(out, end + 16, table, start + 16)
    return end + length


@helper
def put_text(out: OutU8, end: int, texts: PaddedTexts, index: int) -> int:
    start = texts.offsets[at(index)]
    length: int = texts.offsets[at(index + 1)] - start - 1
    copied = 0
    while copied < length:
        copy_16(out, end + copied, texts.data, start + copied)
        copied += 16
    return end + length


@helper
def _tenth(value: int) -> int:
    """Unsigned, since a signed division takes extra steps to round down."""
    return wide(at(value) // at(10))


@helper
def put_number(out: OutU8, end: int, value: int) -> int:
    if value < 100:
        # One digit or two is a toss-up for a row or a column, so it is settled without a branch.
        tens, is_long = _tenth(value), value >= 10
        out[at(end)] = _ZERO + tens
        out[at(end + is_long)] = _ZERO + value - 10 * tens
        return end + 1 + is_long
    rest, digits = value, 0
    while rest:
        rest, digits = _tenth(rest), digits + 1
    place = end + digits
    while place > end:
        rest, place = _tenth(value), place - 1
        out[at(place)] = _ZERO + value - 10 * rest
        value = rest
    return end + digits


@helper
def put_id(out: OutU8, end: int, ids: Ids, puzzle: int) -> int:
    end = put_text(out, end, ids.texts, 0 if len(ids.numbers) else puzzle)
    return put_number(out, end, ids.numbers[at(puzzle)]) if len(ids.numbers) else end


@helper
def put_path(out: OutU8, end: int, cells: I32, width: int, base: int) -> int:
    for index in range(len(cells)):
        end = put_byte(out, put_byte(out, end, _COMMA if index else _OPEN), _OPEN)
        end = put_byte(out, put_number(out, end, cells[index] // width + base), _COMMA)
        end = put_byte(out, put_number(out, end, cells[index] % width + base), _CLOSE)
    return put_byte(out, end, _CLOSE)
