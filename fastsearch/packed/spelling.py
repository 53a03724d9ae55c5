"""Folded texts as symbols: small numbers that stand for the letters of an alphabet."""

from __future__ import annotations

import string
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from fastsearch.puzzle.alphabet import TABLE_BYTES, fold_each
from fastsearch.puzzle.rules import Rules
from fastsearch.support import limits
from fastsearch.support.arrays import I32, I64, U16, Array, offsets_of, sizes_of
from fastsearch.support.texts import Texts, code_points

LATIN = string.ascii_lowercase
_DROPPED = 0xFFFF


class Spelling(NamedTuple):
    """Texts end to end. Symbol `i + 1` is letter `i` of an alphabet; 0 is anything outside it, and ends each word."""

    symbols: U16
    offsets: I64
    lengths: I32

    @classmethod
    def of(cls, texts: Sequence[Sequence[int]]) -> Spelling:
        lengths = np.fromiter(map(len, texts), np.int32, len(texts))
        return cls(np.fromiter(chain.from_iterable(texts), np.uint16), offsets_of(lengths), lengths)


def spell_ascii_letters(words: Texts) -> tuple[Texts, Spelling] | None:
    """Most lists are of the letters A to Z alone. Those are folded and spelled in a few passes over whole vectors."""
    typed = words.array
    folded = typed | (typed >> 1 & np.uint8(32))
    if np.count_nonzero(folded - np.uint8(ord("a")) < 26) != len(typed) - len(words):
        return None
    symbols = np.bitwise_and(typed, np.uint8(31), out=np.empty(len(typed), np.uint16))
    lengths = np.subtract(sizes_of(words.offsets), 1, dtype=np.int32, casting="unsafe")
    return Texts(folded.tobytes(), words.offsets), Spelling(symbols, words.offsets, lengths)


def spell_as_typed(words: Texts, rules: Rules) -> tuple[str, Spelling] | None:
    """The alphabet and the spelling without the folded text, for many words whose letters each fold to one or none."""
    if len(words.data) < TABLE_BYTES or words.data.isascii() or not words.zero_free:
        return None
    folded = fold_each(points := code_points(words.data.decode()), rules)
    if not folded or len(folded) > limits.DISTINCT_CELLS or max(map(len, folded.values())) > 1:
        return None
    alphabet = "".join(sorted(set(folded.values()) - {"\0"}))
    symbol_of = {letter: symbol for symbol, letter in enumerate(f"\0{alphabet}")} | {"": _DROPPED}
    table = np.zeros(ord(max(folded)) + 1, np.uint16)
    table[list(map(ord, folded))] = [symbol_of[new] for new in folded.values()]
    symbols = table.take(points)
    symbols = symbols[symbols != _DROPPED] if "" in folded.values() else symbols
    offsets = np.concatenate(([0], np.flatnonzero(symbols == 0) + 1))
    return alphabet, Spelling(symbols, offsets, (sizes_of(offsets) - 1).astype(np.int32))


def spell_code_points(words: Texts) -> tuple[str, Spelling]:
    """The alphabet of these words, and their spelling."""
    points: Array = words.array
    offsets = words.offsets
    # Plain words all get the alphabet a to z, whose symbols are the low five bits of either case.
    if np.count_nonzero(points - np.uint8(ord("a")) < 26) == len(points) - len(words):
        alphabet, symbols = LATIN, (points & np.uint8(31)).astype(np.uint16)
    else:
        if not words.data.isascii():
            points = code_points(words.data.decode())
            offsets = np.concatenate(([0], np.flatnonzero(points == 0) + 1))
        symbol_of = np.zeros(int(points.max()) + 1, np.uint16)
        symbol_of[points] = 1
        letters = np.flatnonzero(symbol_of[1:])[: limits.DISTINCT_CELLS + 1] + 1
        symbol_of[0] = 0
        symbol_of[letters] = np.arange(1, len(letters) + 1)
        alphabet, symbols = "".join(map(chr, letters.tolist())), symbol_of.take(points)
    return alphabet, Spelling(symbols, offsets, (sizes_of(offsets) - 1).astype(np.int32))


def spell_letters(words: Iterable[Sequence[str]]) -> tuple[list[str], Spelling]:
    """The same for words that are given letter by letter, where a letter may be several code points."""
    symbol_of: dict[str, int] = {}
    past_the_limit = limits.DISTINCT_CELLS + 1
    ended = Spelling.of(
        [[*(symbol_of.setdefault(one, min(len(symbol_of) + 1, past_the_limit)) for one in word), 0] for word in words]
    )
    return list(symbol_of), ended._replace(lengths=ended.lengths - 1)
