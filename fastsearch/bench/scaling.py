"""How each engine's speed changes with the number of words and the size of the grid, on seeded workloads."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fastsearch.bench.samples import random_words
from fastsearch.bench.timing import Stopwatch, Timing
from fastsearch.bench.workload import Workload

SIDE, WORDS, CELLS = 15, 1000, 2_250_000
# Pairs of a grid's side and a number of words.
SIZES = (
    *((SIDE, words) for words in (10, 100, WORDS, 10_000, 100_000)),
    *((side, WORDS) for side in (5, 50, 150, 500, 1500)),
)


@dataclass(frozen=True)
class Point:
    engine: str
    side: int
    words: int
    cells_per_second: float
    sampled: bool


def measure(stopwatch: Stopwatch, engines: Sequence[str], seed: int) -> Iterator[list[Point]]:
    """The engines' points, for one size after another."""
    listed = random_words(max(words for _, words in SIZES), seed)
    for side, words in SIZES:
        outcomes = stopwatch.compare(Workload.seeded(CELLS // side**2, side, listed[:words], seed), engines)
        yield [
            Point(outcome.engine, side, words, outcome.cells_per_second, outcome.sampled)
            for outcome in outcomes
            if isinstance(outcome, Timing)
        ]
