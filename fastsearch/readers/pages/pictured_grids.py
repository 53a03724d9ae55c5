"""The grids in a picture: which way is up, the letter in each cell, and which of them are in doubt."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from fastsearch.puzzle.geometry import Cell
from fastsearch.readers.pages.cuts import LETTER, Cutter, height_of
from fastsearch.readers.pages.ink import blots, ink_of
from fastsearch.readers.pages.lattice import NO_LETTER, RAGGED, Lattice, find_lattices
from fastsearch.readers.pages.letters import ALPHABET, likelihoods
from fastsearch.support.arrays import Array

SURE = 0.9
# Shares and reaches for `blots`: the usual, and for faint letters, broken ones, and those on a busy background.
_THRESHOLDS = ((0.5, 1 / 16), (0.5, 1 / 70), (0.3, 1 / 30), (0.72, 1 / 30))
_SAMPLE = 20
# The mean confidence below which a lattice is a pattern of something other than letters.
_LETTERLIKE = 0.55


@dataclass(eq=False)
class PicturedGrid:
    """Upright. `size` is the height of its letters in pixels."""

    cells: list[list[str]]
    centres: Array
    size: float
    doubtful: list[Cell]
    letters_outside: int


def pictured_grids(grey: Array) -> list[PicturedGrid]:
    """Largest first. Letters are dark on light, or else light on dark."""
    grids: list[PicturedGrid] = []
    for shade, opposite in ((grey, 255 - grey), (255 - grey, grey)):
        ink = ink_of(shade)
        found = [grid for lattice in _lattices(ink) if (grid := _read(lattice, ink, opposite))]
        grids = max(grids, found, key=_sure_cells)
        if _sure_cells(grids) > 0.9 * sum(grid.centres.size for grid in grids) > _SAMPLE:
            break
    return grids


def _sure_cells(grids: list[PicturedGrid]) -> int:
    return sum(sum(map(bool, row)) for grid in grids for row in grid.cells) - sum(len(g.doubtful) for g in grids)


def _lattices(ink: Array) -> list[Lattice]:
    attempts = (find_lattices(*blots(ink, *threshold), is_exact=False) for threshold in _THRESHOLDS)
    best = max(attempts, key=lambda found: sum(len(each.members) ** 2 for each in found))
    # Beside a grid, a ragged lattice is its word list.
    return best[:1] + [each for each in best[1:] if each.is_shaped or each.flaws < RAGGED]


def _cuts(cutter: Cutter, centres: Array, chosen: Array, share: float = 0.45) -> list[Array]:
    frames = (each[chosen] for each in (centres, np.gradient(centres, axis=1), np.gradient(centres, axis=0)))
    return [cutter.cut(*frame, share) for frame in zip(*frames, strict=True)]


def _read(lattice: Lattice, ink: Array, opposite: Array) -> PicturedGrid | None:
    is_sample = np.zeros(lattice.letters.shape, bool)
    filled = np.flatnonzero(lattice.letters != NO_LETTER)
    is_sample.flat[np.random.default_rng(0).permutation(filled)[:_SAMPLE]] = True
    sample = _cuts(Cutter(ink, lattice.size, *lattice.steps), lattice.centres, is_sample)
    confidence, turns = max(_turnings(sample))
    if confidence < _LETTERLIKE:
        return None
    size = lattice.size * max(float(np.median([height_of(np.rot90(cut, turns)) for cut in sample])) / LETTER, 0.5)
    centres, is_filled = np.rot90(lattice.centres, turns), np.rot90(lattice.letters != NO_LETTER, turns)
    steps = np.gradient(centres, axis=1), np.gradient(centres, axis=0)
    cutter = Cutter(ink, size, *steps)
    is_cell = np.ones(centres.shape, bool)
    if lattice.is_shaped:
        is_cell = is_filled | np.reshape([*map(_is_letter_sized, _cuts(cutter, centres, is_cell))], centres.shape)
    cuts = _cuts(cutter, centres, is_cell)
    odds = likelihoods(cuts)
    is_unsure = (odds.max(axis=1) < SURE) | _is_disputed(cuts, odds.argmax(axis=1))
    if 0 < is_unsure.mean() < 0.5:
        again = np.zeros_like(is_cell)
        again[is_cell] = is_unsure
        others = [_cuts(cutter, centres, again, share) for share in (0.3, 0.62)]
        odds[is_unsure] = _reconsidered(odds[is_unsure], others, cuts, ~is_unsure)
        is_lost = odds.max(axis=1) < 0.5
        if is_lost.any():
            again[is_cell] = is_lost
            light = likelihoods(_cuts(Cutter(ink_of(opposite), size, *steps), centres, again))
            odds[is_lost] = np.where(light.max(axis=1, keepdims=True) > SURE, light * 0.8, odds[is_lost])
        is_unsure = (odds.max(axis=1) < SURE) | _is_disputed(cuts, odds.argmax(axis=1))
    cells = np.full(centres.shape, "", object)
    cells[is_cell] = [ALPHABET[row.argmax()] if row.max() > 0.02 else "?" for row in odds]
    doubtful = [(row, column) for row, column in np.argwhere(is_cell)[is_unsure].tolist()]
    return PicturedGrid(cells.tolist(), centres, size, doubtful, _letters_outside(cutter, centres))


def _turnings(sample: list[Array]) -> Iterator[tuple[float, int]]:
    """The confidence in each number of quarter turns."""
    for turns in range(4):
        confidence = float(likelihoods([np.rot90(cut, turns) for cut in sample]).max(axis=1).mean())
        yield confidence + 0.02 * (turns == 0), turns
        if confidence > 0.985:
            return


def _reconsidered(odds: Array, others: list[list[Array]], cuts: list[Array], is_sure: Array) -> Array:
    """The mean of several readings. In the further ones, each letter stands between two that are sure."""
    company = [cuts[index] for index in np.flatnonzero(is_sure)]
    readings = [odds]
    for shift, other in enumerate(others):
        line = [each for at, cut in enumerate(other) for each in (company[(7 * at + shift) % len(company)], cut)]
        readings.append(likelihoods([*line, company[-1]], gap=10)[1::2])
    mean: Array = np.mean(readings, axis=0)
    return mean


def _is_disputed(cuts: list[Array], letters: Array) -> Array:
    """Whether a cut looks more like some other letter of the grid than like any of its own."""
    shapes = np.array([_shape_of(cut) for cut in cuts])
    likeness = shapes @ shapes.T
    np.fill_diagonal(likeness, 0)
    is_same = letters[:, None] == letters
    own, other = (likeness * is_same).max(axis=1), (likeness * ~is_same).max(axis=1)
    is_disputed: Array = (other > 0.97) & (1 - other < 0.6 * (1 - own))
    return is_disputed


def _shape_of(cut: Array) -> Array:
    moments = cv2.moments(np.ascontiguousarray(cut))
    middle = [moments[name] / max(moments["m00"], 1) for name in ("m10", "m01")]
    shape = cv2.GaussianBlur(cv2.getRectSubPix(cut, (40, 40), middle), (0, 0), 1)[::2, ::2].ravel()
    unit: Array = shape / max(float(np.linalg.norm(shape)), 1e-6)
    return unit


def _is_letter_sized(cut: Array) -> bool:
    return 0.7 * LETTER < height_of(cut) < 1.35 * LETTER


def _letters_outside(cutter: Cutter, centres: Array) -> int:
    """The letters where a further row or column would be."""
    wider = np.pad(centres, 1, "reflect", reflect_type="odd")
    is_beside = np.pad(np.zeros(centres.shape, bool), 1, constant_values=True)
    odds = likelihoods([cut for cut in _cuts(cutter, wider, is_beside) if _is_letter_sized(cut)])
    # A piece of a frame reads as I.
    return int(((odds.max(axis=1) > SURE) & (odds.argmax(axis=1) != ALPHABET.index("I"))).sum())
