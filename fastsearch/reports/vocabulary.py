"""Numbers the different words of a whole run, without a Python object for each entry of each list."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, low_bits, wide
from fastsearch.support.arrays import I32, I64, U8, OutI32, OutI64, OutU8, offsets_of, ranges, with_room
from fastsearch.support.texts import Texts

_ENTRY_SECONDS = 4e-6
_FREE = -1


class _Table(NamedTuple):
    """A hash table whose slots hold words' numbers, and the words end to end."""

    slots: OutI32
    data: OutU8
    offsets: OutI64


class Vocabulary:
    def __init__(self) -> None:
        self._table = _Table(np.empty(0, np.int32), np.empty(0, np.uint8), np.zeros(1, np.int64))
        self._size = 0

    def __len__(self) -> int:
        return self._size

    def numbers(self, words: Texts, entries: I64) -> I32:
        """A number for each of these entries. A new word gets the next one."""
        slots, data, offsets = self._table
        known, most = self._size, self._size + len(entries)
        data, offsets = with_room(data, offsets[known] + len(words.data)), with_room(offsets, most + 1)
        self._table = _Table(slots, data, offsets)
        if 2 * most > len(slots):
            self._table, self._size = _Table(np.full(2 << most.bit_length(), _FREE, np.int32), data, offsets), 0
            # Each known word is written again where it lies.
            self._enter(data, offsets, np.arange(known))
        return self._enter(words.array, words.offsets, entries)

    def take(self, numbers: I64) -> Texts:
        _, data, offsets = self._table
        lengths = offsets[numbers + 1] - offsets[numbers]
        return Texts(data[ranges(offsets[numbers], lengths)].tobytes(), offsets_of(lengths))

    def _enter(self, data: U8, offsets: I64, entries: I64) -> I32:
        numbers = np.empty(len(entries), np.int32)
        enter = _number_words.chosen(len(entries) * _ENTRY_SECONDS)
        self._size = enter(data, offsets, entries, self._table, self._size, numbers)
        return numbers


@helper
def _is_word(table: _Table, number: int, data: U8, start: int, stop: int) -> bool:
    """Both end in a zero, so the shorter differs before it ends."""
    shift = table.offsets[at(number)] - start
    while start < stop and data[at(start)] == table.data[at(start + shift)]:
        start += 1
    return start == stop


@kernel
def _number_words(data: U8, offsets: I64, entries: I64, table: _Table, size: int, numbers: OutI32) -> int:
    mask = len(table.slots) - 1
    for index in range(len(entries)):
        start, stop, digest = offsets[at(entries[index])], offsets[at(entries[index] + 1)], 0
        for place in range(start, stop):
            digest = low_bits(digest * 131 + data[at(place)], 62)
        slot = digest * 0x1E3779B97F4A7C15 >> 32 & mask
        while table.slots[at(slot)] != _FREE and not _is_word(table, wide(table.slots[at(slot)]), data, start, stop):
            slot = slot + 1 & mask
        if table.slots[at(slot)] == _FREE:
            shift = table.offsets[at(size)] - start
            for place in range(start, stop):
                table.data[at(place + shift)] = data[at(place)]
            table.slots[at(slot)], table.offsets[at(size + 1)] = size, stop + shift
            size += 1
        numbers[index] = table.slots[at(slot)]
    return size
