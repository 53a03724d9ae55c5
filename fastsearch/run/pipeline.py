"""The one way from puzzles to solved batches: it solves, ranks, tallies, and tells of errors."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator

from fastsearch.packed.batch import Batch
from fastsearch.packed.hits import Detail
from fastsearch.packed.solved import SolvedBatch, Totals
from fastsearch.run.advice import Adviser
from fastsearch.run.searcher import Searcher
from fastsearch.support.errors import plural
from fastsearch.support.notes import complain, detail


class Pipeline:
    """`tell` hears of each puzzle that failed. An `adviser` may search again, to suggest options."""

    def __init__(
        self, searcher: Searcher, tell: Callable[[str], object] = complain, adviser: Adviser | None = None
    ) -> None:
        self.searcher, self.totals = searcher, Totals()
        self._tell, self._adviser = tell, adviser
        self._started = time.perf_counter()
        self._seconds = {"read": 0.0, "report": 0.0}

    def solve(self, batches: Iterable[Batch], wanted: Detail) -> Iterator[SolvedBatch]:
        for solved in self._solved(batches, wanted):
            self.totals.add(solved)
            for error in solved.errors.values():
                self._tell(error)
            started = time.perf_counter()
            yield solved
            self._seconds["report"] += time.perf_counter() - started

    def _solved(self, batches: Iterable[Batch], wanted: Detail) -> Iterator[SolvedBatch]:
        ranks = self.searcher.rules.top is not None
        for solved in self.searcher.solve(self._timed(batches), "paths" if ranks else wanted):
            self.advise(solved)
            if ranks:
                from fastsearch.run.ranking import ranked

                yield from ranked(solved, self.searcher)
            else:
                yield solved

    def advise(self, solved: SolvedBatch) -> None:
        if self._adviser:
            self._adviser.consider(solved)

    def _timed(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        started = time.perf_counter()
        for batch in batches:
            self._seconds["read"] += time.perf_counter() - started
            yield batch
            started = time.perf_counter()

    def explain_time(self) -> None:
        """For --stats."""
        totals, total = self.totals, time.perf_counter() - self._started
        stages = {"read": self._seconds["read"], **self.searcher.seconds, "report": self._seconds["report"]}
        found = f"{plural(totals.cells, 'cell')}, {plural(totals.occurrences, 'occurrence')}"
        detail(f"solved: {plural(totals.puzzles, 'puzzle')}, {found}, on {plural(self.searcher.jobs, 'thread')}")
        detail(f"seconds: {', '.join(f'{name} {time:.3f}' for name, time in stages.items())}; {total:.3f} in all")
        detail(f"speed: {totals.cells / total:,.0f} cells a second")
