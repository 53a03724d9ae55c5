"""JSON text to values, without losing a member whose name is given twice."""

from __future__ import annotations

import json
from collections import Counter
from typing import Any

import msgspec


class Repeating(dict[str, Any]):
    """An object that gives some name twice. The last value stands; `pairs` holds them all."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs
        self.repeated = Counter(name for name, _ in pairs).most_common(1)[0][0]


def decoded(text: bytes) -> Any:
    value = msgspec.json.decode(text)
    # A member that was dropped takes its colon with it. Only the slower library can say which it was.
    if msgspec.json.encode(value).count(b":") != text.count(b":"):
        return json.loads(text, object_pairs_hook=_object_of)
    return value


def _object_of(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    return members if len(members) == len(pairs) else Repeating(pairs)


def pairs_of(members: dict[str, Any]) -> list[tuple[str, Any]]:
    return members.pairs if isinstance(members, Repeating) else list(members.items())
