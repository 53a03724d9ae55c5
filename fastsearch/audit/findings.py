"""What `check` says about a puzzle."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from fastsearch.puzzle.geometry import Cell
from fastsearch.puzzle.model import KeyEntry, Match, Puzzle
from fastsearch.puzzle.near_misses import NearMiss
from fastsearch.readers.keys import NOWHERE
from fastsearch.support.errors import excerpt

KINDS = (
    *("missing", "nested", "repeated", "wrong-direction", "listed-twice", "banned"),
    *("wrong-key", "unkeyed", "odd-cell", "unread", "duplicate", "duplicate-id"),
)
MOST_PLACES = 100
_PLACES_SPOKEN = 5


@dataclass(frozen=True, slots=True)
class Finding:
    """One fault. It concerns `count` placements, of which `places` holds the first hundred.

    `inside` is the longer word around a nested word's first place, `key` the entry that is wrong, `cell` the text of
    an odd cell, and `of` the earlier puzzle or entry that is repeated.
    """

    kind: str
    word: str | None
    count: int = 0
    places: tuple[Match, ...] = ()
    near_misses: tuple[NearMiss, ...] = ()
    inside: str | None = None
    key: KeyEntry | None = None
    cell: str | None = None
    of: str | None = None


# A puzzle's place in its batch, and one of its findings.
Found: TypeAlias = tuple[int, Finding]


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


def sentence(finding: Finding, base: int = 0) -> str:
    """What a person is told after the finding's kind."""
    word, places = finding.word, ", ".join([_spoken(match, base) for match in finding.places[:_PLACES_SPOKEN]])
    if finding.count > _PLACES_SPOKEN:
        places += f" and {finding.count - _PLACES_SPOKEN:,} more"
    if finding.key and is_unreadable(finding.key):
        return f"{word}: this entry of the key cannot be read; it needs a word, a row and a column, from 0"
    if finding.key:
        truth = f"it is at {places}" if places else "it is not there"
        return f"{word}: the key says {_spoken(finding.key, base, in_full=True)}, but {truth}"
    match finding.kind:
        case "nested":
            return f"{word} lies only inside {finding.inside}, at {places}"
        case "wrong-direction":
            return f"{word} at {places}, which the puzzle's directions leave out"
        case "listed-twice":
            return f"{word} repeats the entry {finding.of}"
        case "odd-cell":
            return f"{excerpt(finding.cell or '')} at {places}"
        case "unread":
            return f"{excerpt(word or '')} touches the list, but was not read as an entry"
        case "duplicate":
            return f"the grid repeats that of {finding.of}"
        case "duplicate-id":
            return "an earlier puzzle has this id"
    return f"{word} at {places}" if places else str(word)


def spelled_counts(kinds: Mapping[str, int]) -> str:
    return ", ".join(f"{kinds[kind]:,} {kind}" for kind in KINDS if kinds.get(kind))


def is_unreadable(entry: KeyEntry) -> bool:
    return entry.row == NOWHERE == entry.column


def _spoken(place: Match | KeyEntry, base: int, in_full: bool = False) -> str:
    cells: tuple[Cell, ...] = ((place.row, place.column),)
    if place.path and (in_full or not place.direction):
        cells = place.path
    elif in_full and place.end_row is not None and place.end_column is not None:
        cells += ((place.end_row, place.end_column),)
    way = f" going {place.direction}" if place.direction else ""
    return " to ".join([f"({row + base}, {column + base})" for row, column in cells]) + way
