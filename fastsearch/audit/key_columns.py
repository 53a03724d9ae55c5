"""A batch's answer keys as integer columns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter
from typing import Annotated, Any, Literal, cast

import msgspec
import numpy as np

from fastsearch.puzzle.geometry import DIRECTIONS
from fastsearch.puzzle.model import KeyEntry
from fastsearch.readers.keys import Key, unread_texts
from fastsearch.support.arrays import I64
from fastsearch.support.texts import Texts

UNSAID = -1
_CODES = {name: code for code, name in enumerate((None, *DIRECTIONS), UNSAID)}


@dataclass(frozen=True, eq=False)
class KeyColumns:
    """An item for each entry. The `irregular` puzzles have keys that columns cannot hold, and no items."""

    puzzle: I64
    words: Texts
    row: I64
    column: I64
    direction: I64
    end_row: I64
    end_column: I64
    irregular: I64

    def slice(self, start: int, stop: int) -> KeyColumns:
        low, high = np.searchsorted(self.puzzle, (start, stop))
        row, column, direction, end_row, end_column = (
            part[low:high] for part in (self.row, self.column, self.direction, self.end_row, self.end_column)
        )
        irregular = self.irregular[(start <= self.irregular) & (self.irregular < stop)] - start
        words = self.words.slice(low, high)
        return KeyColumns(self.puzzle[low:high] - start, words, row, column, direction, end_row, end_column, irregular)


_Place = Annotated[int, msgspec.Meta(ge=0, lt=1 << 31)]


class _Entry(msgspec.Struct, gc=False, forbid_unknown_fields=True):
    """An entry as `generate` and `solve` write it."""

    word: str
    row: _Place
    column: _Place
    end_row: _Place = UNSAID
    end_column: _Place = UNSAID
    direction: Literal["E", "W", "S", "N", "SE", "NW", "SW", "NE"] | None = None


_decode = msgspec.json.Decoder(list[_Entry] | None).decode


def key_columns(keys: Sequence[list[KeyEntry] | None]) -> KeyColumns:
    regular = [_regular(keys, puzzle) for puzzle in range(len(keys))]
    entries = list(chain.from_iterable(filter(None, regular)))
    row, column, end_row, end_column = (
        np.fromiter(map(attrgetter(name), entries), np.int64, len(entries))
        for name in ("row", "column", "end_row", "end_column")
    )
    direction = np.fromiter(map(_CODES.__getitem__, map(attrgetter("direction"), entries)), np.int64)
    puzzles = np.repeat(np.arange(len(keys)), [len(key or ()) for key in regular])
    irregular = np.flatnonzero([key is None for key in regular])
    words = Texts.of(list(map(attrgetter("word"), entries)))
    return KeyColumns(puzzles, words, row, column, direction, end_row, end_column, irregular)


def _regular(keys: Sequence[list[KeyEntry] | None], puzzle: int) -> list[_Entry] | None:
    """A puzzle's entries, or None if one of them says more than columns can hold."""
    if texts := unread_texts(keys):
        try:
            entries: list[_Entry] = _decode(texts[puzzle]) or []
        except (ValueError, RecursionError):
            pass
        else:
            return entries
    key = keys[puzzle] or []
    is_regular = all(map(_is_regular, key)) and not (isinstance(key, Key) and key.unread)
    return list(map(_entry_of, key)) if is_regular else None


def _is_regular(entry: KeyEntry) -> bool:
    places = entry.row | entry.column | (entry.end_row or 0) | (entry.end_column or 0)
    return entry.path is None and entry.direction in _CODES and 0 <= places < 1 << 31


def _entry_of(entry: KeyEntry) -> _Entry:
    end_row = UNSAID if entry.end_row is None else entry.end_row
    end_column = UNSAID if entry.end_column is None else entry.end_column
    return _Entry(entry.word, entry.row, entry.column, end_row, end_column, cast(Any, entry.direction))
