"""Many puzzles as packed integers: what readers hand to engines."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from fastsearch.packed.meta import ListedMeta, Meta
from fastsearch.puzzle.cells import Grid, row_of
from fastsearch.puzzle.model import KeyEntry, Puzzle, checked_puzzle
from fastsearch.support import limits
from fastsearch.support.arrays import I32, I64, U8, Array, offsets_of
from fastsearch.support.texts import Numbered, Texts

HOLE = 0
_ASCII_CELLS = ("", *map(chr, range(1, 128)))


@dataclass(frozen=True, eq=False)
class WordLists:
    """Word lists as typed, end to end. List `i` is entries `starts[i]` to `starts[i + 1]`."""

    entries: Texts
    starts: I64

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
        starts = self.starts[start : stop + 1]
        return WordLists(self.entries.slice(starts[0], starts[-1]), starts - starts[0])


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
    wrap: str | None = None
    errors: dict[int, str] = field(default_factory=dict)
    titles: Sequence[str | None] | None = None
    keys: Sequence[list[KeyEntry] | None] | None = None
    meta: Meta | None = None

    @classmethod
    def of_array(cls, grids: U8, first_number: int = 1) -> Batch:
        count, rows, columns = grids.shape
        ids = Numbered("#", np.arange(first_number, first_number + count))
        cells = np.ascontiguousarray(grids).reshape(-1)
        return cls(cells, np.full(count, rows, np.int32), np.full(count, columns, np.int32), ids, ids)

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def starts(self) -> I64:
        return offsets_of(self.rows * self.columns)

    @cached_property
    def runs(self) -> I64:
        """The first puzzle of each run of one shape, and the number of puzzles."""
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
            self.wrap,
            {index - start: self.errors[index] for index in range(start, stop) if index in self.errors},
            self.titles and self.titles[start:stop],
            self.keys and self.keys[start:stop],
            self.meta and self.meta.slice(start, stop),
        )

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
        puzzle.id, puzzle.wrap = self.ids[index], self.wrap
        puzzle.title = self.titles[index] if self.titles else None
        puzzle.key = self.keys[index] if self.keys else None
        puzzle.meta = self.meta.of(index) if self.meta else {}
        if self.words:
            puzzle.words = self.words.slice(index, index + 1).entries.tolist() or None
        return puzzle


def array_batches(grids: U8) -> Iterator[Batch]:
    """The batches of an array of shape (grids, rows, columns). They share its memory."""
    size = max(1, grids.shape[1] * grids.shape[2])
    together = min(limits.BATCH_PUZZLES, max(1, limits.BATCH_CELLS // size))
    for start in range(0, len(grids), together):
        yield Batch.of_array(grids[start : start + together], start + 1)


class _Codes(dict[str, str]):
    """Each cell's code, as a character so that a grid's codes can be joined."""

    def __init__(self) -> None:
        super().__init__((text, chr(code)) for code, text in enumerate(_ASCII_CELLS))

    def __missing__(self, cell: str) -> str:
        self[cell] = chr(len(self))
        return self[cell]


def _pack(puzzles: Sequence[Puzzle], first_number: int) -> Iterator[Batch]:
    rows = [row for puzzle in puzzles for row in puzzle.grid]
    codes = _Codes()
    packed = "".join(
        row if isinstance(row, str) and row.isascii() else "".join(map(codes.__getitem__, row)) for row in rows
    )
    ids = [f"#{number}" if p.id is None else p.id for number, p in enumerate(puzzles, first_number)]
    locations = [puzzle._location or id for puzzle, id in zip(puzzles, ids, strict=True)]
    if len(codes) > limits.DISTINCT_CELLS:
        if len(puzzles) == 1:
            error = f"{locations[0]}: the grid is past the limit of {limits.DISTINCT_CELLS:,} different cells"
            failed = checked_puzzle((), error=error)
            failed.id = ids[0]
            yield from _pack([failed], first_number)
        else:
            half = len(puzzles) // 2
            yield from _pack(puzzles[:half], first_number)
            yield from _pack(puzzles[half:], first_number + half)
        return
    cells: Array
    if len(codes) <= 256:
        cells = np.frombuffer(packed.encode("latin-1"), np.uint8)
    else:
        cells = np.frombuffer(packed.encode("utf-16-le", "surrogatepass"), "<u2")
    has_words = any(puzzle.words for puzzle in puzzles)
    yield Batch(
        cells,
        np.array([puzzle.rows for puzzle in puzzles], np.int32),
        np.array([puzzle.columns for puzzle in puzzles], np.int32),
        ids,
        locations,
        list(codes)[128:],
        WordLists.of([puzzle.words or () for puzzle in puzzles]) if has_words else None,
        puzzles[0].wrap,
        {index: puzzle.error for index, puzzle in enumerate(puzzles) if puzzle.error},
        [puzzle.title for puzzle in puzzles],
        [puzzle.key for puzzle in puzzles],
        ListedMeta([puzzle.meta for puzzle in puzzles]) if any(puzzle.meta for puzzle in puzzles) else None,
    )


def batched(items: Iterable[Puzzle | Batch], most_puzzles: int = limits.BATCH_PUZZLES) -> Iterator[Batch]:
    """Pack neighbouring puzzles into batches, in order. Ready batches pass through."""
    waiting: list[Puzzle] = []
    weight = number = 0

    def flush() -> Iterator[Batch]:
        nonlocal waiting, weight, number
        if waiting:
            yield from _pack(waiting, number + 1)
        number, waiting, weight = number + len(waiting), [], 0

    for item in items:
        if isinstance(item, Batch):
            yield from flush()
            yield item
            continue
        size = item.rows * item.columns + 8 * len(item.words or ())
        alone = max(item.rows, item.columns) > limits.BATCH_SIDE or size > limits.BATCH_CELLS
        if waiting and (alone or item.wrap != waiting[0].wrap):
            yield from flush()
        waiting.append(item)
        weight += size
        if alone or weight >= limits.BATCH_CELLS or len(waiting) >= most_puzzles:
            yield from flush()
    yield from flush()
