"""Straight words: a prefilter rules out most starts, and the few that pass walk the trie."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from fastsearch.engines.base import add_one_cell_words
from fastsearch.engines.grids import Grids, Moves
from fastsearch.engines.per_cell.following import scan_any
from fastsearch.engines.per_cell.prefilter import Scan
from fastsearch.engines.per_cell.prefixes import LongCells, Tables, tables_for
from fastsearch.engines.per_cell.tape import Tape, lay_out
from fastsearch.engines.per_cell.walking import TOGETHER, PackedTrie, scan_plain
from fastsearch.engines.per_cell.wild import Wild, scan_wild
from fastsearch.engines.scanning import Placing, in_shares, scratch
from fastsearch.engines.trie import WordTrie, packs
from fastsearch.kernels import Kernel
from fastsearch.packed.batch import Batch
from fastsearch.packed.hits import Allowance, Collector
from fastsearch.packed.lexicon import Lexicon
from fastsearch.puzzle.rules import Rules
from fastsearch.support.caching import cached

_CELLS_IN_A_CALL = 1 << 22
# No dictionary gives a cell of an ordinary grid so many hits, or so many steps that lead to none.
_USUAL_HITS, _USUAL_VAIN_STEPS = 8, 4


def kernel_for(batch: Batch, lexicon: Lexicon, rules: Rules) -> Kernel[..., Any]:
    return scan_plain if packs(lexicon) and rules.wrap == "none" and not lexicon.has_long_cells(batch) else scan_any


class StraightSearch:
    def __init__(self, lexicon: Lexicon, trie: WordTrie) -> None:
        self._lexicon, self._trie = lexicon, trie
        self._known: tuple[LongCells, Tables] | None = None

    def search(self, batch: Batch, rules: Rules, collector: Collector, jobs: int, hit_allowance: Allowance) -> None:
        """Unusually many hits count against `hit_allowance`, and unusually many steps against the collector's."""
        lexicon, tables = self._lexicon, self._tables_for(batch)
        add_one_cell_words(batch, lexicon, collector)
        tape = lay_out(batch, lexicon, rules, tables.fewest_cells)
        advance = self._advancer(tape, batch, rules, collector)

        def scan_share(low: int, high: int) -> None:
            scan = Scan.of(tape, tables, lexicon.longest)
            while low < high:
                reached, count, vain_steps = advance(scan, low, min(high, low + _CELLS_IN_A_CALL))
                hit_allowance.spend(count - _USUAL_HITS * (reached - low))
                collector.allowance.spend(vain_steps - _USUAL_VAIN_STEPS * (reached - low))
                collector.add(scan.hits[:count])
                low = reached

        in_shares(len(tape.tags), scan_share, jobs)

    def _advancer(
        self, tape: Tape, batch: Batch, rules: Rules, collector: Collector
    ) -> Callable[[Scan, int, int], tuple[int, int, int]]:
        if self._lexicon.is_wild:
            wild = Wild.of(batch, self._lexicon, self._trie, rules, collector.layout)
            # Each thread needs a buffer of its own.
            buffer = partial(scratch, "reached", len(wild.reached), np.int32)
            return lambda scan, low, high: scan_wild(scan, low, high, wild._replace(reached=buffer()))
        if kernel_for(batch, self._lexicon, rules) is scan_any:
            grids, moves, nodes = Grids.of(batch, self._lexicon), Moves.of(rules), self._trie.nodes
            return lambda scan, low, high: scan_any(scan, low, high, grids, moves, nodes, collector.layout)
        trie, placing = self._packed, Placing.of(tape.grids, self._lexicon, collector)
        line = int(max(batch.rows.max(), batch.columns.max()))
        return lambda scan, low, high: scan_plain(scan, low, high, trie, line, placing, np.empty(TOGETHER, np.int64))

    @cached
    def _packed(self) -> PackedTrie:
        return PackedTrie.of(self._trie)

    def _tables_for(self, batch: Batch) -> Tables:
        """They depend on the cells of several letters, and are built again when a batch brings new ones."""
        cells, known = self._lexicon.spell_cells(batch), self._known
        spans = (cells.offsets[code : code + 2] for code in np.flatnonzero(cells.lengths > 1))
        long_cells = frozenset(tuple(cells.symbols[start:stop].tolist()) for start, stop in spans)
        if known is None or not long_cells <= known[0]:
            long_cells |= known[0] if known else frozenset()
            known = self._known = long_cells, tables_for(self._lexicon, long_cells)
        return known[1]
