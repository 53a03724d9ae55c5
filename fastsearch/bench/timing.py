"""Times the entrants on a workload: each on a sample that fits its time, and all in turns."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from operator import itemgetter

from fastsearch.bench.entrants import Attempt, Entrant
from fastsearch.bench.process import EntrantError
from fastsearch.bench.results import Failure, Refusal, Run, Size, Timing
from fastsearch.bench.rounds import Time, clocked, turns
from fastsearch.bench.workload import Workload
from fastsearch.support.errors import UsageError, plural
from fastsearch.support.notes import complain

# A sample is sized for the usual rounds. There are more when all are quick, and fewer when one is slow even so.
_FEWEST_ROUNDS, _USUAL_ROUNDS, _MOST_ROUNDS = 3, 6, 21
_MOST_BUILDS = 5
# Each sample has four times the cells of the last. If it takes 2.5 times as long, the call is a fifth of its time.
_GROWTH, _TELLING_GROWTH = 4, 2.5
# A quicker search is repeated within its turn, so that the turn outlasts a cold cache and the clock's grain.
_SHORTEST_TURN, _MOST_REPEATS = 0.02, 1000
# A strategy that is this many times as slow on new grids, in each of these tries, remembers its answers.
_GAIN_BY_MEMORY, _TRIES = 1.5, 3
# Tracing each allocation slows a search by up to this much.
_TRACING = 20


class _Lane:
    """One entrant's part in a trial. Making it sizes the sample, checks the answers, and times the builds."""

    def __init__(self, attempt: Attempt, seconds: float) -> None:
        self._attempt, entrant = attempt, attempt.entrant
        timeout = entrant.timeout or math.inf
        turn = min(seconds / _USUAL_ROUNDS, timeout / _GROWTH**2)
        self._too_small = self._fit_sample(turn, 2 * seconds, timeout)
        self._occurrences = attempt.check()
        self.expected = self._search()
        self._remembers = entrant.kind == "strategy" and self._gains_by_memory()
        if self._remembers:
            self.expected = self._search(shuffled=True)
        self._builds: list[float] = []
        while len(self._builds) < _MOST_BUILDS and sum(self._builds) < turn:
            self._builds.append(attempt.call("time_build", len(self._builds)))
        self._scan_share, self._peak_bytes = attempt.call("scan_share"), attempt.call("peak_bytes", patience=_TRACING)
        self._rounds: list[Time] = []

    def _search(self, shuffled: bool = False) -> Time:
        time: Time = self._attempt.call("time_search", 1, shuffled)[0]
        return time

    def _fit_sample(self, turn: float, longest: float, timeout: float) -> bool:
        """Give it ever larger samples, until the next would outlast a turn. Returns whether the last is too small.

        A sample tells the speed only if it is large enough for words, and its time goes on cells rather than on
        the call. That shows when the time grows with the sample.
        """
        attempt, whole = self._attempt, self._attempt.workload
        # A strategy's calls may cost less on grids too small for the words, so it must grow from a fair sample.
        is_ours, fair = attempt.entrant.kind != "strategy", whole.fair_sample
        cells = 1
        attempt.take(whole.first_cells(cells))
        # The first search may compile.
        cost = min(self._search().cost, self._search().cost)
        while attempt.sample is not whole:
            smaller, before, cells = attempt.sample, cost, cells * _GROWTH
            attempt.take(whole.first_cells(cells))
            cost, wall = (time := self._search()).cost, time.wall
            growth = min(_GROWTH, whole.cells / attempt.sample.cells)
            if attempt.sample is whole or cost * growth <= max(turn, _SHORTEST_TURN):
                continue
            if cost >= _TELLING_GROWTH * before and not 3 * before < cost < 5 * before:
                # A pause, such as loading a kernel, must not pass for a slow search.
                cost = min(cost, self._search(shuffled=True).cost)
            has_grown = cost >= _TELLING_GROWTH * before
            if has_grown and (attempt.sample if is_ours else smaller).cells >= fair:
                # With this growth the same holds of the smaller sample.
                if cost > turn and cost >= 3.4 * before and smaller.cells >= fair:
                    attempt.take(smaller)
                return False
            is_slow = has_grown and attempt.sample.cells < fair and cost * growth > longest
            if is_slow or wall * growth > timeout / 2:
                return True
        return False

    def _gains_by_memory(self) -> bool:
        for _ in range(_TRIES):
            if self._search(shuffled=True).cost <= _GAIN_BY_MEMORY * self.expected.cost:
                return False
            self.expected = self._search()
        return True

    def take_turn(self, shortest: float) -> None:
        time, counts = self._attempt.call("time_search", _repeats(shortest, self.expected), self._remembers)
        if not self._remembers and (wrong := counts - {self._occurrences}):
            found = plural(min(wrong), "occurrence")
            raise EntrantError(f"finds {found} when it searches again, where there are {self._occurrences:,}")
        self._rounds.append(time)

    def timing(self, whole: Workload) -> Timing:
        entrant, sample = self._attempt.entrant, self._attempt.sample
        return Timing(
            entrant.name,
            [time.wall for time in self._rounds],
            self._builds,
            sample.cells,
            sample.word_count,
            self._occurrences,
            sample is not whole,
            entrant.checker,
            entrant.kind,
            self._scan_share,
            [time.cpu for time in self._rounds],
            self._peak_bytes,
            self._too_small,
            self._remembers,
        )


class Trial:
    """Entrants on one workload. One that fails is entered in `failures`, which all trials share, and is left alone."""

    def __init__(
        self,
        entrants: Sequence[Entrant],
        failures: dict[Entrant, Failure],
        key: int,
        workload: Workload,
        jobs: int,
        seconds: float,
    ) -> None:
        self._entrants, self._failures, self._workload, self._jobs = entrants, failures, workload, jobs
        self._shortest = min(_SHORTEST_TURN, seconds / _MOST_ROUNDS / 2)
        self._lanes: dict[Entrant, _Lane] = {}
        self._refusals: dict[Entrant, Refusal] = {}
        self._yardstick: list[float] = []
        for entrant in entrants:
            if entrant not in failures:
                with self._guarding(entrant):
                    self._lanes[entrant] = _Lane(Attempt(entrant, key, workload, jobs), seconds)
        slowest = max((lane.expected.wall for lane in self._lanes.values()), default=seconds)
        self.rounds = min(max(int(seconds / slowest), _FEWEST_ROUNDS), _MOST_ROUNDS)

    def run_round(self, number: int) -> None:
        repeats = _repeats(self._shortest, clocked(_fixed_loop)[1])
        self._yardstick.append(clocked(lambda: [_fixed_loop() for _ in range(repeats)])[1].wall / repeats)
        self._each(lambda entrant: self._lanes[entrant].take_turn(self._shortest), number)

    def check_on(self, workload: Workload) -> None:
        """Check each entrant on the whole of a planted workload."""

        def check(entrant: Entrant) -> None:
            try:
                attempt = Attempt(entrant, 0, workload, self._jobs)
                attempt.take(workload)
                attempt.check()
            except EntrantError as error:
                raise EntrantError(f"failed the check on planted words: it {error}") from None

        self._each(check)

    def result(self) -> Run:
        whole = self._workload
        untimed = self._refusals | self._failures
        outcomes = [untimed.get(entrant) or self._lanes[entrant].timing(whole) for entrant in self._entrants]
        return Run(Size(whole.puzzles, whole.cells, whole.word_count, self._jobs), outcomes, self._yardstick)

    def _each(self, step: Callable[[Entrant], None], round_number: int = 0) -> None:
        for entrant in turns([entrant for entrant in self._lanes if entrant not in self._failures], round_number):
            with self._guarding(entrant):
                step(entrant)

    @contextmanager
    def _guarding(self, entrant: Entrant) -> Iterator[None]:
        try:
            yield
        except EntrantError as error:
            self._failures[entrant] = failure(entrant, f"{entrant.name} {error}")
        except UsageError as error:
            if entrant.named:
                self._failures[entrant] = failure(entrant, str(error))
            else:
                self._refusals[entrant] = Refusal(entrant.name, str(error))


def failure(entrant: Entrant, message: str) -> Failure:
    """Tells of it, and frees the entrant's memory."""
    complain(message)
    entrant.close()
    return Failure(entrant.name, message)


def schedule(trials: Sequence[Trial]) -> list[tuple[Trial, int]]:
    """Each trial's rounds, spread evenly among the others', so that a slow spell does not bend a sweep's curve."""
    timed = [((number + 0.5) / trial.rounds, trial, number) for trial in trials for number in range(trial.rounds)]
    return [(trial, number) for _, trial, number in sorted(timed, key=itemgetter(0))]


def _repeats(shortest: float, once: Time) -> int:
    return min(math.ceil(shortest / once.cost), _MOST_REPEATS)


def _fixed_loop() -> int:
    return sum(number * number for number in range(5000))
