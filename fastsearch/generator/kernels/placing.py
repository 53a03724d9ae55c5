"""Where a word goes: a free place if a few guesses find one, or else where it displaces the least."""

from __future__ import annotations

from fastsearch.generator.kernels.canvas import (
    DOWN,
    GREED,
    HOLE,
    NOWHERE,
    RIGHT,
    STAMP,
    THROUGH,
    USES,
    WORK_LEFT,
    Canvas,
    enqueue,
    lay,
    length_of,
    lift,
    stride_of,
)
from fastsearch.generator.kernels.chance import below
from fastsearch.kernels import helper
from fastsearch.kernels.bits import wide

MOST_GREED = 64
_GUESSES, _CROSSING_GUESSES = 16, 8
# On a large grid the full search looks at a window of starts this wide.
_WINDOW = 32
_WORK_OF_A_TURN = 100
_DISPLACED, _WEIGHT_COST, NO_LIMIT = -1, 32, 1 << 60


@helper
def place_word(canvas: Canvas, word: int) -> None:
    """Lay a word, and lift the words that are in its way."""
    place, through = NOWHERE, canvas.tally[THROUGH]
    canvas.tally[THROUGH] = NOWHERE
    canvas.tally[WORK_LEFT] -= _WORK_OF_A_TURN
    if through != NOWHERE or canvas.tally[GREED] < MOST_GREED // 4:
        place = _guess(canvas, word, through)
    if place == NOWHERE:
        place = _cheapest(canvas, word)
        if place == NOWHERE:
            # Every start in the window met a hole.
            enqueue(canvas, word)
            return
        make_room(canvas, word, place)
    lay(canvas, word, place)


@helper
def fits(canvas: Canvas, word: int, direction: int) -> bool:
    length = length_of(canvas, word)
    return bool(
        canvas.directions[word] >> direction & 1
        and (DOWN[direction] == 0 or length <= canvas.rows)
        and (RIGHT[direction] == 0 or length <= canvas.columns)
    )


@helper
def starts(size: int, length: int, step: int) -> tuple[int, int]:
    """The first row or column that a word can start in, and how many there are."""
    return (length - 1 if step < 0 else 0), (size - length + 1 if step else size)


@helper
def _rarest_direction(canvas: Canvas, word: int) -> int:
    rarest, least = 0, NO_LIMIT
    for direction in range(8):
        if fits(canvas, word, direction):
            uses = (canvas.tally[USES + direction] << 16) + below(canvas.random, 1 << 16)
            if uses < least:
                rarest, least = direction, uses
    return rarest


@helper
def _guess(canvas: Canvas, word: int, through: int) -> int:
    length, direction = length_of(canvas, word), _rarest_direction(canvas, word)
    top_row, rows = starts(canvas.rows, length, DOWN[direction])
    left_column, columns = starts(canvas.columns, length, RIGHT[direction])
    # Half of the words first try to cross another, which chance alone would seldom do.
    aimed = _CROSSING_GUESSES if through != NOWHERE or below(canvas.random, 2) else 0
    for guess in range(aimed + _GUESSES + min(len(canvas.letters) >> 6, _WINDOW * _WINDOW)):
        row, column = top_row + below(canvas.random, rows), left_column + below(canvas.random, columns)
        if guess < aimed:
            cell, index = (through, below(canvas.random, length))
            if through == NOWHERE:
                cell, index = _crossing(canvas, word)
            row = cell // canvas.columns - index * DOWN[direction]
            column = cell % canvas.columns - index * RIGHT[direction]
            if cell == NOWHERE or not (0 <= row - top_row < rows and 0 <= column - left_column < columns):
                continue
        place = (row * canvas.columns + column) * 8 + direction
        if conflicts(canvas, word, place, 0)[0] == 0:
            return place
    return NOWHERE


@helper
def _crossing(canvas: Canvas, word: int) -> tuple[int, int]:
    """A random cell of another word, and where this word has the same letter; or NOWHERE."""
    first, length = canvas.first_node[word], length_of(canvas, word)
    node = 1 + below(canvas.random, canvas.first_node[canvas.words] - 1)
    other, turn = canvas.word_of[node], below(canvas.random, length)
    place = canvas.place[other]
    if place >= 0:
        for count in range(length):
            index = (turn + count) % length
            if canvas.letter_of[first + index] == canvas.letter_of[node]:
                return (place >> 3) + (node - canvas.first_node[other]) * stride_of(canvas, place & 7), index
    return NOWHERE, 0


@helper
def conflicts(canvas: Canvas, word: int, place: int, limit: int) -> tuple[int, int]:
    """The weight of the words that a place displaces, counted only until past `limit`, and its crossings.

    A word is displaced by a different letter, and when either of the two would lie inside the other.
    """
    canvas.tally[STAMP] = stamp = canvas.tally[STAMP] + 1 & 0x7FFFFFFF
    cell, stride, length = place >> 3, stride_of(canvas, place & 7), length_of(canvas, word)
    weight = crossings = 0
    steps = 3
    for node in range(canvas.first_node[word], canvas.first_node[word + 1]):
        if canvas.letters[cell] == HOLE:
            weight = NO_LIMIT
            break
        met = canvas.top[cell]
        clashes = canvas.letters[cell] != canvas.letter_of[node]
        if met and not clashes:
            crossings += 1
        while met:
            other = wide(canvas.word_of[met])
            if canvas.stamp[other] != stamp:
                canvas.stamp[other], canvas.shared[other] = stamp, 0
            if canvas.shared[other] != _DISPLACED:
                canvas.shared[other] += 1
                if clashes or canvas.shared[other] == min(length, length_of(canvas, other)):
                    canvas.shared[other] = _DISPLACED
                    weight += canvas.weight[other]
            met = canvas.under[met]
            steps += 1
        steps += 1
        if weight > limit:
            break
        cell += stride
    canvas.tally[WORK_LEFT] -= steps
    return weight, crossings


@helper
def _cheapest(canvas: Canvas, word: int) -> int:
    """Displacing costs most. Crossings earn by the canvas's greed, and a common direction costs a little."""
    length, greed, last = length_of(canvas, word), canvas.tally[GREED], ~canvas.place[word]
    best, lowest = NOWHERE, NO_LIMIT
    for direction in range(8):
        if not fits(canvas, word, direction):
            continue
        top_row, rows = starts(canvas.rows, length, DOWN[direction])
        left_column, columns = starts(canvas.columns, length, RIGHT[direction])
        top_row += below(canvas.random, max(0, rows - _WINDOW) + 1)
        left_column += below(canvas.random, max(0, columns - _WINDOW) + 1)
        bias = 2 * canvas.tally[USES + direction]
        for row in range(top_row, top_row + min(rows, _WINDOW)):
            for column in range(left_column, left_column + min(columns, _WINDOW)):
                place = (row * canvas.columns + column) * 8 + direction
                limit = ((lowest >> 10) + greed * length - bias) // _WEIGHT_COST
                weight, crossings = conflicts(canvas, word, place, limit)
                if weight <= limit:
                    # Going straight back to where it was lifted from would make a loop.
                    weight += canvas.weight[word] if place == last else 0
                    cost = weight * _WEIGHT_COST - greed * crossings + bias
                    cost = (cost << 10) + below(canvas.random, 4 << 10)
                    if cost < lowest:
                        best, lowest = place, cost
    return best


@helper
def make_room(canvas: Canvas, word: int, place: int) -> None:
    if conflicts(canvas, word, place, NO_LIMIT)[0] == 0:
        return
    # A word that is hard to place grows heavy, so that in time the others make way for it.
    canvas.weight[word] += 1
    canvas.tally[GREED] = min(MOST_GREED, canvas.tally[GREED] + 1)
    for index in range(length_of(canvas, word)):
        met = canvas.top[(place >> 3) + index * stride_of(canvas, place & 7)]
        while met:
            other, met = wide(canvas.word_of[met]), canvas.under[met]
            if canvas.shared[other] == _DISPLACED:
                lift(canvas, other)
