"""Answer keys: a list of matches as `solve` reports them, or one of word-search-generator's forms."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, overload

import msgspec

from fastsearch.puzzle.model import KeyEntry

# An entry that cannot be read is put off the grid, so that `check` reports it.
NOWHERE = -1

_PRINTED_ENTRY = re.compile(r"([^\s,*\"@]{1,200})\s+([NSEW]{1,2})\s+@\s+\((\d{1,9})[,\s]+(\d{1,9})\)")


def key_of(value: Any) -> list[KeyEntry] | None:
    """The key in a decoded JSON value. Text or a number named `key` is no answer key."""
    if isinstance(value, dict):
        return [_entry(word, place) for word, place in value.items()]
    if isinstance(value, list):
        return [_entry(place.get("word", "") if isinstance(place, dict) else place, place) for place in value]
    return None


def _entry(word: Any, place: Any) -> KeyEntry:
    try:
        start = place.get("start") or (
            place.get("row", place.get("start_row")),
            place.get("column", place.get("col", place.get("start_col"))),
        )
        direction, path = place.get("direction", place.get("dir")), place.get("path")
        end = place.get("end_row"), place.get("end_column")
        end_row, end_column = (None, None) if end == (None, None) else _cell(end)
        return KeyEntry(
            str(word),
            *_cell(start),
            None if direction is None else direction.upper(),
            end_row,
            end_column,
            None if path is None else tuple(map(_cell, path)),
        )
    except (AttributeError, TypeError, ValueError):
        return KeyEntry(str(word), NOWHERE, NOWHERE)


def _cell(pair: Any) -> tuple[int, int]:
    row, column = pair
    if type(row) is not int or type(column) is not int or max(abs(row), abs(column)) >= 1 << 31:
        raise TypeError
    return row, column


def printed_key(text: str, words: Sequence[str]) -> list[KeyEntry]:
    """Entries such as `CAMEL W @ (8, 6)`, which give the column first and count from 1."""
    entries = _PRINTED_ENTRY.findall(text)
    listed = set(words)
    # On a terminal the package spells the key's words backwards, so as not to give them away.
    backwards = sum((word[::-1] in listed) - (word in listed) for word, *_ in entries) > 0
    return [
        KeyEntry(word[::-1] if backwards else word, int(row) - 1, int(column) - 1, direction)
        for word, direction, column, row in entries
    ]


@dataclass(frozen=True, eq=False)
class LazyKeys(Sequence[list[KeyEntry] | None]):
    """Keys left as JSON text, since only `check` reads them."""

    raw: list[msgspec.Raw]

    def __len__(self) -> int:
        return len(self.raw)

    @overload
    def __getitem__(self, index: int) -> list[KeyEntry] | None: ...
    @overload
    def __getitem__(self, index: slice) -> LazyKeys: ...
    def __getitem__(self, index: int | slice) -> list[KeyEntry] | LazyKeys | None:
        if isinstance(index, slice):
            return LazyKeys(self.raw[index])
        try:
            return key_of(msgspec.json.decode(self.raw[index]))
        except (ValueError, RecursionError):
            return [KeyEntry("", NOWHERE, NOWHERE)]
