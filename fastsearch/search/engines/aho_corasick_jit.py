"""Aho-Corasick as a dense table, advanced along many lines at once.

The automaton holds each word and its reverse, so four scans serve the eight directions. A state is its
row's offset in the table, and is odd if a word ends there.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, flagged, lowest_bit, wide
from fastsearch.kernels.steps import (
    FULL,
    RAW_START_SHIFT,
    RAW_WORD_SHIFT,
    axis_extent,
    down_of,
    owner,
    raw_hit,
    right_of,
)
from fastsearch.packed.batch import Batch
from fastsearch.packed.hits import Collector
from fastsearch.puzzle.rules import Rules
from fastsearch.search.engines.base import Engine, add_one_cell_words
from fastsearch.search.engines.lines import search_lines
from fastsearch.search.engines.scanning import placer, scan, scan_range, scratch
from fastsearch.search.engines.trie import Trie
from fastsearch.support.arrays import I32, I64, U8, U16, U32, Array, OutI32, OutI64, OutU8, OutU16, OutU32
from fastsearch.support.errors import UsageError

MOST_TABLE_BYTES = 1 << 30
_LANES = 16
# Not a power of two, or the lanes' pieces would compete for the same cache sets.
_BLOCK = _LANES * 260


class AhoCorasickJit(Engine):
    name = "aho-corasick-jit"

    def build(self) -> None:
        lexicon, words = self.lexicon, self.lexicon.words
        symbols, starts, lengths = (
            lexicon.spelling.symbols,
            lexicon.spelling.offsets[words],
            lexicon.lengths[words],
        )
        patterns = list(map(lexicon.folded_list.__getitem__, words.tolist()))
        trie = Trie.of(
            patterns + [pattern[::-1] for pattern in patterns],
            np.concatenate([symbols, symbols[::-1]]),
            np.concatenate([starts, 2 * len(symbols) - starts - lengths]),
            np.concatenate([lengths, lengths]),
        )
        # Room for symbol 0 and for the odd states' shift by one, and even so that the shift shows.
        self._row_size = len(lexicon.alphabet) + 3 & ~1
        if len(trie) * self._row_size * 4 > MOST_TABLE_BYTES:
            raise UsageError(
                f"the engine {self.name} cannot hold these words: its table would take more than "
                f"{MOST_TABLE_BYTES >> 20:,} MB; use --engine per-cell"
            )
        # Four numbers for each node: its word, its reversed word, its depth, and its next suffix with a word.
        outputs = np.zeros((len(trie), 4), np.int32)
        outputs[:, 0] = trie.by_node(trie.ends[: len(words)], words)
        outputs[:, 1] = trie.by_node(trie.ends[len(words) :], words)
        self._outputs = outputs.reshape(-1)
        self._table = np.zeros(len(trie) * self._row_size, np.uint32)
        states = np.zeros(2 * len(trie), np.uint32)
        _fill_table(trie.children, trie.labels, self._row_size, self._table, self._outputs, states)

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
        runs = batch.runs[:-1]
        fill = self._filler(
            symbols, batch.starts[batch.runs], batch.rows[runs], batch.columns[runs], rules.direction_mask
        )
        scan(len(symbols), lexicon.longest, fill, placer(batch, lexicon, collector), jobs)

    def _match(self, symbols: U16) -> Iterator[tuple[Array, Array]]:
        """A text of extracted lines is a grid of one row, read east."""
        size = np.array([len(symbols)], np.int32)
        fill = self._filler(symbols, np.array([0, len(symbols)], np.int64), np.ones_like(size), size, 1)
        for raw in scan_range(0, len(symbols), self.lexicon.longest, fill):
            yield (raw & (1 << RAW_WORD_SHIFT) - 1) >> RAW_START_SHIFT, raw >> RAW_WORD_SHIFT

    def _filler(
        self, symbols: U16, run_starts: I64, rows: I32, columns: I32, directions: int
    ) -> Callable[[int, int, I64], int]:
        widest = int(columns[rows > 1].max(initial=0)) + 1
        automaton = (
            self._table,
            self._outputs,
            self._row_size,
            max(2, self.lexicon.shortest),
            self.lexicon.longest,
        )

        def fill(low: int, high: int, out: I64) -> int:
            states = scratch("states", 2 * widest + 2 * _BLOCK, np.uint32)
            buffers = states, scratch("odd", widest + 2 * _BLOCK, np.uint8), out
            return _scan(symbols, run_starts, rows, columns, directions, low, high, *automaton, *buffers)

        return fill


@kernel
def _translate(cells: U8, symbol_of: U16, symbols: OutU16) -> None:
    for index in range(len(cells)):
        symbols[index] = symbol_of[cells[index]]


@kernel
def _fill_table(children: I32, labels: U16, row_size: int, table: OutU32, outputs: OutI32, states: OutU32) -> None:
    """A node's row is that of its longest proper suffix, with its own children written over it.

    `states` holds, for each node, its own state and that suffix's.
    """
    for node in range(len(labels)):
        state, suffix = wide(states[2 * node]), wide(states[2 * node + 1])
        for symbol in range(row_size - 1):
            table[at(state + symbol)] = table[at(suffix + symbol)]
        for new in range(children[node], children[node + 1]):
            new_suffix = wide(table[at(state + labels[at(new)])])
            behind = new_suffix // row_size
            ends_there = outputs[at(4 * behind)] >= 0 or outputs[at(4 * behind + 1)] >= 0
            outputs[at(4 * new + 2)] = outputs[4 * node + 2] + 1
            outputs[at(4 * new + 3)] = behind if ends_there else outputs[at(4 * behind + 3)]
            ends_here = outputs[at(4 * new)] >= 0 or outputs[at(4 * new + 1)] >= 0
            states[at(2 * new)] = new * row_size + (1 if ends_here else new_suffix & 1)
            states[at(2 * new + 1)] = new_suffix
            table[at(state + labels[at(new)])] = states[at(2 * new)]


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
    symbols: U16,
    run_starts: I64,
    rows: I32,
    columns: I32,
    directions: int,
    low: int,
    high: int,
    table: U32,
    outputs: I32,
    row_size: int,
    shortest: int,
    longest: int,
    states: OutU32,
    odd: OutU8,
    out: OutI64,
) -> int:
    """The raw hits whose last cell, in memory order, lies from `low` up to `high`."""
    count = 0
    for run in range(owner(run_starts, low), owner(run_starts, high - 1) + 1):
        floor, stop = run_starts[at(run)], min(high, run_starts[at(run + 1)])
        first = max(low, floor)
        for axis in range(4):
            extent = axis_extent(axis, wide(rows[at(run)]), wide(columns[at(run)]))
            if extent < shortest or not directions >> 2 * axis & 3:
                continue
            stride = down_of(2 * axis) * columns[at(run)] + right_of(2 * axis)
            warm_up = (min(longest, extent) - 1) * stride
            start = first if axis == 0 else max(floor, first - warm_up)
            for index in range(stride):
                states[index] = 0
            while start < stop:
                size = min(max(_BLOCK, stride), stop - start)
                if axis == 0:
                    _advance_pieces(table, symbols, start, size, warm_up, floor, states)
                else:
                    _advance_rows(table, symbols[start : start + size], states, stride)
                fresh = states[stride : stride + size]
                for index in range(size):
                    odd[index] = fresh[index]
                for group in range(0, size, 64):
                    ending = flagged(odd, group, 1)
                    while ending:
                        index = group + lowest_bit(ending)
                        ending &= ending - 1
                        if index >= size or start + index < first:
                            continue
                        node = wide(fresh[at(index)] // np.uint32(row_size))
                        while node:
                            if count + 2 > len(out):
                                return FULL
                            head = start + index - (outputs[at(4 * node + 2)] - 1) * stride
                            for back in range(2):
                                word = wide(outputs[at(4 * node + back)])
                                out[at(count)] = raw_hit(word, start + index if back else head, 2 * axis + back)
                                count += (word >= 0) & (head < start + index) & directions >> 2 * axis + back
                            node = wide(outputs[at(4 * node + 3)])
                for index in range(stride):
                    states[index] = states[at(size + index)]
                start += size
    return count
