"""Frames and dicts, as the library takes them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from fastsearch.packed.batch import Batch, batched
from fastsearch.puzzle.model import Puzzle
from fastsearch.readers.reading import Reading
from fastsearch.readers.records.records import RecordReader
from fastsearch.readers.records.roles import Record
from fastsearch.support.errors import InputError, UsageError, import_extra


def is_frame(value: Any) -> bool:
    """Whether it is a table, and not one column of one."""
    return hasattr(value, "__arrow_c_stream__") and (hasattr(value, "columns") or not hasattr(value, "__len__"))


def batches_in(frame: Any, reading: Reading) -> Iterator[Batch]:
    return batched(_numbered(_frame_items(frame, reading.of("<frame>"))))


def _frame_items(frame: Any, reading: Reading) -> Iterator[Puzzle | Batch]:
    pyarrow = import_extra("pyarrow", "parquet", "reading a frame")
    from fastsearch.readers.tables.arrow import arrow_items

    try:
        batches = pyarrow.RecordBatchReader.from_stream(frame)
    except (pyarrow.ArrowException, ValueError, OverflowError) as error:
        if not hasattr(frame, "to_dict"):
            raise UsageError(f"this frame cannot be read: {error}") from None
        # A column of pandas may mix types, which one of Arrow may not.
        reader = RecordReader(reading, "row")
        for line, row in enumerate(frame.to_dict("records"), 1):
            yield from reader.read(_record_of(row), line)
    else:
        yield from arrow_items(batches, reading)


def _numbered(items: Iterator[Puzzle | Batch]) -> Iterator[Puzzle | Batch]:
    count = 0
    for item in items:
        if isinstance(item, Batch):
            item.ids = [f"#{number}" if id is None else id for number, id in enumerate(item.ids, count + 1)]
        elif item.id is None:
            item.id = f"#{count + 1}"
        count += len(item) if isinstance(item, Batch) else 1
        yield item


def puzzle_of_dict(record: Mapping[str, Any]) -> Puzzle:
    """Raises InputError if it is not one sound puzzle."""
    reading = Reading(name="<dict>")
    puzzle, *others = [*RecordReader(reading, "dict").read(_record_of(record), 1)] or [
        reading.failure("it is empty", 1)
    ]
    if others or not isinstance(puzzle, Puzzle):
        raise InputError("this dict holds many puzzles; give the list of them")
    if puzzle.error:
        raise InputError(puzzle.error.removeprefix(f"{reading.location(1)}: "))
    puzzle._location = None
    return puzzle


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
