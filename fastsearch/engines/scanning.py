"""Drives a kernel over a batch, in calls short enough to interrupt, with a fixed buffer for its hits."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from fastsearch.engines.grids import Shapes, locate
from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, is_within, low_bits, prefetch, without
from fastsearch.kernels.steps import down_of, right_of
from fastsearch.packed.hits import AllowanceSpentError, Collector, HitLayout, hit_of
from fastsearch.packed.lexicon import Lexicon
from fastsearch.support import limits
from fastsearch.support.arrays import I32, I64, Array, OutI64
from fastsearch.support.threads import ordered_map

# `fill(low, high, buffer)` writes the hits of those items and returns how many, or FULL if they do not fit.
Fill: TypeAlias = Callable[[int, int, I64], int]
FULL = _OUTSIDE = -1
# One cell starts at most eight occurrences of each length, so this always holds a cell's hits.
HIT_BUFFER = 1 << 21
LETTERS_IN_A_CALL = 1 << 25
_AHEAD = 16

_scratch = threading.local()


def scratch(name: str, size: int, dtype: Any) -> Array:
    """A buffer that this thread keeps between calls, which spares the faults of fresh pages."""
    buffer: Array | None = getattr(_scratch, name, None)
    if buffer is None or len(buffer) < size:
        buffer = np.zeros(size, dtype)
        setattr(_scratch, name, buffer)
    return buffer[:size]


def in_shares(cells: int, scan_share: Callable[[int, int], None], jobs: int) -> None:
    """Calls `scan_share(low, high)` on ranges that cover the cells and meet at multiples of 64."""

    def attempt(low: int) -> AllowanceSpentError | None:
        # Every thread must have stopped before another search starts.
        try:
            scan_share(low, min(low + size, cells))
        except AllowanceSpentError as error:
            return error
        return None

    # More shares than threads, so that none waits long for the last.
    is_shared = jobs > 1 and cells > 2 * limits.BATCH_CELLS
    shares = jobs * min(16, 1 + cells // (jobs * limits.BATCH_CELLS)) if is_shared else 1
    size = (cells // shares | 63) + 1
    for error in list(ordered_map(attempt, range(0, cells, size), jobs)):
        if error:
            raise error


def filled(low: int, high: int, at_once: int, fill: Fill) -> Iterator[I64]:
    """The hits of these items. A full buffer repeats the call on fewer of them."""
    buffer = scratch("hits", HIT_BUFFER, np.int64)
    while low < high:
        at_once = min(at_once, high - low)
        count = fill(low, low + at_once, buffer)
        if count == FULL:
            at_once = max(1, at_once // 4)
        else:
            yield buffer[:count]
            low += at_once


def scan_cells(shapes: Shapes, lexicon: Lexicon, fill: Fill, collector: Collector, jobs: int) -> None:
    """For a kernel that takes ranges of cells, and gives raw hits."""
    placing = Placing.of(shapes, lexicon, collector)

    def scan_share(low: int, high: int) -> None:
        for raw in filled(low, high, LETTERS_IN_A_CALL // lexicon.longest, fill):
            collector.add(raw[: place_hits(raw, placing)])

    in_shares(int(shapes.starts[-1]), scan_share, jobs)


@helper
def raw_hit(entry: int, position: int, direction: int) -> int:
    """A match along a batch's cells taken as one tall grid. It may yet cross an edge."""
    return (entry << 31 | position) << 3 | direction


@helper
def raw_fields(raw: Any) -> tuple[Any, Any, Any]:
    """The entry, position and direction of a raw hit, or of an array of them."""
    return raw >> 34, low_bits(raw >> 3, 31), low_bits(raw, 3)


class Placing(NamedTuple):
    """What turns raw hits into hits."""

    shapes: Shapes
    lengths: I32
    list_starts: I64
    layout: HitLayout

    @classmethod
    def of(cls, shapes: Shapes, lexicon: Lexicon, collector: Collector) -> Placing:
        return cls(shapes, lexicon.lengths, lexicon.own_starts, collector.layout)


@helper
def place(raw: OutI64, placing: Placing) -> int:
    """Writes over raw hits the hits of those that stay inside one grid. Returns how many."""
    shapes, lengths, list_starts, layout = placing
    for index in range(len(raw)):
        prefetch(lengths, raw_fields(raw[min(index + _AHEAD, len(raw) - 1)])[0])
        entry, position, direction = raw_fields(raw[index])
        puzzle, row, column = locate(shapes, position)
        word = entry - list_starts[at(puzzle)] if len(list_starts) else entry
        steps = lengths[at(entry)] - 1
        end_row, end_column = row + down_of(direction) * steps, column + right_of(direction) * steps
        is_inside = is_within(end_row, shapes.rows[at(puzzle)]) & is_within(end_column, shapes.columns[at(puzzle)])
        raw[index] = hit_of(layout, puzzle, word, row, column, direction) if is_inside else _OUTSIDE
    return without(raw, _OUTSIDE)


@kernel
def place_hits(raw: OutI64, placing: Placing) -> int:
    return place(raw, placing)
