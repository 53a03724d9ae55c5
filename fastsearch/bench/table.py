"""The timings as a table for people, or as JSON."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict

from fastsearch.bench.scaling import Point
from fastsearch.bench.timing import Refusal, Timing
from fastsearch.bench.workload import Workload
from fastsearch.support.errors import plural

_HEADINGS = ("engine", "build", "search", "cells a second", "speed-up", "occurrences")


def as_text(workload: Workload, outcomes: Sequence[Timing | Refusal], jobs: int) -> str:
    timings = [outcome for outcome in outcomes if isinstance(outcome, Timing)]
    rows = [_HEADINGS, *(_row(timing, _speed_up(timing, outcomes)) for timing in timings)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    words = "their own words" if workload.words is None else plural(len(workload.words), "word")
    sizes = plural(workload.puzzles, "grid"), plural(workload.cells, "cell"), words, plural(jobs, "thread")
    lines = [", ".join(sizes), ""]
    lines += ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows]
    lines += ["", *(_sample_note(timing, workload) for timing in timings if timing.sampled)]
    lines += [f"Not run: {outcome.refused}." for outcome in outcomes if isinstance(outcome, Refusal)]
    if len(timings) == 1 and timings[0].agrees_with:
        lines.append(f"It agrees with {timings[0].agrees_with} on every occurrence.")
    elif any(timing.agrees_with for timing in timings):
        lines.append("The engines agree on every occurrence.")
    return "\n".join(lines).rstrip() + "\n"


def as_json(workload: Workload, outcomes: Sequence[Timing | Refusal], jobs: int, points: Sequence[Point]) -> str:
    document = {
        "schema": 1,
        "workload": {
            "grids": workload.puzzles,
            "cells": workload.cells,
            "words": workload.words and len(workload.words),
            "jobs": jobs,
        },
        "engines": [
            asdict(outcome) | ({"speed_up": _speed_up(outcome, outcomes)} if isinstance(outcome, Timing) else {})
            for outcome in outcomes
        ],
        "scaling": list(map(asdict, points)),
    }
    return json.dumps(document, indent=2) + "\n"


def _speed_up(timing: Timing, outcomes: Sequence[Timing | Refusal]) -> float | None:
    naive = (other for other in outcomes if isinstance(other, Timing) and other.engine == "naive")
    return next((timing.cells_per_second / other.cells_per_second for other in naive), None)


def _row(timing: Timing, speed_up: float | None) -> tuple[str, ...]:
    return (
        timing.engine + " *" * timing.sampled,
        _duration(timing.build_seconds),
        _duration(timing.search_seconds),
        f"{_three_figures(timing.cells_per_second):,.0f}",
        "-" if speed_up is None else f"{_three_figures(speed_up):,.{int(speed_up < 100)}f}x",
        f"{timing.occurrences:,}",
    )


def _three_figures(value: float) -> float:
    return float(f"{value:.3g}")


def _duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.{1 + (seconds < 0.01)}f} ms"


def _sample_note(timing: Timing, workload: Workload) -> str:
    sample = f"* {timing.engine} searched a sample: {timing.cells:,} of the cells"
    if workload.words and timing.words != len(workload.words):
        return f"{sample} for {timing.words:,} of the words. Its speed is scaled to the whole list."
    return f"{sample}."
