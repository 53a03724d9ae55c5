"""Titled word lists: from a spreadsheet, a JSON file or Python values."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from fastsearch.generator.sources import contents_of
from fastsearch.generator.theme_tables import (
    TITLE_NAMES,
    WORDS_NAMES,
    Theme,
    csv_rows,
    named_field,
    separated,
    themes_in_table,
)
from fastsearch.readers.text.entry import TextRow
from fastsearch.support.errors import InputError, excerpt

# A file, each title with its words, or records with `title` and `words`.
ThemesLike: TypeAlias = str | os.PathLike[str] | Mapping[str, Iterable[str]] | Iterable[Mapping[str, Any]]


def read_themes(source: ThemesLike, encoding: str | None = None) -> list[Theme]:
    if isinstance(source, str | os.PathLike):
        name = os.fspath(source)
        themes = [theme for name, content in contents_of(source, encoding) for theme in _themes_in(content, name)]
    else:
        name, themes = None, list(_in_value(source if isinstance(source, Mapping) else list(source), None, None))
    if not themes:
        raise InputError("there are no themes; put each list in a column, under its title", name)
    return themes


def _themes_in(content: str | list[TextRow], name: str) -> Iterator[Theme]:
    if not isinstance(content, str):
        return themes_in_table(content, name)
    if re.match(r"\s*(\{|\[\s*[]{[\"])", content):
        return _in_json(content, name)
    return themes_in_table(csv_rows(content, name), name)


def _in_json(text: str, name: str) -> Iterator[Theme]:
    """One value, or one after another as in JSON Lines."""
    end, line, counted = 0, 1, 0
    while found := re.compile(r"\S").search(text, end):
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        try:
            value, end = json.JSONDecoder().raw_decode(text, found.start())
        except (ValueError, RecursionError) as error:
            cause = f"this is not sound JSON ({getattr(error, 'msg', error)})"
            raise InputError(cause, name, getattr(error, "lineno", line)) from None
        yield from _in_value(value, name, line)


def _in_value(value: Any, name: str | None, line: int | None) -> Iterator[Theme]:
    if isinstance(value, Mapping) and list(value) == ["themes"]:
        value = value["themes"]
    for record in value if isinstance(value, list) else [value]:
        if not isinstance(record, Mapping):
            raise InputError("a theme must be an object with a title and words", name, line)
        fields = {str(field).lower(): item for field, item in record.items()}
        title, words = named_field(fields, TITLE_NAMES), named_field(fields, WORDS_NAMES)
        is_record = words is not None or isinstance(title, str)
        for own, listed in [(title, words)] if is_record else record.items():
            if not isinstance(own, str | int) or not str(own).strip():
                raise InputError("a theme has no title", name, line)
            if isinstance(listed, Iterable):
                listed = separated(listed) if isinstance(listed, str) else list(listed)
            if not isinstance(listed, list) or not all(isinstance(word, str) for word in listed):
                raise InputError(f"the words of {excerpt(str(own))} must be a list of strings", name, line)
            yield Theme(str(own).strip(), listed)
