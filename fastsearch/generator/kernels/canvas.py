"""A grid in the making, on which words can be laid and from which they can be lifted in any order."""

from __future__ import annotations

from typing import NamedTuple

from fastsearch.puzzle.geometry import STEPS
from fastsearch.support.arrays import OutI32, OutI64

DOWN = tuple(down for down, _ in STEPS)
RIGHT = tuple(right for _, right in STEPS)

# The places in `Board.tally`. GREED is how much crossings are worth, THROUGH is a cell that the next word
# should cover, and the last eight count the words that lie in each direction.
WORK_LEFT, COVERED, QUEUE_START, WAITING, STAMP, GREED, THROUGH, USES = range(8)
TALLY_SIZE = USES + 8
NOWHERE = -1
# The arrays of a board that have an item for each word.
WORD_ARRAYS = 7


class Board(NamedTuple):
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


def length_of(board: Board, word: int) -> int:
    length: int = board.first_node[word + 1] - board.first_node[word]
    return length


def stride_of(board: Board, direction: int) -> int:
    return DOWN[direction] * board.columns + RIGHT[direction]


def enqueue(board: Board, word: int) -> None:
    board.queue[(board.tally[QUEUE_START] + board.tally[WAITING]) % board.words] = word
    board.tally[WAITING] += 1


def dequeue(board: Board) -> int:
    word: int = board.queue[board.tally[QUEUE_START]] + 0
    board.tally[QUEUE_START] = (board.tally[QUEUE_START] + 1) % board.words
    board.tally[WAITING] -= 1
    return word


def lay(board: Board, word: int, place: int) -> None:
    cell, stride = place >> 3, stride_of(board, place & 7)
    for node in range(board.first_node[word], board.first_node[word + 1]):
        if not board.top[cell]:
            board.tally[COVERED] += 1
        board.under[node] = board.top[cell]
        board.top[cell] = node
        board.letters[cell] = board.letter_of[node]
        cell += stride
    board.place[word] = place
    board.tally[USES + (place & 7)] += 1


def lift(board: Board, word: int) -> None:
    """Take a word off the grid and put it back in the queue."""
    place = board.place[word]
    cell, stride = place >> 3, stride_of(board, place & 7)
    for node in range(board.first_node[word], board.first_node[word + 1]):
        above = board.top[cell]
        if above == node:
            board.top[cell] = board.under[node]
        else:
            while board.under[above] != node:
                above = board.under[above]
            board.under[above] = board.under[node]
        if not board.top[cell]:
            board.letters[cell] = 0
            board.tally[COVERED] -= 1
        cell += stride
    board.place[word] = ~place
    board.tally[USES + (place & 7)] -= 1
    enqueue(board, word)


def within_a_word(board: Board, one: int, other: int) -> bool:
    """Whether one word covers both cells, and so the whole line between them."""
    node = board.top[one]
    while node:
        partner = board.top[other]
        while partner:
            if board.word_of[partner] == board.word_of[node]:
                return True
            partner = board.under[partner]
        node = board.under[node]
    return False
