"""The ways in which a record spells its grid, its size, its words and its wrapping."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import chain
from types import EllipsisType
from typing import Any, TypeAlias

import msgspec
import numpy as np

from fastsearch.puzzle.cells import LONGEST_SEPARATED_CELL, Grid, are_cells, to_grid
from fastsearch.puzzle.geometry import WRAPS
from fastsearch.puzzle.model import checked_puzzle
from fastsearch.readers.reading import Reading
from fastsearch.readers.records.roles import Record, fields_of
from fastsearch.readers.text.entry import TextRow, list_in_rows
from fastsearch.support.errors import InputError, excerpt
from fastsearch.support.json_values import unquoted
from fastsearch.support.startup import pattern

# Where the words are: a field or an item of each entry, or `...` for an object's values or a list's groups.
# None is the usual place: the entries themselves, their field "word", or an object's names.
Pick: TypeAlias = str | int | EllipsisType | None
FEWEST_FLAT_CELLS = 9
_PLACES = ("row", "column"), ("row", "col"), ("r", "c"), ("y", "x")
_MOST_PLACES_A_CELL = 8
_PLAIN_ENTRIES = pattern(r"[^\W\d_]++(?:[-'’ \n][^\W\d_]++)*+")


def grid_of(value: Any, letter: str | None) -> Grid:
    """A flat run of cells gives one row or one column. Cells that are objects have their `letter` under that name."""
    value = unquoted(value)
    if isinstance(value, str):
        return to_grid(_rows_in(value))
    if letter is not None:
        value = _letters_in(placed_cells(value) or value, letter)
    if isinstance(value, list) and len(value) >= FEWEST_FLAT_CELLS and set(map(type, value)) <= {str, type(None)}:
        cells = [cell or "" for cell in value]
        value = [cells] if len(set(map(len, cells))) > 1 and are_cells(cells) else value
    return to_grid(value)


def lines_in(text: str) -> str:
    """A grid's text with a line for each row. Where it has no line breaks, slashes separate the rows."""
    return text.replace("\r\n", "\n").strip("\n") if "\n" in text else text.replace("/", "\n")


def _rows_in(text: str) -> list[str] | str:
    if "\n" not in text:
        rows = re.split("[/,;| ]+", text.strip())
        if len(set(map(len, rows))) == 1 and len(rows[0]) >= LONGEST_SEPARATED_CELL and "".join(rows).isalpha():
            return rows
    return lines_in(text)


def _letters_in(value: Any, letter: str) -> Any:
    if isinstance(value, list):
        return [_letters_in(item, letter) for item in value]
    return value.get(letter, value) if isinstance(value, dict) else value


def _objects_in(value: Any) -> list[Record]:
    rows = (item if isinstance(item, list) else [item] for item in value) if isinstance(value, list) else ()
    return [cell for cell in chain.from_iterable(rows) if isinstance(cell, dict)]


def placed_cells(value: Any) -> list[list[Record | None]]:
    """The rows of cells that state their places, which may come in any order. None are given if they do not."""
    cells = _objects_in(value)
    for down, across in _PLACES:
        if all(type(cell.get(down)) is type(cell.get(across)) is int for cell in cells):
            found = {(cell[down], cell[across]): cell for cell in cells}
            rows, columns = (sorted({cell[name] for cell in cells}) for name in (down, across))
            if len(found) == len(cells) and len(rows) * len(columns) <= _MOST_PLACES_A_CELL * len(cells):
                return [[found.get((row, column)) for column in columns] for row in rows]
    return []


def letter_name(value: Any) -> str | None:
    """Of cells such as {"letter": "A", "found": false}, perhaps in rows: the field that holds the letter."""
    cells = _objects_in(unquoted(value))
    for name in cells[0] if cells else ():
        texts = [cell.get(name) for cell in cells]
        if all(isinstance(text, str) for text in texts):
            letters = [text for text in map(str, texts) if text.isalpha()]
            if 2 * len(letters) > len(texts) and are_cells(letters) and len(set(texts)) > (len(texts) > 2):
                return str(name)
    return None


def size_in(value: Any) -> int:
    """-1 if it is no size."""
    if isinstance(value, str) and value.isdecimal() and len(value) < 10:
        value = int(value)
    return int(value) if type(value) in (int, float) and 0 < value < 1 << 31 and value % 1 == 0 else -1


def flat_width(cells: Any, rows: Any, columns: Any) -> Any:
    """The length of the rows of so many cells, or 0 if they do not fill the size. A side of 0 is not stated."""
    width = np.where(columns, columns, np.where(rows, cells // np.maximum(rows, 1), np.sqrt(cells))).astype(np.int32)
    height = np.where(rows, rows, np.where(columns, cells // np.maximum(width, 1), width))
    return width * ((width > 0) & (height * width == cells))


def wrap_of(value: Any) -> str | None:
    wrap = {"true": True, "false": False}.get(value.lower(), value) if isinstance(value, str) else value
    if isinstance(wrap, bool):
        return "both" if wrap else None
    if not isinstance(wrap, str) or wrap not in WRAPS:
        raise InputError(f'"wrap" must be true, false, or one of {", ".join(WRAPS)}')
    return wrap


def words_of(value: Any, pick: Pick, split: str, judge: Callable[[str], list[str]]) -> list[str]:
    """`judge` reads a list that is one text with more in it than words and separators."""
    value = unquoted(value)
    if isinstance(value, str):
        return plain.split("\n") if (plain := plain_entries(value, split)) else judge(value)
    if not isinstance(value, list | dict):
        raise InputError("the words must be a list of strings")
    words = _picked(value, pick)
    if set(map(type, words)) <= {str}:
        return words
    for word in words:
        if type(word) not in (str, int):
            raise InputError(f"the word {excerpt(msgspec.json.encode(word, enc_hook=str).decode())} is not text")
    return list(map(str, words))


def judged_list(text: str, reading: Reading, line: int = 1, grid: Grid = ()) -> list[str]:
    """The text as a word list of its own would be read."""
    rows = [TextRow(line, row) for row in text.splitlines()]
    return list_in_rows(rows, reading, [checked_puzzle(grid)] if grid else [])


def plain_entries(text: str, split: str) -> str | None:
    """The entries, one to a line, of a text that is only words and separators. `split` is as for --split."""
    separator = "," if "," in text else ";" if ";" in text else " " if split == "spaces" else "\n"
    if separator in ",;" and "\n" in text:
        return None
    lines = text.strip().replace(f"{separator} ", "\n").replace(separator, "\n")
    if " " in lines and (split == "spaces" or (separator == "\n" and split != "lines")):
        return None
    is_bare = lines.replace("\n", "").isalpha() and "\n\n" not in f"\n{lines}\n"
    return lines if is_bare or _PLAIN_ENTRIES.fullmatch(lines) else None


def picks_of(value: Any) -> list[Pick]:
    """The places where a value might have its words."""
    value = unquoted(value)
    if not value or not isinstance(value, list | dict):
        return [None] if isinstance(value, str) else []
    first = next(iter(value.values())) if isinstance(value, dict) else value[0]
    picks: list[Pick] = [None, ...] if isinstance(value, dict) or _is_group(first) else [None]
    if isinstance(first, dict | list):
        places = first.items() if isinstance(first, dict) else enumerate(first[:2])
        picks += [place for place, item in places if isinstance(_spelled(item), str) or _is_group(item)]
    return picks


def _is_group(value: Any) -> bool:
    """Whether it is some of a list's words, and not the letters of one."""
    words = _picked(value, None) if isinstance(value, list) else []
    return set(map(type, words)) == {str} and max(map(len, words)) > 1


def _picked(value: list[Any] | dict[str, Any], pick: Pick) -> list[Any]:
    if isinstance(value, dict) and pick is None:
        return list(value)
    entries = list(value.values()) if isinstance(value, dict) else value
    if isinstance(pick, int):
        entries = [entry[pick] if type(entry) is list and pick < len(entry) else entry for entry in entries]
    elif pick is not ...:
        name = "word" if pick is None else pick
        entries = [_spelled(entry.get(name, entry)) if isinstance(entry, dict) else entry for entry in entries]
    if pick is None or set(map(type, entries)) <= {str}:
        return entries
    return _picked([item for entry in entries for item in (entry if isinstance(entry, list) else [entry])], None)


def _spelled(word: Any) -> Any:
    """A word may be given as the cells that it lies in: objects with one letter somewhere in each."""
    if not isinstance(word, list) or not word or not all(isinstance(cell, dict) for cell in word):
        return word
    cells = ([item for item in fields_of(cell).values() if isinstance(item, str)] for cell in word)
    letters = [[text for text in texts if len(text) == 1 and text.isalpha()] for texts in cells]
    return "".join(chain(*letters)) if set(map(len, letters)) == {1} else word
