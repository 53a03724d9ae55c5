"""Straight words in plain grids: a prefilter rules out most cells, and the few that pass walk the trie.

The batch is scanned as one tall grid, edges ignored, and hits that cross an edge are dropped afterwards.
"""

# mypy: disable-error-code="arg-type"
from __future__ import annotations

import numpy as np

from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, lowest_bit, popcount, wide
from fastsearch.kernels.lanes import LANES
from fastsearch.kernels.steps import FULL, axis_extent, down_of, owner, raw_hit, right_of
from fastsearch.packed.batch import Batch
from fastsearch.packed.hits import Collector
from fastsearch.packed.lexicon import Lexicon
from fastsearch.packed.spelling import LATIN
from fastsearch.puzzle.rules import Rules
from fastsearch.search.engines.base import add_one_cell_words
from fastsearch.search.engines.per_cell.prefilters import (
    BUCKETS,
    build_prefilter,
    prefilter_by_buckets,
    prefilter_by_hash,
)
from fastsearch.search.engines.scanning import placer, scan, scratch
from fastsearch.search.engines.trie import WordTrie
from fastsearch.support.arrays import I32, I64, U8, U16, Array, OutI64, OutU8, OutU16
from fastsearch.support.threads import map_shares

_BLOCK = 2048
_GROUPS = _BLOCK // LANES
# All four axes are scanned over this many cells before the next, which keeps them in the cache.
_STRETCH = 4 * _BLOCK
_ONE_WAY = (1 << LANES) - 1


class Prefilter:
    def __init__(self, lexicon: Lexicon, trie: WordTrie) -> None:
        self._lexicon, self._trie = lexicon, trie
        words = lexicon.words[lexicon.lengths[lexicon.words] > 1]
        self._shortest = int(lexicon.lengths[words].min(initial=lexicon.longest + 1))
        self._prefilter = build_prefilter(lexicon.spelling, words)
        self._depth = min(3, self._shortest)
        self._openings = trie.nodes_at_depth(self._depth)

    def search(self, batch: Batch, rules: Rules, collector: Collector, jobs: int) -> None:
        lexicon = self._lexicon
        add_one_cell_words(batch, lexicon, collector)
        cells = _in_low_bits(
            batch.cells,
            lexicon.spell_cells(batch).symbols,
            lexicon.alphabet == LATIN and not rules.exact and not rules.same,
            jobs,
        )
        runs = batch.runs[:-1]
        grids = cells, batch.starts[batch.runs], batch.rows[runs], batch.columns[runs]
        trie = self._openings, self._depth, self._trie.packed, self._trie.word_at, self._shortest

        def fill(low: int, high: int, out: I64) -> int:
            buffers = (
                scratch("hashes", _BLOCK, np.uint16),
                scratch("masks", 2 * _GROUPS, np.int64),
                scratch("walkers", 2 * _BLOCK + 64, np.int64),
            )
            return scan_cells(*grids, rules.direction_mask, low, high, *self._prefilter, *trie, *buffers, out)

        scan(len(cells), lexicon.longest, fill, placer(batch, lexicon, collector), jobs)


def _in_low_bits(cells: Array, symbol_of: U16, is_latin: bool, jobs: int) -> U8:
    """Cells whose low five bits are their symbols, as those of plain letters already are."""
    if cells.dtype != np.uint8:
        return symbol_of.astype(np.uint8)[cells]
    if is_latin and all(map_shares(_are_letters, cells, jobs)):
        return cells
    symbols = np.empty_like(cells)
    _translate(cells, symbol_of, symbols)
    return symbols


@kernel
def _translate(cells: U8, symbol_of: U16, symbols: OutU8) -> None:
    for index in range(len(cells)):
        symbols[index] = symbol_of[cells[index]]


@kernel
def _are_letters(cells: U8) -> bool:
    highest = np.uint8(0)
    for index in range(len(cells)):
        highest = max(highest, np.uint8((cells[index] | 32) - 97))
    return bool(highest < 26)


@helper
def _list_passed(masks: OutI64, groups: int, allowed: int, last_allowed: int, walkers: OutI64) -> int:
    """Each set bit's place among all the masks. Writing more than is needed spares a branch for each."""
    filled = 0
    for group in range(groups):
        bits = masks[group] & (allowed if group < groups - 1 else last_allowed)
        masks[at(filled)], masks[at(_GROUPS + filled)] = bits, 64 * group
        filled += bits != 0
    count = 0
    for group in range(filled):
        bits, first, slot = masks[group], masks[_GROUPS + group], count
        count += popcount(bits)
        while True:
            for index in range(4):
                walkers[at(slot + index)] = first + lowest_bit(bits)
                bits &= bits - 1
            slot += 4
            if not bits:
                break
    return count


@helper
def _keep_living(walkers: OutI64, count: int) -> int:
    """Apart from the loop that walks, so that no store there waits on a cache miss for its address."""
    kept = 0
    for index in range(count):
        walker = walkers[index]
        walkers[at(kept)] = walker
        kept += walker > 0xFFFFFFFF
    return kept


@helper
def _symbol(cells: U8, place: int) -> int:
    """Past an end of the batch any symbol will do, since such a hit crosses an edge."""
    symbol: int = cells[min(at(place), at(len(cells) - 1))] & 31
    return symbol


@kernel
def scan_cells(
    cells: U8,
    run_starts: I64,
    rows: I32,
    columns: I32,
    directions: int,
    low: int,
    high: int,
    table: U8,
    shift: int,
    openings: I32,
    opening_depth: int,
    nodes: I64,
    word_at: I32,
    shortest: int,
    hashes: OutU16,
    masks: OutI64,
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
            extent = axis_extent(axis, wide(rows[at(run)]), wide(columns[at(run)]))
            ways = (directions >> 2 * axis & 1) | (directions >> 2 * axis + 1 & 1) << LANES
            if extent < shortest or not ways:
                continue
            stride = down_of(2 * axis) * columns[at(run)] + right_of(2 * axis)
            # The four cells of a shorter word, read backwards, can start before the run does.
            start = low - max(0, 4 - shortest) * stride if low == floor else low
            while start < stop:
                size = min(_BLOCK, stop - start)
                room = len(cells) - 4 * stride - start & -LANES
                is_filtered = start >= stride and room > 0
                size = min(size, room if is_filtered else stride - start if start < stride else size)
                groups = (size + LANES - 1) // LANES
                if not is_filtered:
                    # Too near an end of the batch for the window: every cell passes.
                    for group in range(groups):
                        masks[group] = -1
                elif shift == BUCKETS:
                    prefilter_by_buckets(cells, start, groups, stride, table, masks)
                else:
                    prefilter_by_hash(cells, start, groups, stride, table, shift, hashes, masks)
                passed = _list_passed(masks, groups, ways * _ONE_WAY, ways * (_ONE_WAY >> (-size & 31)), walkers)
                # A walker is its node, its start and whether it goes backwards. Each round takes all of them one
                # letter on and keeps the survivors, without a branch, so that their cache misses overlap.
                for index in range(passed):
                    back = walkers[index] >> 5 & 1
                    place = start + (walkers[index] >> 6 << 5 | walkers[index] & 31) + (3 * stride & -back)
                    step = (stride ^ -back) + back
                    opening = _symbol(cells, place) << 10 | _symbol(cells, place + step) << 5
                    node = wide(openings[at((opening | _symbol(cells, place + 2 * step)) >> 15 - 5 * opening_depth)])
                    walkers[index] = (node << 32 | place << 1 | back) if at(place - floor) < at(ceiling - floor) else 0
                alive = _keep_living(walkers, passed)
                depth, fresh = opening_depth, count
                while alive and depth <= extent:
                    if count + alive > len(out):
                        return FULL
                    ended, reach = out[count:], depth * stride
                    for index in range(alive):
                        walker = walkers[index]
                        node, way = nodes[at(walker >> 32)], walker & 0xFFFFFFFF
                        ended[index] = walker & node >> 63
                        symbol = _symbol(cells, (way >> 1) + (reach ^ -(way & 1)) + (way & 1))
                        child = (node >> 32 & 0x7FFFFFFF) + popcount(node & (1 << symbol) - 1)
                        walkers[index] = (child << 32 | way) & -(node >> symbol & 1)
                    if depth >= shortest:
                        count += _keep_living(ended, alive)
                    alive, depth = _keep_living(walkers, alive), depth + 1
                for index in range(fresh, count):
                    walker = out[at(index)]
                    word = wide(word_at[at(walker >> 32)])
                    out[at(index)] = raw_hit(word, (walker & 0xFFFFFFFF) >> 1, 2 * axis + (walker & 1))
                start += size
        low = stop
    return count
