"""Knows a grid again, turned or mirrored too, by eight bytes."""

from __future__ import annotations

from functools import lru_cache
from hashlib import blake2b

import numpy as np

from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, wide
from fastsearch.packed.batch import Batch
from fastsearch.puzzle.alphabet import fold_cell
from fastsearch.puzzle.rules import DEFAULT_RULES
from fastsearch.support.arrays import I32, I64, U16, Array, OutI64, run_starts

# Sums and products keep their low bits alike in machine code and in Python.
_BITS = (1 << 63) - 1
_CELL_SECONDS = 2e-6


def fingerprints(batch: Batch) -> I64:
    """The same number for grids that fold alike in any of their eight positions."""
    values = np.array(list(map(_value, batch.cell_texts)), np.int64)
    weights = _weights(int(max(batch.rows.max(), batch.columns.max())))
    prints, work = np.empty(len(batch), np.int64), _fingerprint.chosen(len(batch.cells) * _CELL_SECONDS)
    work(batch.cells.astype(np.uint16), batch.rows, batch.columns, values, weights, prints)
    return prints


@lru_cache(1 << 16)
def _value(cell: str) -> int:
    return int.from_bytes(blake2b(fold_cell(cell, DEFAULT_RULES).encode(), digest_size=8).digest()) & _BITS


@lru_cache(1)
def _weights(count: int) -> I64:
    """An odd number for each place along a line. A longer run begins with the same ones."""
    weights: I64 = (np.random.PCG64(0).random_raw(count) >> 1 | 1).view(np.int64)
    return weights


class Seen:
    """A set as sorted runs, each under half as long as the one before: 8 bytes a member, and 16 while all merge."""

    def __init__(self) -> None:
        self._runs: list[I64] = []

    def admit(self, values: I64) -> Array:
        """Adds the values. Returns a mask of those that are new, each at its first place."""
        order = np.argsort(values, kind="stable")
        order = order[run_starts(values[order])]
        for run in self._runs:
            order = order[run.take(np.searchsorted(run, values[order]), mode="clip") != values[order]]
        merged = values[order]
        while self._runs and 2 * len(merged) >= len(self._runs[-1]):
            merged = np.concatenate([self._runs.pop(), merged])
        merged.sort()
        self._runs += [merged] * bool(len(merged))
        is_new = np.zeros(len(values), bool)
        is_new[order] = True
        return is_new


@helper
def _mixed(value: int) -> int:
    value &= _BITS
    value = (value ^ value >> 32) * 0x1E3779B97F4A7C15 & _BITS
    value = (value ^ value >> 29) * 0x3F58476D1CE4E5B9 & _BITS
    return value ^ value >> 32


@helper
def _four_ways(cells: U16, values: I64, weights: I64, lines: int, gap: int, length: int, stride: int) -> int:
    """The lines from the first or from the last, each read forwards or backwards. A sum has no order."""
    one = two = three = four = 0
    for line in range(lines):
        forwards = backwards = 0
        for place in range(length):
            value = values[at(wide(cells[at(line * gap + place * stride)]))]
            forwards += value * weights[at(place)]
            backwards += value * weights[at(length - 1 - place)]
        forwards, backwards = _mixed(forwards), _mixed(backwards)
        near, far = weights[at(line)], weights[at(lines - 1 - line)]
        one, two = one + forwards * near, two + forwards * far
        three, four = three + backwards * near, four + backwards * far
    return _mixed(one) + _mixed(two) + _mixed(three) + _mixed(four)


@kernel
def _fingerprint(cells: U16, rows: I32, columns: I32, values: I64, weights: I64, prints: OutI64) -> None:
    start = 0
    for puzzle in range(len(rows)):
        height, width = wide(rows[puzzle]), wide(columns[puzzle])
        grid = cells[start : start + height * width]
        by_rows = _four_ways(grid, values, weights, height, width, width, 1)
        prints[puzzle] = by_rows + _four_ways(grid, values, weights, width, 1, height, width) & _BITS
        start += height * width
