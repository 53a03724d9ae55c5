"""Puzzles as text for people to read and edit."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import repeat

import numpy as np
from msgspec import Raw

from fastsearch.convert.converter import Converter
from fastsearch.convert.fields import other_fields
from fastsearch.convert.joining import GridStyle, Marks, assembled, grid_texts, list_texts
from fastsearch.kernels.writing import PaddedTexts
from fastsearch.packed.batch import OWN_WRAPS, Batch
from fastsearch.puzzle.model import Puzzle
from fastsearch.readers.collection import read
from fastsearch.readers.keys import key_texts
from fastsearch.readers.text.labelled import entry_line, field_lines, title_line
from fastsearch.reports.base import Chunk
from fastsearch.reports.buffers import padded
from fastsearch.support.arrays import I64, Array
from fastsearch.support.terminal import printable
from fastsearch.support.texts import Texts

_UNWRITABLE = "text cannot hold this puzzle so that it reads back the same; use -f jsonl or -f parquet"
_NEEDS_QUOTES = re.compile(r'[",;|_\s]')


def _quoted(text: str) -> str:
    return '"{}"'.format(printable(text).replace('"', '""'))


def _cell(text: str) -> str:
    """A hole is a mark, since a row of empty fields would be a blank line."""
    return _quoted(text) if _NEEDS_QUOTES.search(text) else printable(text) or "_"


def _entries(words: Texts) -> PaddedTexts:
    if not (words.zero_free and words.data.replace(b"\0", b"").isalpha() and np.diff(words.offsets).min() > 1):
        words = Texts.of(list(map(entry_line, words.tolist())))
    return padded(words)


_GRID = GridStyle(Marks("", "", "\n", "\n"), Marks("", ",", "\n", "\n"), _cell)
# Alone on its line, a cell of several letters would be a row of them.
_COLUMN = _GRID._replace(escape=lambda text: _quoted(text) if len(text) > 1 else _cell(text))
_WORDS = Marks("Words:\n", "\n", "", "\n")


class TextWriter(Converter):
    separator = b"\n"

    def written(self, batch: Batch, puzzles: I64, errors: dict[int, str]) -> Iterator[Chunk]:
        titles = [f"\n{title_line(title, 'Title')}Grid:\n" for title in batch.titles or [None]]
        grids = grid_texts(batch, _COLUMN if (batch.columns == 1).any() else _GRID)
        lists = list_texts(batch.words, _entries, _WORDS)
        wraps = Texts.of([f"Wrap: {wrap}\n" if wrap else "" for wrap in OWN_WRAPS])
        pieces = [Texts.of(titles), grids, wraps.slice(0, 1) if batch.wraps is None else wraps.take(batch.wraps), lists]
        pieces.append(_fields(batch))
        errors |= {
            puzzle: f"{batch.locations[puzzle]}: {_UNWRITABLE}"
            for puzzle in puzzles[_has_escapes(grids, puzzles) | _has_escapes(lists, puzzles)].tolist()
            if not _reads_as(bytes(assembled(pieces, np.array([puzzle]))), batch.puzzle(puzzle))
        }
        yield assembled(pieces, puzzles[~np.isin(puzzles, list(errors))])


def _fields(batch: Batch) -> Texts:
    keys = ({"key": Raw(key)} if key else {} for key in key_texts(batch.keys)) if batch.keys else repeat({})
    parts = zip(batch.ids, batch.titles or repeat(None), other_fields(batch), keys, strict=False)
    return Texts.of([field_lines({"id": id, "title": title, **others, **key}) for id, title, others, key in parts])


def _has_escapes(texts: Texts, puzzles: I64) -> Array:
    """Only what had to be quoted or escaped may fail to read back."""
    marked = np.zeros(len(texts), bool)
    if b'"' in texts.data or b"\\" in texts.data:
        marked[:] = np.logical_or.reduceat(np.isin(texts.array, list(b'"\\')), texts.offsets[:-1])
    return marked.take(puzzles, mode="wrap")


def _reads_as(text: bytes, puzzle: Puzzle) -> bool:
    again = read(io.BytesIO(text))
    again.reading = replace(again.reading, quiet=True)
    return [(one.grid, one.words, one.wrap) for one in again] == [(puzzle.grid, puzzle.words, puzzle.wrap)]
