"""Many strings held without a Python object for each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import overload

import numpy as np

from fastsearch.support.arrays import I64, U8, Array, gathered, offsets_of
from fastsearch.support.startup import frozen


def encodable(text: str) -> str:
    """The text with lone surrogates, which undecodable file names hold, spelled out as escapes."""
    return text.encode("utf-8", "backslashreplace").decode()


def code_points(text: str) -> I64:
    """As 64-bit numbers, which index a table three times as fast as narrower ones."""
    return np.frombuffer(text.encode("utf-32-le"), "<u4").astype(np.int64)


@frozen
class Texts:
    """Strings in one UTF-8 buffer, each followed by a zero byte."""

    data: bytes
    offsets: I64

    @classmethod
    def of(cls, strings: Sequence[str]) -> Texts:
        data = ("\0".join(strings) + "\0").encode("utf-8", "backslashreplace") if strings else b""
        texts = cls.terminated(data)
        if len(texts) == len(strings):
            return texts
        lengths = [len(string.encode("utf-8", "backslashreplace")) + 1 for string in strings]
        return cls(data, offsets_of(np.array(lengths)))

    @classmethod
    def terminated(cls, data: bytes) -> Texts:
        ends = (np.frombuffer(data, np.uint8) == 0).nonzero()[0]
        offsets = np.zeros(len(ends) + 1, np.int64)
        np.add(ends, 1, out=offsets[1:])
        return cls(data, offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> str:
        return self.data[self.offsets[index] : self.offsets[index + 1] - 1].decode()

    @property
    def array(self) -> U8:
        return np.frombuffer(self.data, np.uint8)

    @property
    def zero_free(self) -> bool:
        """Whether the terminators are the only zero bytes."""
        return len(self.data) - int(np.count_nonzero(self.array)) == len(self)

    def slice(self, start: int, stop: int) -> Texts:
        offsets = self.offsets[start : stop + 1]
        return Texts(self.data[offsets[0] : offsets[-1]], offsets - offsets[0])

    def take(self, chosen: Array) -> Texts:
        starts, stops = self.offsets[chosen], self.offsets[chosen + 1]
        return Texts(gathered(self.array, starts, stops).tobytes(), offsets_of(stops - starts))

    def followed_by(self, other: Texts) -> Texts:
        return Texts(self.data + other.data, np.append(self.offsets[:-1], other.offsets + len(self.data)))

    def tolist(self) -> list[str]:
        if self.zero_free:
            return self.data.decode().split("\0")[:-1]
        return [self[index] for index in range(len(self))]


@frozen
class Numbered(Sequence[str]):
    """Labels that are one prefix and a number, such as `book.txt#7`."""

    prefix: str
    numbers: I64

    def __len__(self) -> int:
        return len(self.numbers)

    def __iter__(self) -> Iterator[str]:
        return (f"{self.prefix}{number}" for number in self.numbers.tolist())

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> Numbered: ...
    def __getitem__(self, index: int | slice) -> str | Numbered:
        if isinstance(index, slice):
            return Numbered(self.prefix, self.numbers[index])
        return f"{self.prefix}{self.numbers[index]}"
