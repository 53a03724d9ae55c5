"""The one way from batches to solved batches: it solves, ranks, tallies, and tells of errors."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from fastsearch.packed.batch import Batch
from fastsearch.packed.hits import Detail
from fastsearch.packed.solved import SolvedBatch, Totals
from fastsearch.puzzle.rules import Rules
from fastsearch.run.advice import Adviser
from fastsearch.run.searcher import Searcher
from fastsearch.support.notes import complain


class Pipeline:
    """`tell` hears of each puzzle that failed. An `adviser` may search again, to suggest options."""

    def __init__(
        self, searcher: Searcher, tell: Callable[[str], object] = complain, adviser: Adviser | None = None
    ) -> None:
        self.searcher, self.totals = searcher, Totals()
        self.seconds: dict[str, float] = defaultdict(float)
        self._tell, self._adviser = tell, adviser

    @property
    def rules(self) -> Rules:
        return self.searcher.rules

    def solve(self, batches: Iterable[Batch], wanted: Detail) -> Iterator[SolvedBatch]:
        began = time.perf_counter()
        for solved in self._solved(batches, wanted):
            self.seconds["search"] += time.perf_counter() - began
            self.totals.add(solved)
            for error in solved.errors.values():
                self._tell(error)
            yield solved
            began = time.perf_counter()

    def advise(self, solved: SolvedBatch) -> None:
        if self._adviser:
            self._adviser.consider(solved)

    def _solved(self, batches: Iterable[Batch], wanted: Detail) -> Iterator[SolvedBatch]:
        ranks = self.rules.top is not None
        for solved in self.searcher.solve(batches, "paths" if ranks else wanted):
            self.advise(solved)
            if ranks:
                from fastsearch.run.ranking import ranked

                yield from ranked(solved, self.searcher)
            else:
                yield solved
