"""Finds the puzzles that repeat an earlier one's grid, turned or mirrored too, or its id.

Any worker can reduce a batch to fingerprints of eight bytes. One `Seen` then takes those of every batch, in order.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, wide
from fastsearch.packed.batch import Batch
from fastsearch.puzzle.alphabet import fold_cell
from fastsearch.puzzle.rules import DEFAULT_RULES, Rules
from fastsearch.support.arrays import I32, I64, U8, U16, Array, OutI64, run_starts
from fastsearch.support.texts import Numbered, Texts

# Sums and products keep their low bits alike in machine code and in Python.
_BITS = (1 << 63) - 1
_CELL_SECONDS, _BYTE_SECONDS = 2e-6, 3e-7


class Fingerprints(NamedTuple):
    """Of the `puzzles` of a batch that could be read. `grids` has a row for each, with a column for each version."""

    ids: Texts | Numbered
    puzzles: I64
    grids: I64
    of_ids: I64

    @classmethod
    def of(cls, versions: Sequence[Batch], rules: Rules) -> Fingerprints:
        """`versions` hold the same puzzles: as they were read and, perhaps, as they were mended."""
        batch = versions[0]
        puzzles = np.delete(np.arange(len(batch)), list(batch.errors))
        grids = np.stack([grid_fingerprints(version, rules)[puzzles] for version in versions], axis=1)
        ids, of_ids = Texts.of(list(batch.ids)), np.empty(len(batch), np.int64)
        _fingerprint_texts.chosen(len(ids.data) * _BYTE_SECONDS)(ids.array, ids.offsets, of_ids)
        return cls(batch.ids if isinstance(batch.ids, Numbered) else ids, puzzles, grids, of_ids[puzzles])


class Repeats(NamedTuple):
    """The puzzles of a batch that repeat a grid, each with the id of its first owner; and those that repeat an id."""

    grids: dict[int, str]
    ids: list[int]

    def slice(self, start: int, stop: int) -> Repeats:
        grids = {puzzle - start: of for puzzle, of in self.grids.items() if start <= puzzle < stop}
        return Repeats(grids, [puzzle - start for puzzle in self.ids if start <= puzzle < stop])


class Duplicates:
    """What a run remembers of its puzzles: their ids, and 16 bytes for each fingerprint."""

    def __init__(self) -> None:
        self._grids, self._of_ids = Seen(), Seen()
        self._ids: list[Texts | Numbered] = []
        self._starts = [0]

    def admit(self, prints: Fingerprints) -> Repeats:
        puzzles, versions = prints.puzzles, prints.grids.shape[1]
        numbers = self._starts[-1] + puzzles
        self._ids.append(prints.ids)
        self._starts.append(self._starts[-1] + len(prints.ids))
        firsts = self._grids.admit(prints.grids.ravel(), numbers.repeat(versions)).reshape(-1, versions).min(axis=1)
        repeats = firsts < numbers
        grids = dict(zip(puzzles[repeats].tolist(), map(self._id_of, firsts[repeats].tolist()), strict=True))
        return Repeats(grids, puzzles[self._of_ids.admit(prints.of_ids, numbers) < numbers].tolist())

    def _id_of(self, number: int) -> str:
        batch = bisect_right(self._starts, number) - 1
        return self._ids[batch][number - self._starts[batch]]


class Seen:
    """A map from fingerprints to their first owners, as sorted runs, each under half as long as the one before."""

    def __init__(self) -> None:
        self._runs: list[tuple[I64, I64]] = []

    def admit(self, prints: I64, owners: I64) -> I64:
        """Adds the fingerprints, whose owners are in rising order. Returns the first owner of each."""
        if not len(prints):
            return owners
        order = np.argsort(prints)
        opens = run_starts(prints[order])
        sought, firsts = prints[order[opens]], np.minimum.reduceat(owners[order], np.flatnonzero(opens))
        is_new = np.ones(len(sought), bool)
        for known, their_owners in self._runs:
            places = np.searchsorted(known, sought)
            met = known.take(places, mode="clip") == sought
            firsts[met], is_new[met] = their_owners[places[met]], False
        self._add(sought[is_new], firsts[is_new])
        found = np.empty_like(owners)
        found[order] = firsts[np.cumsum(opens) - 1]
        return found

    def _add(self, prints: Array, owners: Array) -> None:
        while self._runs and 2 * len(prints) >= len(self._runs[-1][0]):
            known, their_owners = self._runs.pop()
            prints, owners = np.concatenate([known, prints]), np.concatenate([their_owners, owners])
            # The stable sort merges two sorted runs in one pass.
            order = np.argsort(prints, kind="stable")
            prints, owners = prints[order], owners[order]
        if len(prints):
            self._runs.append((prints, owners))


def grid_fingerprints(batch: Batch, rules: Rules = DEFAULT_RULES) -> I64:
    """The same number for grids that fold alike in any of their eight positions."""
    values = _values(batch.cell_texts, rules)
    weights = _weights(1 << int(max(batch.rows.max(), batch.columns.max())).bit_length())
    prints, work = np.empty(len(batch), np.int64), _fingerprint.chosen(len(batch.cells) * _CELL_SECONDS)
    work(batch.cells.astype(np.uint16), batch.rows, batch.columns, values, weights, prints)
    return prints


@lru_cache(4)
def _values(cells: tuple[str, ...], rules: Rules) -> I64:
    return np.array([_value(fold_cell(cell, rules)) for cell in cells], np.int64)


def _value(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="backslashreplace"), digest_size=8).digest()) & _BITS


@lru_cache(4)
def _weights(count: int) -> I64:
    """An odd number for each place along a line, by SplitMix64. A longer run begins with the same ones."""
    mixed = np.arange(1, count + 1, dtype=np.uint64) * 0x9E3779B97F4A7C15
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ mixed >> shift) * factor
    weights: I64 = (mixed >> 1 | 1).view(np.int64)
    return weights


@helper
def _mixed(value: int) -> int:
    value &= _BITS
    value = (value ^ value >> 32) * 0x1E3779B97F4A7C15 & _BITS
    value = (value ^ value >> 29) * 0x3F58476D1CE4E5B9 & _BITS
    return value ^ value >> 32


@helper
def _four_ways(cells: U16, values: I64, weights: I64, lines: int, gap: int, length: int, stride: int) -> int:
    """The lines from the first or from the last, each read forwards or backwards. A sum has no order."""
    one = two = three = four = 0
    for line in range(lines):
        forwards = backwards = 0
        for place in range(length):
            value = values[at(wide(cells[at(line * gap + place * stride)]))]
            forwards += value * weights[at(place)]
            backwards += value * weights[at(length - 1 - place)]
        forwards, backwards = _mixed(forwards), _mixed(backwards)
        near, far = weights[at(line)], weights[at(lines - 1 - line)]
        one, two = one + forwards * near, two + forwards * far
        three, four = three + backwards * near, four + backwards * far
    return _mixed(one) + _mixed(two) + _mixed(three) + _mixed(four)


@kernel
def _fingerprint(cells: U16, rows: I32, columns: I32, values: I64, weights: I64, prints: OutI64) -> None:
    start = 0
    for puzzle in range(len(rows)):
        height, width = wide(rows[puzzle]), wide(columns[puzzle])
        grid = cells[start : start + height * width]
        by_rows = _four_ways(grid, values, weights, height, width, width, 1)
        prints[puzzle] = by_rows + _four_ways(grid, values, weights, width, 1, height, width) & _BITS
        start += height * width


@kernel
def _fingerprint_texts(data: U8, offsets: I64, prints: OutI64) -> None:
    """Python's own hash differs from one process to the next."""
    for text in range(len(prints)):
        value = 1
        for index in range(offsets[text], offsets[text + 1]):
            value = _mixed(value ^ wide(data[at(index)]))
        prints[text] = value
