"""Finds grids among the places of letters, also where rows wander, and tells the labels at their edges."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import groupby, islice, pairwise, product

import numpy as np

from fastsearch.readers.pages.growth import Growth, in_steps, seeds
from fastsearch.support.arrays import Array

NO_LETTER = -1
_MOST_SEEDS = 400
# A rectangle is trusted when its empty cells and the letters beside it are fewer than this share of it.
RAGGED = 0.06
# A symmetric shape differs from its mirror image in less than this share of its holes.
_LOPSIDED = 0.25
# The letters of words are closer than this many times their height.
_SPACED = 1.2
# In steps. Running text fits a lattice only loosely.
_MOST_SCATTER = 0.13
_STIFFNESS = 0.01
_LEAST_SIDE = 6
# In letters: the most that those of a row differ in height, and the widest gap between them.
_LEVEL, _WIDEST_GAP = 0.3, 3
_LIKE_SIZE = 1.5
EDGES = np.s_[0], np.s_[-1], np.s_[:, 0], np.s_[:, -1]


@dataclass(frozen=True, eq=False)
class Lattice:
    """For each cell, its letter's number or NO_LETTER, and its middle. `outside` letters continue the pattern."""

    letters: Array
    centres: Array
    size: float
    outside: list[int]
    is_shaped: bool
    is_even: bool = True

    @property
    def members(self) -> Array:
        members: Array = self.letters[self.letters != NO_LETTER]
        return members

    @property
    def steps(self) -> tuple[Array, Array]:
        """Each cell's step across, and down."""
        return np.gradient(self.centres, axis=1), np.gradient(self.centres, axis=0)

    @property
    def flaws(self) -> float:
        """The empty cells and the letters outside, as a share of the cells."""
        return float(len(self.outside) + self.letters.size - len(self.members)) / int(self.letters.size)

    @property
    def is_spaced(self) -> bool:
        return all(np.median(np.abs(steps)) > _SPACED * self.size for steps in self.steps)


def find_lattices(centres: Array, sizes: Array, *, is_exact: bool) -> list[Lattice]:
    """The grids, largest first. `is_exact` says that the letters are all there, and are nothing else."""
    found, tried = [], np.zeros(len(centres), bool)
    growths: dict[int, Growth] = {}
    for seed, across, down in islice((each for each in seeds(centres, sizes) if not tried[each[0]]), _MOST_SEEDS):
        octave = int(np.log2(abs(across) + abs(down)) // 1)
        growth = growths[octave] = growths.get(octave) or Growth(centres, sizes, 2.0**octave)
        growth.grow(seed, across, down)
        tried[list(growth.letters.values())] = True
        if len(growth.letters) >= _least_side(is_exact) ** 2 and (
            lattice := _lattice_of(growth, centres, sizes, is_exact)
        ):
            found.append(lattice)
    kept: list[Lattice] = []
    taken = np.zeros(len(centres), bool)
    for lattice in sorted(found, key=lambda lattice: -len(lattice.members)):
        is_words = not lattice.is_spaced and any(each.is_spaced for each in kept)
        if not is_words and not taken[lattice.members].any():
            kept.append(lattice)
            taken[lattice.members] = True
    return kept


def _lattice_of(growth: Growth, centres: Array, sizes: Array, is_exact: bool) -> Lattice | None:
    cells = np.array([*growth.letters, *growth.crowded])
    cells -= cells.min(axis=0)
    letters = np.full(cells.max(axis=0) + 1, NO_LETTER)
    letters[tuple(cells[: len(growth.letters)].T)] = list(growth.letters.values())
    is_filled, is_crowded = letters != NO_LETTER, np.zeros(letters.shape, bool)
    is_crowded[tuple(cells[len(growth.letters) :].T)] = True
    box = _best_rectangle(np.where(is_filled, 1, np.where(is_crowded, -0.6, -1.01)))
    whole = around(is_filled)
    is_shaped = _is_shape(is_filled[whole], is_filled[box], len(growth.crowded), is_exact)
    inside = letters[whole if is_shaped else box]
    if min(inside.shape) < _least_side(is_exact):
        return None
    members = inside[inside != NO_LETTER]
    outside = np.setdiff1d(letters[is_filled], members).tolist()
    lattice = Lattice(
        inside, smoothed(centres[inside], inside != NO_LETTER), float(np.median(sizes[members])), outside, is_shaped
    )
    scatter = np.abs(in_steps(centres[inside] - lattice.centres, *lattice.steps))[inside != NO_LETTER]
    return lattice if np.median(scatter) < _MOST_SCATTER and (lattice.is_spaced or lattice.flaws < RAGGED) else None


def _is_shape(whole: Array, rectangle: Array, crowded: int, is_exact: bool) -> bool:
    """Whether the empty cells are holes. Otherwise they are lost letters, and what juts out is stray text."""
    jutting = whole.sum() - rectangle.sum()
    lacks_corners = rectangle[[0, -1]][:, [0, -1]].sum() <= 2 and rectangle.mean() < 1 - RAGGED
    is_cut = jutting > RAGGED * rectangle.size or lacks_corners or (jutting > 3 and is_symmetric(whole))
    is_believed = is_exact or is_symmetric(whole) or (lacks_corners and jutting > 3)
    return bool(is_cut and crowded <= jutting / 2 + 1 and is_believed)


def is_symmetric(is_filled: Array) -> bool:
    return bool((is_filled != is_filled[:, ::-1]).sum() < _LOPSIDED * (~is_filled).sum())


def around(is_filled: Array) -> tuple[slice, slice]:
    rows, columns = (slice(places.min(), places.max() + 1) for places in np.nonzero(is_filled))
    return rows, columns


def _least_side(is_exact: bool) -> int:
    return 3 if is_exact else 4


def _best_rectangle(scores: Array) -> tuple[slice, slice]:
    """The rectangle with the greatest sum."""
    sums = np.pad(scores.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
    best, box = -np.inf, (slice(0), slice(0))
    for top in range(len(scores)):
        bands = sums[top + 1 :] - sums[top]
        gains = bands - np.minimum.accumulate(bands, axis=1)
        height, right = np.unravel_index(gains.argmax(), gains.shape)
        if gains[height, right] > best:
            left = bands[height, : right + 1].argmin()
            best, box = gains[height, right], (slice(top, top + height + 1), slice(left, right))
    return box


def smoothed(centres: Array, is_known: Array, most_degree: int = 4) -> Array:
    """Every cell's middle, from a polynomial through those that are known."""
    degree = int(np.clip(min(centres.shape) // 3, 1, most_degree))
    y, x = np.meshgrid(*(np.linspace(-1, 1, side) for side in centres.shape), indexing="ij")
    powers = [(a, b) for a, b in product(range(degree + 1), repeat=2) if a + b <= degree or a == b == 1]
    terms = np.stack([x**a * y**b for a, b in powers], axis=-1)
    # Where a shape leaves the fit free, the lines stay straight.
    stiffness = np.diag([_STIFFNESS * (a + b > 1) + 1e-9 for a, b in powers])
    known = terms[is_known]
    smooth: Array = terms @ np.linalg.solve(known.T @ known + stiffness, known.T @ centres[is_known])
    return smooth


def uneven_lattices(centres: Array, sizes: Array) -> list[Lattice]:
    if len(sizes) < _LEAST_SIDE**2:
        return []
    size = float(np.median(sizes))
    letters = np.flatnonzero((sizes > size / _LIKE_SIZE) & (sizes < size * _LIKE_SIZE))
    lines = _runs(letters, centres.imag, _LEVEL * size)
    rows = [max(_runs(line, centres.real, _WIDEST_GAP * size), key=len) for line in lines]
    found = []
    for width, group in groupby((row for row in rows if len(row) >= _LEAST_SIDE), len):
        stack = np.array(list(group))
        if len(stack) >= max(_LEAST_SIDE, width / 3) and _is_block(centres[stack], size):
            level = centres[stack].real + 1j * np.median(centres[stack].imag, axis=1, keepdims=True)
            found.append(Lattice(stack, level, size, [], is_shaped=False, is_even=False))
    return found


def _runs(letters: Array, places: Array, gap: float) -> list[Array]:
    """In order of place, cut at each wider gap."""
    letters = letters[np.argsort(places[letters])]
    return np.split(letters, np.flatnonzero(np.diff(places[letters]) > gap) + 1)


def _is_block(centres: Array, size: float) -> bool:
    leading = np.diff(np.median(centres.imag, axis=1))
    return bool(np.ptp(leading) < _LEVEL * size and np.ptp(centres.real.mean(axis=1)) < centres.shape[1] * size / 4)


def inside_labels(cells: Array) -> tuple[slice, slice]:
    """The rows and columns of a grid of letters, without those that number them. An empty cell is ""."""
    is_lettered = min(cells.shape) > 3 and all(map(str.isalpha, filter(None, cells[1:-1, 1:-1].flat)))
    top, bottom, left, right = (int(is_lettered and _are_labels(cells[edge])) for edge in EDGES)
    return slice(top, cells.shape[0] - bottom), slice(left, cells.shape[1] - right)


def _are_labels(line: Array) -> bool:
    """Numbers; or the alphabet in order, beside the empty corner where two lines of labels meet."""
    labels = [cell.rstrip(".:") for cell in line if cell]
    is_alphabet = all(len(a) == len(b) == 1 and ord(b) == ord(a) + 1 for a, b in pairwise(line[1:-1]))
    is_whole = len(labels) >= max(3, len(line) - 2)
    return is_whole and (all(map(str.isdigit, labels)) or (is_alphabet and not line[0].isalpha()))


def title_letters(cells: Array) -> int:
    """Those of a first row that alone has gaps: it is a title, spaced like the grid."""
    is_filled = cells != ""
    return int(is_filled[0].sum()) if len(cells) > 3 and is_filled[1:].all() and (~is_filled[0]).sum() > 1 else 0
