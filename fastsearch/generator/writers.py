"""Puzzles as text for people, and as JSON Lines with their keys."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

import msgspec
import numpy as np

from fastsearch.generator.generated import DOWN, RIGHT, Pages
from fastsearch.puzzle.cells import Grid, to_grid
from fastsearch.support.arrays import ranges
from fastsearch.support.errors import InputError
from fastsearch.support.terminal import padded, printable, width


class _Entry(msgspec.Struct, gc=False):
    word: str
    row: int
    column: int
    end_row: int
    end_column: int
    direction: str | None


def jsonl(pages: Pages) -> bytes:
    """No word or cell holds a control character but the tab, so JSON's own escapes are enough."""
    words, rows, columns, directions, end_rows, end_columns = pages.key_fields()
    entries = list(map(_Entry, words, rows, columns, end_rows, end_columns, directions))
    grids = pages.grids() if pages.plan.letters.packs else map(_json_rows, pages.grids())
    count = pages.plan.pick
    records = [
        {"id": id, "grid": grid, "words": words[low : low + count], "key": entries[low : low + count]}
        for id, grid, low in zip(pages.ids, grids, range(0, len(words), count), strict=True)
    ]
    return msgspec.json.Encoder().encode_lines(records)


def _json_rows(grid: Grid) -> Grid:
    """Rows as strings, unless they would be read back as other cells: neighbours can fuse into one letter."""
    rows = tuple(map("".join, grid))
    with suppress(InputError):
        if to_grid(rows) == grid:
            return rows
    return tuple(map(tuple, grid))


def text(pages: Pages) -> str:
    """A blank line comes before every puzzle but the book's first."""
    letters = pages.plan.letters
    widths = {width(cell) for cell in letters.capital if cell}
    # Spaces part the cells only where packed rows would be misread or out of line.
    gap, widest = ("", 1) if letters.packs and widths == {1} else (" ", max(widths))
    small = [padded(cell or ".", widest) for cell in letters.small]
    capital = [padded(cell, widest) for cell in letters.capital]
    solutions = _drawn(pages, _solutions(pages), small, gap)
    puzzles = _drawn(pages, pages.letters.tolist(), capital, gap)
    listed = [printable(word) + "\n" for word in pages.key.words.tolist()]
    count = pages.plan.pick
    return "".join(
        "\n" * (number > 1) + f"SOLUTION:\n{solution}\nPUZZLE:\n{puzzle}\nWORDS:\n{''.join(listed[low : low + count])}"
        for number, solution, puzzle, low in zip(
            pages.numbers.tolist(), solutions, puzzles, range(0, len(listed), count), strict=True
        )
    )


def _solutions(pages: Pages) -> list[int]:
    """The letters that words cover, and 0 elsewhere."""
    puzzle, places = pages.key.puzzle, pages.places.ravel()
    sizes = pages.plan.lengths[pages.picks.ravel()]
    strides = DOWN[places & 7] * pages.columns[puzzle] + RIGHT[places & 7]
    steps = ranges(np.zeros_like(sizes), sizes)
    cells = np.repeat(pages.starts[puzzle] + (places >> 3), sizes) + np.repeat(strides, sizes) * steps
    solutions = np.zeros_like(pages.letters)
    solutions[cells] = pages.letters[cells]
    shown: list[int] = solutions.tolist()
    return shown


def _drawn(pages: Pages, letters: list[int], texts: list[str], gap: str) -> Iterator[str]:
    cells, edges = list(map(texts.__getitem__, letters)), pages.starts.tolist()
    for start, stop, columns in zip(edges, edges[1:], pages.columns.tolist(), strict=False):
        yield "".join(gap.join(cells[low : low + columns]).rstrip() + "\n" for low in range(start, stop, columns))
