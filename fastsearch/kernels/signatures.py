"""A kernel's annotations, and calls of its machine code by numba's calling convention."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Annotated, Any, NamedTuple, TypeAlias, get_args, get_origin, get_type_hints

import numpy as np


class ArrayKind(NamedTuple):
    dtype: np.dtype[Any]
    is_written: bool


class GroupKind(NamedTuple):
    """A named tuple."""

    group: type
    members: dict[str, Kind]


Kind: TypeAlias = type[int] | type[bool] | ArrayKind | GroupKind
# From a kernel's arguments to a call with them.
Binder: TypeAlias = Callable[..., Callable[[], Any]]
# An array travels as numba's record of it: two unused pointers, its size, its item's size, its data, shape and stride.
_ARRAY_FIELDS = 7
_view_of = (ctypes.c_char * 0).from_buffer


class Signature:
    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = function.__qualname__
        hints = get_type_hints(function, include_extras=True)
        # None, int, bool, or a tuple of ints.
        self.returned = hints.pop("return")
        self.parameters = {name: _kind_of(hint) for name, hint in hints.items()}

    def in_order(self, args: Sequence[Any], kwargs: dict[str, Any]) -> Sequence[Any]:
        return [*args, *map(kwargs.__getitem__, list(self.parameters)[len(args) :])] if kwargs else args

    def binder(self, address: int) -> Binder:
        """The code returns a status, and puts its result behind its first argument."""
        leading = ctypes.c_void_p, ctypes.c_void_p
        code = ctypes.CFUNCTYPE(ctypes.c_int32, *leading, *_c_types(self.parameters))(address)
        size = len(get_args(self.returned))
        slots = ctypes.c_int64 * max(1, size)

        def call(flat: list[int], _kept_alive: Sequence[Any]) -> Any:
            result, exception = slots(), slots()
            if code(result, exception, *flat) > 0:
                raise IndexError(f"the kernel {self._name} went out of bounds")
            return tuple(result) if size else None if self.returned is type(None) else self.returned(result[0])

        def bind(*values: Any) -> Callable[[], Any]:
            flat: list[int] = []
            self._flatten(self.parameters, values, flat)
            return partial(call, flat, values)

        return bind

    def _flatten(self, kinds: dict[str, Kind], values: Sequence[Any], flat: list[int]) -> None:
        """Machine code trusts its arguments, so they are checked here."""
        for (name, kind), value in zip(kinds.items(), values, strict=True):
            if isinstance(kind, ArrayKind):
                flags = value.flags
                is_flat = value.ndim == 1 and flags.c_contiguous
                if value.dtype != kind.dtype or not is_flat or (kind.is_written and not flags.writeable):
                    raise TypeError(f"{self._name}: {name} must be a flat array of {kind}")
                # numpy's own way takes several times as long, but only it serves a read-only array.
                address = ctypes.addressof(_view_of(value)) if flags.writeable else value.ctypes.data
                flat += (0, 0, len(value), value.itemsize, address, len(value), value.itemsize)
            elif isinstance(kind, GroupKind):
                self._flatten(kind.members, value, flat)
            else:
                flat.append(kind(value))


def _kind_of(hint: Any) -> Kind:
    if hint in (int, bool):
        scalar: Kind = hint
        return scalar
    if get_origin(hint) is Annotated:
        return ArrayKind(np.dtype(hint.__metadata__[0]), "written" in hint.__metadata__)
    members = get_type_hints(hint, include_extras=True)
    return GroupKind(hint, {name: _kind_of(member) for name, member in members.items()})


def _c_types(kinds: dict[str, Kind]) -> Iterator[Any]:
    for kind in kinds.values():
        if isinstance(kind, GroupKind):
            yield from _c_types(kind.members)
        elif isinstance(kind, ArrayKind):
            yield from [ctypes.c_int64] * _ARRAY_FIELDS
        else:
            yield ctypes.c_bool if kind is bool else ctypes.c_int64
