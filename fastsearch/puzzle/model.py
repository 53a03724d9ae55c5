"""The types that callers see: a puzzle going in, and its result coming out."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from fastsearch.puzzle.alphabet import is_filler
from fastsearch.puzzle.cells import Grid, GridLike, to_grid
from fastsearch.puzzle.geometry import WRAPS, Cell
from fastsearch.puzzle.rules import DEFAULT_RULES, Rules, require_choice
from fastsearch.support.errors import InputError, UsageError
from fastsearch.support.notebook import Drawable

if TYPE_CHECKING:
    from fastsearch.puzzle.scan import Scan


@dataclass(frozen=True, slots=True)
class KeyEntry:
    """Where an answer key puts a word, counted from 0. None stands for what the key does not say."""

    word: str
    row: int
    column: int
    direction: str | None = None
    end_row: int | None = None
    end_column: int | None = None
    path: tuple[Cell, ...] | None = None


@dataclass(slots=True, init=False)
class Puzzle(Drawable):
    """A grid, perhaps with its own words. `grid[row][column]` is a cell, and "" is a hole.

    A puzzle that could not be read has an `error` and an empty grid. `meta` holds its record's other fields.
    """

    grid: Grid
    words: list[str] | None
    id: str | None
    title: str | None
    key: list[KeyEntry] | None
    wrap: str | None
    error: str | None
    meta: dict[str, Any] = field(compare=False)
    _location: str | None = field(compare=False, repr=False)
    _scan: Scan | None = field(compare=False, repr=False)
    # Lines that touch its list and were left out of it, though they might be entries.
    _unread: tuple[str, ...] = field(compare=False, repr=False)

    def __init__(
        self,
        grid: GridLike,
        words: Iterable[str] | None = None,
        *,
        id: str | None = None,
        title: str | None = None,
        key: Iterable[KeyEntry] | None = None,
        wrap: str | None = None,
        meta: Mapping[str, Any] | None = None,
    ) -> None:
        if wrap is not None:
            require_choice("wrap", wrap, WRAPS)
        self.grid = to_grid(grid)
        self.words = None if words is None else word_list(words)
        self.id, self.title, self.wrap, self.meta = id, title, wrap, dict(meta or {})
        self.key = None if key is None else list(key)
        if not all(isinstance(entry, KeyEntry) for entry in self.key or ()):
            raise UsageError("every entry of a key must be a KeyEntry")
        self.error = self._location = self._scan = None
        self._unread = ()

    @property
    def rows(self) -> int:
        return len(self.grid)

    @property
    def columns(self) -> int:
        return len(self.grid[0]) if self.grid else 0


def checked_puzzle(grid: Grid, location: str | None = None, *, error: str | None = None) -> Puzzle:
    """A puzzle around a grid that is known to be sound. `location` is its file and line."""
    puzzle = object.__new__(Puzzle)
    puzzle.grid, puzzle._location, puzzle.error = grid, location, error
    puzzle.words = puzzle.id = puzzle.title = puzzle.key = puzzle.wrap = puzzle._scan = None
    puzzle.meta, puzzle._unread = {}, ()
    return puzzle


def failed_puzzle(error: InputError) -> Puzzle:
    location = error.source if error.source is None or error.line is None else f"{error.source}:{error.line}"
    return checked_puzzle((), location, error=str(error))


def word_list(words: Iterable[str]) -> list[str]:
    if isinstance(words, str | bytes):
        raise UsageError("words must be a list of strings, not one string")
    column: Any = _only_column(words) if hasattr(words, "columns") else words
    listed = column.to_pylist() if hasattr(column, "to_pylist") else list(column)
    if not all(isinstance(word, str) for word in listed):
        raise UsageError("every word must be a string")
    return listed


def _only_column(frame: Any) -> Any:
    """Iterating over a frame would give the names of its columns."""
    names = list(getattr(frame, "column_names", frame.columns))
    named = names if len(names) == 1 else [name for name in names if str(name).lower() in ("word", "words")]
    if len(named) != 1:
        raise UsageError('a frame of words needs one column, or one named "word"; or give just the column')
    return frame[named[0]]


@dataclass(frozen=True, slots=True)
class Match:
    """One occurrence. `direction` is None for a bending word and for a word in one cell.

    Where there is a wildcard, `letters` is the word in capitals, filled in from the grid.
    """

    word: str
    row: int
    column: int
    end_row: int
    end_column: int
    direction: str | None
    path: tuple[Cell, ...]
    letters: str | None = None


class _Deferred:
    """Makes the fields that are not yet set when they are first read, by `_source.field(name, _index)`."""

    __slots__ = ("_index", "_source")

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name not in self.__dataclass_fields__:
                raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
            value = self._source.field(name, self._index)
            object.__setattr__(self, name, value)
            return value


@dataclass(frozen=True, slots=True)
class Result(_Deferred, Drawable):
    """A puzzle's occurrences, in report order. If `error` is set, the puzzle was not solved."""

    id: str
    puzzle: Puzzle = field(repr=False)
    matches: list[Match]
    missing: list[str]
    score: int | None = None
    error: str | None = None
    _rules: Rules = field(default=DEFAULT_RULES, repr=False, compare=False)
    _lists_missing: bool = field(default=True, repr=False, compare=False)

    @property
    def count(self) -> int:
        source = getattr(self, "_source", None)
        return len(self.matches) if source is None else int(source.counts[self._index])  # type: ignore[attr-defined]

    @property
    def leftover(self) -> str:
        """The cells that no occurrence covers, in reading order, without holes and fillers."""
        covered = {cell for match in self.matches for cell in match.path}
        return "".join(
            text
            for row, cells in enumerate(self.puzzle.grid)
            for column, text in enumerate(cells)
            if (row, column) not in covered and not is_filler(text)
        )

    def to_dict(self) -> dict[str, Any]:
        """The record of the JSON Lines report."""
        if self.error is not None:
            return {"id": self.id, "error": self.error}
        record = {"id": self.id, "rows": self.puzzle.rows, "columns": self.puzzle.columns, "count": self.count}
        score = {} if self.score is None else {"score": self.score}
        matches = [_match_record(match, self._rules.bends) for match in self.matches]
        return {**record, **score, "matches": matches, "missing": list(self.missing) if self._lists_missing else None}


def deferred_result(source: Any, index: int, score: int | None, error: str | None) -> Result:
    """A caller that reads only a score or a count never pays for the matches, the missing words or the puzzle."""
    result, put = object.__new__(Result), object.__setattr__
    put(result, "_source", source)
    put(result, "_index", index)
    put(result, "score", score)
    put(result, "error", error)
    return result


def _match_record(match: Match, bends: bool) -> dict[str, Any]:
    record = {name: getattr(match, name) for name in ("word", "row", "column", "end_row", "end_column", "direction")}
    if bends:
        record["path"] = list(map(list, match.path))
    if match.letters is not None:
        record["letters"] = match.letters
    return record
