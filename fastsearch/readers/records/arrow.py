"""Arrow's record batches as columns. Lists of strings are taken from their buffers."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from fastsearch.kernels import kernel
from fastsearch.kernels.bits import at
from fastsearch.readers.reading import Reading
from fastsearch.readers.records.columns import CELL_GAP, IN_ROWS, PADDING, Chunk, Column, Decoded, Strings
from fastsearch.readers.records.roles import LIST, NULL, OBJECT, OTHER, SPELLED, TEXT, Record
from fastsearch.support import limits
from fastsearch.support.arrays import I64, U8, Array, OutI64, OutU8, offsets_of
from fastsearch.support.caching import cached
from fastsearch.support.texts import Numbered

# A slice of a frame or a file is about this large.
_SLICE_BYTES = 1 << 22


def column_names(schema: Any) -> list[str]:
    return [*schema.names, *(index["name"] for index in _range_indexes(schema))]


def _range_indexes(schema: Any) -> list[Record]:
    """pandas stores an index of evenly spaced numbers as a description. One with a name is a column like any other."""
    with suppress(LookupError, TypeError, ValueError):
        indexes = (index for index in schema.pandas_metadata["index_columns"] if isinstance(index, dict))
        return [
            index for index in indexes if list(map(type, map(index.get, ("name", "start", "step")))) == [str, int, int]
        ]
    return []


def chunks_of(batches: Iterable[Any], names: list[str], before: int, reading: Reading) -> Iterator[Chunk]:
    """`before` rows came before these."""
    for batch in batches:
        most = rows_in_slice(batch.nbytes / max(1, len(batch)))
        for start in range(0, len(batch), most):
            some = batch.slice(start, most)
            lines, before = np.arange(before + 1, before + 1 + len(some)), before + len(some)
            indexes = (index["start"] + index["step"] * (lines - 1) for index in _range_indexes(batch.schema))
            rows = pa.StructArray.from_arrays([*some.columns, *map(_array_of, indexes)], names)
            yield Chunk(
                lines, Numbered(f"{reading.name}:", lines), partial(_row, rows, lines, reading), partial(_all, rows)
            )


def rows_in_slice(row_bytes: float) -> int:
    return int(min(limits.BATCH_PUZZLES, max(1, _SLICE_BYTES // max(1, row_bytes))))


def _row(rows: Any, lines: I64, reading: Reading, index: int) -> Any:
    try:
        return _value_of(rows[index])
    except (UnicodeError, pa.ArrowException) as error:
        raise reading.error(f"this row cannot be read: {error}", int(lines[index])) from None


def _all(rows: Any) -> Column | None:
    try:
        rows.validate(full=True)
    except pa.ArrowInvalid:
        return None
    return ArrowColumn(rows)


class ArrowColumn(Column):
    def __init__(self, array: Any) -> None:
        self._array = array = array.dictionary_decode() if pa.types.is_dictionary(array.type) else array
        kinds = np.full(len(array), kind := _kind_of(array.type), np.uint8)
        if kind == TEXT and len(array):
            data, offsets = _bytes_of(array)
            is_spelled = np.append(data, 0)[offsets[:-1]] | 32 == ord("{")
            kinds[is_spelled & (offsets[1:] > offsets[:-1])] = SPELLED
        if array.null_count:
            kinds[_numbers(array.is_null().cast(pa.uint8()), np.uint8) > 0] = NULL
        super().__init__(kinds)

    @cached
    def _fields(self) -> dict[str, Any]:
        kind = self._array.type
        return (
            dict(zip((field.name for field in kind), self._array.flatten(), strict=True))
            if pa.types.is_struct(kind)
            else {}
        )

    @property
    def names(self) -> Collection[str]:
        return self._fields

    def _member(self, name: str) -> ArrowColumn:
        return ArrowColumn(self._fields[name])

    def take(self, chosen: I64) -> Column:
        with suppress(pa.ArrowNotImplementedError):
            return ArrowColumn(self._array.take(_array_of(chosen)))
        return Decoded(self.values()).take(chosen)

    def values(self) -> list[Any]:
        with suppress(ValueError, OverflowError):
            if not self._fields:
                return list(self._array.to_pylist())
        return list(map(_value_of, self._array))

    def objects(self, names: Collection[str]) -> list[Record]:
        """A null field is an absent one."""
        columns = {name: self.at((name,)).values() for name in self.names if name in names}
        rows = zip(*columns.values(), strict=True)
        return [{name: value for name, value in zip(columns, row, strict=True) if value is not None} for row in rows]

    def strings(self, name: str | None) -> Strings:
        levels: list[I64] = []
        array = self._array
        while _is_list(array.type) and len(levels) < IN_ROWS:
            levels.append(offsets_of(_lengths_of(array)))
            array = array.flatten()
        if pa.types.is_struct(array.type) and name in (members := ArrowColumn(array)._fields):
            # A null member is an absent one, and no hole.
            array = members[name] if members[name].null_count == array.null_count else array
        array = array.dictionary_decode() if pa.types.is_dictionary(array.type) else array
        if not levels or _kind_of(array.type) != TEXT or not len(array):
            return super().strings(name)
        # A null cell is a hole, and a null row or word is odd.
        data, offsets = _bytes_of(
            array.fill_null("" if len(levels) == IN_ROWS else "\0") if array.null_count else array
        )
        pieces = levels[-1] if len(levels) == IN_ROWS else np.arange(len(array) + 1)
        joined = np.empty(int(offsets[-1] - offsets[0]) + len(array) + len(pieces) + len(PADDING), np.uint8)
        strings = Strings(joined, np.zeros(len(pieces), np.int64), levels[0], np.full(len(self), len(levels), np.uint8))
        _join.chosen(0)(data, offsets, pieces, strings.starts, strings.data, strings.offsets, strings.depths)
        return strings


def _value_of(scalar: Any) -> Any:
    """A null field of a struct is an absent one, and so is a time that Python cannot hold."""
    if pa.types.is_struct(scalar.type) and scalar.is_valid:
        return {name: value for name, field in scalar.items() if (value := _value_of(field)) is not None}
    try:
        return scalar.as_py()
    except UnicodeError:
        raise
    except (ValueError, OverflowError):
        return None


def _is_list(kind: Any) -> bool:
    return bool(pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind))


def _kind_of(kind: Any) -> int:
    if pa.types.is_string(kind) or pa.types.is_large_string(kind) or pa.types.is_string_view(kind):
        return TEXT
    return LIST if _is_list(kind) or pa.types.is_map(kind) else OBJECT if pa.types.is_struct(kind) else OTHER


# These take Arrow's buffers as they are: `to_numpy` would import pandas, and `cast` a large module.


def _numbers(array: Any, kind: type[np.generic], more: int = 0) -> Array:
    return np.frombuffer(array.buffers()[1] or b"", kind, array.offset + len(array) + more)[array.offset :]


def _array_of(numbers: Array) -> Any:
    return pa.Array.from_buffers(pa.int64(), len(numbers), [None, pa.py_buffer(numbers.astype(np.int64))])


def _lengths_of(lists: Any) -> Array:
    if lists.null_count or not len(lists) or pa.types.is_fixed_size_list(lists.type):
        return _numbers(lists.value_lengths().cast(pa.int64()).fill_null(0), np.int64)
    return np.diff(_numbers(lists, np.int32 if pa.types.is_list(lists.type) else np.int64, 1))


def _bytes_of(texts: Any) -> tuple[U8, I64]:
    texts = texts.cast(pa.large_string()) if pa.types.is_string_view(texts.type) else texts
    offsets = _numbers(texts, np.int32 if pa.types.is_string(texts.type) else np.int64, 1).astype(np.int64)
    return np.frombuffer(texts.buffers()[2] or b"", np.uint8)[offsets[0] : offsets[-1]], offsets - offsets[0]


@kernel
def _join(data: U8, offsets: I64, pieces: I64, starts: I64, out: OutU8, ends: OutI64, depths: OutU8) -> None:
    """Text `t` is the strings from `pieces[t]` to `pieces[t + 1]`. A zero byte or an empty row gives depth 0."""
    size = 0
    for record in range(len(starts) - 1):
        least = 1
        for text in range(starts[record], starts[record + 1]):
            if pieces[at(text)] == pieces[at(text + 1)]:
                size, least = size + 1, 0
            for piece in range(pieces[at(text)], pieces[at(text + 1)]):
                for place in range(offsets[at(piece)], offsets[at(piece + 1)]):
                    out[at(size)], size, least = data[at(place)], size + 1, least & (data[at(place)] != 0)
                out[at(size)], size = CELL_GAP, size + 1
            out[at(size - 1)], ends[at(text + 1)] = 0, size
        depths[record] *= least
