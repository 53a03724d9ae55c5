"""Machine operations that numba lacks. They are plain LLVM, so they work on every processor."""

from __future__ import annotations

from typing import Any

import numpy as np
from llvmlite import ir
from numba import int64, void
from numba.extending import intrinsic

# An unsigned index spares numba's test for a negative one.
at: Any = np.uint64

_I32, _I64 = ir.IntType(32), ir.IntType(64)


def block_at(context: Any, builder: Any, kind: Any, array: Any, index: Any, count: int) -> Any:
    """A pointer to `count` items of an array, checked when numba's bounds checks are on."""
    view = context.make_array(kind)(context, builder, array)
    if context.enable_boundscheck:
        last = builder.add(index, _I64(count - 1))
        outside = builder.or_(*(builder.icmp_unsigned(">=", edge, view.nitems) for edge in (index, last)))
        with builder.if_then(outside):
            context.call_conv.return_user_exc(builder, IndexError, ("index is out of bounds",))
    block = ir.VectorType(ir.IntType(kind.dtype.bitwidth), count)
    return builder.bitcast(builder.gep(view.data, [index]), block.as_pointer())


def in_every_lane(builder: Any, value: Any, lanes: Any) -> Any:
    one = builder.insert_element(lanes(None), builder.trunc(value, lanes.element), _I32(0))
    return builder.shuffle_vector(one, one, ir.VectorType(_I32, lanes.count)(None))


def _popcount(_: Any, value: Any) -> Any:
    return int64(int64), lambda context, builder, signature, args: builder.ctpop(args[0])


def _lowest_bit(_: Any, value: Any) -> Any:
    """The place of the lowest set bit, or 64."""
    return int64(int64), lambda context, builder, signature, args: builder.cttz(args[0], ir.IntType(1)(0))


def _flagged(_: Any, array: Any, index: Any, flag: Any) -> Any:
    """One bit for each item in the 64 bytes from `index` on: whether it has a bit in common with `flag`."""
    item, count = ir.IntType(array.dtype.bitwidth), 512 // array.dtype.bitwidth

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = ir.VectorType(item, count)
        block = builder.load(block_at(context, builder, array, args[0], args[1], count), align=1)
        every = in_every_lane(builder, args[2], lanes)
        common = builder.icmp_unsigned("!=", builder.and_(block, every), lanes(None))
        return builder.zext(builder.bitcast(common, ir.IntType(count)), _I64)

    return int64(array, int64, int64), generate


def _copy_16(_: Any, target: Any, target_index: Any, source: Any, source_index: Any) -> Any:
    """Copy 16 bytes in one move."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        block = builder.load(block_at(context, builder, source, args[2], args[3], 16), align=1)
        builder.store(block, block_at(context, builder, target, args[0], args[1], 16), align=1)

    return void(target, int64, source, int64), generate


def _copy_even_bytes(_: Any, target: Any, target_index: Any, source: Any, source_index: Any, gap: Any) -> Any:
    """Copy the even bytes of 16. Returns one bit for each odd byte: whether it differs from `gap`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        block = builder.load(block_at(context, builder, source, args[2], args[3], 16), align=1)
        even, odd = (
            builder.shuffle_vector(block, block, ir.VectorType(_I32, 8)(list(range(first, 16, 2)))) for first in (0, 1)
        )
        builder.store(even, block_at(context, builder, target, args[0], args[1], 8), align=1)
        differs = builder.icmp_unsigned("!=", odd, in_every_lane(builder, args[4], odd.type))
        return builder.zext(builder.bitcast(differs, ir.IntType(8)), _I64)

    return int64(target, int64, source, int64, int64), generate


popcount: Any = intrinsic(_popcount)
lowest_bit: Any = intrinsic(_lowest_bit)
flagged: Any = intrinsic(_flagged)
copy_16: Any = intrinsic(_copy_16)
copy_even_bytes: Any = intrinsic(_copy_even_bytes)
