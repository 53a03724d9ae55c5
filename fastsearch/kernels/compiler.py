"""A kernel's source to machine code. Only this file and `intrinsics` import numba."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from types import FunctionType, SimpleNamespace
from typing import Any, get_args

import llvmlite.binding as llvm
import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.types.functions import BaseFunction

from fastsearch.kernels import intrinsics, processor
from fastsearch.kernels.signatures import ArrayKind, GroupKind, Kind, Signature

if numba.config.DISABLE_JIT:
    raise RuntimeError("NUMBA_DISABLE_JIT is set")


class _Unoptimised(JITCodeLibrary):
    """numba would optimise and assemble each helper by itself, and again inside every caller. This only links them."""

    def _skipped(self, *_: Any) -> int:
        return 0

    _optimize_functions = _optimize_final_module = get_pointer_to_function = _skipped
    codegen = SimpleNamespace(set_env=lambda *_: None)

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _FrontEnd(Compiler):
    """numba stops at LLVM's language, so the processor is ours to name. It would hide AVX on some that have it."""

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Unoptimised(self.state.targetctx.codegen(), function.__name__)
        compiled = super().compile_extra(function)
        compiled.library.finalize()
        return compiled


# Kernels never allocate, so they need no reference counts, which makes slices free. With no wrapper for Python
# either, the code names no symbol of numba's or of Python's.
_OPTIONS: dict[str, Any] = {
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "no_cpython_wrapper": True,
    "no_rewrites": True,
    "pipeline_class": _FrontEnd,
}


def machine_code(function: Callable[..., Any]) -> tuple[bytes, bytes]:
    """The function's symbol, and an object file that defines it."""
    symbol, module, machine = optimised(function)
    return symbol.encode(), machine.emit_object(module)


def optimised(function: Callable[..., Any]) -> tuple[str, Any, Any]:
    """The function's symbol, its LLVM module, and the code generator that it is meant for."""
    signature, target = Signature(function), processor.host()
    returned = _returned_type(signature.returned)(*map(_numba_type, signature.parameters.values()))
    with _remembering_call_types():
        (compiled,) = numba.njit(returned, **_OPTIONS)(_for_numba(function)).overloads.values()
    symbol, level = compiled.fndesc.llvm_func_name, int(numba.config.OPT)
    module, machine = llvm.parse_assembly(compiled.library.get_llvm_str()), target.machine(level)
    module.triple, module.data_layout = target.triple, str(machine.target_data)
    for each in module.functions:
        if not each.is_declaration and each.name != symbol:
            each.linkage = "internal"
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(level))
    passes.getModulePassManager().run(module, passes)
    return symbol, module, machine


@contextmanager
def _remembering_call_types() -> Iterator[None]:
    """numba would try every form of an operator again at each use, which is a fifth of its work."""
    functions: Any = BaseFunction
    with global_compiler_lock:
        usual = functions.get_call_type
        known = cache(lambda function, context, args: usual(function, context, args, {}))
        functions.get_call_type = lambda function, context, args, named: (
            usual(function, context, args, named) if named else known(function, context, tuple(args))
        )
        try:
            yield
        finally:
            functions.get_call_type = usual


def _for_numba(function: Any) -> FunctionType:
    """A copy that sees compiled helpers where the function sees plain ones."""
    names = dict(function.__globals__)
    for name in function.__code__.co_names:
        if isinstance(names.get(name), FunctionType):
            names[name] = _compiled_helper(names[name])
    return FunctionType(function.__code__, names, function.__name__, function.__defaults__)


@cache
def _compiled_helper(function: FunctionType) -> Any:
    if hasattr(function, "is_operation"):
        return getattr(intrinsics, function.__name__)
    if not hasattr(function, "is_helper"):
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
