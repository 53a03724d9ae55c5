"""Arrow's record batches as columns. Lists of strings are taken from their buffers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec
import numpy as np
import pyarrow as pa

from fastsearch.kernels import kernel
from fastsearch.kernels.bits import at
from fastsearch.packed.batch import Batch
from fastsearch.puzzle.model import Puzzle
from fastsearch.readers.reading import Reading
from fastsearch.readers.records.columns import ABSENT, LIST, OBJECT, OTHER, TEXT
from fastsearch.readers.records.packing import HOLE_BYTE, IN_LIST, IN_ROWS, Strings
from fastsearch.readers.records.records import RecordReader
from fastsearch.readers.records.roles import Record
from fastsearch.readers.tables.rows import distinct_names, read_table_rows
from fastsearch.support import limits
from fastsearch.support.arrays import I64, U8, Array, OutI64, OutU8, offsets_of

_SPACE = ord(" ")
# A slice of a frame or a file is about this large.
_SLICE_BYTES = 1 << 22


def arrow_items(batches: Iterable[Any], reading: Reading) -> Iterator[Puzzle | Batch]:
    reader, first = RecordReader(reading, "row"), 1
    names: list[str] = []
    for batch in batches:
        batch = _with_range_index(batch, first - 1)
        names = names or distinct_names(batch.schema.names, reading)
        most = rows_in_slice(batch.nbytes / max(1, len(batch)))
        for start in range(0, len(batch), most):
            some = batch.slice(start, most)
            columns = ArrowColumns(dict(zip(names, some.columns, strict=True)), len(some))
            yield from read_table_rows(columns, np.arange(first, first + len(some)), reader)
            first += len(some)


def _with_range_index(batch: Any, rows_before: int) -> Any:
    """pandas stores an index of evenly spaced numbers as a description. One with a name is a column like any other."""
    with suppress(LookupError, TypeError, ValueError, OverflowError):
        for index in batch.schema.pandas_metadata["index_columns"]:
            if isinstance(index, dict) and index["name"]:
                numbers = index["start"] + index["step"] * np.arange(rows_before, rows_before + len(batch))
                batch = batch.append_column(index["name"], pa.array(numbers))
    return batch


def rows_in_slice(row_bytes: float) -> int:
    return int(min(limits.BATCH_PUZZLES, max(1, _SLICE_BYTES // max(1, row_bytes))))


class ArrowColumns:
    def __init__(self, arrays: dict[str, Any], count: int) -> None:
        self.names, self._count = list(arrays), count
        self._arrays = {
            name: array.dictionary_decode() if pa.types.is_dictionary(array.type) else array
            for name, array in arrays.items()
        }
        self._values: dict[str, list[Any]] = {}

    def sound(self, unpacked: Sequence[str] = ()) -> Array:
        checked = (a for name, a in self._arrays.items() if name not in unpacked or _kind_of(a.type) != LIST)
        return np.full(self._count, all(map(_is_valid, checked)))

    def kinds(self, name: str) -> U8:
        array = self._arrays[name]
        kinds = np.full(self._count, _kind_of(array.type), np.uint8)
        if array.null_count:
            kinds[_numbers(array.is_null().cast(pa.uint8()), np.uint8) > 0] = ABSENT
        return kinds

    def values(self, name: str) -> list[Any]:
        if name not in self._values:
            try:
                array = self._arrays[name]
                is_struct = _kind_of(array.type) == OBJECT
                self._values[name] = list(map(_value_of, array)) if is_struct else array.to_pylist()
            except (ValueError, OverflowError):
                # `sound` refuses bad text. What is left is a time that Python cannot hold.
                self._values[name] = list(map(_value_or_none, self._arrays[name]))
        return self._values[name]

    def strings(self, name: str) -> Strings:
        levels: list[I64] = []
        array = self._arrays[name]
        while _kind_of(array.type) == LIST and len(levels) < IN_ROWS:
            lengths = array.value_lengths().cast(pa.int64())
            levels.append(offsets_of(_numbers(lengths.fill_null(0) if array.null_count else lengths, np.int64)))
            array = array.flatten()
        if not levels or _kind_of(array.type) != TEXT or not len(array) or not _is_valid(array):
            return Strings.of_lines([None] * self._count)
        array = array.cast(pa.large_string())
        if array.null_count:
            # A null cell is a hole; a null row or word makes its record odd.
            array = array.fill_null("" if len(levels) == IN_ROWS else "\0")
        offsets = np.frombuffer(array.buffers()[1], np.int64)[array.offset : array.offset + len(array) + 1]
        data = np.frombuffer(array.buffers()[2] or b"", np.uint8)
        pieces = levels[1] if len(levels) == IN_ROWS else np.arange(len(array) + 1)
        size = int(offsets[-1] - offsets[0]) + len(array) + len(pieces)
        depths = np.where(self.kinds(name) == LIST, len(levels), 0).astype(np.uint8)
        out = _Out(np.empty(size, np.uint8), np.zeros(len(pieces), np.int64), depths)
        _join_pieces.chosen(0)(data, offsets, pieces, levels[0], out)
        return Strings.of(out.data, out.offsets, levels[0], depths)

    def json(self, name: str, index: int) -> bytes:
        return msgspec.json.encode(self.values(name)[index], enc_hook=str)

    def inner(self, name: str) -> ArrowColumns:
        array = self._arrays[name]
        return ArrowColumns(dict(zip((field.name for field in array.type), array.flatten(), strict=True)), self._count)

    def record(self, index: int) -> Record:
        try:
            return {name: _value_of(array[index]) for name, array in self._arrays.items() if array[index].is_valid}
        except OverflowError as error:
            raise ValueError(error) from None


def _value_of(scalar: Any) -> Any:
    """As in a row, a null field of a struct is an absent one."""
    if _kind_of(scalar.type) != OBJECT or not scalar.is_valid:
        return scalar.as_py()
    return {name: _value_of(field) for name, field in scalar.items() if field.is_valid}


def _value_or_none(scalar: Any) -> Any:
    try:
        return _value_of(scalar)
    except (ValueError, OverflowError):
        return None


def _is_valid(array: Any) -> bool:
    try:
        array.validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def _kind_of(kind: Any) -> int:
    if pa.types.is_string(kind) or pa.types.is_large_string(kind) or pa.types.is_string_view(kind):
        return TEXT
    if pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind):
        return LIST
    return OBJECT if pa.types.is_struct(kind) else OTHER


def _numbers(array: Any, kind: type[np.generic]) -> Array:
    """`to_numpy` would import pandas."""
    return np.frombuffer(array.buffers()[1] or b"", kind, array.offset + len(array))[array.offset :]


class _Out(NamedTuple):
    data: OutU8
    offsets: OutI64
    depths: OutU8


@kernel
def _join_pieces(data: U8, offsets: I64, pieces: I64, starts: I64, out: _Out) -> None:
    """Text `t` is the strings from `pieces[t]` to `pieces[t + 1]`. A record that is not plain gets depth 0."""
    size = 0
    for record in range(len(starts) - 1):
        are_cells, is_plain = out.depths[record] != IN_LIST, True
        for text in range(starts[record], starts[record + 1]):
            for piece in range(pieces[at(text)], pieces[at(text + 1)]):
                first, points = size, 0
                for place in range(offsets[at(piece)], offsets[at(piece + 1)]):
                    byte = data[at(place)]
                    is_plain &= byte != 0
                    out.data[at(size)], size, points = byte, size + 1, points + (byte & 0xC0 != 0x80)
                if are_cells:
                    is_plain &= points <= 1
                    if points == 0 or out.data[at(first)] == _SPACE:
                        out.data[at(first)], size = HOLE_BYTE, first + 1
            out.data[at(size)], out.offsets[at(text + 1)], size = 0, size + 1, size + 1
        if not is_plain:
            out.depths[record] = 0
