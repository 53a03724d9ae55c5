"""Compiles the kernels that a run will need side by side, in helper processes.

A library call starts none: only a command says what it expects. Each kernel has a lock in the store, so no two
processes compile the same one.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable
from typing import Any

# Each takes seconds to start and 200 MB, and a run needs only a few large kernels.
_MOST_HELPERS = 3
# The first argument is the search path, so that a helper imports the very same code.
_HELPER = "import json, sys; sys.path[:] = json.loads(sys.argv[1]); import fastsearch.kernels.store as s; s.serve()"

_expected: Callable[[], Iterable[Callable[..., Any]]] = tuple
# By process, so that a forked worker starts none.
_unstarted: dict[int, int] = {}
_helpers: list[Any] = []


def expect(kernels: Callable[[], Iterable[Callable[..., Any]]], helpers: int) -> None:
    """Name the kernels' functions that this run may use, largest first. Called only if one has to be compiled."""
    global _expected
    _expected, _unstarted[os.getpid()] = kernels, min(helpers, _MOST_HELPERS)


def expected() -> list[Callable[..., Any]]:
    return list(_expected())


def start_helpers(functions: list[Callable[..., Any]]) -> None:
    import json
    import subprocess

    names = [f"{function.__module__}:{function.__name__}" for function in functions]
    command = [sys.executable, "-P", "-c", _HELPER, json.dumps(list(map(str, sys.path))), *names]
    for _ in range(min(_unstarted.pop(os.getpid(), 0), len(names))):
        try:
            quiet = subprocess.DEVNULL
            _helpers.append(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet))
        except OSError:
            return
