"""The rules in a sentence or two, for whoever solves the puzzle on paper or on the screen."""

from __future__ import annotations

from fastsearch.puzzle.geometry import DIRECTION_SETS
from fastsearch.puzzle.rules import Rules

_SETS = {
    DIRECTION_SETS["all"]: "in any direction, even backwards",
    DIRECTION_SETS["orthogonal"]: "across or up and down, forwards or backwards",
    DIRECTION_SETS["diagonal"]: "diagonally, forwards or backwards",
    DIRECTION_SETS["forward"]: "across, down or diagonally, never backwards",
}
_WAYS = {
    **{"E": "across", "W": "right to left", "S": "down", "N": "up"},
    **{"SE": "down-right", "NW": "up-left", "SW": "down-left", "NE": "up-right"},
}
_WRAPS = {
    "horizontal": "A word may leave by one side and come back by the other.",
    "vertical": "A word may leave by the top or bottom and come back opposite.",
    "both": "A word may leave by any edge and come back opposite.",
}


def instructions(rules: Rules) -> str:
    *others, last = (_WAYS[name] for name in rules.directions)
    ways = _SETS.get(rules.directions) or (f"{', '.join(others)} or {last}" if others else last)
    if not rules.bends:
        sentences = [f"Words run {ways}."]
    elif rules.directions == DIRECTION_SETS["all"]:
        sentences = ["Words join touching letters, and may turn at each one."]
    else:
        sentences = [f"Words run {ways}, and may turn at each letter."]
    if rules.wrap in _WRAPS:
        sentences.append(_WRAPS[rules.wrap])
    if rules.boggle:
        sentences.append("Q stands for QU.")
    return " ".join(sentences)
