"""The little of CSS that decides what a reader sees: what is hidden, kept as typed, or set in columns."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fastsearch.readers.documents.tree import Element

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_PROPERTIES = {"display", "visibility", "white-space", "grid-template-columns"}
# A tag, classes and an id; a selector that looks at other elements is not understood.
_SELECTOR = re.compile(r"[.#]?+[\w-]++(?:[.#][\w-]++)*+")
_NAME = re.compile(r"[.#]?[\w-]+")
_REPEAT = re.compile(r"repeat\(\s*(\d{1,4})\s*,")
# A page that has more for one name is not styled by hand, and time must not grow with their square.
_MOST_RULES_OF_A_NAME = 50


class _Rule(NamedTuple):
    # By specificity, then by place.
    rank: tuple[int, ...]
    names: frozenset[str]
    settings: dict[str, str]


class Styles:
    def __init__(self, sheets: Iterable[str]) -> None:
        self._rules: dict[str, list[_Rule]] = defaultdict(list)
        for place, (selectors, body) in enumerate(block for sheet in sheets for block in _blocks(sheet)):
            settings = _settings(body)
            for selector in filter(_SELECTOR.fullmatch, map(str.strip, selectors.split(","))) if settings else ():
                names = _NAME.findall(selector)
                rank = selector.count("#"), selector.count("."), place
                self._rules[names[-1]].append(_Rule(rank, frozenset(names), settings))

    def of(self, element: Element) -> dict[str, str]:
        attributes = element.attributes
        style = {"display": "none"} if "hidden" in attributes else {}
        if self._rules:
            classes = attributes.get("class", "").split()
            names = {element.tag, f"#{attributes.get('id')}", *(f".{name}" for name in classes)}
            rules = (rule for name in names for rule in self._rules.get(name, [])[-_MOST_RULES_OF_A_NAME:])
            for rule in sorted((rule for rule in rules if rule.names <= names), key=lambda rule: rule.rank):
                style |= rule.settings
        return style | _settings(attributes["style"]) if "style" in attributes else style


def columns_in(style: dict[str, str]) -> int | None:
    """Of a CSS grid, if they are stated outright."""
    tracks = style.get("grid-template-columns", "")
    if repeat := _REPEAT.match(tracks):
        return int(repeat[1])
    return None if "(" in tracks else len(tracks.split())


def _blocks(sheet: str) -> Iterator[tuple[str, str]]:
    """The selectors and the body of each rule that is not inside another, such as @media."""
    depth, selectors = 0, ""
    for text, brace in re.findall(r"([^{}]*+)([{}]|\Z)", _COMMENT.sub("", sheet)):
        if brace == "{":
            depth += 1
            selectors = text.rpartition(";")[2].replace("<!--", "") if depth == 1 else ""
        elif depth:
            depth -= 1
            yield selectors, text


def _settings(body: str) -> dict[str, str]:
    pairs = (declaration.partition(":") for declaration in body.lower().split(";"))
    return {name.strip(): value.partition("!")[0].strip() for name, _, value in pairs if name.strip() in _PROPERTIES}
