"""The grids in a picture: where they are, which way is up, and where they end."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from fastsearch.puzzle.geometry import Cell
from fastsearch.readers.pages.columns import are_alike
from fastsearch.readers.pages.content import Box
from fastsearch.readers.pages.cuts import LETTER, Cutter, blots, height_of, ink_of, is_letter_sized, is_mostly_light
from fastsearch.readers.pages.lattice import (
    EDGES,
    NO_LETTER,
    RAGGED,
    Lattice,
    around,
    find_lattices,
    inside_labels,
    is_symmetric,
    uneven_lattices,
)
from fastsearch.readers.pages.letters import ALPHABET, SURE, UNREAD, are_numbers, likelihoods, quarter_turns, read_cells
from fastsearch.support.arrays import Array

# Shares and reaches for `blots`: the usual, and for faint letters, broken ones, and those on a busy background.
_THRESHOLDS = ((0.5, 1 / 16), (0.5, 1 / 70), (0.3, 1 / 30), (0.72, 1 / 30))
# How many letters show which way is up, and how many of them are read before all are.
_SAMPLE, _TRIAL = 100, 12
_LEAST_RAGGED_SIDE = 6
# A lattice is worth reading in place of a grid of its size if it has this many times its sure cells.
_MUCH_BETTER = 1.1
_MOST_FAILURES = 6
# The mean confidence below which a lattice is a pattern of something other than letters.
_LETTERLIKE = 0.55
# So is one with this share of one letter: rules read as I, and rings as O.
_MONOTONOUS = 0.8
# At least this share of a shape's blots are letters.
_MOST_OF_SHAPE = 0.8
# A line beside the grid with this share of sure letters belongs to it, and one with the lesser share may.
_WHOLE_LINE, _PART_OF_LINE = 0.7, 0.25


@dataclass(eq=False)
class PicturedGrid:
    """Upright. `size` is the height of its letters in pixels."""

    cells: list[list[str]]
    centres: Array
    size: float
    doubtful: list[Cell]
    letters_outside: int
    is_shape_unsure: bool = False


def pictured_grids(grey: Array) -> list[PicturedGrid]:
    """Largest first. Letters are dark on light, or light on dark."""
    inks = ink_of(grey), ink_of(255 - grey)
    grids: list[PicturedGrid] = []
    failures = 0
    # The holes in letters make a lattice too, though a poor one, so the likelier ink comes first.
    for ink in inks[:: -1 if is_mostly_light(grey) else 1]:
        for lattice in _lattices(ink):
            rivals = [grid for grid in grids if _overlap(grid, lattice)]
            # Beside a grid, a ragged lattice is its word list.
            is_list = bool(grids) and not rivals and not lattice.is_shaped and lattice.flaws > RAGGED
            is_same_size = any(sorted(grid.centres.shape) == sorted(lattice.centres.shape) for grid in rivals)
            to_beat = _sure_cells(rivals) * (_MUCH_BETTER if is_same_size else 1)
            if is_list or failures > _MOST_FAILURES or len(lattice.members) <= to_beat:
                continue
            grid = _read(lattice, grey, inks)
            if grid and _sure_cells([grid]) > _sure_cells(rivals):
                grids = [*(each for each in grids if each not in rivals), grid]
            else:
                failures += 1
        if _sure_cells(grids) > 0.9 * sum(grid.centres.size for grid in grids) > _LEAST_RAGGED_SIDE**2 - 1:
            break
    return sorted(grids, key=lambda grid: -grid.centres.size)


def _sure_cells(grids: list[PicturedGrid]) -> int:
    return sum(sum(map(bool, row)) for grid in grids for row in grid.cells) - sum(len(g.doubtful) for g in grids)


def _overlap(grid: PicturedGrid, lattice: Lattice) -> bool:
    return max(Box.of_points(grid.centres).gaps(Box.of_points(lattice.centres))) < 0


def _lattices(ink: Array) -> list[Lattice]:
    """What each threshold gives, largest first and without repeats. Some are patterns of rules or of tiles."""
    found = []
    for threshold in _THRESHOLDS:
        letters = blots(ink, *threshold)
        found += find_lattices(*letters, is_exact=False) + uneven_lattices(*letters)
    distinct: list[Lattice] = []
    for lattice in sorted(found, key=lambda each: (-len(each.members), not each.is_even)):
        if not any(_is_same(lattice, other) for other in distinct):
            distinct.append(lattice)
    return distinct


def _is_same(one: Lattice, other: Lattice) -> bool:
    """Rings around the letters have the same places, but not the same size."""
    is_alike = one.centres.shape == other.centres.shape and are_alike(one.size, other.size)
    return is_alike and np.abs(one.centres - other.centres).max() < one.size / 3


def _read(lattice: Lattice, grey: Array, inks: tuple[Array, Array]) -> PicturedGrid | None:
    is_filled = lattice.letters != NO_LETTER
    is_sample = np.zeros_like(is_filled)
    is_sample.flat[np.random.default_rng(0).permutation(np.flatnonzero(is_filled))[:_SAMPLE]] = True
    sample = Cutter(grey, inks, lattice.centres, lattice.size).cuts(lattice.centres, is_sample)
    turns = quarter_turns(sample)
    sample = [np.rot90(cut, turns) for cut in sample]
    odds = likelihoods(sample[:: len(sample) // _TRIAL or 1])
    if odds.max(axis=1).mean() < _LETTERLIKE or odds.sum(axis=0).max() > _MONOTONOUS * odds.sum():
        return None
    # Among small letters, the tall ones set the size.
    size = lattice.size * max(float(np.percentile([*map(height_of, sample)], 75)) / LETTER, 0.5)
    centres = np.rot90(lattice.centres, turns)
    cutter = Cutter(grey, inks, centres, size)
    if lattice.is_shaped:
        return _read_shape(cutter, centres, np.rot90(is_filled, turns), size)
    centres, outside = _completed(cutter, centres)
    is_small_and_ragged = min(centres.shape) < _LEAST_RAGGED_SIDE and lattice.flaws > RAGGED
    if outside and (not lattice.is_spaced or is_small_and_ragged):
        # Some lines of running text happen to line up.
        return None
    cells, is_doubtful = read_cells(cutter, centres, np.ones(centres.shape, bool))
    inside = inside_labels(_with_numbers(cells, is_doubtful, cutter, centres))
    return PicturedGrid(cells[inside].tolist(), centres[inside], size, _places(is_doubtful[inside]), outside)


def _read_shape(cutter: Cutter, centres: Array, is_member: Array, size: float) -> PicturedGrid | None:
    """Without the drawing around it: marks that stand apart, or that neither the lattice nor the recogniser trusts."""
    is_cell = np.reshape([*map(is_letter_sized, cutter.cuts(centres, np.ones_like(is_member)))], centres.shape)
    if not is_cell.any():
        return None
    cells, is_doubtful = read_cells(cutter, centres, is_cell)
    is_sure = np.pad(is_cell & ~is_doubtful, 1).astype(int)
    neighbours = is_sure[:-2, 1:-1] + is_sure[2:, 1:-1] + is_sure[1:-1, :-2] + is_sure[1:-1, 2:]
    is_drawing = (is_cell & (neighbours == 0)) | (is_doubtful & (~is_member | (cells == UNREAD)) & (neighbours < 4))
    cells[is_drawing], is_doubtful[is_drawing], is_cell[is_drawing] = "", False, False
    if (is_cell & is_member).sum() < _MOST_OF_SHAPE * is_member.sum():
        return None
    inside = around(is_cell)
    is_unsure = bool(is_drawing.any()) or not is_symmetric(is_cell[inside])
    return PicturedGrid(cells[inside].tolist(), centres[inside], size, _places(is_doubtful[inside]), 0, is_unsure)


def _places(mask: Array) -> list[Cell]:
    return [(row, column) for row, column in np.argwhere(mask).tolist()]


def _with_numbers(cells: Array, is_doubtful: Array, cutter: Cutter, centres: Array) -> Array:
    """The cells, with 0 along each edge that was in doubt because it is numbered."""
    cells = cells.copy()
    for edge in EDGES:
        is_edge = np.zeros_like(is_doubtful)
        is_edge[edge] = True
        if is_doubtful[edge].mean() > _PART_OF_LINE and are_numbers(cutter.cuts(centres, is_edge)):
            cells[edge] = "0"
    return cells


def _completed(cutter: Cutter, centres: Array) -> tuple[Array, int]:
    """With the rows and columns that a frame or a highlight hid from the lattice; and the letters still outside."""
    outside = 0
    for padding in np.eye(4, dtype=int).reshape(4, 2, 2):
        while True:
            wider = np.pad(centres, padding, "reflect", reflect_type="odd")
            is_beside = np.pad(np.zeros(centres.shape, bool), padding, constant_values=True)
            odds = likelihoods([*filter(is_letter_sized, cutter.cuts(wider, is_beside))])
            # A piece of a frame reads as I.
            letters = int(((odds.max(axis=1) > SURE) & (odds.argmax(axis=1) != ALPHABET.index("I"))).sum())
            if len(odds) < 0.9 * is_beside.sum() or letters < _WHOLE_LINE * is_beside.sum():
                break
            centres = wider
        outside += letters if letters > _PART_OF_LINE * is_beside.sum() else 0
    return centres, outside
