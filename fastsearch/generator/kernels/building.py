"""One attempt at each of several puzzles: lay the words, fill, mend, and repeat while work is left."""

from __future__ import annotations

from fastsearch.generator.kernels.canvas import (
    COVERED,
    GREED,
    NOWHERE,
    TALLY_SIZE,
    THROUGH,
    WAITING,
    WORD_ARRAYS,
    WORK_LEFT,
    Canvas,
    dequeue,
    enqueue,
    length_of,
    lift,
    stride_of,
)
from fastsearch.generator.kernels.chance import STATE_SIZE, below
from fastsearch.generator.kernels.filling import Filler, fill, lift_any, mend
from fastsearch.generator.kernels.placing import MOST_GREED, place_word
from fastsearch.generator.kernels.strays import Targets, enter_word, stray_through
from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import wide
from fastsearch.support.arrays import I32, I64, U8, OutI32, OutI64

# How far an attempt got.
WORDS_LEFT_OVER, NO_ROOM_FOR_MESSAGE, STRAYS_LEFT, MADE = range(4)
# The arrays of a canvas that have an item for each node, and one more for the unusual letters.
NODE_ARRAYS = 4
_VETTING = 200


@kernel
def build(
    letters: I32,
    offsets: I64,
    message: I32,
    script_of: I32,
    script_tables: I32,
    is_unusual: U8,
    banned: OutI64,
    banned_openers: I64,
    longest_banned: int,
    picks: I32,
    directions: I32,
    rows: I32,
    columns: I32,
    budget: int,
    states: OutI64,
    tally: OutI64,
    trie: OutI64,
    openers: OutI64,
    tops: OutI32,
    for_nodes: OutI32,
    for_words: OutI32,
    grids: OutI32,
    places: OutI32,
    strays: OutI32,
    outcomes: OutI32,
) -> None:
    """Words are laid in the order of `picks`; one with no `directions` is left out. `grids` is zeroed."""
    words, nodes = len(picks) // len(rows), len(for_nodes) // NODE_ARRAYS
    size, stray_size, floor = len(for_words) // WORD_ARRAYS, len(strays) // len(rows), 0
    for puzzle in range(len(rows)):
        cells = rows[puzzle] * columns[puzzle]
        canvas = Canvas(
            wide(rows[puzzle]),
            wide(columns[puzzle]),
            words,
            states[STATE_SIZE * puzzle :],
            tally,
            grids[floor : floor + cells],
            tops[:cells],
            for_nodes,
            for_nodes[nodes:],
            for_nodes[2 * nodes :],
            for_words,
            for_words[size:],
            for_words[2 * size :],
            for_words[3 * size :],
            for_words[4 * size :],
            for_words[5 * size :],
            for_words[6 * size :],
        )
        floor += cells
        _clear(canvas, trie, budget)
        for letter in range(len(openers)):
            openers[letter] = banned_openers[letter]
        longest = _take_words(
            canvas, trie, openers, letters, offsets, picks[words * puzzle :], directions[words * puzzle :]
        )
        unusual = for_nodes[3 * nodes :]
        unusual = unusual[: _find_unusual(canvas, is_unusual, unusual)]
        outcomes[puzzle] = _arrange(
            canvas,
            Targets(trie, banned, openers, max(longest, longest_banned), False),
            Filler(message, script_of, script_tables, unusual, strays[stray_size * puzzle :]),
            places[words * puzzle :],
        )


@helper
def _clear(canvas: Canvas, trie: OutI64, budget: int) -> None:
    for index in range(len(trie)):
        trie[index] = 0
    for cell in range(len(canvas.top)):
        canvas.top[cell] = 0
    for index in range(TALLY_SIZE):
        canvas.tally[index] = 0
    canvas.tally[WORK_LEFT], canvas.tally[THROUGH] = budget, NOWHERE


@helper
def _take_words(
    canvas: Canvas, trie: OutI64, openers: OutI64, letters: I32, offsets: I64, picks: I32, directions: I32
) -> int:
    """Returns the length of the longest."""
    node, longest = 1, 0
    canvas.first_node[0] = node
    for word in range(canvas.words):
        if directions[word]:
            spelling = letters[offsets[picks[word]] : offsets[picks[word] + 1]]
            for index in range(len(spelling)):
                canvas.letter_of[node + index], canvas.word_of[node + index] = spelling[index], word
            node, longest = node + len(spelling), max(longest, len(spelling))
            enter_word(trie, openers, spelling)
            enqueue(canvas, word)
        canvas.first_node[word + 1], canvas.directions[word] = node, directions[word]
        canvas.place[word], canvas.weight[word], canvas.stamp[word] = NOWHERE, length_of(canvas, word), 0
    return longest


@helper
def _find_unusual(canvas: Canvas, is_unusual: U8, found: OutI32) -> int:
    count = 0
    for node in range(1, canvas.first_node[canvas.words]):
        if is_unusual[canvas.letter_of[node]]:
            found[count] = canvas.letter_of[node]
            count += 1
    return count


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
def _arrange(canvas: Canvas, targets: Targets, filler: Filler, places: OutI32) -> int:
    """`places` gets the finished puzzle's, or else those from when the fewest words were left over."""
    tally, outcome = canvas.tally, WORDS_LEFT_OVER
    fewest = canvas.words + 1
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
        elif mend(canvas, targets, filler, fill(canvas, filler)):
            _keep_places(canvas, places)
            return MADE
        else:
            outcome = STRAYS_LEFT
    return outcome
