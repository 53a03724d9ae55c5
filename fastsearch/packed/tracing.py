"""Follows occurrences over their grids, under any rules: where they end, and which cells they leave."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from fastsearch.packed.batch import Batch
from fastsearch.packed.decoding import NO_DIRECTION, Columns
from fastsearch.packed.hits import HitLayout, Paths
from fastsearch.packed.lexicon import Lexicon
from fastsearch.puzzle.alphabet import is_filler
from fastsearch.puzzle.geometry import STEPS
from fastsearch.support.arrays import I32, I64, Array

_DOWN, _RIGHT = np.array([*STEPS, (0, 0)], np.int32).T.copy()


def traced(hits: I64, paths: Paths | None, layout: HitLayout, batch: Batch, lexicon: Lexicon) -> Columns:
    puzzle, word, row, column = layout.puzzle(hits), layout.word(hits), layout.row(hits), layout.column(hits)
    if paths:
        end_row, end_column = np.divmod(paths.cells[paths.offsets[1:] - 1], batch.columns[puzzle])
        return Columns(puzzle, word, row, column, end_row, end_column, np.full(len(hits), NO_DIRECTION, np.int8))
    codes = hits & 7
    entries, down, right = lexicon.entry(puzzle, word), _DOWN.take(codes), _RIGHT.take(codes)
    if lexicon.has_long_cells(batch):
        steps = _cells_spanned(batch, lexicon, (puzzle, row, column), (down, right), entries)
    else:
        steps = lexicon.lengths.take(entries)
    steps -= 1
    end_row, end_column = (row + down * steps) % batch.rows[puzzle], (column + right * steps) % batch.columns[puzzle]
    direction = codes.astype(np.int8)
    direction[steps == 0] = NO_DIRECTION
    return Columns(puzzle, word, row, column, end_row, end_column, direction)


def _position(batch: Batch, puzzle: Array, row: Array, column: Array) -> Array:
    """Where cells are in the batch. Rows and columns past an edge wrap."""
    rows, columns = batch.rows[puzzle], batch.columns[puzzle]
    position: Array = batch.starts[puzzle] + row % rows * columns + column % columns
    return position


def _may_use_long_cells(batch: Batch, lexicon: Lexicon) -> Array:
    """A mask of the entries. One that lacks the first letter of every cell of several cannot lie on any."""
    cells, words = lexicon.spell_cells(batch), lexicon.spelling
    if lexicon.is_wild or len(words.symbols) > len(batch.cells):
        return np.ones(len(lexicon), bool)
    is_initial, mask = np.zeros(len(lexicon.alphabet) + 1, bool), np.zeros(len(lexicon), bool)
    is_initial[cells.symbols[cells.offsets[:-1][cells.lengths > 1]]] = True
    mask[np.searchsorted(words.offsets, np.flatnonzero(is_initial.take(words.symbols)), "right") - 1] = True
    return mask


def _cells_spanned(batch: Batch, lexicon: Lexicon, start: tuple[I32, ...], step: tuple[I32, I32], entries: I32) -> I32:
    (puzzle, row, column), (down, right), letters_in = start, step, lexicon.spell_cells(batch).lengths
    letters = lexicon.lengths.take(entries)
    going = np.flatnonzero(_may_use_long_cells(batch, lexicon)[entries])
    spans = letters.copy()
    spans[going] = 0
    while len(going):
        taken = spans[going]
        cell = _position(batch, puzzle[going], row[going] + down[going] * taken, column[going] + right[going] * taken)
        letters[going] -= letters_in[batch.cells[cell]]
        spans[going] += 1
        going = going[letters[going] > 0]
    return spans


def alike(found: Columns, paths: Paths | None, batch: Batch, lexicon: Lexicon) -> tuple[Array, Array]:
    """Sorts occurrences by their entry and the cells under its wildcards: one of each kind, and the kind of each."""
    kinds = entries = lexicon.entry(found.puzzle, found.word)
    if lexicon.has_long_cells(batch):
        return np.arange(len(kinds)), np.arange(len(kinds))
    wildcards, starts = (
        np.flatnonzero(lexicon.spelling.symbols == lexicon.wild_symbol),
        lexicon.spelling.offsets[entries],
    )
    first, stop = np.searchsorted(wildcards, starts), np.searchsorted(wildcards, starts + lexicon.lengths[entries])
    for number in range((stop - first).max()):
        steps = wildcards[np.minimum(first + number, stop - 1)] - starts
        if paths:
            cell = batch.starts[found.puzzle] + paths.cells[paths.offsets[:-1] + steps]
        else:
            row, column = found.row + _DOWN[found.direction] * steps, found.column + _RIGHT[found.direction] * steps
            cell = _position(batch, found.puzzle, row, column)
        _, firsts, kinds = np.unique(kinds.astype(np.int64) << 16 | batch.cells[cell], True, True)
    return firsts, kinds


def uncovered(batch: Batch, occurrences: Iterable[tuple[Columns, Paths | None]]) -> list[str]:
    """For each puzzle, the cells that none of the occurrences covers, without holes and fillers."""
    texts = batch.cell_texts
    left = np.array([not is_filler(text) for text in texts])[batch.cells]
    for found, paths in occurrences:
        if paths:
            left[np.repeat(batch.starts[found.puzzle], np.diff(paths.offsets)) + paths.cells] = False
            continue
        last = _position(batch, found.puzzle, found.end_row, found.end_column)
        walk = np.stack([found.puzzle, found.row, found.column, found.direction, last])
        while walk.size:
            cell = _position(batch, walk[0], walk[1], walk[2])
            left[cell] = False
            walk = walk[:, cell != walk[4]]
            walk[1] += _DOWN[walk[3]]
            walk[2] += _RIGHT[walk[3]]
    kept = (batch.cells[low:high][left[low:high]] for low, high in pairwise(batch.starts.tolist()))
    if batch.cells.dtype == np.uint8:
        return [codes.tobytes().decode("latin-1").translate(texts) for codes in kept]
    return ["".join(map(texts.__getitem__, codes.tolist())) for codes in kept]
