"""Grows a lattice from a seed. Each cell is predicted from the cells near it, so the page may bend."""

from __future__ import annotations

from collections import defaultdict, deque
from itertools import product
from typing import NamedTuple

from fastsearch.puzzle.geometry import Cell
from fastsearch.readers.pages.seeds import LIKE_SIZE
from fastsearch.support.arrays import Array

# In steps: how far a letter may lie from its cell's middle, and how far others must keep from that.
_TOLERANCE, _ELBOW_ROOM = 0.36, 0.62
_TOUCHING = [step for step in product((0, -1, 1), repeat=2) if any(step)]
_NEARBY = list(product(range(-2, 3), repeat=2))
# How many letters' worth of trust the steps of a neighbouring cell get in a fit.
_INERTIA = 4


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
