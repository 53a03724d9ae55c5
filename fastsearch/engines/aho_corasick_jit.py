"""Aho-Corasick as a dense table, advanced along many lines at once.

The automaton holds each word and its reverse, so four scans serve the eight directions.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fastsearch.engines.automaton import DEPTH, FIELDS, NEXT_OUTPUT, WORD, Automaton, automaton_of
from fastsearch.engines.base import Engine, add_one_cell_words
from fastsearch.engines.grids import Shapes
from fastsearch.engines.lines import search_lines
from fastsearch.engines.scanning import FULL, Fill, filled, raw_fields, raw_hit, scan_cells, scratch
from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, bit_of, flagged, low_bits, lowest_bit, wide, without_lowest_bit
from fastsearch.kernels.steps import axis_extent, down_of, owner, right_of
from fastsearch.packed.batch import Batch
from fastsearch.packed.hits import Collector
from fastsearch.puzzle.rules import Rules
from fastsearch.support.arrays import I64, U8, U16, U32, Array, OutI64, OutU8, OutU16, OutU32

_LANES = 16
# Not a power of two, or the lanes' pieces would compete for the same cache sets.
_BLOCK = _LANES * 260


class _Work(NamedTuple):
    states: OutU32
    odd: OutU8


class AhoCorasickJit(Engine):
    name = "aho-corasick-jit"

    def build(self) -> None:
        self._automaton = automaton_of(self.lexicon)

    def search_shared(self, batch: Batch, rules: Rules, collector: Collector, jobs: int) -> None:
        lexicon = self.lexicon
        if rules.wrap != "none" or lexicon.has_long_cells(batch):
            search_lines(batch, lexicon, rules, collector, self._match)
            return
        add_one_cell_words(batch, lexicon, collector)
        symbol_of = lexicon.spell_cells(batch).symbols
        if batch.cells.dtype == np.uint8:
            symbols = np.empty(len(batch.cells), np.uint16)
            _translate(batch.cells, symbol_of, symbols)
        else:
            symbols = symbol_of[batch.cells]
        firsts = batch.runs[:-1]
        runs = Shapes(batch.starts[batch.runs], batch.rows[firsts], batch.columns[firsts])
        scan_cells(Shapes.of(batch), lexicon, self._filler(symbols, runs, rules.direction_mask), collector, jobs)

    def _match(self, symbols: U16) -> Iterator[tuple[Array, Array]]:
        """A text of extracted lines is a grid of one row, read east."""
        size = np.array([len(symbols)], np.int32)
        row = Shapes(np.array([0, len(symbols)], np.int64), np.ones_like(size), size)
        for raw in filled(0, len(symbols), len(symbols), self._filler(symbols, row, 1)):
            word, start, _ = raw_fields(raw)
            yield start, word

    def _filler(self, symbols: U16, runs: Shapes, directions: int) -> Fill:
        widest = int(runs.columns[runs.rows > 1].max(initial=0)) + 1

        def fill(low: int, high: int, out: I64) -> int:
            states = scratch("states", 2 * widest + 2 * _BLOCK, np.uint32)
            work = _Work(states, scratch("odd", widest + 2 * _BLOCK, np.uint8))
            return _scan(symbols, runs, directions, low, high, self._automaton, work, out)

        return fill


@kernel
def _translate(cells: U8, symbol_of: U16, symbols: OutU16) -> None:
    for index in range(len(cells)):
        symbols[index] = symbol_of[cells[index]]


@helper
def _advance_rows(table: U32, symbols: U16, states: OutU32, stride: int) -> None:
    """A cell's state follows from the one `stride` cells back, so `stride` lines advance independently."""
    for index in range(len(symbols)):
        states[at(index + stride)] = table[at(states[index] + symbols[index])]


@helper
def _advance_pieces(table: U32, symbols: U16, start: int, size: int, warm_up: int, floor: int, states: OutU32) -> None:
    """One line is a chain of dependent loads. Cut into pieces, each started a word early, it is many."""
    piece, lanes = size // _LANES, states[_BLOCK + 1 :]
    for lane in range(_LANES):
        state, first = 0, start + lane * piece
        for index in range(max(floor, first - warm_up), first):
            state = wide(table[at(state + symbols[at(index)])])
        lanes[lane] = state
    for index in range(piece):
        for lane in range(_LANES):
            place = lane * piece + index
            lanes[lane] = states[at(place + 1)] = table[at(lanes[lane] + symbols[at(start + place)])]
    for place in range(_LANES * piece, size):
        lanes[_LANES - 1] = states[at(place + 1)] = table[at(lanes[_LANES - 1] + symbols[at(start + place)])]


@kernel
def _scan(
    symbols: U16, runs: Shapes, directions: int, low: int, high: int, automaton: Automaton, work: _Work, out: OutI64
) -> int:
    """The raw hits whose last cell, in memory order, lies from `low` up to `high`."""
    (states, odd), outputs, count = work, automaton.outputs, 0
    for run in range(owner(runs.starts, low), owner(runs.starts, high - 1) + 1):
        floor, stop = runs.starts[at(run)], min(high, runs.starts[at(run + 1)])
        first = max(low, floor)
        for axis in range(4):
            extent = axis_extent(axis, wide(runs.rows[at(run)]), wide(runs.columns[at(run)]))
            if extent < automaton.shortest or not low_bits(directions >> 2 * axis, 2):
                continue
            stride = down_of(2 * axis) * runs.columns[at(run)] + right_of(2 * axis)
            warm_up = (min(automaton.longest, extent) - 1) * stride
            start = first if axis == 0 else max(floor, first - warm_up)
            for index in range(stride):
                states[index] = 0
            while start < stop:
                size = min(max(_BLOCK, stride), stop - start)
                if axis == 0:
                    _advance_pieces(automaton.table, symbols, start, size, warm_up, floor, states)
                else:
                    _advance_rows(automaton.table, symbols[start : start + size], states, stride)
                fresh = states[stride : stride + size]
                for index in range(size):
                    odd[index] = fresh[index]
                for group in range(0, size, 64):
                    ending = flagged(odd, group, 1)
                    while ending:
                        index, ending = group + lowest_bit(ending), without_lowest_bit(ending)
                        tail = start + index
                        if index >= size or tail < first:
                            continue
                        node = wide(fresh[at(index)] // np.uint32(automaton.row_size))
                        while node:
                            if count + 2 > len(out):
                                return FULL
                            head = tail - (outputs[at(FIELDS * node + DEPTH)] - 1) * stride
                            for back in range(2):
                                word, direction = wide(outputs[at(FIELDS * node + WORD + back)]), 2 * axis + back
                                out[at(count)] = raw_hit(word, tail if back else head, direction)
                                count += (word >= 0) & (head < tail) & bit_of(directions, direction)
                            node = wide(outputs[at(FIELDS * node + NEXT_OUTPUT)])
                for index in range(stride):
                    states[index] = states[at(size + index)]
                start += size
    return count
