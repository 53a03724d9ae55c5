"""Where a record keeps its grid and its words: by their names, else by the evidence, else by their look."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from fastsearch.puzzle.cells import LONGEST_SEPARATED_CELL, Grid
from fastsearch.readers.reading import Reading
from fastsearch.readers.records.candidates import Candidates, fields_of, is_copy, looks_like_grid
from fastsearch.readers.records.lists import Pick
from fastsearch.readers.records.roles import Given, Path, Record, column_of, fits, grid_rank, role_of, value_at
from fastsearch.support.errors import excerpt

# The records of one kind whose evidence is taken together, and the items of a list that show what it holds.
SAMPLE = 8
_REMEMBERED = 1000
# With less evidence than the first, a field is not the word list. With less than the second, a note names it.
_LEAST_BITS, _SURE_BITS = 4, 10
_MANY = 2


@dataclass(frozen=True)
class Shape:
    """`grid` and `words` are None where the usual names tell. A wrapper has `members`, which hold its puzzles."""

    within: Path = ()
    grid: str | None = None
    words: Path | None = None
    pick: Pick = None
    members: tuple[str, ...] = ()
    # Whether the members are the columns of a table, as pandas writes one.
    are_columns: bool = False
    note: str | None = None
    # For a puzzle that is left without words.
    hint: str | None = None

    def applies_to(self, record: Record) -> bool:
        paths = (self.within, self.words or ()) if self.grid is None else ((*self.within, self.grid), self.words or ())
        return all(value_at(record, path) is not None for path in paths)

    def given(self, reading: Reading) -> Given:
        given: dict[str, str | None] = dict(reading.fields)
        if self.grid is not None:
            given["grid"] = self.grid
        if self.words is not None:
            is_lifted = self.words[:-1] == self.within[: len(self.words) - 1]
            given["words"] = self.words[-1] if is_lifted else None
        return given


class ShapeFinder:
    """Records with the same fields get the same shape, so a list that is all missing from its grid stays the list."""

    def __init__(self, reading: Reading) -> None:
        self._given, self._candidates = dict(reading.fields), Candidates(reading)
        self._known: dict[object, Shape] = {}

    def learn(self, values: Iterable[Any]) -> None:
        kinds = defaultdict(list)
        for record in values:
            if isinstance(record, dict) and (kind := _kind_of(record)) not in self._known:
                kinds[kind].append(record)
        for kind, records in kinds.items():
            # The first may be broken.
            shapes = (self._choose(records[start:]) for start in range(len(records)))
            if shape := next(filter(None, shapes), None):
                self._remember(kind, None if shape.hint and len(records) == 1 else shape)

    def shape_of(self, record: Record) -> Shape | None:
        """None if no puzzle is found in it."""
        kind = _kind_of(record)
        known = self._known.get(kind)
        if known and known.applies_to(record):
            return known
        shape = self._choose([record])
        if not shape or shape.hint:
            # It has no evidence of its own, so it goes by the records that have the same grid and words.
            alike = (other for other in self._known.values() if other.words or (other.grid and not shape))
            shape = next((other for other in alike if other.applies_to(record)), shape)
        if not known:
            self._remember(kind, shape)
        return shape

    def is_one_puzzle(self, name: str, member: Any) -> bool:
        """Of a wrapper's member."""
        return not _is_named_list(name, member) and self._count(member, by_look=True) == 1

    def _remember(self, kind: object, shape: Shape | None) -> None:
        if shape and not shape.members and len(self._known) < _REMEMBERED:
            self._known[kind] = shape

    def _choose(self, records: Sequence[Record]) -> Shape | None:
        record = records[0]
        if self._is_table(record):
            return Shape(members=tuple(record), are_columns=True)
        named = self._named_grids(fields_of(record))
        sure = [path for path in named if grid_rank(value_at(record, path))]
        if sure and len(sure[0]) == 1:
            return self._with_words(records, sure[:1], is_named=True)
        if self._count(record, by_look=False) == _MANY:
            return self._wrapper(record, with_bare_grids=False)
        if sure or "grid" in self._given:
            return self._with_words(records, (sure or named)[:1], is_named=True)
        grids = self._candidates.grids(record)
        shape = self._with_words(records, list(grids), is_named=False)
        if shape:
            return shape
        alike = [path for path, grid in grids.items() if looks_like_grid(value_at(record, path), grid)]
        if self._count(record, by_look=True) == _MANY:
            return self._wrapper(record, with_bare_grids=True)
        return self._with_words(records, (alike or named)[:1], is_named=True)

    def _is_table(self, record: Record) -> bool:
        columns = [column_of(value) for value in record.values()]
        if len({len(column) for column in columns}) != 1 or not columns[0]:
            return False
        named = [column for name, column in zip(record, columns, strict=True) if role_of(name, self._given) == "grid"]
        grids = (self._candidates.grid({"": value}, ("",)) for value in named[0][:SAMPLE]) if named else ()
        # The rows of one grid can pass for grids only if its cells can pass for rows.
        return any(grid and len(grid[0]) > LONGEST_SEPARATED_CELL for grid in grids)

    def _named_grids(self, fields: dict[Path, Any]) -> list[Path]:
        return [p for p, value in fields.items() if role_of(p[-1], self._given) == "grid" and fits("grid", value)]

    def _with_words(self, records: Sequence[Record], paths: list[Path], is_named: bool) -> Shape | None:
        """The grid and the list that go best together. Unless `is_named`, None where there is no evidence."""
        if not paths:
            return None
        record, candidates = records[0], self._candidates
        lists, is_listed = candidates.lists(record, beside=paths[0] if is_named else ())
        if is_named and is_listed and len(lists) == 1:
            return self._shape(record, paths[0], *lists[0])
        grids = {path: [candidates.grid(one, path) for one in records] for path in paths}
        scores = {
            (path, words, pick): candidates.score(zip(grids[path], records, strict=True), words, pick)
            for path in paths
            for words, pick in lists
            if words != path[: len(words)]
        }
        # An answer grid holds the words too, but has fewer letters.
        best = max(scores, key=lambda key: (scores[key], _letters(grids[key[0]][0])), default=None)
        bits = scores[best][0] if best else 0
        if best is None or (bits < _LEAST_BITS * len(records) and not (is_named and is_listed)):
            unused = [words for words, _ in lists if isinstance(value_at(record, words), list) and words != paths[0]]
            hint = unused and f"the grid holds nothing of {_said(unused[0])}; if that is its list, give --field words="
            return (
                replace(self._shape(record, paths[0]), hint=f"{hint}{unused[0][-1]}" if hint else None)
                if is_named
                else None
            )
        shape, chosen = self._shape(record, *best), grids[best[0]][0]
        for path in paths:
            other = grids[path][0]
            if path not in best and looks_like_grid(value_at(record, path), other) and not is_copy(other, chosen):
                note = f"{_said(best[0])} is read as the grid, and {_said(path)} is not; --field grid=NAME settles it"
                return replace(shape, note=note)
        if bits < _SURE_BITS and not is_listed:
            return replace(shape, note=f"{_said(best[1])} is read as the word list; --field words=NAME names another")
        return shape

    def _shape(self, record: Record, grid: Path, words: Path | None = None, pick: Pick = None) -> Shape:
        """What the usual names tell is left to them, so that records which differ in spelling are alike."""
        is_usual = len(grid) == 1 and role_of(grid[0], self._given) == "grid"
        if words and words[:-1] == grid[: len(words) - 1] and role_of(words[-1], self._given) == "words":
            words = None
        others = [name for name, value in record.items() if name.lower() == "puzzles" and isinstance(value, list)]
        note = f"this object has a grid of its own, so {excerpt(others[0])} is not read" if others else None
        return Shape(grid[:-1], None if is_usual else grid[-1], words, pick, note=note)

    def _count(self, value: Any, by_look: bool) -> int:
        """The puzzles in a value: none, one, or many. A list of puzzles counts as many."""
        if not isinstance(value, dict):
            if by_look and looks_like_grid(value, self._candidates.grid({"": value}, ("",))):
                return 1
            items = value[:SAMPLE] if isinstance(value, list) else ()
            return _MANY * any(self._count(item, by_look) for item in items if isinstance(item, list | dict))
        own: dict[Path, Any] = {(name,): item for name, item in value.items()}
        if any(grid_rank(own[path]) for path in self._named_grids(own)):
            return 1
        if self._with_words([value], [path for path in self._candidates.grids(value) if len(path) == 1], False):
            return 1
        count = 0
        for name, item in value.items():
            if role_of(name, self._given) not in ("words", "key"):
                count += _MANY if _is_named_list(name, item) else self._count(item, by_look)
            if count >= _MANY:
                return _MANY
        return count

    def _wrapper(self, record: Record, with_bare_grids: bool) -> Shape:
        inner = {name: item for name, item in record.items() if role_of(name, self._given) not in ("words", "key")}
        held = {
            name
            for name, item in inner.items()
            if _is_named_list(name, item) or self._count(item, True) > (not with_bare_grids and type(item) is not dict)
        }
        # One that is like the others is a puzzle too, and its fault is reported.
        kinds = {tuple(inner[name]) for name in held if isinstance(inner[name], dict)}
        members = tuple(n for n, item in inner.items() if n in held or (type(item) is dict and tuple(item) in kinds))
        rest = {name: record[name] for name in record.keys() - set(members)}
        lists, is_listed = self._candidates.lists({name: rest[name] for name in record if name in rest})
        grids = (
            []
            if is_listed and len(lists) == 1
            else list(islice(self._grids_under([inner[n] for n in members]), SAMPLE))
        )
        scores = {key: self._candidates.score(((grid, record) for grid in grids), *key) for key in lists}
        best = max(scores, key=scores.__getitem__, default=None)
        if best is None or (not is_listed and scores[best][0] < _SURE_BITS):
            return Shape(members=members)
        return Shape(words=best[0], pick=best[1], members=members)

    def _grids_under(self, value: Any) -> Iterator[Grid]:
        grid = self._candidates.grid({"": value}, ("",))
        if looks_like_grid(value, grid):
            yield grid
        elif isinstance(value, list | dict):
            for item in islice(value.values() if isinstance(value, dict) else value, 4 * SAMPLE):
                yield from self._grids_under(item)


def _kind_of(record: Record) -> object:
    return tuple((name, type(value)) for name, value in record.items() if value is not None)


def _is_named_list(name: str, value: Any) -> bool:
    return name.lower() == "puzzles" and isinstance(value, list)


def _letters(grid: Grid) -> int:
    return sum(cell.isalnum() for row in grid for cell in row)


def _said(path: Path) -> str:
    return excerpt(".".join(path))
