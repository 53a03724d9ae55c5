"""Bending words on one board of any size and alphabet, with pruning and a budget.

The search keeps all its state in arrays, so that it can return every few milliseconds and go on.
"""

# mypy: disable-error-code="arg-type"
from __future__ import annotations

import numpy as np

from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, wide
from fastsearch.kernels.steps import descend, down_of, moved, right_of
from fastsearch.packed.batch import Batch
from fastsearch.packed.hits import COLUMN_SHIFT, Collector, Paths
from fastsearch.packed.lexicon import Lexicon
from fastsearch.puzzle.geometry import WRAPS
from fastsearch.puzzle.rules import Rules
from fastsearch.search.engines.scanning import scratch
from fastsearch.search.engines.trie import WordTrie
from fastsearch.support.arrays import I32, I64, U8, U16, OutI32, OutI64, OutU8

_STEPS_IN_A_CALL = 1 << 22
_HITS = 1 << 16
_PATH_CELLS = 1 << 22
# Past this many steps from one start, it pays to check that enough cells are still within reach.
_STUCK_STEPS = 10_000
_MOST_CELLS_FOR_PAIRS = 1 << 22

# The items of `shape`, of `state`, and of each level of the stack, whose last eight are neighbours to try.
_HEIGHT, _WIDTH, _DIRECTIONS, _WRAPS_ROWS, _WRAPS_COLUMNS = range(5)
_START, _DEPTH, _STEPS, _STEPS_AT_START, _FOUND = range(5)
_CELL, _NODE, _UNTRIED, _NEIGHBOURS, _LEVEL = 0, 1, 2, 3, 11
_ON_PATH, _FLOODED = 1, 2


def search_board(
    batch: Batch, puzzle: int, lexicon: Lexicon, trie: WordTrie, rules: Rules, collector: Collector
) -> None:
    cells = np.asarray(batch.cells[batch.starts[puzzle] : batch.starts[puzzle + 1]], np.uint16)
    shape = np.array([batch.rows[puzzle], batch.columns[puzzle], rules.direction_mask, *WRAPS[rules.wrap]], np.int64)
    spelling, nodes = lexicon.spell_cells(batch), trie.nodes
    board = cells, shape, spelling.symbols, spelling.offsets
    index = nodes.masks, nodes.children, nodes.labels, nodes.parents, trie.word_at
    state = np.array([-1, 0, 0, 0, 0], np.int64)
    stack, queue = (
        np.zeros(_LEVEL * (lexicon.longest + 2), np.int64),
        np.empty(lexicon.longest + 32, np.int64),
    )
    marks, taken = np.zeros(len(cells), np.uint8), np.zeros(len(nodes), np.uint8)
    found, open_words = np.empty(len(nodes.ends), np.int32), np.empty(0, np.int32)
    hits, path_ends = scratch("bending_hits", _HITS, np.int64), scratch("path_ends", _HITS + 1, np.int64)
    path_cells = scratch("path_cells", _PATH_CELLS, np.int32)
    # Pruning starts with a pass over the whole trie, so it waits until the search has cost as much.
    prune_after, budget = 2 * len(nodes) + 8 * len(cells), rules.step_budget(len(cells))
    while state[_START] < len(cells):
        if state[_STEPS] > budget:
            collector.fail(puzzle, rules.over_budget)
            return
        if not len(open_words) and state[_STEPS] >= prune_after:
            open_words = np.zeros(len(nodes), np.int32)
            stock, pairs = np.zeros(len(lexicon.alphabet) + 1, np.int64), np.zeros(1 << 16, np.uint8)
            _count_open_words(*board, nodes.labels, nodes.parents, nodes.ends, taken, stock, pairs, queue, open_words)
        until = min(state[_STEPS] + _STEPS_IN_A_CALL, budget + 1, budget + 1 if len(open_words) else prune_after)
        memory = state, stack, queue, marks, taken, found, open_words
        count = _walk(*board, *index, rules.first, until, collector.layout.shifts, *memory, hits, path_ends, path_cells)
        paths = Paths(path_cells[: path_ends[count]], path_ends[: count + 1])
        collector.add(hits[:count] | puzzle << collector.layout.puzzle_shift, paths)


@helper
def _list_neighbours(shape: I64, cell: int, out: OutI64) -> int:
    """The cells one step away, from the last in reading order to the first. Returns how many."""
    count, width = 0, shape[_WIDTH]
    from_row = cell // width
    for direction in range(8):
        row = moved(from_row, down_of(direction), shape[_HEIGHT], shape[_WRAPS_ROWS] > 0)
        column = moved(cell - from_row * width, right_of(direction), width, shape[_WRAPS_COLUMNS] > 0)
        if shape[_DIRECTIONS] >> direction & 1 and row >= 0 and column >= 0:
            other, slot = row * width + column, count
            known = False
            for index in range(count):
                known |= out[index] == other
            if not known:
                while slot and out[at(slot - 1)] < other:
                    out[at(slot)] = out[at(slot - 1)]
                    slot -= 1
                out[at(slot)] = other
                count += 1
    return count


@helper
def _pair(first: int, second: int) -> int:
    return (first & 255) << 8 | second & 255


@kernel
def _count_open_words(
    cells: U16,
    shape: I64,
    symbols: U16,
    offsets: I64,
    labels: U16,
    parents: I32,
    ends: I32,
    taken: U8,
    stock: OutI64,
    pairs: OutU8,
    around: OutI64,
    open_words: OutI32,
) -> None:
    """For each node, the words at or below it that are not yet found and whose letters the board has.

    A word needs enough of each letter, and each of its pairs of letters side by side somewhere.
    """
    knows_pairs = len(cells) <= _MOST_CELLS_FOR_PAIRS
    for cell in range(len(cells)):
        first, last = offsets[cells[cell]], offsets[cells[cell] + 1] - 1
        for index in range(first, last + 1):
            stock[symbols[at(index)]] += 1
            if index < last:
                pairs[at(_pair(wide(symbols[at(index)]), wide(symbols[at(index + 1)])))] = 1
        for index in range(_list_neighbours(shape, cell, around) if knows_pairs else 0):
            following = wide(symbols[at(offsets[cells[at(around[index])]])])
            pairs[at(_pair(wide(symbols[at(last)]), following))] = 1
    for word in range(len(ends)):
        possible, node = True, wide(ends[word])
        while node:
            parent = wide(parents[at(node)])
            stock[labels[at(node)]] -= 1
            possible &= stock[labels[at(node)]] >= 0
            if parent and knows_pairs:
                possible &= pairs[at(_pair(wide(labels[at(parent)]), wide(labels[at(node)])))] > 0
            node = parent
        node = wide(ends[word])
        counts = possible and not taken[at(node)]
        while node:
            stock[labels[at(node)]] += 1
            open_words[at(node)] += counts
            node = wide(parents[at(node)])


@helper
def _change_open_words(parents: I32, open_words: OutI32, node: int, change: int) -> None:
    while node and len(open_words):
        open_words[at(node)] += change
        node = wide(parents[at(node)])


@helper
def _letters_needed(children: I32, open_words: I32, node: int) -> int:
    """A lower bound on the letters that the open words below a node still need."""
    needed = 0
    while True:
        heir = 0
        for other in range(children[at(node)], children[at(node + 1)]):
            if open_words[at(other)] == open_words[at(node)]:
                heir = other
        if heir == 0:
            return needed
        node, needed = heir, needed + 1


@helper
def _letters_in_reach(cells: U16, shape: I64, offsets: I64, cell: int, needed: int, marks: OutU8, queue: OutI64) -> int:
    """How many letters the free cells connected to `cell` hold, counting no further than `needed`."""
    queue[0], size, done, letters = cell, 1, 0, 0
    while done < size and letters < needed:
        around = queue[size:]
        for index in range(_list_neighbours(shape, queue[at(done)], around)):
            other = around[index]
            if not marks[at(other)]:
                marks[at(other)], queue[at(size)] = _FLOODED, other
                size += 1
                letters += offsets[cells[at(other)] + 1] - offsets[cells[at(other)]]
        done += 1
    for index in range(1, size):
        marks[at(queue[index])] = 0
    return letters


@kernel
def _walk(
    cells: U16,
    shape: I64,
    symbols: U16,
    offsets: I64,
    masks: I64,
    children: I32,
    labels: U16,
    parents: I32,
    word_at: I32,
    first_only: bool,
    until: int,
    shifts: I64,
    state: OutI64,
    stack: OutI64,
    queue: OutI64,
    marks: OutU8,
    taken: OutU8,
    found: OutI32,
    open_words: OutI32,
    hits: OutI64,
    path_ends: OutI64,
    path_cells: OutI32,
) -> int:
    """Go on until step `until`, a full buffer or the end of the board. Returns the number of hits."""
    start, depth, steps, pruning = state[_START], state[_DEPTH], state[_STEPS], len(open_words) > 0
    count = path_ends[0] = 0
    while steps < until and count < len(hits) and path_ends[at(count)] + depth < len(path_cells):
        level = stack[_LEVEL * depth :]
        if level[_UNTRIED] == 0 or (pruning and depth > 0 and open_words[at(level[_NODE])] == 0):
            if depth:
                marks[at(level[_CELL])] = 0
                depth -= 1
                continue
            start += 1
            if start == len(cells):
                break
            while state[_FOUND] and not first_only:
                state[_FOUND] -= 1
                taken[at(found[at(state[_FOUND])])] = 0
                _change_open_words(parents, open_words, wide(found[at(state[_FOUND])]), 1)
            state[_STEPS_AT_START], level[_UNTRIED], level[_NEIGHBOURS] = steps, 1, start
        level[_UNTRIED] -= 1
        steps += 1
        cell = level[at(_NEIGHBOURS + level[_UNTRIED])]
        if marks[at(cell)]:
            continue
        node = descend(masks, children, labels, level[_NODE], symbols, offsets, wide(cells[at(cell)]))
        if node == 0 or (pruning and open_words[at(node)] == 0):
            continue
        depth += 1
        level = stack[_LEVEL * depth :]
        level[_CELL], level[_NODE], marks[at(cell)] = cell, node, _ON_PATH
        goes_on = children[at(node)] < children[at(node + 1)]
        level[_UNTRIED] = _list_neighbours(shape, cell, level[_NEIGHBOURS:]) if goes_on else 0
        if word_at[at(node)] >= 0 and not taken[at(node)]:
            taken[at(node)], found[at(state[_FOUND])] = 1, node
            state[_FOUND] += 1
            _change_open_words(parents, open_words, node, -1)
            place = start // shape[_WIDTH] << shifts[0] | start % shape[_WIDTH] << COLUMN_SHIFT
            hits[at(count)] = wide(word_at[at(node)]) << shifts[1] | place
            for index in range(depth):
                path_cells[at(path_ends[at(count)] + index)] = stack[at(_LEVEL * (index + 1) + _CELL)]
            path_ends[at(count + 1)] = path_ends[at(count)] + depth
            count += 1
        if pruning and steps - state[_STEPS_AT_START] > _STUCK_STEPS and open_words[at(node)]:
            needed = _letters_needed(children, open_words, node)
            if needed > 3:
                steps += 4 * needed
                if _letters_in_reach(cells, shape, offsets, cell, needed, marks, queue) < needed:
                    level[_UNTRIED] = 0
    state[_START], state[_DEPTH], state[_STEPS] = start, depth, steps
    return count
