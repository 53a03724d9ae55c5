"""Straight words in plain grids: a hash of four letters screens the cells, and the few that pass walk the trie.

The batch is scanned as one tall grid, edges ignored, and hits that cross an edge are dropped afterwards.
"""

from __future__ import annotations

import numpy as np

from fastsearch.arrays import I32, I64, U8, U16, OutI32, OutI64, OutU8, OutU16
from fastsearch.batch import Batch
from fastsearch.engines.base import add_one_cell_words
from fastsearch.engines.scanning import placer, scan, scratch
from fastsearch.engines.trie import WordTrie
from fastsearch.hits import Collector
from fastsearch.jit.bits import at, flagged, lowest_bit, popcount
from fastsearch.jit.compiler import helper, kernel
from fastsearch.jit.steps import FULL, axis_extent, down_of, owner, raw_hit, right_of
from fastsearch.lexicon import Lexicon
from fastsearch.rules import Rules

_FORWARD, _BACKWARD = 1, 2
_BLOCK = 2048
# All four axes are scanned over this many cells before the next, which keeps them in the cache.
_STRETCH = 8 * _BLOCK


class Screen:
    def __init__(self, lexicon: Lexicon, trie: WordTrie) -> None:
        self._lexicon, self._trie = lexicon, trie
        words = lexicon.words[lexicon.lengths[lexicon.words] > 1]
        self._shortest = int(lexicon.lengths[words].min(initial=lexicon.longest + 1))
        # The table is as small as the list allows, to stay in the first-level cache.
        self._shift = 16 - min(16, max(14, len(words).bit_length() + 5))
        self._passes = np.zeros(1 << 16 - self._shift, np.uint8)
        self._openings = np.zeros(1 << 15, np.int32)
        spelling = lexicon.spelling
        _fill_tables(
            spelling.symbols,
            spelling.offsets[words],
            spelling.lengths[words],
            trie.packed,
            min(3, self._shortest),
            self._shift,
            self._passes,
            self._openings,
        )

    def search(self, batch: Batch, rules: Rules, hits: Collector, jobs: int) -> None:
        lexicon = self._lexicon
        add_one_cell_words(batch, lexicon, hits)
        symbol_of, cells = lexicon.spell_cells(batch).symbols.astype(np.uint8), batch.cells
        # The screen hashes the low five bits of a cell, which for plain letters are its symbol already.
        if cells.dtype != np.uint8 or (symbol_of != np.arange(len(symbol_of)) & 31)[symbol_of > 0].any():
            cells, symbol_of = symbol_of[cells], np.arange(32, dtype=np.uint8)
        runs = batch.runs[:-1]
        grids = cells, symbol_of, batch.starts[batch.runs], batch.rows[runs], batch.columns[runs]
        index = (
            self._passes,
            self._shift,
            self._openings,
            self._trie.packed,
            self._trie.word_at,
            self._shortest,
        )

        def fill(low: int, high: int, out: I64) -> int:
            buffers = (
                scratch("hashes", _BLOCK, np.uint16),
                scratch("flags", _BLOCK + 64, np.uint8),
                scratch("walkers", _BLOCK + 64, np.int64),
            )
            return _scan(*grids, rules.direction_mask, low, high, *index, *buffers, out)

        scan(len(cells), lexicon.longest, fill, placer(batch, lexicon, hits), jobs)


@helper
def _hash(first: int, second: int, third: int, fourth: int, shift: int) -> int:
    """Every step is 16 bits wide, so that one vector instruction serves 16 cells or more."""
    three = np.uint16((first & 31) << 10 | (second & 31) << 5 | third & 31)
    mixed = np.uint16(three * np.uint16(40503) + np.uint16(fourth & 31) * np.uint16(28411))
    return np.uint16(mixed >> np.uint16(shift & 15))  # type: ignore[return-value]


@helper
def _child(node: int, symbol: int) -> int:
    """Where a packed node's child would be, if it has that one."""
    found: int = (node >> 32 & 0x7FFFFFFF) + popcount(node & (1 << symbol) - 1)
    return found


@kernel
def _fill_tables(
    symbols: U16,
    starts: I64,
    lengths: I32,
    nodes: I64,
    depth: int,
    shift: int,
    passes: OutU8,
    openings: OutI32,
) -> None:
    """A word too short for a table is entered once for every letter that could follow it."""
    for word in range(len(starts)):
        start, length = starts[word], lengths[word]
        first, second = symbols[at(start)] + 0, symbols[at(start + 1)] + 0
        node = 0
        for index in range(depth):
            node = _child(nodes[at(node)], symbols[at(start + index)] + 0)
        for third in range(32):
            if depth < 3 or third == symbols[at(start + 2)]:
                openings[at(first << 10 | second << 5 | third)] = node
            if length < 3 or third == symbols[at(start + 2)]:
                for fourth in range(32):
                    if length < 4 or fourth == symbols[at(start + 3)]:
                        passes[_hash(first, second, third, fourth, shift)] |= _FORWARD
                        passes[_hash(fourth, third, second, first, shift)] |= _BACKWARD


@helper
def _screen(
    cells: U8, start: int, size: int, lag: int, passes: U8, shift: int, hashes: OutU16, flags: OutU8
) -> None:
    """Flag the places whose four letters may open a word. Those too near an end of the batch all pass."""
    low = min(max(0, -start), size)
    high = max(low, min(size, len(cells) - 3 * lag - start))
    first, second = cells[start + low :], cells[start + low + lag :]
    third, fourth = cells[start + low + 2 * lag :], cells[start + low + 3 * lag :]
    screened = flags[low:]
    for index in range(high - low):
        hashes[index] = _hash(first[index], second[index], third[index], fourth[index], shift)
    for index in range(high - low):
        screened[index] = passes[hashes[index]]
    for index in range(low):
        flags[index] = _FORWARD | _BACKWARD
    for index in range(high, size):
        flags[at(index)] = _FORWARD | _BACKWARD
    for index in range(64):
        flags[at(size + index)] = 0


@helper
def _gather(flags: U8, size: int, flag: int, first: int, walkers: OutI64) -> int:
    """List the flagged places. Writing four at a time, needed or not, spares a branch for each."""
    count = 0
    for group in range(0, size, 64):
        bits = flagged(flags, group, flag)
        slot = count
        count += popcount(bits)
        while True:
            for index in range(4):
                walkers[at(slot + index)] = first + group + lowest_bit(bits)
                bits &= bits - 1
            slot += 4
            if not bits:
                break
    return count


@helper
def _symbol(cells: U8, symbol_of: U8, place: int) -> int:
    """Past an end of the batch any symbol will do, since such a hit crosses an edge."""
    symbol: int = symbol_of[cells[min(at(place), at(len(cells) - 1))]] & 31
    return symbol


@kernel
def _scan(
    cells: U8,
    symbol_of: U8,
    run_starts: I64,
    rows: I32,
    columns: I32,
    directions: int,
    low: int,
    high: int,
    passes: U8,
    shift: int,
    openings: I32,
    nodes: I64,
    word_at: I32,
    shortest: int,
    hashes: OutU16,
    flags: OutU8,
    walkers: OutI64,
    out: OutI64,
) -> int:
    """The raw hits whose first four cells start, in memory order, from `low` up to `high`."""
    count, run = 0, owner(run_starts, low)
    while low < high:
        while run_starts[at(run + 1)] <= low:
            run += 1
        floor, ceiling = run_starts[at(run)], run_starts[at(run + 1)]
        stop = min(high, ceiling, low + _STRETCH)
        for axis in range(4):
            extent = axis_extent(axis, rows[at(run)] + 0, columns[at(run)] + 0)
            if extent < shortest or not directions >> 2 * axis & 3:
                continue
            lag = down_of(2 * axis) * columns[at(run)] + right_of(2 * axis)
            # The four cells of a shorter word, read backwards, can start before the run does.
            first = low - max(0, 4 - shortest) * lag if low == floor else low
            for start in range(first, stop, _BLOCK):
                size = min(_BLOCK, stop - start)
                _screen(cells, start, size, lag, passes, shift, hashes, flags)
                for back in range(2):
                    direction, step = 2 * axis + back, -lag if back else lag
                    if not directions >> direction & 1:
                        continue
                    passed = _gather(flags, size, 1 << back, start + 3 * lag * back, walkers)
                    # A walker is its start (low 32 bits) and its node. Each round takes all of them one letter
                    # on and keeps the survivors, without a branch, so that their cache misses overlap.
                    alive = 0
                    for index in range(passed):
                        place = walkers[index]
                        opening = _symbol(cells, symbol_of, place) << 10
                        opening |= _symbol(cells, symbol_of, place + step) << 5
                        node = openings[at(opening | _symbol(cells, symbol_of, place + 2 * step))] + 0
                        walkers[at(alive)] = node << 32 | place
                        alive += (node > 0) & (at(place - floor) < at(ceiling - floor))
                    depth, fresh = min(3, shortest), count
                    while alive and depth <= extent:
                        if count + alive > len(out):
                            return FULL
                        walking, alive = alive, 0
                        for index in range(walking):
                            walker = walkers[index]
                            node, place = nodes[at(walker >> 32)], walker & 0xFFFFFFFF
                            out[at(count)] = walker
                            count += node < 0
                            symbol = _symbol(cells, symbol_of, place + depth * step)
                            walkers[at(alive)] = _child(node, symbol) << 32 | place
                            alive += node >> symbol & 1
                        depth += 1
                    for index in range(fresh, count):
                        walker = out[at(index)]
                        out[at(index)] = raw_hit(
                            word_at[at(walker >> 32)] + 0, walker & 0xFFFFFFFF, direction
                        )
        low = stop
    return count
