"""The `json` layout: one value, an array of them, or one on each line."""

from __future__ import annotations

import codecs
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from fastsearch.packed.batch import Batch
from fastsearch.readers.files.stream import TextStream, line_ends
from fastsearch.readers.reading import Reading
from fastsearch.readers.records.columns import PADDING, encoded
from fastsearch.readers.records.json_column import chunk_of
from fastsearch.readers.records.json_text import (
    ARRAY_OF_PUZZLES,
    Values,
    cut,
    filled_lines,
    json_document,
    json_lines,
    value_in,
)
from fastsearch.readers.records.reader import OPENING, RecordReader
from fastsearch.readers.records.roles import has_role
from fastsearch.readers.records.shapes import SAMPLE, ShapeFinder
from fastsearch.readers.records.spelling import judged_list, words_of
from fastsearch.readers.template import Tally
from fastsearch.readers.text.evidence import evidence_for
from fastsearch.support.arrays import I64
from fastsearch.support.errors import InputError

_HEAD, _OPENING_BYTES = 1 << 20, 1 << 18


@dataclass(frozen=True)
class JsonTemplate:
    reader: RecordReader
    by_lines: bool
    # Where the first value is, if it is in an array of puzzles.
    array_start: int | None
    # The text from the last byte of one object to the first name of the next, unless there is one on each line.
    joint: bytes
    # Whether a grid's words may be the value after it.
    has_word_lines: bool

    @classmethod
    def of(cls, stream: TextStream, reading: Reading) -> JsonTemplate:
        head, array_start, joint = bytes(stream.peek(_OPENING_BYTES)), None, b""
        if by_lines := _is_json_lines(head if b"\n" in head.strip() else bytes(stream.peek(_HEAD))):
            text = head + PADDING
            values = filled_lines(text, line_ends(text)[: -1 if len(head) == _OPENING_BYTES else None])[0][:OPENING]
        else:
            skipped = opening.end() if (opening := ARRAY_OF_PUZZLES.match(head[:4096])) else 0
            values = cut(b" " * skipped + head[skipped:] + PADDING, OPENING, in_array=skipped > 0)[0]
            array_start = stream.offset + skipped if skipped else None
            if len(values) > 1 and (name := re.match(rb'\{\s*"[^"]*"', values[1])):
                joint = head[values.stops[0] - 1 : values.starts[1]] + name.group()
        lines = stream.line + np.searchsorted(line_ends(head), values.starts)
        first, finder = values[:SAMPLE], ShapeFinder(reading)
        has_word_lines = any(_with_words(*pair, finder, reading) for pair in pairwise(first))
        if has_word_lines:
            values, lines = next(_with_word_lines([(values, lines)], reading))
        reader = RecordReader().taught_by(chunk_of(values, lines, reading), reading)
        if len(first) == 1 and by_lines and reading.words_given is False:
            # From a pipe, only the first line is known.
            has_word_lines = bool(reader.shapes) and reader.shapes[0].words is None
        return cls(reader, by_lines, array_start, joint, has_word_lines)

    @property
    def can_be_entered(self) -> bool:
        return (self.by_lines or bool(self.joint)) and not self.has_word_lines

    def guess_start(self, text: bytes) -> int | None:
        if self.by_lines:
            return 0
        place = text.find(self.joint)
        return None if place < 0 else place + self.joint.index(b"{")

    def read(self, stream: TextStream, reading: Reading, tally: Tally, stop: int | None = None) -> Iterator[Batch]:
        stop = sys.maxsize if stop is None or self.has_word_lines else stop
        chunks = json_lines(stream, stop) if self.by_lines else json_document(stream, reading, stop, self.array_start)
        for values, lines in _with_word_lines(chunks, reading) if self.has_word_lines else chunks:
            for batch in self.reader.read(chunk_of(values, lines, reading), reading):
                tally.puzzles += len(batch)
                yield batch

    def read_files(self, files: Sequence[tuple[str, bytes]], reading: Reading) -> Iterator[tuple[int, Batch | None]]:
        texts = [text.removeprefix(codecs.BOM_UTF8) for _, text in files]
        values = Values.of([text if text.startswith(b"{") else b"0" for text in texts])
        places, done = [f"{name}:1" for name, _ in files], 0
        chunk = chunk_of(values, np.ones(len(files), np.int64), reading, places)
        for count, batch in self.reader.read_fitting(chunk, reading):
            if batch:
                named = zip(files[done : done + count], batch.ids, strict=True)
                batch.ids = [f"{name}#1" if id is None else id for (name, _), id in named]
            done += count
            yield count, batch

    def close(self, tally: Tally, reading: Reading) -> None:
        """Records tell of themselves."""


def _is_json_lines(head: bytes) -> bool:
    first, _, rest = head.lstrip().partition(b"\n")
    first = first.rstrip()
    if first.startswith(b"["):
        return False
    return (bool(re.match(rb"[\r\n]*\{(?!\r?\n)", rest)) and not first.endswith(b"[")) or (
        first.endswith(b"}") and first.count(b"{") == first.count(b"}") and not re.search(rb"\}\s*\{", first)
    )


def _with_word_lines(chunks: Iterable[tuple[Values, I64]], reading: Reading) -> Iterator[tuple[Values, I64]]:
    """A grid and the words after it become one record."""
    finder, texts, lines = ShapeFinder(reading), list[bytes](), list[int]()
    try:
        for values, numbers in chunks:
            if len(texts) > 1:
                # The last may yet get its words.
                yield Values.of(texts[:-1]), np.array(lines[:-1])
                del texts[:-1], lines[:-1]
            for text, line in zip(values, numbers.tolist(), strict=True):
                if texts and (record := _with_words(texts[-1], text, finder, reading)):
                    texts[-1] = record
                else:
                    texts.append(text)
                    lines.append(line)
    except InputError:
        yield from [(Values.of(texts), np.array(lines))] * bool(texts)
        raise
    yield from [(Values.of(texts), np.array(lines))] * bool(texts)


def _with_words(before: bytes, after: bytes, finder: ShapeFinder, reading: Reading) -> bytes | None:
    """The two as one record, if the first is a puzzle without words and the second is its list."""
    with suppress(InputError):
        words = value_in(after, 1, reading)
        members = list(words.items()) if isinstance(words, dict) else []
        is_named = len(members) == 1 and has_role("words", *members[0], reading.fields)
        if not is_named and not (isinstance(words, list) and words and all(isinstance(word, str) for word in words)):
            return None
        shape = finder.shape_of([puzzle := value_in(before, 1, reading)])
        if not shape or not shape.grid or shape.words or not (grid := finder.candidates.grid(puzzle, shape.grid)):
            return None
        if not is_named:
            # Texts of nearly one length are the rows of a grid, unless the grid before them holds them.
            lengths = list(map(len, words))
            usual = max(set(lengths), key=lengths.count)
            are_rows = len(words) > 1 and 4 * lengths.count(usual) >= 3 * len(words) - 1
            is_like_it = (len(words), usual) == (len(grid), len(grid[0]))
            if are_rows and (is_like_it or evidence_for(grid, words, reading.rules) <= len(words)):
                return None
        given = dict(reading.fields)
        record = puzzle if isinstance(puzzle, dict) else {given.get("grid", "grid"): puzzle}
        return encoded(record | (words if is_named else {given.get("words", "words"): words}))
    return None


def json_word_list(data: bytes, reading: Reading) -> list[str]:
    value: Any = value_in(data, 1, reading)
    if isinstance(value, dict):
        value = next((item for name, item in value.items() if has_role("words", name, item, ())), None)
    try:
        return words_of(value, None, reading.split, lambda text: judged_list(text, reading))
    except InputError as error:
        raise reading.error(error.cause) from None
