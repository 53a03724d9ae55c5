"""What the general walk leaves out: words that are found, words that a board cannot hold, paths without room."""

from __future__ import annotations

from typing import NamedTuple

from fastsearch.engines.grids import Moves
from fastsearch.engines.per_cell.paths import list_moves, move_fields
from fastsearch.engines.trie import Nodes
from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, low_bits, wide
from fastsearch.packed.spelling import Spelling
from fastsearch.support.arrays import I32, U8, U16, OutI32, OutI64, OutU8

PAIRS = 1 << 16
ON_PATH, _FLOODED = 1, 2
_MOST_CELLS_FOR_PAIRS = 1 << 22


class Board(NamedTuple):
    puzzle: int
    root: int
    height: int
    width: int
    codes: U16
    cells: Spelling
    moves: Moves
    # The wildcard's symbol, or -1, and a mask of the symbols that it can stand for in a word.
    wildcard: int
    is_letter: U8


class Stock(NamedTuple):
    """How many of each symbol a board has, and a mask of the pairs of them that stand side by side."""

    letters: OutI64
    pairs: OutU8
    listed: OutI64


@helper
def _pair(first: int, second: int) -> int:
    return low_bits(first, 8) << 8 | low_bits(second, 8)


@helper
def _take_stock(board: Board, knows_pairs: bool, stock: Stock) -> None:
    symbols, offsets = board.cells.symbols, board.cells.offsets
    for cell in range(len(board.codes)):
        first, last = offsets[board.codes[cell]], offsets[board.codes[cell] + 1] - 1
        for index in range(first, last + 1):
            stock.letters[symbols[at(index)]] += 1
            if index < last:
                stock.pairs[at(_pair(wide(symbols[at(index)]), wide(symbols[at(index + 1)])))] = 1
        if knows_pairs:
            for index in range(
                list_moves(cell, board.height, board.width, board.moves.directions, board.moves, stock.listed)
            ):
                following = wide(symbols[at(offsets[board.codes[at(move_fields(stock.listed[index])[0])]])])
                stock.pairs[at(_pair(wide(symbols[at(last)]), following))] = 1


@helper
def change_open_words(nodes: Nodes, root: int, open_words: OutI32, node: int, change: int) -> None:
    """`open_words` is empty until pruning starts."""
    if len(open_words):
        while node != root:
            open_words[at(node)] += change
            node = wide(nodes.parents[at(node)])
        open_words[at(root)] += change


@kernel
def count_open_words(board: Board, nodes: Nodes, ends: I32, taken: U8, stock: Stock, open_words: OutI32) -> None:
    """For each node, the words at or below it that are not yet found, and whose letters and pairs the board has."""
    knows_pairs = len(board.codes) <= _MOST_CELLS_FOR_PAIRS and board.wildcard < 0
    _take_stock(board, knows_pairs, stock)
    wild_cells = stock.letters[at(board.wildcard)] if board.wildcard >= 0 else 0
    for word in range(len(ends)):
        lacking, node = 0, wide(ends[word])
        while node != board.root:
            symbol, node = wide(nodes.labels[at(node)]), wide(nodes.parents[at(node)])
            stock.letters[at(symbol)] -= 1
            lacking += stock.letters[at(symbol)] < 0 and symbol != board.wildcard
            if knows_pairs and node != board.root:
                lacking += stock.pairs[at(_pair(wide(nodes.labels[at(node)]), symbol))] == 0
        node = wide(ends[word])
        if lacking <= wild_cells and not taken[at(node)]:
            change_open_words(nodes, board.root, open_words, node, 1)
        while node != board.root:
            stock.letters[nodes.labels[at(node)]] += 1
            node = wide(nodes.parents[at(node)])


@helper
def letters_needed(nodes: Nodes, open_words: I32, node: int) -> int:
    """A lower bound on the letters that the open words below a node still need."""
    needed = 0
    while True:
        heir = 0
        for other in range(nodes.children[at(node)], nodes.children[at(node + 1)]):
            if open_words[at(other)] == open_words[at(node)]:
                heir = other
        if heir == 0:
            return needed
        node, needed = heir, needed + 1


@helper
def letters_in_reach(board: Board, cell: int, needed: int, marks: OutU8, queue: OutI64) -> int:
    """How many letters the free cells connected to `cell` hold, counting no further than `needed`."""
    queue[0], size, done, letters = cell, 1, 0, 0
    while done < size and letters < needed:
        listed = queue[size:]
        for index in range(
            list_moves(queue[at(done)], board.height, board.width, board.moves.directions, board.moves, listed)
        ):
            other = move_fields(listed[index])[0]
            if not marks[at(other)]:
                marks[at(other)], queue[at(size)] = _FLOODED, other
                size += 1
                letters += board.cells.lengths[board.codes[at(other)]]
        done += 1
    for index in range(1, size):
        marks[at(queue[index])] = 0
    return letters
