"""Rows of UTF-8 text to the codes of a batch."""

from __future__ import annotations

import sys
from functools import cache
from typing import NamedTuple

import numpy as np

from fastsearch.kernels import kernel
from fastsearch.kernels.bits import at
from fastsearch.kernels.utf8 import point_at
from fastsearch.packed.batch import HOLE, WordLists
from fastsearch.puzzle.alphabet import letters_of, without_ignorables
from fastsearch.puzzle.cells import SEPARATORS
from fastsearch.support import limits
from fastsearch.support.arrays import I32, I64, U8, Array, OutI32, OutU16, offsets_of
from fastsearch.support.startup import frozen
from fastsearch.support.texts import Texts

# UTF-8 never uses this byte, so it can stand for a hole.
HOLE_BYTE = 0xFF
# The depth at which a record's strings lie in its lists. A value of another form has depth 0, and no strings.
IN_LIST, IN_ROWS = 1, 2
_MOST_EXTRA = limits.DISTINCT_CELLS - 128


@frozen
class Strings:
    """A list of strings for each record. A row of cells, each of one code point or none, is one string."""

    lists: WordLists
    depths: U8

    @classmethod
    def of(cls, data: U8, offsets: I64, starts: I64, depths: U8) -> Strings:
        return cls(WordLists(Texts(data[: offsets[-1]].tobytes(), offsets), starts), depths)

    @classmethod
    def of_lines(cls, texts: list[str | None]) -> Strings:
        """Each text's lines."""
        texts = [text if text and "\0" not in text else None for text in texts]
        sizes = np.array([text.count("\n") + 1 if text else 0 for text in texts], np.int64)
        data = "\n".join([*filter(None, texts), ""]).encode().replace(b"\n", b"\0")
        return cls(WordLists(Texts.terminated(data), offsets_of(sizes)), (sizes > 0).view(np.uint8))


class Grids(NamedTuple):
    """As a batch has them. A grid is `plain` if it is a rectangle whose cells are each one code point."""

    cells: Array
    rows: I32
    columns: I32
    extra: list[str]
    plain: Array


class _Out(NamedTuple):
    cells: OutU16
    columns: OutI32
    # For each code point, its code plus one; and the code points that were given the codes from 128 on.
    codes: OutU16
    points: OutI32


@cache
def _is_one_cell(char: str) -> bool:
    """Whether the character is a cell by itself, whatever plain ones stand beside it."""
    text = f"a{char}{char}a"
    return char.isprintable() and char not in SEPARATORS and letters_of(text) == text == without_ignorables(text)


def packed_grids(strings: Strings) -> Grids:
    rows, starts = strings.lists.entries, strings.lists.starts
    count = len(starts) - 1
    codes = np.zeros(sys.maxunicode + 1, np.uint16)
    codes[:128] = [code + 1 if code == HOLE or _is_one_cell(chr(code)) else 0 for code in range(128)]
    out = _Out(np.empty(len(rows.data), np.uint16), np.zeros(count, np.int32), codes, np.zeros(_MOST_EXTRA, np.int32))
    second = rows[0][1:2] if len(rows) and IN_ROWS not in strings.depths else ""
    gap = ord(second) if second and second in SEPARATORS else 0
    size, kinds = pack_rows.chosen(0)(rows.array, rows.offsets, starts, gap, out)
    cells, heights = out.cells[:size], np.diff(starts).astype(np.int32)
    extra = list(map(chr, out.points[:kinds].tolist()))
    # A grid of one row or column may be a flat run of cells.
    plain = (np.minimum(heights, out.columns) > 1) & (np.maximum(heights, out.columns) <= limits.BATCH_SIDE)
    if not all(map(_is_one_cell, extra)):
        is_odd = np.array([False] * 128 + [not _is_one_cell(char) for char in extra])
        owners = np.searchsorted(offsets_of(heights * out.columns), np.flatnonzero(is_odd[cells]), "right") - 1
        plain[owners] = False
    return Grids(cells.astype(np.uint8) if kinds <= 128 else cells, heights, out.columns, extra, plain)


@kernel
def pack_rows(data: U8, offsets: I64, starts: I64, gap: int, out: _Out) -> tuple[int, int]:
    """`gap` is the byte between cells, if any. An uneven grid gets no columns. Returns the cells and extra codes."""
    size = kinds = 0
    for grid in range(len(starts) - 1):
        first, width, is_even = size, -1, True
        for row in range(starts[grid], starts[grid + 1]):
            place, stop, before = offsets[at(row)], offsets[at(row + 1)] - 1, size
            while place < stop:
                point, length = point_at(data, place)
                if point == HOLE and data[at(place)] != HOLE_BYTE:
                    is_even = False
                place += length
                if not out.codes[at(point)]:
                    if kinds == len(out.points):
                        is_even = False
                        break
                    out.codes[at(point)], out.points[at(kinds)], kinds = kinds + 129, point, kinds + 1
                out.cells[at(size)], size = out.codes[at(point)] - 1, size + 1
                if gap and place < stop:
                    is_even &= data[at(place)] == gap and place + 1 < stop
                    place += 1 if is_even else stop
            is_even &= width < 0 or size - before == width
            width = size - before
        if is_even:
            out.columns[grid] = max(width, 0)
        else:
            size = first
    return size, kinds
