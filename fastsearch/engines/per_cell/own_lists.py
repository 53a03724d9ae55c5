"""Straight words when each small puzzle has its own list, where building a trie would cost more than searching.

Thirty-two words at a time get a bit each. For each of the first four letters, a plane holds the words that a
cell could give that letter to; four planes, shifted along a direction and ANDed, leave the words to verify.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fastsearch.engines.grids import Shapes
from fastsearch.engines.scanning import FULL, raw_hit, scan_cells, scratch
from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, bit_of, flagged, is_within, lowest_bit, rounded_up, wide, without_lowest_bit
from fastsearch.kernels.steps import down_of, owner, right_of
from fastsearch.packed.batch import Batch
from fastsearch.packed.hits import Collector
from fastsearch.packed.lexicon import Lexicon
from fastsearch.packed.spelling import Spelling
from fastsearch.puzzle.rules import Rules
from fastsearch.support.arrays import I64, U8, U16, OutI64, OutU8, OutU32, sizes_of

_MOST_CELLS = 1 << 14
_MOST_WORDS = 1024
_PLANES, _GROUP, _WHOLE_GROUP = 4, 32, 0xFFFFFFFF


class _Lists(NamedTuple):
    words: Spelling
    wanted: U8
    starts: I64


class _Work(NamedTuple):
    # For each symbol and plane, the words that have it there. A last row holds the words that end before each plane.
    givers: OutU32
    planes: OutU32
    flags: OutU8


def suits(batch: Batch, lexicon: Lexicon, rules: Rules) -> bool:
    if lexicon.shared or rules.bends or rules.wildcard or rules.wrap != "none" or batch.cells.dtype != np.uint8:
        return False
    is_small = sizes_of(batch.starts).max() <= _MOST_CELLS and lexicon.most_entries <= _MOST_WORDS
    return bool(is_small) and not lexicon.has_long_cells(batch)


def search(batch: Batch, lexicon: Lexicon, rules: Rules, collector: Collector) -> None:
    largest = int(sizes_of(batch.starts).max()) + 64
    plane_size = largest + 2 * _margin(int(batch.columns.max()))
    givers = np.zeros(_PLANES * (len(lexicon.alphabet) + 2), np.uint32)
    work = _Work(givers, scratch("planes", _PLANES * plane_size, np.uint32), scratch("flags", largest, np.uint8))
    symbol_of, shapes = lexicon.spell_cells(batch).symbols, Shapes.of(batch)
    lists = _Lists(lexicon.spelling, lexicon.wanted, lexicon.starts)

    def fill(low: int, high: int, out: I64) -> int:
        return match_planes(batch.cells, symbol_of, shapes, rules.direction_mask, low, high, lists, work, out)

    scan_cells(shapes, lexicon, fill, collector, 1)


@helper
def _margin(width: int) -> int:
    """How far the last plane is shifted along a diagonal."""
    return (_PLANES - 1) * (width + 1)


@helper
def _toggle(lists: _Lists, first: int, last: int, givers: OutU32) -> None:
    """Enter a group's words in the table, or, done again, take them out."""
    ended = len(givers) // _PLANES - 1
    for word in range(first, last):
        start, length = lists.words.offsets[at(word)], wide(lists.words.lengths[at(word)])
        bit = wide(lists.wanted[at(word)]) << word - first
        for plane in range(_PLANES):
            symbol = wide(lists.words.symbols[at(start + min(plane, length))])
            givers[at(_PLANES * (symbol if plane < length else ended) + plane)] ^= bit


@helper
def _fill_planes(grid: U8, symbol_of: U16, givers: OutU32, margin: int, planes: OutU32) -> None:
    size, ended = len(planes) // _PLANES, givers[len(givers) - _PLANES :]
    first, second = planes[margin:], planes[size + margin :]
    third, fourth = planes[2 * size + margin :], planes[3 * size + margin :]
    ended_1, ended_2, ended_3 = ended[1], ended[2], ended[3]
    for plane in range(1, _PLANES):
        before, after, value = (
            planes[plane * size :],
            planes[plane * size + margin + len(grid) :],
            ended[plane],
        )
        for index in range(margin):
            before[index] = value
        for index in range(margin):
            after[index] = value
    for index in range(len(grid)):
        row = _PLANES * symbol_of[grid[index]]
        first[index], second[index] = givers[at(row)], givers[at(row + 1)] | ended_1
        third[index], fourth[index] = givers[at(row + 2)] | ended_2, givers[at(row + 3)] | ended_3


@helper
def _spells(grid: U8, symbol_of: U16, cell: int, step: int, letters: U16) -> bool:
    if not is_within(cell + (len(letters) - 1) * step, len(grid)):
        return False
    for index in range(1, len(letters)):  # noqa: SIM110
        if symbol_of[grid[at(cell + index * step)]] != letters[index]:
            return False
    return True


@kernel
def match_planes(
    cells: U8,
    symbol_of: U16,
    shapes: Shapes,
    directions: int,
    low: int,
    high: int,
    lists: _Lists,
    work: _Work,
    out: OutI64,
) -> int:
    """The raw hits that start from `low` up to `high`."""
    givers, planes, flags = work
    count, size = 0, len(planes) // _PLANES
    for puzzle in range(owner(shapes.starts, low), owner(shapes.starts, high - 1) + 1):
        floor, width = shapes.starts[at(puzzle)], wide(shapes.columns[at(puzzle)])
        grid, margin = cells[floor : shapes.starts[at(puzzle + 1)]], _margin(width)
        for group in range(lists.starts[at(puzzle)], lists.starts[at(puzzle + 1)], _GROUP):
            group_end = min(group + _GROUP, lists.starts[at(puzzle + 1)])
            _toggle(lists, group, group_end, givers)
            _fill_planes(grid, symbol_of, givers, margin, planes)
            one_letter = wide(givers[len(givers) - _PLANES + 1])
            _toggle(lists, group, group_end, givers)
            for direction in range(8):
                # A word of one letter is reported once, as going east, whatever the directions.
                allowed = _WHOLE_GROUP & ~one_letter if bit_of(directions, direction) else 0
                allowed |= one_letter if direction == 0 else 0
                step = down_of(direction) * width + right_of(direction)
                first, second = planes[margin:], planes[size + margin + step :]
                third, fourth = planes[2 * size + margin + 2 * step :], planes[3 * size + margin + 3 * step :]
                mask = np.uint32(allowed)
                # Whole vectors only: the cells past the grid are dropped below.
                for index in range(rounded_up(len(grid), 32)):
                    flags[index] = np.uint32(first[index] & second[index] & third[index] & fourth[index] & mask) != 0
                for block in range(0, len(grid), 64):
                    passed = flagged(flags, block, 1)
                    while passed:
                        cell, passed = block + lowest_bit(passed), without_lowest_bit(passed)
                        if cell >= len(grid) or not low <= floor + cell < high:
                            continue
                        if count + _GROUP > len(out):
                            return FULL
                        here = at(cell)
                        words = allowed & first[here] & second[here] & third[here] & fourth[here]
                        while words:
                            word, words = group + lowest_bit(words), without_lowest_bit(words)
                            start = lists.words.offsets[at(word)]
                            letters = lists.words.symbols[start : start + lists.words.lengths[at(word)]]
                            out[at(count)] = raw_hit(word, floor + cell, direction)
                            count += _spells(grid, symbol_of, cell, step, letters)
    return count
