"""Repeated timings: taking turns, and what the rounds say."""

from __future__ import annotations

import gc
import math
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

T = TypeVar("T")

_TICK = time.get_clock_info("perf_counter").resolution
_MOST_DIGITS = 3
# What is assumed of a figure that was measured once.
_DOUBT_OF_ONE_ROUND = 0.1


class Time(NamedTuple):
    """Seconds by the clock on the wall, and seconds of the processor, summed over threads."""

    wall: float
    cpu: float

    @property
    def cost(self) -> float:
        """What the work would take on an idle machine. Waiting counts a little, or work that sleeps would seem free."""
        return max(min(self.wall, self.cpu), self.wall / 10)


def clocked(work: Callable[[], T]) -> tuple[T, Time]:
    """The result and its time. The garbage collector waits, since its pauses fall by chance."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        cpu, wall = time.process_time(), time.perf_counter()
        return work(), Time(max(time.perf_counter() - wall, _TICK), time.process_time() - cpu)
    finally:
        if collecting:
            gc.enable()


def turns(rivals: Sequence[T], round_number: int) -> Iterator[T]:
    """Each round starts with the next rival and every other one runs backwards, so none always follows another."""
    step = -1 if round_number % 2 else 1
    return (rivals[(round_number // 2 + step * place) % len(rivals)] for place in range(len(rivals)))


@dataclass(frozen=True)
class Figure:
    """The median of some measurements, and the quartiles on either side of it."""

    low: float
    median: float
    high: float
    rounds: int

    @classmethod
    def of(cls, values: Sequence[float]) -> Figure:
        low, median, high = statistics.quantiles(values, method="inclusive") if len(values) > 1 else [values[0]] * 3
        return cls(low, median, high, len(values))

    @property
    def spread(self) -> float:
        """Half the distance between the quartiles, as a share of the median."""
        return (self.high - self.low) / 2 / self.median if self.rounds > 1 else _DOUBT_OF_ONE_ROUND

    @property
    def plus_or_minus(self) -> str:
        return f"±{math.ceil(self.spread * 100)}%" if self.rounds > 1 else "±?"

    def __str__(self) -> str:
        return digits(self.median, self.spread)


def digits(value: float, spread: float) -> str:
    """A positive value, down to the first digit that the spread puts in doubt."""
    first = math.floor(math.log10(value))
    doubtful = math.floor(math.log10(value * spread)) if spread else -math.inf
    places = -int(min(first, max(doubtful, first - _MOST_DIGITS + 1)))
    return f"{round(value, places):,.{max(places, 0)}f}"
