"""Other libraries that match many patterns at once, entered as strategies."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from fastsearch.bench.line_search import LineSearch, Matcher, Scan
from fastsearch.bench.results import Kind
from fastsearch.bench.strategies import StrategyEntrant
from fastsearch.bench.workload import Workload
from fastsearch.puzzle.rules import Rules
from fastsearch.support.errors import UsageError, import_extra


def _hyperscan(library: Any, patterns: list[bytes]) -> Scan:
    database = library.Database()
    database.compile(patterns, ids=list(range(len(patterns))), flags=0, literal=True)

    def scan(text: bytes) -> list[tuple[int, ...]]:
        hits: list[tuple[int, ...]] = []
        add = hits.append
        database.scan(text, match_event_handler=lambda pattern, start, end, flags, context: add((pattern, end)))
        return hits

    return scan


def _ahocorasick_rs(library: Any, patterns: list[bytes]) -> Scan:
    automaton = library.BytesAhoCorasick(patterns, implementation=library.Implementation.DFA)
    return lambda text: automaton.find_matches_as_indexes(text, overlapping=True)


def _daachorse(library: Any, patterns: list[bytes]) -> Scan:
    scan: Scan = library.DoubleArrayAhoCorasick(patterns).find_overlapping
    return scan


@dataclass(frozen=True)
class Peer:
    module: str
    build: Callable[[Any, list[bytes]], Scan]
    # Where a hit has its pattern, and where its end.
    fields: tuple[int, int]

    def matcher(self) -> Matcher:
        library = import_extra(self.module, "bench", f"the peer {self.module}")
        return Matcher(lambda patterns: self.build(library, patterns), *self.fields)


PEERS = {
    "hyperscan": Peer("hyperscan", _hyperscan, (0, 1)),
    "ahocorasick-rs": Peer("ahocorasick_rs", _ahocorasick_rs, (0, 2)),
    "daachorse": Peer("daachorse", _daachorse, (2, 1)),
}


def check_peer(name: str, rules: Rules) -> None:
    PEERS[name].matcher()
    if rules.bends or rules.wrap != "none" or rules.first or rules.wildcard:
        raise UsageError(f"the peer {name} finds every straight occurrence: no bending, wrapping, --first or wildcard")


class PeerEntrant(StrategyEntrant):
    kind: ClassVar[Kind] = "peer"

    def __init__(self, name: str, workload: Workload, rules: Rules, jobs: int) -> None:
        matcher = PEERS[name].matcher()
        # The seconds of each scan since the last search began, and for each search the share that they took.
        self._scans: list[float] = []
        self._shares: list[float] = []

        def strategy(words: list[str]) -> LineSearch:
            return LineSearch(matcher, words, rules.directions, on_scan=self._scans.append)

        super().__init__(strategy, name, workload, rules, jobs)

    def take(self, sample: Workload) -> None:
        super().take(sample)
        self._shares.clear()
        if not all(isinstance(grid[0], str) for task in self._tasks for grid in task.grids):
            raise UsageError(f"the peer {self.name} takes one letter in each cell, and some of these have several")

    def search(self) -> float:
        self._scans.clear()
        seconds = super().search()
        self._shares.append(sum(self._scans) / seconds)
        return seconds

    @property
    def scan_share(self) -> float:
        return float(np.median(self._shares))
