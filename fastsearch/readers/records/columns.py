"""Many records, field by field: what JSON text, Arrow and CSV offer to the reader of whole batches."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Protocol

from fastsearch.packed.meta import Meta
from fastsearch.readers.records.packing import Strings
from fastsearch.readers.records.roles import Record
from fastsearch.support.arrays import U8, Array
from fastsearch.support.caching import cached
from fastsearch.support.startup import frozen

# The kinds of value.
ABSENT, NULL, TEXT, LIST, OBJECT, OTHER = range(6)


class Columns(Protocol):
    @property
    def names(self) -> Sequence[str]: ...

    def sound(self, unpacked: Sequence[str] = ()) -> Array:
        """A mask of the records that are well formed, but for the lists in the fields that `strings` checks."""

    def kinds(self, name: str) -> U8: ...

    def values(self, name: str) -> list[Any]:
        """None where the field is absent."""

    def strings(self, name: str) -> Strings:
        """The field's lists, without an object for each string."""

    def json(self, name: str, index: int) -> bytes: ...

    def inner(self, name: str) -> Columns:
        """The members of the field's objects."""

    def record(self, index: int) -> Record:
        """Raises ValueError if it cannot be decoded."""


@frozen
class ColumnMeta(Meta):
    """The other fields of the records from `start` to `stop`, over the `outer` ones of their wrapper."""

    # For each field, its columns, and the kind of value from which on it counts as present.
    fields: dict[str, tuple[Columns, int]]
    outer: Record
    start: int
    stop: int

    def of(self, index: int) -> Record:
        return dict(self._records[index])

    def records(self) -> list[Record]:
        return self._records

    @cached
    def _records(self) -> list[Record]:
        records = [self.outer.copy() for _ in range(self.start, self.stop)]
        for name in self.fields:
            values = self.fields[name][0].values(name)[self.start : self.stop]
            for record, value, is_present in zip(records, values, self._present(name), strict=True):
                if is_present:
                    record[name] = value
        return records

    def column(self, name: str) -> list[Any]:
        if name not in self.fields:
            return [self.outer.get(name)] * (self.stop - self.start)
        if name in self.outer:
            return [record[name] for record in self._records]
        return self.fields[name][0].values(name)[self.start : self.stop]

    def slice(self, start: int, stop: int) -> ColumnMeta:
        return replace(self, start=self.start + start, stop=self.start + stop)

    def _present(self, name: str) -> list[bool]:
        columns, least = self.fields[name]
        present: list[bool] = (columns.kinds(name)[self.start : self.stop] >= least).tolist()
        return present
