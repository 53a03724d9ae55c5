"""One attempt at each of several puzzles: sets up a canvas for each, and has its words arranged."""

from __future__ import annotations

from fastsearch.generator.kernels.arguments import NODE_ARRAYS, Bans, Built, Orders, Scratch, Source
from fastsearch.generator.kernels.arranging import arrange
from fastsearch.generator.kernels.canvas import (
    COVERED,
    HOLE,
    NOWHERE,
    TALLY_SIZE,
    THROUGH,
    WORD_ARRAYS,
    WORK_LEFT,
    Canvas,
    enqueue,
    length_of,
)
from fastsearch.generator.kernels.chance import STATE_SIZE
from fastsearch.generator.kernels.filling import UNUSUAL, Alphabet, Filler
from fastsearch.generator.kernels.strays import Targets, enter_word
from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import wide
from fastsearch.support.arrays import I32, OutI32, OutI64


@kernel
def build(source: Source, bans: Bans, orders: Orders, scratch: Scratch, built: Built) -> None:
    puzzles, floor = len(orders.rows), 0
    words, stray_size = len(orders.picks) // puzzles, len(built.strays) // puzzles
    for puzzle in range(puzzles):
        cells, picks = orders.rows[puzzle] * orders.columns[puzzle], orders.picks[words * puzzle :]
        canvas = canvas_of(orders, scratch, puzzle, words, built.grids[floor : floor + cells])
        floor += cells
        clear(canvas, scratch.trie, orders.budget)
        for letter in range(len(scratch.openers)):
            scratch.openers[letter] = bans.openers[letter]
        longest = take_words(canvas, scratch, source, picks, orders.directions[words * puzzle :])
        unusual = scratch.for_nodes[len(scratch.for_nodes) // NODE_ARRAYS * (NODE_ARRAYS - 1) :]
        unusual = unusual[: _find_unusual(canvas, source.alphabet, unusual)]
        built.outcomes[puzzle] = arrange(
            canvas,
            source,
            picks,
            Targets(scratch.trie, bans.firm, scratch.openers, max(longest, bans.longest), False),
            bans.wider,
            Filler(source.message, source.alphabet, unusual, built.strays[stray_size * puzzle :]),
            built.places[words * puzzle :],
        )


@helper
def canvas_of(orders: Orders, scratch: Scratch, puzzle: int, words: int, grid: OutI32) -> Canvas:
    for_nodes, for_words = scratch.for_nodes, scratch.for_words
    nodes, size = len(for_nodes) // NODE_ARRAYS, len(for_words) // WORD_ARRAYS
    return Canvas(
        wide(orders.rows[puzzle]),
        wide(orders.columns[puzzle]),
        words,
        orders.states[STATE_SIZE * puzzle :],
        scratch.tally,
        grid,
        scratch.tops[: len(grid)],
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


@helper
def clear(canvas: Canvas, trie: OutI64, budget: int) -> None:
    for index in range(len(trie)):
        trie[index] = 0
    for index in range(TALLY_SIZE):
        canvas.tally[index] = 0
    for cell in range(len(canvas.top)):
        canvas.top[cell] = 0
        canvas.tally[COVERED] += canvas.letters[cell] == HOLE
    canvas.tally[WORK_LEFT], canvas.tally[THROUGH] = budget, NOWHERE


@helper
def take_words(canvas: Canvas, scratch: Scratch, source: Source, picks: I32, directions: I32) -> int:
    """Returns the length of the longest."""
    node, longest = 1, 0
    canvas.first_node[0] = node
    for word in range(canvas.words):
        if directions[word]:
            spelling = source.letters[source.offsets[picks[word]] : source.offsets[picks[word] + 1]]
            for index in range(len(spelling)):
                canvas.letter_of[node + index], canvas.word_of[node + index] = spelling[index], word
            node, longest = node + len(spelling), max(longest, len(spelling))
            enter_word(scratch.trie, scratch.openers, spelling)
            enqueue(canvas, word)
        canvas.first_node[word + 1], canvas.directions[word] = node, directions[word]
        canvas.place[word], canvas.weight[word], canvas.stamp[word] = NOWHERE, length_of(canvas, word), 0
    return longest


@helper
def _find_unusual(canvas: Canvas, alphabet: Alphabet, found: OutI32) -> int:
    count = 0
    for node in range(1, canvas.first_node[canvas.words]):
        if alphabet.roles[canvas.letter_of[node]] == UNUSUAL:
            found[count] = canvas.letter_of[node]
            count += 1
    return count
