"""How wide text is, and how to make it fit."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import Protocol

from fastsearch.puzzle.alphabet import letters_of
from fastsearch.support.errors import FastsearchError

# How far letters reach above and below their baseline, accents included, at size 1.
ASCENT, DESCENT = 1.0, 0.3


class UnprintableError(FastsearchError):
    """Something that cannot be put on a page rightly."""


class Ruler(Protocol):
    def width(self, text: str, bold: bool = False) -> float:
        """The width of the text at size 1. Raises UnprintableError if it cannot be drawn."""


class Estimate:
    """For SVG and HTML, whose reader's machine picks the font: a little over the common sans-serifs."""

    def width(self, text: str, bold: bool = False) -> float:
        return sum(map(_estimated_width, text)) * (1.09 if bold else 1)


@cache
def _estimated_width(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return 1.05
    base = unicodedata.normalize("NFD", character)[0]
    if base in " .,:;!'|ijlI":
        return 0.32
    if base in "frt-()":
        return 0.42
    if base in "mwMW@%æœÆŒжмфшщыюЖМФШЩЫЮ…—":
        return 0.98
    return 0.75 if base.isupper() else 0.62


def shortened(text: str, ruler: Ruler, room: float, bold: bool = False) -> str:
    """The text, or as much as fits before an ellipsis. `room` is a width at size 1."""
    if ruler.width(text, bold) <= room + 1e-6:
        return text
    return f"{_start_that_fits(text, '...', ruler, room, bold).rstrip()}..."


def _start_that_fits(text: str, ending: str, ruler: Ruler, room: float, bold: bool) -> str:
    kept = ""
    for letter in letters_of(text):
        if ruler.width(f"{kept}{letter}".rstrip() + ending, bold) > room:
            break
        kept += letter
    return kept


def wrapped(text: str, ruler: Ruler, room: float, most_lines: int, bold: bool = False) -> list[str]:
    """Lines broken at spaces, or inside a word that is longer than a line."""
    lines: list[str] = []
    while text and len(lines) < most_lines - 1 and ruler.width(text, bold) > room + 1e-6:
        fitting = _start_that_fits(text, "", ruler, room, bold)
        line = fitting.rpartition(" ")[0] or fitting
        lines.append(line)
        text = text[len(line) :].lstrip()
    return [*lines, shortened(text, ruler, room, bold)] if text else lines


def is_cut(texts: Iterable[str], lines: Iterable[str]) -> bool:
    """Whether the lines that the texts were wrapped into leave something out."""
    return "".join(texts).replace(" ", "") != "".join(lines).replace(" ", "")


def is_right_to_left(text: str) -> bool:
    """Whether the first letter that has a direction is of a right-to-left script."""
    if text.isascii():
        return False
    strong = (kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL"))
    return next(strong, "L") != "L"
