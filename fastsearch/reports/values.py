"""The values of users' fields, of any type, as JSON and as text."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import Any

import msgspec

from fastsearch.reports.kept import Fields
from fastsearch.support.startup import pattern
from fastsearch.support.texts import encodable

# What JSON lets through and a terminal would act on.
_ACTIVE = pattern(b"\x7f|\xc2[\x80-\x9f]|\xe2\x80[\xa8\xa9]")


def _plainer(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


_ENCODER = msgspec.json.Encoder(enc_hook=_plainer, decimal_format="number")


def inert(json: bytes) -> bytes:
    """The same JSON, safe to show on a terminal."""
    if json.isascii() and b"\x7f" not in json:
        return json
    return _ACTIVE.sub(lambda found: b"\\u%04x" % ord(found.group().decode()), json)


def json_lines(values: Iterable[Any]) -> bytes:
    return inert(_ENCODER.encode_lines(values))


def json_objects(fields: Fields) -> list[str]:
    """An object for each puzzle."""
    records = map(dict, map(partial(zip, fields), zip(*fields.values(), strict=True)))
    return json_lines(records).decode().split("\n")[:-1]


def as_text(value: Any) -> str:
    """Text as it is, a date as ISO 8601, and anything else as JSON."""
    if isinstance(value, str):
        return encodable(value)
    try:
        json = _ENCODER.encode(value)
    except (TypeError, ValueError):
        return encodable(str(value))
    return str(msgspec.json.decode(json)) if json.startswith(b'"') else json.decode()
