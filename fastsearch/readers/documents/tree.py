"""A document as a tree of HTML's elements, built within the limits."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from fastsearch.readers.reading import Reading
from fastsearch.support import limits


class Text(NamedTuple):
    text: str
    line: int


@dataclass(slots=True, eq=False)
class Element:
    tag: str
    line: int
    attributes: dict[str, str]
    children: list[Element | Text] = field(default_factory=list)
    style: dict[str, str] = field(default_factory=dict)


class Tree:
    def __init__(self, reading: Reading) -> None:
        self.root = Element("html", 1, {})
        # The elements that are open, outermost first.
        self.path = [self.root]
        self.style_sheets: list[str] = []
        self._reading = reading

    def add(self, tag: str, line: int, attributes: dict[str, str] | None = None) -> Element:
        element = Element(tag, line, attributes or {})
        self.path[-1].children.append(element)
        return element

    def open(self, tag: str, line: int, attributes: dict[str, str] | None = None) -> None:
        if len(self.path) > limits.DOCUMENT_DEPTH:
            raise too_deep(self._reading, line)
        self.path.append(self.add(tag, line, attributes))

    def add_text(self, text: str, line: int) -> None:
        self.path[-1].children.append(Text(text, line))


def too_deep(reading: Reading, line: int) -> Exception:
    return reading.error(f"this document is nested past the limit of {limits.DOCUMENT_DEPTH} levels", line)


def require_few_tags(markup: str, reading: Reading) -> None:
    """Counting is quick, and parsing is not."""
    ends = markup.count("</")
    require_few(max(markup.count("<") - ends, ends, markup.count("\n") // 2), reading)


def require_few(elements: int, reading: Reading) -> None:
    if elements > limits.DOCUMENT_ELEMENTS:
        most = limits.DOCUMENT_ELEMENTS
        raise reading.error(f"this document is past the limit of {most:,} elements or {2 * most:,} lines")
