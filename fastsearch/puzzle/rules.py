"""The rules of a search: what counts as an occurrence, and which are reported."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypedDict

from fastsearch.puzzle.geometry import DIRECTIONS, WRAPS, parse_directions
from fastsearch.support.errors import UsageError, excerpt

DEFAULT_MAX_STEPS = 200_000_000
# A larger grid gets the step budget once for each this many cells.
BUDGET_CELLS = 10_000


class RuleOptions(TypedDict, total=False):
    """The rules as keyword arguments. Each is the command's option of the same name."""

    directions: str | Iterable[str]
    path: str
    wrap: str
    first: bool
    boggle: bool
    min_length: int | None
    exact: bool
    ignore_accents: bool
    max_steps: int


@dataclass(frozen=True)
class Rules:
    directions: tuple[str, ...]
    path: str
    wrap: str
    first: bool
    boggle: bool
    min_length: int
    exact: bool
    ignore_accents: bool
    max_steps: int

    @classmethod
    def of(
        cls,
        *,
        directions: str | Iterable[str] = "all",
        path: str = "straight",
        wrap: str = "none",
        first: bool = False,
        boggle: bool = False,
        min_length: int | None = None,
        exact: bool = False,
        ignore_accents: bool = False,
        max_steps: int = DEFAULT_MAX_STEPS,
    ) -> Rules:
        require_choice("--path", path, ("straight", "bend"))
        require_choice("--wrap", wrap, WRAPS)
        if exact and ignore_accents:
            raise UsageError("--exact and --ignore-accents contradict each other: give one of them")
        if min_length is not None and min_length < 0:
            raise UsageError("--min-length cannot be negative")
        if max_steps < 1:
            raise UsageError("--max-steps must be at least 1")
        if min_length is None:
            min_length = 3 if boggle else 1
        return cls(
            parse_directions(directions),
            "bend" if boggle else path,
            wrap,
            first or boggle,
            boggle,
            max(1, min_length),
            exact,
            ignore_accents,
            max_steps,
        )

    @property
    def bends(self) -> bool:
        return self.path == "bend"

    @property
    def direction_codes(self) -> list[int]:
        return [DIRECTIONS.index(name) for name in self.directions]

    @property
    def direction_mask(self) -> int:
        return sum(1 << code for code in self.direction_codes)

    def stated(self, base: int) -> dict[str, object]:
        """As a JSON report gives them. The budget is left out, since it changes no answer."""
        return {name: value for name, value in vars(self).items() if name != "max_steps"} | {"base": base}

    def step_budget(self, cells: int) -> int:
        return min(self.max_steps * max(1, cells // BUDGET_CELLS), 1 << 62)

    @property
    def over_budget(self) -> str:
        return f"the search for bending words passed its budget of {self.max_steps:,} steps; raise it with --max-steps"


def checked_base(base: int) -> int:
    if base not in (0, 1):
        raise UsageError("--base must be 0 or 1")
    return base


def require_choice(option: str, value: str, choices: Iterable[str]) -> None:
    if value not in choices:
        raise UsageError(f"{option}: {excerpt(str(value))} is not one of {', '.join(choices)}")
