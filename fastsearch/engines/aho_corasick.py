"""The lines of each grid, in every direction, matched against the whole list by pyahocorasick."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice

import ahocorasick
import numpy as np

from fastsearch.engines.base import Engine
from fastsearch.engines.lines import search_lines
from fastsearch.packed.batch import Batch
from fastsearch.packed.hits import Collector
from fastsearch.puzzle.rules import Rules
from fastsearch.support.arrays import U16, Array


class AhoCorasick(Engine):
    name = "aho-corasick"

    def build(self) -> None:
        self._automaton = ahocorasick.Automaton(ahocorasick.STORE_INTS)
        for word, entry in self.lexicon.word_of.items():
            self._automaton.add_word(word, entry)
        self._automaton.make_automaton()
        # No word holds a zero, so it stands for every cell outside the alphabet.
        self._letters = np.array([0, *map(ord, self.lexicon.alphabet)], "<u4")

    def search_shared(self, batch: Batch, rules: Rules, collector: Collector, jobs: int) -> None:
        search_lines(batch, self.lexicon, rules, collector, self._match)

    def _match(self, symbols: U16) -> Iterator[tuple[Array, Array]]:
        found = chain.from_iterable(self._automaton.iter(self._letters.take(symbols).tobytes().decode("utf-32-le")))
        while len(pairs := np.fromiter(islice(found, 1 << 19), np.int64)):
            end, word = pairs[0::2], pairs[1::2]
            yield end - self.lexicon.lengths[word] + 1, word
