"""Which occurrences to show as a word's answer."""

from __future__ import annotations

from collections import defaultdict

from fastsearch.puzzle.geometry import Cell
from fastsearch.puzzle.model import Match


def answers_among(matches: list[Match]) -> list[Match]:
    """Without the CAT inside CATFISH, unless there is no other."""
    covering: defaultdict[Cell, list[frozenset[Cell]]] = defaultdict(list)
    for cells in sorted({frozenset(match.path) for match in matches}, key=len, reverse=True):
        for cell in cells:
            covering[cell].append(cells)
    is_own = [not any(map(frozenset(match.path).__lt__, covering[match.path[0]])) for match in matches]
    placed = {match.word for match, own in zip(matches, is_own, strict=True) if own}
    return [match for match, own in zip(matches, is_own, strict=True) if own or match.word not in placed]
