"""Candidates walk a packed trie together, without branches, so that their cache misses overlap.

This serves cells of one letter in grids that do not wrap. Edges are ignored until the end.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fastsearch.engines.per_cell.prefilter import Scan, candidate_fields, goes_on, prefilter
from fastsearch.engines.scanning import Placing, place, raw_hit
from fastsearch.engines.trie import ENDS_A_WORD, WordTrie, packed_child
from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, bit_of, kept_if, low_bits, prefetch, wide, without
from fastsearch.support.arrays import I32, I64, U8, OutI64

TOGETHER = 1024
_OPENING = 3
_DEAD = 0


class PackedTrie(NamedTuple):
    """An *opening* is three symbols, five bits each. It skips the densest levels of the trie."""

    nodes: I64
    word_at: I32
    # The packed node that each opening reaches, with ENDS_A_WORD if a word of two or three letters ends on the way.
    openings: I64
    # Those words, plus one. The third symbol of a word of two letters is 0.
    short_words: I32

    @classmethod
    def of(cls, trie: WordTrie) -> PackedTrie:
        shape, openings, short_words = trie.shape, np.zeros(1 << 15, np.int64), np.zeros(1 << 15, np.int32)
        low, high, texts = 0, 1, np.zeros(1, np.int64)
        for depth in range(1, _OPENING + 1):
            above, (low, high) = low, shape.children[[low, high]]
            texts = texts[shape.parents[low:high] - above] << 5 | shape.labels[low:high]
            if depth == 2:
                short_words[texts << 5] = trie.word_at[low:high] + 1
                openings.reshape(-1, 32)[texts[trie.word_at[low:high] >= 0]] = ENDS_A_WORD
        short_words[texts] = trie.word_at[low:high] + 1
        openings[texts] |= trie.packed[low:high]
        return cls(trie.packed, trie.word_at, openings, short_words)


@helper
def _walker(node: int, candidate: int) -> int:
    """A node's number and a candidate's."""
    return node << 32 | candidate


@helper
def _stepped(trie: PackedTrie, node: int, symbol: int, candidate: int) -> int:
    walker = kept_if(bit_of(node, symbol), _walker(packed_child(node, 1 << symbol), candidate))
    prefetch(trie.nodes, walker >> 32)
    return walker


@helper
def _ends_a_word(node: int) -> int:
    return bit_of(node, 63)


@helper
def _tag(tags: U8, candidate: int, depth: int) -> int:
    position, _, step = candidate_fields(candidate)
    return wide(tags[at(position + depth * step)])


@helper
def _raw_hit_of(word: int, candidate: int) -> int:
    position, direction, _ = candidate_fields(candidate)
    return raw_hit(word, position, direction)


@helper
def _set_out(tags: U8, candidates: I64, trie: PackedTrie, walkers: OutI64, out: OutI64) -> int:
    """Takes each candidate four letters on. Shorter words go to `out`. Short loops let more loads overlap."""
    count = 0
    for index in range(len(candidates)):
        candidate = candidates[index]
        text = _tag(tags, candidate, 0) << 10 | _tag(tags, candidate, 1) << 5 | _tag(tags, candidate, 2)
        walkers[index] = text << 5 | _tag(tags, candidate, 3)
        prefetch(trie.openings, text)
    for index in range(len(candidates)):
        text, fourth = walkers[index] >> 5, low_bits(walkers[index], 5)
        opening = trie.openings[at(text)]
        walkers[index] = _stepped(trie, opening, fourth, index)
        if _ends_a_word(opening):
            two, three = trie.short_words[at(text & ~31)], trie.short_words[at(text)]
            out[at(count)] = _raw_hit_of(two - 1, candidates[index])
            count += two > 0
            out[at(count)] = _raw_hit_of(three - 1, candidates[index])
            count += (three > 0) & (text & 31 > 0)
    return count


@helper
def _walk(tags: U8, some: I64, trie: PackedTrie, longest_line: int, walkers: OutI64, out: OutI64) -> tuple[int, int]:
    """Returns the number of raw hits, and the steps taken past the openings."""
    count = fresh = _set_out(tags, some, trie, walkers, out)
    alive, depth, steps = without(walkers[: len(some)], _DEAD), _OPENING + 1, 0
    while alive and depth <= longest_line:
        ended = out[count:]
        for index in range(alive):
            walker = walkers[index]
            node, which = trie.nodes[at(walker >> 32)], low_bits(walker, 32)
            symbol = _tag(tags, some[at(which)], depth)
            ended[index] = kept_if(_ends_a_word(node), walker)
            walkers[index] = _stepped(trie, node, symbol, which)
        count, steps = count + without(ended[:alive], _DEAD), steps + alive
        alive, depth = without(walkers[:alive], _DEAD), depth + 1
    for index in range(fresh, count):
        prefetch(trie.word_at, out[at(index)] >> 32)
    for index in range(fresh, count):
        walker = out[at(index)]
        out[at(index)] = _raw_hit_of(wide(trie.word_at[at(walker >> 32)]), some[at(low_bits(walker, 32))])
    return count, steps


@kernel
def scan_plain(
    scan: Scan, low: int, high: int, trie: PackedTrie, longest_line: int, placing: Placing, walkers: OutI64
) -> tuple[int, int, int]:
    """Returns how far it came, the number of hits, and the steps past the openings that ended no word."""
    count = vain = 0
    while low < high and goes_on(count, vain):
        start, low = low, min(high, low + scan.stretch)
        candidates = scan.work.candidates[: prefilter(scan.tape, scan.tables, start, low, scan.work)]
        for first in range(0, len(candidates), TOGETHER):
            some = candidates[first : first + TOGETHER]
            ended, steps = _walk(scan.tape.tags, some, trie, longest_line, walkers, scan.hits[count:])
            count, vain = count + ended, vain + steps - ended
    return low, place(scan.hits[:count], placing), vain
