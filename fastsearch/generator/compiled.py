"""The kernels, compiled. Importing this module loads numba."""

from __future__ import annotations

import inspect
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FunctionType

from numba.extending import register_jitable

from fastsearch.generator.kernels import building, canvas, chance, filling, placing, strays
from fastsearch.kernels.compiler import kernel

_MODULES = (canvas, building, chance, filling, placing, strays)
# numba notices only edits to a kernel's own file, so the others go into its name.
_DIGEST = zlib.crc32(b"".join(Path(inspect.getfile(module)).read_bytes() for module in _MODULES))
_OPTIONS = {
    "_nrt": False,
    "error_model": "numpy",
    "forceinline": True,
    "no_cfunc_wrapper": True,
    "no_cpython_wrapper": True,
}

# Compiled code may then call these functions, which stay plain Python for everyone else.
for _module in _MODULES:
    for _, _function in inspect.getmembers(_module, inspect.isfunction):
        if _function.__module__ == _module.__name__:
            register_jitable(**_OPTIONS)(_function)


@cache
def compiled(function: Callable[..., None]) -> Callable[..., None]:
    twin = FunctionType(function.__code__, function.__globals__, f"{function.__name__}_{_DIGEST:08x}")
    twin.__annotations__ = function.__annotations__
    return kernel(twin)
