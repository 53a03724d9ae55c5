"""What the kernels that write reports share: escaped texts, and the loop that empties their buffer."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from fastsearch.kernels.writing import Ids, PaddedTexts
from fastsearch.packed.decoding import Columns
from fastsearch.packed.lexicon import Lexicon
from fastsearch.packed.solved import Matches, SolvedBatch
from fastsearch.support.arrays import I32, I64, U8, OutI32, OutU8, sizes_of
from fastsearch.support.texts import Numbered, Texts

# Small enough to stay in the processor's cache between being filled and being written.
CHUNK = 1 << 18
# Texts are copied 16 bytes at a time, so a copy may read and write this far past its end.
SLACK = bytes(64)
_RECORD_SECONDS = 2e-5
SOLVED, FAILED, HIDDEN = range(3)
_NONE = np.empty(0, np.int64)


class Escaper:
    """Escapes many texts at once. `special` are the bytes without which a text stays as it is."""

    def __init__(self, escape: Callable[[str], str], special: bytes, special_first: bytes = b"") -> None:
        self.escape = escape
        self._ordinary = bytes(code for code in range(256) if code not in special)
        self._ordinary_ascii = bytes(code for code in self._ordinary if code < 128)
        self._special_first = np.isin(np.arange(256), list(special_first))
        self._shared: WeakKeyDictionary[Lexicon, PaddedTexts] = WeakKeyDictionary()

    def texts(self, texts: Texts) -> PaddedTexts:
        return padded(texts if self._is_plain(texts) else Texts.of(list(map(self.escape, texts.tolist()))))

    def strings(self, strings: list[str]) -> list[str]:
        texts = Texts.of(strings)
        return texts.tolist() if self._is_plain(texts) else list(map(self.escape, strings))

    def _is_plain(self, texts: Texts) -> bool:
        if not texts.zero_free or self._special_first[texts.array[texts.offsets[:-1]]].any():
            return False
        special = texts.data.translate(None, self._ordinary)
        if special.isascii():
            return not special
        # Such a byte mostly begins a harmless character, like a curly apostrophe.
        beyond = texts.data.translate(None, self._ordinary_ascii).decode(errors="surrogateescape")
        return all(self.escape(character) == character for character in set(beyond))

    def words(self, lexicon: Lexicon) -> PaddedTexts:
        if lexicon not in self._shared:
            self._shared[lexicon] = padded(lexicon.typed) if lexicon.is_plain else self.texts(lexicon.typed)
        return self._shared[lexicon]

    def ids(self, ids: Sequence[str]) -> Ids:
        if isinstance(ids, Numbered) and (escaped := self.escape(f"{ids.prefix}0")).endswith("0"):
            return Ids(padded(Texts.of([escaped[:-1]])), np.ascontiguousarray(ids.numbers))
        return Ids(self.texts(Texts.of(list(ids))), _NONE)


def padded(texts: Texts) -> PaddedTexts:
    return PaddedTexts(np.frombuffer(texts.data + SLACK, np.uint8), texts.offsets)


def longest(offsets: I64) -> int:
    return int(sizes_of(offsets).max(initial=0))


class Occurrences(NamedTuple):
    """A slice of a batch's occurrences. Straight words have no paths, and there are no letters without a wildcard."""

    found: Columns
    path_cells: I32
    path_offsets: I64
    letters: PaddedTexts


def occurrences_of(solved: SolvedBatch, start: int, stop: int, escaper: Escaper) -> Occurrences:
    found = (solved.matches(start, stop) if stop else Matches._blank(0))._columns
    letters = escaper.texts(Texts.of([]) if solved.rules.wildcard is None or not stop else solved.letters(start, stop))
    if not solved.paths:
        return Occurrences(found, np.empty(0, np.int32), _NONE, letters)
    return Occurrences(found, solved.paths.cells, solved.paths.offsets[start : stop + 1], letters)


def fates_of(solved: SolvedBatch) -> U8:
    fates = np.full(len(solved), SOLVED, np.uint8)
    fates[list(solved.errors)] = FAILED
    if solved.shown is not None:
        fates[~solved.shown] = HIDDEN
    return fates


class Lists(NamedTuple):
    """The words, and what a kernel needs to tell which are missing."""

    words: PaddedTexts
    starts: I64
    expected: U8
    # For each entry, the latest puzzle that holds it.
    found_in: OutI32
    # The words that are held and not reported, and where each puzzle's start; or nothing.
    passed_over: I32
    passed_starts: I64


def lists_of(solved: SolvedBatch, words: PaddedTexts, lists_missing: bool) -> Lists:
    lexicon, layout, passed_over = solved.lexicon, solved.layout, solved.passed_over
    expected = lexicon.expected if lists_missing else lexicon.expected[:0]
    found_in = np.full(len(lexicon) * lists_missing, -1, np.int32)
    starts = np.searchsorted(layout.puzzle(passed_over), np.arange(len(solved) + 1 if len(passed_over) else 0))
    return Lists(words, lexicon.own_starts, expected, found_in, layout.word(passed_over), starts)


def match_room(solved: SolvedBatch) -> int:
    """The most bytes that one occurrence takes, apart from its word, its letters and its puzzle's id."""
    return 256 + 24 * solved.lexicon.longest * solved.rules.bends


def plain_seconds(solved: SolvedBatch, lists_missing: bool = False) -> float:
    """What a writing kernel would take as plain Python."""
    listed = solved.lexicon.listed * (len(solved) if solved.lexicon.shared else 1) if lists_missing else 0
    return (len(solved) + len(solved.hits) + listed // 5) * _RECORD_SECONDS


def drained(filler: Callable[[OutU8], Callable[[], int]], room: int) -> Iterator[memoryview]:
    """A buffer's filler stops within `room` bytes after CHUNK, and goes on from there when it is called again."""
    buffer = np.empty(CHUNK + room, np.uint8)
    fill = filler(buffer)
    while size := fill():
        yield buffer[:size].data
        if size < CHUNK:
            return
