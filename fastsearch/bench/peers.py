"""Other libraries that match many patterns in one text, and the laying out of lines that makes strategies of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from fastsearch.bench.answers import DIRECTION_NAMES, Occurrence
from fastsearch.bench.rounds import clocked
from fastsearch.puzzle.geometry import DIRECTIONS
from fastsearch.puzzle.rules import Rules
from fastsearch.support.arrays import U8, Array
from fastsearch.support.errors import UsageError, import_extra

Scan: TypeAlias = Callable[[bytes], list[tuple[int, ...]]]

_GAP, _NONE = 0, -1


class Matcher(NamedTuple):
    build: Callable[[list[bytes]], Scan]
    # The places, in each hit, of its pattern's number and of the end of its bytes.
    pattern: int
    end: int


def _hyperscan(library: Any, patterns: list[bytes]) -> Scan:
    database = library.Database()
    database.compile(patterns, ids=list(range(len(patterns))), flags=0, literal=True)

    def scan(text: bytes) -> list[tuple[int, ...]]:
        hits: list[tuple[int, ...]] = []
        add = hits.append
        database.scan(text, match_event_handler=lambda pattern, start, end, flags, context: add((pattern, end)))
        return hits

    return scan


def _ahocorasick_rs(library: Any, patterns: list[bytes]) -> Scan:
    automaton = library.BytesAhoCorasick(patterns, implementation=library.Implementation.DFA)
    return lambda text: automaton.find_matches_as_indexes(text, overlapping=True)


def _daachorse(library: Any, patterns: list[bytes]) -> Scan:
    scan: Scan = library.DoubleArrayAhoCorasick(patterns).find_overlapping
    return scan


class Peer(NamedTuple):
    module: str
    build: Callable[[Any, list[bytes]], Scan]
    # Where a hit has its pattern, and where its end.
    fields: tuple[int, int]

    def matcher(self) -> Matcher:
        library = import_extra(self.module, "bench", f"the peer {self.module}")
        return Matcher(lambda patterns: self.build(library, patterns), *self.fields)


PEERS = {
    "hyperscan": Peer("hyperscan", _hyperscan, (0, 1)),
    "ahocorasick-rs": Peer("ahocorasick_rs", _ahocorasick_rs, (0, 2)),
    "daachorse": Peer("daachorse", _daachorse, (2, 1)),
}


def check_peer(name: str, rules: Rules) -> None:
    PEERS[name].matcher()
    if rules.bends or rules.wrap != "none" or rules.first or rules.wildcard:
        raise UsageError(f"the peer {name} finds every straight occurrence: no bending, wrapping, --first or wildcard")


class Lines(NamedTuple):
    """For each byte of one grid's text, its cell and its direction. A gap has the cell after the last."""

    cell: Array
    direction: Array


class LineSearch:
    """With `reverse`, of two opposite directions only one is scanned, for the words and for their reverses."""

    def __init__(
        self,
        matcher: Matcher,
        words: list[str],
        directions: Sequence[str] = DIRECTIONS,
        reverse: bool = True,
        on_scan: Callable[[float], object] = lambda seconds: None,
    ) -> None:
        codes = [DIRECTIONS.index(name) for name in directions]
        skipped = [code for code in codes if reverse and code % 2 and code - 1 in codes]
        self._scanned = tuple(code for code in codes if code not in skipped)
        self._is_read_back = np.isin(np.arange(len(DIRECTIONS)) ^ 1, skipped)
        self._matcher, self._on_scan, self._bytes = matcher, on_scan, _Bytes(words)
        spelled = [self._bytes.of(word) for word in words]
        reverses = [word[::-1] for word in spelled] if skipped else []
        numbers = {pattern: number for number, pattern in enumerate(dict.fromkeys(spelled + reverses))}
        # The words come first among the patterns. For each pattern, the word that it is backwards.
        self._backwards = np.full(len(numbers), _NONE)
        self._backwards[[numbers[pattern] for pattern in reverses]] = np.arange(len(reverses))
        self._words, self._lengths = len(words), np.fromiter(map(len, numbers), np.int64)
        self._shortest = min(map(len, spelled), default=1)
        self.scan: Scan = matcher.build(list(numbers)) if numbers else lambda text: []

    def __call__(self, grids: list[list[str]]) -> Iterator[Occurrence]:
        by_shape = defaultdict(list)
        for puzzle, grid in enumerate(grids):
            by_shape[len(grid), len(grid[0])].append(puzzle)
        return chain.from_iterable(self._search(grids, puzzles, shape) for shape, puzzles in by_shape.items())

    def _search(self, grids: list[list[str]], puzzles: list[int], shape: tuple[int, int]) -> Iterator[Occurrence]:
        cells = self._bytes.of("".join(chain.from_iterable(map(grids.__getitem__, puzzles))))
        text = self.text_of(np.frombuffer(cells, np.uint8).reshape(-1, *shape))
        hits, time = clocked(lambda: self.scan(text))
        self._on_scan(time.cpu)
        grid, word, row, column, direction = self.occurrences(hits, shape)
        columns = (np.take(puzzles, grid), word, row, column, DIRECTION_NAMES[direction])
        return zip(*(column.tolist() for column in columns), strict=True)

    def text_of(self, grids: U8) -> bytes:
        """The lines of an array of grids, with a gap after each."""
        count, rows, columns = grids.shape
        padded = np.full((count, rows * columns + 1), _GAP, np.uint8)
        padded[:, :-1] = grids.reshape(count, -1)
        return padded.take(_lines(rows, columns, self._scanned, self._shortest).cell, axis=1).tobytes()

    def occurrences(self, hits: list[tuple[int, ...]], shape: tuple[int, int]) -> tuple[Array, ...]:
        """Columns of grid, word, row, column and direction, for the hits in the text of grids of this shape."""
        lines = _lines(*shape, self._scanned, self._shortest)
        table = np.fromiter(chain.from_iterable(hits), np.int64).reshape(-1, len(hits[0]) if hits else 3)
        pattern = table[:, self._matcher.pattern]
        grid, last = np.divmod(table[:, self._matcher.end] - 1, len(lines.cell))
        first, direction = last + 1 - self._lengths[pattern], lines.direction[last]
        # Every direction meets a word of one letter, which has none.
        long = first < last
        ahead = (pattern < self._words) & (long | (direction == self._scanned[0]))
        back = (self._backwards[pattern] != _NONE) & long & self._is_read_back[direction]
        return (
            np.concatenate([grid[ahead], grid[back]]),
            np.concatenate([pattern[ahead], self._backwards[pattern[back]]]),
            *np.divmod(lines.cell[np.concatenate([first[ahead], last[back]])], shape[1]),
            np.concatenate([np.where(long, direction, _NONE)[ahead], direction[back] ^ 1]),
        )


class _Bytes(dict[int, int]):
    """A byte for each letter: ASCII as it is, the words' other letters above it, and a gap for the rest."""

    def __init__(self, words: list[str]) -> None:
        text = "".join(words)
        others = [] if text.isascii() else sorted(ord(letter) for letter in set(text) if not letter.isascii())
        if len(others) > 128:
            raise ValueError("a peer takes at most 128 different letters outside ASCII")
        super().__init__((letter, 128 + place) for place, letter in enumerate(others))

    def __missing__(self, letter: int) -> int:
        self[letter] = letter if letter < 128 else _GAP
        return self[letter]

    def of(self, text: str) -> bytes:
        return (text if text.isascii() else text.translate(self)).encode("latin-1")


@lru_cache(256)
def _lines(rows: int, columns: int, directions: tuple[int, ...], shortest: int) -> Lines:
    """Only the lines that can hold a word."""
    numbers = np.arange(rows * columns + 1, dtype=np.int32)
    cells, gap = numbers[:-1].reshape(rows, columns), numbers[-1:]
    diagonals = [[grid.diagonal(offset) for offset in range(1 - rows, columns)] for grid in (cells, cells[:, ::-1])]
    axes = [list(cells), list(cells.T), *diagonals]
    texts = [
        np.concatenate([*(piece for line in axes[code // 2] if len(line) >= shortest for piece in (gap, line)), gap])
        for code in directions
    ]
    texts = [text[:: -1 if code % 2 else 1] for code, text in zip(directions, texts, strict=True)]
    return Lines(np.concatenate(texts), np.repeat(np.array(directions, np.int8), list(map(len, texts))))
