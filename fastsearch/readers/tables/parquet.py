"""A Parquet file's rows, a slice at a time."""

from __future__ import annotations

from collections.abc import Iterator
from typing import IO, Any

from fastsearch.readers.reading import Item, Reading
from fastsearch.support import limits
from fastsearch.support.errors import InputError, UsageError, import_extra


def parquet_items(file: str | IO[bytes], reading: Reading) -> Iterator[Item]:
    try:
        parquet = import_extra("pyarrow.parquet", "parquet", "reading Parquet")
    except UsageError as error:
        raise reading.error(str(error)) from None
    from pyarrow import ArrowException

    from fastsearch.readers.tables.arrow import arrow_items

    def batches() -> Iterator[Any]:
        try:
            yield from _batches(parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False), reading)
        except InputError:
            raise
        except (ArrowException, OSError, ValueError) as error:
            raise reading.error(f"this Parquet file is damaged: {str(error).strip().splitlines()[0]}") from None

    yield from arrow_items(batches(), reading)


def _batches(file: Any, reading: Reading) -> Iterator[Any]:
    from fastsearch.readers.tables.arrow import rows_in_slice

    for number in range(file.num_row_groups):
        group = file.metadata.row_group(number)
        if not group.num_rows:
            continue
        items = sum(group.column(column).num_values for column in range(group.num_columns)) / group.num_rows
        if items > limits.JSON_ITEMS or group.total_byte_size / group.num_rows > limits.PUZZLE_BYTES:
            limit = f"{limits.JSON_ITEMS:,} items or {limits.PUZZLE_BYTES >> 20} MB"
            raise reading.error(f"the rows of this table are past the limit of {limit} each")
        # A value that repeats is stored once, so only a row that has been read shows how large rows are.
        first = next(file.iter_batches(1, [number], use_threads=False))
        size = rows_in_slice(max(first.nbytes, 4 * items, group.total_byte_size / group.num_rows))
        yield from file.iter_batches(size, [number], use_threads=False)
