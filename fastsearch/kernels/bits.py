"""Casts, bit tricks and block moves, by name."""

from __future__ import annotations

from typing import Any

from fastsearch.kernels.marks import helper, operation
from fastsearch.support.arrays import U8, Array, OutI64, OutU8


@operation
def at(index: int) -> int:
    """An index as an unsigned number, which spares numba's test for a negative one."""
    return index & (1 << 64) - 1


@operation
def wide(item: Any) -> int:
    """An item of an array as a signed 64-bit number.

    numba compiles a helper again for each narrower type, and makes a float of a signed number joined with an
    unsigned one.
    """
    return int(item)


@operation
def popcount(value: int) -> int:
    return at(value).bit_count()


@operation
def lowest_bit(value: int) -> int:
    """The place of the lowest set bit, or 64."""
    return (value & -value).bit_length() - 1 if value else 64


@operation
def flagged(array: Array, index: int, flag: int) -> int:
    """One bit for each item in the 64 bytes from `index` on: whether it has a bit in common with `flag`."""
    return sum(bool(array[index + lane] & flag) << lane for lane in range(64 // array.itemsize))


@operation
def bytes_between(text: U8, index: int, low: int, high: int) -> int:
    """One bit for each of the 32 bytes from `index` on: whether it is from `low` to `high`."""
    return sum((low <= byte <= high) << lane for lane, byte in enumerate(text[index : index + 32]))


@operation
def prefetch(array: Array, index: int) -> None:
    """Ask for an item to be brought into the cache, without waiting for it. Any index will do."""


@operation
def copy_16(target: OutU8, target_index: int, source: U8, source_index: int) -> None:
    """Copy 16 bytes in one move."""
    target[target_index : target_index + 16] = source[source_index : source_index + 16]


@operation
def copy_even_bytes(target: OutU8, target_index: int, source: U8, source_index: int, gap: int) -> int:
    """Copy the even bytes of 16. Returns one bit for each odd byte: whether it differs from `gap`."""
    target[target_index : target_index + 8] = source[source_index : source_index + 16 : 2]
    return sum(int(source[source_index + 2 * lane + 1] != gap) << lane for lane in range(8))


@helper
def low_bits(value: int, count: int) -> int:
    return value & (1 << count) - 1


@helper
def without_lowest_bit(value: int) -> int:
    return value & value - 1


@helper
def bit_of(value: int, place: int) -> int:
    return value >> place & 1


@helper
def kept_if(condition: int, value: int) -> int:
    """`value` if the condition is 1, and 0 if it is 0, without a branch."""
    return value & -condition


@helper
def rounded_up(value: int, power_of_two: int) -> int:
    return value + power_of_two - 1 & -power_of_two


@helper
def is_within(index: int, size: int) -> bool:
    """Whether `0 <= index < size`, in one comparison."""
    return at(index) < at(size)


@helper
def without(items: OutI64, gap: int) -> int:
    """Closes up the items that are not `gap`, and returns how many.

    Loads wait for a store whose place is not yet known, so a loop with work to do marks gaps and leaves them to this.
    """
    kept = 0
    for index in range(len(items)):
        item = items[index]
        items[at(kept)] = item
        kept += item != gap
    return kept
