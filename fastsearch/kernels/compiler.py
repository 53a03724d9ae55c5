"""How kernels are compiled: one signature each, without the GIL, cached on disk where that works."""

from __future__ import annotations

import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import numba
from numba.core import event

from fastsearch.support.notes import note

P = ParamSpec("P")
R = TypeVar("R")

if numba.config.DISABLE_JIT:
    raise RuntimeError("NUMBA_DISABLE_JIT is set")

# Kernels never allocate, so they need no reference counts, which makes slices free.
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_ELEMENTS = {"U8": "u1", "U16": "u2", "U32": "u4", "I8": "i1", "I32": "i4", "I64": "i8"}
_compiling = threading.RLock()
_said: set[str] = set()


def helper(function: Callable[P, R]) -> Callable[P, R]:
    """A function that only kernels call."""
    return cast(Callable[P, R], numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))


def kernel(function: Callable[P, R]) -> Callable[..., R]:
    """A function that Python calls. It is compiled on the first call, and takes its annotated types alone."""
    compiled: Callable[P, R] | None = None

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        nonlocal compiled
        if compiled is None:
            with _compiling:
                compiled = compiled or _compile(function)
        return compiled(*args, **kwargs)

    return call


def _numba_type(annotation: str) -> Any:
    if annotation in ("int", "bool"):
        return numba.int64 if annotation == "int" else numba.boolean
    element = getattr(numba, _ELEMENTS[annotation.removeprefix("Out")])
    return numba.types.Array(element, 1, "C", readonly=not annotation.startswith("Out"))


@cache
def _shared_code_digest() -> str:
    """numba notices only edits to a kernel's own file, so the helpers that files share go into its name."""
    sources = sorted(Path(__file__).parent.glob("*.py"))
    return f"{zlib.crc32(b''.join(path.read_bytes() for path in sources)):08x}"


def _say_once(message: str) -> None:
    if message not in _said:
        _said.add(message)
        note(message)


class _Announcer(event.Listener):  # type: ignore[misc]
    def on_start(self, _: Any) -> None:
        _say_once("compiling kernels; this takes some seconds and is kept for later runs")

    def on_end(self, _: Any) -> None:
        pass


def _compile(function: Any) -> Any:
    signature = tuple(_numba_type(kind) for name, kind in function.__annotations__.items() if name != "return")
    function.__qualname__ = f"{function.__name__}_{_shared_code_digest()}"
    try:
        with event.install_listener("numba:compile", _Announcer()):
            return numba.njit(signature, cache=True, **_OPTIONS)(function)
    except numba.NumbaError:
        raise
    except Exception as error:  # No writable folder, a full disk or a damaged file: each has its own type.
        _say_once(
            f"numba's cache is unusable ({type(error).__name__}), so this run compiles its kernels and is "
            "slower; NUMBA_CACHE_DIR names another folder for the cache"
        )
        with suppress(Exception):
            # Empties the cache's index, so that the next run replaces a damaged file.
            numba.njit(cache=True, **_OPTIONS)(function).recompile()
        return numba.njit(signature, **_OPTIONS)(function)
