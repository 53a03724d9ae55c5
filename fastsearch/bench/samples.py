"""Seeded grids and words with the letter frequencies of English text."""

from __future__ import annotations

import numpy as np

from fastsearch.support.arrays import U8

# How often each of A to Z comes in 10,000 letters.
_COUNTS = (
    *(817, 149, 278, 425, 1270, 223, 202, 609, 697, 15, 77, 403, 241),
    *(675, 751, 193, 10, 599, 633, 906, 276, 98, 236, 15, 197, 7),
)
_LETTERS = np.repeat(np.arange(ord("A"), ord("Z") + 1, dtype=np.uint8), _COUNTS)


def random_grids(count: int, rows: int, columns: int, seed: int = 0) -> U8:
    return _LETTERS[np.random.default_rng(seed).integers(len(_LETTERS), size=(count, rows, columns), dtype=np.uint16)]


def random_words(count: int, seed: int = 0) -> list[str]:
    """Made-up words of 4 to 12 letters, all different."""
    random = np.random.default_rng([seed, 1])
    words: dict[str, None] = {}
    while len(words) < count:
        letters = random.choice(_LETTERS, (count, 12)) | 32
        lengths = random.integers(4, 13, count).tolist()
        words.update((row.tobytes()[:size].decode(), None) for row, size in zip(letters, lengths, strict=True))
    return list(words)[:count]
