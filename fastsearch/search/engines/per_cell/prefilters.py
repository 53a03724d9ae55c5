"""Two prefilters that rule out most cells by the first five letters of the words, 32 cells at a time.

Both look at a window of four cells along a line, with the cell after it and the cell before it, and so serve a
direction and its opposite at once. They give a mask: 32 bits for the forward readings, then 32 for the backward.
"""

from __future__ import annotations

import numpy as np

from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, wide
from fastsearch.kernels.lanes import (
    LANES,
    both,
    gathered,
    hash_of,
    load,
    low_five_bits,
    not_zero,
    shuffled,
    store_hashes,
)
from fastsearch.packed.spelling import Spelling
from fastsearch.support.arrays import I32, I64, U8, U16, OutI64, OutU8, OutU16

# The shift that stands for buckets rather than a hash.
BUCKETS = -1
_MOST_BUCKETED_WORDS = 40
# A hashed byte has four bits for each reading, and the fifth letter picks one of them.
_FIFTH_BITS = np.array([1 << (symbol ^ symbol >> 2) % 4 + half for half in (0, 4) for symbol in range(32)], np.uint8)


def build_prefilter(spelling: Spelling, words: I64) -> tuple[U8, int]:
    """The table for these words, and the shift of its hash."""
    starts, lengths = spelling.offsets[words], spelling.lengths[words]
    if len(words) > _MOST_BUCKETED_WORDS:
        # As small as the list allows, to stay in the first-level cache.
        shift = 16 - min(16, max(13, len(words).bit_length() + 5), 15 + (len(words) > 3000))
        table = np.concatenate([_FIFTH_BITS, np.zeros(1 << 16 - shift, np.uint8)])
        _fill_hashed(spelling.symbols, starts, lengths, shift, table)
        return table, shift
    table = np.zeros((5, 32), np.uint8)
    # Short words share buckets, since a letter that a word lacks lets any cell through.
    for rank, word in enumerate(np.argsort(lengths, kind="stable").tolist()):
        for place in range(5):
            symbol = spelling.symbols[starts[word] + place] if place < lengths[word] else slice(None)
            table[place, symbol] |= 1 << 8 * rank // len(words)
    return table.reshape(-1), BUCKETS


@kernel
def _fill_hashed(symbols: U16, starts: I64, lengths: I32, shift: int, table: OutU8) -> None:
    """A short word is entered once for every letter that could follow it."""
    for word in range(len(starts)):
        start, length = starts[word], lengths[word]
        forward, backward = 0x0F, 0xF0
        if length > 4:
            forward, backward = wide(table[symbols[at(start + 4)]]), wide(table[32 + symbols[at(start + 4)]])
        first, second = wide(symbols[at(start)]), wide(symbols[at(start + 1)])
        for rest in range(1 << 5 * max(0, 4 - length)):
            third = wide(symbols[at(start + 2)]) if length > 2 else rest >> 5
            fourth = wide(symbols[at(start + 3)]) if length > 3 else rest & 31
            table[at(64 + hash_of(first, second, third, fourth, shift))] |= forward
            table[at(64 + hash_of(fourth, third, second, first, shift))] |= backward


@helper
def prefilter_by_buckets(cells: U8, start: int, groups: int, stride: int, table: U8, masks: OutI64) -> None:
    """The words share eight buckets. For each place in a word, a shuffle gives the buckets that want a letter."""
    first, second, third = load(table, 0), load(table, 32), load(table, 64)
    fourth, fifth = load(table, 96), load(table, 128)
    for group in range(groups):
        place = start + LANES * group
        before, a = low_five_bits(load(cells, place - stride)), low_five_bits(load(cells, place))
        b, c = low_five_bits(load(cells, place + stride)), low_five_bits(load(cells, place + 2 * stride))
        d, after = low_five_bits(load(cells, place + 3 * stride)), low_five_bits(load(cells, place + 4 * stride))
        forward = both(both(shuffled(first, a), shuffled(second, b)), both(shuffled(third, c), shuffled(fourth, d)))
        backward = both(both(shuffled(first, d), shuffled(second, c)), both(shuffled(third, b), shuffled(fourth, a)))
        forward, backward = both(forward, shuffled(fifth, after)), both(backward, shuffled(fifth, before))
        masks[group] = not_zero(forward) | not_zero(backward) << LANES


@helper
def prefilter_by_hash(
    cells: U8, start: int, groups: int, stride: int, table: U8, shift: int, hashes: OutU16, masks: OutI64
) -> None:
    for group in range(groups):
        place = start + LANES * group
        a, b = low_five_bits(load(cells, place)), low_five_bits(load(cells, place + stride))
        c, d = low_five_bits(load(cells, place + 2 * stride)), low_five_bits(load(cells, place + 3 * stride))
        store_hashes(hashes, LANES * group, a, b, c, d, shift)
    forward_bits, backward_bits, hashed = load(table, 0), load(table, 32), table[64:]
    for group in range(groups):
        place, found = start + LANES * group, gathered(hashed, hashes, LANES * group)
        forward = both(found, shuffled(forward_bits, low_five_bits(load(cells, place + 4 * stride))))
        backward = both(found, shuffled(backward_bits, low_five_bits(load(cells, place - stride))))
        masks[group] = not_zero(forward) | not_zero(backward) << LANES
