"""Measurements as JSON and CSV, and back from the JSON of any release."""

from __future__ import annotations

import gzip
import json
import zlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from math import isqrt
from pathlib import Path
from statistics import median
from typing import Annotated, Any, Literal

import msgspec

from fastsearch.bench.comparison import Comparison
from fastsearch.bench.results import (
    Axis,
    Count,
    Failure,
    Measurements,
    Outcome,
    Refusal,
    Run,
    Seconds,
    Setting,
    Size,
    Sweep,
    Timing,
)
from fastsearch.bench.rounds import Figure
from fastsearch.bench.workload import CELLS, SIDE, WORDS
from fastsearch.reports.csv_kernel import field as csv_field
from fastsearch.support.errors import InputError

_COLUMNS = (
    *("axis", "value", "engine", "label", "kind", "grids", "cells", "words", "jobs"),
    *("sampled", "searched_cells", "occurrences", "build_seconds", "search_seconds", "cpu_seconds"),
    *("cells_per_second", "lower_quartile", "upper_quartile", "peak_bytes"),
    *("remembers", "unreliable", "error", "refused"),
)


def document_of(measured: Measurements) -> dict[str, Any]:
    points = {
        (timing.engine, isqrt(run.workload.cells // run.workload.grids), run.workload.words): (run, timing)
        for sweep in measured.sweeps
        for run in (sweep.runs.values() if sweep.standard else ())
        for timing in run.timings.values()
    }
    return {
        "schema": 1,
        **_run_fields(measured.run),
        "scaling": [
            asdict(_Point(*where, max(run.speeds(timing)), timing.sampled)) for where, (run, timing) in points.items()
        ],
        "sweeps": [
            {
                "axis": sweep.axis,
                "seeded_grids": sweep.seeded_grids,
                "standard": sweep.standard,
                "points": [{"value": value, **_run_fields(run)} for value, run in sweep.runs.items()],
            }
            for sweep in measured.sweeps
        ],
        **asdict(measured.setting),
    }


def _run_fields(run: Run) -> dict[str, Any]:
    engines = [asdict(one) | (_summary(run, one) if isinstance(one, Timing) else {}) for one in run.outcomes]
    return {"workload": asdict(run.workload), "engines": engines, "yardstick": run.yardstick}


def _summary(run: Run, timing: Timing) -> dict[str, Any]:
    """The first four keep their meaning in schema 1, which is the best round."""
    best, naive, search = max(run.speeds(timing)), run.timings.get("naive"), Figure.of(timing.rounds)
    return {
        "build_seconds": min(timing.build_rounds),
        "search_seconds": min(timing.rounds),
        "cells_per_second": best,
        "speed_up": best / max(run.speeds(naive)) if naive else None,
        "median_seconds": search.median,
        "median_cells_per_second": run.speed(timing).median,
        "spread": search.spread if search.rounds > 1 else None,
        "unreliable": run.doubts(timing),
    }


def csv_of(measured: Measurements, comparison: Comparison | None) -> str:
    """A row for each engine in each run. The figures are medians."""
    columns = (*_COLUMNS, *(("verdict", "ratio", "noise") if comparison else ()))
    changes = {(change.point, change.engine): vars(change) for change in comparison.changes} if comparison else {}
    rows: list[Iterable[Any]] = [columns]
    for point, run in measured.runs.items():
        axis, _, value = point.partition("=")
        for one in run.outcomes:
            row = {"axis": axis, "value": value, "label": measured.label(one.engine), **vars(one), **vars(run.workload)}
            if isinstance(one, Timing):
                row |= _medians(run, one)
            rows.append(map((row | changes.get((point, one.engine), {})).get, columns))
    return "".join(",".join(map(_csv_cell, row)) + "\n" for row in rows)


def _medians(run: Run, timing: Timing) -> dict[str, Any]:
    speed = run.speed(timing)
    return {
        "searched_cells": timing.cells,
        "build_seconds": median(timing.build_rounds),
        "search_seconds": median(timing.rounds),
        "cpu_seconds": median(timing.cpu_rounds) if timing.cpu_rounds else None,
        "cells_per_second": speed.median,
        "lower_quartile": speed.low,
        "upper_quartile": speed.high,
        "unreliable": "; ".join(run.doubts(timing)),
    }


def _csv_cell(value: Any) -> str:
    return "" if value is None else csv_field(value) if isinstance(value, str) else json.dumps(value)


@dataclass(frozen=True)
class _Point:
    engine: str
    side: Count
    words: Count | None
    cells_per_second: Annotated[float, msgspec.Meta(gt=0, lt=1e18)]
    sampled: bool


@dataclass(frozen=True)
class _SavedRun:
    workload: Size
    engines: list[dict[str, Any]]
    yardstick: list[Seconds] = field(default_factory=list)
    value: Count = 1


@dataclass(frozen=True)
class _SavedSweep:
    axis: Axis
    points: Annotated[list[_SavedRun], msgspec.Meta(min_length=1)]
    seeded_grids: bool
    standard: bool


@dataclass(frozen=True)
class _Saved:
    schema: Literal[1]
    scaling: list[_Point] = field(default_factory=list)
    sweeps: list[_SavedSweep] = field(default_factory=list)


def load(path: str) -> Measurements:
    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from error
    try:
        document = json.loads(gzip.decompress(data) if path.lower().endswith(".gz") else data)
        saved, run = msgspec.convert(document, _Saved), _run_of(msgspec.convert(document, _SavedRun))
        sweeps = [
            Sweep(
                sweep.axis, {point.value: _run_of(point) for point in sweep.points}, sweep.seeded_grids, sweep.standard
            )
            for sweep in saved.sweeps
        ]
        return Measurements(run, sweeps or _sweeps_of(saved.scaling, run), msgspec.convert(document, Setting))
    except (ValueError, msgspec.ValidationError, RecursionError, OSError, EOFError, zlib.error) as error:
        cause = f"this is not a report of fastsearch bench -f json ({getattr(error, 'msg', error)})"
        raise InputError(cause, path, getattr(error, "lineno", None)) from error


def _run_of(saved: _SavedRun) -> Run:
    return Run(saved.workload, [_outcome_of(fields, saved.workload) for fields in saved.engines], saved.yardstick)


def _outcome_of(fields: dict[str, Any], whole: Size) -> Outcome:
    if "refused" in fields:
        return msgspec.convert(fields, Refusal)
    if "error" in fields:
        return msgspec.convert(fields, Failure)
    # 0.1.0 kept only its best round.
    rounds = {"rounds": [fields.get("search_seconds")], "build_rounds": [fields.get("build_seconds")]}
    timing = msgspec.convert(rounds | fields, Timing)
    if "too_small" in fields or timing.cells >= whole.cells:
        return timing
    # Before 0.3.0 nothing showed that a strategy's time on one grid was more than the cost of a call.
    grid = min(whole.cells // whole.grids, SIDE**2)
    return replace(timing, too_small=timing.cells < (2 * grid if timing.kind == "strategy" else grid))


def _sweeps_of(points: list[_Point], main: Run) -> list[Sweep]:
    """0.1.0 kept only the speeds of its standard sweeps."""
    by_words: dict[int, Run] = {}
    by_side: dict[int, Run] = {}
    for point in sorted(points, key=lambda point: (point.side, point.words or 0)):
        grids = max(1, CELLS // point.side**2)
        size = replace(main.workload, grids=grids, cells=grids * point.side**2, words=point.words)
        seconds = [size.cells / point.cells_per_second]
        timing = Timing(point.engine, seconds, seconds, size.cells, size.words, 0, point.sampled, None)
        if point.side == SIDE and point.words:
            by_words.setdefault(point.words, Run(size, [])).outcomes.append(timing)
        if point.words == WORDS:
            by_side.setdefault(point.side, Run(size, [])).outcomes.append(timing)
    sweeps = Sweep("words", by_words, True, True), Sweep("side", by_side, True, True)
    return [sweep for sweep in sweeps if sweep.runs]
