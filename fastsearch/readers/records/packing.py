"""Rows of UTF-8 to the codes of a batch. A cell is a span of bytes, which Python judges when it is first met."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, bytes_between, copy_16, lowest_bit, wide
from fastsearch.kernels.utf8 import point_at
from fastsearch.packed.batch import HOLE, Batch
from fastsearch.puzzle.alphabet import letters_of, without_ignorables
from fastsearch.puzzle.cells import LONGEST_SEPARATED_CELL, SEPARATORS
from fastsearch.readers.records.columns import CELL_GAP, IN_ROWS, PADDING, Strings
from fastsearch.support import limits
from fastsearch.support.arrays import I64, U8, Array, OutI32, OutI64, OutU8, OutU16

_SPACE, _SEPARATORS = ord(" "), tuple(SEPARATORS.encode())
_UPPER_A, _UPPER_Z, _A, _Z = b"AZaz"
# The first bytes of the commonest combining accents.
_ACCENTS = 0xCC
_SLOTS = 1 << 16
_UNFIT = 1 << 31


class _Cells(NamedTuple):
    """The different cells. One of a single byte has that byte for its code."""

    slots: OutU16
    # The codes, where they fit a byte, of the cells that are one code point.
    points: OutU8
    # Where the cell of each code was first met, and 0 for its stop if it was not.
    starts: OutI64
    stops: OutI64
    known: OutI64


class _Out(NamedTuple):
    # The two bytes of each code.
    low: OutU8
    high: OutU8
    rows: OutI32
    columns: OutI32
    # For each grid, the byte between its cells, or 0.
    gaps: OutU8


def packed(strings: Strings) -> tuple[Batch, Array]:
    """Bare grids, and a mask of those that are plain: even rows of cells, which `to_grid` would read alike."""
    count, room = len(strings.depths), int(strings.offsets[-1]) + len(PADDING)
    kinds = min(limits.DISTINCT_CELLS, 128 + room)
    (starts, stops), (rows, columns) = np.empty((2, kinds), np.int64), np.zeros((2, count), np.int32)
    stops[:128], gaps = 0, np.zeros(count, np.uint8)
    table = _Cells(np.zeros(_SLOTS, np.uint16), np.zeros(_SLOTS, np.uint8), starts, stops, np.array([128]))
    out = _Out(np.empty(room, np.uint8), np.zeros(room, np.uint8), rows, columns, gaps)
    size = pack_rows.chosen(0)(strings.data, strings.offsets, strings.starts, strings.depths, table, out)
    kinds = int(table.known[0])
    codes = out.low[:size] if kinds <= 256 else out.low[:size] | out.high[:size].astype(np.uint16) << 8
    met = np.flatnonzero(table.stops[:kinds]).tolist()
    texts = {code: strings.data[table.starts[code] : table.stops[code]].tobytes().decode() for code in met}
    batch = Batch(codes, out.rows, out.columns, (), (), [texts[code] for code in range(128, kinds)])
    plain = out.rows > 0
    filled = np.flatnonzero(plain)
    for gap in set(gaps[filled].tolist()):
        weights = np.zeros(kinds, np.int64)
        weights[met] = [_weight(text, gap) for text in texts.values()]
        if weights.any():
            totals = np.add.reduceat(weights.take(codes), batch.starts[filled])
            most = (out.rows * out.columns - 1 if gap == CELL_GAP else out.columns // 2)[filled]
            plain[filled] &= (gaps[filled] != gap) | (totals <= most)
    return batch, plain


@lru_cache(1 << 14)
def _weight(cell: str, gap: int) -> int:
    """0 for a cell that is never in doubt, and 1 for a long one: a grid with many of them may hold words instead."""
    if not cell.isprintable() or cell != without_ignorables(cell).strip():
        return _UNFIT
    if gap == CELL_GAP:
        return len(cell) >= LONGEST_SEPARATED_CELL
    if not set(cell).isdisjoint(SEPARATORS + "/") or len(letters_of(cell)) > LONGEST_SEPARATED_CELL:
        return _UNFIT
    if gap:
        return len(letters_of(cell)) > 1
    return 0 if tuple(letters_of(f"a{cell}{cell}a")) == ("a", cell, cell, "a") else _UNFIT


@helper
def _letters_from(data: U8, place: int) -> int:
    """How many ASCII letters follow, up to 32."""
    return lowest_bit(~(bytes_between(data, place, _UPPER_A, _UPPER_Z) | bytes_between(data, place, _A, _Z)))


@helper
def _separator_in(data: U8, place: int, stop: int) -> int:
    for index in range(place + _letters_from(data, place), stop):
        byte = wide(data[at(index)])
        if byte in _SEPARATORS:
            return byte
    return 0


@helper
def _code_of(data: U8, start: int, stop: int, table: _Cells) -> int:
    """-1 if there are too many."""
    code = wide(data[at(start)])
    if stop - start > 1:
        slot = 0
        for index in range(start, stop):
            slot = (slot * 193 + wide(data[at(index)])) % _SLOTS
        while table.slots[at(slot)]:
            code = wide(table.slots[at(slot)])
            other, same = table.starts[at(code)], 0
            while start + same < stop and data[at(start + same)] == data[at(other + same)]:
                same += 1
            if start + same == stop and other + same == table.stops[at(code)]:
                return code
            slot = (slot + 1) % _SLOTS
        code = table.known[0]
        if code == len(table.starts):
            return -1
        table.slots[at(slot)], table.known[0] = code, code + 1
    table.starts[at(code)], table.stops[at(code)] = start, stop
    return code


@helper
def _pack_row(data: U8, place: int, stop: int, gap: int, table: _Cells, out: _Out, size: int) -> int:
    """Returns the size after it, or -1."""
    while place < stop + (gap > 0):
        if not gap and data[at(place)] < 0x80 and _letters_from(data, place) > 1:
            run = _letters_from(data, place)
            # The last of them may have an accent to come.
            run -= place + run < stop
            copy_16(out.low, size, data, place)
            copy_16(out.low, size + 16, data, place + 16)
            place, size = place + run, size + run
            continue
        # Most cells are one code point that has been met before.
        while True:
            point, length = point_at(data, place)
            code, after = wide(table.points[at(min(point, _SLOTS - 1))]), wide(data[at(place + length)])
            if not code or not after or (after != gap if gap else after >> 1 == _ACCENTS >> 1):
                break
            out.low[at(size)], size, place = code, size + 1, place + length + (gap > 0)
        end = place + (gap == 0)
        while end < stop and (
            data[at(end)] != gap if gap else data[at(end)] >> 6 == 2 or data[at(end)] >> 1 == _ACCENTS >> 1
        ):
            end += 1
        if end == place or (end == place + 1 and point == _SPACE):
            code = HOLE if gap in (0, CELL_GAP) else -1
        elif not code or end != place + length:
            code = _code_of(data, place, end, table)
            if end == place + length and 0 < point < _SLOTS - 1 and 0 < code <= 0xFF:
                table.points[at(point)] = code
        if code < 0:
            return -1
        out.low[at(size)], place = code & 0xFF, end + (gap > 0)
        if code > 0xFF:
            out.high[at(size)] = code >> 8
        size += 1
    return size


@kernel
def pack_rows(data: U8, offsets: I64, starts: I64, depths: U8, table: _Cells, out: _Out) -> int:
    """A grid that is uneven gets no rows. Returns the number of cells."""
    size = 0
    for grid in range(len(starts) - 1):
        top, bottom, first, width = starts[grid], starts[grid + 1], size, 0
        if top == bottom or not depths[grid]:
            continue
        is_listed = depths[grid] == IN_ROWS
        out.gaps[grid] = CELL_GAP if is_listed else _separator_in(data, offsets[at(top)], offsets[at(top + 1)] - 1)
        # Where some row has no spaces, those of the others are holes.
        for row in range(top, bottom if out.gaps[grid] == _SPACE else top):
            if not _separator_in(data, offsets[at(row)], offsets[at(row + 1)] - 1):
                out.gaps[grid] = 0
        for row in range(top, bottom):
            end = _pack_row(data, offsets[at(row)], offsets[at(row + 1)] - 1, wide(out.gaps[grid]), table, out, size)
            # Two cells with a space between them may be three with a hole.
            if end - size <= 2 * (out.gaps[grid] == _SPACE) or (width and end - size != width):
                for index in range(first, first + offsets[at(row + 1)] - offsets[at(top)]):
                    out.high[at(index)] = 0
                size = first
                break
            size, width = end, end - size
        else:
            out.rows[grid], out.columns[grid] = bottom - top, width
    return size
