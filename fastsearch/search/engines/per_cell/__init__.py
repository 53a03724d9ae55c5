"""A walk of the word trie from each cell. It serves every rule, with the fastest kernel that the job allows."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from fastsearch.kernels import Kernel
from fastsearch.packed.batch import Batch
from fastsearch.packed.hits import Collector
from fastsearch.packed.lexicon import Lexicon
from fastsearch.puzzle.rules import Rules
from fastsearch.search.engines.base import Engine
from fastsearch.search.engines.naive import Naive
from fastsearch.search.engines.per_cell import bending, own_lists, prefiltered, straight
from fastsearch.search.engines.per_cell.prefiltered import Prefilter
from fastsearch.search.engines.trie import WordTrie


def main_kernel(lexicon: Lexicon, rules: Rules) -> Kernel[..., Any]:
    """The kernel that such a job mostly runs. If it is stored, so are those that it works with."""
    if rules.bends:
        return bending.search_boards
    return prefiltered.scan_cells if lexicon.shared else own_lists.scan_cells


class PerCell(Engine):
    name = "per-cell"

    def build(self) -> None:
        self._trie = WordTrie(self.lexicon)

    @cached_property
    def _prefilter(self) -> Prefilter:
        return Prefilter(self.lexicon, self._trie)

    def _is_plain(self, batch: Batch, rules: Rules) -> bool:
        return (
            not rules.wildcard and not rules.bends and rules.wrap == "none" and not self.lexicon.has_long_cells(batch)
        )

    def search_shared(self, batch: Batch, rules: Rules, collector: Collector, jobs: int) -> None:
        if rules.wildcard:
            Naive(self.lexicon).search(batch, rules, collector, jobs)
        elif rules.bends:
            bending.search(batch, self.lexicon, self._trie, rules, collector)
        elif self._is_plain(batch, rules) and self._trie.packs:
            self._prefilter.search(batch, rules, collector, jobs)
        else:
            straight.search(batch, self.lexicon, self._trie, rules, collector, jobs)

    def search_own(self, batch: Batch, rules: Rules, collector: Collector, jobs: int) -> None:
        if self._is_plain(batch, rules) and batch.cells.dtype == np.uint8 and own_lists.suits(batch, self.lexicon):
            own_lists.search(batch, self.lexicon, rules, collector)
        else:
            super().search_own(batch, rules, collector, jobs)
