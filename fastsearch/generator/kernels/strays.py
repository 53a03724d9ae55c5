"""Finds strays: readings of a listed or banned word that do not lie inside one laid word.

A grid with every word laid, none inside another, and no stray is sound. The words are held, with their
reverses, in tries kept as hash tables, so the alphabet may be of any size. An entry holds a node, a letter
and, in its lowest bit, whether a word ends there; the entry's slot numbers the next node.
"""

from __future__ import annotations

from typing import NamedTuple

from fastsearch.generator.kernels.canvas import DOWN, RIGHT, WORK_LEFT, Canvas, within_a_word
from fastsearch.kernels import helper, kernel
from fastsearch.support.arrays import I32, I64, OutI64

# For each first letter, a mask of the second letters that some word has: most cells fail this at once.
OPENERS = 32


class Targets(NamedTuple):
    listed: OutI64
    # Never written, but of one type with `listed`, so that one loop serves both.
    banned: OutI64
    openers: OutI64
    longest: int
    ignores_filler: bool


def trie_size(letters: int) -> int:
    return 4 << letters.bit_length()


@helper
def _slot(trie: I64, node: int, letter: int) -> tuple[int, int]:
    """Where the step is or would go, and its entry. A letter's lowest bit is only how it is written."""
    key, mask = node << 17 | letter >> 1, len(trie) - 1
    slot = node * 0x2545F491 + (letter >> 1) * 0x61C88647 >> 13 & mask
    while trie[slot] and trie[slot] >> 1 != key:
        slot = slot + 1 & mask
    return slot, key << 1


@helper
def enter_word(trie: OutI64, openers: OutI64, letters: I32) -> None:
    for backwards in range(2):
        first, step, node = (len(letters) - 1) * backwards, 1 - 2 * backwards, 0
        seconds = 1 << (letters[first + step] >> 1 & 31) if len(letters) > 1 else -1
        openers[letters[first] >> 1 & 31] |= seconds
        for index in range(len(letters)):
            slot, entry = _slot(trie, node, letters[first + step * index])
            trie[slot] |= entry
            node = slot + 1
        trie[node - 1] |= 1


@kernel
def enter_words(letters: I32, offsets: I64, trie: OutI64, openers: OutI64) -> None:
    for word in range(len(offsets) - 1):
        enter_word(trie, openers, letters[offsets[word] : offsets[word + 1]])


@helper
def _room(canvas: Canvas, row: int, column: int, direction: int) -> int:
    """The cells from here to the edge."""
    rows = canvas.rows - row if DOWN[direction] > 0 else row + 1
    columns = canvas.columns - column if RIGHT[direction] > 0 else column + 1
    return columns if DOWN[direction] == 0 else rows if RIGHT[direction] == 0 else min(rows, columns)


@helper
def _walk(canvas: Canvas, trie: I64, ignores_filler: bool, start: int, stride: int, shortest: int, room: int) -> int:
    node, cell = 0, start
    for length in range(1, room + 1):
        slot = _slot(trie, node, canvas.letters[cell])[0]
        if not trie[slot] or (ignores_filler and not canvas.top[cell]):
            break
        if trie[slot] & 1 and length >= shortest and not within_a_word(canvas, start, cell):
            return length
        node, cell = slot + 1, cell + stride
    return 0


@helper
def stray_from(canvas: Canvas, targets: Targets, row: int, column: int, direction: int, shortest: int) -> int:
    """The length of a stray that starts here and has at least `shortest` cells, or 0."""
    start, stride = row * canvas.columns + column, DOWN[direction] * canvas.columns + RIGHT[direction]
    room = _room(canvas, row, column, direction)
    canvas.tally[WORK_LEFT] -= 1
    second = canvas.letters[start + stride * (room > 1)]
    if not targets.openers[canvas.letters[start] >> 1 & 31] >> (second >> 1 & 31) & 1:
        return 0
    for which in range(2 if len(targets.banned) else 1):
        canvas.tally[WORK_LEFT] -= 6
        trie = targets.banned if which else targets.listed
        length = _walk(canvas, trie, targets.ignores_filler, start, stride, shortest, room)
        if length:
            return length
    return 0


@helper
def stray_through(canvas: Canvas, targets: Targets, cell: int) -> bool:
    row, column = cell // canvas.columns, cell % canvas.columns
    for direction in range(0, 8, 2):
        for back in range(min(targets.longest, _room(canvas, row, column, direction ^ 1))):
            start_row, start_column = row - back * DOWN[direction], column - back * RIGHT[direction]
            if stray_from(canvas, targets, start_row, start_column, direction, back + 1):
                return True
    return False
