"""Bending words. Small boards, such as Boggle's, are searched here with bit masks; the rest go to `pruned`."""

# mypy: disable-error-code="arg-type"
from __future__ import annotations

import numpy as np

from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, flagged, lowest_bit, popcount, wide
from fastsearch.kernels.steps import down_of, moved, right_of
from fastsearch.packed.batch import Batch
from fastsearch.packed.hits import COLUMN_SHIFT, Collector, Paths
from fastsearch.packed.lexicon import Lexicon
from fastsearch.puzzle.geometry import WRAPS
from fastsearch.puzzle.rules import Rules
from fastsearch.search.engines.per_cell.pruned import search_board
from fastsearch.search.engines.scanning import scratch
from fastsearch.search.engines.trie import WordTrie
from fastsearch.support.arrays import I32, I64, U16, OutI32, OutI64, OutU32

_MOST_CELLS = 64
# A board that takes more steps than this needs pruning.
_MOST_STEPS = 1 << 20
_STEPS_IN_A_CALL = 1 << 24
_HITS = 1 << 16


def search(batch: Batch, lexicon: Lexicon, trie: WordTrie, rules: Rules, collector: Collector) -> None:
    if not trie.packs:
        for puzzle in range(len(batch)):
            search_board(batch, puzzle, lexicon, trie, rules, collector)
        return
    spelling = lexicon.spell_cells(batch)
    grids = np.asarray(batch.cells, np.uint16), batch.starts, batch.rows, batch.columns
    moves = rules.direction_mask, *WRAPS[rules.wrap], rules.first, min(_MOST_STEPS, rules.max_steps)
    index = spelling.symbols, spelling.offsets, trie.packed, trie.word_at, collector.layout.shifts
    hits, path_ends = scratch("bending_hits", _HITS, np.int64), scratch("path_ends", _HITS + 1, np.int64)
    path_cells = scratch("path_cells", _HITS * _MOST_CELLS, np.int32)
    buffers = np.zeros(_MOST_CELLS, np.uint32), np.zeros(4 * (_MOST_CELLS + 1), np.int64)
    puzzle = 0
    # For each word, the latest search that found it; the last item counts the searches.
    found_by = np.zeros(len(lexicon) + 1, np.int32)
    while puzzle < len(batch):
        puzzle, count, stuck = search_boards(
            *grids, puzzle, *moves, *index, *buffers, found_by, collector.wants_paths, hits, path_ends, path_cells
        )
        paths = Paths(path_cells[: path_ends[count]], path_ends[: count + 1]) if collector.wants_paths else None
        collector.add(hits[:count], paths)
        if stuck:
            search_board(batch, puzzle, lexicon, trie, rules, collector)
            puzzle += 1


@helper
def _link_neighbours(
    height: int, width: int, directions: int, wraps_rows: bool, wraps_columns: bool, neighbours: OutI64
) -> None:
    for cell in range(height * width):
        neighbours[cell] = 0
        for direction in range(8):
            row = moved(cell // width, down_of(direction), height, wraps_rows)
            column = moved(cell % width, right_of(direction), width, wraps_columns)
            if directions >> direction & 1 and row >= 0 and column >= 0:
                neighbours[cell] |= 1 << row * width + column


@helper
def _cells_that_follow(letter_bits: OutU32, size: int, node: int) -> int:
    """The cells whose first letter the node has a child for, sixteen to an instruction."""
    cells: int = flagged(letter_bits, 0, node)
    for group in range(16, size, 16):
        cells |= flagged(letter_bits, group, node) << group
    return cells


@kernel
def search_boards(
    cells: U16,
    starts: I64,
    rows: I32,
    columns: I32,
    first_puzzle: int,
    directions: int,
    wraps_rows: bool,
    wraps_columns: bool,
    first_only: bool,
    most_steps: int,
    symbols: U16,
    offsets: I64,
    nodes: I64,
    word_at: I32,
    shifts: I64,
    letter_bits: OutU32,
    stacks: OutI64,
    found_by: OutI32,
    wants_paths: bool,
    hits: OutI64,
    path_ends: OutI64,
    path_cells: OutI32,
) -> tuple[int, int, int]:
    """Returns the next board, the number of hits, and whether that board is one for `pruned`.

    Taking the lowest cell first makes the first path found for a word the one to report.
    """
    level = _MOST_CELLS + 1
    neighbours, untried_at, node_at, path = stacks, stacks[level:], stacks[2 * level :], stacks[3 * level :]
    count = steps = height = width = path_ends[0] = 0
    for puzzle in range(first_puzzle, len(rows)):
        board = cells[starts[at(puzzle)] : starts[at(puzzle + 1)]]
        if len(board) > _MOST_CELLS or steps > _STEPS_IN_A_CALL or 2 * count > len(hits):
            return puzzle, count, wide(len(board) > _MOST_CELLS)
        if height != rows[at(puzzle)] or width != columns[at(puzzle)]:
            height, width = wide(rows[at(puzzle)]), wide(columns[at(puzzle)])
            _link_neighbours(height, width, directions, wraps_rows, wraps_columns, neighbours)
        long_cells = 0
        for cell in range(len(board)):
            letter_bits[cell] = 1 << symbols[at(offsets[board[cell]])]
            long_cells |= (1 if offsets[board[cell] + 1] - offsets[board[cell]] > 1 else 0) << cell
        count_before, last_step = count, steps + most_steps
        for start in range(len(board)):
            found_by[-1] += start == 0 or not first_only
            search, hit = found_by[-1], puzzle << shifts[2] | start // width << shifts[0]
            hit |= start % width << COLUMN_SHIFT
            depth, used, node = 0, 0, nodes[0]
            untried = 1 << start if node & letter_bits[start] else 0
            while untried or depth:
                if not untried:
                    depth -= 1
                    used ^= 1 << path[at(depth)]
                    untried, node = untried_at[at(depth)], node_at[at(depth)]
                    continue
                cell = lowest_bit(untried)
                untried &= untried - 1
                steps += 1
                number = (node >> 32 & 0x7FFFFFFF) + popcount(node & letter_bits[at(cell)] - 1)
                if long_cells >> cell & 1:
                    for index in range(offsets[board[at(cell)]] + 1, offsets[board[at(cell)] + 1]):
                        inner, bit = nodes[at(number)], 1 << symbols[at(index)]
                        number = (inner >> 32 & 0x7FFFFFFF) + popcount(inner & bit - 1) if inner & bit else 0
                        if number == 0:
                            break
                    if number == 0:
                        continue
                path[at(depth)], reached = cell, nodes[at(number)]
                if steps > last_step or count == len(hits):
                    return puzzle, count_before, 1
                if reached < 0 and found_by[at(word_at[at(number)])] != search:
                    found_by[at(word_at[at(number)])] = search
                    hits[at(count)] = hit | wide(word_at[at(number)]) << shifts[1]
                    count += 1
                    if wants_paths:
                        path_ends[at(count)] = path_ends[at(count - 1)] + depth + 1
                        for index in range(depth + 1):
                            path_cells[at(path_ends[at(count - 1)] + index)] = path[index]
                onward = _cells_that_follow(letter_bits, len(board), reached) & neighbours[at(cell)]
                onward &= ~(used | 1 << cell)
                if onward:
                    untried_at[at(depth)], node_at[at(depth)] = untried, node
                    depth, used, untried, node = depth + 1, used | 1 << cell, onward, reached
    return len(rows), count, 0
