"""Titled word lists: from a spreadsheet, a JSON file or Python values."""

from __future__ import annotations

import csv
import io
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise, zip_longest
from typing import Any, NamedTuple, TypeAlias

from fastsearch.generator.sources import contents_of
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.entry import TextRow
from fastsearch.readers.text.gridless import Role, entry_in, is_sentences, repeats, role_of, separated
from fastsearch.support.errors import InputError, excerpt

# A file, each title with its words, or records with `title` and `words`.
ThemesLike: TypeAlias = str | os.PathLike[str] | Mapping[str, Iterable[str]] | Iterable[Mapping[str, Any]]
_SAMPLED_LINES = 5
_BY_ROW = "for a theme in each row, head the columns Title and Words"


class Theme(NamedTuple):
    title: str
    words: list[str]


class _Row(NamedTuple):
    line: int
    cells: list[str]
    follows_a_gap: bool

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))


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
        return _in_table(content, name)
    if re.match(r"\s*(\{|\[\s*[]{[\"])", content):
        return _in_json(content, name)
    return _in_table(_csv_rows(content, name), name)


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
        fields = {role_of(str(field)): item for field, item in reversed(list(record.items()))}
        title, words = record.get("title", fields.get(Role.TITLE)), record.get("words", fields.get(Role.WORDS))
        is_record = words is not None or isinstance(title, str)
        for own, listed in [(title, words)] if is_record else record.items():
            if not isinstance(own, str | int) or not str(own).strip():
                raise InputError("a theme has no title", name, line)
            if isinstance(listed, Iterable):
                listed = separated(listed) if isinstance(listed, str) else list(listed)
            if not isinstance(listed, list) or not all(isinstance(word, str) for word in listed):
                raise InputError(f"the words of {excerpt(str(own))} must be a list of strings", name, line)
            yield Theme(str(own).strip(), listed)


def _csv_rows(text: str, name: str) -> list[TextRow]:
    """The separator is the one that Excel's `sep=` line names, or else the one in most of the first lines."""
    lines = re.sub('"[^"]*"', "", text).strip().splitlines()[:_SAMPLED_LINES]
    separator = max("\t;,", key=lambda mark: sum(mark in line for line in lines))
    if stated := re.match(r"sep=([\t;,|])(?=\r?\n)", text):
        text, separator = text[stated.end() :], stated[1]
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
    try:
        return [TextRow(reader.line_num, row) for row in reader]
    except csv.Error as error:
        raise InputError(f"this is not sound CSV ({error})", name, reader.line_num) from None


def _in_table(table: Sequence[TextRow], name: str) -> Iterator[Theme]:
    reading = Reading(name=name)
    rows = [
        _Row(row.number, [cell.strip() for cell in row.content], not "".join(above.content).strip())
        for above, row in pairwise([TextRow(0, ""), *table])
        if "".join(row.content).strip()
    ]
    while len(rows) > 2 and _is_heading(*rows[:2]):
        reading.note(rows[0].line, f"{excerpt(rows[0].filled[0])} is read as a heading, not as a theme")
        del rows[0]
    if not rows:
        return
    roles = list(map(role_of, rows[0].cells))
    if Role.TITLE in roles and (Role.WORDS in roles or role_of(rows[0].filled[0]) is Role.TITLE):
        yield from _in_rows(rows, roles, reading)
    elif doubt := _doubt(rows):
        raise reading.error(doubt, rows[0].line)
    else:
        yield from _in_columns(rows, reading)


def _doubt(rows: list[_Row]) -> str | None:
    """Why a table may not be a list in each column, under its title."""
    columns = [column for column in zip_longest(*(row.cells for row in rows), fillvalue="") if column[0]]
    for title, *cells in columns:
        if role_of(title) is Role.WORDS and not title[-1].isdigit():
            return (
                f"{excerpt(title)} could head a table's words or be a title; {_BY_ROW}, or give one list with --words"
            )
        if len(columns) > 1 and repeats(cells):
            return f"the entries under {excerpt(title)} repeat, as if they were themes; {_BY_ROW}"
        if 2 * sum(len(separated(cell.replace("\n", " "))) > 1 for cell in cells) > sum(map(bool, cells)):
            return f"each cell under {excerpt(title)} could be a list or one phrase; {_BY_ROW}"
    if (
        len(columns) == 2
        and all(columns[0])
        and all(columns[1])
        and [is_sentences(c[1:]) for c in columns] == [False, True]
    ):
        return f"the entries under {excerpt(columns[1][0])} could be clues; use --words for one list, or JSON"
    if len(columns) > 1 and all(cell[:1].isupper() for cell in columns[0]) and all(c[0].islower() for c in columns[1:]):
        return f"the first column could be the titles, or {excerpt(columns[0][0])} the title of a column; {_BY_ROW}"
    gaps = [place for place, row in enumerate(rows) if row.follows_a_gap and place > 1]
    if gaps and gaps[0] < len(rows) - 1 and len(gaps) < len(rows) - 2:
        return f"{excerpt(rows[gaps[0]].filled[0])} could be a title or a word; give each theme its own column"
    return None


def _is_heading(row: _Row, below: _Row) -> bool:
    """Directly above two cells, a lone one may as well be a title whose neighbour was forgotten."""
    return len(row.filled) == 1 and len(below.filled) > (1 if below.follows_a_gap else 2)


def _in_columns(rows: list[_Row], reading: Reading) -> Iterator[Theme]:
    if gap := next((row for row in rows[2:] if row.follows_a_gap), None):
        reading.note(gap.line, "the lists go on past the blank row above this one; give each theme its own column")
    for title, *cells in zip_longest(*(row.cells for row in rows), fillvalue=""):
        words = list(map(entry_in, filter(None, cells)))
        if len(words) > 1 and any(words == [str(first + n) for n in range(len(words))] for first in (0, 1)):
            reading.note(rows[0].line, "a column that only numbers the rows is not read as a theme")
        elif title:
            yield Theme(title, words)
        elif words:
            line = next(row.line for row, cell in zip(rows[1:], cells, strict=True) if cell)
            raise reading.error(f"{excerpt(words[0])} is in a column with no title in the first row", line)


def _in_rows(rows: list[_Row], roles: list[Role | None], reading: Reading) -> Iterator[Theme]:
    """A column without a name goes on with the one before it, and so does a row without a title."""
    names, title_column, title = rows[0].cells, roles.index(Role.TITLE), ""
    wanted, taken = Role.WORDS if Role.WORDS in roles else None, []
    for column in range(max(len(row.cells) for row in rows)):
        if "".join(names[column : column + 1]):
            if roles[column] is wanted:
                taken.append(column)
        elif column - 1 in taken or (wanted is None and column - 1 == title_column):
            taken.append(column)
    lists: dict[str, list[str]] = {}
    for row in rows[1:]:
        if not (title := "".join(row.cells[title_column : title_column + 1]) or title):
            raise reading.error("this row has no title", row.line)
        lists.setdefault(title, []).extend(
            map(entry_in, separated("\n".join(row.cells[at] for at in taken if at < len(row.cells))))
        )
    yield from map(Theme, lists, lists.values())
