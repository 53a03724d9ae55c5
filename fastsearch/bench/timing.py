"""Times the contenders on a workload: each within a budget, and all in turns."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from operator import itemgetter

from fastsearch.bench.entrants import Contender, Entrant, EntrantError
from fastsearch.bench.results import Failure, Refusal, Run, Size, Timing
from fastsearch.bench.rounds import clocked, turns
from fastsearch.bench.workload import Workload
from fastsearch.puzzle.rules import Rules
from fastsearch.support.errors import UsageError
from fastsearch.support.notes import complain

# A sample is sized for the usual rounds. There are more when all are quick, and fewer when one is slow even so.
_FEWEST_ROUNDS, _USUAL_ROUNDS, _MOST_ROUNDS = 3, 6, 21
_MOST_BUILDS, _GROWTH = 5, 4
# A quicker search is repeated within its turn, so that the turn outlasts a cold cache and the clock's grain.
_SHORTEST_TURN, _MOST_REPEATS = 0.02, 1000


@dataclass
class _Lane:
    """Work that is timed once in each round."""

    work: Callable[[], float]
    expected: float
    rounds: list[float] = field(default_factory=list)

    def take_turn(self, shortest: float) -> None:
        repeats = min(math.ceil(shortest / self.expected), _MOST_REPEATS)
        self.rounds.append(sum(self.work() for _ in range(repeats)) / repeats)


@dataclass(frozen=True)
class _Entry:
    entrant: Entrant
    builds: list[float]
    lane: _Lane
    occurrences: int


class Trial:
    """Contenders on one workload. Making it builds their indexes, sizes their samples and checks their answers."""

    def __init__(
        self, contenders: Sequence[Contender], workload: Workload, rules: Rules, jobs: int, seconds: float
    ) -> None:
        self._contenders, self._workload, self._jobs, self._seconds = contenders, workload, jobs, seconds
        self._entries: dict[Contender, _Entry] = {}
        self.dropped: dict[Contender, Failure | Refusal] = {}
        for contender in contenders:
            with self._dropping(contender):
                entrant = contender.enter(contender.name, workload, rules, jobs)
                builds = _builds(entrant, seconds / _USUAL_ROUNDS)
                lane = _Lane(entrant.search, _fit_sample(entrant, seconds / _USUAL_ROUNDS))
                self._entries[contender] = _Entry(entrant, builds, lane, entrant.check())
        self._yardstick = _Lane(_fixed_loop, _fixed_loop())
        slowest = max((entry.lane.expected for entry in self._entries.values()), default=seconds)
        self.rounds = min(max(int(seconds / slowest), _FEWEST_ROUNDS), _MOST_ROUNDS)

    def run_round(self, number: int) -> None:
        shortest = min(_SHORTEST_TURN, self._seconds / _MOST_ROUNDS / 2)
        self._yardstick.take_turn(shortest)
        for contender in turns(list(self._entries), number):
            with self._dropping(contender):
                self._entries[contender].lane.take_turn(shortest)

    def result(self) -> Run:
        whole = self._workload
        outcomes = [self.dropped.get(one) or _timing(self._entries[one], whole) for one in self._contenders]
        return Run(Size(whole.puzzles, whole.cells, whole.word_count, self._jobs), outcomes, self._yardstick.rounds)

    @contextmanager
    def _dropping(self, contender: Contender) -> Iterator[None]:
        try:
            yield
        except (EntrantError, UsageError) as error:
            self._entries.pop(contender, None)
            if isinstance(error, UsageError) and not contender.named:
                self.dropped[contender] = Refusal(contender.name, str(error))
            else:
                self.dropped[contender] = Failure(contender.name, str(error))
                complain(str(error))


def schedule(trials: Sequence[Trial]) -> list[tuple[Trial, int]]:
    """Each trial's rounds, spread evenly among the others', so that a slow spell does not bend a sweep's curve."""
    timed = [((number + 0.5) / trial.rounds, trial, number) for trial in trials for number in range(trial.rounds)]
    return [(trial, number) for _, trial, number in sorted(timed, key=itemgetter(0))]


def _builds(entrant: Entrant, turn: float) -> list[float]:
    # The first loads modules and kernels, which is start-up and not the engine's work.
    entrant.build()
    builds = [entrant.build()]
    while len(builds) < _MOST_BUILDS and sum(builds) < turn:
        builds.append(entrant.build())
    return builds


def _fit_sample(entrant: Entrant, turn: float) -> float:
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
        # A sample that is mostly that cost, or is very brief, says nothing about the speed.
        most = max(before + turn / min(_GROWTH, whole.cells / entrant.sample.cells), 2 * before, _SHORTEST_TURN)
        if seconds > most:
            # A pause, such as loading a kernel, must not pass for a slow search.
            seconds = min(seconds, entrant.search())
        if seconds > most:
            break
    return seconds


def _timing(entry: _Entry, whole: Workload) -> Timing:
    entrant, sample = entry.entrant, entry.entrant.sample
    return Timing(
        entrant.name,
        entry.lane.rounds,
        entry.builds,
        sample.cells,
        sample.word_count,
        entry.occurrences,
        sample is not whole,
        entrant.checker,
        entrant.kind,
        entrant.scan_share,
    )


def _fixed_loop() -> float:
    return clocked(lambda: sum(number * number for number in range(5000)))[1]
