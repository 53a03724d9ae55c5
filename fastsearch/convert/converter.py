"""From batches to a file of puzzles."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from importlib import import_module

import numpy as np

from fastsearch.convert.base import Writer
from fastsearch.packed.batch import Batch, WordLists
from fastsearch.packed.duplicates import Seen, grid_fingerprints
from fastsearch.packed.solved import Totals
from fastsearch.support.arrays import I64
from fastsearch.support.errors import plural
from fastsearch.support.notes import complain, note
from fastsearch.support.output import Output

_WRITERS = {"text": "TextWriter", "jsonl": "JsonLinesWriter", "parquet": "ParquetWriter"}
FORMATS = tuple(_WRITERS)
# A list that many puzzles share is written once for each.
_REPEATED_BYTES = 4 << 20


class Converter:
    """`words` replace the puzzles' own. A puzzle that cannot be read or written is told of, and left out."""

    def __init__(self, words: list[str] | None, unique: bool, totals: Totals) -> None:
        self._totals, self._dropped = totals, 0
        self._words = None if words is None else WordLists.for_all(words)
        self._seen = Seen() if unique else None

    def write(self, batches: Iterable[Batch], format: str, output: Output) -> None:
        writer: Writer = getattr(import_module(f"fastsearch.convert.{format}"), _WRITERS[format])(output)
        for batch in self._with_words(batches):
            errors = batch.errors | writer.add(batch, self._chosen(batch))
            for _, error in sorted(errors.items()):
                complain(error)
            self._totals.puzzles += len(batch)
            self._totals.failed += len(errors)
        writer.finish()
        if self._seen is not None:
            note(f"--unique dropped {self._dropped:,} of {plural(self._totals.puzzles, 'puzzle')}")

    def _with_words(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        for batch in batches:
            words = batch.words = self._words or batch.words
            if not words or not words.shared:
                yield batch
                continue
            together = 1 + _REPEATED_BYTES // (1 + len(words.entries.data))
            for start in range(0, len(batch), together):
                yield batch.slice(start, min(start + together, len(batch)))

    def _chosen(self, batch: Batch) -> I64:
        sound = np.delete(np.arange(len(batch)), list(batch.errors))
        if self._seen is None:
            return sound
        numbers = self._totals.puzzles + sound
        new: I64 = sound[self._seen.admit(grid_fingerprints(batch)[sound], numbers) == numbers]
        self._dropped += len(sound) - len(new)
        return new
