"""What every engine is."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from fastsearch.packed.batch import HOLE, Batch
from fastsearch.packed.hits import Collector
from fastsearch.packed.lexicon import Lexicon
from fastsearch.puzzle.rules import Rules
from fastsearch.support import limits


class Engine(ABC):
    """An index of a lexicon, and a search with it."""

    name: ClassVar[str]

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        if lexicon.shared and len(lexicon.words):
            self.build()

    @abstractmethod
    def build(self) -> None:
        """Index a shared list."""

    @abstractmethod
    def search_shared(self, batch: Batch, rules: Rules, collector: Collector, jobs: int) -> None:
        """Search every grid for the one list. `jobs` threads may share a large grid."""

    def search_own(self, batch: Batch, rules: Rules, collector: Collector, jobs: int) -> None:
        """Search each grid for its own list."""
        for puzzle in range(len(batch)):
            if batch.rows[puzzle] and puzzle not in collector.errors:
                collector.first_puzzle = puzzle
                type(self)(self.lexicon.own(puzzle)).search(batch.slice(puzzle, puzzle + 1), rules, collector, jobs)
        collector.first_puzzle = 0

    def search(self, batch: Batch, rules: Rules, collector: Collector, jobs: int) -> None:
        if len(batch.cells) and self.lexicon.wanted.any():
            (self.search_shared if self.lexicon.shared else self.search_own)(batch, rules, collector, jobs)


def add_one_cell_words(batch: Batch, lexicon: Lexicon, collector: Collector) -> None:
    """Words that fill one cell have no direction, so the engines that scan lines leave them to this."""
    longest = lexicon.spell_cells(batch).lengths.max()
    if lexicon.shortest > longest:
        return
    texts = lexicon.folded_cells(batch)
    # Codes that fold alike are of one kind. A word is looked up by its list and its kind.
    kind_of = {text: code for code, text in enumerate(texts)}
    short = lexicon.words[lexicon.lengths[lexicon.words] <= longest]
    wanted = np.array([kind_of.get(lexicon.folded[entry], HOLE) for entry in short.tolist()])
    labels = lexicon.list_of(short) * len(texts) + wanted
    order, kinds = np.argsort(labels), np.array([kind_of[text] for text in texts])
    is_wanted = np.isin(kinds, wanted[wanted != HOLE])
    for start in range(0, len(batch.cells), limits.BATCH_CELLS):
        found = np.flatnonzero(is_wanted[batch.cells[start : start + limits.BATCH_CELLS]]) + start
        puzzle = np.searchsorted(batch.starts, found, "right") - 1
        row, column = np.divmod(found - batch.starts[puzzle], batch.columns[puzzle])
        label = kinds[batch.cells[found]] + (0 if lexicon.shared else puzzle * len(texts))
        nearest = order.take(np.searchsorted(labels, label, sorter=order), mode="clip")
        word = short[nearest] - lexicon.entry(puzzle, np.zeros_like(puzzle))
        collector.add(collector.layout.pack(puzzle, word, row, column, 0)[labels[nearest] == label])
