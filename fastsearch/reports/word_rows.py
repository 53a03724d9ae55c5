"""A row for each word of a whole run: how often it was found, and in which directions."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fastsearch.packed.lexicon import Lexicon
from fastsearch.packed.solved import SolvedBatch
from fastsearch.puzzle.geometry import DIRECTIONS
from fastsearch.reports.kept import Fields
from fastsearch.support.arrays import I32, I64, Array, run_starts, with_room
from fastsearch.support.caching import cached
from fastsearch.support.texts import Texts

if TYPE_CHECKING:
    from fastsearch.reports.vocabulary import Vocabulary

WORD_COLUMNS = ("word", "puzzles", "occurrences", *DIRECTIONS)
# A word's counts: its puzzles, its occurrences without a direction, and those in each direction.
_COUNTS, _FIRST_DIRECTION = 2 + len(DIRECTIONS), 2


class WordCounts(NamedTuple):
    """What a worker has counted since it last told: the words that are new to it or were found, in its order."""

    folded: Texts
    spellings: list[str]
    counts: Array

    @property
    def nbytes(self) -> int:
        return self.counts.nbytes


class WordTally:
    """Words that fold alike are one, under the first spelling."""

    def __init__(self) -> None:
        self._told = 0
        self._spellings: list[str] = []
        self._counts: I64 = np.zeros(0, np.int64)
        self._shared: tuple[Lexicon, I32] | None = None

    @cached
    def _vocabulary(self) -> Vocabulary:
        from fastsearch.reports.vocabulary import Vocabulary

        return Vocabulary()

    def drained(self) -> Iterator[WordCounts]:
        if not self._spellings:
            return
        table = self._table
        words = np.flatnonzero(table[:, 0] | (np.arange(len(table)) >= self._told))
        spellings = list(map(self._spellings.__getitem__, words.tolist()))
        counts, table[words], self._told = table[words], 0, len(table)
        yield WordCounts(self._vocabulary.take(words), spellings, counts)

    def merge(self, counted: WordCounts) -> None:
        numbers = self._vocabulary.numbers(counted.folded, np.arange(len(counted.folded)))
        new = np.flatnonzero(numbers >= len(self._spellings))
        self._spellings += map(counted.spellings.__getitem__, new.tolist())
        self._counts = with_room(self._counts, len(self._spellings) * _COUNTS)
        self._table[numbers] += counted.counts

    def add(self, solved: SolvedBatch) -> None:
        if not solved.reported():
            return
        lexicon, layout, numbers = solved.lexicon, solved.layout, self._numbers(solved)
        opens_word = run_starts(solved.hits >> layout.word_shift)
        for start, stop in solved.slices():
            if solved.rules.bends:
                hits, direction = solved.hits[start:stop], np.full(1, -1, np.int8)
                puzzle, word = layout.puzzle(hits), layout.word(hits)
            else:
                found = solved.matches(start, stop)
                puzzle, word, direction = found.puzzle, found.word, found.direction
            rows = numbers.take(lexicon.entry(puzzle, word)).astype(np.int64) * _COUNTS
            np.add.at(self._counts, rows[opens_word[start:stop]], 1)
            np.add.at(self._counts, rows + (direction + _FIRST_DIRECTION), 1)

    def _numbers(self, solved: SolvedBatch) -> I32:
        """The number of each entry's word."""
        lexicon = solved.lexicon
        if self._shared and self._shared[0] is lexicon:
            return self._shared[1]
        entries = lexicon.words
        if solved.shown is not None and not lexicon.shared:
            entries = entries[np.repeat(solved.shown, np.diff(lexicon.starts))[entries]]
        numbers = np.empty(len(lexicon), np.int32)
        numbers[entries] = given = self._vocabulary.numbers(lexicon.folded, entries)
        new = np.flatnonzero(given >= len(self._spellings))
        firsts = entries[new[np.unique(given[new], return_index=True)[1]]]
        self._spellings += lexicon.typed.take(firsts).tolist()
        self._counts = with_room(self._counts, len(self._spellings) * _COUNTS)
        self._shared = (lexicon, numbers) if lexicon.shared else None
        return numbers

    @property
    def _table(self) -> Array:
        return self._counts[: len(self._spellings) * _COUNTS].reshape(-1, _COUNTS)

    def by_direction(self) -> dict[str, int]:
        return dict(zip(DIRECTIONS, self._table[:, _FIRST_DIRECTION:].sum(axis=0).tolist(), strict=True))

    def rows(self, together: int = 1 << 14) -> Iterator[Fields]:
        """Some at a time: most occurrences first, and then in the order first listed."""
        occurrences = self._table[:, 1:].sum(axis=1)
        order = np.argsort(-occurrences, kind="stable")
        for start in range(0, len(order), together):
            some = order[start : start + together]
            counts = self._table[some]
            counts[:, 1] = occurrences[some]
            words = list(map(self._spellings.__getitem__, some.tolist()))
            yield dict(zip(WORD_COLUMNS, [words, *counts.T.tolist()], strict=True))
