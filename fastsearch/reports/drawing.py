"""A solved grid on a terminal."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from itertools import cycle

from fastsearch.puzzle.cells import Grid
from fastsearch.puzzle.model import Match
from fastsearch.support.terminal import padded, printable, width

# Black on light backgrounds, which read on dark and light terminals alike.
_COLOURS = tuple(f"38;5;16;48;5;{code}" for code in (222, 117, 157, 218, 183, 216, 123, 229, 147, 151))
_DIM = "2"


def colours_of(matches: list[Match]) -> dict[str, str]:
    return dict(zip(dict.fromkeys(match.word for match in matches), cycle(_COLOURS)))


def painted(text: str, style: str | None) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if style else text


def drawing(grid: Grid, matches: list[Match], base: int, in_colour: bool) -> Iterator[str]:
    """Without colour, the cells that no word uses are shown as dots. A grid that is too wide has no lines."""
    owners = {cell: match.word for match in matches for cell in match.path}
    colours, dim = (colours_of(matches), _DIM) if in_colour else ({}, None)
    cells = [[printable(cell) for cell in row] for row in grid]
    size = max(width(cell) for row in cells for cell in row) + 1
    margin, room = len(str(len(grid) - 1 + base)), shutil.get_terminal_size().columns
    if margin + 3 + (size + 1) * len(grid[0]) <= room:
        size += 1
    elif margin + 3 + size * len(grid[0]) > room:
        return
    # Narrow columns have room for the last digit only.
    labels = (str(column + base)[1 - size :] for column in range(len(grid[0])))
    numbers = (label.rjust(2).ljust(size) for label in labels)
    yield from ("", " " * (margin + 3) + painted("".join(numbers).rstrip(), dim))
    for row, texts in enumerate(cells):
        shown = []
        for column, text in enumerate(texts):
            owner = owners.get((row, column))
            text = text if owner or in_colour or not text else "."
            shown.append(painted(padded(f" {text}", size), colours.get(owner or "")))
        yield f"  {painted(str(row + base).rjust(margin), dim)} {''.join(shown)}"
    yield ""
