"""Plain records become batches, with no object for a row, a cell or a word. The odd ones are left to the caller."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial, reduce
from itertools import pairwise
from typing import Any

import msgspec
import numpy as np

from fastsearch.packed.batch import Batch, WordLists, wrap_codes
from fastsearch.readers.keys import key_in_text, key_value
from fastsearch.readers.reading import Reading
from fastsearch.readers.records.columns import ABSENT, LIST, NULL, OBJECT, OTHER, TEXT, ColumnMeta, Columns
from fastsearch.readers.records.grids import STATED_SIZES, lines_in, size_in, wrap_of
from fastsearch.readers.records.lists import plain_entries
from fastsearch.readers.records.packing import IN_LIST, Strings, pack_rows, packed_grids
from fastsearch.readers.records.roles import Record, fits, role_of
from fastsearch.readers.records.shapes import SAMPLE, Shape
from fastsearch.readers.records.strings import strings_in
from fastsearch.support import limits
from fastsearch.support.arrays import Array, run_starts
from fastsearch.support.caching import cached
from fastsearch.support.errors import InputError
from fastsearch.support.json_values import is_bracketed
from fastsearch.support.sequences import Mapped
from fastsearch.support.texts import Texts

_RECORD_SECONDS = 6e-5
# A value of each kind, to ask whether the kind fits a role.
_EXAMPLES = {ABSENT: None, NULL: None, TEXT: "", LIST: [""], OBJECT: {"": ""}, OTHER: 0}


@dataclass(frozen=True)
class Outer:
    """What a wrapper gives to the puzzles inside it."""

    words: list[str] | None = None
    wrap: str | None = None
    meta: Record = field(default_factory=dict)

    @cached
    def lists(self) -> WordLists | None:
        return WordLists.for_all(self.words) if self.words else None


def pays(records: int) -> bool:
    return records > 1 and pack_rows.pays(records * _RECORD_SECONDS)


def read_in_bulk(
    columns: Columns,
    shape_of: Callable[[Record, int], Shape | None],
    reading: Reading,
    locations: Sequence[str],
    outer: Outer,
) -> Iterator[Batch | int]:
    """In order: batches, whose ids are None where a record has none, and the number of each odd record."""
    shape, plain = _usual_shape(columns, shape_of, len(locations))
    batch = shape and _Packer(columns, shape, reading, plain, outer).batch(locations)
    if not batch:
        yield from range(len(locations))
        return
    weights = np.diff(batch.starts)
    pieces = -(-int(weights.sum()) // limits.BATCH_CELLS) or 1
    share = batch.starts[:-1] // (int(weights.sum()) // pieces + 1)
    edges = np.flatnonzero(run_starts(plain) | run_starts(share)).tolist()
    for start, stop in pairwise([*edges, len(plain)]):
        yield from [batch.slice(start, stop)] if plain[start] else range(start, stop)


def _usual_shape(
    columns: Columns, shape_of: Callable[[Record, int], Shape | None], count: int
) -> tuple[Shape | None, Array]:
    """The commonest shape, and a mask of the records that have it. One record speaks for those with its fields."""
    digests = np.zeros(count, np.int64)
    for name in columns.names:
        digests = digests * 1_000_003 + np.maximum(columns.kinds(name), NULL)
    _, firsts, groups, sizes = np.unique(digests, return_index=True, return_inverse=True, return_counts=True)
    shapes: list[Shape | None] = [None] * len(firsts)
    votes: Counter[Shape] = Counter()
    for group in np.argsort(firsts).tolist():
        for index in np.flatnonzero(groups == group)[:SAMPLE].tolist():
            try:
                shapes[group] = shape = shape_of(columns.record(index), index)
            except ValueError:
                continue
            if shape and not shape.members and shape.pick is None:
                votes[shape] += sizes[group]
                break
    usual = max(votes, key=votes.__getitem__, default=None)
    return usual, np.array([shape == usual for shape in shapes])[groups]


class _Packer:
    """Each step takes the records that it cannot serve out of `plain`."""

    def __init__(self, columns: Columns, shape: Shape, reading: Reading, plain: Array, outer: Outer) -> None:
        self._shape, self._reading, self._plain, self._outer = shape, reading, plain, outer
        self._given, self._levels = shape.given(reading), [columns]
        self._words_path = shape.words if self._given.get("words") is None else None
        self._fields = dict.fromkeys(columns.names, columns)
        for name in shape.within:
            self._levels.append(inner := self._fields.pop(name).inner(name))
            for hidden in self._fields.keys() & set(inner.names):
                plain &= self._fields[hidden].kinds(hidden) == ABSENT
            self._fields |= dict.fromkeys(inner.names, inner)
        self._names = self._roles()

    def batch(self, locations: Sequence[str]) -> Batch | None:
        names, plain, count = self._names, self._plain, len(locations)
        if "grid" not in names:
            return None
        roles = ("grid",) if self._words_path else ("grid", "words")
        unpacked = [names[role] for role in roles if role in names]
        for level, inner in zip(self._levels, [*self._shape.within, None], strict=True):
            plain &= level.sound([name for name in level.names if name == inner or self._is_in(level, name, unpacked)])
        rows = self._strings(self._fields[names["grid"]], names["grid"], lines_in)
        grids = packed_grids(rows)
        plain &= grids.plain & (rows.depths > 0)
        self._check_sizes({"rows": grids.rows, "columns": grids.columns})
        ids = [id if id is None or type(id) is str else str(id) for id in self._values("id") or [None] * count]
        batch = Batch(
            grids.cells,
            grids.rows,
            grids.columns,
            ids,  # type: ignore[arg-type]
            locations,
            grids.extra,
            self._words(),
            wrap_codes([self._wrap()] * len(grids.rows)),
        )
        batch.titles = self._values("title")
        if "key" in names:
            key_text = partial(_key_text, self._fields[names["key"]], names["key"], self._kinds(names["key"]))
            batch.keys = Mapped(key_in_text, Mapped(key_text, range(count)))
        others = {
            name: (columns, TEXT if role_of(name, self._given) else NULL)
            for name, columns in self._fields.items()
            if name not in names.values()
        }
        batch.meta = ColumnMeta(others, self._outer.meta, 0, count) if others or self._outer.meta else None
        return batch

    def _is_in(self, level: Columns, name: str, names: Sequence[str]) -> bool:
        return name in names and self._fields[name] is level

    def _kinds(self, name: str) -> Array:
        return self._fields[name].kinds(name)

    def _values(self, role: str) -> list[Any] | None:
        return self._fields[self._names[role]].values(self._names[role]) if role in self._names else None

    def _roles(self) -> dict[str, str]:
        """The field that has each role in most records."""
        rivals: dict[str, dict[str, Array]] = {}
        for name, columns in self._fields.items():
            if role := role_of(name, self._given):
                kinds = self._kinds(name)
                fitting = np.array([fits(role, example) for example in _EXAMPLES.values()])[kinds]
                if role == "key" and TEXT in kinds:
                    fitting |= list(map(is_bracketed, columns.values(name)))
                if fitting.any():
                    rivals.setdefault(role, {})[name] = fitting
        names = {}
        for role, fitting_of in rivals.items():
            name = names[role] = max(fitting_of, key=lambda n: ((self._kinds(n) == LIST).sum(), fitting_of[n].sum()))
            kinds = self._kinds(name)
            self._plain &= fitting_of.pop(name) | (kinds <= NULL)
            if role in ("id", "wrap"):
                self._plain &= (kinds != LIST) & (kinds != OBJECT)
            for other, fitting in fitting_of.items():
                self._plain &= ~fitting | ((role == "grid") & (kinds == LIST) & (self._kinds(other) == TEXT))
        return names

    def _strings(self, columns: Columns, name: str, lines_of: Callable[[str], str | None]) -> Strings:
        """The field's lists, or else its texts, whichever it has more of."""
        kinds = columns.kinds(name)
        if (kinds == LIST).sum() >= (kinds == TEXT).sum():
            return columns.strings(name)
        texts = [value if type(value) is str else "" for value in columns.values(name)]
        if 2 * sum(map(is_bracketed, texts)) < np.count_nonzero(kinds == TEXT):
            return Strings.of_lines([None if is_bracketed(text) else lines_of(text) for text in texts])
        spelled = Texts.of([text if '"' in text or "\\" in text else text.replace("'", '"') for text in texts])
        return strings_in(spelled.data, spelled.offsets[:-1], spelled.offsets[1:] - 1)

    def _words(self) -> WordLists | None:
        if path := self._words_path:
            columns, name = reduce(lambda outer, name: outer.inner(name), path[:-1], self._levels[0]), path[-1]
            self._plain &= columns.sound([name])
        elif "words" in self._names:
            columns, name = self._fields[self._names["words"]], self._names["words"]
        else:
            return self._outer.lists
        strings = self._strings(columns, name, partial(plain_entries, reading=self._reading))
        has_none = columns.kinds(name) <= NULL
        self._plain &= (strings.depths == IN_LIST) | (has_none & (self._outer.words is None))
        return strings.lists if len(strings.lists.entries) else None

    def _wrap(self) -> str | None:
        values = self._values("wrap") or [None]
        usual = max(values[:64], key=values[:64].count)
        self._plain &= [type(value) is type(usual) and value == usual for value in values]
        try:
            return self._outer.wrap if usual is None else wrap_of(usual)
        except InputError:
            self._plain[:] = False
            return None

    def _check_sizes(self, sizes: dict[str, Array]) -> None:
        for name, columns in self._fields.items():
            if (side := STATED_SIZES.get(name.lower())) and name not in self._names.values():
                stated = np.array([min(size_in(value) or 0, 1 << 31) for value in columns.values(name)])
                self._plain &= (stated == 0) | (stated == sizes[side])
        if reshape := self._reading.reshape:
            self._plain &= (sizes["rows"] == reshape[0]) & (sizes["columns"] == reshape[1])


def _key_text(columns: Columns, name: str, kinds: Array, index: int) -> bytes:
    if kinds[index] == TEXT:
        return msgspec.json.encode(key_value(columns.values(name)[index]))
    return columns.json(name, index)
