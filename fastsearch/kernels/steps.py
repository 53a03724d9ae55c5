"""Helpers that several kernels share: steps across a grid and down a trie."""

from __future__ import annotations

from fastsearch.kernels.bits import at, popcount, wide
from fastsearch.kernels.marks import helper
from fastsearch.puzzle.geometry import STEPS
from fastsearch.support.arrays import I32, I64, U16

_DOWN = sum((down + 1) << 2 * code for code, (down, _) in enumerate(STEPS))
_RIGHT = sum((right + 1) << 2 * code for code, (_, right) in enumerate(STEPS))

# Symbols below this have a bit in a trie node's mask.
MASKED_SYMBOLS = 63
# What a kernel returns when its hits do not fit in the buffer.
FULL = -1
RAW_START_SHIFT, RAW_WORD_SHIFT = 3, 34


@helper
def raw_hit(word: int, start: int, direction: int) -> int:
    """A match along the batch's cells taken as one tall grid. It may yet cross an edge."""
    return word << RAW_WORD_SHIFT | start << RAW_START_SHIFT | direction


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


@helper
def child(masks: I64, children: I32, labels: U16, node: int, symbol: int) -> int:
    """The trie node that a symbol leads to, or 0."""
    if symbol < MASKED_SYMBOLS:
        mask = masks[at(node)]
        found: int = children[at(node)] + popcount(mask & ((1 << symbol) - 1))
        return found if mask >> symbol & 1 else 0
    low, high = wide(children[at(node)]), wide(children[at(node + 1)])
    while low < high:
        middle: int = (low + high) >> 1
        if labels[at(middle)] == symbol:
            return middle
        if labels[at(middle)] < symbol:
            low = middle + 1
        else:
            high = middle
    return 0


@helper
def descend(masks: I64, children: I32, labels: U16, node: int, symbols: U16, offsets: I64, code: int) -> int:
    """The trie node that all the letters of a cell lead to, or 0."""
    for index in range(offsets[at(code)], offsets[at(code + 1)]):
        node = child(masks, children, labels, node, wide(symbols[at(index)]))
        if node == 0:
            break
    return node
