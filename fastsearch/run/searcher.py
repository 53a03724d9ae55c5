"""Runs batches through an engine: picks it, spreads the work over threads, and keeps the results in order."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

import numpy as np

from fastsearch.engines.base import Engine
from fastsearch.engines.choose import COMPILED, Choice, attempts, check_engine, engine_class, without_kernels
from fastsearch.packed.batch import Batch, WordLists
from fastsearch.packed.hits import AllowanceSpentError, Collector, Detail, TooManyHitsError
from fastsearch.packed.lexicon import Lexicon
from fastsearch.packed.solved import SolvedBatch
from fastsearch.puzzle.rules import Rules
from fastsearch.support import limits
from fastsearch.support.errors import InputError, KernelError
from fastsearch.support.notes import detail as explain
from fastsearch.support.notes import note_once
from fastsearch.support.threads import ForkSafeLock, ordered_map, worker_count

NO_WORDS = (
    "this puzzle has no word list; give one with --words FILE or --word WORD, "
    "or look for any with --dictionary en --top 20"
)
_TOO_MANY = f"the occurrences are past the limit of {limits.OCCURRENCES:,} for a puzzle; use --count or --first"


class Searcher:
    def __init__(self, words: list[str] | None, rules: Rules, engine: str = "auto", jobs: int | None = 1) -> None:
        check_engine(engine, rules)
        self.rules, self.engine, self.jobs = rules, engine, worker_count(jobs)
        self.seconds = {"build": 0.0, "search": 0.0}
        self._engines: dict[str, Engine] = {}
        self._lock = ForkSafeLock()
        self._expected_cells = 0
        self._explained: set[str] = set()
        with self._timing("build"):
            self.shared = None if words is None else Lexicon(WordLists.of([words]), rules, shared=True)
        # The list of `_engines`: this one, or the latest that a file gave to all its puzzles.
        self._indexed = self.shared
        if self.shared is not None:
            if faults := self.shared.faults():
                raise InputError(faults[0])
            if engine != "auto":
                self._engine_for(engine, self.shared)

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
        """A batch with too many occurrences to hold comes back unsolved, and is taken by halves."""
        if isinstance(outcome, SolvedBatch):
            yield outcome
            return
        half = len(outcome) // 2
        for part in (outcome.slice(0, half), outcome.slice(half, len(outcome))):
            yield from self._completed(self._attempt(part, detail), detail)

    def _attempt(self, batch: Batch, detail: Detail) -> SolvedBatch | Batch:
        parts = dict(batch.by_wrap(self.rules.wrap))
        wrap = next(iter(parts)) if len(parts) == 1 else "both"
        rules = self.rules if wrap == self.rules.wrap else replace(self.rules, wrap=wrap)
        lexicon = self._lexicon_for(batch)
        faults = {} if lexicon is self.shared else lexicon.faults()
        if faults and lexicon.shared:
            faults = dict.fromkeys(range(len(batch)), faults[0])
        elif faults and len(batch) > 1:
            return batch
        collector = None
        try:
            if not faults and len(batch.cells) and len(lexicon):
                collector = self._search(batch, parts, lexicon, rules, detail)
        except TooManyHitsError:
            if len(batch) > 1:
                return batch
            faults = {0: _TOO_MANY}
        collector = collector or Collector(batch, lexicon, detail)
        if not lexicon.shared:
            faults.update(dict.fromkeys(np.flatnonzero(np.diff(lexicon.starts) == 0).tolist(), NO_WORDS))
        with self._timing("search"):
            hits, paths = collector.finish(self.jobs if len(batch) == 1 else 1)
        errors = {
            puzzle: f"{batch.locations[puzzle]}: {cause}" for puzzle, cause in (collector.errors | faults).items()
        }
        errors = dict(sorted((errors | batch.errors).items()))
        return SolvedBatch(
            batch, lexicon, rules, collector.layout, hits, paths, collector.counts, collector.scores, errors
        )

    def _lexicon_for(self, batch: Batch) -> Lexicon:
        if self.shared is not None:
            return self.shared
        lists = batch.words or WordLists.of([()] * len(batch))
        if not lists.shared:
            return Lexicon(lists, self.rules, shared=False)
        with self._lock:
            if self._indexed is None or self._indexed.typed.data != lists.entries.data:
                self._indexed = Lexicon(lists, self.rules, shared=True)
                self._engines.clear()
            return self._indexed

    def _search(
        self, batch: Batch, parts: dict[str, Batch], lexicon: Lexicon, rules: Rules, detail: Detail
    ) -> Collector:
        if self.engine != "auto":
            return self._run(Choice(self.engine, "it was asked for", lexicon, rules), batch, parts, detail)
        try:
            for choice in attempts(lexicon, rules, batch, self._expected_cells):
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
        """Only the engines of a list that other batches will use are kept."""
        with self._lock, self._timing("build"):
            engines = self._engines if lexicon is self._indexed else {}
            if name not in engines:
                engines[name] = engine_class(name)(lexicon)
            return engines[name]

    @contextmanager
    def _timing(self, stage: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds[stage] += time.perf_counter() - started
