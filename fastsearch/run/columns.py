"""The occurrences of many batches as one set of columns."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable

import numpy as np

from fastsearch.packed.solved import SLICE, Matches, SolvedBatch
from fastsearch.support.threads import ordered_map


def columns_of(batches: Iterable[SolvedBatch], jobs: int) -> Matches:
    pieces: list[tuple[SolvedBatch, int, int, int, int]] = []
    puzzles = size = 0
    for solved in batches:
        pieces += ((solved, start, stop, size, puzzles) for start, stop in solved.slices())
        puzzles, size = puzzles + len(solved), size + len(solved.hits)
    found = Matches._blank(size)

    def decode(share: int) -> None:
        for solved, start, stop, before, first in pieces[share * each : (share + 1) * each]:
            part = solved.matches(start, stop, found._part(before + start, before + stop))
            np.add(part.puzzle, first, out=part.puzzle)

    shares = jobs if size > SLICE else 1
    each = -(-len(pieces) // shares)
    deque(ordered_map(decode, range(shares), shares), 0)
    return found
