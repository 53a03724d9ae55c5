"""The puzzles of one page, taken by itself: each grid with its title, the lines of its list, and its doubts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from fastsearch.puzzle.rules import Rules
from fastsearch.readers.pages.columns import Column, columns_of, parted
from fastsearch.readers.pages.content import Page, PageGrid
from fastsearch.readers.pages.surroundings import (
    Evidence,
    Listed,
    distance,
    list_among,
    looks_like_list,
    title_of,
)
from fastsearch.support.errors import excerpt, plural

REMEDY = "fastsearch convert gives the text to correct"
_MOST_NAMED = 20
_BULLETS = regex.compile(r"^[\p{So}\p{Sm}\s]+")


class PagePuzzle(NamedTuple):
    grid: PageGrid
    title: str | None
    listed: Listed
    notes: list[str]


class ReadPage(NamedTuple):
    """`columns` hold all the text that could be listed."""

    puzzles: list[PagePuzzle]
    columns: list[Column]
    # Whether it has one grid, with no text under it.
    ends_with_grid: bool
    lone_letters: int
    # How much is drawn on it, such as rings around the answers.
    outlines: int = 0
    # The extra that it would need.
    lacking: str = ""


def puzzles_on(page: Page, rules: Rules) -> ReadPage:
    grids = _in_reading_order(page.grids)
    has_digits = any(cell.isdigit() for grid in grids for row in grid.cells for cell in row)
    evidences = [Evidence(grid.rows, rules) for grid in grids]
    apart = parted(page.phrases, lambda text: any(each.holds(text) for each in evidences))
    phrases = [each._replace(text=_BULLETS.sub("", each.text)) for each in apart]
    columns = columns_of(each for each in phrases if _may_be_listed(each.text, has_digits))
    shares: list[list[Column]] = [[] for _ in grids]
    for column in columns if grids else ():
        # A list goes to the grid that holds its words, and other text to the nearest.
        claims = [
            (each.of(column) * (each.share(column) >= 0.5), -distance(column, grid.box))
            for grid, each in zip(grids, evidences, strict=True)
        ]
        shares[claims.index(max(claims))].append(column)
    return ReadPage(
        list(map(_puzzle, grids, evidences, shares)),
        columns,
        len(grids) == 1 and all(each.box.top < grids[0].box.bottom for each in page.phrases),
        sum(len(word) == 1 and word.isalpha() for each in page.phrases for word in each.text.split()),
    )


def _puzzle(grid: PageGrid, evidence: Evidence, columns: list[Column]) -> PagePuzzle:
    notes = list(_doubts(grid))
    columns = [[*map(evidence.settled, column)] for column in columns]
    listed = list_among(columns, evidence, grid.box)
    if listed.lines and not evidence.of(listed.lines):
        notes.append("no word of the list near the grid lies in it, so it may not be the list")
    rest = [column for column in columns if column not in listed.columns]
    title = title_of(grid.box, rest)
    suspects = [column for column in rest if looks_like_list(column) or evidence.share(column) == 1]
    if unread := [column[0].text for column in suspects if column[0].text not in (title or "")]:
        notes.append(f"text near the grid is not read as its words, from {some(unread)} on")
    return PagePuzzle(grid, title, listed, notes)


def _doubts(grid: PageGrid) -> Iterator[str]:
    if grid.doubtful:
        cells = ", ".join(f"{grid.cells[row][column]} at ({row}, {column})" for row, column in grid.doubtful)
        yield f"{plural(len(grid.doubtful), 'letter')} read with doubt, by row and column from 0: {cells}; {REMEDY}"
    if grid.is_shape_unsure:
        yield f"the grid is read as a shape, so its holes may be lost letters; {REMEDY}"
    if grid.letters_outside:
        count = plural(grid.letters_outside, "letter")
        yield f"{count} just outside the grid, so a row or a column may be lost; {REMEDY}"


def _may_be_listed(text: str, has_digits: bool) -> bool:
    """A lone letter labels a row or a column, unless it is of a script with words that short."""
    return any(map(str.isalnum if has_digits else str.isalpha, text)) and not (len(text) == 1 and text.isascii())


def _in_reading_order(grids: list[PageGrid]) -> list[PageGrid]:
    def band(grid: PageGrid) -> float:
        return min(other.box.top for other in grids if other.box.gaps(grid.box)[1] < 0 or other is grid)

    return sorted(grids, key=lambda grid: (band(grid), grid.box.left))


def some(texts: Sequence[str]) -> str:
    return ", ".join(map(excerpt, texts[:_MOST_NAMED])) + ", ..." * (len(texts) > _MOST_NAMED)
