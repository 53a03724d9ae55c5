"""Thirty-two bytes as one value in a kernel, for the processor's vector instructions."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np

from fastsearch.kernels.marks import operation
from fastsearch.support.arrays import U8, U16, U32, OutU16

Lanes: TypeAlias = list[int]
LANES = 32
# The order in which AVX2 interleaves two vectors at no extra cost.
HASH_ORDER = [*range(8), *range(16, 24), *range(8, 16), *range(24, 32)]
FIRST_FACTOR, SECOND_FACTOR = -25033, 28411


def hash_of(a: Any, b: Any, c: Any, d: Any, shift: int) -> Any:
    """Sixteen bits, less `shift`, from four bytes or four arrays of them."""
    return ((a | b << 8) * FIRST_FACTOR + (c | d << 8) * SECOND_FACTOR & 0xFFFF) >> shift


@operation
def load(array: U8, index: int) -> Lanes:
    return list(array[index : index + LANES])


@operation
def both(one: Lanes, other: Lanes) -> Lanes:
    return list(map(int.__and__, one, other))


@operation
def either(one: Lanes, other: Lanes) -> Lanes:
    return list(map(int.__or__, one, other))


@operation
def blended(one: Lanes, other: Lanes, takes_other: Lanes) -> Lanes:
    """`other` in the lanes whose top bit is set in `takes_other`, and `one` in the rest."""
    return [(other if takes_other[lane] > 127 else one)[lane] for lane in range(LANES)]


@operation
def zeros(values: Lanes) -> int:
    """A bit for each lane that is zero."""
    return sum((value == 0) << lane for lane, value in enumerate(values))


@operation
def shuffled(table: Lanes, places: Lanes) -> Lanes:
    """The low four bits of each place, which is below 128, pick from a table of 16 that is given twice."""
    return [table[place & 15] for place in places]


@operation
def store_hashes(target: OutU16, index: int, a: Lanes, b: Lanes, c: Lanes, d: Lanes, shift: int) -> None:
    """For each lane, what `hash_of` gives. They are stored in the order that `gathered` expects."""
    for slot, lane in enumerate(HASH_ORDER, index):
        target[slot] = hash_of(a[lane], b[lane], c[lane], d[lane], shift)


@operation
def gathered(table: U32, hashes: U16, index: int) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """Each of the four bytes of `table` at the 32 hashes that were stored from `index` on."""
    items = np.array([table[hashes[index + HASH_ORDER.index(lane)]] for lane in range(LANES)], np.uint32).tobytes()
    return list(items[0::4]), list(items[1::4]), list(items[2::4]), list(items[3::4])
