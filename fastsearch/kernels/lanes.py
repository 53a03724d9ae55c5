"""Thirty-two bytes as one value in a kernel, for the processor's vector instructions."""

from __future__ import annotations

from typing import TypeAlias

from fastsearch.kernels.marks import helper, operation
from fastsearch.support.arrays import U8, U16, OutU16

Lanes: TypeAlias = list[int]
LANES = 32
# The order in which AVX2 interleaves two vectors at no extra cost.
HASH_ORDER = [*range(8), *range(16, 24), *range(8, 16), *range(24, 32)]
FIRST_FACTOR, SECOND_FACTOR = -25033, 28411


@operation
def load(array: U8, index: int) -> Lanes:
    return list(array[index : index + LANES])


@operation
def low_five_bits(values: Lanes) -> Lanes:
    return [value & 31 for value in values]


@operation
def both(one: Lanes, other: Lanes) -> Lanes:
    return list(map(int.__and__, one, other))


@operation
def not_zero(values: Lanes) -> int:
    """A bit for each lane."""
    return sum(bool(value) << lane for lane, value in enumerate(values))


@operation
def shuffled(table: Lanes, places: Lanes) -> Lanes:
    """Each lane of `places`, which is below 32, picks a lane of `table`."""
    return [table[place] for place in places]


@helper
def hash_of(a: int, b: int, c: int, d: int, shift: int) -> int:
    return ((a | b << 8) * FIRST_FACTOR + (c | d << 8) * SECOND_FACTOR & 0xFFFF) >> shift


@operation
def store_hashes(target: OutU16, index: int, a: Lanes, b: Lanes, c: Lanes, d: Lanes, shift: int) -> None:
    """For each lane, what `hash_of` gives. They are stored in the order that `gathered` expects."""
    for slot, lane in enumerate(HASH_ORDER, index):
        target[slot] = hash_of(a[lane], b[lane], c[lane], d[lane], shift)


@operation
def gathered(table: U8, hashes: U16, index: int) -> Lanes:
    """The bytes of `table` at the 32 hashes that were stored from `index` on."""
    return [table[hashes[index + HASH_ORDER.index(lane)]] for lane in range(LANES)]
