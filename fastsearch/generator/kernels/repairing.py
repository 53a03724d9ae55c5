"""One attempt to make a finished grid sound again with few changes: the generator's steps, from a full grid."""

from __future__ import annotations

from typing import NamedTuple

from fastsearch.generator.kernels.arguments import Bans, Built, Orders, Scratch, Source
from fastsearch.generator.kernels.arranging import lift_bonus_from_message
from fastsearch.generator.kernels.building import canvas_of, clear, take_words
from fastsearch.generator.kernels.canvas import (
    COVERED,
    DOWN,
    HOLE,
    NOWHERE,
    RIGHT,
    WAITING,
    WORK_LEFT,
    Canvas,
    dequeue,
    enqueue,
    lay,
    length_of,
    stride_of,
)
from fastsearch.generator.kernels.chance import below
from fastsearch.generator.kernels.filling import Filler, fill, lift_any, mend
from fastsearch.generator.kernels.placing import NO_LIMIT, conflicts, fits, make_room, starts
from fastsearch.generator.kernels.strays import Targets
from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import wide
from fastsearch.support.arrays import I32

FAILED, NO_PLACE = -1, -2
# What a changed cell costs. Chance adds less than this to each place, and so only breaks ties.
_CHANGE = 16
# A word that was lifted to make way should not go straight back.
_RETURN = 8 * _CHANGE
_WORK_OF_A_TURN = 300


class Damaged(NamedTuple):
    """`letters` has 0 where a cell must change. Each word has a place to keep and one to prefer, or NOWHERE."""

    letters: I32
    kept: I32
    preferred: I32


@kernel
def repair(source: Source, bans: Bans, orders: Orders, scratch: Scratch, damaged: Damaged, built: Built) -> int:
    """How many cells it changed; or FAILED; or NO_PLACE less the number of a word that fits nowhere."""
    canvas = canvas_of(orders, scratch, 0, len(orders.picks), built.grids)
    for cell in range(len(canvas.letters)):
        canvas.letters[cell] = damaged.letters[cell]
    for letter in range(len(scratch.openers)):
        scratch.openers[letter] = bans.openers[letter]
    clear(canvas, scratch.trie, orders.budget)
    longest = take_words(canvas, scratch, source, orders.picks, orders.directions)
    targets = Targets(scratch.trie, bans.firm, scratch.openers, max(longest, bans.longest), False)
    filler = Filler(source.message, source.alphabet, built.strays[:0], built.strays)
    for _ in range(canvas.tally[WAITING]):
        word = dequeue(canvas)
        if damaged.kept[word] == NOWHERE:
            canvas.place[word] = ~(8 * len(canvas.letters))
            enqueue(canvas, word)
        else:
            lay(canvas, word, wide(damaged.kept[word]))
    while canvas.tally[WORK_LEFT] > 0:
        _restore(canvas, damaged.letters)
        if canvas.tally[WAITING]:
            word = dequeue(canvas)
            place = _nearest(canvas, source.message, word, wide(damaged.preferred[word]))
            if place == NOWHERE:
                return NO_PLACE - word
            make_room(canvas, word, place)
            lay(canvas, word, place)
        elif len(canvas.letters) - canvas.tally[COVERED] < len(source.message):
            lift_any(canvas)
        elif not lift_bonus_from_message(canvas, source, orders.picks) and mend(
            canvas, targets, filler, fill(canvas, filler), False
        ):
            changes = 0
            for cell in range(len(canvas.letters)):
                changes += _differ(canvas.letters[cell], damaged.letters[cell])
            return changes
    return FAILED


@helper
def _differ(letter: int, other: int) -> int:
    """A letter's lowest bit is only how it is written."""
    return wide(letter >> 1 != other >> 1)


@helper
def _restore(canvas: Canvas, letters: I32) -> None:
    """Each cell that no word covers gets its first letter back."""
    for cell in range(len(letters)):
        if not canvas.top[cell]:
            canvas.letters[cell] = letters[cell]
    canvas.tally[WORK_LEFT] -= len(letters) + _WORK_OF_A_TURN


@helper
def _nearest(canvas: Canvas, message: I32, word: int, preferred: int) -> int:
    """The place where a word costs least: in cells changed, in words displaced, and in letters of the message."""
    length, last, best, lowest = length_of(canvas, word), ~canvas.place[word], NOWHERE, NO_LIMIT
    # While other words wait, their cells are among the leftover letters, and the message cannot be judged.
    guards_message = len(message) > 0 and not (canvas.tally[WAITING] and _message_faults(canvas, message, 0, 1, 0))
    for direction in range(8):
        if not fits(canvas, word, direction):
            continue
        top_row, rows = starts(canvas.rows, length, DOWN[direction])
        left_column, columns = starts(canvas.columns, length, RIGHT[direction])
        stride = stride_of(canvas, direction)
        canvas.tally[WORK_LEFT] -= 2 * rows * columns
        for row in range(top_row, top_row + rows):
            for start in range(row * canvas.columns + left_column, row * canvas.columns + left_column + columns):
                place, cost = 8 * start + direction, _rewriting(canvas, word, start, stride, lowest)
                if cost >= lowest:
                    continue
                weight = conflicts(canvas, word, place, (lowest - cost) // _CHANGE)[0]
                if weight >= NO_LIMIT // _CHANGE:
                    continue
                cost += weight * _CHANGE + (_RETURN if place == last else 0)
                cost += 0 if place == preferred else 1 + below(canvas.random, _CHANGE - 1)
                if guards_message and cost < lowest:
                    cost += _CHANGE * _message_faults(canvas, message, start, stride, length)
                if cost < lowest:
                    best, lowest = place, cost
    return best


@helper
def _rewriting(canvas: Canvas, word: int, cell: int, stride: int, limit: int) -> int:
    """What the cells cost that a word would change, counted only as far as `limit`."""
    cost = 0
    for node in range(canvas.first_node[word], canvas.first_node[word + 1]):
        letter = canvas.letters[cell]
        if letter == HOLE or cost >= limit:
            return NO_LIMIT
        cost += _CHANGE * _differ(letter, canvas.letter_of[node]) if letter else 0
        cell += stride
    return cost


@helper
def _message_faults(canvas: Canvas, message: I32, start: int, stride: int, length: int) -> int:
    """How many letters of the message would have to be written again, if a word lay on this line."""
    written = faults = 0
    gap = max(1, abs(stride))
    first = min(start, start + (length - 1) * stride)
    for cell in range(len(canvas.letters)):
        if written == len(message):
            break
        is_on_line = 0 <= cell - first < length * gap and (cell - first) % gap == 0
        if not (is_on_line or canvas.top[cell] or canvas.letters[cell] == HOLE):
            faults += _differ(canvas.letters[cell], message[written])
            written += 1
    return faults + len(message) - written
