"""The fields of a batch's puzzles that the search has no use for."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence, Set
from typing import Any

from fastsearch.support.caching import cached
from fastsearch.support.startup import frozen


class Meta(ABC):
    """Most jobs never ask, so a reader leaves the fields undecoded until one does."""

    @abstractmethod
    def records(self) -> list[dict[str, Any]]:
        """Every puzzle's fields, not to be changed."""

    @property
    def names(self) -> Set[str]:
        """Every field that a puzzle has, and perhaps some more."""
        return set().union(*self.records())

    def column(self, name: str) -> list[Any]:
        """One field of every puzzle, and None where it is absent."""
        return [record.get(name) for record in self.records()]

    def of(self, index: int) -> dict[str, Any]:
        return dict(self._records[index])

    def take(self, chosen: Sequence[int]) -> Meta:
        return _ChosenMeta(self, chosen)

    def slice(self, start: int, stop: int) -> Meta:
        return self.take(range(start, stop))

    @cached
    def _records(self) -> list[dict[str, Any]]:
        return self.records()

    @cached
    def _columns(self) -> dict[str, list[Any]]:
        """Those that its parts have asked for."""
        return {}


@frozen
class ListedMeta(Meta):
    listed: list[dict[str, Any]]

    def records(self) -> list[dict[str, Any]]:
        return self.listed


@frozen
class JoinedMeta(Meta):
    """The fields of several batches, each with its number of puzzles."""

    parts: list[tuple[Meta | None, int]]

    def records(self) -> list[dict[str, Any]]:
        return [fields for meta, size in self.parts for fields in (meta.records() if meta else [{}] * size)]

    @property
    def names(self) -> Set[str]:
        return set().union(*(meta.names for meta, _ in self.parts if meta))

    def column(self, name: str) -> list[Any]:
        return [value for meta, size in self.parts for value in (meta.column(name) if meta else [None] * size)]


@frozen
class _ChosenMeta(Meta):
    whole: Meta
    chosen: Sequence[int]

    def records(self) -> list[dict[str, Any]]:
        return list(map(self.whole._records.__getitem__, self.chosen))

    def of(self, index: int) -> dict[str, Any]:
        return self.whole.of(self.chosen[index])

    @property
    def names(self) -> Set[str]:
        return self.whole.names

    def column(self, name: str) -> list[Any]:
        if name not in self.whole._columns:
            self.whole._columns[name] = self.whole.column(name)
        return list(map(self.whole._columns[name].__getitem__, self.chosen))
