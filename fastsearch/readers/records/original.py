"""A JSON record as its file had it, and the same with another grid and key in its own spelling."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import Any

import msgspec

from fastsearch.packed.batch import WordLists
from fastsearch.puzzle.cells import Grid
from fastsearch.puzzle.model import KeyEntry
from fastsearch.readers.keys import respelled_key
from fastsearch.readers.records.columns import encoded
from fastsearch.readers.records.roles import Path, Record, role_of
from fastsearch.readers.records.shapes import Shape
from fastsearch.readers.records.spelling import grid_of, placed_cells
from fastsearch.support.json_values import is_bracketed, unquoted
from fastsearch.support.startup import frozen


@dataclass(frozen=True)
class Outer:
    """What a wrapper gives to the puzzles inside it."""

    words: WordLists | None = None
    wrap: str | None = None
    meta: Record = field(default_factory=dict)


@frozen
class Original:
    source: bytes
    shape: Shape
    key: Path | None
    outer: Outer

    @classmethod
    def among(cls, texts: Sequence[bytes], shape: Shape, key: Path | None, outer: Outer, index: int) -> Original:
        return cls(texts[index], shape, key, outer)

    @property
    def text(self) -> bytes:
        """On one line, with what its wrapper gave it."""
        if self.outer.words or self.outer.wrap or self.outer.meta:
            return encoded(self._whole(msgspec.json.decode(self.source), {}))
        text = self.source.strip()
        return msgspec.json.format(text, indent=-1) if b"\n" in text else text

    def rewritten(self, grid: Grid, key: Sequence[KeyEntry] | None, more: Record) -> bytes:
        """The grid keeps its size and its holes. Without a `key`, the record's own stays. `more` are further fields."""
        assert self.shape.grid
        value, (path, letter, _) = msgspec.json.decode(self.source), self.shape.grid
        value = _changed(value, path, partial(_respelled_grid, grid, letter))
        if key is not None and self.key:
            value = _changed(value, self.key, partial(respelled_key, key))
        return encoded(self._whole(value, more))

    def _whole(self, value: Any, more: Record) -> Record:
        record, outer = value if isinstance(value, dict) else {"grid": value}, self.outer
        given = dict(outer.meta)
        if outer.words and not self.shape.words:
            given["words"] = outer.words.entries.tolist()
        if outer.wrap and "wrap" not in map(role_of, record):
            given["wrap"] = outer.wrap
        return record | {name: item for name, item in given.items() if record.get(name) is None} | more


def _changed(value: Any, path: Path, change: Callable[[Any], Any]) -> Any:
    if path:
        return value | {path[0]: _changed(value[path[0]], path[1:], change)}
    return encoded(change(unquoted(value))).decode() if is_bracketed(value) else change(value)


def _respelled_grid(grid: Grid, letter: str | None, value: Any) -> Any:
    """Each cell is replaced where it stands, so separators and the other fields of a cell stay."""
    if letter is not None and (placed := placed_cells(value)):
        for cell, text in zip(chain(*placed), chain(*grid), strict=True):
            if cell and text:
                cell[letter] = text
        return value
    old, new = ([cell for row in rows for cell in row] for rows in (grid_of(value, letter), grid))
    left = deque(pair for pair in zip(old, new, strict=True) if pair[0])

    def respelled(item: Any) -> Any:
        if isinstance(item, list):
            return list(map(respelled, item))
        if isinstance(item, dict):
            return item | {letter: respelled(item[letter])}
        done, rest = "", "" if item is None else str(item)
        while left and left[0][0] in rest:
            before, _, rest = rest.partition(left[0][0])
            done += before + left.popleft()[1]
        return item if item is None or done + rest == str(item) else done + rest

    result = respelled(value)
    # An invisible character inside a cell hides it.
    return [row if isinstance(row, str) else list(row) for row in grid] if left else result
