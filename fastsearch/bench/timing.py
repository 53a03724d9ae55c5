"""Times each engine within a budget, and holds it to another engine's answer."""

from __future__ import annotations

import hashlib
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from fastsearch.bench.workload import Workload
from fastsearch.packed.solved import SolvedBatch
from fastsearch.puzzle.rules import Rules
from fastsearch.search.engines.choose import check_engine
from fastsearch.search.searcher import Searcher
from fastsearch.support.errors import FastsearchError, UsageError

T = TypeVar("T")

# The naive scan takes the words one by one, so its time for a longer list follows by proportion.
NAIVE_WORDS = 1000
_FIRST_SAMPLE, _GROWTH, _ROUNDS = 16, 4, 7


class DisagreementError(FastsearchError):
    """Two engines found different occurrences."""


@dataclass(frozen=True)
class Timing:
    engine: str
    build_seconds: float
    search_seconds: float
    # What was searched in that time: the whole workload, unless `sampled`.
    cells: int
    words: int | None
    occurrences: int
    sampled: bool
    cells_per_second: float
    agrees_with: str | None


@dataclass(frozen=True)
class Refusal:
    engine: str
    refused: str


@dataclass(frozen=True)
class Stopwatch:
    rules: Rules
    seconds: float
    jobs: int = 1

    def compare(self, workload: Workload, engines: Sequence[str]) -> Iterator[Timing | Refusal]:
        for engine in engines:
            try:
                check_engine(engine, self.rules)
            except UsageError as error:
                yield Refusal(engine, str(error))
            else:
                yield self._time(workload, engine)

    def _time(self, whole: Workload, engine: str) -> Timing:
        workload = whole.some_words(NAIVE_WORDS) if engine == "naive" else whole
        # The first build loads modules and kernels, which is start-up and not the engine's work.
        self._built(workload, engine)
        searcher, build_seconds = _timed(lambda: self._built(workload, engine))
        sample, seconds, solved = self._best_search(workload, searcher)
        reference = self._reference(engine)
        if reference and _digest(solved) != _digest(_search(self._built(sample, reference), sample)):
            raise DisagreementError(
                f"the engines {engine} and {reference} found different occurrences, which is a fault in fastsearch"
            )
        words = sample.words and len(sample.words)
        share = words / len(whole.words) if words and whole.words else 1
        return Timing(
            engine,
            build_seconds,
            seconds,
            sample.cells,
            words or None,
            sum(len(batch.hits) for batch in solved),
            sample.cells < whole.cells or share < 1,
            sample.cells * share / seconds,
            reference,
        )

    def _built(self, workload: Workload, engine: str) -> Searcher:
        searcher = Searcher(workload.words, self.rules, engine, self.jobs)
        # Some tables are built by the first search.
        _search(searcher, workload.first_cells(1))
        return searcher

    def _best_search(self, workload: Workload, searcher: Searcher) -> tuple[Workload, float, list[SolvedBatch]]:
        """Search ever larger samples while time allows, and the whole workload several times."""
        cells, spent = _FIRST_SAMPLE, 0.0
        while True:
            sample = workload.first_cells(cells)
            search = partial(_search, searcher, sample)
            solved, best = _timed(search)
            # A pause, such as loading a kernel, must not pass for a slow engine.
            if spent + best * (1 + _GROWTH) > self.seconds and best < self.seconds / 2:
                best = min(best, _timed(search)[1])
            spent += best
            if sample is workload or spent + best * _GROWTH > self.seconds:
                break
            cells *= _GROWTH
        for _ in range(min(_ROUNDS, int((self.seconds - spent) / best)) if sample is workload else 0):
            best = min(best, _timed(search)[1])
        return sample, best, solved

    def _can_run(self, engine: str) -> bool:
        try:
            check_engine(engine, self.rules)
        except UsageError:
            return False
        return True

    def _reference(self, engine: str) -> str | None:
        """The fastest other engine that serves the rules. The naive scan is checked, but never the checker."""
        serving = ["per-cell"] if self.rules.bends else ["per-cell", "aho-corasick-jit", "aho-corasick"]
        serving = [other for other in serving if self._can_run(other)]
        return next((other for other in serving if other != engine), None)


def _timed(work: Callable[[], T]) -> tuple[T, float]:
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def _search(searcher: Searcher, workload: Workload) -> list[SolvedBatch]:
    return list(searcher.solve(workload.batches, "paths"))


def _digest(batches: list[SolvedBatch]) -> bytes:
    digest = hashlib.blake2b()
    for solved in batches:
        digest.update(solved.hits.tobytes())
        digest.update(solved.paths.cells.tobytes() if solved.paths else b"")
    return digest.digest()
