"""What the stopwatch asks of whatever it times, and an engine's way of doing it."""

from __future__ import annotations

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar

from fastsearch.bench.results import Kind
from fastsearch.bench.rounds import clocked
from fastsearch.bench.workload import Workload
from fastsearch.engines.choose import check_engine
from fastsearch.packed.solved import SolvedBatch
from fastsearch.puzzle.rules import Rules
from fastsearch.run.searcher import Searcher
from fastsearch.support.caching import cached
from fastsearch.support.errors import FastsearchError, UsageError

# The naive scan takes the words one by one, so its time for a longer list follows by proportion.
NAIVE_WORDS = 1000


class EntrantError(FastsearchError):
    """It raised, or found other occurrences than the engine that checks it."""


class Entrant(ABC):
    """An engine or a strategy, entered for one workload. Raises UsageError if it cannot serve it."""

    kind: ClassVar[Kind]
    # The engines that may check it, the fastest first.
    checkers: ClassVar[tuple[str, ...]] = ("per-cell", "aho-corasick-jit", "aho-corasick")

    def __init__(self, name: str, workload: Workload, rules: Rules, jobs: int) -> None:
        self.name, self.workload, self.rules, self.jobs = name, workload, rules, jobs
        self.sample = workload

    @abstractmethod
    def build(self) -> float:
        """Index the words, and return the seconds."""

    def take(self, sample: Workload) -> None:
        """Get ready to search this part of the workload."""
        self.sample = sample

    @abstractmethod
    def search(self) -> float:
        """Search the sample, and return the seconds."""

    @abstractmethod
    def check(self) -> int:
        """Search the sample, and return the number of occurrences. Raises EntrantError if one is wrong or absent."""

    @property
    def scan_share(self) -> float | None:
        return None

    @cached
    def checker(self) -> str | None:
        for engine in self.checkers:
            with suppress(UsageError):
                check_engine(engine, self.rules)
                if engine != self.name:
                    return engine
        return None


@dataclass(frozen=True)
class Contender:
    """An entry of `--engine`."""

    name: str
    enter: Callable[[str, Workload, Rules, int], Entrant]
    # One that nobody named may decline the rules.
    named: bool = True


class EngineEntrant(Entrant):
    kind = "engine"

    def __init__(self, name: str, workload: Workload, rules: Rules, jobs: int) -> None:
        check_engine(name, rules)
        super().__init__(name, workload.some_words(NAIVE_WORDS) if name == "naive" else workload, rules, jobs)

    def build(self) -> float:
        self._searcher, seconds = clocked(lambda: self._built(self.name))
        return seconds

    def search(self) -> float:
        return clocked(lambda: solved_by(self._searcher, self.sample))[1]

    def check(self) -> int:
        solved = solved_by(self._searcher, self.sample)
        if self.checker and _digest(solved) != _digest(solved_by(self._built(self.checker), self.sample)):
            raise EntrantError(
                f"the engines {self.name} and {self.checker} found different occurrences, "
                "which is a fault in fastsearch"
            )
        return sum(len(batch.hits) for batch in solved)

    def _built(self, engine: str) -> Searcher:
        searcher = Searcher(self.workload.words, self.rules, engine, self.jobs)
        searcher.expect(self.workload.cells)
        # Some tables are built by the first search.
        solved_by(searcher, self.workload.first_cells(1))
        return searcher


def solved_by(searcher: Searcher, workload: Workload) -> list[SolvedBatch]:
    return list(searcher.solve(workload.batches, "paths"))


def _digest(batches: list[SolvedBatch]) -> bytes:
    digest = hashlib.blake2b()
    for solved in batches:
        digest.update(solved.hits.tobytes())
        digest.update(solved.paths.cells.tobytes() if solved.paths else b"")
    return digest.digest()
