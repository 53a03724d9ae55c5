"""Helpers that several kernels share: steps across a grid."""

from __future__ import annotations

from fastsearch.kernels.bits import at
from fastsearch.kernels.marks import helper
from fastsearch.puzzle.geometry import STEPS
from fastsearch.support.arrays import I64

_DOWN = sum((down + 1) << 2 * code for code, (down, _) in enumerate(STEPS))
_RIGHT = sum((right + 1) << 2 * code for code, (_, right) in enumerate(STEPS))


@helper
def axis_extent(axis: int, rows: int, columns: int) -> int:
    """The longest line along an axis. Axis `a` holds the directions `2a` and `2a + 1`."""
    return columns if axis == 0 else rows if axis == 1 else min(rows, columns)


@helper
def down_of(direction: int) -> int:
    return (_DOWN >> 2 * direction & 3) - 1


@helper
def right_of(direction: int) -> int:
    return (_RIGHT >> 2 * direction & 3) - 1


@helper
def moved(place: int, change: int, size: int, wraps: bool) -> int:
    """A row or column after a step, or -1 past the edge."""
    place += change
    if 0 <= place < size:
        return place
    if not wraps:
        return -1
    return 0 if place == size else size - 1


@helper
def owner(starts: I64, position: int) -> int:
    """The piece that holds a position, given where each piece starts."""
    low, high = 0, len(starts) - 1
    while high - low > 1:
        middle = (low + high) >> 1
        if starts[at(middle)] <= position:
            low = middle
        else:
            high = middle
    return low
