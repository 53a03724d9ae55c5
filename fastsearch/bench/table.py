"""Measurements as tables for people."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from fastsearch.bench.comparison import Change, Comparison
from fastsearch.bench.results import Failure, Measurements, Refusal, Run, Size, Sweep, Timing
from fastsearch.bench.rounds import Figure, digits
from fastsearch.bench.workload import SIDE
from fastsearch.support.errors import plural
from fastsearch.support.terminal import padded, printable, width

_HEADINGS = ("engine", "build", "search", "spread", "cells a second", "speed-up", "occurrences")
_SEARCH_INCLUDES = {
    "engine": "An engine's search goes from packed grids to sorted occurrences.",
    "strategy": "A strategy's search goes from folded rows to a list of all that it yields.",
    "peer": "A peer's search lays out the lines of folded rows, scans them, and maps the hits to cells.",
}


def as_text(measured: Measurements, comparison: Comparison | None) -> str:
    run = measured.run
    lines = [described(run.workload), "", *_timings(run), "", *_remarks(run)]
    for sweep in measured.sweeps:
        lines += ["", *_sweep(sweep)]
    if comparison:
        lines += ["", *_changes(comparison.changes)]
    return "\n".join(map(printable, lines)).replace("\n\n\n", "\n\n").rstrip() + "\n"


def described(size: Size) -> str:
    return ", ".join(_facts(size))


def held_fixed(sweep: Sweep) -> str:
    """What the points of a sweep have in common."""
    facts = list(zip(*(_facts(run.workload) for run in sweep.runs.values()), strict=True))
    if sweep.seeded_grids:
        facts[:2] = [("seeded grids" if sweep.axis == "side" else f"seeded grids of {SIDE}x{SIDE}",)]
    return ", ".join(fact[0] for fact in facts if len(set(fact)) == 1)


def _facts(size: Size) -> list[str]:
    words = "their own words" if size.words is None else plural(size.words, "word")
    return [plural(size.grids, "grid"), plural(size.cells, "cell"), words, plural(size.jobs, "thread")]


def _timings(run: Run) -> list[str]:
    if not run.timings:
        return []
    base = run.speed(_base(run))
    rows: list[Sequence[str]] = [_HEADINGS]
    for timing in run.timings.values():
        speed, search = run.speed(timing), Figure.of(timing.rounds)
        speed_up = digits(speed.median / base.median, math.hypot(speed.spread, base.spread))
        rows.append(
            (
                timing.engine + " *" * timing.sampled,
                _duration(Figure.of(timing.build_rounds)) if timing.words else "-",
                "sample" if timing.sampled else _duration(search),
                speed.plus_or_minus,
                str(speed),
                "1x" if timing is _base(run) else f"{speed_up}x",
                "sample" if timing.sampled else f"{timing.occurrences:,}",
            )
        )
    return _aligned(rows)


def _base(run: Run) -> Timing:
    return run.timings.get("naive") or min(run.timings.values(), key=lambda timing: run.speed(timing).median)


def _remarks(run: Run) -> Iterator[str]:
    timings = list(run.timings.values())
    if timings:
        rounds = len(timings[0].rounds)
        taken = f"Medians of {rounds} rounds, taken in turns" if rounds > 1 else "Best times"
        yield f"{taken}. The speed-up is over {_base(run).engine}."
        yield from dict.fromkeys(_SEARCH_INCLUDES[timing.kind] for timing in timings)
        if shares := [f"{one.scan_share:.0%} for {one.engine}" for one in timings if one.scan_share is not None]:
            yield f"The library's own scan is this share of a peer's search: {', '.join(shares)}."
        if run.workload.words is None:
            yield "Each search includes indexing every puzzle's own words."
    yield from (_sample_remark(timing, run.workload) for timing in timings if timing.sampled)
    yield from _untimed(run)
    checked = [timing for timing in timings if timing.agrees_with]
    if checked and any(isinstance(outcome, Failure) for outcome in run.outcomes):
        yield "The rest agree with the engines on every occurrence."
    elif len(timings) == 1 and checked:
        yield f"It agrees with {checked[0].agrees_with} on every occurrence."
    elif checked:
        yield "The engines agree on every occurrence."


def _untimed(run: Run, where: str = "") -> Iterator[str]:
    for outcome in run.outcomes:
        if isinstance(outcome, Failure):
            yield f"Failed{where}: {outcome.error}."
        elif isinstance(outcome, Refusal) and not where:
            yield f"Not run: {outcome.refused}."


def _sample_remark(timing: Timing, whole: Size) -> str:
    sample = f"* {timing.engine} searched a sample: {timing.cells:,} of the cells"
    found = f"holding {plural(timing.occurrences, 'occurrence')}, in {_duration(Figure.of(timing.rounds))}"
    rough = " That is less than a grid, so its speed is rough." * (timing.cells < whole.cells // whole.grids)
    if timing.words != whole.words:
        return f"{sample} for {timing.words:,} of the words, {found}. Its speed is scaled to the whole list.{rough}"
    return f"{sample}, {found}.{rough}"


def _sweep(sweep: Sweep) -> Iterator[str]:
    yield f"Cells a second by {sweep.axis}: {held_fixed(sweep)}"
    yield ""
    rows = [("engine", *(f"{sweep.axis}={value}" for value in sweep.runs))]
    rows += [(engine, *(_point(run, engine) for run in sweep.runs.values())) for engine in sweep.engines]
    yield from _aligned(rows)
    if any(timing.sampled for run in sweep.runs.values() for timing in run.timings.values()):
        yield "* from a sample"
    for value, run in sweep.runs.items():
        yield from _untimed(run, f" at {sweep.axis}={value}")


def _point(run: Run, engine: str) -> str:
    if not (timing := run.timings.get(engine)):
        return "-"
    return "*" * timing.sampled + _short(run.speed(timing))


def _changes(changes: list[Change]) -> list[str]:
    rows: list[Sequence[str]] = [("engine", "cells a second before", "now", "noise", "change")]
    for change in changes:
        speeds = ["-" if speed is None else _short(speed) for speed in (change.before, change.now)]
        noise, verdict = "-" if change.noise is None else f"{change.noise:.0%}", str(change.verdict)
        if change.ratio and change.noise:
            factor = digits(max(change.ratio, 1 / change.ratio), min(change.noise, 0.1) / 2)
            if change.verdict == "within noise":
                verdict = f"{change.ratio - 1:+.0%}, within noise"
            else:
                verdict = f"{factor}x {change.verdict}, beyond noise"
        rows.append((f"{change.engine} {change.point}".strip(), *speeds, noise, verdict))
    return _aligned(rows)


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    return ["  ".join([padded(row[0], widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows]


def _scaled(figure: Figure, units: dict[float, str]) -> str:
    """In the first unit that the figure reaches, or else the last."""
    size = next((size for size in units if figure.median >= size), min(units))
    return digits(figure.median / size, figure.spread) + units[size]


def _duration(seconds: Figure) -> str:
    return _scaled(seconds, {1: " s", 1e-3: " ms", 1e-6: " µs"})


def _short(speed: Figure) -> str:
    return f"{_scaled(speed, {1e9: 'G', 1e6: 'M', 1e3: 'k', 1: ''})} {speed.plus_or_minus}".removesuffix(" ±?")
