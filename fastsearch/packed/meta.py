"""The fields of a batch's puzzles that the search has no use for."""

from __future__ import annotations

from typing import Any, Protocol

from fastsearch.support.caching import cached
from fastsearch.support.startup import frozen


class Meta(Protocol):
    """Most jobs never ask, so a fast reader leaves the fields undecoded until one does."""

    def of(self, index: int) -> dict[str, Any]:
        """One puzzle's fields."""

    def records(self) -> list[dict[str, Any]]:
        """Every puzzle's fields, not to be changed."""

    def column(self, name: str) -> list[Any]:
        """One field of every puzzle, and None where it is absent."""

    def slice(self, start: int, stop: int) -> Meta: ...


@frozen
class ListedMeta:
    listed: list[dict[str, Any]]

    def of(self, index: int) -> dict[str, Any]:
        return dict(self.listed[index])

    def records(self) -> list[dict[str, Any]]:
        return self.listed

    def column(self, name: str) -> list[Any]:
        return [record.get(name) for record in self.listed]

    def slice(self, start: int, stop: int) -> ListedMeta:
        return ListedMeta(self.listed[start:stop])


@frozen
class JoinedMeta:
    """The fields of several batches, each with its number of puzzles."""

    parts: list[tuple[Meta | None, int]]

    @cached
    def _whole(self) -> ListedMeta:
        return ListedMeta([fields for meta, size in self.parts for fields in (meta.records() if meta else [{}] * size)])

    def of(self, index: int) -> dict[str, Any]:
        return self._whole.of(index)

    def records(self) -> list[dict[str, Any]]:
        return self._whole.records()

    def column(self, name: str) -> list[Any]:
        return [value for meta, size in self.parts for value in (meta.column(name) if meta else [None] * size)]

    def slice(self, start: int, stop: int) -> ListedMeta:
        return self._whole.slice(start, stop)
