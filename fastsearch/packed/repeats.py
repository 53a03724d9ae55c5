"""Finds the entries of word lists that repeat an earlier one."""

from __future__ import annotations

from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, wide
from fastsearch.support.arrays import I64, U8, OutI32

_SHORT_LIST = 64


@helper
def _same(data: U8, offsets: I64, one: int, other: int) -> bool:
    start, other_start = offsets[at(one)], offsets[at(other)]
    for index in range(offsets[at(one + 1)] - start):
        if data[at(start + index)] != data[at(other_start + index)]:
            return False
    return True


@kernel
def find_first(data: U8, offsets: I64, list_starts: I64, slots: OutI32, first: OutI32) -> None:
    """One hash table serves every list: a slot that holds an entry of an earlier list counts as free."""
    mask = len(slots) - 1
    for number in range(len(list_starts) - 1):
        list_start = list_starts[number]
        is_long = list_starts[number + 1] - list_start > _SHORT_LIST
        for entry in range(list_start, list_starts[number + 1]):
            start, end = offsets[at(entry)], offsets[at(entry + 1)] - 1
            # In a short list, the length and three letters tell most words apart, with no loop to mispredict.
            digest = end - start << 24 | wide(data[at(start)]) << 16
            digest |= wide(data[at(start + end >> 1)]) << 8 | data[at(max(start, end - 1))]
            for index in range(start, end if is_long else start):
                digest = digest * 131 + data[at(index)]
            slot = digest * 0x1E3779B97F4A7C15 >> 36 & mask
            while slots[at(slot)] >= list_start and not _same(data, offsets, entry, wide(slots[at(slot)])):
                slot = slot + 1 & mask
            if slots[at(slot)] < list_start:
                slots[at(slot)] = entry
            first[at(entry)] = slots[at(slot)]
