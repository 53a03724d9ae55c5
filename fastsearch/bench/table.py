"""Measurements as tables for people."""

from __future__ import annotations

import math
import statistics
from collections.abc import Callable, Iterator, Sequence

from fastsearch.bench.comparison import Change, Comparison
from fastsearch.bench.results import Failure, Measurements, Run, Size, Sweep, Timing
from fastsearch.bench.rounds import Figure, digits
from fastsearch.bench.workload import SIDE
from fastsearch.support.errors import plural
from fastsearch.support.terminal import padded, printable, width

_Label = Callable[[str], str]

_HEADINGS = ("engine", "build", "search", "cpu", "spread", "cells a second", "speed-up", "memory", "occurrences")
_SEARCH_INCLUDES = {
    "engine": "An engine's search goes from packed grids to sorted occurrences.",
    "strategy": "A strategy's search goes from folded rows to a list of all that it yields.",
    "peer": "A peer's search lays out the lines of folded rows, scans them, and maps the hits to cells.",
}


def as_text(measured: Measurements, comparison: Comparison | None) -> str:
    run, label = measured.run, measured.label
    lines = [described(run.workload), "", *_timings(run, label), "", *_remarks(run, label)]
    for sweep in measured.sweeps:
        lines += ["", *_sweep(sweep, label)]
    if comparison:
        lines += ["", *_changes(comparison.changes, label)]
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


def _timings(run: Run, label: _Label) -> list[str]:
    if not run.timings:
        return []
    base = _base(run)
    rows: list[Sequence[str]] = [_HEADINGS]
    for timing in run.timings.values():
        speed, least, is_unreliable = run.speed(timing), run.speed(base), bool(run.doubts(timing))
        speed_up = digits(speed.median / least.median, math.hypot(speed.spread, least.spread))
        rows.append(
            (
                label(timing.engine) + " *" * timing.sampled,
                _duration(timing.build_rounds) if timing.words else "-",
                _duration(timing.rounds),
                _duration(timing.cpu_rounds),
                "unreliable" if is_unreliable else speed.plus_or_minus,
                str(speed) + "?" * is_unreliable,
                "1x" if timing is base else f"{speed_up}x" + "?" * (is_unreliable or bool(run.doubts(base))),
                _memory(timing),
                "sample" if timing.sampled else f"{timing.occurrences:,}",
            )
        )
    return _aligned(rows)


def _base(run: Run) -> Timing:
    return run.timings.get("naive") or min(run.timings.values(), key=lambda timing: run.speed(timing).median)


def _remarks(run: Run, label: _Label) -> Iterator[str]:
    timings = list(run.timings.values())
    if timings:
        rounds = len(timings[0].rounds)
        taken = f"Medians of {rounds} rounds, taken in turns" if rounds > 1 else "Best times"
        yield f"{taken}. The speed-up is over {label(_base(run).engine)}."
        yield from dict.fromkeys(_SEARCH_INCLUDES[timing.kind] for timing in timings)
        if shares := [f"{one.scan_share:.0%} for {label(one.engine)}" for one in timings if one.scan_share]:
            yield f"The library's own scan is this share of a peer's search: {', '.join(shares)}."
        if run.workload.words is None:
            yield "Each search includes indexing every puzzle's own words."
    yield from (_sample_remark(timing, run.workload, label) for timing in timings if timing.sampled)
    for timing in timings:
        if doubts := run.doubts(timing):
            yield f"? {label(timing.engine)} is unreliable: {', and '.join(doubts)}."
    yield from _remembering([run], label)
    yield from _untimed(run)
    checked = [timing for timing in timings if timing.agrees_with]
    if checked and any(isinstance(outcome, Failure) for outcome in run.outcomes):
        yield "The rest agree with the engines on every occurrence."
    elif len(timings) == 1 and checked:
        yield f"It agrees with {checked[0].agrees_with} on every occurrence."
    elif checked:
        yield "The engines agree on every occurrence."


def _remembering(runs: list[Run], label: _Label) -> Iterator[str]:
    for engine in dict.fromkeys(one.engine for run in runs for one in run.timings.values() if one.remembers):
        yield f"{label(engine)} remembers its answers, so it was timed on new grids: the same cells, shuffled."


def _untimed(run: Run) -> Iterator[str]:
    for outcome in run.outcomes:
        if not isinstance(outcome, Timing):
            yield f"Failed: {outcome.error}." if isinstance(outcome, Failure) else f"Not run: {outcome.refused}."


def _sample_remark(timing: Timing, whole: Size, label: _Label) -> str:
    sample = f"* {label(timing.engine)} searched a sample: {timing.cells:,} of the cells"
    found = f"holding {plural(timing.occurrences, 'occurrence')}"
    if timing.words != whole.words:
        return f"{sample} for {timing.words:,} of the words, {found}. Its speed is scaled to the whole list."
    return f"{sample}, {found}. Its times and memory are for those."


def _sweep(sweep: Sweep, label: _Label) -> Iterator[str]:
    runs = list(sweep.runs.values())

    def table(cell: Callable[[Run, Timing], str]) -> list[str]:
        rows = [("engine", *(f"{sweep.axis}={value}" for value in sweep.runs))]
        for engine in sweep.engines:
            cells = (cell(run, run.timings[engine]) if engine in run.timings else "-" for run in runs)
            rows.append((label(engine), *cells))
        return _aligned(rows)

    timings = [(run, timing) for run in runs for timing in run.timings.values()]
    yield from (f"Cells a second by {sweep.axis}: {held_fixed(sweep)}", "")
    yield from table(lambda run, one: "*" * one.sampled + _short(run.speed(one)) + " ?" * bool(run.doubts(one)))
    if any(timing.sampled for _, timing in timings):
        yield "* from a sample"
    if any(run.doubts(timing) for run, timing in timings):
        yield "? unreliable; -f csv says why"
    yield from _remembering(runs, label)
    yield from dict.fromkeys(
        f"Failed: {one.error}." for run in runs for one in run.outcomes if isinstance(one, Failure)
    )
    if any(timing.peak_bytes is not None for _, timing in timings):
        yield from ("", f"Memory by {sweep.axis}", "", *table(lambda _, one: "*" * one.sampled + _memory(one)))


def _changes(changes: list[Change], label: _Label) -> list[str]:
    rows: list[Sequence[str]] = [("engine", "cells a second before", "now", "noise", "change")]
    for change in changes:
        speeds = ["-" if speed is None else _short(speed) for speed in (change.before, change.now)]
        noise, verdict = "-" if change.noise is None else f"{change.noise:.0%}", str(change.verdict)
        if verdict == "unreliable":
            verdict += ", so not judged"
        elif change.ratio and change.noise:
            factor = digits(max(change.ratio, 1 / change.ratio), min(change.noise, 0.1) / 2)
            if change.verdict == "within noise":
                verdict = f"{change.ratio - 1:+.0%}, within noise"
            else:
                verdict = f"{factor}x {change.verdict}, beyond noise"
        rows.append((f"{label(change.engine)} {change.point}".strip(), *speeds, noise, verdict))
    return _aligned(rows)


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    return ["  ".join([padded(row[0], widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows]


def _scaled(figure: Figure, units: dict[float, str]) -> str:
    """In the first unit that the figure reaches, or else the last."""
    size = next((size for size in units if figure.median >= size), min(units))
    return digits(figure.median / size, figure.spread) + units[size]


def _duration(rounds: list[float]) -> str:
    return (
        _scaled(Figure.of(rounds), {1: " s", 1e-3: " ms", 1e-6: " µs"}) if rounds and statistics.median(rounds) else "-"
    )


def _memory(timing: Timing) -> str:
    if not timing.peak_bytes:
        return "-"
    size, unit = (1e6, "MB") if timing.peak_bytes >= 1e6 else (1e3, "kB")
    return f"{digits(timing.peak_bytes / size, 0.05)} {unit}"


def _short(speed: Figure) -> str:
    return f"{_scaled(speed, {1e9: 'G', 1e6: 'M', 1e3: 'k', 1: ''})} {speed.plus_or_minus}".removesuffix(" ±?")
