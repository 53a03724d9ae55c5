"""Placements as integer columns: which are the same cells, and which lie inside which."""

from __future__ import annotations

import numpy as np

from fastsearch.packed.batch import Batch
from fastsearch.packed.solved import Matches, SolvedBatch
from fastsearch.puzzle.geometry import STEPS
from fastsearch.support.arrays import I64, Array, offsets_of, ranges, run_starts
from fastsearch.support.caching import cached
from fastsearch.support.startup import frozen

UNCOVERED = -1
MOST_CELLS = 50_000_000
_DOWN, _RIGHT = np.array([*STEPS, (0, 0)], np.int64).T.copy()


class TooManyCellsError(Exception):
    """The placements have more cells than may be held at once."""


@frozen
class Placements:
    """In report order. `cells` are places in the batch, end to end; `letters` is each word's length."""

    puzzle: Array
    word: Array
    direction: Array
    letters: Array
    cells: I64
    offsets: I64

    def __len__(self) -> int:
        return len(self.puzzle)

    @cached
    def sizes(self) -> I64:
        return np.diff(self.offsets)

    @cached
    def opens_word(self) -> Array:
        """A mask of each word's first placement in each puzzle."""
        mask: Array = run_starts(self.word) | run_starts(self.puzzle)
        return mask

    def cells_of(self, chosen: Array) -> I64:
        return self.cells[ranges(self.offsets[chosen], self.sizes[chosen])]

    def of_puzzle(self, puzzle: int) -> range:
        return range(*np.searchsorted(self.puzzle, np.array([puzzle, puzzle + 1], self.puzzle.dtype)))


def straight_placements(solved: SolvedBatch, found: Matches) -> Placements:
    batch = solved.batch
    sizes = _cells_spanned(batch, found, wraps=solved.rules.wrap != "none")
    offsets = offsets_of(sizes)
    if offsets[-1] > MOST_CELLS:
        raise TooManyCellsError
    floor, width = batch.starts.take(found.puzzle), batch.columns.take(found.puzzle)
    down, right = _DOWN.take(found.direction), _RIGHT.take(found.direction)
    if solved.rules.wrap == "none":
        # One running sum: along each word by its stride, and by a jump from each word to the next.
        cells = np.repeat(down * width + right, sizes)
        jumps = floor + found.row * width + found.column
        jumps[1:] -= (floor + found.end_row * width + found.end_column)[:-1]
        cells[offsets[:-1]] = jumps
        np.cumsum(cells, out=cells)
    else:
        owner = np.repeat(np.arange(len(found)), sizes)
        taken, width = np.arange(offsets[-1]) - offsets[owner], width[owner]
        row = (found.row[owner] + down[owner] * taken) % batch.rows.take(found.puzzle)[owner]
        cells = floor[owner] + row * width + (found.column[owner] + right[owner] * taken) % width
    letters = solved.lexicon.lengths.take(solved.lexicon.entry(found.puzzle, found.word))
    return Placements(found.puzzle, found.word, found.direction, letters, cells, offsets)


def _cells_spanned(batch: Batch, found: Matches, wraps: bool) -> Array:
    down, across = found.end_row - found.row, found.end_column - found.column
    if not wraps:
        return np.asarray(np.maximum(np.abs(down), np.abs(across)) + 1)
    rows, columns = batch.rows.take(found.puzzle), batch.columns.take(found.puzzle)
    step_down, step_right = _DOWN.take(found.direction), _RIGHT.take(found.direction)
    steps = np.where(step_down, down * step_down % rows, across * step_right % columns)
    # A diagonal may go round from top to bottom several times before it reaches the last column.
    while len(short := np.flatnonzero((steps * step_right - across) % columns)):
        steps[short] += rows[short]
    return np.asarray(steps + 1)


def distinct(placements: Placements) -> Array:
    """A mask that leaves out each placement with the same word and cells as an earlier one."""
    opens = placements.opens_word
    several = np.flatnonzero(~opens | np.append(~opens[1:], False)[: len(opens)])
    mask: Array = np.ones(len(placements), bool)
    sizes = placements.sizes[several]
    for size in np.flatnonzero(np.bincount(sizes)).tolist():
        alike = several[sizes == size]
        table = np.column_stack([placements.word[alike], np.sort(placements.cells_of(alike).reshape(-1, size))])
        order = np.lexsort(table.T)
        table = table[order]
        mask[alike[order[1:][(table[1:] == table[:-1]).all(axis=1)]]] = False
    return mask


def covers(inner: Placements, outer: Placements, cell_count: int) -> I64:
    """For each inner placement, the longest outer one that holds all its cells, or UNCOVERED.

    When both are the same placements, only a longer word's counts.
    """
    result = np.full(len(inner), UNCOVERED, np.int64)
    depth, enough = np.bincount(outer.cells, minlength=cell_count), 1 + (inner is outer)
    firsts, lasts = inner.cells.take(inner.offsets[:-1]), inner.cells.take(inner.offsets[1:] - 1)
    open_cases = np.flatnonzero((depth.take(firsts) >= enough) & (depth.take(lasts) >= enough))
    if not len(open_cases):
        return result
    # The candidates are the outer placements over a first cell, by that cell and then longest first.
    firsts = firsts[open_cases]
    is_first = np.zeros(cell_count, bool)
    is_first[firsts] = True
    met = np.flatnonzero(is_first.take(outer.cells))
    candidates = np.searchsorted(outer.offsets, met, "right") - 1
    order = np.lexsort((-outer.letters[candidates], outer.cells[met]))
    candidates, over = candidates[order], outer.cells[met[order]]
    involved = np.flatnonzero(np.bincount(candidates))
    members = np.sort(np.repeat(involved * cell_count, outer.sizes[involved]) + outer.cells_of(involved))
    turn, stop = np.searchsorted(over, firsts), np.searchsorted(over, firsts, "right")
    while len(open_cases):
        candidate = candidates[turn]
        hopeful = outer.letters[candidate] >= inner.letters[open_cases] + (inner is outer)
        open_cases, candidate, turn, stop = (part[hopeful] for part in (open_cases, candidate, turn, stop))
        if not len(open_cases):
            break
        sizes = inner.sizes[open_cases]
        sought = np.repeat(candidate * cell_count, sizes) + inner.cells_of(open_cases)
        present = members.take(np.searchsorted(members, sought), mode="clip") == sought
        inside = np.logical_and.reduceat(present, offsets_of(sizes)[:-1])
        result[open_cases[inside]] = candidate[inside]
        going = ~inside & (turn + 1 < stop)
        open_cases, turn, stop = open_cases[going], turn[going] + 1, stop[going]
    return result
