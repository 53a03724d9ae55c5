"""Tells when puzzles share an id, since a join on ids would then mix them up."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import chain

import numpy as np

from fastsearch.support.arrays import I64
from fastsearch.support.errors import excerpt
from fastsearch.support.notes import note
from fastsearch.support.startup import pattern
from fastsearch.support.texts import Numbered

_WATCHED = 1_000_000
# Of the rest only hashes are kept, so a repeat among them goes unnamed.
_NAMED = 10_000
_NUMBERED = pattern(r"(.*#)([1-9][0-9]{0,17})", re.DOTALL)


class RepeatedIds:
    def __init__(self) -> None:
        self._seen = 0
        self._hashes = [np.empty(0, np.int64)]
        self._named: list[Sequence[str]] = []

    @property
    def wants_more(self) -> bool:
        return self._seen < _WATCHED

    def add(self, ids: Sequence[str]) -> None:
        if self._seen < _NAMED:
            self._named.append(ids[: _NAMED - self._seen])
        if self._seen < _WATCHED:
            self._hashes.append(_hashes(ids[: _WATCHED - self._seen]))
        self._seen += len(ids)

    def finish(self) -> None:
        hashes = np.concatenate(self._hashes)
        self._hashes.clear()
        hashes.sort()
        if len(repeats := hashes[1:][hashes[1:] == hashes[:-1]]):
            known = set(repeats.tolist())
            example = next((id for id in chain.from_iterable(self._named) if _hash(id) in known), None)
            who = "1 puzzle has" if len(repeats) == 1 else f"{len(repeats):,} puzzles have"
            such_as = "" if example is None else f", such as {excerpt(example)}"
            note(f"{who} the id of an earlier one{such_as}; --keep file,line tells them apart")


def _hash(id: str) -> int:
    """Most ids are a prefix and a number. Hashed so, they need never be spelled out."""
    numbered = _NUMBERED.fullmatch(id)
    return hash(numbered[1]) ^ int(numbered[2]) if numbered else hash(id)


def _hashes(ids: Sequence[str]) -> I64:
    if isinstance(ids, Numbered) and ids.prefix.endswith("#"):
        return hash(ids.prefix) ^ ids.numbers
    return np.fromiter(map(_hash if "#" in "".join(ids) else hash, ids), np.int64, len(ids))
