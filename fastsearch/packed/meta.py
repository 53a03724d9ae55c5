"""The fields of a batch's puzzles that the search has no use for."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Protocol


class Meta(Protocol):
    """Most jobs never ask, so a fast reader leaves the fields undecoded until one does."""

    def of(self, index: int) -> dict[str, Any]:
        """One puzzle's fields."""

    def column(self, name: str) -> list[Any]:
        """One field of every puzzle, and None where it is absent."""

    def slice(self, start: int, stop: int) -> Meta: ...


@dataclass(frozen=True, eq=False)
class ListedMeta:
    records: list[dict[str, Any]]

    def of(self, index: int) -> dict[str, Any]:
        return dict(self.records[index])

    def column(self, name: str) -> list[Any]:
        return [record.get(name) for record in self.records]

    def slice(self, start: int, stop: int) -> ListedMeta:
        return ListedMeta(self.records[start:stop])
