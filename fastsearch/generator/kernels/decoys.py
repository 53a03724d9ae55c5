"""False starts in the filler: the first letters of a word, somewhere else."""

from __future__ import annotations

from fastsearch.generator.kernels.canvas import DOWN, RIGHT, Canvas, length_of, stride_of
from fastsearch.generator.kernels.chance import below
from fastsearch.generator.kernels.filling import NEVER_FILLER, Filler
from fastsearch.kernels import helper

_TRIES, _EACH_WORD, _LONGEST = 60, 2, 4


@helper
def lay_decoys(canvas: Canvas, filler: Filler) -> None:
    """They count as filler, so a later word, the message or a mend may write over them."""
    for turn in range(_EACH_WORD * canvas.words):
        word = turn % canvas.words
        first, length = canvas.first_node[word], min(length_of(canvas, word) - 1, _LONGEST - turn // canvas.words)
        for _ in range(_TRIES if length > 1 else 0):
            cell, direction = below(canvas.random, len(canvas.letters)), below(canvas.random, 8)
            if canvas.directions[word] >> direction & 1 and _is_free(canvas, filler, first, length, cell, direction):
                for index in range(length):
                    canvas.letters[cell + index * stride_of(canvas, direction)] = canvas.letter_of[first + index]
                break


@helper
def _is_free(canvas: Canvas, filler: Filler, first: int, length: int, cell: int, direction: int) -> bool:
    """It may cross what is there, but must add something."""
    last_row = cell // canvas.columns + (length - 1) * DOWN[direction]
    last_column = cell % canvas.columns + (length - 1) * RIGHT[direction]
    if not (0 <= last_row < canvas.rows and 0 <= last_column < canvas.columns):
        return False
    added = 0
    for index in range(length):
        there, letter = canvas.letters[cell + index * stride_of(canvas, direction)], canvas.letter_of[first + index]
        if (there and there != letter) or filler.alphabet.roles[letter] == NEVER_FILLER:
            return False
        added += not there
    return added > 0
