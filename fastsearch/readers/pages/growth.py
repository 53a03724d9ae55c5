"""Grows a lattice from a letter with eight regular neighbours, predicting each cell from those near it."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from fastsearch.puzzle.geometry import Cell
from fastsearch.support.arrays import Array

# Letters of one grid differ in size by less than this factor.
LIKE_SIZE = 1.6
_NEIGHBOURS = 14
# In letters.
_WIDEST_STEP = 12
_TOGETHER = 128
_AROUND = np.array([1, -1, 1j, -1j, 1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j])
_MOST_ERROR = 0.25
# In steps: how far a letter may lie from its cell's middle, and how far others must keep from that.
_TOLERANCE, _ELBOW_ROOM = 0.36, 0.62
_TOUCHING = [step for step in product((0, -1, 1), repeat=2) if any(step)]
_NEARBY = list(product(range(-2, 3), repeat=2))
# How many letters' worth of trust the steps of a neighbouring cell get in a fit.
_INERTIA = 4


def in_steps(offset: Array, across: Array | complex, down: Array | complex) -> Array:
    """An offset on the page as columns + i * rows."""
    area = (np.conj(across) * down).imag
    steps: Array = ((np.conj(offset) * down).imag + 1j * (np.conj(across) * offset).imag) / area
    return steps


def seeds(centres: Array, sizes: Array) -> Iterator[tuple[int, complex, complex]]:
    """Each seed with its steps across and down, the most regular first."""
    if len(centres) <= len(_AROUND):
        return
    offsets = _nearest(centres, sizes)
    with np.errstate(all="ignore"):
        first = offsets[:, :1]
        is_aside = np.abs((offsets / first).imag) > 0.7 * np.abs(offsets / first)
        second = np.take_along_axis(offsets, is_aside.argmax(axis=1)[:, None], 1)
        misses = np.nan_to_num(np.abs(in_steps(offsets, first, second)[:, :, None] - _AROUND), nan=np.inf)
        around = np.take_along_axis(offsets, misses.argmin(axis=1), 1)
        first, second = (around @ _AROUND.real / 6)[:, None], (around @ _AROUND.imag / 6)[:, None]
        errors = np.abs(in_steps(around, first, second) - _AROUND).max(axis=1)
    for seed in np.argsort(errors)[: np.count_nonzero(errors < _MOST_ERROR)].tolist():
        steps = complex(first[seed, 0]), complex(second[seed, 0])
        across, down = sorted(steps, key=lambda step: abs(step.imag / abs(step)))
        across = across if across.real > 0 else -across
        if min(map(abs, steps)) > 0.4 * sizes[seed]:
            yield seed, across, down if (down / across).imag > 0 else -down


def _nearest(centres: Array, sizes: Array) -> Array:
    """The offsets to each letter's nearest neighbours of like size, nearest first, and NaN where there are none."""
    order = np.argsort(centres.imag)
    centres, sizes = centres[order].astype(np.complex64), sizes[order].astype(np.float32)
    nearest = np.full((len(order), _NEIGHBOURS), np.nan, complex)
    for start in range(0, len(order), _TOGETHER):
        own, size = centres[start : start + _TOGETHER, None], sizes[start : start + _TOGETHER, None]
        reach = _WIDEST_STEP * size
        band = slice(*np.searchsorted(centres.imag, [(own.imag - reach).min(), (own.imag + reach).max()]))
        offsets = centres[band] - own
        distances = np.abs(offsets)
        is_like = (sizes[band] < size * LIKE_SIZE) & (size < sizes[band] * LIKE_SIZE)
        distances[~is_like | (distances < 0.2 * size) | (distances > 1.5 * reach)] = np.inf
        count = min(_NEIGHBOURS, distances.shape[1])
        chosen = np.argpartition(distances, range(count), axis=1)[:, :count]
        is_near = np.isfinite(np.take_along_axis(distances, chosen, 1))
        found = np.where(is_near, np.take_along_axis(offsets, chosen, 1), np.nan)
        nearest[order[start : start + _TOGETHER], :count] = found
    return nearest


class Frame(NamedTuple):
    """A cell's middle, the steps to the next column and row, and the size of the letters there."""

    centre: complex
    across: complex
    down: complex
    size: float


class Growth:
    """`letters` has the letter of each cell that holds just one. `crowded` cells hold more, as running text does."""

    def __init__(self, centres: Array, sizes: Array, side: float) -> None:
        self._centres: list[complex] = centres.tolist()
        self._sizes: list[float] = sizes.tolist()
        self._side = side
        self._squares: defaultdict[Cell, list[int]] = defaultdict(list)
        for letter, centre in enumerate(self._centres):
            self._squares[int(centre.imag // side), int(centre.real // side)].append(letter)
        self.letters: dict[Cell, int] = {}
        self.crowded: set[Cell] = set()

    def grow(self, seed: int, across: complex, down: complex) -> None:
        self.letters, self.crowded = {(0, 0): seed}, set()
        taken = {seed}
        waiting = deque([((0, 0), Frame(self._centres[seed], across, down, self._sizes[seed]))])
        while waiting:
            (row, column), known = waiting.popleft()
            for rise, run in _TOUCHING:
                cell = row + rise, column + run
                if cell in self.letters or cell in self.crowded:
                    continue
                frame = self._predict(cell, known)
                inside = sorted(self._letters_in(frame))
                if len(inside) > 1:
                    self.crowded.add(cell)
                elif inside and inside[0][0] < _TOLERANCE and (letter := inside[0][1]) not in taken:
                    self.letters[cell] = letter
                    taken.add(letter)
                    waiting.append((cell, frame))

    def _predict(self, cell: Cell, known: Frame) -> Frame:
        """A least-squares affine fit to the letters nearby, drawn towards the steps that are known."""
        near = [
            (rise, run, letter)
            for rise, run in _NEARBY
            if (letter := self.letters.get((cell[0] + rise, cell[1] + run))) is not None
        ]
        mean_rise, mean_run = (sum(each[axis] for each in near) / len(near) for axis in (0, 1))
        middle = sum(self._centres[letter] for *_, letter in near) / len(near)
        xx, yy, xy = float(_INERTIA), float(_INERTIA), 0.0
        along_x, along_y, size = _INERTIA * known.across, _INERTIA * known.down, _INERTIA * known.size
        for rise, run, letter in near:
            x, y, offset = run - mean_run, rise - mean_rise, self._centres[letter] - middle
            xx, yy, xy = xx + x * x, yy + y * y, xy + x * y
            along_x, along_y, size = along_x + x * offset, along_y + y * offset, size + self._sizes[letter]
        scale = xx * yy - xy * xy
        across, down = (yy * along_x - xy * along_y) / scale, (xx * along_y - xy * along_x) / scale
        return Frame(middle - mean_run * across - mean_rise * down, across, down, size / (_INERTIA + len(near)))

    def _letters_in(self, frame: Frame) -> list[tuple[float, int]]:
        """The letters of like size in a cell, each after its distance from the middle in steps."""
        centre, across, down, size = frame
        area, reach = (across.conjugate() * down).imag, _ELBOW_ROOM * (abs(across) + abs(down))
        rows, columns = (
            range(int((middle - reach) // self._side), int((middle + reach) // self._side) + 1)
            for middle in (centre.imag, centre.real)
        )
        inside = []
        for square in product(rows, columns) if area > 0 else ():
            for letter in self._squares.get(square, ()):
                offset = (self._centres[letter] - centre).conjugate()
                distance = max(abs((offset * down).imag), abs((offset * across).imag)) / area
                if distance < _ELBOW_ROOM and size / LIKE_SIZE < self._sizes[letter] < size * LIKE_SIZE:
                    inside.append((distance, letter))
        return inside
