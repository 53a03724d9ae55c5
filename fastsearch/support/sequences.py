"""Sequences whose items are made only when they are asked for."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, chain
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


class Chained(Sequence[T]):
    """Sequences end to end, which stay as lazy as they are."""

    def __init__(self, parts: Sequence[Sequence[T]]) -> None:
        self._parts, self._starts = parts, [0, *accumulate(map(len, parts))]

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[T]:
        return chain.from_iterable(self._parts)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[T]: ...
    def __getitem__(self, index: int | slice) -> T | Sequence[T]:
        if isinstance(index, slice):
            return taken(self, range(len(self))[index])
        part = bisect(self._starts, index % len(self) if index < 0 else index) - 1
        return self._parts[part][index % len(self) - self._starts[part]]


def chained(parts: Sequence[Sequence[T]]) -> Sequence[T]:
    """Items that one function makes are still known as its work."""
    mapped = [part for part in parts if isinstance(part, Mapped)]
    if len(mapped) == len(parts) and len({part.function for part in mapped}) == 1:
        return Mapped(mapped[0].function, Chained([part.sources for part in mapped]))
    return Chained(parts)


def taken(items: Sequence[T], chosen: Sequence[int]) -> Sequence[T]:
    if isinstance(items, Mapped):
        return Mapped(items.function, taken(items.sources, chosen))
    return Mapped(items.__getitem__, chosen)
