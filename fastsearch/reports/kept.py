"""The fields that --keep carries from puzzles into a report."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from fastsearch.packed.batch import Batch
from fastsearch.support.errors import excerpt
from fastsearch.support.notes import note
from fastsearch.support.startup import pattern
from fastsearch.support.texts import Numbered

# Each field's value for every puzzle, and None where it is absent.
Fields: TypeAlias = dict[str, list[Any]]

# A sheet or a page is named in brackets.
_LOCATION = pattern(r"(.*?)(?:\[[^\[\]]*\])?(?::(\d+))?", re.DOTALL)


class KeptFields:
    def __init__(self, names: tuple[str, ...]) -> None:
        self.names, self._unmet = names, set(names)

    def of(self, batch: Batch) -> Fields:
        fields = {name: _field(batch, name) for name in self.names}
        self._unmet = self._unmet - {name for name in self._unmet if any(value is not None for value in fields[name])}
        return fields

    def add(self, other: KeptFields) -> None:
        """Take note of what a worker has met."""
        self._unmet = self._unmet & other._unmet

    def tell_of_absent(self) -> None:
        """A name that no puzzle has is most often a slip."""
        if self._unmet:
            note(f"--keep: no puzzle has {' or '.join(excerpt(name) for name in self.names if name in self._unmet)}")


def column_names(fields: Iterable[str], taken: Iterable[str]) -> list[str]:
    """A column's name for each field. SQL ignores case, so names must differ in more than that."""
    used, names = {name.lower() for name in taken}, []
    for name in fields:
        while name.lower() in used:
            name = f"meta_{name}"
        used.add(name.lower())
        names.append(name)
    return names


def _field(batch: Batch, name: str) -> list[Any]:
    own = batch.meta.column(name) if batch.meta else None
    known = _known_field(batch, name)
    if own is None or known is None:
        return own or list(known or [None] * len(batch))
    return [other if value is None else value for value, other in zip(own, known, strict=True)]


def _known_field(batch: Batch, name: str) -> Sequence[Any] | None:
    """What the batch itself holds under this name."""
    if name in ("file", "line"):
        return _files_and_lines(batch)[name == "line"]
    if name in ("grid", "words", "key", "wrap", "rows", "columns"):
        values = (getattr(batch.puzzle(index), name) for index in range(len(batch)))
        return [list(value) or None if isinstance(value, tuple) else value for value in values]
    return {"id": batch.ids, "title": batch.titles}.get(name)


def _files_and_lines(batch: Batch) -> tuple[list[str | None], list[int | None]]:
    locations = batch.locations
    if isinstance(locations, Numbered) and locations.prefix.endswith(":"):
        return [_file_and_line(locations[0])[0]] * len(batch), locations.numbers.tolist()
    # A puzzle from no file is located by its id.
    pairs = [
        (None, None) if place == id else _file_and_line(place) for place, id in zip(locations, batch.ids, strict=True)
    ]
    return [file for file, _ in pairs], [line for _, line in pairs]


def _file_and_line(location: str) -> tuple[str | None, int | None]:
    parts = _LOCATION.fullmatch(location)
    assert parts
    return parts[1] or None, int(parts[2]) if parts[2] else None
