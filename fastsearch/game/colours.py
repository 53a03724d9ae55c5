"""The full screen's colours."""

from __future__ import annotations

from rich.style import Style

# All are among the 256 colours, so a terminal without true colour shows the same.
BACKGROUND, PANEL, EDGE = "#1c1c1c", "#303030", "#585858"
TEXT, DIM, ACCENT = "#eeeeee", "#9e9e9e", "#ffd75f"
GOOD, BAD = "#87d787", "#ff8787"
_WORDS = ("#87d787", "#87d7ff", "#ffafaf", "#d7afff", "#ffaf5f", "#5fd7af", "#ff87d7", "#d7d787", "#87afff")

PLAIN = Style(color=TEXT, bgcolor=BACKGROUND)
FADED = Style(color=DIM, bgcolor=BACKGROUND)
SELECTED = Style(color=BACKGROUND, bgcolor="#ffffff", bold=True)
HINTED = Style(color=ACCENT, bgcolor="#5f5f00", bold=True, underline=True)
REVEALED = Style(color=TEXT, bgcolor=EDGE, bold=True)


def word_colour(number: int) -> str:
    return _WORDS[number % len(_WORDS)]
