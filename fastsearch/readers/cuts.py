"""Where a run in parts may be cut."""

from __future__ import annotations

from collections.abc import Iterator

from fastsearch.readers.files.stream import TextStream
from fastsearch.readers.reading import Item, Mark


class Cuts:
    """Asks for a mark at the first puzzle in each further `every` bytes, counted across documents."""

    def __init__(self, every: int, start: Mark | None = None) -> None:
        self.start, self._every, self._passed = start, every, 0
        self._take(start.offset if start else 0)

    @property
    def due(self) -> int:
        """The offset, in the document in hand, from which the next mark is wanted."""
        return self._due - self._passed

    def pass_over(self, size: int) -> None:
        self._passed += size

    def select(self, items: Iterator[Item], stream: TextStream) -> Iterator[Item]:
        """The items of the stream, with only the marks that are due."""
        if self.start:
            stream.seek(self.start)
        stream.cut_at = self.due
        waiting: list[Mark] = []
        for item in items:
            if not isinstance(item, Mark):
                # A mark counts only if a puzzle follows it.
                yield from (*waiting, item)
                waiting = []
            elif item.offset >= self.due:
                self._take(item.offset)
                stream.cut_at, waiting = self.due, [item]
        self.pass_over(stream.offset)

    def _take(self, offset: int) -> None:
        self._due = ((self._passed + offset) // self._every + 1) * self._every
