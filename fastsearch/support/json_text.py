"""Users' text as JSON strings that are also safe to show on a terminal."""

from __future__ import annotations

from json.encoder import encode_basestring

from fastsearch.support.startup import pattern
from fastsearch.support.texts import encodable

_ACTIVE = pattern("[\x7f-\x9f\u2028\u2029]")


def quoted(text: str) -> str:
    if text.isprintable():
        return encode_basestring(text)
    return _ACTIVE.sub(lambda found: f"\\u{ord(found.group()):04x}", encode_basestring(encodable(text)))
