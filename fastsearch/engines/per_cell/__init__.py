"""A walk of the word trie from each cell. It serves every rule, with the fastest kernel that the job allows."""

from __future__ import annotations

from typing import Any

from fastsearch.engines.base import Engine
from fastsearch.engines.per_cell import bending, boards, own_lists, pruned, straight
from fastsearch.engines.per_cell.following import scan_any
from fastsearch.engines.per_cell.tape import copy_runs, copy_wrapped
from fastsearch.engines.per_cell.walking import scan_plain
from fastsearch.engines.scanning import place_hits
from fastsearch.engines.trie import WordTrie, packs
from fastsearch.kernels import Kernel
from fastsearch.packed.batch import Batch
from fastsearch.packed.decoding import decode_hits
from fastsearch.packed.hits import Allowance, AllowanceSpentError, Collector
from fastsearch.packed.lexicon import Lexicon
from fastsearch.packed.repeats import find_first
from fastsearch.puzzle.rules import Rules

_NEEDLESS_HITS = 1 << 20


def main_kernel(lexicon: Lexicon, rules: Rules, batch: Batch) -> Kernel[..., Any]:
    """The kernel that such a job mostly runs. If it is stored, those that it works with mostly are too."""
    if rules.wildcard:
        return pruned.walk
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
    if rules.wrap != "none":
        return [scan_any, copy_wrapped, *small]
    if lexicon is None:
        return [own_lists.match_planes, place_hits, decode_hits, *small]
    return [scan_plain if packs(lexicon) else scan_any, copy_runs, decode_hits, *small]


class PerCell(Engine):
    name = "per-cell"

    def build(self) -> None:
        self._trie = WordTrie(self.lexicon)
        self._straight = straight.StraightSearch(self.lexicon, self._trie)

    def search_shared(self, batch: Batch, rules: Rules, collector: Collector, jobs: int) -> None:
        if rules.wildcard:
            pruned.search(batch, range(len(batch)), self.lexicon, self._trie, rules, collector)
        elif rules.bends:
            bending.search(batch, self.lexicon, self._trie, rules, collector)
        else:
            self._search_straight(batch, rules, collector, jobs)

    def search_own(self, batch: Batch, rules: Rules, collector: Collector, jobs: int) -> None:
        if own_lists.suits(batch, self.lexicon, rules):
            own_lists.search(batch, self.lexicon, rules, collector)
        else:
            # One trie holds all the lists, with a root for each.
            self.build()
            self.search_shared(batch, rules, collector, jobs)

    def _search_straight(self, batch: Batch, rules: Rules, collector: Collector, jobs: int) -> None:
        """A flood of occurrences, of which only the first are wanted, goes to the walk that drops found words."""
        hit_allowance = Allowance(_NEEDLESS_HITS) if rules.first else Allowance()
        try:
            self._straight.search(batch, rules, collector, jobs, hit_allowance)
        except AllowanceSpentError:
            if hit_allowance.left >= 0:
                raise
            pruned.search(batch, range(len(batch)), self.lexicon, self._trie, rules, collector)
