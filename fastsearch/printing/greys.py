"""Pages for a press with one ink: solid black text and lines, and nothing translucent."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from fastsearch.printing.drawing import FAINT, RULE, SHADE, WHITE, Group, Item, Shape

# A press prints a grey as dots, so the rest, which is text and thin lines, is black.
_GREYS = {FAINT: "#595959", RULE: "#8c8c8c", SHADE: "#d0d0d0", WHITE: WHITE}
_BLACK = "#000000"


def in_greys(items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        if isinstance(item, Group):
            yield replace(item, items=list(in_greys(item.items)))
        elif not isinstance(item, Shape):
            yield replace(item, colour=_grey(item.colour))
        elif not 0 < item.fill_opacity < 1:
            yield replace(item, stroke=item.stroke and _grey(item.stroke), fill=item.fill and _grey(item.fill))
        elif item.stroke:
            yield replace(item, stroke=_grey(item.stroke), fill=None, fill_opacity=1)


def _grey(colour: str) -> str:
    return _GREYS.get(colour, _BLACK)
