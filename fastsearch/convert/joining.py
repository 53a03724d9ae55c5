"""Grids and word lists as one text each, without a Python object for any row or word."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fastsearch.kernels import kernel
from fastsearch.kernels.bits import at, wide
from fastsearch.kernels.writing import PaddedTexts, put_byte, put_text
from fastsearch.packed.batch import Batch, WordLists
from fastsearch.puzzle.alphabet import may_combine
from fastsearch.reports.buffers import SLACK, longest, padded
from fastsearch.support.arrays import I32, U8, OutU8
from fastsearch.support.texts import Texts

_ITEM_SECONDS = 2e-6
# Up to this size, room for the longest item in every place costs less than counting.
_SHORT_ITEM = 16


class Marks(NamedTuple):
    opening: str
    between_items: str
    between_rows: str
    closing: str


_OPENING, _BETWEEN_ITEMS, _BETWEEN_ROWS, _CLOSING = range(len(Marks._fields))
_MARKS = len(Marks._fields)


class GridStyle(NamedTuple):
    """A grid of single letters is packed. In any other, each cell is set apart."""

    packed: Marks
    separated: Marks
    escape: Callable[[str], str]


def packs(cell: str) -> bool:
    """Whether it is read back as one cell from among its neighbours, in any layout."""
    return len(cell) == 1 and cell.isalpha() and not may_combine(cell)


def grid_texts(batch: Batch, style: GridStyle) -> list[bytes]:
    cells, apart = _cell_table(batch.cell_texts, style.escape)
    return _joined(
        batch.cells.astype(np.int32), batch.rows, batch.columns, cells, apart, style.packed + style.separated
    )


@lru_cache(1)
def _cell_table(texts: tuple[str, ...], escape: Callable[[str], str]) -> tuple[PaddedTexts, U8]:
    return padded(Texts.of(list(map(escape, texts)))), np.array([not packs(text) for text in texts], np.uint8)


def list_texts(
    lists: WordLists | None, puzzles: int, escape: Callable[[Texts], PaddedTexts], marks: Marks
) -> list[bytes]:
    """Empty for a puzzle without words."""
    if lists is None:
        return [b""] * puzzles
    sizes, entries = np.diff(lists.starts).astype(np.int32), np.arange(len(lists.entries), dtype=np.int32)
    texts = _joined(entries, np.sign(sizes), sizes, escape(lists.entries), np.empty(0, np.uint8), marks)
    return texts * puzzles if lists.shared else texts


def _joined(codes: I32, rows: I32, columns: I32, items: PaddedTexts, apart: U8, marks: tuple[str, ...]) -> list[bytes]:
    most, mark = longest(items.offsets), max(map(len, marks))
    size = len(codes) * most if most <= _SHORT_ITEM else int(np.diff(items.offsets)[codes].sum())
    out = np.empty(size + mark * len(codes) + (2 * mark + 1) * len(rows) + len(SLACK), np.uint8)
    join = _join.chosen(len(codes) * _ITEM_SECONDS)
    return out[: join(codes, rows, columns, items, apart, padded(Texts.of(marks)), out) - 1].tobytes().split(b"\0")


@kernel
def _join(codes: I32, rows: I32, columns: I32, items: PaddedTexts, apart: U8, marks: PaddedTexts, out: OutU8) -> int:
    """A zero ends each text. One that has an item in `apart` takes the second set of marks."""
    start = end = 0
    for text in range(len(rows)):
        height, width, style = wide(rows[text]), wide(columns[text]), 0
        for index in range(start, start + height * width if len(apart) else start):
            style |= apart[at(wide(codes[at(index)]))]
        style *= _MARKS
        has_gaps = marks.offsets[at(style + _BETWEEN_ITEMS + 1)] - marks.offsets[at(style + _BETWEEN_ITEMS)] > 1
        for row in range(height):
            end = put_text(out, end, marks, style + (_BETWEEN_ROWS if row else _OPENING))
            for column in range(width):
                if has_gaps and column:
                    end = put_text(out, end, marks, style + _BETWEEN_ITEMS)
                end = put_text(out, end, items, wide(codes[at(start + column)]))
            start += width
        end = put_byte(out, put_text(out, end, marks, style + _CLOSING) if height else end, 0)
    return end
