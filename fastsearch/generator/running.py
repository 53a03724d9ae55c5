"""Runs a kernel: as plain Python if the work is small, and otherwise compiled. The result is the same."""

from __future__ import annotations

import threading
from collections.abc import Callable
from functools import cache

import numpy as np

from fastsearch import kernels
from fastsearch.support.arrays import Array
from fastsearch.support.notes import note

# A unit of work is a step of a kernel's inner loop. Python does about this many while numba loads.
_INTERPRETED_WORK = 2_500_000


@cache
def can_compile() -> bool:
    if failure := kernels.failure():
        note(f"{failure}, so puzzles are made slowly and dense ones may fail")
    return not failure


def run(kernel: Callable[..., None], work: int, *arguments: Array | int) -> None:
    """`work` is the most that the whole job may ask of this kernel."""
    if (work <= _INTERPRETED_WORK and not kernels.is_loaded()) or not can_compile():
        # Items of a memoryview are Python integers, which are quicker than numpy's and never wrap.
        kernel(*(item.data if isinstance(item, np.ndarray) else item for item in arguments))
        return
    from fastsearch.generator.compiled import compiled

    _interruptibly(lambda: compiled(kernel)(*arguments))


def _interruptibly(call: Callable[[], None]) -> None:
    """The main thread cannot hear Ctrl-C inside compiled code, so it waits for another thread."""
    if threading.current_thread() is not threading.main_thread():
        return call()
    failures: list[Exception] = []

    def guarded() -> None:
        try:
            call()
        except Exception as error:
            failures.append(error)

    thread = threading.Thread(target=guarded, daemon=True)
    thread.start()
    thread.join()
    if failures:
        raise failures[0]
