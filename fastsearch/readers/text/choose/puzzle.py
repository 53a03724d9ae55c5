"""Chooses the next puzzle of a text. The choice depends on nothing before the window's start."""

from __future__ import annotations

from fastsearch.readers.reading import Reading
from fastsearch.readers.text.choose.choice import Choice, blocks_beside
from fastsearch.readers.text.choose.grid import GridChooser
from fastsearch.readers.text.choose.words import ListChooser
from fastsearch.readers.text.lines import Line
from fastsearch.readers.text.window import BeforeFields, Window
from fastsearch.support.errors import InputError, excerpt


def choose(window: Window) -> Choice | None:
    """None if there is no grid."""
    if (first := window.at(0)) and first.written.startswith("<?xml"):
        raise markup_error(first, window.reading)
    choice = _choose(part := BeforeFields(window))
    if choice is None:
        return _choose(window) if part.ends_in_fields(len(part.lines)) else None
    while not choice.following and part.ends_in_fields(choice.end):
        choice.fields.append(window.lines[choice.end])
        choice.end += 1
    return choice


def markup_error(line: Line, reading: Reading) -> InputError:
    cause = f"{excerpt(line.written)} is XML or other markup, not a row of letters"
    return reading.error(f"{cause}; save the rows and the words as plain text, CSV or JSON", line.number)


def _choose(window: Window) -> Choice | None:
    words = ListChooser(window.reading)
    grids = GridChooser(window, words)
    grid, following = grids.first_two()
    if grid is None:
        return None
    stop = following.start if following else len(window.lines)
    lead, between = grids.blocks(0, grid.start, grid), grids.blocks(grid.stop, stop, grid)
    header = window.between(grid.start, grid.stop - len(grid.rows)) if grid.size else []
    choice = Choice(grid, stop, lead, blocks_beside(grid, lead), between, following, header)
    if following and between:
        owned = words.blocks_owned(choice, following, grid_touches=not window.lines[following.start].gap)
        if owned < len(between):
            first = between[owned].lines[0]
            choice.end = next(index for index in range(grid.stop, stop) if _is_part_of(first, window.lines[index]))
        del between[owned:]
    choice.lists = words.lists(choice)
    return choice


def _is_part_of(part: Line, line: Line) -> bool:
    """The words after a label's colon are a line of their own."""
    return part.offset == line.offset and line.text.endswith(part.text)
