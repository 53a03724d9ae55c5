"""Straight words when each small puzzle has its own list, where building a trie would cost more than searching.

Thirty-two words at a time get a bit each. For each of the first four letters, a plane holds the words that a
cell could give that letter to; four planes, shifted along a direction and ANDed, leave the words to verify.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fastsearch.engines.base import add_one_cell_words
from fastsearch.engines.grids import Moves, Shapes, quotient
from fastsearch.engines.per_cell.tape import distinct_by_size
from fastsearch.engines.scanning import FULL, LETTERS_IN_A_CALL, filled, scratch
from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import (
    at,
    bit_of,
    flagged,
    is_within,
    lowest_bit,
    popcount,
    rounded_up,
    wide,
    without_lowest_bit,
)
from fastsearch.kernels.steps import down_of, moved, owner, right_of
from fastsearch.packed.batch import Batch
from fastsearch.packed.hits import Collector, HitLayout, hit_of
from fastsearch.packed.lexicon import Lexicon
from fastsearch.packed.spelling import Spelling
from fastsearch.puzzle.rules import Rules
from fastsearch.support.arrays import I64, U8, U16, OutI64, OutU8, OutU32, sizes_of

_MOST_CELLS = 1 << 14
_MOST_WORDS = 1024
_PLANES, _GROUP, _WHOLE_GROUP = 4, 32, 0xFFFFFFFF
# A grid that wraps repeats so many rows or columns on each side.
_REACH = _PLANES - 1


class _Grids(NamedTuple):
    codes: U8
    shapes: Shapes
    # The symbols of each code, and the first of them.
    cells: Spelling
    initials: U16
    moves: Moves
    # The directions that differ, by the rows and columns up to three.
    directions: I64


class _Lists(NamedTuple):
    words: Spelling
    wanted: U8
    starts: I64


class _Work(NamedTuple):
    # For each symbol and plane, the words that have it there. A last row holds the words that end before each plane.
    givers: OutU32
    # One more plane marks the cells of several letters. Those after such a cell are out of step, and rule nothing out.
    planes: OutU32
    flags: OutU8
    padded: OutU8
    # The cells and directions that pass.
    starts: OutI64


def suits(batch: Batch, lexicon: Lexicon, rules: Rules) -> bool:
    if lexicon.shared or rules.bends or rules.wildcard or batch.cells.dtype != np.uint8:
        return False
    return bool(sizes_of(batch.starts).max() <= _MOST_CELLS and lexicon.most_entries <= _MOST_WORDS)


def search(batch: Batch, lexicon: Lexicon, rules: Rules, collector: Collector) -> None:
    add_one_cell_words(batch, lexicon, collector)
    largest = int(((batch.rows + 2 * _REACH) * (batch.columns + 2 * _REACH)).max()) + 64
    plane_size = largest + 2 * _margin(int(batch.columns.max()) + 2 * _REACH)
    work = _Work(
        np.zeros(_PLANES * (len(lexicon.alphabet) + 2), np.uint32),
        scratch("planes", (_PLANES + 1) * plane_size, np.uint32),
        scratch("flags", largest, np.uint8),
        scratch("padded", largest, np.uint8),
        scratch("starts", 8 * largest + 2, np.int64),
    )
    work.planes[_PLANES * plane_size :] = 0
    cells, directions = lexicon.spell_cells(batch), distinct_by_size(rules).reshape(-1)
    grids = _Grids(batch.cells, Shapes.of(batch), cells, cells.symbols[cells.offsets[:-1]], Moves.of(rules), directions)
    lists = _Lists(lexicon.spelling, lexicon.wanted, lexicon.starts)

    def fill(low: int, high: int, out: I64) -> int:
        return match_planes(grids, low, high, lists, collector.layout, work, out)

    for hits in filled(0, len(batch.cells), LETTERS_IN_A_CALL // lexicon.longest, fill):
        collector.add(hits)


@helper
def _margin(width: int) -> int:
    """How far the last plane is shifted along a diagonal."""
    return _REACH * (width + 1)


@helper
def _padded(grid: U8, height: int, width: int, top: int, left: int, padded: OutU8) -> int:
    """Copy a grid with so many of its rows and columns repeated round it. Returns the cells."""
    size, row = 0, -top % height
    for _ in range(height + 2 * top):
        column = -left % width
        for _ in range(width + 2 * left):
            padded[at(size)], size = grid[at(row * width + column)], size + 1
            column = moved(column, 1, width, True)
        row = moved(row, 1, height, True)
    return size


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
def _fill_planes(grid: U8, initials: U16, givers: OutU32, margin: int, size: int, planes: OutU32) -> None:
    ended = givers[len(givers) - _PLANES :]
    first, second = planes[margin:], planes[size + margin :]
    third, fourth = planes[2 * size + margin :], planes[3 * size + margin :]
    ended_1, ended_2, ended_3 = ended[1], ended[2], ended[3]
    for plane in range(1, _PLANES):
        before, after, value = planes[plane * size :], planes[plane * size + margin + len(grid) :], ended[plane]
        for index in range(margin):
            before[index] = value
        for index in range(margin):
            after[index] = value
    for index in range(len(grid)):
        row = _PLANES * initials[grid[index]]
        first[index], second[index] = givers[at(row)], givers[at(row + 1)] | ended_1
        third[index], fourth[index] = givers[at(row + 2)] | ended_2, givers[at(row + 3)] | ended_3


@helper
def _spells(grid: U8, height: int, width: int, row: int, column: int, way: int, letters: U16, grids: _Grids) -> bool:
    """Whether two cells or more spell the word from here."""
    cells, moves, down, right = grids.cells, grids.moves, down_of(way), right_of(way)
    first = cell = row * width + column
    index = 0
    while True:
        code = grid[at(cell)]
        length = wide(cells.lengths[code])
        if grids.initials[code] != letters[at(index)] or index + length > len(letters):
            return False
        for further in range(1, length):
            if cells.symbols[at(cells.offsets[code] + further)] != letters[at(index + further)]:
                return False
        index += length
        if index == len(letters):
            return cell != first
        row, column = moved(row, down, height, moves.wraps_rows), moved(column, right, width, moves.wraps_columns)
        cell = row * width + column
        if row | column < 0 or cell == first:
            return False


@helper
def _spells_plainly(
    grid: U8, height: int, width: int, row: int, column: int, way: int, letters: U16, symbol_of: U16
) -> bool:
    """The same where nothing wraps, and each cell is one letter."""
    steps, down, right = len(letters) - 1, down_of(way), right_of(way)
    fits = (steps > 0) & is_within(row + steps * down, height) & is_within(column + steps * right, width)
    cell, step, wrong = row * width + column, down * width + right, 0
    for index in range(_PLANES, len(letters) * fits):
        wrong |= wide(symbol_of[grid[at(cell + index * step)]] ^ letters[index])
    return fits & (wrong == 0)


@helper
def _list_starts(passed: int, first: int, starts: OutI64, listed: int) -> int:
    """Appends a start for each bit. Writing two whether or not they are wanted spares a branch that would be missed."""
    end = listed + popcount(passed)
    while True:
        for ahead in range(2):
            starts[at(listed + ahead)], passed = first + 8 * lowest_bit(passed), without_lowest_bit(passed)
        if not passed:
            return end
        listed += 2


@helper
def _words_at(planes: OutU32, size: int, place: int, step: int) -> int:
    words = wide(planes[at(3 * size + place + 3 * step)])
    for plane in range(2, -1, -1):
        here = place + plane * step
        words = wide(planes[at(plane * size + here)]) & (wide(planes[at(4 * size + here)]) | words)
    return words


@kernel
def match_planes(grids: _Grids, low: int, high: int, lists: _Lists, layout: HitLayout, work: _Work, out: OutI64) -> int:
    """The hits that start from `low` up to `high`."""
    givers, planes, flags, padded, starts = work
    shapes, count, size = grids.shapes, 0, len(planes) // (_PLANES + 1)
    top, left = _REACH * grids.moves.wraps_rows, _REACH * grids.moves.wraps_columns
    has_long_cells = len(grids.cells.symbols) > len(grids.cells.lengths)
    for puzzle in range(owner(shapes.starts, low), owner(shapes.starts, high - 1) + 1):
        floor, height, width = (
            shapes.starts[at(puzzle)],
            wide(shapes.rows[at(puzzle)]),
            wide(shapes.columns[at(puzzle)]),
        )
        grid, pitch = grids.codes[floor : floor + height * width], width + 2 * left
        laid = padded[: _padded(grid, height, width, top, left, padded)] if height and top + left else grid
        margin, directions = _margin(pitch), grids.directions[at(4 * min(height, 3) + min(width, 3))]
        first, longs = planes[margin:], planes[4 * size + margin :]
        for index in range(len(laid) * has_long_cells):
            longs[index] = _WHOLE_GROUP * (grids.cells.lengths[laid[index]] > 1)
        own = lists.starts[at(puzzle)]
        for group in range(own, lists.starts[at(puzzle + 1)] if height else own, _GROUP):
            group_end = min(group + _GROUP, lists.starts[at(puzzle + 1)])
            _toggle(lists, group, group_end, givers)
            _fill_planes(laid, grids.initials, givers, margin, size, planes)
            _toggle(lists, group, group_end, givers)
            listed = 0
            for way in range(8):
                step, cells = down_of(way) * pitch + right_of(way), len(laid) * bit_of(directions, way)
                second, third = planes[size + margin + step :], planes[2 * size + margin + 2 * step :]
                fourth = planes[3 * size + margin + 3 * step :]
                longs_2, longs_3 = planes[4 * size + margin + step :], planes[4 * size + margin + 2 * step :]
                # Whole vectors only: the cells past the grid are dropped below.
                if has_long_cells:
                    for index in range(rounded_up(cells, 32)):
                        later = second[index] & (longs_2[index] | third[index] & (longs_3[index] | fourth[index]))
                        flags[index] = np.uint32(first[index] & (longs[index] | later)) != 0
                else:
                    for index in range(rounded_up(cells, 32)):
                        flags[index] = np.uint32(first[index] & second[index] & third[index] & fourth[index]) != 0
                for block in range(0, cells, 64):
                    listed = _list_starts(flagged(flags, block, 1), block << 3 | way, starts, listed)
            for candidate in starts[:listed]:
                cell, way = candidate >> 3, candidate & 7
                row, step = quotient(cell, pitch), down_of(way) * pitch + right_of(way)
                row, column = row - top, cell - row * pitch - left
                is_inside = is_within(row, height) & is_within(column, width)
                if not is_inside & is_within(floor + row * width + column - low, high - low):
                    continue
                if count + _GROUP > len(out):
                    return FULL
                words = _words_at(planes, size, margin + cell, step)
                while words:
                    word, words = group + lowest_bit(words), without_lowest_bit(words)
                    start = lists.words.offsets[at(word)]
                    letters = lists.words.symbols[start : start + lists.words.lengths[at(word)]]
                    out[at(count)] = hit_of(layout, puzzle, word - own, row, column, way)
                    if has_long_cells or top + left:
                        count += _spells(grid, height, width, row, column, way, letters, grids)
                    else:
                        count += _spells_plainly(grid, height, width, row, column, way, letters, grids.initials)
    return count
