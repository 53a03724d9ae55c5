"""`fastsearch.benchmark`, and its results as a table, JSON, CSV or a chart."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Unpack

from fastsearch.bench import saved, table
from fastsearch.bench.chart import chart_format, draw
from fastsearch.bench.comparison import Comparison
from fastsearch.bench.entrants import Sources
from fastsearch.bench.experiment import Experiment
from fastsearch.bench.results import Failure, Measurements
from fastsearch.bench.sweeps import SweepsLike
from fastsearch.bench.workload import Workload
from fastsearch.puzzle.model import word_list
from fastsearch.puzzle.rules import RuleOptions, Rules, require_choice
from fastsearch.readers.collection import Collection
from fastsearch.run.intake import Puzzles, batches_of
from fastsearch.run.searcher import Searcher
from fastsearch.support.errors import UsageError
from fastsearch.support.notes import note
from fastsearch.support.output import open_output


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
        """By name, why each strategy that failed was not timed."""
        outcomes = (outcome for run in self._measured.runs.values() for outcome in run.outcomes)
        return {outcome.engine: outcome.error for outcome in outcomes if isinstance(outcome, Failure)}

    def compare(self, old: Benchmark) -> Benchmark:
        """The same results, with each engine's change since `old` in the table and the JSON."""
        comparison = Comparison.of(old._measured, self._measured)
        for warning in comparison.warnings:
            note(warning)
        return replace(self, _comparison=comparison)

    def labelled(self, labels: Mapping[str, str]) -> Benchmark:
        """The same results, with other names for some engines in tables and charts."""
        measured = self._measured
        for engine in labels:
            require_choice("--label", engine, [outcome.engine for outcome in measured.run.outcomes])
        setting = replace(measured.setting, labels={**measured.setting.labels, **labels})
        return replace(self, _measured=replace(measured, setting=setting))

    def to_dict(self) -> dict[str, Any]:
        """The JSON report."""
        comparison = {"comparison": asdict(self._comparison)} if self._comparison else {}
        return saved.document_of(self._measured) | comparison

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the report if the name ends in .json or .csv, and otherwise the chart: .svg, .png or .pdf."""
        name = os.fspath(path)
        ending = name.lower().removesuffix(".gz").rpartition(".")[2]
        data = rendered(self, ending if ending in ("json", "csv") else chart_format(name))
        with open_output(name) as output:
            output.write(data)

    def __repr__(self) -> str:
        return table.as_text(self._measured, self._comparison)


def rendered(results: Benchmark, format: str) -> bytes:
    """A report or a chart."""
    if format == "csv":
        return saved.csv_of(results._measured, results._comparison).encode()
    if format == "json":
        return (json.dumps(results.to_dict(), indent=2) + "\n").encode()
    return draw(results._measured, format)


def benchmark(
    puzzles: Puzzles | None = None,
    words: Iterable[str] | None = None,
    *,
    engines: Sources | None = None,
    sweep: SweepsLike = (),
    seconds: float = 2,
    timeout: float = 60,
    jobs: int | None = 1,
    seed: int = 0,
    **rules: Unpack[RuleOptions],
) -> Benchmark:
    """Time engines, peers and strategies in turns, and check every occurrence. docs/bench.md has the details.

    `puzzles` is whatever `Solver.solve_many` takes; without any, seeded grids are used. Each entrant runs in a process
    of its own. One that raises, crashes, disagrees or passes the `timeout` goes into `errors`, and the rest go on.
    """
    checked = Rules.of(**rules)
    experiment = Experiment(engines, checked, seconds, timeout, jobs, seed, sweep)
    listed = None if words is None else word_list(words)
    if listed == []:
        raise UsageError("the word list is empty, so there is nothing to time")
    files = puzzles.paths if isinstance(puzzles, Collection) else ()
    workload = Workload.seeded(seed, listed) if puzzles is None else _workload_of(puzzles, listed, checked)
    return Benchmark(experiment.run(workload, files))


def _workload_of(puzzles: Puzzles, words: list[str] | None, rules: Rules) -> Workload:
    workload = Workload.opening_of(batches_of(puzzles, Searcher(words, rules)), words, rules)
    # Objects come in small batches, which would slow the engines, so they are packed again as a file's are.
    return workload if isinstance(puzzles, Collection) else workload.edited(lambda puzzle: puzzle)
