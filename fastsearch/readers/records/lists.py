"""The word list of a record: a list, an object or one text."""

from __future__ import annotations

from collections.abc import Iterator
from types import EllipsisType
from typing import Any, TypeAlias

import msgspec

from fastsearch.puzzle.model import Puzzle
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.entry import TextRow, list_in_rows
from fastsearch.support.errors import InputError, excerpt
from fastsearch.support.json_values import unquoted

# Where the words are: a field or an item of each entry, or `...` for an object's values.
# None is the usual place: the entries themselves, their field "word", or an object's names.
Pick: TypeAlias = str | int | EllipsisType | None


def words_of(value: Any, pick: Pick, reading: Reading, line: int, puzzle: Puzzle | None = None) -> list[str]:
    """`puzzle` is the one that they are for, where there is just one."""
    value = unquoted(value)
    if isinstance(value, str):
        if plain := plain_entries(value, reading):
            return plain.split("\n")
        return list_in_rows([TextRow(line, text) for text in value.splitlines()], reading, [puzzle] if puzzle else [])
    if not isinstance(value, list | dict):
        raise InputError("the words must be a list of strings")
    words = list(_picked(value, pick))
    for word in words:
        if type(word) not in (str, int):
            raise InputError(f"the word {excerpt(msgspec.json.encode(word, enc_hook=str).decode())} is not text")
    return list(map(str, words))


def plain_entries(text: str, reading: Reading) -> str | None:
    """The entries of a text that is only letters and separators, one to a line."""
    separator = "," if "," in text else ";" if ";" in text else "\n"
    if separator != "\n" and "\n" in text:
        return None
    lines = text.replace(f"{separator} ", "\n").replace(separator, "\n")
    may_be_phrases = separator != "\n" and reading.split != "spaces"
    gapped = lines.replace("\n", " ") if may_be_phrases else lines.replace(" ", "_").replace("\n", " ")
    return lines if gapped.replace(" ", "").isalpha() and "  " not in f" {gapped} " else None


def picks_of(value: Any) -> list[Pick]:
    """The places where a value might have its words."""
    value = unquoted(value)
    if not value or not isinstance(value, list | dict):
        return [None] if isinstance(value, str) else []
    first = next(iter(value.values())) if isinstance(value, dict) else value[0]
    picks: list[Pick] = [None, ...] if isinstance(value, dict) else [None]
    if isinstance(first, dict | list):
        places = first.items() if isinstance(first, dict) else enumerate(first[:2])
        picks += [place for place, item in places if isinstance(item, str)]
    return picks


def _picked(value: list[Any] | dict[str, Any], pick: Pick) -> Iterator[Any]:
    if isinstance(value, dict) and pick is None:
        yield from value
        return
    for entry in value.values() if isinstance(value, dict) else value:
        if isinstance(entry, dict):
            yield entry.get(pick if isinstance(pick, str) else "word", entry)
        elif isinstance(entry, list) and pick is ...:
            yield from entry
        else:
            yield entry[pick] if isinstance(entry, list) and isinstance(pick, int) and pick < len(entry) else entry
