"""Runs batches through an engine: picks it, spreads the work over threads, and keeps the results in order."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from fastsearch.packed.batch import Batch, WordLists
from fastsearch.packed.hits import AllowanceSpentError, Collector, Detail, TooManyHitsError
from fastsearch.packed.lexicon import Lexicon
from fastsearch.packed.solved import SLICE, Matches, SolvedBatch
from fastsearch.puzzle.rules import Rules
from fastsearch.search.engines.base import Engine
from fastsearch.search.engines.choose import (
    COMPILED,
    Choice,
    best_engine,
    best_interpreted,
    check_engine,
    engine_class,
)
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
# What `auto` lets an interpreted engine do in one batch before it turns to kernels after all.
_TRIAL_STEPS, _TRIAL_OCCURRENCES = 10_000_000, 1_000_000


class Searcher:
    def __init__(self, words: list[str] | None, rules: Rules, engine: str = "auto", jobs: int | None = 1) -> None:
        check_engine(engine, rules)
        self.rules, self.engine, self.jobs = rules, engine, worker_count(jobs)
        self.seconds = {"build": 0.0, "search": 0.0}
        # The list that a file last gave to all its puzzles.
        self._latest: Lexicon | None = None
        self._engines: dict[Lexicon, dict[str, Engine]] = {}
        self._lock = ForkSafeLock()
        self._expected_cells = 0
        self._explained: set[str] = set()
        self.shared = None
        if words is not None:
            started = time.perf_counter()
            self.shared = Lexicon(WordLists.of([words]), rules, shared=True)
            self.seconds["build"] += time.perf_counter() - started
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

    def columns(self, batches: Iterable[Batch]) -> Matches:
        """All the batches' occurrences as one set of columns."""

        pieces: list[tuple[SolvedBatch, int, int, int, int]] = []
        puzzles = size = 0
        for solved in self.solve(batches, "paths"):
            if solved.errors:
                raise InputError(next(iter(solved.errors.values())))
            pieces += ((solved, start, stop, size, puzzles) for start, stop in solved.slices())
            puzzles, size = puzzles + len(solved), size + len(solved.hits)
        found = Matches._blank(size)

        def decode(share: int) -> None:
            for solved, start, stop, before, first in pieces[share * each : (share + 1) * each]:
                part = solved.matches(start, stop, found._part(before + start, before + stop))
                np.add(part.puzzle, first, out=part.puzzle)

        shares = self.jobs if size > SLICE else 1
        each = -(-len(pieces) // shares)
        deque(ordered_map(decode, range(shares), shares), 0)
        return found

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
        rules = self.rules if batch.wrap is None else replace(self.rules, wrap=batch.wrap)
        lexicon = self._lexicon_for(batch)
        faults = lexicon.faults()
        if faults and lexicon.shared:
            faults = dict.fromkeys(range(len(batch)), faults[0])
        elif faults and len(batch) > 1:
            return batch
        collector = Collector(batch, lexicon, detail)
        try:
            if not faults:
                collector = self._search(batch, lexicon, rules, collector, detail)
        except TooManyHitsError:
            if len(batch) > 1:
                return batch
            collector, faults = Collector(batch, lexicon, detail), {0: _TOO_MANY}
        if not lexicon.shared:
            faults.update(dict.fromkeys(np.flatnonzero(np.diff(lexicon.starts) == 0).tolist(), NO_WORDS))
        started = time.perf_counter()
        hits, paths = collector.finish(self.jobs if len(batch) == 1 else 1)
        self.seconds["search"] += time.perf_counter() - started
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
        if not getattr(lists, "shared", False):
            return Lexicon(lists, self.rules, shared=False)
        with self._lock:
            if self._latest is None or self._latest.typed.data != lists.entries.data:
                self._latest = Lexicon(lists, self.rules, shared=True)
                self._engines.clear()
            return self._latest

    def _search(self, batch: Batch, lexicon: Lexicon, rules: Rules, collector: Collector, detail: Detail) -> Collector:
        if not len(batch.cells) or not len(lexicon):
            return collector
        if self.engine != "auto":
            self._run(Choice(self.engine, "it was asked for"), batch, lexicon, rules, collector)
            return collector
        choice = best_engine(lexicon, rules, batch, self._expected_cells)
        if choice.engine not in COMPILED:
            if self._passes_trial(choice, batch, lexicon, rules, collector):
                return collector
            choice = Choice("per-cell", f"the job proved too hard for the {choice.engine} engine")
        try:
            collector = Collector(batch, lexicon, detail)
            self._run(choice, batch, lexicon, rules, collector)
        except KernelError as error:
            note_once(f"{error}, so slower plain Python is used")
            collector = Collector(batch, lexicon, detail)
            self._run(best_interpreted(lexicon, rules, len(batch), len(batch.cells)), batch, lexicon, rules, collector)
        return collector

    def _passes_trial(self, choice: Choice, batch: Batch, lexicon: Lexicon, rules: Rules, collector: Collector) -> bool:
        """The size of a job does not show a board with endless paths, or a grid of one repeated letter."""
        collector.allowance = _TRIAL_OCCURRENCES
        try:
            self._run(choice, batch, lexicon, replace(rules, max_steps=min(rules.max_steps, _TRIAL_STEPS)), collector)
        except AllowanceSpentError:
            return False
        return not collector.errors

    def _run(self, choice: Choice, batch: Batch, lexicon: Lexicon, rules: Rules, collector: Collector) -> None:
        if choice.engine not in self._explained:
            self._explained.add(choice.engine)
            explain(f"engine: {choice.engine}, because {choice.reason}")
        engine = self._engine_for(choice.engine, lexicon)
        started = time.perf_counter()
        engine.search(batch, rules, collector, self.jobs)
        self.seconds["search"] += time.perf_counter() - started

    def _engine_for(self, name: str, lexicon: Lexicon) -> Engine:
        if not lexicon.shared:
            return engine_class(name)(lexicon)
        with self._lock:
            engines = self._engines.setdefault(lexicon, {})
            if name not in engines:
                started = time.perf_counter()
                engines[name] = engine_class(name)(lexicon)
                self.seconds["build"] += time.perf_counter() - started
            return engines[name]
