"""One Arrow type for each of users' fields, whose values may be anything."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from fastsearch.reports.kept import Fields
from fastsearch.reports.values import as_text
from fastsearch.support.errors import import_extra

pa = import_extra("pyarrow", "parquet", "Parquet")

_MISFIT = (pa.ArrowException, OverflowError, TypeError, ValueError)
# An object with more members is a mapping, whose names are data.
_MOST_MEMBERS = 64


class FieldTypes:
    """The type that holds all the values of a field. Where none does, it becomes text, so that nothing is lost.

    Every value goes to `widen`, then to `confirm`, and only then to `array`.
    """

    def __init__(self) -> None:
        self._kinds: dict[str, set[type]] = {}
        # None stands for text.
        self._types: dict[str, Any] = {}

    @property
    def names(self) -> list[str]:
        return list(self._types)

    def type_of(self, name: str) -> Any:
        return pa.string() if self._types[name] is None else self._types[name]

    def widen(self, fields: Fields) -> None:
        for name, values in fields.items():
            kinds = self._kinds[name] = self._kinds.get(name, set()) | set(map(type, values)) - {type(None)}
            known = self._types.get(name, pa.null())
            # Arrow would take True for 1.0, and a text for a list of its letters.
            is_one_kind = len(kinds) < 2 or kinds == {int, float}
            self._types[name] = _widened(known, values) if is_one_kind and known is not None else None

    def confirm(self, fields: Fields) -> None:
        """A later value may have widened the type to one that an earlier value does not fit, as a long integer."""
        for name, values in fields.items():
            try:
                if self._types[name] is not None and _is_storable(self._types[name]):
                    pa.array(values, self._types[name])
                    continue
            except _MISFIT:
                pass
            self._types[name] = None

    def array(self, name: str, values: list[Any]) -> Any:
        if self._types[name] is None:
            values = [None if value is None else as_text(value) for value in values]
        return pa.array(values, self.type_of(name))


def _widened(known: Any, values: list[Any]) -> Any:
    try:
        schemas = [pa.schema([("", kind)]) for kind in (known, pa.infer_type(values))]
        wide = pa.unify_schemas(schemas, promote_options="permissive").types[0]
    except _MISFIT:
        return None
    return wide if all(part.num_fields <= _MOST_MEMBERS for part in _parts(wide)) else None


def _is_storable(kind: Any) -> bool:
    """Parquet has no form for an object without members."""
    return all(part.num_fields or not pa.types.is_struct(part) for part in _parts(kind))


def _parts(kind: Any) -> Iterable[Any]:
    yield kind
    for index in range(kind.num_fields):
        yield from _parts(kind.field(index).type)
