"""Words and rules in, ordered results out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, Unpack

from fastsearch.packed.solved import Matches
from fastsearch.puzzle.model import Result, word_list
from fastsearch.puzzle.rules import RuleOptions, Rules
from fastsearch.run.columns import columns_of
from fastsearch.run.dictionary import rules_for, with_dictionary
from fastsearch.run.intake import Frame, PuzzleLike, Puzzles, batch_of, checked_array, checked_batches
from fastsearch.run.intake import batches_of as batches_of
from fastsearch.run.pipeline import Pipeline
from fastsearch.run.searcher import Searcher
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
        given = None if words is None else tuple(word_list(words))
        self._settings = given, dictionary, rules_for(dictionary, **rules), engine, jobs
        self.words, self._searcher = _prepare(*self._settings)

    def __getstate__(self) -> object:
        """The index is built again, since it may hold machine code."""
        return self._settings

    def __setstate__(self, settings: Any) -> None:
        self._settings = settings
        self.words, self._searcher = _prepare_once(*settings)

    @property
    def _expected(self) -> int | None:
        """Nobody misses the rest of a dictionary."""
        given, dictionary, *_ = self._settings
        return None if dictionary is None else len(given or ())

    def solve(self, grid: PuzzleLike | Frame) -> Result:
        """Solve one puzzle. Raises InputError if that cannot be done."""
        pipeline = Pipeline(self._searcher, lambda error: _raise(error.removeprefix("#1: ")))
        (solved,) = pipeline.solve([batch_of(grid, self._searcher)], "paths")
        return next(solved.results(self._expected))

    def solve_many(self, puzzles: Puzzles) -> Iterator[Result]:
        """Results, lazily and in order. A bad puzzle gives a result with an `error`, and the rest go on."""
        for solved in Pipeline(self._searcher).solve(batches_of(puzzles, self._searcher), "paths"):
            yield from solved.results(self._expected)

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
        from fastsearch.run.reporting import tabulate

        options = ReportOptions(missing=missing, leftover=leftover, keep=field_names(keep), only=only, per=per)
        return tabulate(options, Pipeline(self._searcher), batches_of(puzzles, self._searcher))

    def search(self, grids: Any, words: Iterable[Iterable[str]] | None = None) -> Matches:
        """Search a uint8 array of ASCII letters, of shape (grids, rows, columns).

        `words` gives each grid a list of its own, for a solver that has none.
        """
        grids, jobs = checked_array(grids), self._searcher.jobs
        lists = None if words is None else [own if isinstance(own, list) else word_list(own) for own in words]
        if (lists is None) == (self.words is None):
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
    return Solver(words, dictionary=dictionary, engine=engine, **rules).solve(grid)


def _prepare(
    given: tuple[str, ...] | None, dictionary: str | None, rules: Rules, engine: str, jobs: int | None
) -> tuple[list[str] | None, Searcher]:
    words = with_dictionary(None if given is None else list(given), dictionary)
    return words, Searcher(words, rules, engine, jobs)


# A process pool sends the solver again with every task.
_prepare_once = lru_cache(1)(_prepare)


def _raise(error: str) -> None:
    raise InputError(error)
