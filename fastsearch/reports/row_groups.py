"""One Parquet file from row groups that were encoded apart, so that every worker can encode its own.

pyarrow writes each group as a whole file. Its pages are kept as they are, and its entry in the footer, which is in
Thrift's compact protocol, is moved to where the pages then lie.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from fastsearch.reports.field_types import pa
from fastsearch.support.errors import import_extra

pq = import_extra("pyarrow.parquet", "parquet", "Parquet")

MAGIC = b"PAR1"
# Paths of field numbers from the footer down, as parquet.thrift gives them.
_ROWS, _GROUPS, _ORDINAL = (3,), (4,), (4, 7)
_OFFSETS = {(4, 5), (4, 1, 2), (4, 1, 3, 9), (4, 1, 3, 10), (4, 1, 3, 11)}
_TRUE, _FALSE, _BYTE, _I16, _I32, _I64, _DOUBLE, _BINARY, _LIST, _SET, _MAP, _STRUCT = range(1, 13)
_Spans = list[tuple[tuple[int, ...], int, int]]


class GroupEntry(NamedTuple):
    """A group's entry in the footer: bytes, and between them offsets as they were in its own file."""

    pieces: list[bytes | int]
    rows: int
    size: int


def encoded_group(table: Any) -> tuple[bytes, GroupEntry]:
    pages, footer, spans = _written(table)
    start, stop = next((start, stop) for path, start, stop in spans if path == _GROUPS)
    pieces: list[bytes | int] = []
    # The first byte says that the list has one item.
    done = start + 1
    for path, start, end in spans:
        if path in _OFFSETS:
            pieces += footer[done:start], _varint_at(footer, start)[0] >> 1
            done = end
        elif path == _ORDINAL:
            # It is optional and last, and would be 0 in every group.
            pieces.append(footer[done : start - 1])
            done = end
    return pages, GroupEntry([*pieces, footer[done:stop]], len(table), len(pages))


class Footer:
    def __init__(self) -> None:
        self._entries: list[bytes] = []
        self._rows = self._size = 0

    def add(self, entry: GroupEntry) -> None:
        """An offset of 0 stands for none."""
        moved = (_varint(2 * (one and one + self._size)) if isinstance(one, int) else one for one in entry.pieces)
        self._entries.append(b"".join(moved))
        self._rows, self._size = self._rows + entry.rows, self._size + entry.size

    def encoded(self, schema: Any) -> bytes:
        _, footer, spans = _written(schema.empty_table())
        rows, groups = ((start, stop) for path, start, stop in spans if path in (_ROWS, _GROUPS))
        count = len(self._entries)
        listed = bytes([min(count, 15) << 4 | _STRUCT]) + _varint(count) * (count >= 15)
        before = footer[: rows[0]], _varint(2 * self._rows), footer[rows[1] : groups[0]], listed
        whole = b"".join((*before, *self._entries, footer[groups[1] :]))
        return whole + len(whole).to_bytes(4, "little") + MAGIC


def _written(table: Any) -> tuple[bytes, bytes, _Spans]:
    """The pages and the footer of a file of one group, and where each of the footer's values lies."""
    stream = pa.BufferOutputStream()
    pq.write_table(table, stream, max(1, len(table)), store_schema=False, write_page_index=False)
    file, spans = memoryview(stream.getvalue()), _Spans()
    start = len(file) - 8 - int.from_bytes(file[-8:-4], "little")
    footer = bytes(file[start:-8])
    _end_of(footer, 0, _STRUCT, (), spans)
    return bytes(file[len(MAGIC) : start]), footer, spans


def _end_of(data: bytes, at: int, kind: int, path: tuple[int, ...], spans: _Spans) -> int:
    if kind == _STRUCT:
        field = 0
        while header := data[at]:
            field, kind, start = field + (header >> 4), header & 15, at + 1
            if not header >> 4:
                zigzag, start = _varint_at(data, start)
                field = zigzag >> 1
            # A field that is true or false has no more than its header.
            at = start if kind in (_TRUE, _FALSE) else _end_of(data, start, kind, (*path, field), spans)
            spans.append(((*path, field), start, at))
        return at + 1
    if kind in (_LIST, _SET):
        kind = data[at] & 15
        count, at = _varint_at(data, at + 1) if data[at] >> 4 == 15 else (data[at] >> 4, at + 1)
        for _ in range(count):
            at = _end_of(data, at, kind, path, spans)
        return at
    if kind in (_I16, _I32, _I64, _BINARY):
        number, at = _varint_at(data, at)
        return at + number * (kind == _BINARY)
    return at + {_TRUE: 1, _FALSE: 1, _BYTE: 1, _DOUBLE: 8}[kind]


def _varint_at(data: bytes, at: int) -> tuple[int, int]:
    number = shift = 0
    while True:
        number, shift, at = number | (data[at] & 127) << shift, shift + 7, at + 1
        if data[at - 1] < 128:
            return number, at


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)
