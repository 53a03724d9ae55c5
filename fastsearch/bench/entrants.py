"""Entrants: the engines, peers and strategies that are timed. Each has a process, and is checked from here."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Any, TypeAlias

import cloudpickle

from fastsearch.bench.answers import Strategy, digest_of, tasks_of, words_for
from fastsearch.bench.peers import PEERS, check_peer
from fastsearch.bench.process import EntrantError, Process
from fastsearch.bench.results import Kind
from fastsearch.bench.runners import EngineRunner, PeerRunner, StrategyRunner
from fastsearch.bench.workload import Workload
from fastsearch.engines.choose import ENGINES, check_engine
from fastsearch.puzzle.rules import Rules, require_choice
from fastsearch.run.searcher import Searcher
from fastsearch.support.errors import UsageError

Source: TypeAlias = str | Strategy
Sources: TypeAlias = Source | Iterable[Source] | Mapping[str, Source]

# The naive scan takes the words one by one, so its time for a longer list follows by proportion.
_NAIVE_WORDS = 1000
_BUILT_IN = ("auto", *ENGINES, *PEERS)
# The fastest first.
_CHECKERS = ("per-cell", "aho-corasick-jit", "aho-corasick", "naive")


class Entrant:
    """One that nobody `named` may decline the rules. `close` ends its process."""

    def __init__(self, name: str, source: Source, rules: Rules, named: bool = True) -> None:
        self.name, self.rules, self.named = name, rules, named
        self.kind: Kind = "engine" if source in ("auto", *ENGINES) else "peer" if source in [*PEERS] else "strategy"
        self.source: Any = source
        self.process: Process | None = None
        if callable(source):
            try:
                self.source = cloudpickle.dumps(source)
            except Exception as error:
                advice = "let the strategy make that object itself"
                raise UsageError(f"{name} cannot be sent to a process of its own ({error}); {advice}") from error
        elif ":" not in source and named:
            require_choice("--engine", source, (*_BUILT_IN, "FILE.py:NAME", "module:NAME"))
            (check_peer if source in PEERS else check_engine)(source, rules)

    def start(self, timeout: float) -> None:
        # An engine has a budget of steps instead, and may have kernels to compile.
        self.process, self.timeout = Process(), None if self.kind == "engine" else timeout

    def load(self) -> None:
        """Raises UsageError for a strategy that is not there."""
        # Starting the interpreter and our own imports do not count against the timeout.
        self.call(0, "new", bool, StrategyRunner, patience=0)
        if self.kind == "strategy":
            self.call(0, "new", StrategyRunner, self.source, None, self.rules)

    def call(self, key: int, method: str, *arguments: Any, patience: float = 1) -> Any:
        """Call a runner in the process, within `patience` times the timeout, or with 0 for as long as it takes."""
        assert self.process
        try:
            return self.process.call(key, method, *arguments, timeout=self.timeout and self.timeout * patience)
        except TimeoutError:
            step = "load" if method == "new" else "build" if "build" in method else "search"
            raise EntrantError(f"was stopped, since its {step} passed the --timeout of {self.timeout:g} s") from None

    def close(self) -> None:
        if self.process:
            self.process.close()

    @property
    def checker(self) -> str | None:
        """The engine whose answers it must give. The naive scan would take too long over another engine's sample."""
        for engine in _CHECKERS[: -1 if self.kind == "engine" else None]:
            with suppress(UsageError):
                check_engine(engine, self.rules)
                if engine != self.source:
                    return engine
        return None


def entrants_for(sources: Sources | None, rules: Rules) -> list[Entrant]:
    """Raises UsageError for one that is unknown, or that cannot serve the rules."""
    names: dict[str, Any] = {}
    if isinstance(sources, Mapping):
        names.update(sources)
    else:
        for source in [sources] if isinstance(sources, str) or callable(sources) else sources or ():
            if source not in names.values():
                names[source if isinstance(source, str) else _free_name(source, [*names, *_BUILT_IN])] = source
    for source in names.values():
        if not isinstance(source, str) and not callable(source):
            raise UsageError(f"{source!r:.60} is neither the name of an engine nor a strategy")
    entrants = [Entrant(str(name), source, rules) for name, source in names.items()]
    return entrants or [Entrant(name, name, rules, named=False) for name in ENGINES]


def _free_name(strategy: Strategy, taken: list[str]) -> str:
    function = strategy.func if isinstance(strategy, partial) else strategy
    name: str = getattr(strategy, "__name__", None) or getattr(function, "__name__", type(function).__name__)
    if isinstance(strategy, partial) and strategy.keywords:
        name += f"({', '.join(f'{key}={value!r:.20}' for key, value in strategy.keywords.items())})"
    names = (name if number == 1 else f"{name} #{number}" for number in count(1))
    return next(name for name in names if name not in taken)


class Attempt:
    """An entrant on one workload, with its index built. Raises UsageError if it cannot serve it.

    Its runner takes the place of any earlier one under `key`.
    """

    def __init__(self, entrant: Entrant, key: int, workload: Workload, jobs: int) -> None:
        self.entrant, self.call = entrant, partial(entrant.call, key)
        source, rules = entrant.source, entrant.rules
        if entrant.kind == "engine":
            check_engine(source, rules)
        elif any(wrap != rules.wrap for batch in workload.batches for wrap, _ in batch.by_wrap(rules.wrap)):
            raise UsageError(f"{entrant.name} takes one set of rules, but some puzzles have a wrapping of their own")
        self.workload = self.sample = workload.some_words(_NAIVE_WORDS) if source == "naive" else workload
        self._reference = Searcher(self.workload.words, rules, entrant.checker or "auto", jobs)
        if entrant.kind == "engine":
            words, cell = self.workload.words, workload.first_cells(1)
            self.call("new", EngineRunner, source, words, rules, jobs, cell, workload.cells)
        else:
            words = None if self._reference.shared is None else words_for(self._reference.shared)[0]
            self.call("new", PeerRunner if entrant.kind == "peer" else StrategyRunner, source, words, rules)
        self.call("build")

    def take(self, sample: Workload) -> None:
        """Get ready to search this part of the workload."""
        self.sample = sample
        if self.entrant.kind == "engine":
            self.call("take", sample)
            return
        self._tasks = tasks_of(sample.solved_by(self._reference))
        if self.entrant.kind == "peer" and not all(isinstance(g[0], str) for task in self._tasks for g in task.grids):
            raise UsageError(f"the peer {self.entrant.name} takes one letter in each cell, and some here have several")
        self.call("take", self._tasks, patience=0)

    def check(self) -> int:
        """Search the sample, and return the number of occurrences. Raises EntrantError if one is wrong or absent."""
        answer, disagrees = self.call("answer"), f"disagrees with {self.entrant.checker}"
        if self.entrant.kind == "engine":
            expected = self.sample.solved_by(self._reference)
            if answer != digest_of(expected):
                raise EntrantError(f"{disagrees}, which is a fault in fastsearch")
            return sum(len(solved.hits) for solved in expected)
        for task, found in zip(self._tasks, answer, strict=True):
            if fault := task.fault_in(found):
                raise EntrantError(f"{disagrees}: it {fault}")
        return sum(map(len, answer))
