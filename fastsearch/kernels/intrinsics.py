"""The compiled forms of the operations in `bits` and `lanes`.

They are plain LLVM, for any processor, except the byte shuffles of AVX2 and NEON, and NEON's masks.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import int64, types, void
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from fastsearch.kernels import processor
from fastsearch.kernels.lanes import FIRST_FACTOR, HASH_ORDER, LANES, SECOND_FACTOR

_I8, _I16, _I32, _I64 = (ir.IntType(bits) for bits in (8, 16, 32, 64))
_BYTES, _PAIRS = ir.VectorType(_I8, LANES), ir.VectorType(_I16, LANES // 2)

at, wide = np.uint64, np.int64


def _block_at(context: Any, builder: Any, kind: Any, array: Any, index: Any, count: int) -> Any:
    """A pointer to `count` items of an array, checked when numba's bounds checks are on."""
    view = context.make_array(kind)(context, builder, array)
    if context.enable_boundscheck:
        last = builder.add(index, _I64(count - 1))
        outside = builder.or_(*(builder.icmp_unsigned(">=", edge, view.nitems) for edge in (index, last)))
        with builder.if_then(outside):
            context.call_conv.return_user_exc(builder, IndexError, ("index is out of bounds",))
    block = ir.VectorType(ir.IntType(kind.dtype.bitwidth), count)
    return builder.bitcast(builder.gep(view.data, [index]), block.as_pointer())


def _in_every_lane(builder: Any, value: Any, lanes: Any) -> Any:
    one = builder.insert_element(lanes(None), builder.trunc(value, lanes.element), _I32(0))
    return builder.shuffle_vector(one, one, ir.VectorType(_I32, lanes.count)(None))


def _named(builder: Any, name: str, *args: Any) -> Any:
    """One of the processor's own instructions, whose result has the type of its first argument."""
    kind = ir.FunctionType(args[0].type, [each.type for each in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}"), args)


def _picked(builder: Any, one: Any, other: Any, places: Iterable[int]) -> Any:
    chosen = list(places)
    return builder.shuffle_vector(one, other, ir.VectorType(_I32, len(chosen))(chosen))


def _sixteens(builder: Any, values: Any) -> list[Any]:
    """NEON's registers hold 16 bytes."""
    return [_picked(builder, values, values, range(low, low + 16)) for low in range(0, values.type.count, 16)]


def _mask(builder: Any, truths: Any) -> Any:
    """A bit for each lane. NEON has no such instruction: each lane keeps its own bit, and neighbours are added."""
    count = truths.type.count
    if not processor.host().has_neon:
        return builder.zext(builder.bitcast(truths, ir.IntType(count)), _I64)
    lanes = ir.VectorType(_I8, count)
    bits = builder.and_(builder.sext(truths, lanes), lanes([1 << lane % 8 for lane in range(count)]))
    sums = _sixteens(builder, _picked(builder, bits, lanes(None), (min(lane, count) for lane in range(max(count, 16)))))
    for _ in range(3):
        sums += [sums[0].type(None)] * (len(sums) % 2)
        sums = [_named(builder, "aarch64.neon.addp.v16i8", *sums[low : low + 2]) for low in range(0, len(sums), 2)]
    return builder.extract_element(builder.bitcast(sums[0], ir.VectorType(_I64, 2)), _I32(0))


@intrinsic
def popcount(_: Any, value: Any) -> Any:
    return int64(int64), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def lowest_bit(_: Any, value: Any) -> Any:
    return int64(int64), lambda context, builder, signature, args: builder.cttz(args[0], ir.IntType(1)(0))


@intrinsic
def flagged(_: Any, array: Any, index: Any, flag: Any) -> Any:
    item, count = ir.IntType(array.dtype.bitwidth), 512 // array.dtype.bitwidth

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = ir.VectorType(item, count)
        block = builder.load(_block_at(context, builder, array, args[0], args[1], count), align=1)
        every = _in_every_lane(builder, args[2], lanes)
        common = builder.icmp_unsigned("!=", builder.and_(block, every), lanes(None))
        return _mask(builder, common)

    return int64(array, int64, int64), generate


@intrinsic
def bytes_between(_: Any, text: Any, index: Any, low: Any, high: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        block = builder.load(_block_at(context, builder, text, args[0], args[1], LANES), align=1)
        lowest, highest = (_in_every_lane(builder, bound, _BYTES) for bound in args[2:])
        return _mask(builder, builder.icmp_unsigned("<=", builder.sub(block, lowest), builder.sub(highest, lowest)))

    return int64(text, int64, int64, int64), generate


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        item = builder.gep(context.make_array(array)(context, builder, args[0]).data, [args[1]])
        kind = ir.FunctionType(ir.VoidType(), [_I8.as_pointer(), _I32, _I32, _I32])
        # For reading, into the nearest cache, of data.
        given = [builder.bitcast(item, _I8.as_pointer()), _I32(0), _I32(3), _I32(1)]
        builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), given)

    return void(array, int64), generate


@intrinsic
def copy_16(_: Any, target: Any, target_index: Any, source: Any, source_index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        block = builder.load(_block_at(context, builder, source, args[2], args[3], 16), align=1)
        builder.store(block, _block_at(context, builder, target, args[0], args[1], 16), align=1)

    return void(target, int64, source, int64), generate


@intrinsic
def copy_even_bytes(_: Any, target: Any, target_index: Any, source: Any, source_index: Any, gap: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        block = builder.load(_block_at(context, builder, source, args[2], args[3], 16), align=1)
        even, odd = (
            builder.shuffle_vector(block, block, ir.VectorType(_I32, 8)(list(range(first, 16, 2)))) for first in (0, 1)
        )
        builder.store(even, _block_at(context, builder, target, args[0], args[1], 8), align=1)
        differs = builder.icmp_unsigned("!=", odd, _in_every_lane(builder, args[4], odd.type))
        return _mask(builder, differs)

    return int64(target, int64, source, int64, int64), generate


class _LanesType(types.Type):
    pass


class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _BYTES)


register_model(_LanesType)(_LanesModel)
_lanes = _LanesType("Lanes")


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_block_at(context, builder, array, args[0], args[1], LANES), align=1)

    return _lanes(array, int64), generate


@intrinsic
def both(_: Any, one: Any, other: Any) -> Any:
    return _lanes(_lanes, _lanes), lambda context, builder, signature, args: builder.and_(*args)


@intrinsic
def either(_: Any, one: Any, other: Any) -> Any:
    return _lanes(_lanes, _lanes), lambda context, builder, signature, args: builder.or_(*args)


@intrinsic
def blended(_: Any, one: Any, other: Any, takes_other: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.icmp_signed("<", args[2], _BYTES(None)), args[1], args[0])

    return _lanes(_lanes, _lanes, _lanes), generate


@intrinsic
def zeros(_: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _mask(builder, builder.icmp_unsigned("==", args[0], _BYTES(None)))

    return int64(_lanes), generate


@intrinsic
def shuffled(_: Any, table: Any, places: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if processor.host().has_avx2:
            return _named(builder, "x86.avx2.pshuf.b", *args)
        picked, low_bits = _BYTES(None), builder.and_(args[1], _BYTES([15] * LANES))
        if processor.host().has_neon:
            first = _sixteens(builder, args[0])[0]
            low, high = (
                _named(builder, "aarch64.neon.tbl1.v16i8", first, half) for half in _sixteens(builder, low_bits)
            )
            return _picked(builder, low, high, range(LANES))
        for lane in map(_I32, range(LANES)):
            place = builder.extract_element(low_bits, lane)
            picked = builder.insert_element(picked, builder.extract_element(args[0], place), lane)
        return picked

    return _lanes(_lanes, _lanes), generate


@intrinsic
def store_hashes(_: Any, target: Any, index: Any, a: Any, b: Any, c: Any, d: Any, shift: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        sides, size = (0, LANES) if sys.byteorder == "little" else (LANES, 0), _PAIRS.count
        for start in range(0, LANES, size):
            order = [lane + side for lane in HASH_ORDER[start : start + size] for side in sides]
            first, second = (builder.bitcast(_picked(builder, args[k], args[k + 1], order), _PAIRS) for k in (2, 4))
            first = builder.mul(first, _PAIRS([FIRST_FACTOR] * size))
            total = builder.add(first, builder.mul(second, _PAIRS([SECOND_FACTOR] * size)))
            total = builder.lshr(total, _in_every_lane(builder, args[6], _PAIRS))
            block = _block_at(context, builder, target, args[0], builder.add(args[1], _I64(start)), size)
            builder.store(total, block, align=1)

    return void(target, int64, _lanes, _lanes, _lanes, _lanes, int64), generate


@intrinsic
def gathered(_: Any, table: Any, hashes: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def item(kind: Any, array: Any, place: Any) -> Any:
            block = _block_at(context, builder, kind, array, place, 1)
            return builder.load(builder.bitcast(block, ir.IntType(kind.dtype.bitwidth).as_pointer()))

        # Four vectors of eight items, in the order in which AVX2 transposes them without leaving a half.
        vectors = []
        for quarter in range(0, 16, 4):
            items = ir.VectorType(_I32, 8)(None)
            for place, lane in enumerate([*range(quarter, quarter + 4), *range(quarter + 16, quarter + 20)]):
                slot = item(hashes, args[1], builder.add(args[2], _I64(HASH_ORDER.index(lane))))
                items = builder.insert_element(items, item(table, args[0], builder.zext(slot, _I64)), _I32(place))
            vectors.append(builder.bitcast(items, _BYTES))
        by_byte = [half + 4 * place + byte for half in (0, 16) for byte in range(4) for place in range(4)]
        vectors = [builder.bitcast(_picked(builder, each, each, by_byte), items.type) for each in vectors]
        for _ in range(2):
            orders = [0, 8, 1, 9, 4, 12, 5, 13], [2, 10, 3, 11, 6, 14, 7, 15]
            vectors = [_picked(builder, vectors[k], vectors[k + 2], order) for k in (0, 1) for order in orders]
        return context.make_tuple(builder, signature.return_type, [builder.bitcast(each, _BYTES) for each in vectors])

    return types.UniTuple(_lanes, 4)(table, hashes, int64), generate
