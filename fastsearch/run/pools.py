"""The executors of a run on one machine. A lane is one worker, which keeps its share between steps."""

from __future__ import annotations

import logging
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, Protocol

from fastsearch.run.worker import Plan, Reply, Task, Worker
from fastsearch.support.errors import FastsearchError
from fastsearch.support.memory import keep_freed_memory
from fastsearch.support.notes import logger, note_once
from fastsearch.support.threads import become_worker, ordered_map

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

_KILLED = "a worker process ended without warning; if memory ran out, fewer --jobs need less"
_FEW_ITEMS = 3


class Lane(Protocol):
    def advance(self, task: Task | None, answer: Any = None) -> Reply:
        """As `Worker.advance`."""


class Pool:
    """Threads, which is what a library may start behind its caller's back. They gain where kernels do the work."""

    has_processes = False
    # Whether even a small job must go to it.
    is_remote = False

    def __init__(self, size: int) -> None:
        self.size, self._is_started = size, False

    def new_lanes(self, plan: Plan) -> Sequence[Lane]:
        """Those that have come since it was last asked. It raises if the pool is broken."""
        is_started, self._is_started = self._is_started, True
        return [] if is_started else [Worker(plan) for _ in range(self.size)]

    def map(self, plan: Plan, function: Callable[[Any], Any], items: Sequence[Any]) -> Iterable[Any]:
        """For work that is all Python."""
        return map(function, items)

    def close(self) -> None:
        pass


class ProcessPool(Pool):
    """Forked where that is safe, so that they start with the index and the kernels; otherwise spawned."""

    has_processes = True

    def __init__(self, size: int) -> None:
        super().__init__(size)
        self._lanes: list[_Process] = []

    def new_lanes(self, plan: Plan) -> Sequence[Lane]:
        lanes, (is_started, self._is_started) = self._started(plan), (self._is_started, True)
        if not all(lane.process.is_alive() for lane in lanes):
            raise FastsearchError(_KILLED)
        return [] if is_started else lanes

    def map(self, plan: Plan, function: Callable[[Any], Any], items: Sequence[Any]) -> Iterable[Any]:
        if self.size == 1 or len(items) < _FEW_ITEMS:
            return map(function, items)
        idle: SimpleQueue[_Process] = SimpleQueue()
        for lane in self._started(plan):
            idle.put(lane)

        def apart(item: Any) -> Any:
            lane = idle.get()
            try:
                return lane.call(function, item)
            finally:
                idle.put(lane)

        return ordered_map(apart, items, self.size)

    def close(self) -> None:
        """A worker holds nothing that must be kept."""
        for lane in self._lanes:
            lane.process.kill()
        for lane in self._lanes:
            lane.process.join()

    def _started(self, plan: Plan) -> list[_Process]:
        while len(self._lanes) < self.size:
            with _deaf_to_ctrl_c():
                self._lanes.append(_Process(plan))
        return self._lanes


class _Process:
    """ProcessPoolExecutor cannot keep a share on one worker, and waits for ever for one that dies in mid-reply."""

    def __init__(self, plan: Plan) -> None:
        import multiprocessing

        method = multiprocessing.get_start_method(allow_none=True) or ("fork" if sys.platform == "linux" else "spawn")
        context: Any = multiprocessing.get_context(method)
        self._lock, (self._connection, its_end) = threading.Lock(), context.Pipe()
        # Sent at the start, the plan would keep each spawned process waiting for the one before.
        self._unsent = None if method == "fork" else plan
        self.process = context.Process(target=_serve, args=(its_end, None if self._unsent else plan), daemon=True)
        with its_end:
            self.process.start()

    def advance(self, task: Task | None, answer: Any = None) -> Reply:
        reply: Reply = self.call(None, task, answer)
        return reply

    def call(self, function: Callable[..., Any] | None, *arguments: Any) -> Any:
        """None stands for the worker's `advance`."""
        try:
            with self._lock:
                if self._unsent:
                    self._connection.send(self._unsent)
                    self._unsent = None
                self._connection.send((function, arguments))
                result, error, notes = self._connection.recv()
        except (EOFError, OSError):
            raise FastsearchError(_KILLED) from None
        for message in notes:
            note_once(message)
        if error:
            raise error
        return result


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """A process that starts meanwhile stays so. The parent ends it."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class _Notes(logging.Handler):
    """Keeps a worker's notes about its process, for the parent to tell once."""

    def __init__(self) -> None:
        super().__init__()
        self.kept: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.kept.append(record.getMessage())


def _serve(connection: Connection, plan: Plan | None) -> None:
    import multiprocessing

    def end_with(parent: Any) -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=end_with, args=(multiprocessing.parent_process(),), daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    become_worker()
    keep_freed_memory()
    logger.handlers, logger.propagate = [notes := _Notes()], False
    with suppress(EOFError, OSError):
        plan = plan or connection.recv()
        plan.searcher.jobs = 1
        worker = Worker(plan)
        while True:
            function, arguments = connection.recv()
            result = failure = None
            try:
                result = (function or worker.advance)(*arguments)
            except Exception as error:
                failure = error
            kept, notes.kept = notes.kept, []
            connection.send((result, failure, kept))
