"""A sequence whose items are made only when they are asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar, overload

from fastsearch.support.startup import frozen

T = TypeVar("T")


@frozen
class Mapped(Sequence[T]):
    function: Callable[[Any], T]
    sources: Sequence[Any]

    def __len__(self) -> int:
        return len(self.sources)

    def __iter__(self) -> Iterator[T]:
        return map(self.function, self.sources)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Mapped[T]: ...
    def __getitem__(self, index: int | slice) -> T | Mapped[T]:
        if isinstance(index, slice):
            return Mapped(self.function, self.sources[index])
        return self.function(self.sources[index])
