"""The first five cells of each word, and the tables in which the prefilter looks for them."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple, TypeAlias

import numpy as np

from fastsearch.engines.per_cell.tape import REACH, tags_of
from fastsearch.engines.trie import PACKED_SYMBOLS
from fastsearch.kernels.lanes import hash_of
from fastsearch.packed.lexicon import Lexicon
from fastsearch.support.arrays import U8, U16, U32, Array, ranges, run_starts

# For each number of cells from two to five, a row for each prefix and a column for each cell's tag.
Prefixes: TypeAlias = dict[int, Array]
# The spellings of the cells of several letters.
LongCells: TypeAlias = frozenset[tuple[int, ...]]

_MOST_BUCKETED = 24
# Prefixes for each item of a hashed table: what its size aims at, and the most at which to skip every other window.
_LIGHT_LOAD, _HEAVY_LOAD = 0.125, 1
_MOST_SPLITS = 1 << 22
_DIGEST_FACTOR = np.int64(0x1E3779B97F4A7C15)
# A cell picks three bits of a byte, by the word's direction and the low four bits of its tag.
_TRIPLES = np.array(list(combinations(range(8), 3)))[np.arange(32) * 23 % 56].reshape(2, 16, 3)


class Tables(NamedTuple):
    # Tables of 16 for `shuffled`: five for buckets, or one for each direction.
    shuffles: U8
    # Empty for buckets. A bit is clear if some word wants it.
    hashed: U32
    shift: int
    skips: bool
    fewest_cells: int


def tables_for(lexicon: Lexicon, long_cells: LongCells) -> Tables:
    prefixes = _prefixes(lexicon, long_cells)
    if prefixes is None:
        return Tables(np.full(5 * 32, 255, np.uint8), np.empty(0, np.uint32), 0, False, 2)
    fewest = min((cells for cells, rows in prefixes.items() if len(rows)), default=REACH + 1)
    if sum(map(len, prefixes.values())) <= _MOST_BUCKETED:
        return Tables(_twice(_buckets(prefixes)), np.empty(0, np.uint32), 0, False, fewest)
    tags = _tag_count(lexicon)
    # A short word is entered once for every tag that could follow it.
    load = sum(2 * len(rows) * tags ** (REACH + 1 - cells) for cells, rows in prefixes.items())
    shift = 16 - min(16, max(12, int(load / _LIGHT_LOAD).bit_length()))
    skips = load < _HEAVY_LOAD * (1 << 16)
    shuffles = _twice((1 << _TRIPLES).sum(axis=2))
    return Tables(shuffles, _hashed(prefixes, tags, shift, skips), shift, skips, fewest)


def _tag_count(lexicon: Lexicon) -> int:
    """With zero. Where words have a wildcard, the letters outside their alphabet have symbols too."""
    return min(len(lexicon.alphabet) + 2 * lexicon.is_wild, PACKED_SYMBOLS) + 1


def _prefixes(lexicon: Lexicon, long_cells: LongCells) -> Prefixes | None:
    """Every way to spread the words over cells. None if there are too many."""
    symbols, prefixes = lexicon.spelling.symbols, {}
    places = lexicon.spelling.offsets[lexicon.words]
    codes = np.zeros_like(places)
    if lexicon.is_wild and long_cells:
        return None
    for cells in range(1, REACH + 2):
        tags: Array = tags_of(symbols[places])
        if lexicon.is_wild:
            # A wildcard is entered as every tag.
            is_wild = symbols[places] == lexicon.wild_symbol
            copies = np.where(is_wild, _tag_count(lexicon) - 1, 1)
            if copies.sum() > _MOST_SPLITS + len(lexicon):
                return None
            places, codes, tags = (
                places.repeat(copies),
                codes.repeat(copies),
                ranges(np.where(is_wild, 1, tags), copies),
            )
        codes = codes << 5 | tags
        ways = [(places + 1, codes)]
        for length, chosen in _long_cells_at(symbols, places, long_cells):
            ways.append((places[chosen] + length, codes[chosen]))
            if sum(len(way[0]) for way in ways) > _MOST_SPLITS + len(lexicon):
                return None
        places, codes = map(np.concatenate, zip(*ways, strict=True))
        goes_on = (symbols[places] > 0) & (cells <= REACH)
        ended = np.sort(codes[~goes_on]).astype(np.int32)
        prefixes[cells] = ended[run_starts(ended), None] >> 5 * np.arange(cells, dtype=np.int32)[::-1] & 31
        places, codes = places[goes_on], codes[goes_on]
    # A word that fills one cell has no direction.
    del prefixes[1]
    return prefixes


def _long_cells_at(symbols: U16, places: Array, long_cells: LongCells) -> Iterator[tuple[int, Array]]:
    """For each length, which of these places of the words may start such a cell. Digests stand for texts."""
    if not long_cells:
        return
    longest = max(map(len, long_cells))
    factors = np.cumprod(np.full(longest, _DIGEST_FACTOR))
    wanted = [factors[: len(cell)] @ cell for cell in long_cells]
    chosen, digests = np.arange(len(places)), symbols[places] * factors[0]
    for length in range(2, longest + 1):
        following = symbols[places[chosen] + length - 1]
        chosen, digests = chosen[following > 0], (digests + following * factors[length - 1])[following > 0]
        yield length, chosen[np.isin(digests, wanted)]


def _twice(tables: Array) -> U8:
    return np.tile(tables, 2).astype(np.uint8).reshape(-1)


def _buckets(prefixes: Prefixes) -> Array:
    """For each place and tag, which of eight buckets want it.

    Each prefix, the likeliest first, joins the bucket whose chance of passing a random start it raises least.
    """
    rows = [row for rows in prefixes.values() for row in (rows & 15).tolist()]
    chances = np.bincount([tag for row in rows for tag in row], minlength=16) + 1.0
    chances /= chances.sum()
    masks = np.ones((len(rows), REACH + 1, 16), bool)
    for mask, row in zip(masks, rows, strict=True):
        mask[: len(row)] = np.equal.outer(row, np.arange(16))
    wanted = np.zeros((8, REACH + 1, 16), bool)
    for mask in masks[np.argsort(-(masks @ chances).prod(axis=1), kind="stable")]:
        wanted[np.argmin(((wanted | mask) @ chances).prod(axis=1) - (wanted @ chances).prod(axis=1))] |= mask
    return np.packbits(wanted, axis=0).reshape(wanted.shape[1:])


def _hashed(prefixes: Prefixes, tags: int, shift: int, skips: bool) -> U32:
    """An item has two bytes for words that start with the window, and two for those that start a step sooner.

    One byte is for the window's second cell, which tells most windows of one hash apart; one for the cell beside it.
    """
    wanted = np.zeros((1 << 16 - shift, 2, 2, 8), bool)
    for cells, rows in prefixes.items():
        for lead in range(1 + skips):
            known = list(rows.T[lead : lead + REACH, :, None])
            free = np.indices((tags,) * (REACH - len(known)), np.int32)
            window = known + [each.reshape(1, -1) for each in free]
            for is_backward, (a, b, c, d) in enumerate((window, window[::-1])):
                slots = hash_of(a, b, c, d, shift)
                wanted[slots[:, :, None], lead, 0, _TRIPLES[is_backward, b & 15]] = True
                if lead or cells > REACH:
                    beside = rows[:, 0 if lead else REACH, None]
                    wanted[slots[:, :, None], lead, 1, _TRIPLES[is_backward, beside & 15]] = True
                else:
                    wanted[slots, lead, 1] = True
    return np.packbits(~wanted.reshape(-1), bitorder="little").view(np.uint32)
