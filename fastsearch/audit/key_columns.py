"""A batch's answer keys as integer columns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter
from typing import Any, cast

import numpy as np

from fastsearch.audit.placed import DIRECTION_NAMES
from fastsearch.puzzle.geometry import DIRECTIONS
from fastsearch.puzzle.model import KeyEntry
from fastsearch.readers.keys import UNSAID, Key, UsualEntry, unread_texts, usual_entries
from fastsearch.support.arrays import I64
from fastsearch.support.texts import Texts

_CODES = {name: code for code, name in enumerate((None, *DIRECTIONS), UNSAID)}


@dataclass(frozen=True, eq=False)
class KeyColumns:
    """An item for each entry. The `irregular` puzzles have keys that are empty, or that columns cannot hold.

    Their items give only the words, and a row off the grid.
    """

    puzzle: I64
    words: Texts
    row: I64
    column: I64
    direction: I64
    end_row: I64
    end_column: I64
    irregular: I64

    @property
    def keyed(self) -> I64:
        """The puzzles that have a key."""
        return np.flatnonzero(np.bincount(np.concatenate([self.puzzle, self.irregular])))

    def entries(self, chosen: I64) -> list[KeyEntry]:
        places = (part[chosen].tolist() for part in (self.row, self.column, self.end_row, self.end_column))
        directions = map(DIRECTION_NAMES.__getitem__, self.direction[chosen].tolist())
        return [entry.whole() for entry in map(UsualEntry, self.words.take(chosen).tolist(), *places, directions)]

    def slice(self, start: int, stop: int) -> KeyColumns:
        low, high = np.searchsorted(self.puzzle, (start, stop))
        row, column, direction, end_row, end_column = (
            part[low:high] for part in (self.row, self.column, self.direction, self.end_row, self.end_column)
        )
        irregular = self.irregular[(start <= self.irregular) & (self.irregular < stop)] - start
        words = self.words.slice(low, high)
        return KeyColumns(self.puzzle[low:high] - start, words, row, column, direction, end_row, end_column, irregular)


def key_columns(keys: Sequence[list[KeyEntry] | None]) -> KeyColumns:
    texts = unread_texts(keys)
    decoded: list[list[UsualEntry] | None] = [None] * len(keys) if texts is None else list(map(usual_entries, texts))
    irregular = []
    for puzzle in [puzzle for puzzle, entries in enumerate(decoded) if not entries]:
        key = None if texts is not None and texts[puzzle] == b"null" else keys[puzzle]
        if key and all(map(_is_regular, key)) and not (isinstance(key, Key) and key.unread):
            decoded[puzzle] = list(map(_entry_of, key))
        elif key is not None:
            decoded[puzzle] = [UsualEntry(entry.word, UNSAID, UNSAID) for entry in key]
            irregular.append(puzzle)
    entries = list(chain.from_iterable(filter(None, decoded)))
    row, column, end_row, end_column = (
        np.fromiter(map(attrgetter(name), entries), np.int64, len(entries))
        for name in ("row", "column", "end_row", "end_column")
    )
    direction = np.fromiter(map(_CODES.__getitem__, map(attrgetter("direction"), entries)), np.int64)
    puzzles = np.repeat(np.arange(len(keys)), [len(key or ()) for key in decoded])
    words = Texts.of(list(map(attrgetter("word"), entries)))
    return KeyColumns(puzzles, words, row, column, direction, end_row, end_column, np.array(irregular, np.int64))


def _is_regular(entry: KeyEntry) -> bool:
    places = entry.row | entry.column | (entry.end_row or 0) | (entry.end_column or 0)
    return entry.path is None and entry.direction in _CODES and 0 <= places < 1 << 31


def _entry_of(entry: KeyEntry) -> UsualEntry:
    end_row = UNSAID if entry.end_row is None else entry.end_row
    end_column = UNSAID if entry.end_column is None else entry.end_column
    return UsualEntry(entry.word, entry.row, entry.column, end_row, end_column, cast(Any, entry.direction))
