"""The rules in a sentence or two, for whoever solves the puzzle on paper or on the screen."""

from __future__ import annotations

from fastsearch.puzzle.extras import Solution
from fastsearch.puzzle.geometry import DIRECTION_SETS
from fastsearch.support.errors import plural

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


def instructions(solution: Solution, *, say_count: bool = False) -> str:
    """`say_count` is for a page without the list."""
    rules = solution.rules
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
    if say_count:
        sentences.insert(0, f"Find {plural(len({match.word for match in solution.answers}), 'word')}.")
    if solution.bonus:
        sentences.append(f"Look for {plural(len(solution.bonus), 'bonus word')} too.")
    if solution.message:
        sentences.append("The leftover letters start with a message.")
    return " ".join(sentences)
