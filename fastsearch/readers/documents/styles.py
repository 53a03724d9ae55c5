"""The little of CSS that decides what a reader sees: what is hidden, kept as typed, mirrored or set in columns."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from fastsearch.readers.documents.tree import Element, Tree

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_INHERITED = {"visibility", "white-space", "direction"}
_PROPERTIES = {"display", "grid-template-columns", *_INHERITED}
# Tags, classes and ids, of an element and of those around it. Any other selector is not understood.
_COMPOUND = r"[.#]?+[\w-]++(?:[.#][\w-]++)*+"
_SELECTOR = re.compile(rf"{_COMPOUND}(?:\s*+>?+\s*+{_COMPOUND}){{0,7}}")
_STEP = re.compile(rf"(>?)\s*+({_COMPOUND})")
_NAME = re.compile(r"[.#]?[\w-]+")
_REPEAT = re.compile(r"repeat\(\s*(\d{1,4})\s*,")
# A page that has more for one name is not styled by hand, and time must not grow with their square.
_MOST_RULES_OF_A_NAME = 50


class _Setting(NamedTuple):
    """Of two for one property, the greater wins."""

    is_important: bool
    # By specificity, then by place.
    rank: tuple[int, ...]
    name: str
    value: str


class _Step(NamedTuple):
    """What a selector asks of one element. `before` is the number of the step that one around it must have met."""

    number: int
    names: frozenset[str]
    before: int | None
    asks_parent: bool
    settings: list[_Setting]


class _Context:
    """The steps that an element meets. Like elements in like places share one."""

    def __init__(self, steps: list[_Step], parent: _Context | None) -> None:
        self.met, self.parent = {step.number for step in steps}, parent
        self.settings = [setting for step in steps for setting in step.settings]

    def allows(self, step: _Step) -> bool:
        """Whether a child of this element is in the place that the step asks for."""
        if step.before is None or step.before in self.met:
            return True
        return not step.asks_parent and self.parent is not None and self.parent.allows(step)


def apply_styles(tree: Tree) -> None:
    """Give each element its `style`."""
    steps: dict[str, list[_Step]] = defaultdict(list)
    for name, step in _steps(tree.style_sheets):
        steps[name].append(step)
    known = {name for each in steps.values() for step in each for name in step.names}

    @cache
    def context_of(names: frozenset[str], parent: _Context) -> _Context:
        tried = (step for name in names for step in steps.get(name, [])[-_MOST_RULES_OF_A_NAME:])
        return _Context([step for step in tried if step.names <= names and parent.allows(step)], parent)

    def visit(element: Element, context: _Context, inherited: dict[str, str]) -> None:
        attributes = element.attributes
        if known:
            classes = attributes.get("class", "").split()
            names = known.intersection([element.tag, f"#{attributes.get('id')}", *(f".{name}" for name in classes)])
            context = context_of(frozenset(names), context)
        own = _defaults(element)
        inline = _settings(attributes["style"], (1 << 30,)) if "style" in attributes else []
        for setting in sorted(context.settings + inline):
            own[setting.name] = inherited.get(setting.name, "") if setting.value == "inherit" else setting.value
        if element.tag in ("html", "body"):
            # A page may hide itself until its script has run.
            own |= {"display": "block", "visibility": "visible"}
        element.style = inherited | own if own else inherited
        if own:
            inherited = {name: value for name, value in element.style.items() if name in _INHERITED}
        for child in element.children:
            if isinstance(child, Element):
                visit(child, context, inherited)

    visit(tree.root, _Context([], None), {})


def _defaults(element: Element) -> dict[str, str]:
    """What a browser's own style sheet says."""
    attributes, style = element.attributes, {}
    if "hidden" in attributes or (element.tag == "dialog" and "open" not in attributes):
        style["display"] = "none"
    if element.tag in ("pre", "textarea"):
        style["white-space"] = "pre"
    if attributes.get("dir", "").lower() in ("ltr", "rtl"):
        style["direction"] = attributes["dir"].lower()
    return style


def columns_in(style: dict[str, str]) -> int | None:
    """Of a CSS grid, if they are stated outright."""
    tracks = style.get("grid-template-columns", "")
    if repeat := _REPEAT.match(tracks):
        return int(repeat[1])
    return None if "(" in tracks else len(tracks.split())


def _steps(sheets: Iterable[str]) -> Iterator[tuple[str, _Step]]:
    """Each with the last of its names."""
    number = 0
    for place, (selectors, body) in enumerate(block for sheet in sheets for block in _blocks(sheet)):
        # The last of each kind, so that a long body is not copied for each of many selectors.
        settings = {(each.name, each.is_important): each for each in _settings(body, ())}.values()
        for selector in filter(_SELECTOR.fullmatch, map(str.strip, selectors.split(","))) if settings else ():
            rank = selector.count("#"), selector.count("."), len(_NAME.findall(selector)), place
            parts = _STEP.findall(selector)
            for index, (joint, compound) in enumerate(parts, 1):
                names, number = _NAME.findall(compound), number + 1
                own = [each._replace(rank=rank) for each in settings if index == len(parts)]
                yield names[-1], _Step(number, frozenset(names), number - 1 if index > 1 else None, bool(joint), own)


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


def _settings(body: str, rank: tuple[int, ...]) -> list[_Setting]:
    pairs = (declaration.partition(":") for declaration in body.lower().split(";"))
    return [
        _Setting("!" in value, (*rank, place), name.strip(), value.partition("!")[0].strip())
        for place, (name, _, value) in enumerate(pairs)
        if name.strip() in _PROPERTIES
    ]
