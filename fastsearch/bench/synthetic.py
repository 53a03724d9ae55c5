"""Made-up grids and words: seeded ones with the letter frequencies of English, and ones with words planted."""

from __future__ import annotations

from itertools import product

import numpy as np

from fastsearch.puzzle.geometry import STEPS
from fastsearch.puzzle.rules import Rules
from fastsearch.support.arrays import U8, Array, offsets_of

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


def plant_at_random(grids: U8, words: list[str], count: int, seed: int) -> None:
    """Write up to `count` of the words into square grids, where chance alone would give only short ones."""
    random, side = np.random.default_rng([seed, 2]), grids.shape[1]
    chosen = (words[place] for place in random.integers(len(words), size=count).tolist())
    spelled = [word.upper().encode() for word in chosen if word.isascii() and word.isalpha() and len(word) <= side]
    lengths = np.array(list(map(len, spelled)), np.int64)
    along = np.arange(lengths.sum()) - np.repeat(offsets_of(lengths)[:-1], lengths)
    places = [np.repeat(np.arange(len(spelled)) % len(grids), lengths)]
    for step in np.array(STEPS)[random.integers(len(STEPS), size=len(spelled))].T:
        reach = step * (lengths - 1)
        start = random.integers(np.maximum(-reach, 0), side - np.maximum(reach, 0))
        places.append(np.repeat(start, lengths) + np.repeat(step, lengths) * along)
    grids[tuple(places)] = np.frombuffer(b"".join(spelled), np.uint8)


def planted_grids(words: list[str], rows: int, columns: int, rules: Rules) -> list[Array]:
    """Arrays of letters that hold each word in each direction, once from an edge and once up to one.

    The words differ in length, and none is longer than a side.
    """
    random, letters, grids = np.random.default_rng(0), sorted(set("".join(words))), []
    cells = np.arange(rows * columns).reshape(rows, columns)
    diagonals = [[grid.diagonal(offset) for offset in range(1 - rows, columns)] for grid in (cells, cells[:, ::-1])]
    for lines, way, at_end in product([list(cells), list(cells.T), *diagonals], (1, -1), (False, True)):
        grid = random.choice(letters, (rows, columns))
        # Each word has a line to itself, and the longest lies along a border or from corner to corner.
        longest_first = sorted(lines[:: -1 if at_end else 1], key=len, reverse=True)
        for word, line in zip(sorted(words, key=len, reverse=True), longest_first, strict=False):
            grid.flat[line[::way][-len(word) :] if at_end else line[::way][: len(word)]] = list(word)
        grids.append(grid)
    # The longest word runs off the end of one row and into the next, which is no occurrence.
    further = [np.roll(grids[0], columns - 1)]
    if rules.wrap != "none":
        further += [np.roll(grid, (-1, -1), (0, 1)) for grid in grids[::2]]
    if rules.bends:
        further += [np.where(np.arange(columns) % 2, np.roll(grid, 1, 0), grid) for grid in grids[:4:2]]
    return grids + further
