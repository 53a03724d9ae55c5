"""Pieces of a table that wait for the types of their puzzles' fields, which only the last puzzle settles."""

from __future__ import annotations

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from typing import IO, Any, NamedTuple

from fastsearch.reports.field_types import FieldTypes, pa
from fastsearch.reports.kept import Fields, column_names
from fastsearch.support.caching import cached
from fastsearch.support.errors import UsageError
from fastsearch.support.output import writing

_MOST_FIELDS = 1000
_SPOOL = "a temporary file (TMPDIR says where)"


class Piece(NamedTuple):
    """Some puzzles' fields; and tables of rows, each with the puzzle of every row."""

    fields: Fields
    tables: Iterable[tuple[Any, Any]]

    def split(self) -> Iterator[Piece]:
        """A piece for each table, which is made only when it is asked for."""
        yield Piece(self.fields, ())
        yield from (Piece(self.fields, [table]) for table in self.tables)

    @property
    def nbytes(self) -> int:
        return sum(table.nbytes for table, _ in self.tables)


class Spool:
    """Keeps pieces in temporary files, so that memory stays flat. The fields lie apart, as they are read thrice."""

    def __init__(self) -> None:
        self._counts: list[int] = []

    @cached
    def _fields(self) -> IO[bytes]:
        return _temporary()

    @cached
    def _tables(self) -> IO[bytes]:
        return _temporary()

    def append(self, piece: Piece) -> None:
        self._counts.append(0)
        _store(piece.fields, self._fields)
        for table in piece.tables:
            _store(table, self._tables)
            self._counts[-1] += 1

    def __iter__(self) -> Iterator[Piece]:
        """A pass must read the tables of every piece, or of none."""
        self._fields.seek(0)
        self._tables.seek(0)
        for count in self._counts:
            yield Piece(_load(self._fields), (_load(self._tables) for _ in range(count)))

    def close(self) -> None:
        self._fields.close()
        self._tables.close()


def _temporary() -> IO[bytes]:
    with writing(_SPOOL):
        return tempfile.TemporaryFile()


def _store(value: Any, file: IO[bytes]) -> None:
    data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    with writing(_SPOOL):
        pickle.dump((pa.compress(data, "lz4", asbytes=True), len(data)), file)
        file.flush()


def _load(file: IO[bytes]) -> Any:
    return pickle.loads(pa.decompress(*pickle.load(file), codec="lz4"))


def joined(schema: Any, pieces: list[Piece] | Spool) -> tuple[Any, Iterator[Any]]:
    """The schema and the tables, with a further column for each field."""
    types = FieldTypes()
    for piece in pieces:
        types.widen(piece.fields)
        if len(types.names) > _MOST_FIELDS:
            raise UsageError(
                f"the puzzles have over {_MOST_FIELDS:,} different fields, too many for columns; use jsonl"
            )
    for piece in pieces:
        types.confirm(piece.fields)
    columns = zip(column_names(types.names, schema.names), map(types.type_of, types.names), strict=True)
    whole = pa.schema([*schema, *columns])

    def tables() -> Iterator[Any]:
        for fields, tables in pieces:
            arrays = {name: types.array(name, values) for name, values in fields.items()}
            for table, puzzles in tables:
                rows = pa.array(puzzles, pa.int32())
                further = (
                    arrays[name].take(rows) if name in arrays else pa.nulls(len(table), types.type_of(name))
                    for name in types.names
                )
                yield pa.table([*table.columns, *further], schema=whole)

    return whole, tables()
