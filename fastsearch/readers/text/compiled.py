"""Runs the compiled reader under a form, and makes a batch of what it packs."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, overload

import numpy as np

from fastsearch.packed.batch import HOLE, Batch, WordLists, wrap_codes
from fastsearch.puzzle.alphabet import letters_of
from fastsearch.readers.reading import Reading
from fastsearch.readers.text import steps as s
from fastsearch.readers.text.evidence import Evidence
from fastsearch.readers.text.form import Form
from fastsearch.readers.text.kernel import read_forms
from fastsearch.readers.text.lines import tidy
from fastsearch.support import limits
from fastsearch.support.arrays import I64, U8
from fastsearch.support.startup import frozen
from fastsearch.support.texts import Texts

# What the careful reader takes for each byte.
_BYTE_SECONDS = 8e-7
_BLOCK, _NARROW_CODES = 128, 128
_NO_LETTERS = {".": s.FILLER} | dict.fromkeys(s.MARKS, s.MARK) | dict.fromkeys("0123456789", s.DIGIT)


def pays(size: int) -> bool:
    return read_forms.pays(size * _BYTE_SECONDS)


class Taken(NamedTuple):
    """The batch lacks ids and locations. Each puzzle is in one of the `texts`, so many `lines` from its start."""

    batch: Batch
    texts: I64
    lines: I64
    size: int
    line_count: int


@frozen
class _Titles(Sequence[str]):
    texts: Texts

    def __len__(self) -> int:
        return len(self.texts)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> _Titles: ...
    def __getitem__(self, index: int | slice) -> str | _Titles:
        if isinstance(index, slice):
            return _Titles(self.texts.slice(*index.indices(len(self))[:2]))
        return self.texts[range(len(self))[index]]


@cache
def _classes(block: int) -> list[int]:
    """Only a letter that is a cell whatever stands beside it is one to the compiled reader."""

    def class_of(letter: str) -> int:
        if not letter.isalpha() or tidy(letter) != letter or len(letters_of(letter * 2)) != 2:
            return _NO_LETTERS.get(letter, s.OTHER)
        return s.UPPER if letter.isupper() else s.LOWER if letter.islower() and letter != "ß" else s.CASELESS

    return [class_of(chr(point)) for point in range(block * _BLOCK, (block + 1) * _BLOCK)]


class CompiledReader:
    """It keeps the codes of letters from one batch to the next."""

    def __init__(self, reading: Reading) -> None:
        self._reading, self._letters = reading, 0
        self._alphabet = s.Alphabet(
            np.zeros(sys.maxunicode + 1, np.int32), np.empty(limits.DISTINCT_CELLS - 128, np.int32)
        )
        self._alphabet.table[:_BLOCK] = _classes(0) | np.arange(_BLOCK) << 8

    def read(
        self, form: Form, text: U8, ends: I64, *, is_whole: bool, most_in_text: int = 0, stop: int = sys.maxsize
    ) -> Taken | None:
        table, points = self._alphabet
        if self._letters > _NARROW_CODES:
            table[points[: self._letters]] &= 255
            self._letters = 0
        while True:
            out = _arrays_for(len(text), self._letters)
            count, size, lines, filled = read_forms(
                text, ends, is_whole, most_in_text, stop, form.program, self._alphabet, out
            )
            self._letters, block = int(out.state[s.LETTERS]), int(out.state[s.UNCLASSIFIED]) // _BLOCK
            if not block:
                break
            table[block * _BLOCK : (block + 1) * _BLOCK] = _classes(block)
        batch = self._batch(form, out, count, filled) if count else None
        if batch is None or not self._is_like_sample(batch, form):
            return None
        return Taken(batch, out.texts[:count], out.lines[:count], size, lines)

    def _batch(self, form: Form, out: s.Packed, count: int, filled: int) -> Batch | None:
        extra = list(map(chr, self._alphabet.points[: self._letters].tolist()))
        cells = out.cells[:filled]
        wide = cells | out.high_bytes[:filled].astype(np.uint16) << 8 if len(extra) > _NARROW_CODES else cells
        if hole := form.sample.hole:
            wide[wide == ord(hole)] = HOLE
        batch = Batch(wide, out.rows[:count], out.columns[:count], (), (), extra)
        batch.wraps = wrap_codes([form.sample.puzzles[0].wrap] * count)
        if shape := self._reading.reshape:
            if (batch.columns != shape[0] * shape[1]).any():
                return None
            batch.rows[:], batch.columns[:] = shape
        if words := out.list_ends[count]:
            entries = Texts(out.words[: out.word_ends[words]].tobytes(), out.word_ends[: words + 1])
            batch.words = WordLists(entries, out.list_ends[: count + 1])
        if size := out.title_ends[count]:
            batch.titles = _Titles(Texts(out.titles[:size].tobytes(), out.title_ends[: count + 1]))
        return batch

    def _is_like_sample(self, batch: Batch, form: Form) -> bool:
        """Where the words chose the form, the last list must lie in its grid too: lists may change sides."""
        if not form.has_evidence or not batch.words:
            return True
        last = len(batch) - 1
        words = batch.words.slice(last, last + 1).entries.tolist()
        return Evidence(batch.grid(last), self._reading.rules).score(words) > 0


def reads_sample(taken: Taken, form: Form) -> bool:
    """Whether the first puzzle taken is the one that the form came from, as the careful reader has it."""
    batch, sample = taken.batch, form.sample.puzzles[0]
    words = batch.words.slice(0, 1).entries.tolist() if batch.words else None
    return (batch.grid(0), words, batch.titles[0] if batch.titles else None) == (
        sample.grid,
        sample.words,
        sample.title,
    )


def _arrays_for(size: int, letters: int) -> s.Packed:
    """Memory that is never written costs nothing."""
    most, room = limits.BATCH_PUZZLES, size + 32
    out = s.Packed(
        cells=np.empty(room, np.uint8),
        high_bytes=np.zeros(room, np.uint8),
        rows=np.empty(most, np.int32),
        columns=np.empty(most, np.int32),
        lines=np.empty(most, np.int64),
        texts=np.empty(most, np.int64),
        words=np.empty(room, np.uint8),
        word_ends=np.empty(room // 2, np.int64),
        list_ends=np.empty(most + 1, np.int64),
        titles=np.empty(room, np.uint8),
        title_ends=np.empty(most + 1, np.int64),
        state=np.zeros(s.STATE_SIZE, np.int64),
        lengths=np.empty(64, np.int32),
    )
    out.word_ends[0] = out.list_ends[0] = out.title_ends[0] = 0
    out.state[s.LETTERS] = letters
    return out
