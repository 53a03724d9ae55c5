"""Sizes of paper, and lengths as people give them. Lengths are kept in points."""

from __future__ import annotations

import re
from dataclasses import dataclass

from fastsearch.support.errors import UsageError, excerpt

_POINTS = {"in": 72.0, "mm": 72 / 25.4, "cm": 72 / 2.54, "pt": 1.0}
_NUMBER, _UNIT = r"\s*(\d{1,6}(?:\.\d*)?|\.\d+)\s*", "(in|mm|cm|pt)"
_SHORTEST_SIDE, _LONGEST_SIDE = 144, 14_400


@dataclass(frozen=True)
class Paper:
    """`name` is what an error calls a page of it."""

    name: str
    width: float
    height: float
    is_trim_size: bool = False


# It cuts each page to its content. Its size here is the most that PDF allows.
FIT = Paper("one page", _LONGEST_SIDE, _LONGEST_SIDE)
_NAMED = {"a4": Paper("an A4 page", 595.28, 841.89), "letter": Paper("a Letter page", 612, 792), "fit": FIT}


def parse_paper(text: str) -> Paper:
    name = text.strip().lower()
    if name in _NAMED:
        return _NAMED[name]
    size = re.fullmatch(rf"{_NUMBER}(?:{_UNIT}\s*)?[x×]{_NUMBER}{_UNIT}", name)
    if not size:
        raise UsageError(
            f"--paper: {excerpt(text)} is not one of {', '.join(_NAMED)}, or a size such as 6x9in or 148x210mm"
        )
    width, height = float(size[1]) * _POINTS[size[2] or size[4]], float(size[3]) * _POINTS[size[4]]
    if min(width, height) < _SHORTEST_SIDE or max(width, height) > _LONGEST_SIDE:
        raise UsageError(f"--paper: each side of {excerpt(text)} must be from 2 to 200 inches (51 to 5,080 mm)")
    return Paper(f"a page of {name}", round(width, 2), round(height, 2), is_trim_size=True)


def parse_length(option: str, text: str) -> float:
    length = re.fullmatch(f"{_NUMBER}{_UNIT}?", str(text).strip().lower())
    if not length or (float(length[1]) and not length[2]):
        raise UsageError(f"{option}: {excerpt(str(text))} is not a length with its unit, such as 0.5in or 12mm")
    return float(length[1]) * _POINTS[length[2] or "pt"]
