"""The fields of a record that could be its grid or its word list, and the evidence for a pair of them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import Any

from fastsearch.puzzle.cells import Grid, are_cells
from fastsearch.readers.reading import Reading
from fastsearch.readers.records.grids import grid_of
from fastsearch.readers.records.lists import Pick, picks_of, words_of
from fastsearch.readers.records.roles import Path, Record, fits, lifted, role_of, value_at
from fastsearch.readers.text.evidence import evidence_for
from fastsearch.support.errors import InputError

# These bound the work on a record of very many fields.
_MOST_FIELDS, _MOST_GRIDS, _MOST_LISTS = 256, 8, 32
# Fewer packed rows than this could well be words of one length.
_LEAST_SIDE = 4
# What a key or a generated puzzle says of its words is found in the grid too.
_NEVER_LISTS = ("key", "bonus", "directions", "message", "id", "title")


def fields_of(record: Record) -> dict[Path, Any]:
    """The values in a record and in the objects nested in it, the outer ones first."""
    fields: list[tuple[Path, Any]] = [((name,), value) for name, value in record.items()]
    for path, value in fields:
        if isinstance(value, dict) and len(fields) < _MOST_FIELDS:
            fields += (((*path, name), inner) for name, inner in islice(value.items(), _MOST_FIELDS))
    return dict(fields)


def looks_like_grid(value: Any, grid: Grid) -> bool:
    """Whether it would be taken for a grid with no words to go by."""
    if not grid:
        return False
    has_cells = isinstance(value, list) and isinstance(value[0], list)
    cells = [cell for row in grid[:_LEAST_SIDE] for cell in row]
    is_lettered = 2 * sum(map(str.isalpha, cells)) > len(cells) - cells.count("")
    return is_lettered and (has_cells or min(len(grid), len(grid[0])) >= _LEAST_SIDE)


def is_copy(copy: Grid, grid: Grid) -> bool:
    """Whether it is the grid, perhaps with some letters left out."""
    if not copy or not grid or (len(copy), len(copy[0])) != (len(grid), len(grid[0])):
        return False
    cells = (pair for rows in zip(copy, grid, strict=True) for pair in zip(*rows, strict=True))
    return all(one.lower() == other.lower() for one, other in cells if one.isalpha())


class Candidates:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._given = replace(reading, quiet=True), dict(reading.fields)

    def grid(self, record: Record, path: Path) -> Grid:
        """The grid at a path, or an empty one if there is none of two rows and two columns."""
        value = value_at(record, path)
        try:
            grid = grid_of(value, lifted(record, path[:-1]), self._reading.reshape) if fits("grid", value) else ()
        except InputError:
            return ()
        return grid if len(grid) > 1 and len(grid[0]) > 1 and are_cells([*grid[0], *grid[len(grid) // 2]]) else ()

    def grids(self, record: Record) -> dict[Path, Grid]:
        if "grid" in self._given:
            return {}
        paths = (path for path in islice(fields_of(record), _MOST_FIELDS) if self._role(path) in (None, "grid"))
        return dict(islice(((path, grid) for path in paths if (grid := self.grid(record, path))), _MOST_GRIDS))

    def lists(self, record: Record, beside: Path = ()) -> tuple[list[tuple[Path, Pick]], bool]:
        """Where the words might be, and whether a name says so. A name `beside` the grid comes first."""
        fields = fields_of(record)
        for path, value in sorted(fields.items(), key=lambda field: field[0][:-1] != beside[:-1]):
            is_near = path[:-1] == beside[: len(path) - 1] or isinstance(value, list) or "words" in self._given
            if role_of(path[-1], self._given) == "words" and fits("words", value) and is_near:
                picks = picks_of(value) or [None]
                is_usual = isinstance(value, list) and self._words(record, path, None)
                return [(path, pick) for pick in ([None] if is_usual else picks)], True
        if "words" in self._given:
            return [], False
        paths = (
            path
            for path in sorted(fields, key=lambda path: not isinstance(fields[path], list))
            if path != beside and self._role(path) is None and not set(map(str.lower, path)) & set(_NEVER_LISTS)
        )
        lists = (
            (path, pick)
            for path in islice(paths, _MOST_FIELDS)
            for pick in picks_of(fields[path])
            if len(self._words(record, path, pick)) > isinstance(fields[path], str)
        )
        return list(islice(lists, _MOST_LISTS)), False

    def score(self, samples: Iterable[tuple[Grid, Record]], path: Path, pick: Pick) -> tuple[float, int]:
        """The evidence for a list. Of two with the same, the shorter has less that is not a word."""
        bits, entries = 0.0, 0
        for grid, record in samples:
            words = self._words(record, path, pick)
            # The rows of an answer grid lie in the grid as well.
            if grid and not is_copy(self.grid(record, path), grid):
                bits += evidence_for(grid, words, self._reading.rules)
            entries += len(words) or 1 << 30
        return round(bits, 3), -entries

    def _words(self, record: Record, path: Path, pick: Pick) -> list[str]:
        try:
            return words_of(value_at(record, path), pick, self._reading, 1)
        except InputError:
            return []

    def _role(self, path: Path) -> str | None:
        return role_of(path[-1], self._given)
