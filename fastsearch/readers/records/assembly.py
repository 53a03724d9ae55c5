"""Records of one shape become a batch, a field at a time. This is the one place that gives fields their roles."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from enum import Enum, auto
from functools import partial
from typing import Any, TypeVar

import numpy as np

from fastsearch.packed.batch import TOO_MANY_KINDS, Batch, WordLists, packed_grids, wrap_codes
from fastsearch.packed.meta import Meta
from fastsearch.puzzle.cells import WHOLE_ROWS, Grid, may_hold_whole_rows
from fastsearch.readers.reading import Reading
from fastsearch.readers.records.candidates import GridField
from fastsearch.readers.records.columns import IN_LIST, Chunk, Column, Strings, encoded
from fastsearch.readers.records.original import Original, Outer
from fastsearch.readers.records.roles import (
    LIST,
    NULL,
    OBJECT,
    SPELLED,
    STATED_SIZES,
    TEXT,
    Path,
    Record,
    role_of,
    roles_among,
)
from fastsearch.readers.records.shapes import Shape
from fastsearch.readers.records.spelling import (
    flat_width,
    grid_of,
    judged_list,
    lines_in,
    plain_entries,
    size_in,
    words_of,
    wrap_of,
)
from fastsearch.support.arrays import I64, Array
from fastsearch.support.caching import cached
from fastsearch.support.errors import InputError, excerpt
from fastsearch.support.json_values import Repeating, with_double_quotes
from fastsearch.support.sequences import Mapped, taken
from fastsearch.support.startup import frozen

T = TypeVar("T")
_LONG_ROW, _FEW_IN = 25, 32


class Care(Enum):
    """How records are being read. What one way is unsure of is left to the next."""

    # By kernels, which take only the plainest spellings.
    COMPILED = auto()
    # From Python's values, without notes.
    DECODED = auto()
    # One record, with its notes. Its faults stand.
    ALONE = auto()


@frozen
class Setting:
    """What holds for all the records of a chunk. `noun` is what messages call one."""

    chunk: Chunk
    reading: Reading
    outer: Outer
    noun: str


def alike_groups(records: Column, chosen: I64, shape: Shape, reading: Reading) -> Iterator[I64]:
    """The chosen records, by the kinds of value in the fields that may have a role."""
    named = (path for path in records.fields(shape.within) if role_of(path[-1], reading.fields))
    groups = [chosen]
    for path in {*named, *shape.paths, shape.key or ()}:
        kinds = records.at(path).kinds
        if kinds.min() != kinds.max():
            groups = [group[kinds[group] == kind] for group in groups for kind in set(kinds[group].tolist())]
    return filter(len, groups)


class Assembly:
    """Of one of the `alike_groups`. `places` says where each of the `records` is in its chunk."""

    def __init__(self, setting: Setting, records: Column, places: I64, group: I64, shape: Shape, care: Care) -> None:
        self._setting, self._reading, self._records, self._group = setting, setting.reading, records, group
        self._shape, self._care, self._places = shape, care, places[group]
        self._fields = [] if shape.paths == [()] else list(records.fields(shape.within))
        self._faults: dict[int, str] = {}
        self.unsure: Array = np.zeros(len(group), bool)

    def batch(self) -> Batch:
        """An id is None where a record has none."""
        shape, chunk, places = self._shape, self._setting.chunk, self._places.tolist()
        named = {path: self._kind(path) for path in self._fields if role_of(path[-1], self._reading.fields)}
        try:
            roles = roles_among(named, self._reading.fields)
        except InputError as error:
            roles = {}
            self._fail(range(len(places)), error.cause)
        roles.pop("words", None)
        self._check_names()
        ids = self._ids(roles.get("id"))
        batch = self._grids(shape.grid)
        self._settle_sizes(batch)
        batch.wraps = self._wraps(roles.get("wrap"))
        batch.words = self._lists(shape.words, batch) if shape.words else None
        if self._care is Care.COMPILED or not (shape.is_general or self._care is Care.ALONE):
            self.unsure[list(self._faults)] = True
        elif self._faults:
            batch = batch.with_cells_of(~np.isin(np.arange(len(places)), list(self._faults)))
            batch.errors = {at: f"{chunk.locations[places[at]]}: {cause}" for at, cause in self._faults.items()}
        batch.ids, batch.locations = ids, taken(chunk.locations, places)
        batch.titles = self._at(roles["title"]).values() if "title" in roles else None
        key = roles.get("key") or (shape.key if shape.key and self._kind(shape.key) != NULL else None)
        batch.keys = self._keys(key) if key else None
        batch.meta = self._meta([*roles.values(), *(path for path, kind in named.items() if kind == NULL)])
        if chunk.texts:
            batch.originals = Mapped(partial(Original.among, chunk.texts, shape, key, self._setting.outer), places)
        return batch

    def _at(self, path: Path) -> Column:
        column = self._records.at(path)
        return column if len(self._group) == len(column) else column.take(self._group)

    def _kind(self, path: Path) -> int:
        return int(self._records.at(path).kinds[self._group[0]])

    def _fail(self, indices: Iterable[int], cause: str) -> None:
        self._faults = dict.fromkeys(indices, cause) | self._faults

    def _each(self, read: Callable[[Any], T], values: Iterable[Any], failed: T) -> list[T]:
        results = []
        for index, value in enumerate(values):
            try:
                results.append(read(value))
            except InputError as error:
                results.append(failed)
                self._faults.setdefault(index, error.cause)
        return results

    def _note(self, index: int, message: str) -> None:
        if self._care is Care.ALONE:
            self._reading.note(self._line(index), message)
        else:
            self.unsure[index] = True

    def _line(self, index: int) -> int:
        return int(self._setting.chunk.lines[self._places[index]])

    def _check_names(self) -> None:
        """Kernels have left out every record that gives a name twice."""
        for depth in range(len(self._shape.within) + 1) if self._care is not Care.COMPILED else ():
            for index, value in enumerate(self._at(self._shape.within[:depth]).values()):
                if isinstance(value, Repeating):
                    self._note(index, value.complaint)

    def _ids(self, path: Path | None) -> list[Any]:
        if path and self._kind(path) in (LIST, OBJECT):
            self._fail(range(len(self._group)), '"id" must be text or a number')
        elif path:
            ids = self._at(path).values()
            return ids if self._kind(path) in (TEXT, SPELLED) else list(map(str, ids))
        return [None] * len(self._group)

    def _strings(self, path: Path, name: str | None, lines_of: Callable[[str], str | None]) -> Strings:
        column, kind = self._at(path), self._kind(path)
        if kind == TEXT:
            return Strings.of_lines(list(map(lines_of, column.values())))
        if kind == SPELLED:
            from fastsearch.readers.records.json_column import JsonColumn
            from fastsearch.readers.records.json_text import Values

            column = JsonColumn.of(Values.of(list(map(with_double_quotes, column.values()))))
        return column.strings(name)

    def _grids(self, field: GridField | None) -> Batch:
        if field and self._care is Care.COMPILED:
            from fastsearch.readers.records.packing import packed

            rows, is_plain = packed(self._strings(field.path, field.letter, lines_in))
            self.unsure |= ~is_plain
            return rows
        if field:
            grids: list[Grid] = self._each(partial(grid_of, letter=field.letter), self._at(field.path).values(), ())
            for index in filter(lambda index: may_hold_whole_rows(grids[index]), range(len(grids))):
                self._note(index, WHOLE_ROWS)
            if (batch := packed_grids(grids)) is not None:
                return batch
        self.unsure[:] = True
        self._fail(range(len(self._group)), TOO_MANY_KINDS if field else self._no_grid())
        return empty_batch(len(self._group))

    def _no_grid(self) -> str:
        if name := dict(self._reading.fields).get("grid"):
            return f"this {self._setting.noun} has no grid under {excerpt(name)}"
        others = '(or "puzzle", "board" or "matrix"); --field grid=NAME names another'
        return f'this {self._setting.noun} has no "grid" {others}'

    def _numbers(self, side: Path | int) -> Any:
        if isinstance(side, int):
            return side
        values = self._at(side).values()
        if set(map(type, values)) == {int} and min(values) > 0 and max(values) < 1 << 31:
            return np.array(values)
        return np.array(list(map(size_in, values)))

    def _settle_sizes(self, batch: Batch) -> None:
        """A flat grid takes its size, and any other must agree with what is stated."""
        reshape, cells = self._reading.reshape, batch.rows * batch.columns
        is_flat = np.minimum(batch.rows, batch.columns) == 1
        if is_flat.any() and (size := reshape or (self._shape.grid and self._shape.grid.size)):
            width = flat_width(cells, *map(self._numbers, size)) * is_flat
            batch.rows = np.where(width, cells // np.maximum(width, 1), batch.rows)
            batch.columns = np.where(width, width, batch.columns)
            names = " and ".join(dict.fromkeys(excerpt(side[-1]) for side in size if isinstance(side, tuple)))
            for index in np.flatnonzero(is_flat & (width == 0)).tolist() if not reshape else ():
                self.unsure[index] = True
                self._fail([index], f"the grid's {cells[index]:,} cells do not fill the size in {names}")
        elif is_flat.any():
            self.unsure |= is_flat
            if self._care is Care.ALONE and cells[0] >= _LONG_ROW and self._kind(self._shape.paths[0]) == TEXT:
                self._note(0, "this grid is read as one line of cells; --reshape ROWSxCOLUMNS gives it a size")
        for path in self._fields:
            if (side := STATED_SIZES.get(path[-1].lower())) and path not in self._shape.paths:
                stated, actual = self._numbers(path), getattr(batch, side)
                for at in np.flatnonzero((stated > 0) & (stated != actual)).tolist() if not reshape else ():
                    self._faults.setdefault(at, f'"{side}" says {stated[at]:,}, but the grid has {actual[at]:,}')
        if reshape:
            for at in np.flatnonzero((batch.rows != reshape[0]) | (batch.columns != reshape[1])).tolist():
                actual = f"{batch.rows[at]:,} x {batch.columns[at]:,}"
                self._faults.setdefault(at, f"--reshape says {reshape[0]} x {reshape[1]}, but the grid is {actual}")

    def _wraps(self, path: Path | None) -> Array | None:
        if path:
            return wrap_codes(self._each(wrap_of, self._at(path).values(), None))
        return wrap_codes([self._setting.outer.wrap] * len(self._group)) if self._setting.outer.wrap else None

    def _lists(self, path: Path, batch: Batch) -> WordLists | None:
        pick, split = self._shape.pick, self._shape.split if self._reading.split == "auto" else self._reading.split
        if self._care is Care.COMPILED and self._kind(path) != OBJECT and isinstance(pick, str | None):
            strings = self._strings(path, "word" if pick is None else pick, partial(plain_entries, split=split))
            self.unsure |= strings.depths != IN_LIST
            return strings.lists() if strings.starts[-1] else None

        def judge(text: str) -> list[str]:
            if self._care is not Care.ALONE:
                raise InputError("it needs its grid as evidence")
            return judged_list(text, self._reading, self._line(0), batch.grid(0))

        failed = set(self._faults)
        values: Iterable[Any] = (
            [] if index in failed else value for index, value in enumerate(self._at(path).values())
        )
        lists: list[list[str]] = self._each(partial(words_of, pick=pick, split=split, judge=judge), values, [])
        # Such a record may spell its words in another way.
        self.unsure[list(self._faults.keys() - failed)] = True
        return WordLists.of(lists) if any(lists) else None

    def _keys(self, path: Path) -> Sequence[Any]:
        from fastsearch.readers.keys import key_in_text, key_value

        column = self._at(path)
        if self._kind(path) == SPELLED:
            return Mapped(key_in_text, Mapped(lambda text: encoded(key_value(text)), column.values()))
        return Mapped(key_in_text, column.texts())

    def _meta(self, used: list[Path]) -> Meta | None:
        shape = self._shape
        names = {path[-1] for path in (*used, *shape.paths[: 1 if shape.says_more else 2]) if path in self._fields}
        others = [path for path in self._fields if path[-1] not in names]
        if not others and not self._setting.outer.meta:
            return None
        return _OtherFields(self._at, others, self._setting.outer.meta, len(self._group))


@frozen
class _OtherFields(Meta):
    """An inner field hides an outer one of the same name."""

    column_at: Callable[[Path], Column]
    paths: list[Path]
    outer: Record
    count: int

    @property
    def names(self) -> Set[str]:
        return {*self.outer, *(path[-1] for path in self.paths)}

    def records(self) -> list[Record]:
        records = [self.outer] * self.count
        for level in dict.fromkeys(path[:-1] for path in self.paths):
            objects = self.column_at(level).objects({path[-1] for path in self.paths if path[:-1] == level})
            records = [outer | inner for outer, inner in zip(records, objects, strict=True)]
        return records

    def of(self, index: int) -> Record:
        """While few are asked for, as when a rare faulty puzzle is mended, the rest stay undecoded."""
        self._asked.add(index)
        if _FEW_IN * len(self._asked) > self.count:
            return super().of(index)
        chosen = np.array([index])
        return dict(
            _OtherFields(lambda path: self.column_at(path).take(chosen), self.paths, self.outer, 1).records()[0]
        )

    @cached
    def _asked(self) -> set[int]:
        return set()

    def column(self, name: str) -> list[Any]:
        values = [self.outer.get(name)] * self.count
        for inner in (self.column_at(path).values() for path in self.paths if path[-1] == name):
            is_first = values.count(None) == self.count
            values = (
                inner if is_first else [old if new is None else new for old, new in zip(values, inner, strict=True)]
            )
        return values


def empty_batch(count: int) -> Batch:
    rows, columns = np.zeros((2, count), np.int32)
    return Batch(np.empty(0, np.uint8), rows, columns, [None] * count, ())  # type: ignore[list-item]
