"""What runs in an entrant's own process: its builds and searches, under the clock and the memory meter."""

from __future__ import annotations

import ctypes
import gc
import importlib
import inspect
import pickle
import re
import statistics
import sys
import sysconfig
import traceback
import tracemalloc
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sized
from contextlib import contextmanager, suppress
from functools import cache, partial
from itertools import islice
from operator import attrgetter
from pathlib import Path
from random import Random
from time import process_time
from types import ModuleType
from typing import Any

from fastsearch.bench.answers import Occurrence, Strategy, Task, digest_of
from fastsearch.bench.peers import PEERS, LineSearch
from fastsearch.bench.process import EntrantError
from fastsearch.bench.rounds import Time, clocked
from fastsearch.bench.workload import Workload
from fastsearch.packed.solved import SolvedBatch
from fastsearch.puzzle.rules import Rules, recorded
from fastsearch.run.searcher import Searcher
from fastsearch.support.errors import UsageError, excerpt

_LIBRARIES = (str(Path(__file__).parent.parent), "<frozen", *map(sysconfig.get_path, ("stdlib", "purelib")))
# A search that yields this many occurrences too many is stopped, before it fills the memory.
_ENDLESS = 1_000_000
# Less than this can hide in pages that the process has already.
_FEW_BYTES = 1 << 20
_TOO_SLOW_TO_TRACE = 1


class Runner(ABC):
    """One entrant on one workload. `words` is None where each puzzle has its own."""

    def __init__(self, words: list[str] | None) -> None:
        self._words = words
        self._index: Any = None
        self._sample: Any = None

    @abstractmethod
    def _built(self, words: list[str] | None) -> Any: ...

    @abstractmethod
    def _search(self, shuffled: bool = False) -> Callable[[Any], Any]:
        """A search of the sample by a given index, with all that is off the clock done already."""

    @abstractmethod
    def _count(self, found: Any) -> int: ...

    @abstractmethod
    def answer(self) -> object:
        """What a search of the sample finds, in a form that can be checked."""

    def build(self) -> None:
        self._index = self._built(self._words)

    def take(self, sample: Any) -> None:
        self._sample = sample

    def time_build(self, number: int) -> float:
        return clocked(partial(self._built, self._rotated(number + 1)))[1].wall

    def time_search(self, repeats: int = 1, shuffled: bool = False) -> tuple[Time, set[int]]:
        """The mean time of a search, and the numbers of occurrences that the searches found."""
        times, counts = [], set()
        for _ in range(repeats):
            found, time = clocked(partial(self._search(shuffled), self._index))
            times.append(time)
            counts.add(self._count(found))
            del found
        return Time(*map(statistics.fmean, zip(*times, strict=True))), counts

    def peak_bytes(self) -> int:
        """The most memory that a further build and search add."""

        def work(number: int) -> Callable[[], object]:
            words, search = self._rotated(number), self._search()
            return lambda: search(self._built(words))

        started = process_time()
        resident = _resident_peak(work(-1))
        if resident >= _FEW_BYTES or (resident and process_time() - started > _TOO_SLOW_TO_TRACE):
            return resident
        return max(resident, _traced_peak(work(-2)))

    def scan_share(self) -> float | None:
        return None

    def _rotated(self, places: int) -> list[str] | None:
        """The list in an order not given before, so that an index that was remembered does not fit it."""
        return self._words and self._words[(cut := places % len(self._words)) :] + self._words[:cut]


class EngineRunner(Runner):
    def __init__(self, engine: str, words: list[str] | None, rules: Rules, jobs: int, cell: Workload, cells: int):
        super().__init__(words)
        self._settings, self._cell, self._cells = (rules, engine, jobs), cell, cells

    def _built(self, words: list[str] | None) -> Searcher:
        searcher = Searcher(words, *self._settings)
        searcher.expect(self._cells)
        # Some tables are built by the first search.
        self._cell.solved_by(searcher)
        return searcher

    def _search(self, shuffled: bool = False) -> Callable[[Searcher], list[SolvedBatch]]:
        sample: Workload = self._sample
        return sample.solved_by

    def _count(self, found: list[SolvedBatch]) -> int:
        return sum(len(solved.hits) for solved in found)

    def answer(self) -> bytes:
        return digest_of(self._search()(self._index))


class StrategyRunner(Runner):
    """`source` is `FILE.py:NAME`, `module:NAME` or a pickled function."""

    def __init__(self, source: str | bytes, words: list[str] | None, rules: Rules) -> None:
        super().__init__(words)
        self._strategy, self._random = self._loaded(source, rules), Random(0)

    def _loaded(self, source: Any, rules: Rules) -> Strategy:
        strategy: Strategy = load_strategy(source)
        # A function written in C may have no signature.
        with suppress(ValueError):
            if "rules" in inspect.signature(strategy).parameters:
                return partial(strategy, rules=recorded(rules))
        return strategy

    def _built(self, words: list[str] | None) -> Any:
        if words is None:
            return None
        with _blamed():
            search = self._strategy([*words])
        if not callable(search):
            raise EntrantError(f"must return its search function, but returned {search!r:.60}")
        return search

    def _search(self, shuffled: bool = False) -> Callable[[Any], list[Any]]:
        tasks: list[Task] = [task.shuffled(self._random) for task in self._sample] if shuffled else self._sample
        # Copies, so that a strategy may change what it is given.
        given = [(task.words, list(map(list, task.grids)), len(task.expected) + _ENDLESS) for task in tasks]

        def search(index: Any) -> list[Any]:
            with _blamed():
                return [_collected((index or self._built(words))(grids), most) for words, grids, most in given]

        return search

    def _count(self, found: list[Any]) -> int:
        return sum(map(len, found))

    def answer(self) -> list[list[Occurrence]]:
        found = self._search()(self._index)
        with _blamed():
            return [task.understood(items) for task, items in zip(self._sample, found, strict=True)]


class PeerRunner(StrategyRunner):
    def _loaded(self, source: Any, rules: Rules) -> Strategy:
        self._scans: list[float] = []
        return partial(LineSearch, PEERS[source].matcher(), directions=rules.directions, on_scan=self._scans.append)

    def scan_share(self) -> float:
        self._scans.clear()
        seconds = self.time_search()[0].cpu
        return min(sum(self._scans) / seconds, 1) if seconds else 0


def _collected(found: Any, most: int) -> Sized:
    """A list or an array as it is, so that a strategy is not charged for turning an array into objects."""
    if isinstance(found, Sized):
        return found
    items = [] if found is None else list(islice(found, most))
    if len(items) == most:
        raise EntrantError(f"was stopped after it yielded {_ENDLESS:,} more occurrences than there are")
    return items


def _resident_peak(work: Callable[[], object]) -> int:
    """How far the work raises the resident memory, which counts every library's. Only Linux tells; elsewhere 0."""

    def peak() -> int:
        return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])

    gc.collect()
    # Memory that was freed but not given back would be used again unseen.
    with suppress(AttributeError, TypeError):
        ctypes.CDLL(None).malloc_trim(0)
    try:
        Path("/proc/self/clear_refs").write_text("5")
    except OSError:
        return 0
    before = peak()
    work()
    return peak() - before


def _traced_peak(work: Callable[[], object]) -> int:
    """Exact, but slow, and it sees only what Python and numpy allocate."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@contextmanager
def _blamed() -> Iterator[None]:
    try:
        yield
    except EntrantError:
        raise
    except (Exception, SystemExit) as error:
        raise EntrantError(f"raised {_described(error)}") from error


def _described(error: BaseException) -> str:
    """An exception, and the last line of the user's own code that led to it."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith(_LIBRARIES)]
    location = f" (at {Path(frames[-1].filename).name}:{frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error!s:.300}".removesuffix(": ") + location


@cache
def load_strategy(address: str | bytes) -> Any:
    if isinstance(address, bytes):
        with _blamed():
            return pickle.loads(address)
    source, _, name = address.rpartition(":")
    is_file = source.endswith(".py")
    if is_file and not Path(source).is_file():
        raise UsageError(f"--engine {address}: there is no file {source}")
    # Last on the path, so that a user's file hides no library.
    sys.path.append(str(Path(source).absolute().parent if is_file else Path.cwd()))
    try:
        module = _run_file(Path(source)) if is_file else importlib.import_module(source)
    except (Exception, SystemExit) as error:
        raise UsageError(f"--engine {address}: loading {source} raised {_described(error)}") from error
    try:
        strategy = attrgetter(name)(module)
    except AttributeError:
        defined = [key for key, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__]
        hint = f"; it defines {', '.join(defined[:12])}" if defined else ""
        raise UsageError(f"--engine {address}: {source} has nothing named {excerpt(name)}{hint}") from None
    if not callable(strategy):
        raise UsageError(f"--engine {address}: {name} is not a function")
    return strategy


def _run_file(path: Path) -> ModuleType:
    """Read afresh: stored bytecode misses an edit that keeps the size and the second."""
    module = ModuleType(f"fastsearch_strategy_{path.stem}")
    module.__file__ = str(path.absolute())
    sys.modules[module.__name__] = module
    exec(compile(path.read_bytes(), module.__file__, "exec", dont_inherit=True), vars(module))
    return module
