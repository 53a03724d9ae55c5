"""What every writer of puzzles does."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from importlib import import_module
from typing import Any

import numpy as np

from fastsearch.packed.batch import Batch, WordLists
from fastsearch.packed.duplicates import Seen, grid_fingerprints
from fastsearch.packed.solved import Totals
from fastsearch.reports.base import Chunk, Solving, Writer
from fastsearch.support.arrays import I64, Array
from fastsearch.support.errors import plural
from fastsearch.support.notes import complain, note
from fastsearch.support.output import Display

_WRITERS = {"text": "TextWriter", "jsonl": "JsonLinesWriter", "parquet": "ParquetWriter"}
FORMATS = tuple(_WRITERS)
# A list that many puzzles share is written once for each.
_REPEATED_BYTES = 4 << 20


def converter_class(format: str) -> type[Converter]:
    found: type[Converter] = getattr(import_module(f"fastsearch.convert.{format}"), _WRITERS[format])
    return found


class Converter(Writer):
    """`words` replace the puzzles' own. A puzzle that cannot be read or written is told of, and left out."""

    def __init__(
        self, pipeline: Solving, display: Display, words: list[str] | None = None, unique: bool = False
    ) -> None:
        super().__init__(pipeline, display)
        self._words = None if words is None else WordLists.for_all(words)
        self.asks, self._seen = unique, Seen()
        self._asked = self._dropped = 0

    @abstractmethod
    def written(self, batch: Batch, puzzles: I64, errors: dict[int, str]) -> Iterator[Any]:
        """As `format`, for these puzzles. It adds an error for each that the format cannot hold."""

    def question(self, batch: Batch) -> I64:
        return grid_fingerprints(batch)[_readable(batch)]

    def answer(self, question: I64) -> Array:
        """Which of the grids are new."""
        numbers = np.arange(self._asked, self._asked + len(question))
        is_new: Array = self._seen.admit(question, numbers) == numbers
        self._asked, self._dropped = self._asked + len(question), self._dropped + int((~is_new).sum())
        return is_new

    def format(self, batch: Batch, answer: Array | None) -> Iterator[Any]:
        for _, error in sorted(batch.errors.items()):
            complain(error)
        self.pipeline.totals.merge(Totals(len(batch), len(batch.errors)))
        return self.format_some(batch, _readable(batch) if answer is None else _readable(batch)[answer])

    def format_some(self, batch: Batch, puzzles: I64) -> Iterator[Any]:
        """Of these puzzles it counts only those that the format cannot hold, as failed."""
        words = batch.words = self._words or batch.words
        together = 1 + _REPEATED_BYTES // (1 + len(words.entries.data)) if words and words.shared else len(batch)
        for start in range(0, len(batch), together):
            some = batch if together >= len(batch) else batch.slice(start, min(start + together, len(batch)))
            errors: dict[int, str] = {}
            yield from self.written(some, puzzles[(puzzles >= start) & (puzzles < start + together)] - start, errors)
            for _, error in sorted(errors.items()):
                complain(error)
            self.pipeline.totals.failed += len(errors)

    def tail(self, totals: Totals) -> Iterator[Chunk]:
        if self.asks:
            note(f"--unique dropped {self._dropped:,} of {plural(totals.puzzles, 'puzzle')}")
        return iter(())


def _readable(batch: Batch) -> I64:
    return np.delete(np.arange(len(batch)), list(batch.errors))
