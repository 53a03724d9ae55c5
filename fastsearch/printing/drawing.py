"""What the layout hands to a back end. Lengths are in points, from the top left corner of the page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

Point: TypeAlias = tuple[float, float]
# As in SVG: ("M", x, y), ("L", x, y), ("C", x1, y1, x2, y2, x, y) or ("Z",), here as (letter, numbers).
Step: TypeAlias = tuple[str, tuple[float, ...]]
Anchor: TypeAlias = Literal["start", "middle", "end"]

INK, SOFT, FAINT, RULE, WHITE = "#1b1f27", "#5b6270", "#767d8a", "#cdcdcd", "#ffffff"
# Behind the letters of a hidden message.
SHADE = "#ffe27a"
# All dark enough to stay clear lines on a black-and-white printer.
_WORD_COLOURS = (
    *("#d12f4b", "#1668c7", "#1b8540", "#c75b00", "#7d3fc4"),
    *("#00808a", "#bd2c90", "#857000", "#4550c9", "#96502d"),
)


def word_colour(word: int) -> str:
    return _WORD_COLOURS[word % len(_WORD_COLOURS)]


@dataclass(frozen=True, slots=True)
class Box:
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height


@dataclass(frozen=True, slots=True)
class Text:
    """One line. `y` is its baseline, and `anchor` says whether `x` is its left, middle or right."""

    x: float
    y: float
    text: str
    size: float
    colour: str = INK
    bold: bool = False
    anchor: Anchor = "start"
    is_heading: bool = False


@dataclass(frozen=True, slots=True)
class Letters:
    """Many cells in one style, each as its middle, its baseline and its text."""

    cells: Sequence[tuple[float, float, str]]
    size: float
    colour: str
    bold: bool


@dataclass(frozen=True, slots=True)
class Shape:
    path: Sequence[Step]
    stroke: str | None = None
    stroke_width: float = 1
    fill: str | None = None
    fill_opacity: float = 1
    dashed: bool = False

    @property
    def dashes(self) -> tuple[float, ...]:
        return (3 * self.stroke_width, 2.5 * self.stroke_width) if self.dashed else ()


@dataclass(frozen=True, slots=True)
class Group:
    """What belongs to one listed word. A "peek" is a ring that only a screen shows, and only on request."""

    role: Literal["word", "missing", "ring", "peek"]
    word: int
    items: Sequence[Item]


Item: TypeAlias = Text | Letters | Shape | Group


@dataclass(frozen=True, slots=True)
class Page:
    """All its items are drawn `shift` further right, which makes the gutter."""

    width: float
    height: float
    shift: float
    label: str
    puzzle: int
    is_answer: bool
    items: Sequence[Item]


def pairs(numbers: Sequence[float]) -> Iterator[Point]:
    return zip(numbers[::2], numbers[1::2], strict=True)


def polyline(*points: Point) -> list[Step]:
    return [("L" if index else "M", point) for index, point in enumerate(points)]


def rounded(box: Box, radius: float) -> list[Step]:
    left, top, right, bottom = box.x, box.y, box.right, box.bottom
    # Where a quarter circle's control points lie, measured from the corner.
    pull = radius * 0.4477
    return [
        ("M", (left + radius, top)),
        ("L", (right - radius, top)),
        ("C", (right - pull, top, right, top + pull, right, top + radius)),
        ("L", (right, bottom - radius)),
        ("C", (right, bottom - pull, right - pull, bottom, right - radius, bottom)),
        ("L", (left + radius, bottom)),
        ("C", (left + pull, bottom, left, bottom - pull, left, bottom - radius)),
        ("L", (left, top + radius)),
        ("C", (left, top + pull, left + pull, top, left + radius, top)),
        ("Z", ()),
    ]
