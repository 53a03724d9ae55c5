"""UTF-8 inside kernels, which cannot call a codec."""

from __future__ import annotations

from fastsearch.kernels import helper
from fastsearch.kernels.bits import at, is_within, wide
from fastsearch.support.arrays import U8, OutU8


@helper
def _is_continuation(text: U8, place: int) -> bool:
    return wide(text[at(place)]) >> 6 == 2


@helper
def point_at(text: U8, place: int) -> tuple[int, int]:
    """A code point and its bytes. Damaged UTF-8 gives zero. Some ASCII byte must come before the text ends."""
    point = wide(text[at(place)])
    if point < 0x80:
        return point, 1
    if 0xC2 <= point < 0xE0 and _is_continuation(text, place + 1):
        return (point & 31) << 6 | wide(text[at(place + 1)]) & 63, 2
    size = 3 if point >> 4 == 14 else 4 if point >> 3 == 30 else 0
    point, index = point & 0x7F >> size, 1
    while index < size and _is_continuation(text, place + index):
        point, index = point << 6 | wide(text[at(place + index)]) & 63, index + 1
    is_sound = index == size and (0x800 if size == 3 else 0x10000) <= point < 0x110000
    return (point if is_sound and not is_within(point - 0xD800, 0x800) else 0), index


@helper
def put_point(data: OutU8, size: int, point: int) -> int:
    """Returns the size after it."""
    following = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000)
    data[at(size)] = point >> 6 * following | (0xFF80 >> following & 0xFF if following else 0)
    for index in range(following):
        data[at(size + following - index)] = 0x80 | point >> 6 * index & 0x3F
    return size + following + 1
