"""A Parquet file's rows. Each of its row groups can be read by itself."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Any

from fastsearch.packed.batch import Batch
from fastsearch.readers.reading import Reading
from fastsearch.readers.records.columns import distinct_names
from fastsearch.readers.records.reader import OPENING, RecordReader
from fastsearch.support import limits
from fastsearch.support.errors import InputError, import_extra


@dataclass(frozen=True)
class ParquetTemplate:
    reader: RecordReader
    names: list[str]
    # The rows and the unpacked bytes of each row group.
    rows: tuple[int, ...]
    sizes: tuple[int, ...]

    @classmethod
    def of(cls, file: str | IO[bytes], reading: Reading) -> ParquetTemplate:
        with _opened(file, reading) as table:
            from fastsearch.readers.records.arrow import chunks_of, column_names

            groups = list(map(table.metadata.row_group, range(table.num_row_groups)))
            names, reader = distinct_names(column_names(table.schema_arrow), reading), RecordReader(noun="row")
            batches = (batch for group in range(len(groups)) for batch in _batches(table, group, reading, OPENING))
            if opening := next(chunks_of(batches, names, 0, reading), None):
                reader = reader.taught_by(opening, reading)
            return cls(reader, names, tuple(g.num_rows for g in groups), tuple(g.total_byte_size for g in groups))

    def read(self, file: str | IO[bytes], reading: Reading, groups: range) -> Iterator[Batch]:
        from fastsearch.readers.records.arrow import chunks_of

        def batches() -> Iterator[Any]:
            with _opened(file, reading) as table:
                for group in groups:
                    yield from _batches(table, group, reading)

        for chunk in chunks_of(batches(), self.names, sum(self.rows[: groups.start]), reading):
            yield from self.reader.read(chunk, reading)


@contextmanager
def _opened(file: str | IO[bytes], reading: Reading) -> Iterator[Any]:
    parquet = import_extra("pyarrow.parquet", "parquet", "reading Parquet")
    from pyarrow import ArrowException

    try:
        yield parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False, page_checksum_verification=True)
    except InputError:
        raise
    except (ArrowException, OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise reading.error(f"this Parquet file is damaged: {cause.encode('unicode_escape').decode()}") from None


def _batches(table: Any, number: int, reading: Reading, most: int = limits.BATCH_PUZZLES) -> Iterator[Any]:
    from fastsearch.readers.records.arrow import rows_in_slice

    group, count = table.metadata.row_group(number), 0
    # Reading no rows checks the columns' descriptions. To look at a damaged one would abort the process.
    next(table.reader.iter_batches(0, [number], use_threads=False), None)
    items = sum(group.column(column).num_values for column in range(group.num_columns)) / max(1, group.num_rows)
    row_bytes = group.total_byte_size / max(1, group.num_rows)
    if items > limits.JSON_ITEMS or row_bytes > limits.PUZZLE_BYTES:
        limit = f"{limits.JSON_ITEMS:,} items or {limits.PUZZLE_BYTES >> 20} MB"
        raise reading.error(f"the rows of this table are past the limit of {limit} each")
    # A value that repeats is stored once, so only a row that has been read shows how large rows are.
    if (first := next(table.iter_batches(1, [number], use_threads=False), None)) is not None:
        size = min(most, rows_in_slice(max(first.nbytes, 4 * items, row_bytes)))
        parts = -(-group.num_rows // size)
        for batch in table.iter_batches(-(-group.num_rows // max(1, parts)), [number], use_threads=False):
            count += len(batch)
            yield batch
    if count != group.num_rows:
        raise ValueError(f"row group {number + 1} has {count:,} of its {group.num_rows:,} rows")
