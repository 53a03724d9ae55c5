"""The word trie, numbered breadth first, so that a node's children are neighbours in symbol order."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fastsearch.kernels import helper
from fastsearch.kernels.bits import at, bit_of, low_bits, popcount, wide
from fastsearch.packed.lexicon import Lexicon
from fastsearch.packed.spelling import Spelling
from fastsearch.support.arrays import I32, I64, U16, Array, run_starts
from fastsearch.support.caching import cached
from fastsearch.support.startup import frozen

# With this many symbols or fewer, a node fits in one integer.
PACKED_SYMBOLS = 31
# Each symbol below this has a bit in a node's mask. The rest share the last bit.
MASKED_SYMBOLS = 63
ENDS_A_WORD = -1 << 63


@frozen
class Trie:
    """The roots come first. The children of `node` are `children[node]` up to `children[node + 1]`."""

    labels: U16
    parents: I32
    children: I32
    # The node at which each pattern ends, in the order given.
    ends: I32

    @classmethod
    def of(cls, symbols: U16, starts: I64, lengths: I32, root_of: Array, roots: int = 1) -> Trie:
        """Pattern `i` is `lengths[i]` symbols from `starts[i]` on, and hangs from the node `root_of[i]`.

        One sort gives a whole level: that of the patterns by their node in the level above, and their next symbol.
        """
        labels, parents = [np.zeros(roots, np.uint16)], [np.zeros(roots, np.int32)]
        child_counts, ends = [np.array([roots], np.int32)], np.empty(len(starts), np.int32)
        patterns, nodes, first_node = np.arange(len(starts)), root_of.astype(np.int64), 0
        pattern_bits = len(starts).bit_length()
        for depth in range(int(lengths.max())):
            steps = (nodes << 16 | symbols[starts[patterns] + depth]) << pattern_bits | patterns
            steps.sort()
            patterns, steps = steps & (1 << pattern_bits) - 1, steps >> pattern_bits
            is_new, above = run_starts(steps), len(labels[-1])
            new = steps[is_new]
            labels.append(new.astype(np.uint16))
            parents.append((new >> 16).astype(np.int32) + first_node)
            child_counts.append(np.bincount(new >> 16, minlength=above).astype(np.int32))
            nodes, first_node = is_new.cumsum() - 1, first_node + above
            ends[patterns] = nodes + first_node
            goes_on = np.flatnonzero(lengths[patterns] > depth + 1)
            patterns, nodes = patterns[goes_on], nodes[goes_on]
        children = np.concatenate([*child_counts, np.zeros(len(labels[-1]), np.int32)])
        return cls(np.concatenate(labels), np.concatenate(parents), children.cumsum(out=children), ends)

    def __len__(self) -> int:
        return len(self.labels)

    def by_node(self, ends: Array, words: Array) -> I32:
        """For each node, the word that ends there, or -1."""
        word_at = np.full(len(self), -1, np.int32)
        word_at[ends] = words
        return word_at

    def masks(self) -> I64:
        """For each node, a bit for each symbol that it has a child for. One more item is spare."""
        masks = np.zeros(len(self) + 1, np.int64)
        for low in range(self.children[0], len(self), 1 << 20):
            labels, parents = self.labels[low : low + (1 << 20)], self.parents[low : low + (1 << 20)]
            firsts = np.flatnonzero(run_starts(parents))
            masks[parents[firsts]] |= np.bitwise_or.reduceat(np.int64(1) << np.minimum(labels, MASKED_SYMBOLS), firsts)
        return masks


class Nodes(NamedTuple):
    """A trie of any alphabet, as kernels take it. If each puzzle has its own list, its number is its root."""

    masks: I64
    children: I32
    labels: U16
    parents: I32
    word_at: I32
    has_one_root: bool


def packs(lexicon: Lexicon) -> bool:
    """Whether kernels may take the trie as `WordTrie.packed`."""
    return len(lexicon.alphabet) <= PACKED_SYMBOLS and len(lexicon.starts) == 2


class WordTrie:
    """The trie of a lexicon's words. A word is its place in its list."""

    def __init__(self, lexicon: Lexicon) -> None:
        words, spelling, self._roots = lexicon.words, lexicon.spelling, len(lexicon.starts) - 1
        lists = lexicon.list_of(words)
        self.shape = Trie.of(spelling.symbols, spelling.offsets[words], spelling.lengths[words], lists, self._roots)
        self.word_at = self.shape.by_node(self.shape.ends, words - lexicon.starts[lists])
        self.packs = packs(lexicon)
        self._list_starts = np.searchsorted(words, lexicon.starts)

    @cached
    def nodes(self) -> Nodes:
        shape = self.shape
        return Nodes(shape.masks(), shape.children, shape.labels, shape.parents, self.word_at, self._roots == 1)

    @cached
    def packed(self) -> I64:
        """Each node as its mask (low 32 bits), its first child (next 31), and ENDS_A_WORD."""
        packed = self.shape.masks()
        packed.view(np.int32)[int(np.little_endian) :: 2] = self.shape.children
        packed[self.shape.ends] |= ENDS_A_WORD
        return packed

    def ends_below(self, root: int) -> I32:
        """The nodes at which the words of one list end."""
        return self.shape.ends[self._list_starts[root] : self._list_starts[root + 1]]


@helper
def packed_child(node: int, symbol_bit: int) -> int:
    """The number of a packed node's child for a symbol, if it has one."""
    return low_bits(node >> 32, 31) + popcount(node & symbol_bit - 1)


@helper
def root_for(nodes: Nodes, puzzle: int) -> int:
    return 0 if nodes.has_one_root else puzzle


@helper
def child(nodes: Nodes, node: int, symbol: int) -> int:
    """The node that a symbol leads to, or 0."""
    mask = nodes.masks[at(node)]
    low = wide(nodes.children[at(node)]) + popcount(low_bits(mask, min(symbol, MASKED_SYMBOLS)))
    if symbol < MASKED_SYMBOLS:
        return low if bit_of(mask, symbol) else 0
    high = wide(nodes.children[at(node + 1)])
    while low < high:
        middle = (low + high) >> 1
        if nodes.labels[at(middle)] == symbol:
            return middle
        if nodes.labels[at(middle)] < symbol:
            low = middle + 1
        else:
            high = middle
    return 0


@helper
def descend(nodes: Nodes, node: int, cells: Spelling, code: int) -> int:
    """The node that all the letters of a cell lead to, or 0."""
    for index in range(cells.offsets[at(code)], cells.offsets[at(code + 1)]):
        node = child(nodes, node, wide(cells.symbols[at(index)]))
        if node == 0:
            break
    return node
