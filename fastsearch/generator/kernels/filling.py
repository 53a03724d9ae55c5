"""Fills the cells that no word covers, and mends the strays that this makes."""

from __future__ import annotations

from typing import NamedTuple

from fastsearch.generator.kernels.canvas import (
    GREED,
    HOLE,
    THROUGH,
    WAITING,
    WORK_LEFT,
    Canvas,
    lift,
    stride_of,
)
from fastsearch.generator.kernels.chance import below
from fastsearch.generator.kernels.strays import Targets, stray_from, stray_through
from fastsearch.kernels import helper
from fastsearch.kernels.bits import wide
from fastsearch.support.arrays import I32, U8, OutI32

# A script's letters fill a table of this size, each as often as it is used.
SCRIPT_TABLE = 512
# Each unusual letter of a puzzle's words, up to four, gets one filler cell in this many.
_UNUSUAL_ODDS = 24
_MENDING_TRIES = 12
# A letter is unusual if its script's table lacks it or seldom gives it. Punctuation, for one, is never filler.
USUAL, UNUSUAL, NEVER_FILLER = range(3)


class Alphabet(NamedTuple):
    # For each letter: where its script's table starts, and which of the three kinds it is.
    script_of: I32
    roles: U8
    script_tables: I32


class Filler(NamedTuple):
    message: I32
    alphabet: Alphabet
    # The unusual letters of this puzzle's words.
    unusual: OutI32
    # Takes the letters of the last stray that could not be mended, and a 0, to explain a failure.
    stray: OutI32


@helper
def _filler_letter(canvas: Canvas, filler: Filler) -> int:
    """Half come from the words themselves, and half from their script."""
    letter: int = canvas.letter_of[1 + below(canvas.random, canvas.first_node[canvas.words] - 1)]
    alphabet = filler.alphabet
    lot = below(canvas.random, 2 * _UNUSUAL_ODDS)
    if lot < 2 * min(len(filler.unusual), 4):
        letter = filler.unusual[below(canvas.random, len(filler.unusual))]
    elif lot & 1 or alphabet.roles[letter] == NEVER_FILLER:
        letter = alphabet.script_tables[alphabet.script_of[letter] + below(canvas.random, SCRIPT_TABLE)]
    return letter


@helper
def fill(canvas: Canvas, filler: Filler) -> int:
    """Write the message, and filler where there is none yet. Returns the cell after the message's last."""
    written = message_end = 0
    for cell in range(canvas.rows * canvas.columns):
        if written < len(filler.message) and not canvas.top[cell] and canvas.letters[cell] != HOLE:
            canvas.letters[cell] = filler.message[written]
            written, message_end = written + 1, cell + 1
        elif not canvas.letters[cell]:
            canvas.letters[cell] = _filler_letter(canvas, filler)
    canvas.tally[WORK_LEFT] -= 2 * canvas.rows * canvas.columns
    return message_end


@helper
def mend(canvas: Canvas, targets: Targets, filler: Filler, message_end: int, forgives: bool) -> bool:
    """One pass over the grid. A letter goes in only if it makes no stray, so True means that none is left.

    If it `forgives`, a stray that no other filler can mend is left as it is.
    """
    sound = True
    for direction in range(0, 8, 2):
        for row in range(canvas.rows):
            for column in range(canvas.columns):
                while True:
                    length = stray_from(canvas, targets, row, column, direction, 1)
                    if not length:
                        break
                    place = (row * canvas.columns + column) * 8 + direction
                    if not _refill(canvas, targets, filler, message_end, place, length):
                        if not forgives:
                            _break_up(canvas, filler, message_end, place, length)
                            sound = False
                        break
            if canvas.tally[WORK_LEFT] <= 0 and not sound:
                return False
    return sound


@helper
def _refill(canvas: Canvas, targets: Targets, filler: Filler, message_end: int, place: int, length: int) -> bool:
    """Try other letters in a stray's filler cells. If none will do, the stray is left as it was."""
    turn, alphabet = below(canvas.random, length), filler.alphabet
    for count in range(length):
        cell = (place >> 3) + (turn + count) % length * stride_of(canvas, place & 7)
        if cell >= message_end and not canvas.top[cell] and canvas.tally[WORK_LEFT] > 0:
            before = canvas.letters[cell]
            table = alphabet.script_tables[alphabet.script_of[before] :]
            for tries in range(_MENDING_TRIES + SCRIPT_TABLE):
                # After some draws, every letter of the script in turn, the rarest and so the safest first.
                rank = SCRIPT_TABLE + _MENDING_TRIES - 1 - tries
                letter = _filler_letter(canvas, filler) if tries < _MENDING_TRIES else table[rank]
                if letter != canvas.letters[cell]:
                    canvas.letters[cell] = letter
                    if not stray_through(canvas, targets, cell):
                        return True
            canvas.letters[cell] = before
    return False


@helper
def _break_up(canvas: Canvas, filler: Filler, message_end: int, place: int, length: int) -> None:
    """Empty one of a stray's cells, lifting its word if it has one. In the message, a word must cut it."""
    for index in range(length):
        filler.stray[index] = canvas.letters[(place >> 3) + index * stride_of(canvas, place & 7)]
    filler.stray[length] = 0
    cell = (place >> 3) + below(canvas.random, length) * stride_of(canvas, place & 7)
    if canvas.top[cell]:
        lift(canvas, wide(canvas.word_of[canvas.top[cell]]))
        canvas.tally[GREED] = max(0, canvas.tally[GREED] - 1)
    elif cell >= message_end:
        canvas.letters[cell] = 0
    elif not canvas.tally[WAITING]:
        lift_any(canvas)
        canvas.tally[THROUGH] = cell


@helper
def lift_any(canvas: Canvas) -> None:
    word = wide(canvas.word_of[1 + below(canvas.random, canvas.first_node[canvas.words] - 1)])
    if canvas.place[word] >= 0:
        lift(canvas, word)
