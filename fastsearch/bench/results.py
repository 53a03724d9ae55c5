"""What a benchmark measured."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta

from fastsearch.bench.environment import Environment
from fastsearch.bench.rounds import Figure

Kind: TypeAlias = Literal["engine", "peer", "strategy"]
Axis: TypeAlias = Literal["words", "side", "jobs"]
# The bounds are checked when a saved report is read.
Count: TypeAlias = Annotated[int, Meta(gt=0, lt=1 << 62)]
Seconds: TypeAlias = Annotated[float, Meta(ge=1e-12, le=1e9)]
Rounds: TypeAlias = Annotated[list[Seconds], Meta(min_length=1)]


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
class Setting:
    """All that a run depended on. A report of the first release has none of it."""

    rules: dict[str, Any] = field(default_factory=dict)
    seed: int | None = None
    seconds: float | None = None
    input: dict[str, Any] = field(default_factory=dict)
    environment: Environment | None = None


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
