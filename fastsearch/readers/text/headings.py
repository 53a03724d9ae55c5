"""The lines of a puzzle file that are about the puzzle rather than part of it."""

from __future__ import annotations

import re
from enum import Enum, auto


class Heading(Enum):
    WORDS = auto()
    GRID = auto()
    SOLUTION = auto()
    KEY = auto()
    # "Puzzle 12", "Title: Fruit".
    TITLE = auto()
    # Anything else that ends in a colon: it names whatever follows.
    LABEL = auto()


_LIST = r"word ?(list|bank)|(hidden|search|secret) words|words to (find|search( for)?)|list of words"
_FIND = r"(find|search for|look for) (all )?(the |these )?(following |hidden )?words( below)?"
_HEADINGS = (
    (Heading.KEY, r"answer key\b[^:]*(:(?P<rest>.*))?"),
    (Heading.KEY, r"(key|answers):(?P<rest>.*)"),
    (Heading.SOLUTION, r"(solution|solved|answer)( grid)?( #?\d+)? ?:"),
    (Heading.GRID, r"(puzzle|(word |letter )?grid|board|letters|matrix) ?:"),
    (Heading.WORDS, rf"({_LIST}|words?|find|{_FIND}|find words going [^:]*)( \(\d+\))? ?:(?P<rest>.*)"),
    (Heading.WORDS, rf"({_LIST}|{_FIND}|#+ words)( \(\d+\))?"),
    (Heading.TITLE, r"(?P<rest>((puzzle|grid|board|case|word ?search) *(no\.? *|#)?|# ?)\d+\b.*)"),
    (Heading.TITLE, r"(title|theme|topic) ?:(?P<rest>.+)"),
    (Heading.LABEL, r"(?=.*\w)(?P<rest>.+):"),
)
_PATTERNS = [(heading, re.compile(pattern, re.IGNORECASE)) for heading, pattern in _HEADINGS]
_REMARK = re.compile(
    r"\*\s*Words can go.*|(https?://|www\.)\S+|.*©.*|copyright\s.*\d{4}.*|page \d+( of \d+)?"
    r"|(name|date|class)\s*(:.*|_{3}.*)|[-_*~#=]{3,}",
    re.IGNORECASE,
)
_LONGEST = 4000


def heading_of(text: str) -> tuple[Heading, str] | None:
    """The kind of heading, and what follows it on the line."""
    if text.isalpha():
        return None
    bare = text[:_LONGEST].strip("*_ ").removeprefix("## ").removeprefix("# ")
    for heading, pattern in _PATTERNS:
        if found := pattern.fullmatch(text[:_LONGEST]) or pattern.fullmatch(bare):
            rest = found.groupdict().get("rest") or ""
            return heading, (rest + text[_LONGEST:]).strip().removesuffix(":")
    return None


def is_remark(text: str) -> bool:
    """Whether a line is an instruction, a credit, a page number or an ornament."""
    if len(text) > _LONGEST or text.isalpha():
        return False
    sentence = text[-1] in ".!?" and text.count(" ") >= 4 and text[0].isupper() and not text.isupper()
    return (sentence and text.count("\t") * 2 < text.count(" ")) or _REMARK.fullmatch(text) is not None
