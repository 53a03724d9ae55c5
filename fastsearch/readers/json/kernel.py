"""The fast path for JSON: arrays of plain strings become packed texts, without an object for each string."""

from __future__ import annotations

import numpy as np

from fastsearch.kernels import kernel
from fastsearch.kernels.bits import at
from fastsearch.packed.batch import WordLists
from fastsearch.support.arrays import U8, OutI64, OutU8
from fastsearch.support.texts import Texts

_BYTE_SECONDS = 2e-8
_QUOTE, _BACKSLASH, _OPEN, _CLOSE, _COMMA, _SPACE = b'"\\[], '


def packed_strings(arrays: bytes, count: int) -> WordLists | None:
    """`arrays` is valid JSON values end to end. None unless each is an array of strings without escapes."""
    if not _unpack.pays(len(arrays) * _BYTE_SECONDS):
        return None
    data, starts = np.empty(len(arrays), np.uint8), np.zeros(count + 1, np.int64)
    offsets = np.zeros(len(arrays) // 2 + 1, np.int64)
    if _unpack(np.frombuffer(arrays, np.uint8), data, offsets, starts) != count:
        return None
    offsets = offsets[: starts[-1] + 1].copy()
    return WordLists(Texts(data[: offsets[-1]].tobytes(), offsets), starts)


@kernel
def _unpack(text: U8, data: OutU8, offsets: OutI64, starts: OutI64) -> int:
    """Returns the number of arrays, or -1."""
    place = size = strings = arrays = 0
    is_inside = False
    while place < len(text):
        byte = text[at(place)]
        place += 1
        if byte == _QUOTE and is_inside:
            while place < len(text) and text[at(place)] != _QUOTE:
                if text[at(place)] == _BACKSLASH or text[at(place)] < _SPACE:
                    return -1
                data[at(size)] = text[at(place)]
                place, size = place + 1, size + 1
            data[at(size)], offsets[at(strings + 1)] = 0, size + 1
            place, size, strings = place + 1, size + 1, strings + 1
        elif byte == _OPEN and not is_inside and arrays + 1 < len(starts):
            is_inside = True
        elif byte == _CLOSE and is_inside:
            is_inside, arrays = False, arrays + 1
            starts[at(arrays)] = strings
        elif byte != _COMMA and byte > _SPACE:
            return -1
    return arrays
