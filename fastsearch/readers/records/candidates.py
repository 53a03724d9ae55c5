"""The fields of a record that could be its grid, its size or its word list, and the evidence for them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import islice, permutations, product
from typing import Any, NamedTuple, TypeAlias

from fastsearch.puzzle.cells import Grid, are_cells, reshaped
from fastsearch.readers.reading import Reading
from fastsearch.readers.records.roles import MOST_FIELDS, Path, Record, fields_of, has_role, role_of, value_at
from fastsearch.readers.records.spelling import (
    FEWEST_FLAT_CELLS,
    Pick,
    flat_width,
    grid_of,
    judged_list,
    letter_name,
    picks_of,
    size_in,
    words_of,
)
from fastsearch.readers.text.evidence import evidence_for
from fastsearch.support.errors import InputError

# The rows and the columns of a flat grid: each a field, a number, or 0 if it is not stated. Neither: a square.
Size: TypeAlias = tuple[Path | int, Path | int]
# With less evidence than the first, a field is not the word list. With less than the second, a note names it.
LEAST_BITS, SURE_BITS = 4, 10
# These bound the work on a record of very many fields or cells.
_MOST_GRIDS, _MOST_LISTS, _MOST_NUMBERS, _MOST_GUESSED_CELLS = 8, 32, 16, 1 << 14
# Fewer packed rows than this could well be words of one length.
_LEAST_SIDE = 4
# What a key or a generated puzzle says of its words is found in the grid too.
_NEVER_LISTS = {"key", "bonus", "directions", "message", "id", "title"}
_SIDE = (
    r"(?:n|num|numberof|grid|board|puzzle)?(?:(rows?|height|h)|(col(?:umn)?s?|width|w)|(size|side|dimension))(?:count)?"
)


class GridField(NamedTuple):
    """Where a grid is, and how it is spelled."""

    path: Path
    letter: str | None = None
    size: Size | None = None


def is_flat(grid: Grid) -> bool:
    return bool(grid) and min(len(grid), len(grid[0])) == 1


def is_grid(grid: Grid) -> bool:
    """Whether it has two rows and two columns of cells."""
    return bool(grid) and not is_flat(grid) and are_cells([*grid[0], *grid[len(grid) // 2]])


def looks_like_grid(value: Any, grid: Grid) -> bool:
    """Whether it would be taken for a grid with no words to go by."""
    if not is_grid(grid):
        return False
    has_cells = isinstance(value, list) and isinstance(value[0], list)
    cells = [cell for row in grid[:_LEAST_SIDE] for cell in row]
    is_lettered = 2 * sum(map(str.isalpha, cells)) > len(cells) - cells.count("")
    return is_lettered and (has_cells or min(len(grid), len(grid[0])) >= _LEAST_SIDE)


def is_copy(copy: Grid, grid: Grid) -> bool:
    """Whether it is the grid, perhaps with some letters left out."""
    if not is_grid(copy) or not is_grid(grid) or (len(copy), len(copy[0])) != (len(grid), len(grid[0])):
        return False
    cells = (pair for rows in zip(copy, grid, strict=True) for pair in zip(*rows, strict=True))
    return all(one.lower() == other.lower() for one, other in cells if one.isalpha())


def _sizes(record: Record, cells: int, may_guess: bool) -> dict[Size | None, int]:
    """The sizes that a flat grid may have, the likeliest first, each with the evidence that it needs."""
    found = ((path, size_in(value)) for path, value in fields_of(record).items())
    numbers = dict(islice(((path, number) for path, number in found if number > 0), _MOST_NUMBERS))
    sides = {path: re.fullmatch(_SIDE, re.sub(r"[\W_]", "", path[-1].lower())) for path in numbers}
    rows, columns, both = ([path for path, side in sides.items() if side and side[group]] for group in (1, 2, 3))
    named: list[Size] = [*product(rows, columns), *zip(both, both, strict=True)]
    if not rows or not columns:
        named += [*((row, 0) for row in rows), *((0, column) for column in columns)]

    def fitting(sizes: Iterable[Size], bits: int) -> list[tuple[Size | None, int]]:
        stated = ((size, [numbers[side] if isinstance(side, tuple) else side for side in size]) for size in sizes)
        return [(size, bits) for size, pair in stated if flat_width(cells, *pair)]

    # A size that the cells do not fill is refused, unless it is too large to be a grid's.
    unfilled = (size for size in named if all(1 < numbers[s] <= cells // 2 for s in size if isinstance(s, tuple)))
    sizes, plain = fitting(named, 0), [(next(unfilled, None), 0)]
    if may_guess and FEWEST_FLAT_CELLS <= cells <= _MOST_GUESSED_CELLS:
        sizes += fitting(((side, side) for side in numbers), 0) + plain
        sizes += fitting([*permutations(numbers, 2), *((0, side) for side in both), (0, 0)], LEAST_BITS)
        widths = (width for width in range(3, cells // 3 + 1) if cells % width == 0 and width**2 != cells)
        sizes += [((cells // width, width), SURE_BITS) for width in widths]
    least: dict[Size | None, int] = {}
    for size, bits in sizes or plain:
        least.setdefault(size, bits)
    return least


class Candidates:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._given = reading if reading.quiet else replace(reading, quiet=True), reading.fields

    def grid(self, record: Any, field: GridField) -> Grid:
        """An empty one if there is none."""
        try:
            grid = grid_of(value_at(record, field.path), field.letter)
        except InputError:
            return ()
        if not field.size or not is_flat(grid):
            return grid
        sides = (size_in(value_at(record, side)) if isinstance(side, tuple) else side for side in field.size)
        width = int(flat_width(len(grid) * len(grid[0]), *sides))
        return reshaped(grid, width) if width else ()

    def bare_grid(self, value: Any) -> Grid:
        return self.grid(value, GridField((), letter_name(value), self._reading.reshape))

    def spellings(self, record: Any, path: Path) -> dict[GridField, int]:
        """The ways to read a field as the grid, each with the evidence that it needs."""
        value = value_at(record, path)
        field = GridField(path, letter_name(value), self._reading.reshape)
        if field.size or not path or not is_flat(grid := self.grid(record, field)):
            return {field: 0}
        is_one_row = isinstance(value, list) and len(value) == 1
        sizes = _sizes(record, len(grid) * len(grid[0]), may_guess=not is_one_row)
        return {field._replace(size=size): bits for size, bits in sizes.items()}

    def grids(self, record: Record) -> dict[GridField, int]:
        """Under any name."""
        if "grid" in dict(self._given):
            return {}
        fields = islice(fields_of(record).items(), MOST_FIELDS)
        paths = (path for path, value in fields if isinstance(value, str | list) and self._role(path) in (None, "grid"))
        found = (
            {field: bits for field, bits in self.spellings(record, path).items() if self._may_be(record, field, bits)}
            for path in paths
        )
        return {field: bits for some in islice(filter(None, found), _MOST_GRIDS) for field, bits in some.items()}

    def _may_be(self, record: Record, field: GridField, needed: int) -> bool:
        """A size is guessed only for letters: a sentence or a file's name can be folded so that words lie in it."""
        grid = self.grid(record, field)
        return is_grid(grid) and (not needed or all(cell[:1].isalnum() for row in grid for cell in row))

    def lists(self, record: Record, beside: Path = ()) -> tuple[list[tuple[Path, Pick]], bool]:
        """Where the words might be, and whether a name says so. A name `beside` the grid comes first."""
        fields, is_given = fields_of(record), "words" in dict(self._given)
        for path, value in sorted(fields.items(), key=lambda field: field[0][:-1] != beside[:-1]):
            is_near = path[:-1] == beside[: len(path) - 1] or isinstance(value, list) or is_given
            if has_role("words", path[-1], value, self._given) and is_near:
                is_usual = isinstance(value, list) and self.words(record, path, None)
                return [(path, pick) for pick in ([None] if is_usual else picks_of(value) or [None])], True
        paths = (
            path
            for path in sorted(fields, key=lambda path: not isinstance(fields[path], list))
            if not is_given
            and path != beside
            and not self._role(path)
            and _NEVER_LISTS.isdisjoint(map(str.lower, path))
        )
        lists = (
            (path, pick)
            for path in islice(paths, MOST_FIELDS)
            for pick in picks_of(fields[path])
            if len(self.words(record, path, pick)) > isinstance(fields[path], str)
        )
        return list(islice(lists, _MOST_LISTS)), False

    def score(self, samples: Iterable[tuple[Grid, Record]], path: Path, pick: Pick) -> tuple[float, int]:
        """The evidence for a list. Of two with the same, the shorter has less that is not a word."""
        bits, entries = 0.0, 0
        for grid, record in samples:
            words = self.words(record, path, pick, grid)
            # The rows of a grid and of its answer grid lie in each other.
            other = self.bare_grid(value_at(record, path))
            if grid and not is_copy(other, grid) and not is_copy(grid, other):
                # Pairs of a word and its clue look like groups of words, and some clues lie in a grid by chance.
                chance = len(words) * (pick is ... and isinstance(value_at(record, path), list))
                bits += max(0, evidence_for(grid, words, self._reading.rules) - chance)
            entries += len(words) or 1 << 30
        return round(bits, 3), -entries

    def words(self, record: Record, path: Path, pick: Pick, grid: Grid = ()) -> list[str]:
        judge = partial(judged_list, reading=self._reading, grid=grid)
        try:
            return words_of(value_at(record, path), pick, self._reading.split, judge)
        except InputError:
            return []

    def _role(self, path: Path) -> str | None:
        return role_of(path[-1], self._given)
