"""Where a word goes: a free place if a few guesses find one, or else where it displaces the least."""

from __future__ import annotations

from fastsearch.generator.kernels.canvas import (
    DOWN,
    GREED,
    NOWHERE,
    RIGHT,
    STAMP,
    THROUGH,
    USES,
    WORK_LEFT,
    Board,
    lay,
    length_of,
    lift,
    stride_of,
)
from fastsearch.generator.kernels.chance import below

MOST_GREED = 64
_GUESSES, _CROSSING_GUESSES = 16, 8
# On a large grid the full search looks at a window of starts this wide.
_WINDOW = 32
_WORK_OF_A_TURN = 100
_DISPLACED, _WEIGHT_COST, _NO_LIMIT = -1, 32, 1 << 60


def place_word(board: Board, word: int) -> None:
    """Lay a word, and lift the words that are in its way."""
    place, through = NOWHERE, board.tally[THROUGH]
    board.tally[THROUGH] = NOWHERE
    board.tally[WORK_LEFT] -= _WORK_OF_A_TURN
    if through != NOWHERE or board.tally[GREED] < MOST_GREED // 4:
        place = _guess(board, word, through)
    if place == NOWHERE:
        place = _cheapest(board, word)
        _make_room(board, word, place)
    lay(board, word, place)


def _fits(board: Board, word: int, direction: int) -> bool:
    length = length_of(board, word)
    return bool(
        board.directions[word] >> direction & 1
        and (DOWN[direction] == 0 or length <= board.rows)
        and (RIGHT[direction] == 0 or length <= board.columns)
    )


def _starts(size: int, length: int, step: int) -> tuple[int, int]:
    """The first row or column that a word can start in, and how many there are."""
    return (length - 1 if step < 0 else 0), (size - length + 1 if step else size)


def _rarest_direction(board: Board, word: int) -> int:
    rarest, least = 0, _NO_LIMIT
    for direction in range(8):
        if _fits(board, word, direction):
            uses = (board.tally[USES + direction] << 16) + below(board.random, 1 << 16)
            if uses < least:
                rarest, least = direction, uses
    return rarest


def _guess(board: Board, word: int, through: int) -> int:
    length, direction = length_of(board, word), _rarest_direction(board, word)
    top_row, rows = _starts(board.rows, length, DOWN[direction])
    left_column, columns = _starts(board.columns, length, RIGHT[direction])
    # Half of the words first try to cross another, which chance alone would seldom do.
    aimed = _CROSSING_GUESSES if through != NOWHERE or below(board.random, 2) else 0
    for guess in range(aimed + _GUESSES + min(len(board.letters) >> 6, _WINDOW * _WINDOW)):
        row, column = top_row + below(board.random, rows), left_column + below(board.random, columns)
        if guess < aimed:
            cell, index = (through, below(board.random, length))
            if through == NOWHERE:
                cell, index = _crossing(board, word)
            row = cell // board.columns - index * DOWN[direction]
            column = cell % board.columns - index * RIGHT[direction]
            if cell == NOWHERE or not (0 <= row - top_row < rows and 0 <= column - left_column < columns):
                continue
        place = (row * board.columns + column) * 8 + direction
        if _conflicts(board, word, place, 0)[0] == 0:
            return place
    return NOWHERE


def _crossing(board: Board, word: int) -> tuple[int, int]:
    """A random cell of another word, and where this word has the same letter; or NOWHERE."""
    first, length = board.first_node[word], length_of(board, word)
    node = 1 + below(board.random, board.first_node[board.words] - 1)
    other, turn = board.word_of[node], below(board.random, length)
    place = board.place[other]
    if place >= 0:
        for count in range(length):
            index = (turn + count) % length
            if board.letter_of[first + index] == board.letter_of[node]:
                return (place >> 3) + (node - board.first_node[other]) * stride_of(board, place & 7), index
    return NOWHERE, 0


def _conflicts(board: Board, word: int, place: int, limit: int) -> tuple[int, int]:
    """The weight of the words that a place displaces, counted only until past `limit`, and its crossings.

    A word is displaced by a different letter, and when either of the two would lie inside the other.
    """
    board.tally[STAMP] = stamp = board.tally[STAMP] + 1 & 0x7FFFFFFF
    cell, stride, length = place >> 3, stride_of(board, place & 7), length_of(board, word)
    weight = crossings = 0
    steps = 3
    for node in range(board.first_node[word], board.first_node[word + 1]):
        met = board.top[cell]
        clashes = board.letters[cell] != board.letter_of[node]
        if met and not clashes:
            crossings += 1
        while met:
            other = board.word_of[met] + 0
            if board.stamp[other] != stamp:
                board.stamp[other], board.shared[other] = stamp, 0
            if board.shared[other] != _DISPLACED:
                board.shared[other] += 1
                if clashes or board.shared[other] == min(length, length_of(board, other)):
                    board.shared[other] = _DISPLACED
                    weight += board.weight[other]
            met = board.under[met]
            steps += 1
        steps += 1
        if weight > limit:
            break
        cell += stride
    board.tally[WORK_LEFT] -= steps
    return weight, crossings


def _cheapest(board: Board, word: int) -> int:
    """Displacing costs most. Crossings earn by the board's greed, and a common direction costs a little."""
    length, greed, last = length_of(board, word), board.tally[GREED], ~board.place[word]
    best, lowest = NOWHERE, _NO_LIMIT
    for direction in range(8):
        if not _fits(board, word, direction):
            continue
        top_row, rows = _starts(board.rows, length, DOWN[direction])
        left_column, columns = _starts(board.columns, length, RIGHT[direction])
        top_row += below(board.random, max(0, rows - _WINDOW) + 1)
        left_column += below(board.random, max(0, columns - _WINDOW) + 1)
        bias = 2 * board.tally[USES + direction]
        for row in range(top_row, top_row + min(rows, _WINDOW)):
            for column in range(left_column, left_column + min(columns, _WINDOW)):
                place = (row * board.columns + column) * 8 + direction
                limit = ((lowest >> 10) + greed * length - bias) // _WEIGHT_COST
                weight, crossings = _conflicts(board, word, place, limit)
                if weight <= limit:
                    # Going straight back to where it was lifted from would make a loop.
                    weight += board.weight[word] if place == last else 0
                    cost = weight * _WEIGHT_COST - greed * crossings + bias
                    cost = (cost << 10) + below(board.random, 4 << 10)
                    if cost < lowest:
                        best, lowest = place, cost
    return best


def _make_room(board: Board, word: int, place: int) -> None:
    if _conflicts(board, word, place, _NO_LIMIT)[0] == 0:
        return
    # A word that is hard to place grows heavy, so that in time the others make way for it.
    board.weight[word] += 1
    board.tally[GREED] = min(MOST_GREED, board.tally[GREED] + 1)
    for index in range(length_of(board, word)):
        met = board.top[(place >> 3) + index * stride_of(board, place & 7)]
        while met:
            other, met = board.word_of[met] + 0, board.under[met]
            if board.shared[other] == _DISPLACED:
                lift(board, other)
