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

from fastsearch.support.errors import excerpt

# Python parses a literal with some hundred bytes of memory for each of its own.
_LONGEST_LITERAL = 1 << 20
# A string or a closing bracket, and any blanks that stand for a comma after it.
_ITEM = r"""('(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?|\])(\s++(?=['"\[]))?"""


class Repeating(dict[str, Any]):
    """An object that gives some name twice. The last value stands; `pairs` holds them all."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs

    @property
    def complaint(self) -> str:
        repeated = Counter(name for name, _ in self.pairs).most_common(1)[0][0]
        return f"the key {excerpt(repeated)} is given twice; only the last is read"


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
        return decoded(with_double_quotes(value))
    if len(value) < _LONGEST_LITERAL:
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            literal = ast.literal_eval(re.sub(_ITEM, lambda item: f"{item[1]}," if item[2] else item[0], value))
            return msgspec.json.decode(msgspec.json.encode(literal))
    return value


def with_double_quotes(text: str) -> bytes:
    """A list as Python prints it is mostly JSON but for its quotes."""
    return (text if '"' in text or "\\" in text else text.replace("'", '"')).encode()


def is_bracketed(value: Any) -> bool:
    return isinstance(value, str) and value.startswith(("[", "{"))
