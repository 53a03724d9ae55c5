"""Straight occurrences that involve a wildcard. They are few, so the rest are left to the plain search.

Those through a wild cell are followed from the starts in line with it. Those of a wild word on ordinary cells come
through the prefilter. A call that meets too much work gives up, and `pruned` takes the batch.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fastsearch.engines.grids import Grids, Moves, locate
from fastsearch.engines.per_cell.following import start_of
from fastsearch.engines.per_cell.prefilter import Scan, goes_on, prefilter
from fastsearch.engines.per_cell.tape import distinct_by_size
from fastsearch.engines.scanning import HIT_BUFFER, scratch
from fastsearch.engines.trie import Nodes, WordTrie, child, root_for
from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, bit_of, wide
from fastsearch.kernels.steps import down_of, moved, right_of
from fastsearch.packed.batch import Batch
from fastsearch.packed.hits import Collector, HitLayout, hit_of
from fastsearch.packed.lexicon import Lexicon
from fastsearch.puzzle.rules import Rules
from fastsearch.support.arrays import I64, U8, Array, OutI32, OutI64

# As a number of steps, it spends any allowance.
GIVEN_UP = 1 << 61
_MOST_STEPS = 1 << 25


class Wild(NamedTuple):
    grids: Grids
    moves: Moves
    nodes: Nodes
    layout: HitLayout
    symbol: int
    # Masks of the symbols that a word's wildcard can stand for, and of the codes that hold a wildcard.
    is_letter: U8
    is_wild: U8
    # The nodes that one line leads to, level by level.
    reached: OutI32

    @classmethod
    def of(cls, batch: Batch, lexicon: Lexicon, trie: WordTrie, rules: Rules, layout: HitLayout) -> Wild:
        given = Grids.of(batch, lexicon), Moves.of(rules), trie.nodes, layout
        reached = scratch("reached", len(trie.shape) + 2, np.int32)
        is_letter = lexicon.is_letter * (lexicon.wild_symbol <= len(lexicon.alphabet))
        return cls(*given, lexicon.wild_symbol, is_letter, _wild_codes(batch, lexicon), reached)


def _wild_codes(batch: Batch, lexicon: Lexicon) -> U8:
    cells = lexicon.spell_cells(batch)
    return np.logical_or.reduceat(cells.symbols == lexicon.wild_symbol, cells.offsets[:-1]).view(np.uint8)


def wild_cells(batch: Batch, lexicon: Lexicon) -> I64:
    """Where they are among the batch's cells."""
    is_wild = _wild_codes(batch, lexicon)
    codes = np.flatnonzero(is_wild).tolist()
    mask: Array = batch.cells == codes[0] if len(codes) == 1 else is_wild[batch.cells]
    return np.flatnonzero(mask)


def search_around(
    cells: I64, batch: Batch, lexicon: Lexicon, trie: WordTrie, rules: Rules, collector: Collector
) -> None:
    wild, hits = Wild.of(batch, lexicon, trie, rules, collector.layout), scratch("hits", HIT_BUFFER, np.int64)
    while len(cells):
        done, count, steps = follow_around(cells, distinct_by_size(rules).reshape(-1), lexicon.longest, wild, hits)
        collector.allowance.spend(steps)
        collector.add(hits[:count])
        cells = cells[done:]


@helper
def _follow(
    wild: Wild, puzzle: int, row: int, column: int, direction: int, least: int, most: int, hits: OutI64, count: int
) -> tuple[int, int]:
    """Adds the words of `least` to `most` cells that start here. With `most` at 0, those before any wild cell.

    Returns how many hits there now are, and the steps taken.
    """
    (codes, shapes, cells), moves, nodes, layout, wildcard, is_letter, is_wild, reached = wild
    height, width, floor = wide(shapes.rows[at(puzzle)]), wide(shapes.columns[at(puzzle)]), shapes.starts[at(puzzle)]
    first_row, first_column, length = row, column, 0
    reached[0], low, high = root_for(nodes, puzzle), 0, 1
    while low < high and row >= 0 and column >= 0:
        code = wide(codes[at(floor + row * width + column)])
        if is_wild[at(code)] and not most:
            break
        for letter in range(cells.offsets[at(code)], cells.offsets[at(code + 1)]):
            symbol, top = wide(cells.symbols[at(letter)]), high
            for node in reached[low:high]:
                if symbol == wildcard:
                    for other in range(nodes.children[at(node)], nodes.children[at(node + 1)]):
                        reached[at(top)], top = other, top + 1
                    continue
                for choice in range(1 + is_letter[at(symbol)]):
                    reached[at(top)] = child(nodes, wide(node), wildcard if choice else symbol)
                    top += reached[at(top)] > 0
            low, high = high, top
        length += 1
        for index in range(low, high if length >= least else low):
            word = wide(nodes.word_at[at(reached[at(index)])])
            if word >= 0:
                if count == len(hits):
                    return count, _MOST_STEPS
                hits[at(count)], count = hit_of(layout, puzzle, word, first_row, first_column, direction), count + 1
        row = moved(row, down_of(direction), height, moves.wraps_rows)
        column = moved(column, right_of(direction), width, moves.wraps_columns)
        if length == most or (row == first_row and column == first_column):
            break
    return count, high


@kernel
def follow_around(cells: I64, directions: I64, longest: int, wild: Wild, hits: OutI64) -> tuple[int, int, int]:
    """Returns how many cells it took, the hits and the steps. An occurrence belongs to the first wild cell on it."""
    (codes, shapes, _), moves = wild.grids, wild.moves
    done = count = steps = 0
    while done < len(cells) and goes_on(count, steps):
        puzzle, wild_row, wild_column = locate(shapes, cells[done])
        height, width = wide(shapes.rows[at(puzzle)]), wide(shapes.columns[at(puzzle)])
        # The ninth way is for the words that fill this one cell.
        ways, done = directions[4 * min(height, 3) + min(width, 3)] | 256, done + 1
        for way in range(9):
            row, column, direction = wild_row, wild_column, way & 7
            for behind in range(1 if way == 8 else longest * bit_of(ways, way)):
                least, most = (1, 1) if way == 8 else (max(2, behind + 1), longest)
                count, taken = _follow(wild, puzzle, row, column, direction, least, most, hits, count)
                steps += taken
                if steps >= _MOST_STEPS:
                    return done, 0, GIVEN_UP
                row = moved(row, -down_of(direction), height, moves.wraps_rows)
                column = moved(column, -right_of(direction), width, moves.wraps_columns)
                if row < 0 or column < 0 or wild.is_wild[codes[at(shapes.starts[at(puzzle)] + row * width + column)]]:
                    break
    return done, count, steps


@kernel
def scan_wild(scan: Scan, low: int, high: int, wild: Wild) -> tuple[int, int, int]:
    """As `scan_any`, for words with a wildcard."""
    count = steps = 0
    while low < high and goes_on(count, steps):
        start, low = low, min(high, low + scan.stretch)
        for candidate in scan.work.candidates[: prefilter(scan.tape, scan.tables, start, low, scan.work)]:
            puzzle, row, column, direction = start_of(candidate, scan.tape, wild.grids.shapes, wild.moves)
            count, taken = _follow(wild, puzzle, row, column, direction, 2, 0, scan.hits, count)
            steps += taken
            if steps >= _MOST_STEPS:
                return low, 0, GIVEN_UP
    return low, count, steps
