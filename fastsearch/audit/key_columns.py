"""A batch's answer keys as integer columns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from fastsearch.arrays import I64
from fastsearch.errors import InputError
from fastsearch.geometry import DIRECTIONS
from fastsearch.model import KeyEntry
from fastsearch.texts import Texts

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
        return KeyColumns(
            self.puzzle[low:high] - start, words, row, column, direction, end_row, end_column, irregular
        )


def key_columns(keys: Sequence[list[KeyEntry] | None]) -> KeyColumns:
    regular, irregular = [], []
    for puzzle in range(len(keys)):
        try:
            key = keys[puzzle] or []
        except InputError:
            key = None
        if key is None or not all(map(_is_regular, key)):
            irregular.append(puzzle)
            key = []
        regular.append(key)
    entries = list(chain.from_iterable(regular))
    numbers = [
        (
            entry.row,
            entry.column,
            _CODES[entry.direction],
            UNSAID if entry.end_row is None else entry.end_row,
            UNSAID if entry.end_column is None else entry.end_column,
        )
        for entry in entries
    ]
    row, column, direction, end_row, end_column = np.array(numbers, np.int64).reshape(-1, 5).T
    puzzles = np.repeat(np.arange(len(keys)), list(map(len, regular)))
    words = Texts.of([entry.word for entry in entries])
    return KeyColumns(
        puzzles, words, row, column, direction, end_row, end_column, np.array(irregular, np.int64)
    )


def _is_regular(entry: KeyEntry) -> bool:
    places = entry.row | entry.column | (entry.end_row or 0) | (entry.end_column or 0)
    return entry.path is None and entry.direction in _CODES and 0 <= places < 1 << 31
