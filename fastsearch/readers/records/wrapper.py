"""The record readers as templates."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO

from fastsearch.packed.batch import Batch, batched
from fastsearch.readers.files.stream import TextStream
from fastsearch.readers.reading import Item, Mark, Reading
from fastsearch.readers.records.puzzles import read_json, read_small_json
from fastsearch.readers.tables.records import read_csv_table, read_parquet
from fastsearch.readers.template import Tally


def _batches(items: Iterable[Item]) -> Iterator[Batch]:
    for item in items:
        if isinstance(item, Batch):
            yield item
        elif not isinstance(item, Mark):
            batch = next(batched([item]))
            batch.ids = [item.id]  # type: ignore[list-item]
            yield batch


def _until(items: Iterator[Item], stream: TextStream, tally: Tally, stop: int | None) -> Iterator[Batch]:
    if stop is not None:
        stream.cut_at = stop
    for item in items:
        if isinstance(item, Mark) and stop is not None and item.offset >= stop:
            return
        for batch in _batches([item]):
            tally.puzzles += len(batch)
            yield batch


@dataclass(frozen=True)
class JsonTemplate:
    can_be_entered: bool

    def guess_start(self, text: bytes) -> int | None:
        return 0

    def read(self, stream: TextStream, reading: Reading, tally: Tally, stop: int | None = None) -> Iterator[Batch]:
        lines = self.can_be_entered
        return _until(read_json(stream, reading, lines), stream, tally, stop if lines else None)

    def read_files(self, files: Sequence[tuple[str, bytes]], reading: Reading) -> Iterator[tuple[int, Batch | None]]:
        for count, batch in read_small_json(files, reading):
            yield from [(count, batch)] if batch else [(1, None)] * count

    def close(self, tally: Tally, reading: Reading) -> None:
        pass


class TableTemplate:
    can_be_entered = False

    def guess_start(self, text: bytes) -> int | None:
        return None

    def read(self, stream: TextStream, reading: Reading, tally: Tally, stop: int | None = None) -> Iterator[Batch]:
        return _until(read_csv_table(stream, reading), stream, tally, None)

    def read_files(self, files: Sequence[tuple[str, bytes]], reading: Reading) -> Iterator[tuple[int, Batch | None]]:
        return iter([(1, None)] * len(files))

    def close(self, tally: Tally, reading: Reading) -> None:
        pass


@dataclass(frozen=True)
class ParquetTemplate:
    # Of each row group.
    rows: tuple[int, ...]
    sizes: tuple[int, ...]

    @classmethod
    def of(cls, file: str | IO[bytes], reading: Reading) -> ParquetTemplate:
        return cls((1,), (1,))

    def read(self, file: str | IO[bytes], reading: Reading, groups: range) -> Iterator[Batch]:
        return _batches(read_parquet(file, reading))
