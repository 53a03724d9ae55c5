"""Frames and dicts, as the library takes them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from fastsearch.packed.batch import Batch
from fastsearch.puzzle.model import Puzzle
from fastsearch.readers.reading import Reading
from fastsearch.readers.records.columns import Chunk, distinct_names
from fastsearch.readers.records.reader import RecordReader
from fastsearch.readers.records.roles import Record
from fastsearch.support.errors import InputError, UsageError, import_extra
from fastsearch.support.texts import Numbered

# Small chunks keep a slow or endless source lazy.
_DICTS = 256


def is_frame(value: Any) -> bool:
    """Whether it is a table, and not one column of one."""
    return hasattr(value, "__arrow_c_stream__") and (hasattr(value, "columns") or not hasattr(value, "__len__"))


def batches_in(frame: Any, reading: Reading) -> Iterator[Batch]:
    pyarrow, reading = import_extra("pyarrow", "parquet", "reading a frame"), reading.of("<frame>")
    from fastsearch.readers.records.arrow import chunks_of, column_names

    try:
        batches = pyarrow.RecordBatchReader.from_stream(frame)
    except (pyarrow.ArrowException, ValueError, OverflowError) as error:
        if not hasattr(frame, "to_dict"):
            raise UsageError(f"this frame cannot be read: {error}") from None
        # A column of pandas may mix types, which one of Arrow may not.
        chunks = _chunks_of(frame.to_dict("records"), f"{reading.name}:", 1)
    else:
        chunks = chunks_of(batches, distinct_names(column_names(batches.schema), reading), 0, reading)
    return _numbered(RecordReader(noun="row").read_all(chunks, reading), 1)


def batches_of_dicts(dicts: Iterable[Any], first_number: int, reading: Reading) -> Iterator[Batch]:
    batches = RecordReader(noun="dict").read_all(_chunks_of(dicts, "#", first_number), reading.of("<dict>"))
    return (replace(batch, locations=batch.ids) for batch in _numbered(batches, first_number))


def puzzle_of_dict(record: Mapping[str, Any]) -> Puzzle:
    """Raises InputError if it is not one sound puzzle."""
    (chunk,) = _chunks_of([record], "#", 1)
    batches = list(RecordReader(noun="dict").read(chunk, Reading(name="<dict>")))
    if sum(map(len, batches)) != 1:
        raise InputError("this dict holds many puzzles; give the list of them" if batches else "it is empty")
    puzzle = batches[0].puzzle(0)
    if puzzle.error:
        raise InputError(puzzle.error.partition(": ")[2])
    puzzle._location = None
    return puzzle


def _chunks_of(dicts: Iterable[Any], prefix: str, number: int) -> Iterator[Chunk]:
    records = map(_record_of, dicts)
    while some := list(islice(records, _DICTS)):
        numbers, number = np.arange(number, number + len(some)), number + len(some)
        yield Chunk(numbers, Numbered(prefix, numbers), some.__getitem__)


def _numbered(batches: Iterator[Batch], first: int) -> Iterator[Batch]:
    for batch in batches:
        batch.ids = [f"#{number}" if id is None else id for number, id in enumerate(batch.ids, first)]
        first += len(batch)
        yield batch


def _record_of(row: Mapping[Any, Any]) -> Record:
    """pandas fills what is absent with NaN."""
    return {str(name): _as_json(value) for name, value in row.items() if not (type(value) is float and value != value)}


def _as_json(value: Any) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return _record_of(value)
    if isinstance(value, list | tuple | set | frozenset):
        return [item if isinstance(item, str) else _as_json(item) for item in value]
    return value
