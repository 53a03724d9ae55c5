"""What a benchmark measured, on what machine, and how far each figure can be trusted."""

from __future__ import annotations

import platform
import re
import statistics
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta

from fastsearch.bench.rounds import Figure
from fastsearch.support.threads import usable_cpus
from fastsearch.support.version import __version__

Kind: TypeAlias = Literal["engine", "peer", "strategy"]
Axis: TypeAlias = Literal["words", "side", "jobs"]
# The bounds are checked when a saved report is read.
Count: TypeAlias = Annotated[int, Meta(gt=0, lt=1 << 62)]
Seconds: TypeAlias = Annotated[float, Meta(ge=1e-12, le=1e9)]
Rounds: TypeAlias = Annotated[list[Seconds], Meta(min_length=1)]

_LIBRARIES = ("numpy", "numba", "llvmlite", "pyahocorasick")
_VECTORS = ("avx2", "avx512bw", "neon")
# A figure is unreliable if wall time and processor time part by this factor, or if the rounds have this spread.
_PARTED, _WIDE_SPREAD = 1.25, 0.25


@dataclass(frozen=True)
class Size:
    grids: Count
    cells: Count
    # None where each puzzle has its own.
    words: Count | None
    jobs: Count


@dataclass(frozen=True)
class Timing:
    engine: str
    rounds: Rounds
    build_rounds: Rounds
    # What each round searched: the whole workload, unless `sampled`.
    cells: Count
    words: Count | None
    occurrences: int
    sampled: bool
    agrees_with: str | None
    kind: Kind = "engine"
    # The share of a peer's time that its library took.
    scan_share: float | None = None
    cpu_rounds: list[Annotated[float, Meta(ge=0, le=1e9)]] = field(default_factory=list)
    peak_bytes: Annotated[int, Meta(ge=0, lt=1 << 62)] | None = None
    too_small: bool = False
    # It is quicker on grids that it has seen, so each round gave it new ones.
    remembers: bool = False


@dataclass(frozen=True)
class Refusal:
    """An engine that nobody named, and that cannot serve the rules."""

    engine: str
    refused: str


@dataclass(frozen=True)
class Failure:
    engine: str
    error: str


Outcome: TypeAlias = Timing | Refusal | Failure


@dataclass(frozen=True)
class Run:
    """One workload, and how each engine did on it."""

    workload: Size
    outcomes: list[Outcome]
    # The seconds of a fixed loop that took its turn in each round: how fast the machine itself was.
    yardstick: list[float] = field(default_factory=list)

    @property
    def timings(self) -> dict[str, Timing]:
        return {outcome.engine: outcome for outcome in self.outcomes if isinstance(outcome, Timing)}

    def speeds(self, timing: Timing) -> list[float]:
        """Cells a second in each round. A search for some of the words is scaled to the whole list."""
        share = timing.words / self.workload.words if timing.words and self.workload.words else 1
        return [timing.cells * share / seconds for seconds in timing.rounds]

    def speed(self, timing: Timing) -> Figure:
        return Figure.of(self.speeds(timing))

    def doubts(self, timing: Timing) -> list[str]:
        """Why the speed is unreliable, if it is."""
        doubts = ["its sample is too small to tell its speed"] * timing.too_small
        if timing.cpu_rounds:
            busy = statistics.median(timing.cpu_rounds) / statistics.median(timing.rounds)
            if busy < 1 / _PARTED:
                doubts.append(f"it had a processor for only {busy:.0%} of its time")
            if busy > _PARTED * self.workload.jobs:
                doubts.append(f"it kept {busy:.1f} processors busy, where --jobs is {self.workload.jobs}")
        if (speed := self.speed(timing)).spread > _WIDE_SPREAD:
            doubts.append(f"its rounds differ by {speed.plus_or_minus}")
        return doubts


@dataclass(frozen=True)
class Sweep:
    axis: Axis
    runs: dict[int, Run]
    seeded_grids: bool
    # One of the two seeded sweeps that `--chart` makes when none is asked for.
    standard: bool

    @property
    def engines(self) -> list[str]:
        return list(dict.fromkeys(engine for run in self.runs.values() for engine in run.timings))


@dataclass(frozen=True)
class Environment:
    date: str
    processor: str
    vectors: list[str]
    cpus: int
    system: str
    versions: dict[str, str]

    @classmethod
    def here(cls, peers: Iterable[str]) -> Environment:
        versions = {"fastsearch": __version__, "python": platform.python_version()}
        for library in (*_LIBRARIES, *peers):
            with suppress(PackageNotFoundError):
                versions[library] = version(library)
        date, system = datetime.now(UTC).isoformat(timespec="seconds"), f"{platform.system()} {platform.machine()}"
        return cls(date, _processor(), _vectors(), usable_cpus(), system, versions)

    @property
    def machine(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name not in ("date", "versions")}


def _processor() -> str:
    with suppress(OSError):
        if model := re.search(r"^model name\s*:\s*(.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE):
            return model[1]
    return platform.processor() or platform.machine()


def _vectors() -> list[str]:
    """The instructions that decide which kernels are quick."""
    with suppress(ImportError, OSError):
        from fastsearch.kernels.processor import host

        return [name for name in _VECTORS if f"+{name}" in host().features.split(",")]
    return []


@dataclass(frozen=True)
class Setting:
    """All that a run depended on. The oldest reports have none of it."""

    rules: dict[str, Any] = field(default_factory=dict)
    seed: int | None = None
    seconds: float | None = None
    input: dict[str, Any] = field(default_factory=dict)
    environment: Environment | None = None
    # By engine, the name to show in tables and charts.
    labels: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Measurements:
    run: Run
    sweeps: list[Sweep]
    setting: Setting

    @property
    def runs(self) -> dict[str, Run]:
        """Every run, by a label such as "words=100". The main one's is empty."""
        swept = {f"{sweep.axis}={value}": run for sweep in self.sweeps for value, run in sweep.runs.items()}
        return {"": self.run, **swept}

    def label(self, engine: str) -> str:
        return self.setting.labels.get(engine, engine)
