"""Many puzzles as packed integers: what readers hand to engines."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby, pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from fastsearch.packed.meta import JoinedMeta, ListedMeta, Meta
from fastsearch.puzzle.cells import Grid, Row, row_of
from fastsearch.puzzle.geometry import WRAPS
from fastsearch.puzzle.model import KeyEntry, Puzzle, checked_puzzle
from fastsearch.support import limits
from fastsearch.support.arrays import I32, I64, U8, Array, gathered, offsets_of, ranges
from fastsearch.support.caching import cached
from fastsearch.support.sequences import chained, taken
from fastsearch.support.startup import frozen
from fastsearch.support.texts import Numbered, Texts, code_points

if TYPE_CHECKING:
    from fastsearch.puzzle.scan import Scan

HOLE = 0
# What the codes of `Batch.wraps` stand for. A puzzle with None wraps as the job says.
OWN_WRAPS = (None, *WRAPS)
# A search costs about as much to start as this many puzzles, so smaller batches are joined to their neighbours.
_FEW_PUZZLES = 128
TOO_MANY_KINDS = f"the grid is past the limit of {limits.DISTINCT_CELLS:,} different cells"
_ASCII_CELLS = ("", *map(chr, range(1, 128)))
# From so many cells on, numpy is quicker than a loop.
_LONG_ROW = 500
_ASCII_CODES = {text: chr(code) for code, text in enumerate(_ASCII_CELLS)}


@frozen
class WordLists:
    """Word lists as typed, end to end. List `i` is entries `starts[i]` to `starts[i + 1]`.

    If `shared`, there is one list, and it serves every puzzle of its batch.
    """

    entries: Texts
    starts: I64
    shared: bool = False

    @classmethod
    def for_all(cls, words: Sequence[str]) -> WordLists:
        return cls(Texts.of(words), np.array([0, len(words)]), shared=True)

    @classmethod
    def of(cls, lists: Sequence[Sequence[str]]) -> WordLists:
        sizes = np.fromiter(map(len, lists), np.int64, len(lists))
        starts = offsets_of(sizes)
        # Joining list by list touches each string while it is in the cache.
        entries = Texts.terminated(
            "\0".join([*map("\0".join, filter(None, lists)), ""]).encode("utf-8", "backslashreplace")
        )
        if len(entries) != starts[-1]:
            entries = Texts.of(list(chain.from_iterable(lists)))
        return cls(entries, starts)

    def slice(self, start: int, stop: int) -> WordLists:
        if self.shared:
            return self
        starts = self.starts[start : stop + 1]
        return WordLists(self.entries.slice(starts[0], starts[-1]), starts - starts[0])

    def take(self, chosen: I64) -> WordLists:
        if self.shared:
            return self
        sizes = self.starts[chosen + 1] - self.starts[chosen]
        return WordLists(self.entries.take(ranges(self.starts[chosen], sizes)), offsets_of(sizes))


@dataclass(eq=False)
class Batch:
    """Grids end to end, row by row. A code below 128 is that ASCII character; code 128 + i is `extra[i]`.

    A puzzle in `errors` has no cells.
    """

    cells: Array
    rows: I32
    columns: I32
    ids: Sequence[str]
    locations: Sequence[str]
    extra: Sequence[str] = ()
    words: WordLists | None = None
    wraps: U8 | None = None
    errors: dict[int, str] = field(default_factory=dict)
    titles: Sequence[str | None] | None = None
    keys: Sequence[list[KeyEntry] | None] | None = None
    meta: Meta | None = None
    scans: Sequence[Scan | None] | None = None
    # Of the few puzzles that have any: the lines that touch the list and were left out, though they might be entries.
    unread: dict[int, tuple[str, ...]] = field(default_factory=dict)
    # Of puzzles that were JSON records: each one's `readers.records.original.Original`.
    originals: Sequence[Any] | None = None

    @classmethod
    def of_array(cls, grids: U8, first_number: int = 1) -> Batch:
        count, rows, columns = grids.shape
        ids = Numbered("#", np.arange(first_number, first_number + count))
        cells = np.ascontiguousarray(grids).reshape(-1)
        return cls(cells, np.full(count, rows, np.int32), np.full(count, columns, np.int32), ids, ids)

    def __len__(self) -> int:
        return len(self.rows)

    @cached
    def starts(self) -> I64:
        return offsets_of(self.rows * self.columns)

    @cached
    def runs(self) -> I64:
        """The first puzzle of each run of one shape, and the number of puzzles."""
        if len(self) == 1:
            return np.arange(2)
        changes = (self.rows[1:] != self.rows[:-1]) | (self.columns[1:] != self.columns[:-1])
        return np.concatenate(([0], np.flatnonzero(changes) + 1, [len(self)]))

    @property
    def cell_texts(self) -> tuple[str, ...]:
        """The text of each code."""
        return (*_ASCII_CELLS, *self.extra)

    def slice(self, start: int, stop: int) -> Batch:
        return Batch(
            self.cells[self.starts[start] : self.starts[stop]],
            self.rows[start:stop],
            self.columns[start:stop],
            self.ids[start:stop],
            self.locations[start:stop],
            self.extra,
            self.words and self.words.slice(start, stop),
            None if self.wraps is None else self.wraps[start:stop],
            {index - start: self.errors[index] for index in range(start, stop) if index in self.errors},
            self.titles and self.titles[start:stop],
            self.keys and self.keys[start:stop],
            self.meta and self.meta.slice(start, stop),
            self.scans and self.scans[start:stop],
            {index - start: lines for index, lines in self.unread.items() if start <= index < stop},
            self.originals and self.originals[start:stop],
        )

    def take(self, chosen: I64) -> Batch:
        """These puzzles, in this order."""
        places = chosen.tolist()

        def sparse(items: dict[int, Any]) -> dict[int, Any]:
            return items and {index: items[place] for index, place in enumerate(places) if place in items}

        return Batch(
            gathered(self.cells, self.starts[chosen], self.starts[chosen + 1]),
            self.rows[chosen],
            self.columns[chosen],
            list(taken(self.ids, places)),
            taken(self.locations, places),
            self.extra,
            self.words and self.words.take(chosen),
            None if self.wraps is None else self.wraps[chosen],
            sparse(self.errors),
            self.titles and taken(self.titles, places),
            self.keys and taken(self.keys, places),
            self.meta and self.meta.take(places),
            self.scans and taken(self.scans, places),
            sparse(self.unread),
            self.originals and taken(self.originals, places),
        )

    def wrap_of(self, index: int) -> str | None:
        return None if self.wraps is None else OWN_WRAPS[self.wraps[index]]

    def by_wrap(self, usual: str) -> Iterator[tuple[str, Batch]]:
        """For each way of wrapping in use, the batch with only the cells of the puzzles that wrap so."""
        if self.wraps is None:
            yield usual, self
            return
        codes = np.where(self.wraps, self.wraps, OWN_WRAPS.index(usual))
        for code, wrap in enumerate(WRAPS, 1):
            if (chosen := codes == code).all():
                yield wrap, self
            elif chosen.any():
                yield wrap, self.with_cells_of(chosen)

    def with_cells_of(self, chosen: Array) -> Batch:
        """The puzzles that the mask leaves out stay, with no cells."""
        cells = self.cells[np.repeat(chosen, self.rows * self.columns)]
        return replace(self, cells=cells, rows=self.rows * chosen, columns=self.columns * chosen)

    def grid(self, index: int) -> Grid:
        codes = self.cells[self.starts[index] : self.starts[index + 1]]
        if not len(codes):
            return ()
        edges = pairwise(range(0, len(codes) + 1, self.columns[index]))
        if not self.extra and HOLE not in codes:
            text = codes.tobytes().decode("ascii")
            return tuple(text[start:stop] for start, stop in edges)
        texts = self.cell_texts
        return tuple(row_of([texts[code] for code in codes[start:stop].tolist()]) for start, stop in edges)

    def puzzle(self, index: int) -> Puzzle:
        puzzle = checked_puzzle(self.grid(index), self.locations[index], error=self.errors.get(index))
        puzzle.id, puzzle.wrap = self.ids[index], self.wrap_of(index)
        puzzle.title = self.titles[index] if self.titles else None
        puzzle.key = self.keys[index] if self.keys else None
        puzzle.meta = self.meta.of(index) if self.meta else {}
        puzzle._scan = self.scans[index] if self.scans else None
        puzzle._unread = self.unread.get(index, ())
        if self.words:
            puzzle.words = self.words.slice(index, index + 1).entries.tolist() or None
        return puzzle


def wrap_codes(wraps: Sequence[str | None]) -> U8 | None:
    return np.fromiter(map(OWN_WRAPS.index, wraps), np.uint8, len(wraps)) if any(wraps) else None


def array_batches(grids: U8) -> Iterator[Batch]:
    """The batches of an array of shape (grids, rows, columns). They share its memory."""
    size = max(1, grids.shape[1] * grids.shape[2])
    together = min(limits.BATCH_PUZZLES, max(1, limits.ARRAY_BATCH_CELLS // size))
    for start in range(0, len(grids), together):
        yield Batch.of_array(grids[start : start + together], start + 1)


class _Codes(dict[str, str]):
    """Each cell's code, as a character so that a grid's codes can be joined."""

    def __init__(self) -> None:
        super().__init__(_ASCII_CODES)

    def __missing__(self, cell: str) -> str:
        self[cell] = chr(len(self))
        return self[cell]

    def of_row(self, row: Row) -> str:
        if not isinstance(row, str) or len(row) < _LONG_ROW:
            return "".join(map(self.__getitem__, row))
        points = code_points(row)
        for point in np.unique(points[self._by_point[points] == 0]).tolist():
            self._by_point[point] = ord(self[chr(point)])
        return self._by_point[points].tobytes().decode("utf-32-le", "surrogatepass")

    @cached
    def _by_point(self) -> Array:
        return np.zeros(sys.maxunicode + 1, "<u4")


def packed_grids(grids: Sequence[Grid]) -> Batch | None:
    """A batch of bare grids, without ids and locations. None if their cells are of too many kinds."""
    codes = _Codes()
    packed = "".join(
        row if isinstance(row, str) and row.isascii() else codes.of_row(row) for grid in grids for row in grid
    )
    if len(codes) > limits.DISTINCT_CELLS:
        return None
    encoding, kind = ("latin-1", "u1") if len(codes) <= 256 else ("utf-16-le", "<u2")
    cells = np.frombuffer(packed.encode(encoding, "surrogatepass"), kind)
    rows = np.array([len(grid) for grid in grids], np.int32)
    columns = np.array([len(grid[0]) if grid else 0 for grid in grids], np.int32)
    return Batch(cells, rows, columns, (), (), list(codes)[128:])


def _pack(puzzles: Sequence[Puzzle], first_number: int) -> Iterator[Batch]:
    ids = [f"#{number}" if p.id is None else p.id for number, p in enumerate(puzzles, first_number)]
    locations = [puzzle._location or id for puzzle, id in zip(puzzles, ids, strict=True)]
    if (grids := packed_grids([puzzle.grid for puzzle in puzzles])) is None:
        if len(puzzles) == 1:
            failed = checked_puzzle((), error=f"{locations[0]}: {TOO_MANY_KINDS}")
            failed.id = ids[0]
            yield from _pack([failed], first_number)
        else:
            half = len(puzzles) // 2
            yield from _pack(puzzles[:half], first_number)
            yield from _pack(puzzles[half:], first_number + half)
        return
    yield Batch(
        grids.cells,
        grids.rows,
        grids.columns,
        ids,
        locations,
        grids.extra,
        _lists_of(puzzles),
        wrap_codes([puzzle.wrap for puzzle in puzzles]),
        {index: puzzle.error for index, puzzle in enumerate(puzzles) if puzzle.error},
        [puzzle.title for puzzle in puzzles],
        [puzzle.key for puzzle in puzzles],
        ListedMeta([puzzle.meta for puzzle in puzzles]) if any(puzzle.meta for puzzle in puzzles) else None,
        [puzzle._scan for puzzle in puzzles] if any(puzzle._scan for puzzle in puzzles) else None,
        {index: puzzle._unread for index, puzzle in enumerate(puzzles) if puzzle._unread},
    )


def _lists_of(puzzles: Sequence[Puzzle]) -> WordLists | None:
    first = puzzles[0].words
    if first and len(puzzles) > 1 and all(puzzle.words is first for puzzle in puzzles):
        return WordLists.for_all(first)
    return WordLists.of([p.words or () for p in puzzles]) if any(puzzle.words for puzzle in puzzles) else None


def joined(batches: list[Batch]) -> list[Batch]:
    """The batches as one, unless their cells are of too many kinds."""
    extra = list(dict.fromkeys(chain.from_iterable(batch.extra for batch in batches)))
    if len(batches) < 2 or len(extra) + 128 > limits.DISTINCT_CELLS:
        return batches
    code_of = {text: code for code, text in enumerate(extra, 128)}
    kind = np.uint8 if len(extra) <= 128 else np.uint16
    cells = [np.array([*range(128), *map(code_of.get, b.extra)], kind)[b.cells] if extra else b.cells for b in batches]
    firsts = offsets_of(np.array(list(map(len, batches)))).tolist()
    wraps = np.concatenate([np.zeros(len(b), np.uint8) if b.wraps is None else b.wraps for b in batches])

    def lazily(name: str) -> Any:
        if not any(getattr(batch, name) for batch in batches):
            return None
        return chained([getattr(batch, name) or [None] * len(batch) for batch in batches])

    return [
        Batch(
            np.concatenate(cells),
            np.concatenate([batch.rows for batch in batches]),
            np.concatenate([batch.columns for batch in batches]),
            list(chain.from_iterable(batch.ids for batch in batches)),
            lazily("locations"),
            extra,
            _joined_lists(batches),
            wraps if wraps.any() else None,
            {at + index: error for at, b in zip(firsts, batches, strict=False) for index, error in b.errors.items()},
            lazily("titles"),
            lazily("keys"),
            JoinedMeta([(b.meta, len(b)) for b in batches]) if any(batch.meta for batch in batches) else None,
            lazily("scans"),
            {at + index: lines for at, b in zip(firsts, batches, strict=False) for index, lines in b.unread.items()},
            lazily("originals"),
        )
    ]


def _joined_lists(batches: list[Batch]) -> WordLists | None:
    if not any(batch.words for batch in batches):
        return None
    lists: list[WordLists] = []
    for batch in batches:
        own = batch.words or WordLists.of([()] * len(batch))
        lists += [own] * (len(batch) if own.shared else 1)
    lengths = np.concatenate([np.diff(own.entries.offsets) for own in lists])
    entries = Texts(b"".join(own.entries.data for own in lists), offsets_of(lengths))
    return WordLists(entries, offsets_of(np.concatenate([np.diff(own.starts) for own in lists])))


def batched(
    items: Iterable[Puzzle | Batch], most_puzzles: int = limits.BATCH_PUZZLES, before: int = 0
) -> Iterator[Batch]:
    """Pack neighbouring puzzles and small batches into batches, in order. Larger batches pass through."""
    waiting: list[Puzzle | Batch] = []
    count, cells, words, number = 0, 0, 0, before
    # While every waiting puzzle has the very same list, it is held once and weighs nothing.
    shared: object = None

    def flush() -> Iterator[Batch]:
        nonlocal waiting, count, cells, words, number
        pieces: list[Batch] = []
        for is_packed, group in groupby(waiting, lambda item: isinstance(item, Batch)):
            run: list[Any] = list(group)
            pieces += run if is_packed else _pack(run, number + 1)
            number += 0 if is_packed else len(run)
        waiting, count, cells, words = [], 0, 0, 0
        yield from joined(pieces)

    for item in items:
        if isinstance(item, Batch):
            own, size, listed = None, len(item.cells), 8 * len(item.words.entries) if item.words else 0
            side, added = max(item.rows.max(initial=0), item.columns.max(initial=0)), len(item)
            alone = added >= _FEW_PUZZLES or bool(item.words and item.words.shared)
        else:
            own, size, listed = item.words, item.rows * item.columns, 8 * len(item.words or ())
            side, added, alone = max(item.rows, item.columns), 1, False
        alone = alone or side > limits.BATCH_SIDE or size > limits.BATCH_CELLS
        shares = own is not None and own is shared
        is_full = count + added > most_puzzles or cells + size + (0 if shares else words + listed) > limits.BATCH_CELLS
        if waiting and (alone or is_full):
            yield from flush()
        shared = own if shares or not waiting else None
        waiting.append(item)
        count, cells, words = count + added, cells + size, words + listed
        if alone or count >= most_puzzles:
            yield from flush()
    yield from flush()
