"""Titled word lists: the columns of a spreadsheet, or the records of a JSON file."""

from __future__ import annotations

import csv
import io
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple, TypeAlias

from fastsearch.generator.sources import contents_of
from fastsearch.readers.text.entry import TextRow
from fastsearch.support.errors import InputError, excerpt

# A file, each title with its words, or records with `title` and `words`.
ThemesLike: TypeAlias = str | os.PathLike[str] | Mapping[str, Iterable[str]] | Iterable[Mapping[str, Any]]
_TITLE_NAMES, _WORDS_NAMES = ("title", "theme"), ("words", "word")
_Row: TypeAlias = tuple[int, Sequence[str]]


class Theme(NamedTuple):
    title: str
    words: list[str]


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
        return _in_table([(row.number, row.content) for row in content], name)
    if re.match(r"\s*(\{|\[\s*[]{[\"])", content):
        return _in_json(content, name)
    return _in_table(_csv_rows(content, name), name)


def _csv_rows(text: str, name: str) -> list[_Row]:
    """The separator is the one that the row of titles has most of."""
    titles = re.sub('"[^"]*"', "", text.lstrip("\r\n ").partition("\n")[0])
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=max("\t;,", key=titles.count), strict=True)
    try:
        return [(reader.line_num, row) for row in reader]
    except csv.Error as error:
        raise InputError(f"this is not sound CSV ({error})", name, reader.line_num) from None


def _in_table(rows: list[_Row], name: str) -> Iterator[Theme]:
    filled = [(line, [cell.strip() for cell in cells]) for line, cells in rows if "".join(cells).strip()]
    if not filled:
        return
    headings = {heading.lower(): column for column, heading in enumerate(filled[0][1])}
    title_column, words_column = _field(headings, _TITLE_NAMES), _field(headings, _WORDS_NAMES)
    if title_column is not None and words_column is not None:
        yield from _in_rows(filled[1:], title_column, words_column, name)
        return
    for title, *cells in zip_longest(*(cells for _, cells in filled), fillvalue=""):
        words = [" ".join(cell.split()) for cell in cells if cell]
        if title:
            yield Theme(title, words)
        elif words:
            line = next(line for (line, _), cell in zip(filled[1:], cells, strict=True) if cell)
            raise InputError(f"{excerpt(words[0])} is in a column with no title in the first row", name, line)


def _in_rows(rows: Sequence[_Row], title_column: int, words_column: int, name: str) -> Iterator[Theme]:
    """A table with the columns `title` and `words`. A row without a title goes on with the one above."""
    lists: dict[str, list[str]] = {}
    title = ""
    for line, cells in rows:
        own, words = ("".join(cells[column : column + 1]) for column in (title_column, words_column))
        if not (title := own or title):
            raise InputError("this row has no title", name, line)
        lists.setdefault(title, []).extend(_separated(words))
    yield from map(Theme, lists, lists.values())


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
        title, words = _field(fields, _TITLE_NAMES), _field(fields, _WORDS_NAMES)
        is_record = words is not None or isinstance(title, str)
        for own, listed in [(title, words)] if is_record else record.items():
            if not isinstance(own, str | int) or not str(own).strip():
                raise InputError("a theme has no title", name, line)
            if isinstance(listed, Iterable):
                listed = _separated(listed) if isinstance(listed, str) else list(listed)
            if not isinstance(listed, list) or not all(isinstance(word, str) for word in listed):
                raise InputError(f"the words of {excerpt(str(own))} must be a list of strings", name, line)
            yield Theme(str(own).strip(), listed)


def _field(fields: Mapping[str, Any], names: Sequence[str]) -> Any:
    return next((fields[name] for name in names if name in fields), None)


def _separated(words: str) -> list[str]:
    return [word for part in re.split("[,;\n]", words) if (word := part.strip())]
