"""Fills the cells that no word covers, and mends the strays that this makes."""

from __future__ import annotations

from typing import NamedTuple

from fastsearch.generator.kernels.canvas import (
    GREED,
    THROUGH,
    WAITING,
    WORK_LEFT,
    Board,
    lift,
    stride_of,
)
from fastsearch.generator.kernels.chance import below
from fastsearch.generator.kernels.strays import Targets, stray_from, stray_through
from fastsearch.support.arrays import I32, OutI32

# A script's letters fill a table of this size, each as often as it is used.
SCRIPT_TABLE = 512
# Each unusual letter of a puzzle's words, up to four, gets one filler cell in this many.
_UNUSUAL_ODDS = 24
_MENDING_TRIES = 12


class Filler(NamedTuple):
    message: I32
    # For each letter, where its script's table starts.
    script_of: I32
    script_tables: I32
    # The letters of this puzzle's words that their script's table lacks or seldom gives.
    unusual: OutI32
    # Takes the letters of the last stray that could not be mended, and a 0, to explain a failure.
    stray: OutI32


def _filler_letter(board: Board, filler: Filler) -> int:
    """Half come from the words themselves, and half from their script."""
    letter: int = board.letter_of[1 + below(board.random, board.first_node[board.words] - 1)]
    lot = below(board.random, 2 * _UNUSUAL_ODDS)
    if lot < 2 * min(len(filler.unusual), 4):
        letter = filler.unusual[below(board.random, len(filler.unusual))]
    elif lot & 1:
        letter = filler.script_tables[filler.script_of[letter] + below(board.random, SCRIPT_TABLE)]
    return letter


def fill(board: Board, filler: Filler) -> int:
    """Write the message, and filler where there is none yet. Returns the cell after the message's last."""
    written = message_end = 0
    for cell in range(board.rows * board.columns):
        if not board.top[cell] and written < len(filler.message):
            board.letters[cell] = filler.message[written]
            written, message_end = written + 1, cell + 1
        elif not board.letters[cell]:
            board.letters[cell] = _filler_letter(board, filler)
    board.tally[WORK_LEFT] -= 2 * board.rows * board.columns
    return message_end


def mend(board: Board, targets: Targets, filler: Filler, message_end: int) -> bool:
    """One pass over the grid. A letter goes in only if it makes no stray, so True means that none is left."""
    sound = True
    for direction in range(0, 8, 2):
        for row in range(board.rows):
            for column in range(board.columns):
                while True:
                    length = stray_from(board, targets, row, column, direction, 1)
                    if not length:
                        break
                    place = (row * board.columns + column) * 8 + direction
                    if not _refill(board, targets, filler, message_end, place, length):
                        _break_up(board, filler, message_end, place, length)
                        sound = False
                        break
            if board.tally[WORK_LEFT] <= 0 and not sound:
                return False
    return sound


def _refill(board: Board, targets: Targets, filler: Filler, message_end: int, place: int, length: int) -> bool:
    """Try other letters in a stray's filler cells. If none will do, the stray is left as it was."""
    turn = below(board.random, length)
    for count in range(length):
        cell = (place >> 3) + (turn + count) % length * stride_of(board, place & 7)
        if cell >= message_end and not board.top[cell] and board.tally[WORK_LEFT] > 0:
            before = board.letters[cell]
            table = filler.script_tables[filler.script_of[before] :]
            for tries in range(_MENDING_TRIES + SCRIPT_TABLE):
                # After some draws, every letter of the script in turn, the rarest and so the safest first.
                rank = SCRIPT_TABLE + _MENDING_TRIES - 1 - tries
                letter = _filler_letter(board, filler) if tries < _MENDING_TRIES else table[rank]
                if letter != board.letters[cell]:
                    board.letters[cell] = letter
                    if not stray_through(board, targets, cell):
                        return True
            board.letters[cell] = before
    return False


def _break_up(board: Board, filler: Filler, message_end: int, place: int, length: int) -> None:
    """Empty one of a stray's cells, lifting its word if it has one. In the message, a word must cut it."""
    for index in range(length):
        filler.stray[index] = board.letters[(place >> 3) + index * stride_of(board, place & 7)]
    filler.stray[length] = 0
    cell = (place >> 3) + below(board.random, length) * stride_of(board, place & 7)
    if board.top[cell]:
        lift(board, board.word_of[board.top[cell]] + 0)
        board.tally[GREED] = max(0, board.tally[GREED] - 1)
    elif cell >= message_end:
        board.letters[cell] = 0
    elif not board.tally[WAITING]:
        lift_any(board)
        board.tally[THROUGH] = cell


def lift_any(board: Board) -> None:
    word = board.word_of[1 + below(board.random, board.first_node[board.words] - 1)] + 0
    if board.place[word] >= 0:
        lift(board, word)
