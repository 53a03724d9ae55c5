"""Tells when puzzles share an id, since a join on ids would then mix them up."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, islice

import numpy as np

from fastsearch.support.arrays import I64
from fastsearch.support.errors import excerpt
from fastsearch.support.notes import note
from fastsearch.support.texts import Numbered

_WATCHED = 1_000_000
# Of the rest only hashes are kept, so a repeat among them goes unnamed.
_NAMED = 10_000


class RepeatedIds:
    def __init__(self) -> None:
        self._left = _WATCHED
        self._numbers: dict[str, list[I64]] = {}
        self._hashes: list[I64] = []
        self._named: list[str] = []

    def add(self, ids: Sequence[str]) -> None:
        if not self._left:
            return
        ids = ids[: self._left]
        self._left -= len(ids)
        self._named += islice(ids, _NAMED - len(self._named))
        if isinstance(ids, Numbered):
            self._numbers.setdefault(ids.prefix, []).append(ids.numbers)
        else:
            self._hashes.append(_hashes(ids))

    def finish(self) -> None:
        repeats, example = self._among_texts() if self._hashes else self._among_numbers()
        if repeats:
            who = "1 puzzle has" if repeats == 1 else f"{repeats:,} puzzles have"
            such_as = "" if example is None else f", such as {excerpt(example)}"
            note(f"{who} the id of an earlier one{such_as}; --keep file,line tells them apart")

    def _among_numbers(self) -> tuple[int, str | None]:
        """Most ids are a prefix and a number, and need never be spelled out."""
        repeats = [Numbered(prefix, _repeats(numbers)) for prefix, numbers in self._numbers.items()]
        return sum(map(len, repeats)), next(chain.from_iterable(repeats), None)

    def _among_texts(self) -> tuple[int, str | None]:
        numbered = (Numbered(prefix, numbers) for prefix, arrays in self._numbers.items() for numbers in arrays)
        repeats = _repeats([*self._hashes, *map(_hashes, numbered)])
        if not len(repeats):
            return 0, None
        known = set(repeats.tolist())
        return len(repeats), next((id for id in self._named if hash(id) in known), None)


def _hashes(ids: Sequence[str]) -> I64:
    return np.fromiter(map(hash, ids), np.int64, len(ids))


def _repeats(arrays: list[I64]) -> I64:
    values = np.concatenate(arrays)
    values.sort()
    repeats: I64 = values[1:][values[1:] == values[:-1]]
    return repeats
