"""What the walks that keep a path share: a cell's neighbours, and a buffer for hits with their paths."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fastsearch.engines.grids import Moves
from fastsearch.engines.scanning import scratch
from fastsearch.kernels import helper
from fastsearch.kernels.bits import at, bit_of, low_bits
from fastsearch.kernels.steps import down_of, moved, right_of
from fastsearch.packed.hits import Collector, HitLayout, Paths
from fastsearch.support.arrays import I64, OutI32, OutI64

_HITS, _PATH_CELLS = 1 << 17, 1 << 21


class Found(NamedTuple):
    layout: HitLayout
    wants_paths: bool
    hits: OutI64
    # The path of hit `i` is from `path_ends[i]` up to `path_ends[i + 1]` in `path_cells`.
    path_ends: OutI64
    path_cells: OutI32

    @classmethod
    def empty(cls, collector: Collector) -> Found:
        hits, path_ends = scratch("path_hits", _HITS, np.int64), scratch("path_ends", _HITS + 1, np.int64)
        return cls(collector.layout, collector.wants_paths, hits, path_ends, scratch("paths", _PATH_CELLS, np.int32))

    def deliver(self, count: int, collector: Collector) -> None:
        ends = self.path_ends[: count + 1]
        collector.add(self.hits[:count], Paths(self.path_cells[: ends[-1]], ends) if self.wants_paths else None)


@helper
def has_room(found: Found, count: int, length: int) -> bool:
    """Whether one more hit fits, with a path of this length."""
    fits: bool = not found.wants_paths or found.path_ends[at(count)] + length <= len(found.path_cells)
    return count < len(found.hits) and fits


@helper
def record(found: Found, count: int, hit: int, path: I64, length: int) -> None:
    found.hits[at(count)] = hit
    if found.wants_paths:
        start = found.path_ends[at(count)]
        found.path_ends[at(count + 1)] = start + length
        for index in range(length):
            found.path_cells[at(start + index)] = path[index]


@helper
def move_fields(move: int) -> tuple[int, int]:
    """The cell that a move leads to, and its direction."""
    return move >> 3, low_bits(move, 3)


@helper
def move_to(cell: int, direction: int) -> int:
    return cell << 3 | direction


@helper
def list_moves(cell: int, height: int, width: int, directions: int, moves: Moves, out: OutI64) -> int:
    """The moves from a cell to different cells, in the order that decides which occurrence is first. Returns how many.

    That is by cell for bending words, and by direction for straight ones.
    """
    count, from_row = 0, cell // width
    for direction in range(8):
        row = moved(from_row, down_of(direction), height, moves.wraps_rows)
        column = moved(cell - from_row * width, right_of(direction), width, moves.wraps_columns)
        is_new = bit_of(directions, direction) > 0 and row >= 0 and column >= 0
        # Only on a narrow grid do two directions lead to one cell.
        for index in range(count if min(height, width) < 3 else 0):
            is_new &= move_fields(out[index])[0] != row * width + column
        if is_new:
            move, slot = move_to(row * width + column, direction), count
            while moves.bends and slot and out[at(slot - 1)] > move:
                out[at(slot)] = out[at(slot - 1)]
                slot -= 1
            out[at(slot)] = move
            count += 1
    return count
