"""Rules out most starts of straight words by their first five cells, 32 at a time. The rest are *candidates*.

It looks at a window of four cells along a line, with the cell before it and the cell after it, and so serves a
direction and its opposite at once.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fastsearch.engines.per_cell.prefixes import Tables
from fastsearch.engines.per_cell.tape import REACH, Tape
from fastsearch.engines.scanning import scratch
from fastsearch.kernels import helper
from fastsearch.kernels.bits import (
    at,
    bit_of,
    flagged,
    kept_if,
    low_bits,
    lowest_bit,
    popcount,
    rounded_up,
    wide,
    without_lowest_bit,
)
from fastsearch.kernels.lanes import (
    LANES,
    Lanes,
    blended,
    both,
    either,
    gathered,
    load,
    shuffled,
    store_hashes,
    zeros,
)
from fastsearch.kernels.steps import down_of, owner, right_of
from fastsearch.support.arrays import I64, U8, OutI64, OutU16

# All four axes are scanned over this many cells before the next, which keeps them in the cache.
STRETCH = 8192
_STEPS_IN_A_STRETCH, _HITS_IN_A_CALL = 1 << 22, 1 << 17
_ALL_LANES, _EVEN_BITS = (1 << LANES) - 1, 0x5555_5555_5555_5555
_LANE_BITS, _NO_BIT = 5, 40
# For each bit of a lane's number, the lanes that have it.
_LANES_WITH_BIT = np.array(
    [255 * (lane >> bit & 1) for bit in range(_LANE_BITS + 1) for lane in range(LANES)], np.uint8
)


class Work(NamedTuple):
    lanes_with_bit: U8
    places: I64
    hashes: OutU16
    group_starts: OutI64
    # For each group, a mask of its forward candidates and one of its backward ones.
    masks: OutI64
    busy: OutI64
    # How far each bit's candidate is from that of the lowest bit.
    distances: OutI64
    candidates: OutI64

    @classmethod
    def empty(cls) -> Work:
        starts, masks, busy, distances = np.empty((4, 2 * STRETCH // LANES + 64), np.int64)
        hashes, candidates = np.empty(STRETCH, np.uint16), scratch("candidates", 8 * STRETCH + 4, np.int64)
        return cls(_LANES_WITH_BIT, np.arange(65), hashes, starts, masks, busy, distances, candidates)


class Scan(NamedTuple):
    """What a kernel needs to take a tape stretch by stretch."""

    tape: Tape
    tables: Tables
    stretch: int
    work: Work
    hits: OutI64

    @classmethod
    def of(cls, tape: Tape, tables: Tables, longest: int) -> Scan:
        """Each candidate may take a step, and end a word, for each letter of the longest word."""
        stretch = min(STRETCH, rounded_up(_STEPS_IN_A_STRETCH // (8 * longest), 2 * LANES))
        hits = scratch("hits", _HITS_IN_A_CALL + 8 * stretch * (longest + 2), np.int64)
        return cls(tape, tables, stretch, Work.empty(), hits)


@helper
def goes_on(hits: int, vain_steps: int) -> bool:
    """Whether a call may take another stretch."""
    return hits < _HITS_IN_A_CALL and vain_steps < _STEPS_IN_A_STRETCH // 4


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
def _passing(bits_of: Lanes, one_byte: Lanes, one_cell: Lanes, other_byte: Lanes, other_cell: Lanes) -> int:
    """The lanes in which each of two cells finds its bits clear in its byte."""
    return zeros(either(both(one_byte, shuffled(bits_of, one_cell)), both(other_byte, shuffled(bits_of, other_cell))))


@helper
def _by_hash(tags: U8, tables: Tables, groups: int, stride: int, skipped: int, work: Work) -> None:
    """The window picks an item of a table, and two cells pick bits of it."""
    leap, leaping = _lane_leap(skipped), load(work.lanes_with_bit, LANES * min(skipped, _LANE_BITS))
    for group in range(groups):
        start = work.group_starts[group]
        a, b = _sampled(tags, start, leap, leaping), _sampled(tags, start + stride, leap, leaping)
        c, d = _sampled(tags, start + 2 * stride, leap, leaping), _sampled(tags, start + 3 * stride, leap, leaping)
        store_hashes(work.hashes, LANES * group, a, b, c, d, tables.shift)
    forward_bits, backward_bits = load(tables.shuffles, 0), load(tables.shuffles, LANES)
    for group in range(groups):
        start = work.group_starts[group]
        here_b, here, sooner_b, sooner = gathered(tables.hashed, work.hashes, LANES * group)
        before, after = _sampled(tags, start - stride, leap, leaping), _sampled(tags, start + 4 * stride, leap, leaping)
        b = _sampled(tags, start + stride, leap, leaping)
        # In both masks, the high half starts one stride lower on the tape.
        forward = _passing(forward_bits, here_b, b, here, after)
        forward |= _passing(forward_bits, sooner_b, b, sooner, before) << LANES
        backward = _passing(backward_bits, sooner_b, b, sooner, after)
        backward |= _passing(backward_bits, here_b, b, here, before) << LANES
        work.masks[at(2 * group)], work.masks[at(2 * group + 1)] = forward, backward


@helper
def _list_bits(mask: int, first: int, distances: I64, out: OutI64, count: int) -> int:
    """Appends `first` plus the distance of each set bit. Writing more than is needed spares a branch for each."""
    end = count + popcount(mask)
    while count < end:
        for ahead in range(4):
            out[at(count + ahead)], mask = first + distances[at(lowest_bit(mask))], without_lowest_bit(mask)
        count += 4
    return end


@helper
def _list_busy(masks: int, wanted: int, work: Work) -> int:
    """Lists the masks that are not empty. Doing that as they were made would stall each group on the one before."""
    busy = 0
    for low in range(0, masks, 64):
        filled = 0
        for place in range(0, 64, 8):
            filled |= flagged(work.masks, low + place, -1) << place
        filled = filled if low + 64 <= masks else low_bits(filled, masks - low)
        busy = _list_bits(filled & wanted, low, work.places, work.busy, busy)
    return busy


@helper
def _list_candidates(busy: int, axis: int, stride: int, skipped: int, work: Work, count: int) -> int:
    for lane in range(LANES if busy else 0):
        distance = lane + kept_if(bit_of(lane, skipped), _lane_leap(skipped))
        work.distances[lane], work.distances[LANES + lane] = distance, distance - stride
    forward, backward = _candidate(0, 2 * axis, stride), _candidate(4 * stride, 2 * axis + 1, -stride)
    for index in work.busy[:busy]:
        first = work.group_starts[at(index >> 1)] + (backward if index & 1 else forward)
        count = _list_bits(work.masks[at(index)], first, work.distances, work.candidates, count)
    return count


@helper
def _hashed_run(tape: Tape, run: int, tables: Tables, start: int, stop: int, work: Work, count: int) -> int:
    runs = tape.runs
    for axis in range(4):
        stride = down_of(2 * axis) * runs.columns[at(run)] + right_of(2 * axis)
        # The window of a short word, read backwards, can start before the run does.
        first = max(start, runs.starts[at(run)] - 3 * stride & -2 * LANES)
        last = rounded_up(min(stop, runs.stops[at(run)]), 2 * LANES)
        ways = low_bits(runs.directions[at(run)] >> 2 * axis, 2)
        if first >= last or not ways:
            continue
        skipped = lowest_bit(stride) if tables.skips else _NO_BIT
        first_group = _groups_before(first, skipped)
        groups = _groups_before(last, skipped) - first_group
        for group in range(groups):
            work.group_starts[group] = _group_start(first_group + group, skipped)
        _by_hash(tape.tags, tables, groups, stride, skipped, work)
        wanted = kept_if(ways & 1, _EVEN_BITS) | kept_if(ways >> 1, ~_EVEN_BITS)
        count = _list_candidates(_list_busy(2 * groups, wanted, work), axis, stride, skipped, work, count)
    return count


@helper
def _either_way(tags: U8, middle: int, stride: int, wants: tuple[Lanes, Lanes, Lanes, Lanes]) -> Lanes:
    """The buckets that want the two cells on each side of a word's third, in a direction or in its opposite."""
    first, second, fourth, fifth = wants
    a, b = load(tags, middle - 2 * stride), load(tags, middle - stride)
    c, d = load(tags, middle + stride), load(tags, middle + 2 * stride)
    forward = both(both(shuffled(first, a), shuffled(second, b)), both(shuffled(fourth, c), shuffled(fifth, d)))
    backward = both(both(shuffled(first, d), shuffled(second, c)), both(shuffled(fourth, b), shuffled(fifth, a)))
    return either(forward, backward)


@helper
def _bucketed_run(tape: Tape, run: int, buckets: U8, start: int, stop: int, work: Work, count: int) -> int:
    """One mask serves all eight directions. The few cells in it then try each, one by one."""
    tags, directions = tape.tags, tape.runs.directions[at(run)]
    # A grid of one row has no margin for looking up and down.
    width = kept_if(directions >> 2 > 0, wide(tape.runs.columns[at(run)]))
    # The third cell of a word of two lies outside the run.
    first, last = max(start, tape.runs.starts[at(run)] - width - 1), min(stop, tape.runs.stops[at(run)] + width + 1)
    groups, third = max(0, last - first + LANES - 1) // LANES, load(buckets, 2 * LANES)
    wants = load(buckets, 0), load(buckets, LANES), load(buckets, 3 * LANES), load(buckets, 4 * LANES)
    for group in range(groups):
        middle = first + LANES * group
        straight = either(_either_way(tags, middle, 1, wants), _either_way(tags, middle, width, wants))
        slanting = either(_either_way(tags, middle, width + 1, wants), _either_way(tags, middle, width - 1, wants))
        work.masks[group] = zeros(both(either(straight, slanting), shuffled(third, load(tags, middle)))) ^ _ALL_LANES
    for group in work.busy[: _list_busy(groups, -1, work)]:
        passed = work.masks[at(group)]
        while passed:
            middle, passed = first + LANES * group + lowest_bit(passed), without_lowest_bit(passed)
            for axis in range(4 if middle < last else 0):
                stride = down_of(2 * axis) * width + right_of(2 * axis)
                forward = kept_if(bit_of(directions, 2 * axis), 255)
                backward = kept_if(bit_of(directions, 2 * axis + 1), 255)
                for place in range(REACH + 1):
                    tag = tags[at(middle + (place - 2) * stride)]
                    forward &= buckets[at(LANES * place + tag)]
                    backward &= buckets[at(LANES * (REACH - place) + tag)]
                work.candidates[at(count)] = _candidate(middle - 2 * stride, 2 * axis, stride)
                count += forward != 0
                work.candidates[at(count)] = _candidate(middle + 2 * stride, 2 * axis + 1, -stride)
                count += backward != 0
    return count


@helper
def prefilter(tape: Tape, tables: Tables, start: int, stop: int, work: Work) -> int:
    """Lists the candidates of the windows from `start`, a multiple of 64, up to `stop`. Returns how many."""
    count = 0
    for run in range(owner(tape.runs.edges, start), owner(tape.runs.edges, stop - 1) + 1):
        if len(tables.hashed):
            count = _hashed_run(tape, run, tables, start, stop, work, count)
        else:
            count = _bucketed_run(tape, run, tables.shuffles, start, stop, work, count)
    return count
