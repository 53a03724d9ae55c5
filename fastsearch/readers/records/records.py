"""Records become puzzles: one at a time, or many at once where they are plain."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
import numpy as np

from fastsearch.packed.batch import Batch
from fastsearch.puzzle.cells import WHOLE_ROWS, may_hold_whole_rows
from fastsearch.puzzle.model import Puzzle, checked_puzzle
from fastsearch.readers.keys import key_of, key_value
from fastsearch.readers.reading import Reading
from fastsearch.readers.records import bulk
from fastsearch.readers.records.bulk import Outer
from fastsearch.readers.records.columns import Columns
from fastsearch.readers.records.grids import grid_of, wrap_of
from fastsearch.readers.records.lists import words_of
from fastsearch.readers.records.members import Members
from fastsearch.readers.records.roles import Record, column_of, grid_rank, lifted, names_in, other_fields, value_at
from fastsearch.readers.records.shapes import SAMPLE, Shape, ShapeFinder
from fastsearch.support import limits
from fastsearch.support.arrays import I64
from fastsearch.support.errors import InputError, excerpt
from fastsearch.support.json_values import Repeating
from fastsearch.support.texts import Numbered, Texts

_UNWRAPPED = Outer()


class RecordReader:
    """Reads the records of one file. `noun` is what messages call one."""

    def __init__(self, reading: Reading, noun: str = "object") -> None:
        self.reading, self.shapes, self._noun = reading, ShapeFinder(reading), noun
        self._said: set[str] = set()

    def in_bulk(self, columns: Columns, lines: I64, outer: Outer = _UNWRAPPED) -> Iterator[Batch | int]:
        def shape_of(record: Record, index: int) -> Shape | None:
            return self._shape_of(record, int(lines[index]), outer)

        return bulk.read_in_bulk(columns, shape_of, self.reading, Numbered(f"{self.reading.name}:", lines), outer)

    def read(self, value: Any, line: int, outer: Outer = _UNWRAPPED) -> Iterator[Puzzle | Batch]:
        """The puzzles of a record, a bare grid, or a wrapper around many."""
        if not isinstance(value, dict | list) and not grid_rank(value) and not self.reading.reshape:
            yield self.reading.failure(
                f"{excerpt(msgspec.json.encode(value, enc_hook=str).decode())} is not a puzzle", line
            )
            return
        if not isinstance(value, dict):
            yield self._puzzle({"grid": value}, {"grid": value}, {"grid": "grid"}, Shape(), line, outer)
            return
        shape = self._shape_of(value, line, outer) or Shape()
        if shape.are_columns:
            rows = zip(*map(column_of, value.values()), strict=True)
            yield from self._listed([dict(zip(value, row, strict=True)) for row in rows], line, outer)
            return
        for depth in range(len(shape.within) + 1):
            if isinstance(inner := value_at(value, shape.within[:depth]), Repeating):
                self.reading.note(line, f"the key {excerpt(inner.repeated)} is given twice; only the last is read")
        fields = lifted(value, shape.within)
        try:
            names = names_in(fields, shape.given(self.reading))
            if shape.members:
                yield from self._unwrapped(value, names, shape, line, outer)
            else:
                yield self._puzzle(value, fields, names, shape, line, outer)
        except InputError as error:
            yield self.reading.failure(error.cause, line)

    def _shape_of(self, record: Record, line: int, outer: Outer) -> Shape | None:
        shape = self.shapes.shape_of(record)
        notes = [shape.note, None if outer.words or self.reading.words_given else shape.hint] if shape else []
        if shape and self.reading.fields and not shape.members and not self._said:
            present = {name.strip().lower() for name in (*lifted(record, shape.within), *(shape.words or ()))}
            absent = ((role, name) for role, name in self.reading.fields if name.lower() not in present)
            notes += (
                f"--field {role}: this {self._noun} has no {excerpt(name)}"
                for role, name in absent
                if role != "grid" and not (role == "words" and outer.words)
            )
        for note in filter(None, notes):
            if note not in self._said:
                self._said.add(note)
                self.reading.note(line, note)
        return shape

    def _words(
        self, record: Record, names: dict[str, str], shape: Shape, line: int, puzzle: Puzzle | None
    ) -> list[str] | None:
        """None if the record has no list."""
        value = value_at(record, shape.words) if shape.words else lifted(record, shape.within).get(names.get("words"))  # type: ignore[arg-type]
        if shape.words and shape.pick is not None and names.get("words", "").lower() != "words":
            # Its entries say more than the words.
            names.pop("words", None)
        return None if value is None else words_of(value, shape.pick, self.reading, line, puzzle)

    def _puzzle(
        self, record: Record, fields: Record, names: dict[str, str], shape: Shape, line: int, outer: Outer
    ) -> Puzzle:
        reading = self.reading
        id, title, key, wrap = (fields[names[r]] if r in names else None for r in ("id", "title", "key", "wrap"))
        try:
            if "grid" not in names:
                raise InputError(self._no_grid())
            if isinstance(id, list | dict):
                raise InputError('"id" must be text or a number')
            puzzle = checked_puzzle(grid_of(fields[names["grid"]], fields, reading.reshape), reading.location(line))
            if may_hold_whole_rows(puzzle.grid):
                reading.note(line, WHOLE_ROWS)
            puzzle.wrap = outer.wrap if wrap is None else wrap_of(wrap)
            words = self._words(record, names, shape, line, puzzle)
            puzzle.words = outer.words if words is None else words or None
        except InputError as error:
            puzzle = reading.failure(error.cause, line)
            puzzle._location = reading.location(line)
        puzzle.id = None if id is None or isinstance(id, list | dict) else str(id)
        puzzle.title, puzzle.key = title, key_of(key_value(key))
        puzzle.meta = outer.meta | other_fields(fields, names, shape.given(reading))
        return puzzle

    def _no_grid(self) -> str:
        if name := dict(self.reading.fields).get("grid"):
            return f"this {self._noun} has no grid under {excerpt(name)}"
        return f'this {self._noun} has no "grid" (or "puzzle", "board" or "matrix"); --field grid=NAME names another'

    def _unwrapped(
        self, wrapper: Record, names: dict[str, str], shape: Shape, line: int, outer: Outer
    ) -> Iterator[Puzzle | Batch]:
        words = self._words(wrapper, names, shape, line, None)
        if "key" in names:
            self.reading.note(line, "a key that stands beside many puzzles is not read")
        rest = other_fields(wrapper, names, shape.given(self.reading))
        members = set(shape.members)
        meta = outer.meta | {name: value for name, value in rest.items() if name not in members}
        outer = Outer(words or outer.words, wrap_of(wrapper[names["wrap"]]) if "wrap" in names else outer.wrap, meta)
        for name in shape.members:
            member, is_one = wrapper[name], self.shapes.is_one_puzzle(name, wrapper[name])
            if isinstance(member, list) and not is_one:
                yield from self._listed(member, line, outer)
                continue
            for item in self.read(member, line, outer):
                if isinstance(item, Puzzle) and item.title is None and is_one:
                    item.title = name
                yield item

    def _listed(self, values: Sequence[Any], line: int, outer: Outer) -> Iterator[Puzzle | Batch]:
        self.shapes.learn(values[:SAMPLE])
        for start in range(0, len(values), limits.BATCH_PUZZLES // 4):
            some = values[start : start + limits.BATCH_PUZZLES // 4]
            items: Iterator[Batch | int] = iter(range(len(some)))
            if bulk.pays(len(some)) and self._noun == "object":
                texts = Texts.terminated(
                    b"".join(msgspec.json.encode(v if type(v) is dict else 0) + b"\0" for v in some)
                )
                members = Members(texts.data, texts.offsets[:-1], texts.offsets[1:] - 1)
                items = self.in_bulk(members, np.full(len(some), line), outer)
            for item in items:
                yield from [item] if isinstance(item, Batch) else self.read(some[item], line, outer)
