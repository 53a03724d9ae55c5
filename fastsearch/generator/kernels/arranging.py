"""One puzzle: lay the words, fill, mend, and repeat while work is left."""

from __future__ import annotations

from fastsearch.generator.kernels.arguments import Source
from fastsearch.generator.kernels.canvas import (
    COVERED,
    GREED,
    HOLE,
    WAITING,
    WORK_LEFT,
    Canvas,
    dequeue,
    length_of,
    lift,
    stride_of,
)
from fastsearch.generator.kernels.chance import below
from fastsearch.generator.kernels.decoys import lay_decoys
from fastsearch.generator.kernels.filling import Filler, fill, lift_any, mend
from fastsearch.generator.kernels.placing import MOST_GREED, place_word
from fastsearch.generator.kernels.strays import Targets, stray_through
from fastsearch.kernels import helper
from fastsearch.kernels.bits import wide
from fastsearch.support.arrays import I32, OutI32, OutI64

# How far an attempt got.
WORDS_LEFT_OVER, NO_ROOM_FOR_MESSAGE, STRAYS_LEFT, MADE = range(4)
_VETTING = 200


@helper
def _keep_places(canvas: Canvas, places: OutI32) -> None:
    for word in range(canvas.words):
        places[word] = canvas.place[word]


@helper
def _makes_stray(canvas: Canvas, targets: Targets, word: int) -> bool:
    among_words = Targets(targets.listed, targets.banned, targets.openers, targets.longest, True)
    place = canvas.place[word]
    for index in range(length_of(canvas, word)):
        if stray_through(canvas, among_words, (place >> 3) + index * stride_of(canvas, place & 7)):
            return True
    return False


@helper
def lift_bonus_from_message(canvas: Canvas, source: Source, picks: I32) -> bool:
    """Whether a bonus word lay where a solver, who has not found it, would read it as part of the message."""
    free = 0
    for cell in range(len(canvas.letters)):
        if free == len(source.message):
            break
        node = canvas.top[cell]
        free += not node and canvas.letters[cell] != HOLE
        while node and picks[canvas.word_of[node]] >= source.first_bonus:
            if not canvas.under[node]:
                lift(canvas, wide(canvas.word_of[node]))
                # The listed words may be what keeps it from the end of the grid.
                if not below(canvas.random, 4):
                    lift_any(canvas)
                return True
            node = canvas.under[node]
    return False


@helper
def arrange(
    canvas: Canvas, source: Source, picks: I32, targets: Targets, wider: OutI64, filler: Filler, places: OutI32
) -> int:
    """`places` gets the finished puzzle's, or else those from when the fewest words were left over.

    A puzzle that is free of `targets` is mended once more, as far as its filler allows, for the `wider` bans.
    """
    tally, outcome = canvas.tally, WORDS_LEFT_OVER
    fewest, budget = canvas.words + 1, tally[WORK_LEFT]
    wants_decoys, forgives = source.has_decoys, False
    while tally[WORK_LEFT] > 0:
        if tally[WAITING]:
            before, word = tally[WAITING], dequeue(canvas)
            place_word(canvas, word)
            # Once a stray has proved hard to mend, each new place is vetted, with rare exceptions.
            if outcome == STRAYS_LEFT and below(canvas.random, _VETTING) and _makes_stray(canvas, targets, word):
                lift(canvas, word)
                tally[GREED] = max(0, tally[GREED] - 1)
            if before <= tally[WAITING] < fewest or tally[WORK_LEFT] <= 0 < fewest - tally[WAITING]:
                fewest = tally[WAITING]
                _keep_places(canvas, places)
                tally[WORK_LEFT] -= canvas.words
        elif len(canvas.letters) - tally[COVERED] < len(filler.message):
            outcome = max(outcome, NO_ROOM_FOR_MESSAGE)
            tally[GREED] = min(MOST_GREED, tally[GREED] + 1)
            lift_any(canvas)
            lift_any(canvas)
        elif lift_bonus_from_message(canvas, source, picks):
            outcome = max(outcome, NO_ROOM_FOR_MESSAGE)
        elif wants_decoys:
            lay_decoys(canvas, filler)
            wants_decoys = False
        elif not mend(canvas, targets, filler, fill(canvas, filler), forgives):
            outcome = STRAYS_LEFT
        elif forgives or not len(wider):
            _keep_places(canvas, places)
            return MADE
        else:
            targets = Targets(targets.listed, wider, targets.openers, targets.longest, False)
            forgives, tally[WORK_LEFT] = True, budget
    return outcome
