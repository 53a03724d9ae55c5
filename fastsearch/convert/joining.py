"""Joins cells into grids, words into lists, and those into puzzles, without a Python object for any of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fastsearch.kernels import kernel
from fastsearch.kernels.bits import at, wide
from fastsearch.kernels.writing import PaddedTexts, put_byte, put_text
from fastsearch.packed.batch import Batch, WordLists
from fastsearch.puzzle.alphabet import may_combine
from fastsearch.reports.buffers import SLACK, longest, padded
from fastsearch.support.arrays import I32, U8, Array, OutI64, OutU8, offsets_of
from fastsearch.support.texts import Texts

NOTHING = Texts.of([""])
_NONE_APART = np.empty(0, np.uint8)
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


def grid_texts(batch: Batch, style: GridStyle) -> Texts:
    cells, apart = _cell_table(batch.cell_texts, style.escape)
    return _joined(
        batch.cells.astype(np.int32), batch.rows, batch.columns, cells, apart, style.packed + style.separated
    )


@lru_cache(1)
def _cell_table(texts: tuple[str, ...], escape: Callable[[str], str]) -> tuple[PaddedTexts, U8]:
    return padded(Texts.of(list(map(escape, texts)))), np.array([not packs(text) for text in texts], np.uint8)


def list_texts(lists: WordLists | None, escape: Callable[[Texts], PaddedTexts], marks: Marks) -> Texts:
    """A text for each list, which is empty if the list is."""
    if lists is None:
        return NOTHING
    sizes, entries = np.diff(lists.starts).astype(np.int32), np.arange(len(lists.entries), dtype=np.int32)
    return _joined(entries, np.sign(sizes), sizes, escape(lists.entries), _NONE_APART, marks)


def assembled(pieces: Sequence[Texts], puzzles: Array) -> memoryview:
    """Each of these puzzles' pieces in turn. Where there is one text, it serves every puzzle."""
    firsts = offsets_of(np.array(list(map(len, pieces))))
    codes = np.stack([first + puzzles % len(texts) for first, texts in zip(firsts, pieces, strict=False)], axis=1)
    offsets = offsets_of(np.concatenate([np.diff(texts.offsets) for texts in pieces]))
    items = PaddedTexts(np.frombuffer(b"".join([*(texts.data for texts in pieces), SLACK]), np.uint8), offsets)
    shape = np.array([[1], [codes.size]], np.int32)
    whole = _joined(codes.astype(np.int32).ravel(), shape[0], shape[1], items, _NONE_APART, Marks("", "", "", ""))
    return memoryview(whole.data)[:-1]


def _joined(codes: I32, rows: I32, columns: I32, items: PaddedTexts, apart: U8, marks: tuple[str, ...]) -> Texts:
    table, most = padded(Texts.of(marks)), longest(items.offsets)
    size = len(codes) * most if most <= _SHORT_ITEM else int(np.diff(items.offsets)[codes].sum())
    out = np.empty(size + longest(table.offsets) * (len(codes) + 2 * len(rows)) + len(SLACK), np.uint8)
    offsets = np.zeros(len(rows) + 1, np.int64)
    _join.chosen(len(codes) * _ITEM_SECONDS)(_Grids(codes, rows, columns), items, apart, table, out, offsets)
    return Texts(out[: offsets[-1]].tobytes(), offsets)


class _Grids(NamedTuple):
    """Items by their numbers. A list is a grid of one row."""

    codes: I32
    rows: I32
    columns: I32


@kernel
def _join(grids: _Grids, items: PaddedTexts, apart: U8, marks: PaddedTexts, out: OutU8, offsets: OutI64) -> None:
    """A grid that has an item in `apart` takes the second set of marks."""
    codes, rows, columns = grids
    start = end = 0
    for grid in range(len(rows)):
        height, width, style = wide(rows[grid]), wide(columns[grid]), 0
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
        offsets[grid + 1] = end
