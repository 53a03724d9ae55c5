"""`fastsearch.benchmark`: plans the runs, and gives their results as a table, JSON or a chart."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any, Unpack

from fastsearch.bench import saved, table
from fastsearch.bench.chart import chart_format, draw
from fastsearch.bench.comparison import Comparison
from fastsearch.bench.contenders import Entries, contenders_for
from fastsearch.bench.environment import Environment
from fastsearch.bench.peers import PEERS
from fastsearch.bench.results import Failure, Measurements, Run, Setting, Sweep
from fastsearch.bench.sweeps import STANDARD, SweepsLike, plan_of, varied, within_reach
from fastsearch.bench.timing import Stopwatch
from fastsearch.bench.workload import Workload
from fastsearch.puzzle.model import word_list
from fastsearch.puzzle.rules import RuleOptions, Rules, recorded
from fastsearch.readers.collection import Collection
from fastsearch.search.intake import Puzzles, batches_of
from fastsearch.search.pipeline import Pipeline
from fastsearch.search.searcher import Searcher
from fastsearch.support.errors import UsageError
from fastsearch.support.notes import complain, note
from fastsearch.support.output import open_output
from fastsearch.support.threads import worker_count


@dataclass(frozen=True, repr=False)
class Benchmark:
    """What `benchmark` measured. Printing it gives the table."""

    _measured: Measurements
    _comparison: Comparison | None = None

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Benchmark:
        """Read a JSON report, of this release or an earlier one."""
        return cls(saved.load(os.fspath(path)))

    @property
    def errors(self) -> dict[str, str]:
        """By name, why each strategy that raised or disagreed was not timed."""
        outcomes = (outcome for run in self._measured.runs.values() for outcome in run.outcomes)
        return {outcome.engine: outcome.error for outcome in outcomes if isinstance(outcome, Failure)}

    def compare(self, old: Benchmark) -> Benchmark:
        """The same results, with each engine's change since `old` in the table and the JSON."""
        comparison = Comparison.of(old._measured, self._measured)
        for warning in comparison.warnings:
            note(warning)
        return replace(self, _comparison=comparison)

    def to_dict(self) -> dict[str, Any]:
        """The JSON report."""
        comparison = {"comparison": asdict(self._comparison)} if self._comparison else {}
        return saved.document_of(self._measured) | comparison

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the JSON report if the name ends in .json, and otherwise the chart: .svg, .png or .pdf."""
        name = os.fspath(path)
        data = rendered(self, "json" if name.lower().endswith((".json", ".json.gz")) else chart_format(name))
        with open_output(name) as output:
            output.write(data)

    def __repr__(self) -> str:
        return table.as_text(self._measured, self._comparison)


def rendered(results: Benchmark, format: str) -> bytes:
    if format == "json":
        return (json.dumps(results.to_dict(), indent=2) + "\n").encode()
    return str(results).encode() if format == "text" else draw(results._measured, format)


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
        self._stopwatch, self._seed = Stopwatch(rules, seconds, worker_count(jobs)), seed
        self._is_standard = charted and not sweeps
        self._plan = STANDARD if self._is_standard else plan_of(sweeps)
        self._contenders, self._runs_done = contenders_for(engines, rules), 0

    def progress(self) -> tuple[str, int, int | None]:
        return "timing", self._runs_done, 1 + sum(map(len, self._plan.values())) if self._plan else None

    def run(self, workload: Workload, files: Iterable[str] = ()) -> Benchmark:
        stopwatch, seed = self._stopwatch, self._seed
        source = {"files": list(files), "seeded_grids": workload.seeded_grids, "seeded_words": workload.seeded_words}
        peers = [contender.name for contender in self._contenders if contender.name in PEERS]
        rules = json.loads(json.dumps(recorded(stopwatch.rules)))
        setting = Setting(rules, seed, stopwatch.seconds, source | {"digest": workload.digest}, Environment.here(peers))
        swept = Workload.seeded(seed) if self._is_standard else workload
        self._plan = within_reach(self._plan, swept)
        main, sweeps = self._timed(stopwatch, workload), []
        if self._is_standard:
            stopwatch = replace(stopwatch, seconds=stopwatch.seconds / 4)
        for axis, values in self._plan.items():
            points = zip(values, varied(swept, axis, values, seed), strict=True)
            runs = {
                value: self._timed(replace(stopwatch, jobs=value) if axis == "jobs" else stopwatch, point)
                for value, point in points
            }
            sweeps.append(Sweep(axis, runs, self._is_standard))
        return Benchmark(Measurements(main, sweeps, setting))

    def _timed(self, stopwatch: Stopwatch, workload: Workload) -> Run:
        """One that fails is told of once, and is left out of the later runs."""
        run = stopwatch.run(workload, self._contenders)
        failures = {outcome.engine: outcome.error for outcome in run.outcomes if isinstance(outcome, Failure)}
        for error in failures.values():
            complain(error)
        self._contenders = [contender for contender in self._contenders if contender.name not in failures]
        self._runs_done += 1
        return run


def benchmark(
    puzzles: Puzzles | None = None,
    words: Iterable[str] | None = None,
    *,
    engines: Entries | None = None,
    sweep: SweepsLike = (),
    seconds: float = 2,
    jobs: int | None = 1,
    seed: int = 0,
    **rules: Unpack[RuleOptions],
) -> Benchmark:
    """Time engines, peers and strategies in turns, and check every occurrence. docs/bench.md has the details.

    `puzzles` is whatever `Solver.solve_many` takes; without any, seeded grids are used. A strategy that raises or
    disagrees goes into the result's `errors`, and the rest go on.
    """
    checked = Rules.of(**rules)
    experiment = Experiment(engines, checked, seconds, jobs, seed, sweep)
    listed = None if words is None else word_list(words)
    if listed == []:
        raise UsageError("the word list is empty, so there is nothing to time")
    if puzzles is None:
        return experiment.run(Workload.seeded(seed, listed))
    searcher = Searcher(listed, checked)
    workload = Workload.opening_of(Pipeline(searcher).solve(batches_of(puzzles, searcher), "count"), listed)
    if isinstance(puzzles, Collection):
        return experiment.run(workload, puzzles.paths)
    # Objects come in small batches, which would slow the engines: these are as large as a file's.
    return experiment.run(workload.edited(lambda puzzle: puzzle))
