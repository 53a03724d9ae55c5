"""What `check` says about a puzzle."""

from __future__ import annotations

from dataclasses import dataclass, field

from fastsearch.puzzle.model import KeyEntry, Match, Puzzle
from fastsearch.puzzle.near_misses import NearMiss

KINDS = ("missing", "nested", "repeated", "banned", "wrong-key")
MOST_PLACES = 100


@dataclass(frozen=True, slots=True)
class Finding:
    """One fault. It concerns `count` placements, of which `places` holds the first hundred.

    `inside` is the longer word around a nested word's first place, and `key` is the entry that is wrong.
    """

    kind: str
    word: str
    count: int = 0
    places: tuple[Match, ...] = ()
    near_misses: tuple[NearMiss, ...] = ()
    inside: str | None = None
    key: KeyEntry | None = None


@dataclass(frozen=True, slots=True)
class Verdict:
    """A puzzle's findings. If `error` is set, the puzzle was not checked."""

    id: str
    puzzle: Puzzle = field(repr=False)
    findings: list[Finding]
    error: str | None = None

    @property
    def sound(self) -> bool:
        return not self.findings and self.error is None
