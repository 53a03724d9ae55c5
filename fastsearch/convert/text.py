"""Puzzles as text for people to read and edit."""

from __future__ import annotations

import io
import re
from dataclasses import replace
from itertools import compress

import numpy as np

from fastsearch.convert.base import Writer
from fastsearch.convert.joining import GridStyle, Marks, grid_texts, list_texts
from fastsearch.kernels.writing import PaddedTexts
from fastsearch.packed.batch import Batch
from fastsearch.puzzle.model import Puzzle
from fastsearch.readers.collection import read
from fastsearch.readers.text.lists import reads_back
from fastsearch.reports.buffers import padded
from fastsearch.support.terminal import printable
from fastsearch.support.texts import Texts

_UNWRITABLE = "text cannot hold this puzzle so that it reads back the same; use -f jsonl or -f parquet"
_NEEDS_QUOTES = re.compile(r'[",;|\s]')
# Whatever is not a letter, a hole, or the punctuation of a phrase.
_UNUSUAL = re.compile(r"[^\w\n,' -]|[\d_]|^[' -]|[' -]$", re.MULTILINE)


def _quoted(text: str) -> str:
    return '"{}"'.format(printable(text).replace('"', '""'))


def _cell(text: str) -> str:
    return _quoted(text) if _NEEDS_QUOTES.search(text) else printable(text)


def _entries(words: Texts) -> PaddedTexts:
    if not (words.zero_free and words.data.replace(b"\0", b"").isalpha() and np.diff(words.offsets).min() > 1):
        words = Texts.of([printable(word) if word and reads_back(word) else _quoted(word) for word in words.tolist()])
    return padded(words)


_GRID = GridStyle(Marks("", "", "\n", "\n"), Marks("", ",", "\n", "\n"), _cell)
_WORDS = Marks("", "\n", "", "\n")


class TextWriter(Writer):
    _gap = b""

    def add(self, batch: Batch, chosen: list[bool]) -> dict[int, str]:
        grids, lists = grid_texts(batch, _GRID), list_texts(batch.words, len(batch), _entries, _WORDS)
        titles = [_line("Title", title) for title in batch.titles] if batch.titles else [b""] * len(batch)
        wrap, texts, errors = _line("Wrap", batch.wrap), [], {}
        is_usual = _is_usual(b"".join([*grids, *lists])) and batch.columns.min() > 1
        for puzzle in compress(range(len(batch)), chosen):
            grid, words = grids[puzzle], lists[puzzle]
            text = b"%bGrid:\n%b%b%b%b" % (titles[puzzle], grid, wrap, b"Words:\n" if words else b"", words)
            if (
                is_usual
                or (_is_usual(grid + words) and batch.columns[puzzle] > 1)
                or _reads_as(text, batch.puzzle(puzzle))
            ):
                texts.append(text)
            else:
                errors[puzzle] = f"{batch.locations[puzzle]}: {_UNWRITABLE}"
        if texts:
            self.output.write(self._gap + b"\n".join(texts))
            self._gap = b"\n"
        return errors


def _line(label: str, text: str | None) -> bytes:
    return f"{label}: {printable(' '.join(text.split()))}\n".encode() if text and text.strip() else b""


def _is_usual(text: bytes) -> bool:
    return text.replace(b"\n", b"").isalpha() or not _UNUSUAL.search(text.decode())


def _reads_as(text: bytes, puzzle: Puzzle) -> bool:
    again = read(io.BytesIO(text))
    again.reading = replace(again.reading, quiet=True)
    return [(one.grid, one.words, one.wrap) for one in again] == [(puzzle.grid, puzzle.words, puzzle.wrap)]
