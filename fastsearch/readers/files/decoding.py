"""From a document's bytes to UTF-8."""

from __future__ import annotations

import codecs
from collections.abc import Iterator

from fastsearch.readers.reading import Reading

_BOMS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_MARKS = tuple(_BOMS)
# What cannot be decoded becomes bytes that are not UTF-8 either, so the error comes with its line.
codecs.register_error("fastsearch", lambda error: ("\udcff", getattr(error, "end", 0)))


def encoding_of(start: bytes, reading: Reading) -> str:
    """That of the BOM, else the one named, else UTF-8."""
    if marked := next((name for bom, name in _BOMS.items() if start.startswith(bom)), None):
        return marked
    return codecs.lookup(reading.encoding or "utf-8").name.removesuffix("-sig")


def utf8_of(data: bytes, reading: Reading) -> bytes | None:
    """A whole document, or None if it cannot be decoded."""
    if not reading.encoding and not data.startswith(_MARKS):
        return data
    try:
        return data.decode(encoding_of(data, reading)).removeprefix("\ufeff").encode()
    except UnicodeError:
        return None


def transcoded(pieces: Iterator[bytes], encoding: str, reading: Reading) -> Iterator[bytes]:
    try:
        for text in codecs.iterdecode(pieces, encoding, "fastsearch"):
            yield text.encode("utf-8", "surrogatepass")
    except UnicodeError as error:
        raise reading.error(f"this file is not valid {encoding} ({error}); check --encoding") from error
