"""Occurrences as sortable integers, and the collector that engines put them in."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from fastsearch.kernels import helper
from fastsearch.packed.batch import Batch
from fastsearch.packed.lexicon import Lexicon
from fastsearch.support import limits
from fastsearch.support.arrays import I32, I64, Array, offsets_of, ranges, run_starts
from fastsearch.support.startup import frozen
from fastsearch.support.threads import sort_in_place

# What a report needs: only how many, also where, or also the cells of each bending word.
Detail: TypeAlias = Literal["count", "starts", "paths"]

COLUMN_SHIFT = 3


class HitLayout(NamedTuple):
    """A hit is puzzle, word, row, column and direction, from the high bits down: sorted hits are in report order."""

    row_shift: int
    word_shift: int
    puzzle_shift: int

    @classmethod
    def of(cls, batch: Batch, lexicon: Lexicon) -> HitLayout:
        row_shift = COLUMN_SHIFT + int(batch.columns.max()).bit_length()
        word_shift = row_shift + int(batch.rows.max()).bit_length()
        return cls(row_shift, word_shift, word_shift + lexicon.most_entries.bit_length())

    @property
    def shifts(self) -> I64:
        return np.array(self, np.int64)

    def pack(self, puzzle: Any, word: Any, row: Any, column: Any, direction: Any) -> Any:
        place = row << self.row_shift | column << COLUMN_SHIFT | direction
        return puzzle << self.puzzle_shift | word << self.word_shift | place

    def puzzle(self, hits: I64) -> I32:
        return _field(hits, self.puzzle_shift, 64)

    def word(self, hits: I64) -> I32:
        return _field(hits, self.word_shift, self.puzzle_shift)

    def row(self, hits: I64) -> I32:
        return _field(hits, self.row_shift, self.word_shift)

    def column(self, hits: I64) -> I32:
        return _field(hits, COLUMN_SHIFT, self.row_shift)


# For kernels, which call no methods.
hit_of = helper(HitLayout.pack)


def _field(hits: I64, low: int, high: int) -> I32:
    values = np.empty(len(hits), np.int32)
    np.right_shift(hits, low, out=values, casting="unsafe")
    if high - low < 31:
        values &= (1 << high - low) - 1
    return values


@frozen
class Paths:
    """Paths end to end. A cell is its place in its grid, counted row by row."""

    cells: I32
    offsets: I64

    @classmethod
    def join(cls, parts: list[Paths]) -> Paths:
        cells = np.concatenate([np.empty(0, np.int32), *(part.cells for part in parts)])
        lengths = np.concatenate([np.empty(0, np.int64), *(np.diff(part.offsets) for part in parts)])
        return cls(cells, offsets_of(lengths))

    def take(self, chosen: Array) -> Paths:
        lengths = np.diff(self.offsets)[chosen]
        return Paths(self.cells[ranges(self.offsets[:-1][chosen], lengths)], offsets_of(lengths))

    def slice(self, start: int, stop: int) -> Paths:
        offsets = self.offsets[start : stop + 1]
        return Paths(self.cells[offsets[0] : offsets[-1]], offsets - offsets[0])


class TooManyHitsError(Exception):
    """The batch has more occurrences than may be held at once."""


class AllowanceSpentError(Exception):
    """The search is to go on in another way."""


@dataclass
class Allowance:
    """How much work that the size of a job did not foretell may be done. A negative amount adds to it."""

    left: float = math.inf

    def spend(self, amount: int) -> None:
        if self.left < 0 or self.left < amount:
            self.left = -1
            raise AllowanceSpentError
        self.left -= amount


class Collector:
    """Takes hits in any order, from any thread, and keeps no more than the report needs."""

    def __init__(self, batch: Batch, lexicon: Lexicon, detail: Detail) -> None:
        rules = lexicon.rules
        self.layout = HitLayout.of(batch, lexicon)
        self.wants_paths = detail == "paths" and rules.bends
        self.errors: dict[int, str] = {}
        self.counts = np.zeros(len(batch), np.int64)
        self.scores = np.zeros(len(batch), np.int64)
        # Engines that serve one puzzle at a time number it 0; this says which it is.
        self.first_puzzle = 0
        self.allowance = Allowance()
        self._lexicon = lexicon
        # A bending search reports only first occurrences by itself; a straight one reports all.
        self._thins = rules.first and not rules.bends
        self._keeps = detail != "count" or self._thins
        self._most = limits.OCCURRENCES if len(batch) == 1 else limits.BATCH_OCCURRENCES
        self._hits = np.empty(0, np.int64)
        self._size = self._weight = 0
        self._thin_at = 1 << 20
        self._paths: list[Paths] = []
        self._lock = threading.Lock()

    def add(self, hits: I64, paths: Paths | None = None) -> None:
        """The arrays are copied, so an engine may use them again."""
        if self.first_puzzle:
            hits = hits + (self.first_puzzle << self.layout.puzzle_shift)
        with self._lock:
            if not self._keeps:
                self._tally(hits)
                return
            if self.wants_paths and paths:
                self._paths.append(Paths(paths.cells.copy(), paths.offsets.copy()))
                self._weight += len(paths.cells)
            size = self._size + len(hits)
            if size + self._weight > self._most and not (self._thins and len(self.counts) == 1):
                raise TooManyHitsError
            if size > len(self._hits):
                self._hits.resize(size + size // 4 * bool(self._size), refcheck=False)
            self._hits[self._size : size] = hits
            self._size = size
            if self._thins and size > self._thin_at:
                self._sort()
                self._thin_at = max(self._thin_at, 2 * self._size)

    def undoer(self) -> Callable[[], None]:
        """A call that drops the straight hits added from now on. Under --first they stay, since repeats do no harm."""
        size, counts = self._size, self.counts.copy()

        def undo() -> None:
            self._size, self.counts = self._size if self._thins else size, counts

        return undo

    def fail(self, puzzle: int, cause: str) -> None:
        self.errors[self.first_puzzle + puzzle] = cause

    def finish(self, jobs: int) -> tuple[I64, Paths | None]:
        """The hits in report order, and their paths. Completes `counts` and `scores`."""
        paths = None
        if self.wants_paths:
            order = np.argsort(self._hits[: self._size])
            hits, paths = self._hits[order], Paths.join(self._paths).take(order)
        else:
            self._sort(jobs)
            hits = self._hits[: self._size]
        if self.errors:
            sound = ~np.isin(self.layout.puzzle(hits), list(self.errors))
            hits, paths = hits[sound], paths and paths.take(sound)
        if self._keeps:
            if len(hits) < 8 * len(self.counts) + 1000:
                self.counts = np.bincount(hits >> self.layout.puzzle_shift, minlength=len(self.counts))
            else:
                edges = np.searchsorted(hits, np.arange(len(self.counts)) << self.layout.puzzle_shift)
                self.counts = np.diff(edges, append=len(hits))
            self._score(hits)
        if self.errors:
            self.counts[list(self.errors)] = 0
        return hits, paths

    def _sort(self, jobs: int = 1) -> None:
        hits = self._hits[: self._size]
        sort_in_place(hits, jobs) if jobs > 1 else hits.sort()
        if self._thins:
            firsts = hits[run_starts(hits >> self.layout.word_shift)]
            self._size = len(firsts)
            self._hits[: self._size] = firsts

    def _tally(self, hits: I64) -> None:
        self.counts += np.bincount(hits >> self.layout.puzzle_shift, minlength=len(self.counts))
        self._score(hits)

    def _score(self, hits: I64) -> None:
        if self._lexicon.rules.boggle:
            puzzle = hits >> self.layout.puzzle_shift
            points = self._lexicon.boggle_points.take(self._lexicon.entry(puzzle, self.layout.word(hits)))
            self.scores += np.bincount(puzzle, points, len(self.counts)).astype(np.int64)
