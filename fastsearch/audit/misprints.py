"""The near misses of a batch's missing words. A kernel takes the usual case, and `NearMissFinder` the rest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, wide
from fastsearch.kernels.steps import down_of, right_of
from fastsearch.packed.solved import SolvedBatch
from fastsearch.puzzle.alphabet import fold_cell, fold_word, is_filler, may_combine
from fastsearch.puzzle.geometry import DIRECTIONS, STEPS
from fastsearch.puzzle.near_misses import LONGEST, SHORTEST, NearMiss, NearMissFinder, in_case_of
from fastsearch.puzzle.rules import Rules
from fastsearch.support.arrays import I32, I64, OutI64, offsets_of
from fastsearch.support.texts import code_points

# Near misses are sought for this many of a puzzle's missing words. With more, a slip is not the cause.
_HINTED_WORDS = 50
_MOST = 3
# Past this size the finder's budget is needed.
_MOST_CELLS = 10_000
_CELL_SECONDS = 1e-6
_BARRIER, _SEVERAL = 0, -1


def near_misses(solved: SolvedBatch, missing: Sequence[tuple[int, str]]) -> list[tuple[NearMiss, ...]]:
    """Up to three for each puzzle's word."""
    found: list[tuple[NearMiss, ...]] = [()] * len(missing)
    if not missing:
        return found
    batch, rules = solved.batch, solved.rules
    letters = _letters_of(batch.cell_texts, rules).take(batch.cells)
    is_usual = (np.diff(batch.starts) <= _MOST_CELLS) & (not rules.bends and rules.wrap == "none")
    is_usual[np.searchsorted(batch.starts, np.flatnonzero(letters == _SEVERAL), "right") - 1] = False
    usual, counts, finder_of = is_usual.tolist(), Counter[int](), {}
    sought: list[tuple[int, int, str]] = []
    for index, (puzzle, word) in enumerate(missing):
        counts[puzzle] += 1
        if counts[puzzle] > _HINTED_WORDS or puzzle in solved.errors:
            continue
        if usual[puzzle] and (folded := _plain_spelling(word, rules)):
            sought.append((index, puzzle, folded))
            continue
        if puzzle not in finder_of:
            finder_of = {puzzle: NearMissFinder(batch.grid(puzzle), solved.rules_of(puzzle))}
        found[index] = tuple(finder_of[puzzle].find(word, _MOST))
    if sought:
        indices, puzzles, words = zip(*sought, strict=True)
        for number, miss in _in_bulk(solved, letters, np.array(puzzles), words):
            found[indices[number]] += (miss,)
    return found


@lru_cache(4)
def _letters_of(cells: tuple[str, ...], rules: Rules) -> I32:
    folded = ("" if is_filler(cell) else fold_cell(cell, rules) for cell in cells)
    return np.array([ord(text) if len(text) == 1 else _SEVERAL if text else _BARRIER for text in folded], np.int32)


@lru_cache(1 << 14)
def _plain_spelling(word: str, rules: Rules) -> str | None:
    """The folded word, if each of its characters is one letter and takes one cell."""
    folded = fold_word(word, rules)
    is_plain = word.isascii() or all(len(fold_word(character, rules)) < 2 for character in word)
    return folded if is_plain and SHORTEST <= len(folded) <= LONGEST and not may_combine(folded) else None


def _in_bulk(solved: SolvedBatch, letters: I32, puzzles: I64, words: Sequence[str]) -> list[tuple[int, NearMiss]]:
    """Each near miss, with the number of its word."""
    batch, texts = solved.batch, solved.batch.cell_texts
    grids = _Grids(letters, batch.starts[puzzles], batch.rows[puzzles], batch.columns[puzzles])
    spelled, offsets = code_points("".join(words)), offsets_of(np.array(list(map(len, words))))
    places, wrong = np.full(_MOST * len(words), -1), np.zeros(_MOST * len(words), np.int64)
    search = _search.chosen(int(grids.rows @ grids.columns.astype(np.int64)) * _CELL_SECONDS)
    search(grids, spelled, offsets, solved.rules.direction_mask, places, wrong)

    numbers = (filled := np.flatnonzero(places >= 0)) // _MOST
    places, wrong, widths = places[filled], wrong[filled], grids.columns[numbers]
    downs, rights = np.array(STEPS)[places & 7].T
    codes = batch.cells[grids.starts[numbers] + (places >> 3) + wrong * (downs * widths + rights)]
    found = []
    columns = (numbers, *np.divmod(places >> 3, widths), downs, rights, places & 7, wrong, codes)
    for number, row, column, down, right, way, index, code in zip(*(part.tolist() for part in columns), strict=True):
        word, text = words[number], texts[code]
        path = tuple([(row + down * step, column + right * step) for step in range(len(word))])
        expected = in_case_of(text, word[index], solved.rules)
        found.append((number, NearMiss(path, DIRECTIONS[way], path[index], text, expected)))
    return found


class _Grids(NamedTuple):
    """The batch's cells as code points, and the grid of each word."""

    letters: I32
    starts: I64
    rows: I32
    columns: I32


@kernel
def _search(grids: _Grids, spelled: I64, offsets: I64, directions: int, places: OutI64, wrong: OutI64) -> None:
    """A place is eight times a cell, plus a direction. `wrong` gets the place of the wrong letter in its word."""
    for number in range(len(offsets) - 1):
        word, grid = spelled[offsets[number] : offsets[number + 1]], grids.letters[grids.starts[number] :]
        rows, columns, span = wide(grids.rows[number]), wide(grids.columns[number]), len(word) - 1
        kept, kept_wrong = places[_MOST * number :], wrong[_MOST * number :]
        for direction in range(8):
            down, right = down_of(direction) * span, right_of(direction) * span
            stride = down_of(direction) * columns + right_of(direction)
            for row in range(max(0, -down), rows - max(0, down) if directions >> direction & 1 else 0):
                for cell in range(row * columns + max(0, -right), (row + 1) * columns - max(0, right)):
                    # Two of the first three letters must be right.
                    first, second, third = grid[at(cell)], grid[at(cell + stride)], grid[at(cell + 2 * stride)]
                    if wide(first == word[0]) + wide(second == word[1]) + wide(third == word[2]) > 1:
                        index = _wrong_letter(grid, word, cell, stride)
                        if index >= 0:
                            _keep(kept, kept_wrong, cell * 8 + direction, index, span * stride)


@helper
def _wrong_letter(grid: I32, word: I64, cell: int, stride: int) -> int:
    """Its place in the word, or -1 unless there is just one."""
    wrong = -1
    for index in range(len(word)):
        letter = grid[at(cell + index * stride)]
        if letter != word[index]:
            if wrong >= 0 or letter == _BARRIER:
                return -1
            wrong = index
    return wrong


@helper
def _keep(places: OutI64, wrong: OutI64, place: int, index: int, reach: int) -> None:
    """Keeps the lowest places, in order, and the lower of two that have the same cells."""
    reverse, last = (place + 8 * reach) ^ 1, _MOST - 1
    for slot in range(_MOST):
        if places[slot] == reverse:
            if reverse < place:
                return
            last = slot
    for slot in range(last + 1):
        if places[slot] < 0 or place < places[slot]:
            places[slot], place = place, places[slot]
            wrong[slot], index = index, wrong[slot]
            if place < 0:
                return
