"""Inline text as lines, and the elements that stand for cells."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from fastsearch.puzzle.cells import LONGEST_SEPARATED_CELL
from fastsearch.readers.documents.tree import Text
from fastsearch.readers.text.entry import TextRow
from fastsearch.readers.text.lines import letter_count

_COLLAPSIBLE = re.compile(r"[ \t\n\r\f]+")


class LooseCells(list[str]):
    """Cells that are in no table. A style sheet may break them into rows."""

    is_from_right: bool | None = None


class _Part(NamedTuple):
    text: str
    line: int
    # The tag and class of the element that holds just this, if it might be a cell.
    kin: str | None = None


def are_cells(texts: Sequence[str]) -> bool:
    """Whether the texts are a row of a grid, rather than words."""
    if len(texts) < 2 or any(len(text) > 8 * LONGEST_SEPARATED_CELL or " " in text for text in texts):
        return False
    sizes = list(map(letter_count, texts))
    return max(sizes) <= LONGEST_SEPARATED_CELL and sizes.count(1) > len(sizes) - sizes.count(1) - sizes.count(0)


class Lines:
    def __init__(self) -> None:
        self._rows: list[TextRow] = []
        self._parts: list[_Part] = []
        self._is_typed = False

    def add(self, piece: Text, is_typed: bool) -> None:
        """Text that `is_typed` keeps its spaces and line breaks."""
        if not is_typed:
            line = piece.line + piece.text.count("\n", 0, len(piece.text) - len(piece.text.lstrip()))
            self._parts.append(_Part(_COLLAPSIBLE.sub(" ", piece.text), line))
            return
        for line, text in enumerate(piece.text.split("\n"), piece.line):
            if line > piece.line:
                self.end(line - 1)
            self._parts.append(_Part(text, line))
            self._is_typed = True

    @property
    def place(self) -> tuple[int, int]:
        return len(self._rows), len(self._parts)

    def enclose(self, start: tuple[int, int], kin: str, line: int) -> None:
        """What was added since that place lay in one element. Only the innermost counts."""
        parts = self._parts[start[1] :]
        if start[0] == len(self._rows) and not self._is_typed and not any(part.kin for part in parts):
            self._parts[start[1] :] = [_Part("".join(part.text for part in parts), line, kin)]

    def end(self, line: int) -> None:
        parts, self._parts = self._parts, []
        shown = [part for part in parts if part.kin or part.text.strip()]
        text = "".join(part.text for part in parts)
        if not self._is_typed:
            text = _COLLAPSIBLE.sub(" ", text).strip(" ")
        self._rows.append(TextRow(shown[0].line if shown else line, _cells_in(shown) or (text if text.strip() else "")))
        self._is_typed = False

    def take(self) -> list[TextRow]:
        if any(part.text.strip() for part in self._parts):
            self.end(0)
        rows, self._rows, self._parts, self._is_typed = self._rows, [], [], False
        return rows


def _cells_in(parts: list[_Part]) -> list[str] | None:
    """A line of nothing but elements: letters, or like elements with a word in each."""
    if not all(part.kin for part in parts):
        return None
    texts = [part.text.strip() for part in parts]
    if are_cells(texts):
        return LooseCells(texts)
    texts = list(filter(None, texts))
    are_alike = len(texts) > 2 and len({part.kin for part in parts if part.text.strip()}) == 1
    return texts if are_alike and all(max(map(len, text.split())) > 1 for text in texts) else None
