"""The labelled lines with which `generate` and `convert` write a puzzle's title, entries and other fields.

    Title: Pets
    Grid:
    CATX
    Words:
    cat
    "Mr: Toad"
    @id: p1
    @directions: ["E","S"]

Field lines end their puzzle. A value is JSON, or else the text as it stands.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from fastsearch.puzzle.geometry import WRAPS
from fastsearch.puzzle.model import Puzzle
from fastsearch.support.startup import pattern
from fastsearch.support.terminal import printable
from fastsearch.support.texts import encodable

_FIELD = pattern(r'@([\w-]+|"(?:[^"\\]|\\.)*"):(?:\s|$)')
_NAME = pattern(r"[\w-]+")
# What would be read as JSON, or as a slip in it.
_LIKE_JSON = pattern(r'[\[{"]|(?:true|false|null|-?[0-9][-+.eE0-9]*)$')


def title_line(title: str | None, label: str) -> str:
    shown = _on_one_line(title or "")
    return f"{label}: {shown}\n" if shown else ""


def entry_line(word: str) -> str:
    """Without its line break."""
    return word if word[:1].isalnum() and _stands_as_it_is(word) and ":" not in word else _json_of(word)


def field_lines(fields: Mapping[str, Any]) -> str:
    """A title is left out if its own line holds it exactly. A value that is JSON already is a `msgspec.Raw`."""
    return "".join(
        f"@{name if _NAME.fullmatch(name) else _json_of(name)}: {_value_text(value)}\n"
        for name, value in fields.items()
        if name != "title" or value not in (None, _on_one_line(value or "") or None)
    )


def _on_one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def _stands_as_it_is(text: str) -> bool:
    return text.isprintable() and text == text.strip() != ""


def _value_text(value: Any) -> str:
    is_bare = isinstance(value, str) and _stands_as_it_is(value) and not _LIKE_JSON.match(value)
    return value if is_bare else _json_of(value)


def _json_of(value: Any) -> str:
    """With an escape for whatever a terminal would act on, or an editor would hide."""
    text: str = _encoder().encode(encodable(value) if isinstance(value, str) else value).decode()
    return text if text.isprintable() else json.dumps(json.loads(text), separators=(",", ":"))


@cache
def _encoder() -> Any:
    import msgspec

    return msgspec.json.Encoder(enc_hook=_plainer, decimal_format="number")


def _plainer(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def is_field(text: str) -> bool:
    return text.startswith("@") and _FIELD.match(text) is not None


def entry_of(text: str) -> str:
    """What `entry_line` wrote. A stray quote is part of the entry."""
    value = _value_of(text) if text.startswith('"') else text
    return value if isinstance(value, str) else text


def _value_of(text: str) -> Any:
    if _LIKE_JSON.match(text):
        with suppress(ValueError, RecursionError):
            return json.loads(text)
    return text


def set_fields(puzzle: Puzzle, texts: Iterable[str]) -> None:
    """Give a puzzle what its field lines say."""
    from fastsearch.readers.keys import key_of, key_value

    matches = filter(None, map(_FIELD.match, texts))
    puzzle.meta = fields = {entry_of(found[1]): _value_of(found.string[found.end() :].strip()) for found in matches}
    if fields.get("id") is not None:
        puzzle.id = str(fields.pop("id"))
    if isinstance(fields.get("title"), str):
        puzzle.title = fields.pop("title")
    if fields.get("wrap") in tuple(WRAPS):
        puzzle.wrap = fields.pop("wrap")
    if fields.get("key") is not None:
        puzzle.key = key_of(key_value(fields.pop("key")))
