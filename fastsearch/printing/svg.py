"""Pages as SVG: one picture, and the markup that the HTML page is made of."""

from __future__ import annotations

import base64
import math
from collections.abc import Iterable, Iterator
from html import escape

from fastsearch.printing.book import Book
from fastsearch.printing.drawing import RULE, WHITE, Group, Item, Letters, Page, Shape, Text
from fastsearch.printing.measure import is_right_to_left

_FAMILIES = "'Noto Sans','Segoe UI','Helvetica Neue',Helvetica,Arial,'Liberation Sans',sans-serif"
_OWN_FAMILY = "fastsearch-own"
_GAP = 16


def document(book: Book, font: bytes | None) -> Iterator[bytes]:
    """Several pages lie side by side in rows, as on a table."""
    across = math.ceil(math.sqrt(len(book.leaves)))
    rows = [book.leaves[start : start + across] for start in range(0, len(book.leaves), across)]
    heights = [max(leaf.height for leaf in row) + _GAP for row in rows]
    width = max(sum(leaf.width + _GAP for leaf in row) for row in rows) - _GAP
    size = number(width), number(sum(heights) - _GAP)
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{size[0]}pt" height="{size[1]}pt" '
        f'viewBox="0 0 {size[0]} {size[1]}" {common_attributes(font)}>\n<title>{escape(book.title)}</title>\n'
    ).encode()
    if font:
        yield f"<style>{font_face(font)}</style>\n".encode()
    x = y = 0.0
    for index, page in enumerate(book.pages()):
        if index and not index % across:
            x, y = 0, y + heights[index // across - 1]
        # Each page brings its own white, so that the picture reads on a dark background too.
        yield (
            f'<g transform="translate({number(x)} {number(y)})">\n<rect x=".5" y=".5" '
            f'width="{number(page.width - 1)}" height="{number(page.height - 1)}" rx="8" fill="{WHITE}" '
            f'stroke="{RULE}"/>\n{page_markup(page, interactive=False)}</g>\n'
        ).encode()
        x += page.width + _GAP
    yield b"</svg>\n"


def common_attributes(font: bytes | None) -> str:
    families = f"{_OWN_FAMILY},{_FAMILIES}" if font else _FAMILIES
    return f'font-family="{families}" stroke-linecap="round" stroke-linejoin="round"'


def font_face(font: bytes) -> str:
    source = f"url(data:font/ttf;base64,{base64.b64encode(font).decode()})"
    return f"@font-face{{font-family:{_OWN_FAMILY};font-weight:400 700;src:{source}}}"


def number(value: float) -> str:
    return f"{round(value, 2) + 0:g}"


def page_markup(page: Page, *, interactive: bool) -> str:
    markup = _markup(page.items, interactive)
    return f'<g transform="translate({number(page.shift)})">{markup}</g>' if page.shift else markup


def _markup(items: Iterable[Item], interactive: bool) -> str:
    return "".join(_element(item, interactive) for item in items)


def _element(item: Item, interactive: bool) -> str:
    match item:
        case Text():
            return _text(item, interactive)
        case Letters():
            cells = "".join(f'<text x="{number(x)}" y="{number(y)}">{escape(text)}</text>' for x, y, text in item.cells)
            return f'<g class="letters" text-anchor="middle" {_type(item)}>{cells}</g>\n'
        case Shape():
            return _shape(item) if interactive or item.fill_opacity else ""
        case Group(role="peek") if not interactive:
            return ""
        case Group():
            hooks = f' data-word="{item.word}"' if interactive else ""
            if interactive and item.role in ("word", "missing"):
                hooks += ' tabindex="0"'
            return f'<g class="{item.role}"{hooks}>{_markup(item.items, interactive)}</g>\n'


def _type(item: Text | Letters) -> str:
    weight = ' font-weight="700"' if item.bold else ""
    return f'font-size="{number(item.size)}" fill="{item.colour}"{weight}'


def _text(text: Text, interactive: bool) -> str:
    attributes = "" if text.anchor == "start" else f' text-anchor="{text.anchor}"'
    if interactive and text.is_heading:
        attributes += ' role="heading" aria-level="2"'
    # An isolate sets the line's direction. The `direction` attribute would also swap the anchors.
    content = f"\u2067{text.text}\u2069" if is_right_to_left(text.text) else text.text
    return f'<text x="{number(text.x)}" y="{number(text.y)}" {_type(text)}{attributes}>{escape(content)}</text>'


def _shape(shape: Shape) -> str:
    path = "".join(letter + " ".join(map(number, numbers)) for letter, numbers in shape.path)
    paint = f'fill="{shape.fill or "none"}"'
    if shape.fill_opacity != 1:
        paint += f' fill-opacity="{shape.fill_opacity}"'
    if shape.stroke:
        paint += f' stroke="{shape.stroke}" stroke-width="{number(shape.stroke_width)}"'
    if shape.dashed:
        paint += f' stroke-dasharray="{" ".join(map(number, shape.dashes))}"'
    return f'<path d="{path}" {paint}/>'
