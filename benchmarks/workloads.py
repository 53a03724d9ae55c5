"""Seeded workloads: grids with English letter frequencies, and real words."""

from dataclasses import dataclass
from functools import cache
from random import Random

import numpy as np
from english_words import get_english_words_set

from fastsearch.bench.synthetic import random_grids

STEPS = ((0, 1), (1, 0), (1, 1), (1, -1), (0, -1), (-1, 0), (-1, -1), (-1, 1))


@cache
def dictionary(shortest=4, longest=99):
    words = get_english_words_set(["web2"], alpha=True, lower=True)
    return sorted(word.upper() for word in words if shortest <= len(word) <= longest)


def some_words(count, seed=0):
    return Random(seed).sample(dictionary(4, 12), count)


@dataclass(frozen=True)
class Workload:
    grids: int
    side: int
    # None is the whole dictionary.
    words: int | None

    def make(self, scale=1.0):
        if self.grids == 1:
            count, side = 1, max(20, int(self.side * scale**0.5))
        else:
            count, side = max(2, int(self.grids * scale)), self.side
        words = dictionary() if self.words is None else some_words(self.words)
        return random_grids(count, side, side), words if scale == 1 else words[:: 1 + len(words) // 1001]


SHARED = {
    "15x15, 20 words": Workload(40_000, 15, 20),
    "15x15, 1,000 words": Workload(40_000, 15, 1000),
    "50x50, dictionary": Workload(800, 50, None),
    "3000x3000, 10,000 words": Workload(1, 3000, 10_000),
}


def own_lists(count, side=15, words=20):
    """Puzzles as a book has them: each with its own words, laid in it where they find room."""
    random, grids, pool = Random(0), random_grids(count, side, side), dictionary(4, 12)
    lists = [" ".join(random.sample(pool, words)).split() for _ in range(count)]
    places = {length: places_for(length, side) for length in range(4, 13)}
    for grid, listed in zip(grids.reshape(count, -1), lists, strict=True):
        used = 0
        for word in sorted(listed, key=len, reverse=True):
            for mask, start, step in random.choices(places[len(word)], k=30):
                if not used & mask:
                    grid[start::step][: len(word)], used = np.frombuffer(word.encode(), np.uint8), used | mask
                    break
    return grids, lists


def places_for(length, side):
    """Each place for a word: a bit for each of its cells, its start and its step."""
    return [
        (
            sum(1 << (row + down * n) * side + column + right * n for n in range(length)),
            row * side + column,
            down * side + right,
        )
        for down, right in STEPS
        for row in range(side)
        for column in range(side)
        if 0 <= row + down * (length - 1) < side and 0 <= column + right * (length - 1) < side
    ]


def grids_text(grids, separator="", ending="\n", header=""):
    """The grids as a text file holds them."""
    count, rows, columns = grids.shape
    template = (header + (separator.join("?" * columns) + ending) * rows + ending).encode()
    text = np.tile(np.frombuffer(template, np.uint8), (count, 1))
    text[:, text[0] == ord("?")] = grids.reshape(count, -1)
    return text.tobytes()
