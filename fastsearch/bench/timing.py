"""Times the contenders on one workload: each within a budget, and all in turns."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from fastsearch.bench.entrants import Contender, Entrant, EntrantError
from fastsearch.bench.results import Failure, Outcome, Refusal, Run, Size, Timing
from fastsearch.bench.rounds import clocked, turns
from fastsearch.bench.workload import Workload
from fastsearch.puzzle.rules import Rules
from fastsearch.support.errors import UsageError

# A sample is sized for the usual rounds. There are more when all are quick, and fewer when one is slow even so.
_FEWEST_ROUNDS, _USUAL_ROUNDS, _MOST_ROUNDS = 3, 6, 21
_MOST_BUILDS, _GROWTH = 5, 4
# A quicker search is repeated within its turn, so that the turn outlasts a cold cache and the clock's grain.
_SHORTEST_TURN = 0.02


@dataclass
class _Lane:
    """Something that is timed once in each round."""

    work: Callable[[], float]
    expected: float
    rounds: list[float] = field(default_factory=list)

    def take_turn(self, shortest: float) -> None:
        repeats = math.ceil(shortest / max(self.expected, shortest / 1000))
        self.rounds.append(sum(self.work() for _ in range(repeats)) / repeats)


@dataclass(frozen=True)
class Stopwatch:
    rules: Rules
    seconds: float
    jobs: int = 1

    def run(self, workload: Workload, contenders: Sequence[Contender]) -> Run:
        outcomes: dict[Contender, Outcome] = {}
        lanes: dict[Contender | None, _Lane] = {None: _Lane(_yardstick, _yardstick())}
        finishes: dict[Contender, Callable[[], Timing]] = {}
        for contender in contenders:
            with _dropped_on_error(contender, outcomes):
                entrant = contender.enter(contender.name, workload, self.rules, self.jobs)
                builds = self._builds(entrant)
                lane = _Lane(entrant.search, self._fit_sample(entrant))
                finishes[contender] = partial(_timing, workload, entrant, lane.rounds, builds, entrant.check())
                lanes[contender] = lane
        affordable = int(self.seconds / max(lane.expected for lane in lanes.values()))
        shortest = min(_SHORTEST_TURN, self.seconds / _MOST_ROUNDS / 2)
        for number in range(min(max(affordable, _FEWEST_ROUNDS), _MOST_ROUNDS)):
            for runner in turns([runner for runner in lanes if runner not in outcomes], number):
                with _dropped_on_error(runner, outcomes):
                    lanes[runner].take_turn(shortest)
        size = Size(workload.puzzles, workload.cells, (workload.words and len(workload.words)) or None, self.jobs)
        return Run(size, [outcomes.get(one) or finishes[one]() for one in contenders], lanes[None].rounds)

    @property
    def _turn(self) -> float:
        return self.seconds / _USUAL_ROUNDS

    def _builds(self, entrant: Entrant) -> list[float]:
        # The first loads modules and kernels, which is start-up and not the engine's work.
        entrant.build()
        builds = [entrant.build()]
        while len(builds) < _MOST_BUILDS and sum(builds) < self._turn:
            builds.append(entrant.build())
        return builds

    def _fit_sample(self, entrant: Entrant) -> float:
        """Give it ever larger samples while the next would fit in a turn. Returns the seconds that the last takes."""
        whole, cells = entrant.workload, 1
        entrant.take(whole.first_cells(cells))
        # The first search may compile.
        seconds = min(entrant.search(), entrant.search())
        while entrant.sample is not whole:
            cells, before = cells * _GROWTH, seconds
            entrant.take(whole.first_cells(cells))
            seconds = entrant.search()
            # Only the time that came with the new cells will grow again: the rest is the cost of a call.
            most = before + self._turn / min(_GROWTH, whole.cells / entrant.sample.cells)
            if seconds > most:
                # A pause, such as loading a kernel, must not pass for a slow search.
                seconds = min(seconds, entrant.search())
            if seconds > most:
                break
        return seconds


@contextmanager
def _dropped_on_error(contender: Contender | None, outcomes: dict[Contender, Outcome]) -> Iterator[None]:
    try:
        yield
    except (EntrantError, UsageError) as error:
        assert contender
        declined = isinstance(error, UsageError) and not contender.named
        outcomes[contender] = (Refusal if declined else Failure)(contender.name, str(error))


def _timing(whole: Workload, entrant: Entrant, rounds: list[float], builds: list[float], occurrences: int) -> Timing:
    sample = entrant.sample
    return Timing(
        entrant.name,
        rounds,
        builds,
        sample.cells,
        len(sample.words) if sample.words else None,
        occurrences,
        sample is not whole,
        entrant.checker,
        entrant.kind,
        entrant.scan_share,
    )


def _yardstick() -> float:
    return clocked(lambda: sum(number * number for number in range(5000)))[1]
