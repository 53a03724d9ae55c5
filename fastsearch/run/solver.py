"""Words and rules in, ordered results out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any, Unpack

from fastsearch.packed.batch import Batch, WordLists
from fastsearch.packed.solved import SHORT_LIST, Matches
from fastsearch.puzzle.model import Result, word_list
from fastsearch.puzzle.rules import RuleOptions, Rules
from fastsearch.run.columns import columns_of
from fastsearch.run.dictionary import rules_for
from fastsearch.run.intake import Frame, PuzzleLike, Puzzles, batch_of, checked_array, checked_batches
from fastsearch.run.intake import batches_of as batches_of
from fastsearch.run.pipeline import Pipeline
from fastsearch.run.searcher import Searcher
from fastsearch.support.caching import cached
from fastsearch.support.errors import InputError, UsageError


class Solver:
    """Searches any number of grids for one word list, whose index is built once.

    `dictionary` adds the words of a language. Without any words, each puzzle is searched for its own.
    `jobs=None` uses every CPU.
    """

    def __init__(
        self,
        words: Iterable[str] | None = None,
        *,
        dictionary: str | None = None,
        engine: str = "auto",
        jobs: int | None = 1,
        **rules: Unpack[RuleOptions],
    ) -> None:
        self._searcher = Searcher(_listed(words), rules_for(dictionary, **rules), engine, jobs, dictionary)
        self._jobs = jobs

    def __getstate__(self) -> object:
        """The index is built again, since it may hold machine code."""
        searcher = self._searcher
        given = None if searcher.words is None else tuple(searcher.words)
        return given, searcher.dictionary, searcher.rules, searcher.engine, self._jobs

    def __setstate__(self, settings: Any) -> None:
        self._searcher, self._jobs = _kept_searcher(*settings), settings[-1]

    @cached
    def words(self) -> list[str] | None:
        """The list as it was given, and then any dictionary."""
        searcher = self._searcher
        if searcher.common is None:
            return None
        given = searcher.words or []
        return given if searcher.dictionary is None else given + searcher.common.typed_list[len(given) :]

    def solve(self, grid: PuzzleLike | Frame) -> Result:
        """Solve one puzzle. Raises InputError if that cannot be done."""
        return _result(self._searcher, batch_of(grid, self._searcher))

    def solve_many(self, puzzles: Puzzles) -> Iterator[Result]:
        """Results, lazily and in order. A bad puzzle gives a result with an `error`, and the rest go on."""
        for solved in Pipeline(self._searcher).solve(batches_of(puzzles, self._searcher), "paths"):
            yield from solved.results()

    def table(
        self,
        puzzles: Puzzles,
        per: str = "occurrence",
        keep: str | Iterable[str] = (),
        *,
        only: str | None = None,
        missing: bool | None = None,
        leftover: bool = False,
    ) -> Any:
        """The Parquet report as a `pyarrow.Table`. Each option is the command's of the same name."""
        from fastsearch.reports.base import ReportOptions, field_names
        from fastsearch.run.running import tabulate

        options = ReportOptions(missing=missing, leftover=leftover, keep=field_names(keep), only=only, per=per)
        return tabulate(puzzles, self._searcher, options)

    def search(self, grids: Any, words: Iterable[Iterable[str]] | None = None) -> Matches:
        """Search a uint8 array of ASCII letters, of shape (grids, rows, columns).

        `words` gives each grid a list of its own, for a solver that has none.
        """
        grids, jobs = checked_array(grids), self._searcher.jobs
        lists = None if words is None else [own if isinstance(own, list) else word_list(own) for own in words]
        if (lists is None) == (self._searcher.common is None):
            raise UsageError("give the words once: to Solver, or to search as a list for each grid")
        if lists is not None and len(lists) != len(grids):
            raise UsageError(f"there are {len(grids):,} grids but {len(lists):,} word lists")
        self._searcher.expect(grids.size)
        return columns_of(Pipeline(self._searcher, _raise).solve(checked_batches(grids, lists, jobs), "paths"), jobs)


def solve(
    grid: PuzzleLike | Frame,
    words: Iterable[str] | None = None,
    *,
    dictionary: str | None = None,
    engine: str = "auto",
    **rules: Unpack[RuleOptions],
) -> Result:
    """Find every occurrence of the words in one grid."""
    given, chosen = _listed(words), rules_for(dictionary, **rules)
    if dictionary is None:
        searcher = Searcher(given, chosen, engine)
        return _result(searcher, batch_of(grid, searcher))
    if not given or len(given) > SHORT_LIST:
        searcher = _kept_searcher(None if given is None else tuple(given), dictionary, chosen, engine, 1)
        return _result(searcher, batch_of(grid, searcher))
    # As the puzzle's own list, the words need no new index of the dictionary.
    batch = batch_of(grid, Searcher(given, chosen))
    result = _result(_kept_searcher(None, dictionary, chosen, engine, 1), replace(batch, words=WordLists.of([given])))
    object.__setattr__(result, "puzzle", batch.puzzle(0))
    return result


def _listed(words: Iterable[str] | None) -> list[str] | None:
    return None if words is None else word_list(words)


def _result(searcher: Searcher, batch: Batch) -> Result:
    (solved,) = Pipeline(searcher, lambda error: _raise(error.removeprefix("#1: "))).solve([batch], "paths")
    return next(solved.results())


@lru_cache(2)
def _kept_searcher(
    given: tuple[str, ...] | None, dictionary: str | None, rules: Rules, engine: str, jobs: int | None
) -> Searcher:
    """A dictionary is slow to index, and a process pool sends its solver again with every task."""
    return Searcher(None if given is None else list(given), rules, engine, jobs, dictionary)


def _raise(error: str) -> None:
    raise InputError(error)
