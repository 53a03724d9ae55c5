"""Many records, field by field: what JSON text, Arrow and Python's own values offer to the reader."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any

import msgspec
import numpy as np

from fastsearch.packed.batch import WordLists
from fastsearch.readers.reading import Reading
from fastsearch.readers.records.roles import Path, Record, kind_of
from fastsearch.support.arrays import I64, U8
from fastsearch.support.caching import cached
from fastsearch.support.errors import excerpt
from fastsearch.support.sequences import Mapped
from fastsearch.support.startup import frozen
from fastsearch.support.texts import Texts

# UTF-8 never uses this byte, so it can stand between the cells of a row.
CELL_GAP = 0xFF
# The depth at which a value's strings lie in its lists. A value of any other form has depth 0.
IN_LIST, IN_ROWS = 1, 2
# What follows a text, so that kernels may read whole vectors, and run on to a byte that JSON has nowhere.
PADDING = b"\n" + bytes(63)

encoded = msgspec.json.Encoder(enc_hook=str).encode
members_in = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode


@frozen
class Strings:
    """A list of strings for each value, laid out as in `WordLists`. A row of cells is one string, with gaps in it."""

    data: U8
    offsets: I64
    starts: I64
    depths: U8

    @classmethod
    def of_lines(cls, texts: Sequence[str | None]) -> Strings:
        """A value without a text gets one empty string, and depth 0."""
        whole = Texts.of([text if text and "\0" not in text else "" for text in texts])
        lines = Texts.terminated(whole.data.replace(b"\n", b"\0"))
        starts, depths = np.searchsorted(lines.offsets, whole.offsets), np.diff(whole.offsets) > 1
        return cls(np.frombuffer(lines.data + PADDING, np.uint8), lines.offsets, starts, depths.view(np.uint8))

    def lists(self) -> WordLists:
        return WordLists(Texts(self.data[: self.offsets[-1]].tobytes(), self.offsets), self.starts)


class Column(ABC):
    """A value for each record: the record itself, or one of its fields."""

    def __init__(self, kinds: U8) -> None:
        self.kinds = kinds
        self._members: dict[str, Column] = {}

    def __len__(self) -> int:
        return len(self.kinds)

    @property
    @abstractmethod
    def names(self) -> Collection[str]:
        """The members that its objects have."""

    @abstractmethod
    def _member(self, name: str) -> Column: ...

    @abstractmethod
    def take(self, chosen: I64) -> Column: ...

    @abstractmethod
    def values(self) -> list[Any]: ...

    def texts(self) -> Sequence[bytes]:
        """Each value as JSON."""
        return Mapped(encoded, self.values())

    def strings(self, name: str | None) -> Strings:
        """Of lists, without an object for each string. An object in them stands for its member of this name."""
        return Strings.of_lines([None] * len(self))

    def objects(self, names: Collection[str]) -> list[Record]:
        return [{name: item for name, item in value.items() if name in names} for value in self.values()]

    def at(self, path: Path) -> Column:
        if not path:
            return self
        if (name := path[0]) not in self._members:
            self._members[name] = self._member(name) if name in self.names else Decoded([None] * len(self))
        return self._members[name].at(path[1:])

    def fields(self, within: Path) -> Iterator[Path]:
        """The members of the records, and of the objects along a path, which are taken to be one with them."""
        for depth in range(len(within) + 1):
            paths = ((*within[:depth], name) for name in self.at(within[:depth]).names)
            yield from (path for path in paths if path != within[: depth + 1])


class Decoded(Column):
    """Python's values, and the JSON that they came from, if they did."""

    def __init__(self, values: list[Any], texts: Sequence[bytes] | None = None) -> None:
        super().__init__(np.fromiter(map(kind_of, values), np.uint8, len(values)))
        self._values, self._texts = values, texts

    @cached
    def names(self) -> Collection[str]:
        return dict.fromkeys(chain.from_iterable(value for value in self._values if isinstance(value, dict)))

    def _member(self, name: str) -> Decoded:
        values = [value.get(name) if isinstance(value, dict) else None for value in self._values]
        return Decoded(values, self._texts and Mapped(partial(_member_text, name), self._texts))

    def take(self, chosen: I64) -> Decoded:
        places = chosen.tolist()
        texts = self._texts and Mapped(self._texts.__getitem__, places)
        return Decoded(list(map(self._values.__getitem__, places)), texts)

    def values(self) -> list[Any]:
        return self._values

    def texts(self) -> Sequence[bytes]:
        return self._texts or super().texts()


def distinct_names(names: Sequence[str], reading: Reading) -> list[str]:
    """Of a table's columns. One without a name of its own goes by its number."""
    distinct: dict[str, None] = {}
    for number, name in enumerate(map(str.strip, names), 1):
        if name in distinct:
            reading.note(None, f"two columns are named {excerpt(name)}; the second is kept as column_{number}")
        own = name if name and name not in distinct else f"column_{number}"
        while own in distinct:
            own += "_"
        distinct[own] = None
    return list(distinct)


def _member_text(name: str, text: bytes) -> bytes:
    return bytes(members_in(text).get(name, b"null"))


@frozen
class Chunk:
    """Records that are read together."""

    lines: I64
    locations: Sequence[str]
    # Raises InputError for a record that cannot be decoded.
    value_of: Callable[[int], Any]
    # All of them at once, for kernels. Those that it cannot vouch for are NULL.
    column: Callable[[], Column | None] = lambda: None
    # Each as it stood in its file, if that was JSON.
    texts: Sequence[bytes] | None = None

    def __len__(self) -> int:
        return len(self.lines)
