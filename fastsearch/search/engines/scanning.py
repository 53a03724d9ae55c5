"""Drives a kernel over a batch's cells, in calls short enough to interrupt, with a fixed buffer for its hits."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from fastsearch.kernels import kernel
from fastsearch.kernels.bits import at, wide
from fastsearch.kernels.steps import FULL, RAW_START_SHIFT, RAW_WORD_SHIFT, down_of, owner, right_of
from fastsearch.packed.batch import Batch
from fastsearch.packed.hits import COLUMN_SHIFT, Collector
from fastsearch.packed.lexicon import Lexicon
from fastsearch.support import limits
from fastsearch.support.arrays import I32, I64, Array, OutI64
from fastsearch.support.threads import ordered_map

# One cell starts at most eight occurrences of each length, so this always holds a cell's hits.
HIT_BUFFER = 1 << 21
_STEPS_IN_A_CALL = 1 << 28

_scratch = threading.local()


def scratch(name: str, size: int, dtype: Any) -> Array:
    """A buffer that this thread keeps between calls, which spares the faults of fresh pages."""
    buffer: Array | None = getattr(_scratch, name, None)
    if buffer is None or len(buffer) < size:
        buffer = np.zeros(size, dtype)
        setattr(_scratch, name, buffer)
    return buffer


def scan(
    cells: int, longest: int, fill: Callable[[int, int, I64], int], deliver: Callable[[I64], None], jobs: int
) -> None:
    """`fill(low, high, buffer)` writes the hits of those cells and returns how many, or FULL."""

    def scan_share(share: range) -> None:
        for found in scan_range(share.start, share.stop, longest, fill):
            deliver(found)

    # More shares than threads, so that none waits long for the last.
    is_shared = jobs > 1 and cells > 2 * limits.BATCH_CELLS
    shares = jobs * min(16, 1 + cells // (jobs * limits.BATCH_CELLS)) if is_shared else 1
    size = -(-cells // shares)
    deque(
        ordered_map(scan_share, (range(low, min(low + size, cells)) for low in range(0, cells, size)), jobs),
        0,
    )


def scan_range(low: int, high: int, longest: int, fill: Callable[[int, int, I64], int]) -> Iterator[I64]:
    buffer = scratch("hits", HIT_BUFFER, np.int64)
    size = _STEPS_IN_A_CALL // (8 * longest)
    while low < high:
        size = min(size, high - low)
        count = fill(low, low + size, buffer)
        if count == FULL:
            size = max(1, size // 4)
        else:
            yield buffer[:count]
            low += size


def placer(batch: Batch, lexicon: Lexicon, collector: Collector) -> Callable[[I64], None]:
    """Takes the raw hits of a scan that ignores the edges of grids, and delivers those that stay inside one."""
    list_starts = lexicon.own_starts
    shifts = collector.layout.shifts

    def deliver(raw: I64) -> None:
        collector.add(raw[: _place(raw, batch.starts, batch.rows, batch.columns, lexicon.lengths, list_starts, shifts)])

    return deliver


@kernel
def _place(raw: OutI64, starts: I64, rows: I32, columns: I32, lengths: I32, list_starts: I64, shifts: I64) -> int:
    """Turn raw hits into hits, in place. Most batches have one size of grid, so a division finds the puzzle."""
    row_shift, word_shift, puzzle_shift = shifts[0], shifts[1], shifts[2]
    first_size = np.uint32(max(starts[1], 1))
    count = 0
    for index in range(len(raw)):
        word, direction = raw[index] >> RAW_WORD_SHIFT, raw[index] & 7
        position = (raw[index] & (1 << RAW_WORD_SHIFT) - 1) >> RAW_START_SHIFT
        puzzle = min(wide(np.uint32(position) // first_size), wide(len(rows) - 1))
        if not starts[at(puzzle)] <= position < starts[at(puzzle + 1)]:
            puzzle = wide(owner(starts, position))
        height, width, cell = rows[at(puzzle)], columns[at(puzzle)], position - starts[at(puzzle)]
        row = wide(np.uint32(cell) // np.uint32(width))
        column = cell - row * width
        steps = lengths[at(word)] - 1
        if len(list_starts):
            word -= list_starts[at(puzzle)]
        place = row << row_shift | column << COLUMN_SHIFT | direction
        raw[at(count)] = puzzle << puzzle_shift | word << word_shift | place
        end_row, end_column = row + down_of(direction) * steps, column + right_of(direction) * steps
        count += (at(end_row) < at(height)) & (at(end_column) < at(width))
    return count
