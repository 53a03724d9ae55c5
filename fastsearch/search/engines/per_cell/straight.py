"""Straight words: a prefilter rules out most starts, and the few that pass walk the trie."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from fastsearch.packed.batch import Batch
from fastsearch.packed.hits import Allowance, Collector
from fastsearch.packed.lexicon import Lexicon
from fastsearch.puzzle.rules import Rules
from fastsearch.search.engines.base import add_one_cell_words
from fastsearch.search.engines.grids import Grids, Moves
from fastsearch.search.engines.per_cell.following import follow_each
from fastsearch.search.engines.per_cell.prefilter import candidates_in
from fastsearch.search.engines.per_cell.prefixes import LongCells, Tables, tables_for
from fastsearch.search.engines.per_cell.tape import Tape, lay_out
from fastsearch.search.engines.per_cell.walking import TOGETHER, PackedTrie, walk_together
from fastsearch.search.engines.scanning import FULL, filled, in_shares, placed, scratch
from fastsearch.search.engines.trie import WordTrie
from fastsearch.support.arrays import I64
from fastsearch.support.caching import cached

# Takes candidates and a buffer for their hits. Returns how many hits, or FULL, and the steps taken.
Verifier: TypeAlias = Callable[[I64, I64], tuple[int, int]]

_LETTERS_IN_A_CALL = 1 << 21
# No dictionary gives a cell of an ordinary grid so many hits, or so many steps that lead to none.
_USUAL_HITS, _USUAL_VAIN_STEPS = 8, 4


class StraightSearch:
    def __init__(self, lexicon: Lexicon, trie: WordTrie) -> None:
        self._lexicon, self._trie = lexicon, trie
        self._known: tuple[LongCells, Tables] | None = None

    def search(self, batch: Batch, rules: Rules, collector: Collector, jobs: int, hit_allowance: Allowance) -> None:
        """Unusually many hits count against `hit_allowance`, and unusually many steps against the collector's."""
        lexicon, tables = self._lexicon, self._tables_for(batch)
        add_one_cell_words(batch, lexicon, collector)
        tape = lay_out(batch, lexicon, rules, tables.fewest_cells)
        is_plain = self._trie.packs and rules.wrap == "none" and not lexicon.has_long_cells(batch)
        verify = self._together(tape) if is_plain else self._one_by_one(tape, batch, rules, collector)

        def scan_share(low: int, high: int) -> None:
            def fill(first: int, last: int, out: I64) -> int:
                count, steps = verify(candidates[first:last], out)
                collector.allowance.spend(0 if count == FULL else steps - count)
                return count

            for candidates, cells in candidates_in(tape, tables, low, high):
                collector.allowance.spend(-_USUAL_VAIN_STEPS * cells)
                hit_allowance.spend(-_USUAL_HITS * cells)
                for hits in filled(0, len(candidates), _LETTERS_IN_A_CALL // lexicon.longest, fill):
                    hit_allowance.spend(len(hits))
                    collector.add(placed(hits, tape.grids, lexicon, collector.layout) if is_plain else hits)

        in_shares(len(tape.tags), scan_share, jobs)

    def _together(self, tape: Tape) -> Verifier:
        trie, longest_line = self._packed, int(max(tape.grids.rows.max(), tape.grids.columns.max()))
        return lambda candidates, out: walk_together(
            tape.tags, candidates, trie, longest_line, scratch("walkers", TOGETHER, np.int64), out
        )

    def _one_by_one(self, tape: Tape, batch: Batch, rules: Rules, collector: Collector) -> Verifier:
        grids, moves, nodes = Grids.of(batch, self._lexicon), Moves.of(rules), self._trie.nodes
        return lambda candidates, out: follow_each(
            tape.tags, tape.grids, candidates, grids, moves, nodes, collector.layout, out
        )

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
