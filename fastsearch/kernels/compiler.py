"""A kernel's source to machine code. Only this file and `intrinsics` import numba."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any, get_args

import numba

from fastsearch.kernels import intrinsics
from fastsearch.kernels.marks import HELPERS, OPERATIONS
from fastsearch.kernels.signatures import ArrayKind, GroupKind, Kind, Signature

if numba.config.DISABLE_JIT:
    raise RuntimeError("NUMBA_DISABLE_JIT is set")

# Kernels never allocate, so they need no reference counts, which makes slices free. With no wrapper for Python
# either, the code names no symbol of numba's or of Python's.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True, "no_cpython_wrapper": True}


def machine_code(function: Callable[..., Any]) -> tuple[bytes, bytes]:
    """The function's symbol, and an object file that defines it."""
    signature = Signature(function)
    returned = _returned_type(signature.returned)(*map(_numba_type, signature.parameters.values()))
    (compiled,) = numba.njit(returned, **_OPTIONS)(_for_numba(function)).overloads.values()
    _, _, (code, _) = compiled.library.serialize_using_object_code()
    return compiled.fndesc.llvm_func_name.encode(), code


def _for_numba(function: Any) -> FunctionType:
    """A copy that sees compiled helpers where the function sees plain ones."""
    names = dict(function.__globals__)
    for name in function.__code__.co_names:
        if isinstance(names.get(name), FunctionType):
            names[name] = _compiled_helper(names[name])
    return FunctionType(function.__code__, names, function.__name__, function.__defaults__)


@cache
def _compiled_helper(function: FunctionType) -> Any:
    if function in OPERATIONS:
        return getattr(intrinsics, function.__name__)
    if function not in HELPERS:
        return function
    compiled = numba.njit(forceinline=True, **_OPTIONS)(_for_numba(function))
    # numba would compile it again for each constant that it is called with, and for each first guess at a variable.
    template_for = compiled.get_call_template
    compiled.get_call_template = lambda args, named: template_for(tuple(map(numba.types.unliteral, args)), named)
    return compiled


def _numba_type(kind: Kind) -> Any:
    if isinstance(kind, ArrayKind):
        return numba.types.Array(numba.from_dtype(kind.dtype), 1, "C", readonly=not kind.is_written)
    if isinstance(kind, GroupKind):
        return numba.types.BaseTuple.from_types(list(map(_numba_type, kind.members.values())), kind.group)
    return numba.boolean if kind is bool else numba.int64


def _returned_type(hint: Any) -> Any:
    if members := get_args(hint):
        return numba.types.UniTuple(numba.int64, len(members))
    return numba.void if hint is type(None) else numba.int64
