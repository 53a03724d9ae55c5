"""A grid in the making, on which words can be laid and from which they can be lifted in any order."""

from __future__ import annotations

from typing import NamedTuple

from fastsearch.kernels import helper
from fastsearch.kernels.bits import wide
from fastsearch.puzzle.geometry import STEPS
from fastsearch.support.arrays import OutI32, OutI64

DOWN = tuple(down for down, _ in STEPS)
RIGHT = tuple(right for _, right in STEPS)

# The places in `Canvas.tally`. COVERED counts holes too, GREED is how much crossings are worth, THROUGH is a cell
# that the next word should cover, and the last eight count the words that lie in each direction.
WORK_LEFT, COVERED, QUEUE_START, WAITING, STAMP, GREED, THROUGH, USES = range(8)
TALLY_SIZE = USES + 8
NOWHERE = -1
# In place of a letter, where a shaped grid has no cell.
HOLE = 1
# The arrays of a canvas that have an item for each word.
WORD_ARRAYS = 7


class Canvas(NamedTuple):
    """A node is one letter of one word, numbered from 1. A place is eight times a cell, plus a direction."""

    rows: int
    columns: int
    words: int
    random: OutI64
    tally: OutI64
    # For each cell: its letter, and the top of its stack of nodes; 0 for none.
    letters: OutI32
    top: OutI32
    # For each node.
    letter_of: OutI32
    word_of: OutI32
    under: OutI32
    # For each word. A lifted word keeps its last place, as a complement.
    first_node: OutI32
    directions: OutI32
    place: OutI32
    weight: OutI32
    stamp: OutI32
    shared: OutI32
    # A ring of the words that wait to be laid.
    queue: OutI32


@helper
def length_of(canvas: Canvas, word: int) -> int:
    length: int = canvas.first_node[word + 1] - canvas.first_node[word]
    return length


@helper
def stride_of(canvas: Canvas, direction: int) -> int:
    return DOWN[direction] * canvas.columns + RIGHT[direction]


@helper
def enqueue(canvas: Canvas, word: int) -> None:
    canvas.queue[(canvas.tally[QUEUE_START] + canvas.tally[WAITING]) % canvas.words] = word
    canvas.tally[WAITING] += 1


@helper
def dequeue(canvas: Canvas) -> int:
    word = wide(canvas.queue[canvas.tally[QUEUE_START]])
    canvas.tally[QUEUE_START] = (canvas.tally[QUEUE_START] + 1) % canvas.words
    canvas.tally[WAITING] -= 1
    return word


@helper
def lay(canvas: Canvas, word: int, place: int) -> None:
    cell, stride = place >> 3, stride_of(canvas, place & 7)
    for node in range(canvas.first_node[word], canvas.first_node[word + 1]):
        if not canvas.top[cell]:
            canvas.tally[COVERED] += 1
        canvas.under[node] = canvas.top[cell]
        canvas.top[cell] = node
        canvas.letters[cell] = canvas.letter_of[node]
        cell += stride
    canvas.place[word] = place
    canvas.tally[USES + (place & 7)] += 1


@helper
def lift(canvas: Canvas, word: int) -> None:
    """Take a word off the grid and put it back in the queue."""
    place = canvas.place[word]
    cell, stride = place >> 3, stride_of(canvas, place & 7)
    for node in range(canvas.first_node[word], canvas.first_node[word + 1]):
        above = canvas.top[cell]
        if above == node:
            canvas.top[cell] = canvas.under[node]
        else:
            while canvas.under[above] != node:
                above = canvas.under[above]
            canvas.under[above] = canvas.under[node]
        if not canvas.top[cell]:
            canvas.letters[cell] = 0
            canvas.tally[COVERED] -= 1
        cell += stride
    canvas.place[word] = ~place
    canvas.tally[USES + (place & 7)] -= 1
    enqueue(canvas, word)


@helper
def within_a_word(canvas: Canvas, one: int, other: int) -> bool:
    """Whether one word covers both cells, and so the whole line between them."""
    node = canvas.top[one]
    while node:
        partner = canvas.top[other]
        while partner:
            if canvas.word_of[partner] == canvas.word_of[node]:
                return True
            partner = canvas.under[partner]
        node = canvas.under[node]
    return False
