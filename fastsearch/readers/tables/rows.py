"""What tables of every kind share: their columns' names, and the way from rows to puzzles."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from fastsearch.packed.batch import Batch
from fastsearch.puzzle.model import Puzzle
from fastsearch.readers.reading import Reading
from fastsearch.readers.records import bulk
from fastsearch.readers.records.columns import Columns
from fastsearch.readers.records.records import RecordReader
from fastsearch.readers.records.shapes import SAMPLE
from fastsearch.support.arrays import I64
from fastsearch.support.errors import excerpt


def distinct_names(names: Sequence[str], reading: Reading) -> list[str]:
    """A column without a name of its own goes by its number."""
    distinct: dict[str, None] = {}
    for number, name in enumerate(map(str.strip, names), 1):
        if name in distinct:
            reading.note(None, f"two columns are named {excerpt(name)}; the second is kept as column_{number}")
        own = name if name and name not in distinct else f"column_{number}"
        while own in distinct:
            own += "_"
        distinct[own] = None
    return list(distinct)


def read_table_rows(columns: Columns, lines: I64, reader: RecordReader) -> Iterator[Puzzle | Batch]:
    with suppress(ValueError):
        reader.shapes.learn(map(columns.record, range(min(SAMPLE, len(lines)))))
    for item in reader.in_bulk(columns, lines) if bulk.pays(len(lines)) else range(len(lines)):
        if isinstance(item, Batch):
            yield item
            continue
        try:
            record = columns.record(item)
        except ValueError as error:
            yield reader.reading.failure(f"this row cannot be read: {error}", int(lines[item]))
        else:
            yield from reader.read(record, int(lines[item]))
