"""Runs batches through an engine: picks it, spreads the work over threads, and keeps the results in order."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from fastsearch.engines.base import Engine
from fastsearch.engines.choose import COMPILED, Choice, attempts, check_engine, engine_class, without_kernels
from fastsearch.kernels import Kernel
from fastsearch.packed.batch import Batch, WordLists
from fastsearch.packed.hits import AllowanceSpentError, Collector, Detail, TooManyHitsError
from fastsearch.packed.lexicon import Lexicon
from fastsearch.packed.solved import SolvedBatch
from fastsearch.puzzle.rules import Rules
from fastsearch.run.dictionary import combined, shared_lexicon, words_of
from fastsearch.support import limits
from fastsearch.support.errors import InputError, KernelError
from fastsearch.support.notes import detail as explain
from fastsearch.support.notes import note_once
from fastsearch.support.texts import Texts
from fastsearch.support.threads import ForkSafeLock, ordered_map, worker_count

NO_WORDS = (
    "this puzzle has no word list; give one with --words FILE or --word WORD, "
    "or look for any with solve --dictionary en --top 20"
)
_FEW_SEARCHES = 4
_TOO_MANY = f"the occurrences are past the limit of {limits.OCCURRENCES:,} for a puzzle; use --count or --first"


class Searcher:
    """`words` replace the puzzles' own lists. A `dictionary` (a language, or its words) adds to either.

    Threads may share one. It is pickled as its settings, and indexes the words again.
    """

    def __init__(
        self,
        words: list[str] | None,
        rules: Rules,
        engine: str = "auto",
        jobs: int | None = 1,
        dictionary: str | Sequence[str] | None = None,
    ) -> None:
        check_engine(engine, rules)
        self.words, self.rules, self.engine, self.jobs = words, rules, engine, worker_count(jobs)
        self.dictionary = dictionary
        self.seconds = {"build": 0.0, "search": 0.0}
        self._lock = ForkSafeLock()
        self._expected_cells = self._searches = 0
        self._explained: set[str] = set()
        self._further: Texts | None = None
        with self._timing("build"):
            if dictionary is not None:
                self._further = words_of(dictionary) if isinstance(dictionary, str) else Texts.of(dictionary)
            has_any = words is not None or dictionary is not None
            # What every puzzle is searched for: the given words, the dictionary's, or both.
            self.common = shared_lexicon(WordLists.of([words or ()]), self._further, rules) if has_any else None
        self.shared = None if words is None else self.common
        # The latest list that a file gave to all its puzzles, as it was given and as it is searched.
        self._of_file: tuple[bytes, Lexicon] | None = None
        # Only the engines of a list that other batches will use are kept.
        self._engines: dict[Lexicon, dict[str, Engine]] = {}
        if self.common is not None:
            if faults := self.common.faults():
                raise InputError(faults[0])
            self._engines[self.common] = {}
            if engine != "auto":
                self._engine_for(engine, self.common)

    def __reduce__(self) -> tuple[Any, ...]:
        return Searcher, (self.words, self.rules, self.engine, self.jobs, self.dictionary)

    @property
    def words_given(self) -> bool | None:
        """For a reader. With a dictionary alone a puzzle may have a list or not, which is None."""
        return None if self.words is None and self.dictionary is not None else self.words is not None

    def likely_kernels(self) -> list[Kernel[..., Any]]:
        """For compiling ahead."""
        from fastsearch.engines.per_cell import likely_kernels

        return likely_kernels(self.common, self.rules) if self.engine in ("auto", "per-cell") else []

    def expect(self, cells: int) -> None:
        """Say roughly how large the job is, so that `auto` need not find out by starting slowly."""
        self._expected_cells = cells

    def solve(self, batches: Iterable[Batch], detail: Detail) -> Iterator[SolvedBatch]:
        for outcome in ordered_map(partial(self._attempt, detail=detail), batches, self._threads):
            yield from self._completed(outcome, detail)

    @property
    def _threads(self) -> int:
        """The engines that hold the GIL gain nothing from threads."""
        return self.jobs if self.engine in ("auto", *COMPILED) else 1

    def _completed(self, outcome: SolvedBatch | Batch, detail: Detail) -> Iterator[SolvedBatch]:
        """A batch that cannot be solved as one comes back unsolved, and is taken by halves."""
        if isinstance(outcome, SolvedBatch):
            yield outcome
            return
        half = len(outcome) // 2
        for part in (outcome.slice(0, half), outcome.slice(half, len(outcome))):
            yield from self._completed(self._attempt(part, detail), detail)

    def _attempt(self, batch: Batch, detail: Detail) -> SolvedBatch | Batch:
        lexicon = self._lexicon_for(batch)
        if lexicon.shared or self.common is None:
            return self._solved(batch, lexicon, detail)
        has_list = np.diff(lexicon.starts)[batch.rows > 0] > 0
        if not has_list.all():
            # A puzzle without a list is reported otherwise, whatever its neighbours have.
            return batch if has_list.any() else self._solved(batch, self.common, detail)
        needed: Detail = "paths" if detail == "paths" else "starts"
        own, found = self._solved(batch, lexicon, needed), self._solved(batch, self.common, needed)
        if isinstance(own, Batch) or isinstance(found, Batch):
            return batch
        try:
            return combined(own, found, detail)
        except TooManyHitsError:
            return batch if len(batch) > 1 else self._failed(batch, lexicon, {0: _TOO_MANY}, detail)

    def _solved(self, batch: Batch, lexicon: Lexicon, detail: Detail) -> SolvedBatch | Batch:
        parts = dict(batch.by_wrap(self.rules.wrap))
        wrap = next(iter(parts)) if len(parts) == 1 else "both"
        rules = self.rules if wrap == self.rules.wrap else replace(self.rules, wrap=wrap)
        if faults := {} if lexicon is self.common else lexicon.faults():
            if not lexicon.shared and len(batch) > 1:
                return batch
            return self._failed(batch, lexicon, dict.fromkeys(range(len(batch)), faults[0]), detail)
        try:
            has_work = len(batch.cells) and len(lexicon)
            collector = (
                self._search(batch, parts, lexicon, rules, detail) if has_work else Collector(batch, lexicon, detail)
            )
        except TooManyHitsError:
            return batch if len(batch) > 1 else self._failed(batch, lexicon, {0: _TOO_MANY}, detail)
        if not lexicon.shared:
            faults = dict.fromkeys((lexicon.starts[1:] == lexicon.starts[:-1]).nonzero()[0].tolist(), NO_WORDS)
        errors = _errors(batch, collector.errors | faults)
        with self._timing("search"):
            return SolvedBatch.of(batch, lexicon, rules, collector, errors, self.jobs if len(batch) == 1 else 1)

    def _failed(self, batch: Batch, lexicon: Lexicon, faults: dict[int, str], detail: Detail) -> SolvedBatch:
        return SolvedBatch.of(batch, lexicon, self.rules, Collector(batch, lexicon, detail), _errors(batch, faults))

    def _lexicon_for(self, batch: Batch) -> Lexicon:
        if self.common is not None and (self.words is not None or batch.words is None):
            return self.common
        lists = batch.words or WordLists.of([()] * len(batch))
        if not lists.shared:
            return Lexicon(lists, self.rules, shared=False)
        with self._lock:
            if self._of_file is None or self._of_file[0] != lists.entries.data:
                if self._of_file:
                    del self._engines[self._of_file[1]]
                self._of_file = lists.entries.data, shared_lexicon(lists, self._further, self.rules)
                self._engines[self._of_file[1]] = {}
            return self._of_file[1]

    def _search(
        self, batch: Batch, parts: dict[str, Batch], lexicon: Lexicon, rules: Rules, detail: Detail
    ) -> Collector:
        if self.engine != "auto":
            return self._run(Choice(self.engine, "it was asked for", lexicon, rules), batch, parts, detail)
        self._searches += 1
        try:
            for choice in attempts(lexicon, rules, batch, self._expected_cells, self._searches > _FEW_SEARCHES):
                with suppress(AllowanceSpentError):
                    collector = self._run(choice, batch, parts, detail)
                    if not collector.errors or choice.engine in COMPILED:
                        break
        except KernelError as error:
            note_once(f"{error}, so slower plain Python is used")
            return self._run(without_kernels(lexicon, rules, batch), batch, parts, detail)
        return collector

    def _run(self, choice: Choice, batch: Batch, parts: dict[str, Batch], detail: Detail) -> Collector:
        if choice.engine not in self._explained:
            self._explained.add(choice.engine)
            explain(f"engine: {choice.engine}, because {choice.reason}")
        engine, collector = self._engine_for(choice.engine, choice.lexicon), Collector(batch, choice.lexicon, detail)
        collector.allowance.left = choice.allowance
        with self._timing("search"):
            for wrap, part in parts.items():
                rules = choice.rules if wrap == choice.rules.wrap else replace(choice.rules, wrap=wrap)
                engine.search(part, rules, collector, self.jobs)
        return collector

    def _engine_for(self, name: str, lexicon: Lexicon) -> Engine:
        with self._lock, self._timing("build"):
            engines = self._engines.get(lexicon, {})
            if name not in engines:
                engines[name] = engine_class(name)(lexicon)
            return engines[name]

    @contextmanager
    def _timing(self, stage: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds[stage] += time.perf_counter() - started


def _errors(batch: Batch, faults: dict[int, str]) -> dict[int, str]:
    located = {puzzle: f"{batch.locations[puzzle]}: {cause}" for puzzle, cause in faults.items()}
    return dict(sorted((located | batch.errors).items()))
