"""JSON text to values, without losing a member whose name is given twice."""

from __future__ import annotations

import ast
import json
import re
import warnings
from collections import Counter
from contextlib import suppress
from typing import Any

import msgspec

# Python parses a literal with some hundred bytes of memory for each of its own.
_LONGEST_LITERAL = 1 << 20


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


def unquoted(value: Any) -> Any:
    """The list or object that a text spells, in JSON or as Python and numpy print it. Any other value stays."""
    if not is_bracketed(value):
        return value
    with suppress(ValueError, RecursionError):
        return decoded(value.encode())
    if len(value) < _LONGEST_LITERAL:
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            literal = ast.literal_eval(re.sub(r"""(?<=['"\]])\s+(?=['"\[])""", ",", value))
            return msgspec.json.decode(msgspec.json.encode(literal))
    return value


def is_bracketed(value: Any) -> bool:
    return isinstance(value, str) and value.startswith(("[", "{"))
