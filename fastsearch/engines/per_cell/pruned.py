"""The general walk: any board under any rule, in reading order, with pruning and a budget.

It keeps all its state in arrays, so that it can return every few milliseconds and go on.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from fastsearch.engines.grids import Moves
from fastsearch.engines.per_cell.paths import Found, has_room, list_moves, move_fields, move_to, record
from fastsearch.engines.per_cell.pruning import (
    ON_PATH,
    PAIRS,
    Board,
    Stock,
    change_open_words,
    count_open_words,
    letters_in_reach,
    letters_needed,
)
from fastsearch.engines.trie import Nodes, WordTrie, child
from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, low_bits, wide
from fastsearch.packed.batch import Batch
from fastsearch.packed.hits import Collector, hit_of
from fastsearch.packed.lexicon import Lexicon
from fastsearch.puzzle.rules import Rules
from fastsearch.support.arrays import I32, OutI32, OutI64, OutU8

_STEPS_IN_A_CALL = 1 << 21
# Past this many steps from one start, it pays to check that enough cells are still within reach.
_STUCK_STEPS = 10_000
_USUAL_STEPS = 16


class Progress(NamedTuple):
    start: int = -1
    depth: int = 0
    steps: int = 0
    steps_at_start: int = 0
    # How many items `Stack.waiting` and `Marks.taken_nodes` hold.
    waiting: int = 0
    taken: int = 0


class Stack(NamedTuple):
    """For each depth: the cell entered from it, its node, its eight moves, and how many it has and has tried."""

    path: OutI64
    nodes: OutI64
    moves: OutI64
    listed: OutI64
    tried: OutI64
    # The nodes that a cell's letters have led to, since a wildcard leads to many, and where each depth's begin.
    waiting: OutI64
    floors: OutI64


class Marks(NamedTuple):
    cells: OutU8
    queue: OutI64
    # The words that are not to be reported again: a mask of nodes, and a list.
    taken: OutU8
    taken_nodes: OutI32
    first_only: bool


def search(
    batch: Batch, puzzles: Iterable[int], lexicon: Lexicon, trie: WordTrie, rules: Rules, collector: Collector
) -> None:
    cells, moves = lexicon.spell_cells(batch), Moves.of(rules)
    for puzzle in puzzles:
        codes = np.asarray(batch.cells[batch.starts[puzzle] : batch.starts[puzzle + 1]], np.uint16)
        root, height, width = 0 if trie.nodes.has_one_root else puzzle, batch.rows[puzzle], batch.columns[puzzle]
        board = Board(puzzle, root, height, width, codes, cells, moves, lexicon.wild_symbol, lexicon.is_letter)
        _search_board(board, trie.nodes, trie.ends_below(root), lexicon.longest + 2, rules, collector)


def _search_board(board: Board, nodes: Nodes, ends: I32, depths: int, rules: Rules, collector: Collector) -> None:
    cells, size, found = len(board.codes), len(nodes.labels), Found.empty(collector)
    path, reached, listed, tried, floors = np.zeros((5, depths), np.int64)
    stack = Stack(
        path, reached, np.empty(8 * depths, np.int64), listed, tried, np.empty(len(ends) + 1, np.int64), floors
    )
    queue, taken = np.empty(depths + 32, np.int64), np.zeros(size, np.uint8)
    marks = Marks(np.zeros(cells, np.uint8), queue, taken, np.empty(len(ends), np.int32), rules.first)
    progress, open_words = Progress(), np.empty(0, np.int32)
    # Pruning starts with a pass over the whole trie and board, so it waits until the search has cost as much.
    prune_after = 2 * size + 8 * cells
    budget = rules.step_budget(cells) if rules.bends or rules.wildcard else sys.maxsize
    while progress.start < cells:
        if progress.steps > budget:
            collector.fail(board.puzzle, rules.over_budget)
            return
        if not len(open_words) and progress.steps >= prune_after:
            open_words = np.zeros(size, np.int32)
            stock = Stock(np.zeros(len(board.is_letter), np.int64), np.zeros(PAIRS, np.uint8), queue)
            count_open_words(board, nodes, ends, taken, stock, open_words)
        until = min(progress.steps + _STEPS_IN_A_CALL, budget + 1, sys.maxsize if len(open_words) else prune_after)
        count, *now = walk(board, nodes, progress, until, stack, marks, open_words, found)
        before, progress = progress, Progress(*now)
        if len(open_words):
            collector.allowance.spend(progress.steps - before.steps - _USUAL_STEPS * (progress.start - before.start))
        found.deliver(count, collector)


@helper
def _waiter(node: int, letter: int) -> int:
    """A node, and the place in `Board.cells` of the letter to follow from it."""
    return node << 32 | letter


@helper
def _follow(board: Board, nodes: Nodes, node: int, letter: int, waiting: OutI64, top: int) -> int:
    """Adds the children that one letter of a cell leads to. Returns how many nodes now wait."""
    symbol = wide(board.cells.symbols[at(letter)])
    if symbol == board.wildcard:
        for other in range(nodes.children[at(node)], nodes.children[at(node + 1)]):
            waiting[at(top)] = _waiter(other, letter + 1)
            top += 1
        return top
    for choice in range(2 if board.wildcard >= 0 and board.is_letter[at(symbol)] else 1):
        other = child(nodes, node, board.wildcard if choice else symbol)
        waiting[at(top)] = _waiter(other, letter + 1)
        top += other > 0
    return top


@helper
def _is_open(open_words: I32, node: int) -> bool:
    return len(open_words) == 0 or bool(open_words[at(node)] > 0)


@kernel
def walk(
    board: Board, nodes: Nodes, now: Progress, until: int, stack: Stack, marks: Marks, open_words: OutI32, found: Found
) -> tuple[int, int, int, int, int, int, int]:
    """Go on until step `until`, a full buffer or the end of the board. Returns the number of hits, and the progress."""
    start, depth, steps, steps_at_start, top, taken = now
    count, bends = 0, board.moves.bends
    while steps < until and has_room(found, count, depth + 1):
        if top == stack.floors[at(depth)]:
            if stack.tried[at(depth)] == stack.listed[at(depth)] or not _is_open(open_words, stack.nodes[at(depth)]):
                if depth:
                    depth -= 1
                    marks.cells[at(stack.path[at(depth)])] = 0
                    continue
                while taken and not marks.first_only:
                    taken -= 1
                    marks.taken[at(marks.taken_nodes[at(taken)])] = 0
                    change_open_words(nodes, board.root, open_words, wide(marks.taken_nodes[at(taken)]), 1)
                start = start + 1 if _is_open(open_words, board.root) else len(board.codes)
                if start == len(board.codes):
                    break
                stack.nodes[0], stack.moves[0], stack.listed[0], stack.tried[0] = board.root, move_to(start, 0), 1, 0
                steps_at_start = steps
            cell = stack.path[at(depth)] = move_fields(stack.moves[at(8 * depth + stack.tried[at(depth)])])[0]
            stack.tried[at(depth)] += 1
            if marks.cells[at(cell)]:
                steps += 1
                continue
            node, letter = stack.nodes[at(depth)], board.cells.offsets[board.codes[at(cell)]]
        else:
            top, cell = top - 1, stack.path[at(depth)]
            node, letter = stack.waiting[at(top)] >> 32, low_bits(stack.waiting[at(top)], 32)
            if not _is_open(open_words, node):
                steps += 1
                continue
        if letter < board.cells.offsets[board.codes[at(cell)] + 1]:
            top, steps = _follow(board, nodes, node, letter, stack.waiting, top), steps + 1
            continue

        # The whole cell is spelled, so it joins the path.
        direction = move_fields(stack.moves[at(8 * depth + stack.tried[at(depth)] - 1)])[1]
        depth, steps, marks.cells[at(cell)] = depth + 1, steps + (board.wildcard >= 0), ON_PATH
        stack.nodes[at(depth)], stack.floors[at(depth)], stack.tried[at(depth)] = node, top, 0
        if nodes.word_at[at(node)] >= 0 and not marks.taken[at(node)]:
            word, row, column = wide(nodes.word_at[at(node)]), start // board.width, start % board.width
            hit = hit_of(found.layout, board.puzzle, word, row, column, 0 if bends else direction)
            record(found, count, hit, stack.path, depth)
            count += 1
            if bends or marks.first_only:
                marks.taken[at(node)], marks.taken_nodes[at(taken)] = 1, node
                taken += 1
                change_open_words(nodes, board.root, open_words, node, -1)
        goes_on = nodes.children[at(node)] < nodes.children[at(node + 1)] and _is_open(open_words, node)
        if goes_on and bends and len(open_words) and steps - steps_at_start > _STUCK_STEPS:
            needed = letters_needed(nodes, open_words, node)
            if needed > 3:
                steps += 4 * needed
                goes_on = letters_in_reach(board, cell, needed, marks.cells, marks.queue) >= needed
        directions, out = board.moves.directions if bends or depth == 1 else 1 << direction, stack.moves[8 * depth :]
        stack.listed[at(depth)] = (
            list_moves(cell, board.height, board.width, directions, board.moves, out) if goes_on else 0
        )
    return count, start, depth, steps, steps_at_start, top, taken
