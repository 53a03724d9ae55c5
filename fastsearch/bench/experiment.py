"""Plans a benchmark's runs, and makes them."""

from __future__ import annotations

import json
from collections.abc import Iterable

from fastsearch.bench.contenders import Entries, contenders_for
from fastsearch.bench.environment import Environment
from fastsearch.bench.peers import PEERS
from fastsearch.bench.results import Failure, Measurements, Run, Setting, Sweep
from fastsearch.bench.sweeps import STANDARD, SweepsLike, plan_of, varied, within_reach
from fastsearch.bench.timing import Trial, schedule
from fastsearch.bench.workload import Workload
from fastsearch.puzzle.rules import Rules, recorded
from fastsearch.support.errors import UsageError
from fastsearch.support.threads import worker_count


class Experiment:
    """A benchmark whose options have been checked. One that is `charted` and has no sweeps gets the standard ones."""

    def __init__(
        self,
        engines: Entries | None,
        rules: Rules,
        seconds: float,
        jobs: int | None,
        seed: int,
        sweeps: SweepsLike,
        charted: bool = False,
    ) -> None:
        if not 0 < seconds <= 3600:
            raise UsageError("--seconds must be more than 0, and at most 3600")
        if seed < 0:
            raise UsageError("--seed cannot be negative")
        if rules.top:
            raise UsageError("top ranks occurrences after the search, so a benchmark does not take it")
        self._rules, self._seconds, self._jobs, self._seed = rules, seconds, worker_count(jobs), seed
        self._is_standard = charted and not sweeps
        self._plan = STANDARD if self._is_standard else plan_of(sweeps)
        self._contenders = contenders_for(engines, rules)
        self._runs_done = 0.0

    def progress(self) -> tuple[str, float, int]:
        return "timing", self._runs_done, 1 + sum(map(len, self._plan.values()))

    def run(self, workload: Workload, files: Iterable[str] = ()) -> Measurements:
        setting, swept, seconds = self._setting(workload, files), workload, self._seconds
        if self._is_standard:
            swept, seconds = Workload.seeded(self._seed), seconds / 4
        self._plan = within_reach(self._plan, swept)
        (main,) = self._together([workload], [self._jobs], self._seconds)
        sweeps = []
        for axis, values in self._plan.items():
            jobs = values if axis == "jobs" else [self._jobs] * len(values)
            runs = self._together(varied(swept, axis, values, self._seed), jobs, seconds)
            sweeps.append(Sweep(axis, dict(zip(values, runs, strict=True)), swept.seeded_grids, self._is_standard))
        return Measurements(main, sweeps, setting)

    def _setting(self, workload: Workload, files: Iterable[str]) -> Setting:
        source = {
            "files": list(files),
            "seeded_grids": workload.seeded_grids,
            "seeded_words": workload.seeded_words,
            "digest": workload.digest,
        }
        peers = [contender.name for contender in self._contenders if contender.name in PEERS]
        # As they will be read back, with lists for tuples.
        rules = json.loads(json.dumps(recorded(self._rules)))
        return Setting(rules, self._seed, self._seconds, source, Environment.here(peers))

    def _together(self, workloads: Iterable[Workload], jobs: list[int], seconds: float) -> list[Run]:
        """A contender that fails its check is left out of the later runs."""
        trials = []
        for workload, threads in zip(workloads, jobs, strict=True):
            trials.append(trial := Trial(self._contenders, workload, self._rules, threads, seconds))
            self._contenders = [one for one in self._contenders if not isinstance(trial.dropped.get(one), Failure)]
            self._runs_done += 0.5
        for trial, number in schedule(trials):
            trial.run_round(number)
            self._runs_done += 0.5 / trial.rounds
        return [trial.result() for trial in trials]
