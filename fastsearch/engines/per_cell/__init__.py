"""A walk of the word trie from each cell. It serves every rule, with the fastest kernel that the job allows."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from fastsearch.engines.base import Engine
from fastsearch.engines.per_cell import bending, boards, own_lists, pruned, straight, wild
from fastsearch.engines.per_cell.following import scan_any
from fastsearch.engines.per_cell.tape import copy_runs, copy_wrapped
from fastsearch.engines.per_cell.walking import scan_plain
from fastsearch.engines.trie import WordTrie, packs
from fastsearch.kernels import Kernel
from fastsearch.packed.batch import Batch
from fastsearch.packed.decoding import decode_hits
from fastsearch.packed.hits import Allowance, AllowanceSpentError, Collector
from fastsearch.packed.lexicon import Lexicon
from fastsearch.packed.repeats import find_first
from fastsearch.puzzle.rules import Rules
from fastsearch.support.arrays import I64, Array, sizes_of
from fastsearch.support.caching import cached

_NEEDLESS_HITS = 1 << 20


def main_kernel(lexicon: Lexicon, rules: Rules, batch: Batch) -> Kernel[..., Any]:
    """The kernel that such a job mostly runs. If it is stored, those that it works with mostly are too."""
    if rules.wildcard:
        return main_kernel(lexicon.tamed(), replace(rules, wildcard=None), batch)
    if rules.bends:
        return bending.kernel_for(batch, lexicon)
    if own_lists.suits(batch, lexicon, rules):
        return own_lists.match_planes
    return straight.kernel_for(batch, lexicon, rules)


def likely_kernels(lexicon: Lexicon | None, rules: Rules) -> list[Kernel[..., Any]]:
    """A guess before any grid is read, the largest first. Without a lexicon, each puzzle has its own list."""
    small: list[Kernel[..., Any]] = [find_first]
    if rules.bends:
        return [boards.search_small if rules.boggle and lexicon and packs(lexicon) else boards.search_large, *small]
    if lexicon is None:
        return [own_lists.match_planes, decode_hits, *small]
    if rules.wrap != "none":
        return [scan_any, copy_wrapped, *small]
    return [scan_plain if packs(lexicon) else scan_any, copy_runs, decode_hits, *small]


class PerCell(Engine):
    name = "per-cell"

    def build(self) -> None:
        """With a wildcard, the grids decide which indexes are needed."""
        if not self.lexicon.wildcard:
            self._trie = WordTrie(self.lexicon)

    @cached
    def _trie(self) -> WordTrie:
        """If each puzzle has its own list, one trie holds them all, with a root for each."""
        return WordTrie(self.lexicon)

    @cached
    def _straight(self) -> straight.StraightSearch:
        return straight.StraightSearch(self.lexicon, self._trie)

    @cached
    def _halves(self) -> tuple[PerCell, PerCell]:
        """For the words without a wildcard, and for those with one."""
        return PerCell(self.lexicon.tamed()), PerCell(self.lexicon.narrowed(self.lexicon.has_wildcard))

    def search_shared(self, batch: Batch, rules: Rules, collector: Collector, jobs: int) -> None:
        if rules.wildcard:
            search = self._search_wild_bending if rules.bends else self._search_wild_straight
            search(batch, wild.wild_cells(batch, self.lexicon), rules, collector, jobs)
        elif rules.bends:
            bending.search(batch, self.lexicon, self._trie, rules, collector)
        elif own_lists.suits(batch, self.lexicon, rules):
            own_lists.search(batch, self.lexicon, rules, collector)
        else:
            self._search_straight(batch, rules, collector, jobs)

    search_own = search_shared

    def _walk(self, batch: Batch, puzzles: Iterable[int], rules: Rules, collector: Collector) -> None:
        if self.lexicon.wanted.any():
            pruned.search(batch, puzzles, self.lexicon, self._trie, rules, collector)

    def _search_wild_bending(self, batch: Batch, cells: I64, rules: Rules, collector: Collector, jobs: int) -> None:
        """Only the boards and the words that have a wildcard take the general walk."""
        (tame, wild_words), is_tame = self._halves, ~_holders(batch, cells)
        self._walk(batch, np.flatnonzero(~is_tame).tolist(), rules, collector)
        wild_words._walk(batch, np.flatnonzero(is_tame).tolist(), rules, collector)
        tame.search(
            batch.with_cells_of(is_tame) if len(cells) else batch, replace(rules, wildcard=None), collector, jobs
        )

    def _search_wild_straight(self, batch: Batch, cells: I64, rules: Rules, collector: Collector, jobs: int) -> None:
        lexicon, (tame, wild_words) = self.lexicon, self._halves
        has_wild_words = len(wild_words.lexicon.words) > 0
        # The prefilter passes over words that fill one cell.
        if has_wild_words and wild_words.lexicon.shortest <= lexicon.spell_cells(batch).lengths.max():
            return self._walk(batch, range(len(batch)), rules, collector)
        undo, allowance = collector.undoer(), collector.allowance
        collector.allowance = Allowance(min(rules.max_steps, wild.GIVEN_UP // 2))
        try:
            tame.search(batch, replace(rules, wildcard=None), collector, jobs)
            hit_allowance = Allowance(_NEEDLESS_HITS) if rules.first else Allowance()
            if has_wild_words:
                wild_words._straight.search(batch, rules, collector, jobs, hit_allowance)
            if len(cells):
                some = self
                if not lexicon.shared:
                    some = PerCell(lexicon.narrowed(_holders(batch, cells).repeat(sizes_of(lexicon.starts))))
                if len(some.lexicon.words):
                    wild.search_around(cells, batch, lexicon, some._trie, rules, collector)
        except AllowanceSpentError:
            # The general walk keeps each puzzle to its budget.
            undo()
            collector.allowance = allowance
            self._walk(batch, range(len(batch)), rules, collector)
        collector.allowance = allowance

    def _search_straight(self, batch: Batch, rules: Rules, collector: Collector, jobs: int) -> None:
        """A flood of occurrences, of which only the first are wanted, goes to the walk that drops found words."""
        hit_allowance = Allowance(_NEEDLESS_HITS) if rules.first else Allowance()
        try:
            self._straight.search(batch, rules, collector, jobs, hit_allowance)
        except AllowanceSpentError:
            if hit_allowance.left >= 0:
                raise
            self._walk(batch, range(len(batch)), rules, collector)


def _holders(batch: Batch, cells: I64) -> Array:
    """A mask of the puzzles that have any of these cells."""
    return sizes_of(np.searchsorted(cells, batch.starts)) > 0
