"""Two quick walks for bending words. One vector test gives the cells that a trie node wants, so no dead end is entered.

Each takes the lowest cell first, which makes the first path that it finds for a word the one to report. Each returns
the next board, the number of hits, and whether that board is one for `pruned`.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fastsearch.engines.grids import Grids, Moves
from fastsearch.engines.per_cell.paths import Found, has_room, list_moves, move_fields, record
from fastsearch.engines.trie import MASKED_SYMBOLS, Nodes, descend, packed_child, root_for
from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, bit_of, flagged, lowest_bit, popcount, wide, without_lowest_bit
from fastsearch.packed.hits import hit_of
from fastsearch.support.arrays import I32, I64, OutI32, OutI64, OutU32

SMALL_BOARD, LARGE_BOARD = 64, 1 << 16
_STEPS_IN_A_CALL = 1 << 24


class Search(NamedTuple):
    moves: Moves
    first_only: bool
    # A board that takes more steps than this needs pruning.
    most_steps: int
    # For each word, the latest search that found it. The last item counts the searches.
    found_by: OutI32
    # For each depth: the cell, its letter, the node before it, and the moves not yet tried there.
    path: OutI64
    held: OutI64
    nodes: OutI64
    untried: OutI64
    listed: OutI64


class SmallBoard(NamedTuple):
    """For each cell: the bit of its first letter, and a bit for each of its neighbours."""

    letters: OutU32
    neighbours: OutI64


class LargeBoard(NamedTuple):
    """For each cell: the bit of its letter, 0 while it is on the path; its eight neighbours; and their letters."""

    letters: OutI64
    neighbours: OutI32
    around: OutI64


@helper
def _is_new(search: Search, word: int) -> bool:
    """Whether this search has not met the word before."""
    is_new: bool = search.found_by[at(word)] != search.found_by[-1]
    search.found_by[at(word)] = search.found_by[-1]
    return is_new


@helper
def _cells_that_follow(board: SmallBoard, size: int, node: int) -> int:
    """The cells whose first letter a packed node has a child for, sixteen at a time."""
    cells = flagged(board.letters, 0, node)
    for group in range(16, size, 16):
        cells |= flagged(board.letters, group, node) << group
    return cells


@helper
def _after_first_letter(nodes: I64, number: int, grids: Grids, code: int) -> int:
    for index in range(grids.cells.offsets[at(code)] + 1, grids.cells.offsets[at(code + 1)]):
        node, bit = nodes[at(number)], 1 << grids.cells.symbols[at(index)]
        if not node & bit:
            return 0
        number = packed_child(node, bit)
    return number


@kernel
def search_small(
    grids: Grids, first_puzzle: int, nodes: I64, word_at: I32, search: Search, board: SmallBoard, found: Found
) -> tuple[int, int, int]:
    """For a packed trie and boards such as Boggle's, where a set of cells is one integer."""
    shapes, count, steps, height, width = grids.shapes, 0, 0, 0, 0
    for puzzle in range(first_puzzle, len(shapes.rows)):
        codes = grids.codes[shapes.starts[at(puzzle)] : shapes.starts[at(puzzle + 1)]]
        if steps > _STEPS_IN_A_CALL or 2 * count > len(found.hits):
            return puzzle, count, 0
        if height != shapes.rows[at(puzzle)] or width != shapes.columns[at(puzzle)]:
            height, width = wide(shapes.rows[at(puzzle)]), wide(shapes.columns[at(puzzle)])
            for cell in range(len(codes)):
                board.neighbours[cell] = 0
                for index in range(
                    list_moves(cell, height, width, search.moves.directions, search.moves, search.listed)
                ):
                    board.neighbours[cell] |= 1 << move_fields(search.listed[index])[0]
        long_cells = 0
        for cell in range(len(codes)):
            board.letters[cell] = 1 << grids.cells.symbols[at(grids.cells.offsets[codes[cell]])]
            long_cells |= wide(grids.cells.lengths[codes[cell]] > 1) << cell
        count_before, last_step = count, steps + search.most_steps
        for start in range(len(codes)):
            search.found_by[-1] += start == 0 or not search.first_only
            depth, used, node = 0, 0, nodes[0]
            untried = 1 << start if node & board.letters[start] else 0
            while untried or depth:
                if not untried:
                    depth -= 1
                    used ^= 1 << search.path[at(depth)]
                    untried, node = search.untried[at(depth)], search.nodes[at(depth)]
                    continue
                cell, untried, steps = lowest_bit(untried), without_lowest_bit(untried), steps + 1
                number = packed_child(node, wide(board.letters[at(cell)]))
                if bit_of(long_cells, cell):
                    number = _after_first_letter(nodes, number, grids, wide(codes[at(cell)]))
                    if number == 0:
                        continue
                if steps > last_step:
                    return puzzle, count_before, 1
                search.path[at(depth)], reached = cell, nodes[at(number)]
                if reached < 0 and _is_new(search, wide(word_at[at(number)])):
                    if not has_room(found, count, depth + 1):
                        return puzzle, count_before, 1
                    row, word = wide(np.uint32(start) // np.uint32(width)), wide(word_at[at(number)])
                    record(
                        found,
                        count,
                        hit_of(found.layout, puzzle, word, row, start - row * width, 0),
                        search.path,
                        depth + 1,
                    )
                    count += 1
                onward = _cells_that_follow(board, len(codes), reached) & board.neighbours[at(cell)]
                onward &= ~(used | 1 << cell)
                if onward:
                    search.untried[at(depth)], search.nodes[at(depth)] = untried, node
                    depth, used, untried, node = depth + 1, used | 1 << cell, onward, reached
    return len(shapes.rows), count, 0


@helper
def _link(height: int, width: int, search: Search, board: LargeBoard) -> None:
    """A cell beyond the last, which has no letter, stands in for missing neighbours."""
    for cell in range(height * width):
        listed = list_moves(cell, height, width, search.moves.directions, search.moves, search.listed)
        for index in range(8):
            board.neighbours[at(8 * cell + index)] = (
                move_fields(search.listed[index])[0] if index < listed else height * width
            )


@kernel
def search_large(
    grids: Grids, first_puzzle: int, nodes: Nodes, search: Search, board: LargeBoard, found: Found
) -> tuple[int, int, int]:
    """For any trie, and boards whose cells' neighbours fit in a table."""
    shapes, count, steps, height, width = grids.shapes, 0, 0, 0, 0
    for puzzle in range(first_puzzle, len(shapes.rows)):
        codes = grids.codes[shapes.starts[at(puzzle)] : shapes.starts[at(puzzle + 1)]]
        if len(codes) > LARGE_BOARD or steps > _STEPS_IN_A_CALL or 2 * count > len(found.hits):
            return puzzle, count, wide(len(codes) > LARGE_BOARD)
        if height != shapes.rows[at(puzzle)] or width != shapes.columns[at(puzzle)]:
            height, width = wide(shapes.rows[at(puzzle)]), wide(shapes.columns[at(puzzle)])
            _link(height, width, search, board)
        for cell in range(len(codes)):
            first = wide(grids.cells.symbols[at(grids.cells.offsets[codes[cell]])])
            board.letters[cell] = 1 << min(first, MASKED_SYMBOLS)
        board.letters[len(codes)] = 0
        for index in range(8 * len(codes)):
            board.around[index] = board.letters[at(board.neighbours[index])]
        for cell in range(len(codes)):
            if grids.cells.lengths[codes[cell]] > 1:
                board.letters[cell] |= 1 << MASKED_SYMBOLS
        count_before, last_step = count, steps + search.most_steps
        for start in range(len(codes)):
            search.found_by[-1] += start == 0 or not search.first_only
            # The start is the one neighbour of a cell beyond the last.
            depth, node, last = 0, root_for(nodes, puzzle), len(codes)
            board.neighbours[at(8 * last)], untried = (
                start,
                wide(nodes.masks[at(node)] & board.letters[start] != 0 or board.letters[start] < 0),
            )
            while untried or depth:
                if not untried:
                    depth -= 1
                    board.letters[at(last)] = search.held[at(depth)]
                    untried, node = search.untried[at(depth)], search.nodes[at(depth)]
                    last = search.path[at(depth - 1)] if depth else len(codes)
                    continue
                cell = wide(board.neighbours[at(8 * last + lowest_bit(untried))])
                letter, untried, steps = board.letters[at(cell)], without_lowest_bit(untried), steps + 1
                reached = nodes.children[at(node)] + popcount(nodes.masks[at(node)] & letter - 1)
                if letter <= 0:
                    reached = descend(nodes, node, grids.cells, wide(codes[at(cell)])) if letter else 0
                    if reached == 0:
                        continue
                if steps > last_step:
                    return puzzle, count_before, 1
                search.path[at(depth)], word = cell, wide(nodes.word_at[at(reached)])
                if word >= 0 and _is_new(search, word):
                    if not has_room(found, count, depth + 1):
                        return puzzle, count_before, 1
                    record(
                        found,
                        count,
                        hit_of(found.layout, puzzle, word, start // width, start % width, 0),
                        search.path,
                        depth + 1,
                    )
                    count += 1
                onward = flagged(board.around, 8 * cell, nodes.masks[at(reached)])
                if onward:
                    search.untried[at(depth)], search.nodes[at(depth)] = untried, node
                    search.held[at(depth)], board.letters[at(cell)] = letter, 0
                    depth, last, untried, node = depth + 1, cell, onward, reached
    return len(shapes.rows), count, 0
