"""The parent of a run: hands the shares to workers, and answers each worker's steps in the order of the input."""

from __future__ import annotations

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain
from queue import Empty, Queue, SimpleQueue
from typing import Any, Protocol

from fastsearch.packed.solved import Totals
from fastsearch.run.cutting import Cut, Cutter
from fastsearch.run.pools import Lane, Pool
from fastsearch.run.repeated_ids import RepeatedIds
from fastsearch.run.shares import Lines, Parsed, Portion, Slice
from fastsearch.run.worker import Piece, Plan, Task, Worker
from fastsearch.support import limits
from fastsearch.support.errors import plural
from fastsearch.support.notes import Message, detail, held, tell

# Each kind of step is answered in order, and apart from the others.
_LINES, _JOIN, _QUESTIONS, _OUTPUT = _STAGES = range(4)
# An occurrence is about as much work as this many bytes of a report.
_OCCURRENCE_BYTES = 64
_POLL_SECONDS = 0.1

_Told = tuple[Cut, list[Message]]


class Receiver(Protocol):
    """A sink, as the run sees it."""

    is_early: bool
    size: int

    def answer(self, step: Any, cut: Cut) -> Any: ...


class _StoppedError(Exception):
    """Another share has failed."""


class _Turns:
    """Lets the shares through each stage one at a time, in order. A share may leave a stage without entering it."""

    def __init__(self) -> None:
        self._lock, self._next = threading.Lock(), [0 for _ in _STAGES]
        self._left: set[tuple[int, int]] = set()
        self._waiting: dict[tuple[int, int], threading.Event] = {}
        self.is_stopped = False

    def enter(self, number: int, stage: int) -> None:
        with self._lock:
            is_due = self.is_stopped or self._next[stage] == number
            event = None if is_due else self._waiting.setdefault((number, stage), threading.Event())
        if event:
            event.wait()
        if self.is_stopped:
            raise _StoppedError

    def leave(self, number: int, stages: Iterable[int]) -> None:
        with self._lock:
            for stage in stages:
                if number >= self._next[stage]:
                    self._left.add((number, stage))
                while (self._next[stage], stage) in self._left:
                    self._left.remove((self._next[stage], stage))
                    self._next[stage] += 1
                if event := self._waiting.pop((self._next[stage], stage), None):
                    event.set()

    def stop(self) -> None:
        with self._lock:
            self.is_stopped = True
            for event in self._waiting.values():
                event.set()


class Run:
    def __init__(self, plan: Plan, sink: Receiver, pool: Pool, watches_ids: bool = True) -> None:
        self._plan, self._sink, self._pool = plan, sink, pool
        self.totals, self._seconds, self._began = Totals(), Counter[str](), time.perf_counter()
        self._ids = RepeatedIds() if watches_ids else None
        self._own, self._turns, self._number = Worker(plan), _Turns(), 0
        self._said: Counter[str] = Counter()
        self._said_last: list[Message] = []
        self._failure: BaseException | None = None
        # For each lane, a worker in this process for the shares that cannot be sent.
        self._spares: dict[Lane, Worker | None] = {}
        self._idle: SimpleQueue[Lane] = SimpleQueue()

    def do(self, cuts: Iterable[Cut], cutter: Cutter | None = None, is_large: bool = False) -> None:
        """The first shares are done here. A pool is started only when there is enough left to repay it."""
        told, done, most = self._with_messages(cuts), 0, limits.LARGEST_SHARE
        for cut, said in told:
            # A light first share loads the kernels for the workers, and sizes the rest.
            is_trial = not self._number and cut.weight < most
            if cutter and not self._number and not is_trial:
                cutter.fit(most, 0)
            size, left = (cutter.size, cutter.weight_left(most)) if cutter else (most, 0)
            repays = is_large or (not is_trial and max(left, done) >= size)
            if self._pool.is_remote or (repays and self._pool.size > 1):
                self._share_out(chain([(cut, said)], told))
                return
            self._drive(self._next_number(), cut, said, self._own)
            done += cut.weight
            if cutter and is_trial:
                cutter.fit(cut.weight, self._sink.size + _OCCURRENCE_BYTES * self.totals.occurrences)

    def finish(self) -> None:
        """The notes that only a whole run can give."""
        for message in self._said_last:
            tell(message, self._said)
        if self._ids:
            self._ids.finish()
        totals, total, seconds = self.totals, time.perf_counter() - self._began, self._seconds
        stages = {"read": seconds["read"], "search": seconds["search"], "report": seconds["report"] - seconds["search"]}
        found = f"{plural(totals.cells, 'cell')}, {plural(totals.occurrences, 'occurrence')}"
        detail(f"solved: {plural(totals.puzzles, 'puzzle')}, {found}, by {plural(len(self._spares) or 1, 'worker')}")
        detail(f"seconds: {', '.join(f'{name} {time:.3f}' for name, time in stages.items())}; {total:.3f} in all")
        detail(f"speed: {totals.cells / total:,.0f} cells a second")

    def _with_messages(self, cuts: Iterable[Cut]) -> Iterator[_Told]:
        """What is said while a share is cut is told with that share."""
        cuts = iter(cuts)
        while True:
            with held() as said:
                cut = next(cuts, None)
            if cut is None:
                self._said_last += said
                return
            yield cut, said

    def _next_number(self) -> int:
        self._number += 1
        return self._number - 1

    def _share_out(self, told: Iterator[_Told]) -> None:
        """A thread of this process follows each share. One that only waits to be written holds no lane."""
        self._add_lanes()
        shares, finished = SimpleQueue[tuple[int, Cut, list[Message], Lane] | None](), SimpleQueue[None]()
        running = drivers = 0

        def drive() -> None:
            while share := shares.get():
                with self._failing():
                    self._drive(*share, partial(self._idle.put, share[-1]))
                finished.put(None)

        try:
            for cut, said in self._ahead(told) if self._pool.has_processes else told:
                while running >= 2 * len(self._spares) or not finished.empty():
                    self._next_of(finished)
                    running -= 1
                shares.put((self._next_number(), cut, said, self._next_of(self._idle)))
                if (running := running + 1) > drivers:
                    # An executor's threads are waited for at exit, and one of these may wait for a silent pipe.
                    threading.Thread(target=drive, daemon=self._pool.has_processes).start()
                    drivers += 1
            for _ in range(running):
                self._next_of(finished)
        except BaseException:
            self._turns.stop()
            self._pool.close()
            raise
        finally:
            for _ in range(drivers):
                shares.put(None)

    def _add_lanes(self) -> None:
        for lane in self._pool.new_lanes(self._plan):
            self._spares[lane] = None
            self._idle.put(lane)

    def _next_of(self, queue: SimpleQueue[Any] | Queue[Any]) -> Any:
        """Waits for it, unless the run fails meanwhile."""
        while True:
            with suppress(Empty):
                item = queue.get(timeout=_POLL_SECONDS)
                if not self._failure:
                    return item
            if self._failure:
                raise self._failure
            self._add_lanes()

    def _ahead(self, told: Iterator[_Told]) -> Iterator[_Told]:
        """Cuts on a thread of its own, so that a silent pipe cannot keep a failed run from ending."""
        queue: Queue[_Told | None] = Queue(1)

        def cut() -> None:
            with self._failing():
                for item in chain(told, [None]):
                    queue.put(item)

        threading.Thread(target=cut, daemon=True).start()
        return iter(lambda: self._next_of(queue), None)

    @contextmanager
    def _failing(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self._failure = self._failure or error
            self._turns.stop()

    def _drive(
        self, number: int, cut: Cut, told: list[Message], lane: Lane, free: Callable[[], None] | None = None
    ) -> None:
        turns, share, said = self._turns, cut.share, list(told)
        if not cut.joins:
            turns.leave(number, (_LINES, _JOIN))
        answer: Any = None
        is_new = True
        while True:
            task = None
            if is_new:
                task = Task(share, not number, not free, self._sink.is_early, bool(self._ids and self._ids.wants_more))
                worker = lane if share.is_portable or isinstance(lane, Worker) else self._spare_for(lane)
            step, is_done, heard = worker.advance(task, answer)
            said, is_new = said + heard, False
            if is_done and free:
                free()
            if isinstance(step, Lines) and cut.joins:
                turns.enter(number, _LINES)
                answer = cut.joins.first_line(step)
                turns.leave(number, [_LINES])
            elif isinstance(step, Parsed) and isinstance(share, Portion) and cut.joins:
                turns.leave(number, [_LINES])
                turns.enter(number, _JOIN)
                answer = cut.joins.join(share, step)
                said = said if answer and not isinstance(answer, Slice) else list(told)
                if isinstance(answer, Slice):
                    share, is_new, answer = answer, True, None
                else:
                    turns.leave(number, [_JOIN])
            elif step is not None:
                stage = _OUTPUT if isinstance(step, Piece) else _QUESTIONS
                turns.enter(number, stage)
                if isinstance(step, Piece):
                    self._count(step, said)
                    said = []
                answer = self._sink.answer(step, cut)
                turns.leave(number, [stage] * step.is_last)
            if is_done:
                turns.leave(number, _STAGES)
                return

    def _spare_for(self, lane: Lane) -> Worker:
        spare = self._spares[lane] = self._spares[lane] or Worker(self._plan)
        return spare

    def _count(self, piece: Piece, said: list[Message]) -> None:
        for message in said:
            tell(message, self._said)
        self.totals.merge(piece.totals)
        self._seconds.update(piece.seconds)
        if self._ids:
            for ids in piece.ids:
                self._ids.add(ids)
