"""Words and rules in, ordered results out."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import count
from typing import Any, Unpack

import numpy as np

from fastsearch.packed.batch import Batch, WordLists, array_batches, batched
from fastsearch.packed.solved import Matches
from fastsearch.puzzle.cells import WHOLE_ROWS, GridLike, check_size, may_hold_whole_rows
from fastsearch.puzzle.model import Puzzle, Result, failed_puzzle, word_list
from fastsearch.puzzle.rules import RuleOptions, Rules
from fastsearch.readers.collection import Collection
from fastsearch.search.pipeline import Pipeline
from fastsearch.search.searcher import Searcher
from fastsearch.support.arrays import U8
from fastsearch.support.errors import InputError, UsageError
from fastsearch.support.notes import note
from fastsearch.support.threads import map_shares


class Solver:
    """Searches any number of grids for one word list, whose index is built once.

    Without `words`, each puzzle is searched for its own. `jobs=None` uses every CPU.
    """

    def __init__(
        self,
        words: Iterable[str] | None = None,
        *,
        engine: str = "auto",
        jobs: int | None = 1,
        **rules: Unpack[RuleOptions],
    ) -> None:
        self.words = None if words is None else word_list(words)
        self._searcher = Searcher(self.words, Rules.of(**rules), engine, jobs)

    def solve(self, grid: GridLike | Puzzle) -> Result:
        """Solve one puzzle. Raises InputError if that cannot be done."""
        (solved,) = self._searcher.solve(batched([_puzzle_of(grid)]), "paths")
        if solved.errors:
            raise InputError(solved.errors[0].removeprefix("#1: "))
        return next(solved.results())

    def solve_many(self, puzzles: Iterable[GridLike | Puzzle]) -> Iterator[Result]:
        """Results, lazily and in order. A bad puzzle gives a result with an `error`, and the rest go on."""
        for solved in Pipeline(self._searcher).solve(batches_of(puzzles, self._searcher), "paths"):
            yield from solved.results()

    def search(self, grids: Any, words: Iterable[Iterable[str]] | None = None) -> Matches:
        """Search a uint8 array of ASCII letters, of shape (grids, rows, columns).

        `words` gives each grid a list of its own, for a solver that has none.
        """
        grids = _checked_array(grids)
        lists = None if words is None else [own if isinstance(own, list) else word_list(own) for own in words]
        if (lists is None) == (self.words is None):
            raise UsageError("give the words once: to Solver, or to search as a list for each grid")
        if lists is not None and len(lists) != len(grids):
            raise UsageError(f"there are {len(grids):,} grids but {len(lists):,} word lists")
        self._searcher.expect(grids.size)
        return self._searcher.columns(_checked_batches(grids, lists, self._searcher.jobs))


def solve(
    grid: GridLike | Puzzle,
    words: Iterable[str] | None = None,
    *,
    engine: str = "auto",
    **rules: Unpack[RuleOptions],
) -> Result:
    """Find every occurrence of the words in one grid."""
    return Solver(words, engine=engine, **rules).solve(grid)


def batches_of(puzzles: Iterable[GridLike | Puzzle], searcher: Searcher) -> Iterator[Batch]:
    if isinstance(puzzles, Collection):
        searcher.expect(puzzles.size())
        return puzzles.batches(searcher.shared is not None, searcher.rules)
    if isinstance(puzzles, str):
        raise UsageError("expected many puzzles, not one string; fastsearch.read(path) reads a file")
    # Small batches keep a slow or endless source lazy.
    return batched(map(_as_puzzle, puzzles, count(1)), most_puzzles=256)


def _puzzle_of(grid: GridLike | Puzzle) -> Puzzle:
    if isinstance(grid, Puzzle):
        return grid
    is_file = isinstance(grid, str) and not grid.isalpha() and os.path.isfile(grid)  # noqa: PTH113
    if is_file or isinstance(grid, os.PathLike | Collection):
        raise UsageError("expected a grid, not a file; Solver(words).solve_many(fastsearch.read(path)) solves a file")
    puzzle = Puzzle(grid)
    if may_hold_whole_rows(puzzle.grid):
        note(f"{WHOLE_ROWS}; solve_many takes a list of grids")
    return puzzle


def _as_puzzle(grid: GridLike | Puzzle, number: int) -> Puzzle:
    try:
        return _puzzle_of(grid)
    except InputError as error:
        return failed_puzzle(InputError(error.cause, f"#{number}"))


def _checked_array(grids: Any) -> U8:
    if not isinstance(grids, np.ndarray) or grids.dtype != np.uint8 or grids.ndim != 3:
        raise UsageError("search takes a uint8 array of shape (grids, rows, columns)")
    check_size(*grids.shape[1:])
    return grids


def _checked_batches(grids: U8, lists: list[list[str]] | None, jobs: int) -> Iterator[Batch]:
    start = 0
    for batch in array_batches(grids):
        if max(map_shares(partial(np.max, initial=0), batch.cells, jobs)) > 127:
            raise UsageError("search takes ASCII letters only; use solve or solve_many for other alphabets")
        if lists is not None:
            try:
                batch.words = WordLists.of(lists[start : start + len(batch)])
            except TypeError:
                raise UsageError("every word must be a string") from None
        start += len(batch)
        yield batch
