"""Rules out most starts of straight words by their first five cells, 32 at a time. The rest are *candidates*.

It looks at a window of four cells along a line, with the cell before it and the cell after it, and so serves a
direction and its opposite at once.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, bit_of, kept_if, low_bits, lowest_bit, popcount, rounded_up, without_lowest_bit
from fastsearch.kernels.lanes import LANES, Lanes, blended, both, gathered, load, shuffled, store_hashes, zeros
from fastsearch.kernels.steps import down_of, owner, right_of
from fastsearch.search.engines.per_cell.prefixes import Tables
from fastsearch.search.engines.per_cell.tape import Runs, Tape
from fastsearch.search.engines.scanning import scratch
from fastsearch.support.arrays import I64, U8, OutI64, OutU16

# All four axes are scanned over this many cells before the next, which keeps them in the cache.
_STRETCH = 4096
_CANDIDATES = 1 << 16
_CELLS_IN_A_CALL = 1 << 22
_ALL_LANES = (1 << LANES) - 1
_LANE_BITS, _NO_BIT = 5, 40
# For each bit of a lane's number, the lanes that have it.
_LANES_WITH_BIT = np.array(
    [255 * (lane >> bit & 1) for bit in range(_LANE_BITS + 1) for lane in range(LANES)], np.uint8
)


class _Work(NamedTuple):
    lanes_with_bit: U8
    hashes: OutU16
    # Masks that are not empty, each with the candidate that its lowest bit stands for.
    masks: OutI64
    firsts: OutI64
    # How far each bit's candidate is from that one.
    distances: OutI64


def candidates_in(tape: Tape, tables: Tables, low: int, high: int) -> Iterator[tuple[I64, int]]:
    """The candidates of the windows from `low` up to `high`, a bufferful at a time, with how many cells gave them."""
    masks, firsts = (scratch(name, 2 * _STRETCH // LANES + 1, np.int64) for name in ("masks", "firsts"))
    hashes, distances = scratch("hashes", _STRETCH, np.uint16), scratch("distances", 2 * LANES + 1, np.int64)
    work = _Work(_LANES_WITH_BIT, hashes, masks, firsts, distances)
    out = scratch("candidates", _CANDIDATES + 8 * _STRETCH + 4, np.int64)
    while low < high:
        reached, count = prefilter(tape.tags, tape.runs, tables, low, min(high, low + _CELLS_IN_A_CALL), work, out)
        yield out[:count], reached - low
        low = reached


@helper
def _candidate(position: int, direction: int, step: int) -> int:
    """Adding to a candidate moves its position."""
    return ((step << 3 | direction) << 31) + position


@helper
def candidate_fields(candidate: int) -> tuple[int, int, int]:
    """Its position on the tape, its direction, and that direction's step."""
    return low_bits(candidate, 31), low_bits(candidate >> 31, 3), candidate >> 34


# A step flips the lowest bit of the stride in a position. So of any two windows in a row, one lies where that bit is
# clear, and looking at those alone finds each word by its first cell or by its second. Thirty-two windows are a group.


@helper
def _group_start(group: int, skipped_bit: int) -> int:
    """A group's number among the windows looked at, with a zero put in at the skipped bit."""
    kept = low_bits(LANES * group, max(skipped_bit, _LANE_BITS))
    return 2 * LANES * group - kept


@helper
def _groups_before(position: int, skipped_bit: int) -> int:
    bit = max(skipped_bit, _LANE_BITS)
    return ((position >> bit + 1 << bit) + min(low_bits(position, bit + 1), 1 << bit)) // LANES


@helper
def _lane_leap(skipped_bit: int) -> int:
    """A lane whose number has the skipped bit takes its window from this far on, among the next 32 cells."""
    return LANES - (1 << min(skipped_bit, _LANE_BITS))


@helper
def _sampled(tags: U8, position: int, leap: int, leaping: Lanes) -> Lanes:
    return blended(load(tags, position), load(tags, position + leap), leaping)


@helper
def _note(work: _Work, noted: int, mask: int, first: int) -> int:
    work.masks[at(noted)], work.firsts[at(noted)] = mask, first
    return noted + (mask != 0)


@helper
def _by_buckets(tags: U8, tables: Tables, low: int, high: int, axis: int, stride: int, work: _Work) -> int:
    """For each place in a word, a shuffle gives the buckets that want a tag. Returns how many masks it noted."""
    first, second, third = load(tables.shuffles, 0), load(tables.shuffles, LANES), load(tables.shuffles, 2 * LANES)
    fourth, fifth = load(tables.shuffles, 3 * LANES), load(tables.shuffles, 4 * LANES)
    noted = 0
    for start in range(low, high, LANES):
        before, a, b = load(tags, start - stride), load(tags, start), load(tags, start + stride)
        c, d, after = load(tags, start + 2 * stride), load(tags, start + 3 * stride), load(tags, start + 4 * stride)
        forward = both(both(shuffled(first, a), shuffled(second, b)), both(shuffled(third, c), shuffled(fourth, d)))
        backward = both(both(shuffled(first, d), shuffled(second, c)), both(shuffled(third, b), shuffled(fourth, a)))
        not_forward = zeros(both(forward, shuffled(fifth, after)))
        not_backward = zeros(both(backward, shuffled(fifth, before)))
        if not_forward & not_backward != _ALL_LANES:
            noted = _note(work, noted, not_forward ^ _ALL_LANES, _candidate(start, 2 * axis, stride))
            noted = _note(work, noted, not_backward ^ _ALL_LANES, _candidate(start + 3 * stride, 2 * axis + 1, -stride))
    return noted


@helper
def _by_hash(tags: U8, tables: Tables, low: int, high: int, axis: int, stride: int, skipped: int, work: _Work) -> int:
    """The window picks an item of a table, and a cell beside it three bits. Returns how many masks it noted."""
    leap, leaping = _lane_leap(skipped), load(work.lanes_with_bit, LANES * min(skipped, _LANE_BITS))
    first_group = _groups_before(low, skipped)
    groups = _groups_before(high, skipped) - first_group
    for group in range(groups):
        start = _group_start(first_group + group, skipped)
        a, b = _sampled(tags, start, leap, leaping), _sampled(tags, start + stride, leap, leaping)
        c, d = _sampled(tags, start + 2 * stride, leap, leaping), _sampled(tags, start + 3 * stride, leap, leaping)
        store_hashes(work.hashes, LANES * group, a, b, c, d, tables.shift)
    forward_bits, backward_bits, noted = load(tables.shuffles, 0), load(tables.shuffles, LANES), 0
    for group in range(groups):
        start = _group_start(first_group + group, skipped)
        here, sooner = gathered(tables.hashed, work.hashes, LANES * group)
        before, after = _sampled(tags, start - stride, leap, leaping), _sampled(tags, start + 4 * stride, leap, leaping)
        # In both masks, the high half starts one stride lower on the tape.
        forward = zeros(both(here, shuffled(forward_bits, after)))
        forward |= zeros(both(sooner, shuffled(forward_bits, before))) << LANES
        backward = zeros(both(sooner, shuffled(backward_bits, after)))
        backward |= zeros(both(here, shuffled(backward_bits, before))) << LANES
        noted = _note(work, noted, forward, _candidate(start, 2 * axis, stride))
        noted = _note(work, noted, backward, _candidate(start + 4 * stride, 2 * axis + 1, -stride))
    return noted


@helper
def _list(work: _Work, noted: int, directions: int, stride: int, skipped: int, out: OutI64, count: int) -> int:
    """A candidate for each bit of the masks. Writing more than is needed spares a branch for each."""
    for lane in range(LANES if noted else 0):
        distance = lane + kept_if(bit_of(lane, skipped), _lane_leap(skipped))
        work.distances[lane], work.distances[LANES + lane] = distance, distance - stride
    for index in range(noted):
        first = work.firsts[index]
        mask, slot = kept_if(bit_of(directions, candidate_fields(first)[1]), work.masks[index]), count
        count += popcount(mask)
        while slot < count:
            for ahead in range(4):
                out[at(slot + ahead)] = first + work.distances[at(lowest_bit(mask))]
                mask = without_lowest_bit(mask)
            slot += 4
    return count


@kernel
def prefilter(tags: U8, runs: Runs, tables: Tables, low: int, high: int, work: _Work, out: OutI64) -> tuple[int, int]:
    """Goes on until `high` or a full buffer. Returns how far it came, and the number of candidates."""
    count, stop = 0, low
    while stop < high and count < _CANDIDATES:
        start, stop = stop, min(high, stop + _STRETCH)
        for run in range(owner(runs.edges, start), owner(runs.edges, stop - 1) + 1):
            for axis in range(4):
                stride = down_of(2 * axis) * runs.columns[at(run)] + right_of(2 * axis)
                # The window of a short word, read backwards, can start before the run does.
                first = max(start, runs.starts[at(run)] - 3 * stride & -2 * LANES)
                last = rounded_up(min(stop, runs.stops[at(run)]), 2 * LANES)
                if first >= last or not low_bits(runs.directions[at(run)] >> 2 * axis, 2):
                    continue
                skipped = lowest_bit(stride) if tables.skips else _NO_BIT
                if len(tables.hashed):
                    noted = _by_hash(tags, tables, first, last, axis, stride, skipped, work)
                else:
                    noted = _by_buckets(tags, tables, first, last, axis, stride, work)
                count = _list(work, noted, runs.directions[at(run)], stride, skipped, out, count)
    return stop, count
