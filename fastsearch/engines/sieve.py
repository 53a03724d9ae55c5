"""Drops the words that a few small grids cannot hold, which spares indexing a whole dictionary for them."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from fastsearch.packed.batch import Batch
from fastsearch.packed.lexicon import Lexicon
from fastsearch.puzzle.geometry import STEPS
from fastsearch.puzzle.rules import Rules
from fastsearch.support.arrays import U16, Array

_FACTOR = np.uint16(40_503)


def sifted(lexicon: Lexicon, batch: Batch, rules: Rules) -> Lexicon:
    """Keeps a word if each run of its letters stands somewhere in a grid: three in a line, or two side by side.

    Every grid is taken to wrap, and runs are known by a hash. Both only keep more.
    """
    cells, symbols = lexicon.spell_cells(batch), lexicon.spelling.symbols
    length = 2 if rules.bends or lexicon.has_long_cells(batch) else 3
    stands = np.zeros(1 << 16, bool)
    first_symbols, last_symbols = cells.symbols[cells.offsets[:-1]], cells.symbols[cells.offsets[1:] - 1]
    is_inside_a_cell = np.ones(len(cells.symbols), bool)
    is_inside_a_cell[cells.offsets[1:] - 1] = False
    stands[_hashes(_runs_in(cells.symbols, 2))[is_inside_a_cell[:-1]]] = True
    for first, last in pairwise(batch.runs.tolist()):
        grids = batch.cells[batch.starts[first] : batch.starts[last]]
        grids = grids.reshape(last - first, batch.rows[first], batch.columns[first])
        for down, right in map(STEPS.__getitem__, rules.direction_codes):
            following = (np.roll(grids, (-down * steps, -right * steps), (1, 2)) for steps in range(1, length))
            stands[_hashes([last_symbols[grids], *map(first_symbols.take, following)])] = True
    runs = _runs_in(np.append(symbols, np.zeros(length - 1, np.uint16)), length)
    # A run that takes in the zero after a word is none of its own.
    is_fine = stands.take(_hashes(runs))
    for run in runs:
        is_fine |= run == 0
    return lexicon.narrowed(np.logical_and.reduceat(is_fine, lexicon.spelling.offsets[:-1]))


def _runs_in(symbols: U16, length: int) -> list[U16]:
    """The first letter of each run, the second, and so on."""
    return [symbols[place : len(symbols) - length + 1 + place] for place in range(length)]


def _hashes(letters: list[U16]) -> Array:
    hashes = letters[0]
    for following in letters[1:]:
        hashes = hashes * _FACTOR + following
    return hashes
