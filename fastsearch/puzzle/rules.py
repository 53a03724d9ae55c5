"""The rules of a search: what counts as an occurrence, and which are reported."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, TypeAlias, TypedDict

from fastsearch.puzzle.geometry import DIRECTIONS, WRAPS, parse_directions
from fastsearch.support.errors import UsageError, excerpt

DEFAULT_MAX_STEPS = 200_000_000
# A larger grid gets the step budget once for each this many cells.
BUDGET_CELLS = 10_000


# "FROM=TO", several of those, or a mapping.
Same: TypeAlias = str | Iterable[str] | Mapping[str, str]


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
    same: Same | None
    wildcard: str | None
    top: int | None
    max_steps: int


class UnknownKeywordError(UsageError, TypeError):
    """The public calls pass on every keyword that is not their own as a rule."""

    def __str__(self) -> str:
        from difflib import get_close_matches

        (name,), rules = self.args, list(RuleOptions.__annotations__)
        alike = get_close_matches(name, [*rules, "words", "dictionary", "engine"], 1)
        advice = f"did you mean {alike[0]!r}?" if alike not in ([], [name]) else f"the rules are {', '.join(rules)}"
        return f"unknown keyword argument {name!r}; {advice}"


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
    # Later rules have defaults, at which reports and manifests leave them out.
    same: tuple[tuple[str, str], ...] = ()
    wildcard: str | None = None
    top: int | None = None
    # Whether `min_length` is only a dictionary's default, which listed words need not meet.
    spares_listed: bool = field(default=False, repr=False)

    @classmethod
    def of(
        cls,
        *,
        directions: str | Iterable[str] | None = None,
        path: str = "straight",
        wrap: str = "none",
        first: bool = False,
        boggle: bool = False,
        min_length: int | None = None,
        exact: bool = False,
        ignore_accents: bool = False,
        same: Same | None = None,
        wildcard: str | None = None,
        top: int | None = None,
        max_steps: int = DEFAULT_MAX_STEPS,
        **unknown: object,
    ) -> Rules:
        if unknown:
            raise UnknownKeywordError(next(iter(unknown)))
        require_choice("--path", path, ("straight", "bend"))
        require_choice("--wrap", wrap, WRAPS)
        if exact and ignore_accents:
            raise UsageError("--exact and --ignore-accents contradict each other: give one of them")
        if min_length is not None and min_length < 0:
            raise UsageError("--min-length cannot be negative")
        if max_steps < 1:
            raise UsageError("--max-steps must be at least 1")
        if wildcard is not None and (len(wildcard) != 1 or wildcard.isspace() or not wildcard.isprintable()):
            raise UsageError(f"--wildcard: {excerpt(wildcard)} is not one visible character, such as ?")
        if top is not None and top < 1:
            raise UsageError("--top must be at least 1")
        if min_length is None:
            min_length = 3 if boggle else 1
        return cls(
            parse_directions("all" if directions is None else directions),
            "bend" if boggle else path,
            wrap,
            # The ranking needs every occurrence to tell which are nested, and reports one of each anyway.
            (first and top is None) or boggle,
            boggle,
            max(1, min_length),
            exact,
            ignore_accents,
            max_steps,
            _spellings(same or ()),
            wildcard,
            top,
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
        return {name: value for name, value in recorded(self).items() if name != "max_steps"} | {"base": base}

    def step_budget(self, cells: int) -> int:
        return min(self.max_steps * max(1, cells // BUDGET_CELLS), 1 << 62)

    @property
    def over_budget(self) -> str:
        return f"the search passed its budget of {self.max_steps:,} steps; raise it with --max-steps"


def recorded(options: Any) -> dict[str, Any]:
    """A dataclass's fields, less those at their defaults, so that a new option changes no stored record."""
    values = ((option, getattr(options, option.name)) for option in fields(options) if option.repr)
    return {option.name: value for option, value in values if value != option.default}


def pair_of(option: str, text: str) -> tuple[str, str]:
    left, _, right = map(str.strip, text.partition("="))
    if not left or not right:
        raise UsageError(f"{option}: {excerpt(text)} needs a name on each side of an = sign")
    return left, right


def _spellings(same: Same) -> tuple[tuple[str, str], ...]:
    if isinstance(same, Mapping):
        same = [f"{old}={new}" for old, new in same.items()]
    return tuple(pair_of("--same", text) for text in ([same] if isinstance(same, str) else same))


def checked_base(base: int) -> int:
    if base not in (0, 1):
        raise UsageError("--base must be 0 or 1")
    return base


def require_choice(option: str, value: str, choices: Iterable[str]) -> None:
    if value not in choices:
        raise UsageError(f"{option}: {excerpt(str(value))} is not one of {', '.join(choices)}")


DEFAULT_RULES = Rules.of()
