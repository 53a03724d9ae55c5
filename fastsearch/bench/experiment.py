"""Plans a benchmark's runs, and makes them."""

from __future__ import annotations

import json
from collections.abc import Iterable
from contextlib import ExitStack

from fastsearch.bench.entrants import Entrant, Sources, entrants_for
from fastsearch.bench.process import EntrantError
from fastsearch.bench.results import Environment, Failure, Measurements, Run, Setting, Sweep
from fastsearch.bench.sweeps import STANDARD, SweepsLike, plan_of, varied, within_reach
from fastsearch.bench.timing import Trial, failure, schedule
from fastsearch.bench.workload import Workload
from fastsearch.puzzle.rules import Rules, recorded
from fastsearch.support.errors import UsageError
from fastsearch.support.threads import worker_count

_DAY = 86_400


class Experiment:
    """A benchmark whose options have been checked. One that is `charted` and has no sweeps gets the standard ones."""

    def __init__(
        self,
        engines: Sources | None,
        rules: Rules,
        seconds: float,
        timeout: float,
        jobs: int | None,
        seed: int,
        sweeps: SweepsLike,
        charted: bool = False,
    ) -> None:
        if not 0 < seconds <= 3600:
            raise UsageError("--seconds must be more than 0, and at most 3600")
        if not 0 < timeout <= _DAY:
            raise UsageError(f"--timeout must be more than 0, and at most {_DAY}")
        if seed < 0:
            raise UsageError("--seed cannot be negative")
        if rules.top:
            raise UsageError("top ranks occurrences after the search, so a benchmark does not take it")
        self._rules, self._seconds, self._jobs, self._seed = rules, seconds, worker_count(jobs), seed
        self._timeout = timeout
        self._is_standard = charted and not sweeps
        self._plan = STANDARD if self._is_standard else plan_of(sweeps)
        self.entrants = entrants_for(engines, rules)
        self._failures: dict[Entrant, Failure] = {}
        self._runs_done = 0.0

    def progress(self) -> tuple[str, float, int]:
        return "timing", self._runs_done, 1 + sum(map(len, self._plan.values()))

    def run(self, workload: Workload, files: Iterable[str] = ()) -> Measurements:
        setting, swept, seconds = self._setting(workload, files), workload, self._seconds
        if self._is_standard:
            swept, seconds = Workload.seeded(self._seed), seconds / 4
        self._plan = within_reach(self._plan, swept)
        with ExitStack() as processes:
            self._start(processes)
            (main,) = self._together([workload], [self._jobs], self._seconds, workload.planted(self._rules))
            sweeps = []
            for axis, values in self._plan.items():
                jobs = values if axis == "jobs" else [self._jobs] * len(values)
                runs = self._together(varied(swept, axis, values, self._seed), jobs, seconds)
                sweeps.append(Sweep(axis, dict(zip(values, runs, strict=True)), swept.seeded_grids, self._is_standard))
        return Measurements(main, sweeps, setting)

    def _start(self, processes: ExitStack) -> None:
        """All start at once, and all are idle before any is timed."""
        for entrant in self.entrants:
            entrant.start(self._timeout)
            processes.callback(entrant.close)
        for entrant in self.entrants:
            try:
                entrant.load()
            except EntrantError as error:
                self._failures[entrant] = failure(entrant, f"{entrant.name} {error}")

    def _setting(self, workload: Workload, files: Iterable[str]) -> Setting:
        source = {
            "files": list(files),
            "seeded_grids": workload.seeded_grids,
            "seeded_words": workload.seeded_words,
            "digest": workload.digest,
        }
        peers = [entrant.source for entrant in self.entrants if entrant.kind == "peer"]
        # As they will be read back, with lists for tuples.
        rules = json.loads(json.dumps(recorded(self._rules)))
        return Setting(rules, self._seed, self._seconds, source, Environment.here(peers))

    def _together(
        self, workloads: Iterable[Workload], jobs: list[int], seconds: float, checks: Iterable[Workload] = ()
    ) -> list[Run]:
        # One that fails in the main run is named there, and one that fails in a sweep is left out of later sweeps.
        entrants = [entrant for entrant in self.entrants if not self._runs_done or entrant not in self._failures]
        trials = []
        for key, (workload, threads) in enumerate(zip(workloads, jobs, strict=True), 1):
            trials.append(Trial(entrants, self._failures, key, workload, threads, seconds))
            self._runs_done += 0.5
        for trial, number in schedule(trials):
            trial.run_round(number)
            self._runs_done += 0.5 / trial.rounds
        for workload in checks:
            trials[0].check_on(workload)
        return [trial.result() for trial in trials]
