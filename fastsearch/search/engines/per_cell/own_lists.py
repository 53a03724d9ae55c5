"""Straight words when each small puzzle has its own list, where building a trie would cost more than searching.

Thirty-two words at a time get a bit each. For each of the first four letters, a plane holds the words that a
cell could give that letter to; four planes, shifted along a direction and ANDed, leave the words to verify.
"""

from __future__ import annotations

import numpy as np

from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, flagged, lowest_bit, wide
from fastsearch.kernels.steps import FULL, down_of, owner, raw_hit, right_of
from fastsearch.packed.batch import Batch
from fastsearch.packed.hits import Collector
from fastsearch.packed.lexicon import Lexicon
from fastsearch.puzzle.rules import Rules
from fastsearch.search.engines.scanning import placer, scan, scratch
from fastsearch.support.arrays import I32, I64, U8, U16, OutI64, OutU8, OutU32

_MOST_CELLS = 1 << 16
_MOST_WORDS = 1024
_PLANES = 4


def suits(batch: Batch, lexicon: Lexicon) -> bool:
    return bool(np.diff(batch.starts).max() <= _MOST_CELLS and np.diff(lexicon.starts).max() <= _MOST_WORDS)


def search(batch: Batch, lexicon: Lexicon, rules: Rules, collector: Collector) -> None:
    largest = int(np.diff(batch.starts).max()) + 64
    plane_size = largest + 6 * (int(batch.columns.max()) + 1)
    grids = batch.cells, lexicon.spell_cells(batch).symbols, batch.starts, batch.columns, rules.direction_mask
    words = lexicon.spelling.symbols, lexicon.spelling.offsets, lexicon.wanted, lexicon.starts

    def fill(low: int, high: int, out: I64) -> int:
        # The row after the last symbol's holds the words that end before each plane.
        givers = np.zeros(_PLANES * (len(lexicon.alphabet) + 2), np.uint32)
        planes = scratch("planes", _PLANES * plane_size, np.uint32)[: _PLANES * plane_size]
        return scan_cells(*grids, low, high, *words, givers, planes, scratch("flags", largest, np.uint8), out)

    scan(len(batch.cells), lexicon.longest, fill, placer(batch, lexicon, collector), 1)


@helper
def _toggle(symbols: U16, offsets: I64, wanted: U8, first: int, last: int, givers: OutU32) -> None:
    """Enter a group's words in the table, or, done again, take them out."""
    ended = len(givers) // _PLANES - 1
    for word in range(first, last):
        start = offsets[at(word)]
        length, bit = offsets[at(word + 1)] - start - 1, wide(wanted[at(word)]) << word - first
        for plane in range(_PLANES):
            symbol = wide(symbols[at(start + min(plane, length))])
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
    if at(cell + (len(letters) - 1) * step) >= at(len(grid)):
        return False
    for index in range(1, len(letters)):  # noqa: SIM110
        if symbol_of[grid[at(cell + index * step)]] != letters[index]:
            return False
    return True


@kernel
def scan_cells(
    cells: U8,
    symbol_of: U16,
    starts: I64,
    columns: I32,
    directions: int,
    low: int,
    high: int,
    symbols: U16,
    offsets: I64,
    wanted: U8,
    list_starts: I64,
    givers: OutU32,
    planes: OutU32,
    flags: OutU8,
    out: OutI64,
) -> int:
    """The raw hits that start from `low` up to `high`."""
    count, size = 0, len(planes) // _PLANES
    for puzzle in range(owner(starts, low), owner(starts, high - 1) + 1):
        floor, width = starts[at(puzzle)], wide(columns[at(puzzle)])
        grid, margin = cells[floor : starts[at(puzzle + 1)]], 3 * (width + 1)
        for group in range(list_starts[at(puzzle)], list_starts[at(puzzle + 1)], 32):
            group_end = min(group + 32, list_starts[at(puzzle + 1)])
            _toggle(symbols, offsets, wanted, group, group_end, givers)
            _fill_planes(grid, symbol_of, givers, margin, planes)
            one_letter = wide(givers[len(givers) - _PLANES + 1])
            _toggle(symbols, offsets, wanted, group, group_end, givers)
            for direction in range(8):
                # A word of one letter is reported once, as going east, whatever the directions.
                allowed = 0xFFFFFFFF & ~one_letter if directions >> direction & 1 else 0
                allowed |= one_letter if direction == 0 else 0
                step = down_of(direction) * width + right_of(direction)
                first, second = planes[margin:], planes[size + margin + step :]
                third, fourth = planes[2 * size + margin + 2 * step :], planes[3 * size + margin + 3 * step :]
                mask = np.uint32(allowed)
                # Whole vectors only: the cells past the grid are dropped below.
                for index in range(len(grid) + 31 & ~31):
                    flags[index] = np.uint32(first[index] & second[index] & third[index] & fourth[index] & mask) != 0
                for block in range(0, len(grid), 64):
                    passed = flagged(flags, block, 1)
                    while passed:
                        cell = block + lowest_bit(passed)
                        passed &= passed - 1
                        if cell >= len(grid) or not low <= floor + cell < high:
                            continue
                        if count + 32 > len(out):
                            return FULL
                        here = at(cell)
                        words = allowed & first[here] & second[here] & third[here] & fourth[here]
                        while words:
                            word = group + lowest_bit(words)
                            words &= words - 1
                            letters = symbols[offsets[at(word)] : offsets[at(word + 1)] - 1]
                            out[at(count)] = raw_hit(word, floor + cell, direction)
                            count += _spells(grid, symbol_of, cell, step, letters)
    return count
