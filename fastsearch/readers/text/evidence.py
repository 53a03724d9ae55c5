"""Scores a reading by how unlikely its finds are by chance."""

from __future__ import annotations

import math
from collections.abc import Iterable

from fastsearch.puzzle.alphabet import fold_cell, fold_word
from fastsearch.puzzle.cells import Grid
from fastsearch.puzzle.rules import Rules

# Letters in text are about as varied as this many equally likely ones.
_LETTER_BITS = math.log2(18)


def evidence_for(grid: Grid, words: Iterable[str], rules: Rules) -> float:
    """The bits that the words which lie in the grid are worth together."""
    rows = [[fold_cell(cell, rules) or "\n" for cell in row] for row in grid]
    pads = [["\n"] * index for index in range(len(rows))]
    slanted = (
        [[*a, *row, *b] for a, row, b in zip(left, rows, left[::-1], strict=True)] for left in (pads, pads[::-1])
    )
    lines = [*rows, *(line for table in (rows, *slanted) for line in zip(*table, strict=True))]
    text = "\n".join("".join(line) + "\n" + "".join(line[::-1]) for line in lines)
    chance = math.log2(8 * len(rows) * len(rows[0]))
    folded = {fold_word(word, rules) for word in words}
    return sum(max(0.0, len(word) * _LETTER_BITS - chance) for word in folded if word in text)
