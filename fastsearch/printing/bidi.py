"""Cuts a line into runs of one script and direction, in the order in which they stand on the page.

This is the Unicode bidirectional algorithm for a plain line: no embeddings, and no pairing of brackets.
"""

from __future__ import annotations

import re
import unicodedata
from itertools import groupby

from fastsearch.printing.measure import is_right_to_left

_CLASSES = {"L": "L", "R": "R", "AL": "R", "EN": "N", "AN": "N", "CS": ",", "ES": ",", "ET": "%", "NSM": "^"}


def visual_runs(text: str) -> list[tuple[str, bool]]:
    """From left to right: each run's text as typed, and whether it reads from the right."""
    keys = zip(_levels(text), _scripts(text), strict=True)
    runs = [
        ("".join(character for character, _ in run), level)
        for (level, _), run in groupby(zip(text, keys, strict=True), key=lambda pair: pair[1])
    ]
    for depth in (2, 1):
        spans = [(deep, list(span)) for deep, span in groupby(runs, key=lambda run: run[1] >= depth)]
        runs = [run for deep, span in spans for run in (span[::-1] if deep else span)]
    return [(run, level == 1) for run, level in runs]


def _levels(text: str) -> list[int]:
    base = "R" if is_right_to_left(text) else "L"
    classes = base + "".join(_CLASSES.get(unicodedata.bidirectional(each), " ") for each in text) + base
    # Marks go with their letter, and separators with their number.
    classes = re.sub(r"([^^])\^+", lambda found: found[1] * len(found[0]), classes)
    classes = re.sub(r"%*N+(,N+)*%*", lambda found: "N" * len(found[0]), classes)
    classes = re.sub(r"L[^LR]+", lambda found: found[0].replace("N", "L"), classes)

    def settled(neutrals: re.Match[str]) -> str:
        before, after = (classes[at].replace("N", "R") for at in (neutrals.start() - 1, neutrals.end()))
        return (before if before == after else base) * len(neutrals[0])

    level = {"L": 2 if base == "R" else 0, "R": 1, "N": 2}
    return [level[kind] for kind in re.sub(r"[^LRN]+", settled, classes)[1:-1]]


def _scripts(text: str) -> list[str]:
    """For each character, the script of the last letter so far. A letter's name begins with its script."""
    scripts = [""]
    for character in text:
        is_letter = unicodedata.category(character) in ("Lu", "Ll", "Lo")
        scripts.append(unicodedata.name(character, "").partition(" ")[0] if is_letter else scripts[-1])
    return scripts[1:]
