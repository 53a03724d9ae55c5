"""The word trie, numbered breadth first, so that a node's children are neighbours in symbol order."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fastsearch.kernels import kernel
from fastsearch.kernels.bits import at, wide
from fastsearch.kernels.steps import MASKED_SYMBOLS
from fastsearch.packed.lexicon import Lexicon
from fastsearch.support.arrays import I32, I64, U16, Array, OutI32, OutI64, OutU16, offsets_of

# With this many symbols or fewer, a node fits in one integer.
PACKED_SYMBOLS = 31


@dataclass(frozen=True, eq=False)
class Trie:
    """Node 0 is the root. The children of `node` are `children[node]` up to `children[node + 1]`."""

    labels: U16
    parents: I32
    children: I32
    masks: I64
    # The node at which each pattern ends, in the order given.
    ends: I32

    @classmethod
    def of(cls, patterns: list[str], symbols: U16, starts: I64, lengths: I32) -> Trie:
        """Pattern `i` is spelled by `lengths[i]` symbols from `starts[i]` on. `patterns` only sorts them."""
        order = np.array(sorted(range(len(patterns)), key=patterns.__getitem__), np.int64)
        shared = np.empty(len(order), np.int32)
        at_depth = np.zeros(int(lengths.max()) + 1, np.int64)
        _measure(symbols, starts, lengths, order, shared, at_depth)
        next_node = offsets_of(at_depth) + 1
        nodes = int(next_node[-1])
        labels, parents, masks = (
            np.zeros(nodes, np.uint16),
            np.zeros(nodes, np.int32),
            np.zeros(nodes, np.int64),
        )
        ends = np.empty(len(order), np.int32)
        link_nodes(symbols, starts, lengths, order, shared, next_node, labels, parents, masks, ends)
        children = (offsets_of(np.bincount(parents[1:], minlength=nodes)) + 1).astype(np.int32)
        return cls(labels, parents, children, masks, ends)

    def __len__(self) -> int:
        return len(self.labels)

    def by_node(self, ends: Array, words: Array) -> I32:
        """For each node, the word that ends there, or -1."""
        word_at = np.full(len(self), -1, np.int32)
        word_at[ends] = words
        return word_at


class WordTrie:
    """The trie of a lexicon's words."""

    def __init__(self, lexicon: Lexicon) -> None:
        words, spelling = lexicon.words, lexicon.spelling
        patterns = list(map(lexicon.folded_list.__getitem__, words.tolist()))
        self.nodes = Trie.of(patterns, spelling.symbols, spelling.offsets[words], spelling.lengths[words])
        self.word_at = self.nodes.by_node(self.nodes.ends, words)
        self.packs = len(lexicon.alphabet) <= PACKED_SYMBOLS

    @cached_property
    def packed(self) -> I64:
        """Each node as its mask (low 32 bits) and first child (next 31). It is negative if it ends a word."""
        packed: I64 = self.nodes.masks | self.nodes.children[:-1].astype(np.int64) << 32
        packed[self.nodes.ends] |= np.int64(-1 << 63)
        return packed

    def nodes_at_depth(self, depth: int) -> I32:
        """The node that each text of this many symbols reaches, five bits to a symbol; 0 if there is none."""
        low, high, texts = 0, 1, np.zeros(1, np.int64)
        for _ in range(depth):
            above, (low, high) = low, self.nodes.children[[low, high]]
            texts = texts[self.nodes.parents[low:high] - above] << 5 | self.nodes.labels[low:high]
        table = np.zeros(1 << 5 * depth, np.int32)
        table[texts] = np.arange(low, high)
        return table


@kernel
def _measure(symbols: U16, starts: I64, lengths: I32, order: I64, shared: OutI32, at_depth: OutI64) -> None:
    """How much each pattern shares with the one sorted before it, and so how many nodes each depth has."""
    before = before_length = 0
    for rank in range(len(order)):
        start, length = starts[at(order[rank])], wide(lengths[at(order[rank])])
        common = 0
        while common < length and common < before_length:
            if symbols[at(start + common)] != symbols[at(before + common)]:
                break
            common += 1
        shared[rank] = common
        for depth in range(common, length):
            at_depth[at(depth)] += 1
        before, before_length = start, length


@kernel
def link_nodes(
    symbols: U16,
    starts: I64,
    lengths: I32,
    order: I64,
    shared: I32,
    next_node: OutI64,
    labels: OutU16,
    parents: OutI32,
    masks: OutI64,
    ends: OutI32,
) -> None:
    """In sorted order, the latest node of each depth lies on the path of the current pattern."""
    for rank in range(len(order)):
        pattern = at(order[rank])
        node = next_node[at(shared[rank] - 1)] - 1 if shared[rank] else 0
        for depth in range(shared[rank], lengths[pattern]):
            symbol, new = wide(symbols[at(starts[pattern] + depth)]), next_node[at(depth)]
            next_node[at(depth)] += 1
            labels[at(new)], parents[at(new)] = symbol, node
            if symbol < MASKED_SYMBOLS:
                masks[at(node)] |= 1 << symbol
            node = new
        ends[pattern] = node
