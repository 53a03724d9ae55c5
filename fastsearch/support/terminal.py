"""Users' text on a terminal: shown, never acted on."""

from __future__ import annotations

from fastsearch.support.startup import pattern

# Control characters, line separators, and the marks that reorder the text after them.
_ACTIVE = pattern("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line of text, with whatever a terminal would act on spelled as an escape."""
    if text.isprintable():
        return text
    return _ACTIVE.sub(lambda found: found.group().encode("unicode_escape").decode(), text)


def width(text: str) -> int:
    """The columns that printable text takes."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def padded(text: str, columns: int) -> str:
    return text + " " * (columns - width(text))
