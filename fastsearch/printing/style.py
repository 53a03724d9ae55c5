"""How a book looks: the options of `render`, checked. Lengths are kept in points."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TypedDict

from fastsearch.printing.content import Wording, plain
from fastsearch.printing.measure import Estimate, Ruler
from fastsearch.support.errors import UsageError, excerpt

# The rows and columns of answers on a page.
TILINGS = {1: (1, 1), 2: (2, 1), 4: (2, 2), 6: (3, 2)}
_MARGIN, _FITTED_MARGIN = 40, 26
_LEAST_ROOM = 100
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


@dataclass(frozen=True)
class TypeSizes:
    """In points. Of several sizes, the first that fits is used. Text that is too wide shrinks as far as `least`."""

    titles: tuple[float, ...]
    remark: float
    footer: float
    heading: float
    lists: tuple[float, ...]
    long_list: float
    # The distance between a list's lines, in units of its size.
    leading: float
    least: float
    is_large: bool = False


ORDINARY = TypeSizes((24, 20, 16), 10.5, 9, 11, (13, 12, 11, 10, 9, 8), 9, 1.6, 5)
LARGE = TypeSizes((24, 22, 20, 18, 16), 16, 16, 16, (20, 18, 17, 16), 16, 1.25, 16, is_large=True)
# An answer is looked up and not searched, so in large print it may be this much smaller.
LARGE_ANSWER = TypeSizes((24, 20, 16), 12, 16, 12, (14, 13, 12), 12, 1.25, 12, is_large=True)


class StyleOptions(TypedDict, total=False):
    """Each is the command's option of the same name."""

    title: str | None
    instructions: str | None
    words_heading: str | None
    answers_heading: str
    missing_label: str
    message_label: str
    bonus_label: str
    puzzles: bool
    answers: bool
    paper: str
    margin: str | None
    gutter: str | None
    answers_per_page: int
    large_print: bool
    grey: bool
    hide_words: bool


@dataclass(frozen=True)
class Style:
    ruler: Ruler
    wording: Wording
    paper: Paper
    margin: float
    gutter: float
    sizes: TypeSizes
    puzzles: bool
    answers: bool
    answers_per_page: int
    grey: bool
    hide_words: bool

    @classmethod
    def of(
        cls,
        ruler: Ruler | None = None,
        *,
        puzzles: bool = True,
        answers: bool = True,
        paper: str = "a4",
        margin: str | None = None,
        gutter: str | None = None,
        answers_per_page: int = 1,
        large_print: bool = False,
        grey: bool = False,
        hide_words: bool = False,
        **wording: str | None,
    ) -> Style:
        if unknown := sorted(wording.keys() - StyleOptions.__annotations__.keys()):
            raise TypeError(f"render() got an unexpected keyword argument {unknown[0]!r}")
        chosen = parse_paper(paper)
        edge = (_FITTED_MARGIN if chosen is FIT else _MARGIN) if margin is None else parse_length("--margin", margin)
        inner = 0 if gutter is None else parse_length("--gutter", gutter)
        if min(chosen.width - inner, chosen.height) - 2 * edge < _LEAST_ROOM:
            raise UsageError(f"the margins leave no room on {chosen.name}; give a smaller --margin or --gutter")
        if not answers and not puzzles:
            raise UsageError("--no-puzzles with --no-answers leaves nothing to print")
        if answers_per_page not in TILINGS:
            raise UsageError("--answers-per-page must be 1, 2, 4 or 6")
        if chosen is FIT and (inner or answers_per_page > 1):
            raise UsageError("--gutter and --answers-per-page need pages of one size, so not --paper fit")
        # In large print the list needs the heading's room.
        usual = {"words_heading": ""} if large_print else {}
        texts = Wording(**usual | {name: plain(text) for name, text in wording.items() if text is not None})
        sizes = LARGE if large_print else ORDINARY
        return cls(
            ruler or Estimate(), texts, chosen, edge, inner, sizes, puzzles, answers, answers_per_page, grey, hide_words
        )

    @property
    def is_bound(self) -> bool:
        """Whether the pages are for a printed book, and so must all lie the same way."""
        return self.paper.is_trim_size or self.gutter > 0
