"""Marks kernels, calls them, and decides when their compiled form is worth its start-up."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, ParamSpec, TypeVar, cast

import numpy as np

from fastsearch.support.caching import cached
from fastsearch.support.errors import KernelError
from fastsearch.support.notes import note_once
from fastsearch.support.threads import ForkSafeLock

if TYPE_CHECKING:
    from fastsearch.kernels.signatures import Binder, Signature

P = ParamSpec("P")
R = TypeVar("R")

# The plain Python work that repays loading stored kernels, and that which repays compiling them for later runs.
_WORTH_LOADING, _WORTH_COMPILING = 0.06, 0.6
_plain_seconds = 0.0
_lock = ForkSafeLock()


class Kernel(Generic[P, R]):
    """A function over flat arrays that allocates nothing. Calling it runs its machine code, without the GIL."""

    def __init__(self, function: Callable[P, R]) -> None:
        self.function = function
        self._bind: Binder | None = None
        self._failure: str | None = None

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return cast(R, (self._bind or self.load())(*self._signature.in_order(args, kwargs))())

    def plain(self, *args: P.args, **kwargs: P.kwargs) -> R:
        """Run the source as it is, for a kernel whose values stay below 2**63."""
        return cast(Callable[..., R], self.function)(*map(_viewed, self._signature.in_order(args, kwargs)))

    def pays(self, plain_seconds: float) -> bool:
        """Whether to use the compiled form for work that would take this long in plain Python.

        Small jobs add up, so a process that does many comes to use it too.
        """
        global _plain_seconds
        _plain_seconds += plain_seconds
        if not self._bind and _plain_seconds >= _WORTH_LOADING:
            try:
                if _plain_seconds >= _WORTH_COMPILING or self._is_stored:
                    self.load()
            except KernelError as error:
                note_once(f"{error}, so slower plain Python is used")
        return self._bind is not None

    def chosen(self, plain_seconds: float) -> Callable[P, R]:
        """The compiled form if it pays, and otherwise the plain one."""
        return self if self.pays(plain_seconds) else self.plain

    def repeatable(self, plain_seconds: float) -> Callable[P, Callable[[], R]]:
        """As `chosen`, for a call that is made many times: its arguments are checked and converted only once."""
        return self.load() if self.pays(plain_seconds) else lambda *args, **kwargs: partial(self.plain, *args, **kwargs)

    def load(self) -> Binder:
        """Raises KernelError where the kernel can be neither loaded nor compiled."""
        with _lock:
            if not self._bind and not self._failure:
                try:
                    from fastsearch.kernels import store

                    self._bind = self._signature.binder(store.address_of(self.function))
                except Exception as error:  # A broken install can fail in any way.
                    self._failure = f"kernels cannot be compiled ({type(error).__name__}: {error})"
        if not self._bind:
            raise KernelError(self._failure)
        return self._bind

    @cached
    def _is_stored(self) -> bool:
        try:
            from fastsearch.kernels import store

            return store.path_of(self.function).exists()
        except (ImportError, OSError):
            return False

    @cached
    def _signature(self) -> Signature:
        from fastsearch.kernels.signatures import Signature

        return Signature(self.function)


def is_slight(plain_seconds: float) -> bool:
    """Whether no kernel would pay for this work, which spares a caller importing one to ask."""
    global _plain_seconds
    if slight := _plain_seconds + plain_seconds < _WORTH_LOADING:
        _plain_seconds += plain_seconds
    return slight


def foresee(plain_seconds: float) -> None:
    """Says that so much work is coming, so that none of it is first done slowly."""
    global _plain_seconds
    _plain_seconds += plain_seconds * (plain_seconds >= _WORTH_COMPILING)


def kernel(function: Callable[P, R]) -> Kernel[P, R]:
    """Its annotations are its one signature: int, bool, the array types of `arrays`, and named tuples of those."""
    return Kernel(function)


def all_kernels() -> list[Kernel[..., Any]]:
    """Only the modules that define one are imported, since others need extras."""
    package = Path(__file__).parent.parent
    paths = (path for path in sorted(package.rglob("*.py")) if b"\n@kernel" in path.read_bytes())
    modules = (import_module(".".join(path.relative_to(package.parent).with_suffix("").parts)) for path in paths)
    found = (value for module in modules for value in vars(module).values() if isinstance(value, Kernel))
    return list(dict.fromkeys(found))


def _viewed(value: Any) -> Any:
    """Items of a memoryview are Python integers, which are quicker than numpy's and never wrap."""
    if isinstance(value, tuple):
        return type(value)(*map(_viewed, value))
    return value.data if isinstance(value, np.ndarray) else int(value)
