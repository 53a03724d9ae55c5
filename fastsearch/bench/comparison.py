"""How each engine changed between two benchmarks, and whether by more than the noise."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any, Literal

from fastsearch.bench.results import Measurements, Run
from fastsearch.bench.rounds import Figure

# Two runs of one program differ by more than the rounds within either do.
_LEAST_NOISE, _SPREADS = 0.1, 3
_NOTABLE_DRIFT = 1.2
# Noise that could hide a change by this factor leaves nothing to say.
_LARGE_CHANGE = 1.5


@dataclass(frozen=True)
class Change:
    engine: str
    # The point of a sweep, such as "words=100", or empty for the main run.
    point: str
    verdict: Literal["faster", "slower", "within noise", "unreliable", "timed only before", "timed only now"]
    # Cells a second.
    before: Figure | None
    now: Figure | None
    # The speed now over the speed before; and the share by which the faster may beat the slower by chance.
    ratio: float | None = None
    noise: float | None = None


@dataclass(frozen=True)
class Comparison:
    changes: list[Change]
    warnings: list[str]

    @classmethod
    def of(cls, old: Measurements, new: Measurements) -> Comparison:
        shared = [(point, old.runs[point], run) for point, run in new.runs.items() if point in old.runs]
        changes = [
            _change(engine, point, before, now)
            for point, before, now in shared
            for engine in now.timings | before.timings
        ]
        return cls(changes, list(_warnings(old, new)))


def _change(engine: str, point: str, old: Run, new: Run) -> Change:
    before, now = (run.speeds(run.timings[engine]) if engine in run.timings else [] for run in (old, new))
    if not before:
        return Change(engine, point, "timed only now", None, Figure.of(now))
    if not now:
        return Change(engine, point, "timed only before", Figure.of(before), None)
    if old.doubts(old.timings[engine]) or new.doubts(new.timings[engine]):
        return Change(engine, point, "unreliable", Figure.of(before), Figure.of(now))
    spread = math.hypot(Figure.of(before).spread, Figure.of(now).spread)
    if min(len(before), len(now)) == 1:
        # A lone round is the best of a run of 0.1.0, so it meets the best of the others.
        before, now = [max(before)], [max(now)]
    was, is_now = Figure.of(before), Figure.of(now)
    ratio = is_now.median / was.median
    # A machine that has slowed explains a slower engine, but not a faster one.
    drift = _drift(old, new) if ratio > 1 else _drift(new, old)
    noise = (1 + max(_LEAST_NOISE, _SPREADS * spread)) * max(drift, 1) - 1
    if _LARGE_CHANGE < _either_way(ratio) <= 1 + noise:
        return Change(engine, point, "unreliable", was, is_now, noise=noise)
    if _either_way(ratio) <= 1 + noise:
        return Change(engine, point, "within noise", was, is_now, ratio, noise)
    return Change(engine, point, "faster" if ratio > 1 else "slower", was, is_now, ratio, noise)


def _either_way(ratio: float) -> float:
    return max(ratio, 1 / ratio)


def _drift(old: Run, new: Run) -> float:
    """The speed of the machine now over its speed before."""
    return Figure.of(old.yardstick).median / Figure.of(new.yardstick).median if old.yardstick and new.yardstick else 1


def _warnings(old: Measurements, new: Measurements) -> Iterator[str]:
    sizes = _differences(asdict(old.run.workload), asdict(new.run.workload))
    if sizes:
        yield f"the workloads differ: {sizes}"
    before, now = old.setting, new.setting
    if not before.environment or not now.environment:
        yield "a report of 0.1.0 has no rounds, rules or machine, so only the best times are compared"
        return
    if not sizes and before.input.get("digest") != now.input.get("digest"):
        yield "the workloads differ: they have the same size, but other grids or words"
    if rules := _differences(before.rules, now.rules):
        yield f"the rules differ: {rules}"
    if machine := _differences(before.environment.machine, now.environment.machine):
        yield f"the machines differ: {machine}"
    # A peer that only one run timed has no version in the other.
    older, newer = before.environment.versions, now.environment.versions
    if versions := _differences(newer | older, older | newer):
        yield f"the versions differ: {versions}"
    if (factor := _either_way(drift := _drift(old.run, new.run))) > _NOTABLE_DRIFT:
        pace = "fast" if drift > 1 else "slowly"
        yield f"the machine itself ran {factor:.1f} times as {pace} as before, which counts as noise"


def _differences(old: dict[str, Any], new: dict[str, Any]) -> str:
    changed = [name for name in old | new if old.get(name) != new.get(name)]
    return "; ".join(f"{name} was {_shown(old.get(name))} and is {_shown(new.get(name))}" for name in changed)


def _shown(value: Any) -> str:
    return (",".join(map(str, value)) or "none") if isinstance(value, list | tuple) else str(value)
