"""Runs the generator's kernels: as plain Python if the work is small, and otherwise compiled, with the same result."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import ParamSpec

from fastsearch.kernels import Kernel

P = ParamSpec("P")

# What a step of a kernel's inner loop takes in plain Python.
STEP_SECONDS = 2.4e-7


def run(kernel: Kernel[P, None], steps: int, *args: P.args, **kwargs: P.kwargs) -> None:
    """`steps` is the most that the whole job may ask of this kernel."""
    if kernel.pays(steps * STEP_SECONDS):
        _interruptibly(lambda: kernel(*args, **kwargs))
    else:
        kernel.plain(*args, **kwargs)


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
