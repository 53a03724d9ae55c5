"""Threads. Kernels release the GIL, so threads are enough to use every core."""

from __future__ import annotations

import math
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

import numpy as np

from fastsearch.support.arrays import Array
from fastsearch.support.errors import UsageError

T = TypeVar("T")
R = TypeVar("R")

_MOST_JOBS = 256
_SMALL_BYTES = 4 << 20
_is_worker = False


class ForkSafeLock:
    """A reentrant lock that is free in a forked child, which lacks the thread that may have held it."""

    def __init__(self) -> None:
        self._by_process: dict[int, threading.RLock] = {}

    def __enter__(self) -> None:
        self._by_process.setdefault(os.getpid(), threading.RLock()).acquire()

    def __exit__(self, *_: object) -> None:
        self._by_process[os.getpid()].release()


def usable_cpus() -> int:
    """The CPUs that this process may use, within a container's quota."""
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):
            quota, period = " ".join(Path("/sys/fs/cgroup", name).read_text() for name in files).split()
            if int(quota) > 0:
                cpus = min(cpus, math.ceil(int(quota) / int(period)))
    return cpus


def become_worker() -> None:
    """This process is one of a pool, which fills the CPUs, so its libraries should start no threads."""
    global _is_worker
    _is_worker = True


def library_threads() -> int:
    return 1 if _is_worker else usable_cpus()


def worker_count(jobs: int | None) -> int:
    if jobs is not None and jobs < 1:
        raise UsageError("--jobs must be at least 1")
    return min(jobs or usable_cpus(), _MOST_JOBS)


def ordered_map(function: Callable[[T], R], items: Iterable[T], jobs: int) -> Iterator[R]:
    """Like `map`, on threads. It reads only a little ahead, so memory does not grow with the input."""
    items = iter(items)
    opening = list(islice(items, 2 if jobs > 1 else 0))
    if len(opening) < 2:
        yield from map(function, chain(opening, items))
        return

    from concurrent.futures import Future, ThreadPoolExecutor

    pool = ThreadPoolExecutor(jobs, "fastsearch")
    try:
        running: deque[Future[R]] = deque(pool.submit(function, item) for item in opening)
        opening.clear()
        for item in items:
            running.append(pool.submit(function, item))
            if len(running) > 2 * jobs:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def map_shares(function: Callable[[Array], R], array: Array, jobs: int) -> list[R]:
    """The function's results for equal shares of an array: one for each thread, if the array is large."""
    shares = jobs if array.nbytes > _SMALL_BYTES else 1
    return list(ordered_map(function, np.array_split(array, shares) if shares > 1 else [array], shares))


def sort_in_place(array: Array, jobs: int) -> None:
    """Two threads at most: each further cut would cost a whole pass."""
    if jobs > 1 and array.nbytes > _SMALL_BYTES:
        array.partition((len(array) + 1) // 2)
    map_shares(np.ndarray.sort, array, min(jobs, 2))
