"""Thirty-two bytes as one value in a kernel, for the processor's vector instructions."""

from __future__ import annotations

import sys
from functools import cache
from typing import Any

from llvmlite import ir
from numba import int64, types, void
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic, models, register_model

from fastsearch.kernels.bits import block_at, in_every_lane
from fastsearch.kernels.compiler import helper

LANES = 32
# The order in which AVX2 interleaves two vectors at no extra cost.
_HASH_ORDER = [*range(8), *range(16, 24), *range(8, 16), *range(24, 32)]
_FIRST_FACTOR, _SECOND_FACTOR = -25033, 28411
_I8, _I16, _I32, _I64 = (ir.IntType(bits) for bits in (8, 16, 32, 64))
_BYTES, _PAIRS = ir.VectorType(_I8, LANES), ir.VectorType(_I16, LANES)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _BYTES)


register_model(_LanesType)(_LanesModel)
_lanes = _LanesType("Lanes")


def _load(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(block_at(context, builder, array, args[0], args[1], LANES), align=1)

    return _lanes(array, int64), generate


def _low_five_bits(_: Any, values: Any) -> Any:
    return _lanes(_lanes), lambda context, builder, signature, args: builder.and_(args[0], _BYTES([31] * LANES))


def _both(_: Any, one: Any, other: Any) -> Any:
    return _lanes(_lanes, _lanes), lambda context, builder, signature, args: builder.and_(*args)


def _not_zero(_: Any, values: Any) -> Any:
    """A bit for each lane."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.zext(builder.bitcast(builder.icmp_unsigned("!=", args[0], _BYTES(None)), _I32), _I64)

    return int64(_lanes), generate


def has_byte_shuffle() -> bool:
    """Whether `shuffled` is fast here. Elsewhere it takes the lanes one by one."""
    return "+avx2" in _features()


@cache
def _features() -> list[str]:
    return str(cpu_target.target_context.codegen().magic_tuple()[2]).split(",")


def _shuffle_with_avx2(builder: Any, table: Any, places: Any) -> Any:
    """Named outright, since LLVM finds these instructions for some processors and not for others."""

    def call(name: str, *values: Any) -> Any:
        kind = ir.FunctionType(_BYTES, [_BYTES, _BYTES])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)

    if {"+avx512vbmi", "+avx512vl"} <= set(_features()):
        return call("llvm.x86.avx512.permvar.qi.256", table, places)
    halves = (ir.VectorType(_I32, LANES)([*range(first, first + 16)] * 2) for first in (0, 16))
    low, high = (call("llvm.x86.avx2.pshuf.b", builder.shuffle_vector(table, table, half), places) for half in halves)
    return builder.select(builder.icmp_signed(">", places, _BYTES([15] * LANES)), high, low)


def _shuffled(_: Any, table: Any, places: Any) -> Any:
    """Each lane of `places`, which is below 32, picks a lane of `table`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if has_byte_shuffle():
            return _shuffle_with_avx2(builder, *args)
        picked = _BYTES(None)
        for lane in map(_I32, range(LANES)):
            place = builder.extract_element(args[1], lane)
            picked = builder.insert_element(picked, builder.extract_element(args[0], place), lane)
        return picked

    return _lanes(_lanes, _lanes), generate


def _store_hashes(_: Any, target: Any, index: Any, a: Any, b: Any, c: Any, d: Any, shift: Any) -> Any:
    """For each lane, what `hash_of` gives. They are stored in the order that `gathered` expects."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        low, high = (0, LANES) if sys.byteorder == "little" else (LANES, 0)
        order = ir.VectorType(_I32, 2 * LANES)([lane + half for lane in _HASH_ORDER for half in (low, high)])
        first, second = (
            builder.bitcast(builder.shuffle_vector(*pair, order), _PAIRS) for pair in (args[2:4], args[4:6])
        )
        first = builder.mul(first, _PAIRS([_FIRST_FACTOR] * LANES))
        total = builder.add(first, builder.mul(second, _PAIRS([_SECOND_FACTOR] * LANES)))
        total = builder.lshr(total, in_every_lane(builder, args[6], _PAIRS))
        builder.store(total, block_at(context, builder, target, args[0], args[1], LANES), align=1)

    return void(target, int64, _lanes, _lanes, _lanes, _lanes, int64), generate


@helper
def hash_of(a: int, b: int, c: int, d: int, shift: int) -> int:
    return ((a | b << 8) * _FIRST_FACTOR + (c | d << 8) * _SECOND_FACTOR & 0xFFFF) >> shift


def _gathered(_: Any, table: Any, hashes: Any, index: Any) -> Any:
    """The bytes of `table` at the 32 hashes that were stored from `index` on."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        picked = _BYTES(None)
        for lane in range(LANES):
            slot = block_at(context, builder, hashes, args[1], builder.add(args[2], _I64(_HASH_ORDER.index(lane))), 1)
            place = builder.zext(builder.load(builder.bitcast(slot, _I16.as_pointer())), _I64)
            byte = builder.bitcast(block_at(context, builder, table, args[0], place, 1), _I8.as_pointer())
            picked = builder.insert_element(picked, builder.load(byte), _I32(lane))
        return picked

    return _lanes(table, hashes, int64), generate


load: Any = intrinsic(_load)
low_five_bits: Any = intrinsic(_low_five_bits)
both: Any = intrinsic(_both)
not_zero: Any = intrinsic(_not_zero)
shuffled: Any = intrinsic(_shuffled)
gathered: Any = intrinsic(_gathered)
store_hashes: Any = intrinsic(_store_hashes)
