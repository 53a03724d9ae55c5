"""The dense table of `aho-corasick-jit`. A state is its row's offset in the table, and is odd if a word ends there."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fastsearch.engines.trie import Trie
from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, wide
from fastsearch.packed.lexicon import Lexicon
from fastsearch.support.arrays import I32, U16, OutI32, OutU32
from fastsearch.support.errors import UsageError

_MOST_TABLE_BYTES = 1 << 30
# The outputs of a node lie side by side. The last is its longest suffix that ends a word.
WORD, REVERSED_WORD, DEPTH, NEXT_OUTPUT, FIELDS = range(5)


class Automaton(NamedTuple):
    table: OutU32
    outputs: OutI32
    row_size: int
    shortest: int
    longest: int


def automaton_of(lexicon: Lexicon) -> Automaton:
    words, symbols = lexicon.words, lexicon.spelling.symbols
    starts, lengths = lexicon.spelling.offsets[words], lexicon.lengths[words]
    trie = Trie.of(
        np.concatenate([symbols, symbols[::-1]]),
        np.concatenate([starts, 2 * len(symbols) - starts - lengths]),
        np.concatenate([lengths, lengths]),
        np.zeros(2 * len(words), np.int64),
    )
    # Room for symbol 0 and for the odd states' shift by one, and even so that the shift shows.
    row_size = len(lexicon.alphabet) + 3 & ~1
    if len(trie) * row_size * 4 > _MOST_TABLE_BYTES:
        raise UsageError(
            "the engine aho-corasick-jit cannot hold these words: its table would take more than "
            f"{_MOST_TABLE_BYTES >> 20:,} MB; use --engine per-cell"
        )
    outputs = np.zeros((len(trie), FIELDS), np.int32)
    outputs[:, WORD] = trie.by_node(trie.ends[: len(words)], words)
    outputs[:, REVERSED_WORD] = trie.by_node(trie.ends[len(words) :], words)
    table = np.zeros(len(trie) * row_size, np.uint32)
    automaton = Automaton(table, outputs.reshape(-1), row_size, max(2, lexicon.shortest), lexicon.longest)
    states, suffixes = np.zeros((2, len(trie)), np.uint32)
    _fill(trie.children, trie.labels, automaton, states, suffixes)
    return automaton


@helper
def _ends_a_word(outputs: I32, node: int) -> bool:
    return bool(outputs[at(FIELDS * node + WORD)] >= 0 or outputs[at(FIELDS * node + REVERSED_WORD)] >= 0)


@kernel
def _fill(children: I32, labels: U16, automaton: Automaton, states: OutU32, suffixes: OutU32) -> None:
    """A node's row is that of its longest proper suffix, with its own children written over it."""
    table, outputs, row_size = automaton.table, automaton.outputs, automaton.row_size
    for node in range(len(labels)):
        state, suffix = wide(states[node]), wide(suffixes[node])
        for symbol in range(row_size - 1):
            table[at(state + symbol)] = table[at(suffix + symbol)]
        for new in range(children[node], children[node + 1]):
            new_suffix = wide(table[at(state + labels[at(new)])])
            behind = new_suffix // row_size
            further = behind if _ends_a_word(outputs, behind) else outputs[at(FIELDS * behind + NEXT_OUTPUT)]
            outputs[at(FIELDS * new + NEXT_OUTPUT)] = further
            outputs[at(FIELDS * new + DEPTH)] = outputs[FIELDS * node + DEPTH] + 1
            states[at(new)] = new * row_size + (1 if _ends_a_word(outputs, new) else new_suffix & 1)
            suffixes[at(new)], table[at(state + labels[at(new)])] = new_suffix, states[at(new)]
