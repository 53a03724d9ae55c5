"""Times a strategy written in Python, and checks each occurrence that it yields."""

from __future__ import annotations

import inspect
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import chain, zip_longest
from typing import Any, ClassVar

from fastsearch.bench.entrants import Entrant, EntrantError, solved_by
from fastsearch.bench.loading import described
from fastsearch.bench.results import Kind
from fastsearch.bench.rounds import clocked
from fastsearch.bench.tasks import Search, Strategy, Task, tasks_of, words_for
from fastsearch.bench.workload import Workload
from fastsearch.puzzle.rules import Rules, recorded
from fastsearch.run.searcher import Searcher
from fastsearch.support.errors import UsageError

# A sample with fewer occurrences proves little, so a spot check follows: this many words, in this many cells.
_TELLING_OCCURRENCES, _SPOT_WORDS, _SPOT_CELLS = 100, 16, 1000


class StrategyEntrant(Entrant):
    kind: ClassVar[Kind] = "strategy"
    checkers = (*Entrant.checkers, "naive")

    def __init__(self, strategy: Strategy, name: str, workload: Workload, rules: Rules, jobs: int) -> None:
        super().__init__(name, workload, rules, jobs)
        if any(wrap != rules.wrap for batch in workload.batches for wrap, _ in batch.by_wrap(rules.wrap)):
            raise UsageError(f"{name} takes one set of rules, but some of these puzzles have a wrapping of their own")
        self._strategy = strategy
        self._build = partial(strategy, rules=recorded(rules)) if _takes_rules(strategy) else strategy
        self._reference = Searcher(workload.words, rules, self.checker or "auto", jobs)
        self._shared: Search | None = None
        self._tasks: list[Task] = []
        self._is_checked = False

    def build(self) -> float:
        lexicon = self._reference.shared
        words = None if lexicon is None else words_for(lexicon)[0]
        self._shared, seconds = clocked(lambda: None if words is None else self._built(words))
        return seconds

    def take(self, sample: Workload) -> None:
        super().take(sample)
        self._tasks = tasks_of(solved_by(self._reference, sample))

    def search(self) -> float:
        answers, seconds = self._answers()
        # Every round is counted, in case the strategy keeps something from one search to the next.
        if self._is_checked and list(map(len, answers)) != [len(task.expected) for task in self._tasks]:
            self._require_right(answers, "when it searches again, it ")
        return seconds

    def check(self) -> int:
        self._require_right(self._answers()[0])
        self._is_checked = True
        occurrences = sum(len(task.expected) for task in self._tasks)
        if occurrences < _TELLING_OCCURRENCES and self.sample is not self.workload:
            self._spot_check()
        return occurrences

    def _spot_check(self) -> None:
        """Search more cells for fewer words: some that are there, from each direction in turn."""
        grids, by_direction = self.workload.first_cells(_SPOT_CELLS), defaultdict(list)
        for task in tasks_of(solved_by(self._reference, grids)):
            for _, word, _, _, direction in task.expected:
                by_direction[direction].append(task.words[word])
        if words := list(dict.fromkeys(filter(None, chain(*zip_longest(*by_direction.values())))))[:_SPOT_WORDS]:
            spot = StrategyEntrant(self._strategy, self.name, replace(grids, words=words), self.rules, self.jobs)
            spot.build()
            spot.take(spot.workload)
            spot.check()

    def _built(self, words: list[str]) -> Search:
        with self._blamed():
            search = self._build(words)
        if not callable(search):
            raise EntrantError(f"{self.name} must return its search function, but returned {search!r:.60}")
        return search

    def _answers(self) -> tuple[list[list[Any]], float]:
        # Copies, so that a strategy may change what it is given.
        given = [([] if self._shared else [*task.words], list(map(list, task.grids))) for task in self._tasks]
        with self._blamed():
            return clocked(lambda: [list((self._shared or self._built(words))(grids) or ()) for words, grids in given])

    def _require_right(self, answers: list[list[Any]], when: str = "it ") -> None:
        for task, found in zip(self._tasks, answers, strict=True):
            if fault := task.fault_in(found):
                raise EntrantError(f"{self.name} disagrees with {self.checker}: {when}{fault}")

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except EntrantError:
            raise
        except (Exception, SystemExit) as error:
            raise EntrantError(f"{self.name} raised {described(error)}") from error


def _takes_rules(strategy: Strategy) -> bool:
    # A function written in C may have no signature.
    with suppress(ValueError):
        return "rules" in inspect.signature(strategy).parameters
    return False
