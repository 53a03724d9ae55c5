"""What the building kernel is given, and what it gives back."""

from __future__ import annotations

from typing import NamedTuple

from fastsearch.generator.kernels.filling import Alphabet
from fastsearch.support.arrays import I32, I64, OutI32, OutI64

# The arrays of a canvas that have an item for each node, and one more for the unusual letters.
NODE_ARRAYS = 4


class Source(NamedTuple):
    """What the puzzles are made of. The words from `first_bonus` on are not listed."""

    letters: I32
    offsets: I64
    first_bonus: int
    message: I32
    alphabet: Alphabet
    has_decoys: bool


class Bans(NamedTuple):
    """Tries: of the words that no puzzle may spell, and, unless empty, of those and more that the filler avoids."""

    firm: OutI64
    wider: OutI64
    openers: I64
    longest: int


class Orders(NamedTuple):
    """For each puzzle. Its words are laid in the order of `picks`; one with no `directions` is left out."""

    picks: I32
    directions: I32
    rows: I32
    columns: I32
    states: OutI64
    budget: int


class Scratch(NamedTuple):
    tally: OutI64
    trie: OutI64
    openers: OutI64
    tops: OutI32
    for_nodes: OutI32
    for_words: OutI32


class Built(NamedTuple):
    """For each puzzle. `grids` comes with its holes, and zeros."""

    grids: OutI32
    places: OutI32
    strays: OutI32
    outcomes: OutI32
