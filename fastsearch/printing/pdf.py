"""Pages as a PDF. This file needs the `pdf` extra."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Final

from reportlab import rl_config
from reportlab.pdfgen.canvas import Canvas

from fastsearch.printing.book import Book
from fastsearch.printing.drawing import Group, Item, Letters, Page, Shape, Text, pairs
from fastsearch.printing.shaping import visual_runs
from fastsearch.printing.typeface import Typeface, needs_shaping
from fastsearch.support.version import __version__

_ANCHORS = {"start": 0.0, "middle": 0.5, "end": 1.0}
_ROUND = 1
_VISIBLE: Final = 0
_INVISIBLE: Final = 3
_OPERATORS = {"M": "m", "L": "l", "C": "c", "Z": "h"}


def document(book: Book, typeface: Typeface) -> Iterator[bytes]:
    # ASCII85 on top of compression makes the file a quarter larger, and is slow.
    rl_config.useA85 = 0
    stream = io.BytesIO()
    # `invariant` leaves out the date, so the same input gives the same bytes.
    usual = typeface.font("0", False).name
    canvas = Canvas(stream, invariant=True, initialFontName=usual)  # type: ignore[arg-type]
    canvas.setTitle(book.title)
    canvas.setAuthor("")
    canvas.setSubject("")
    canvas.setCreator(f"fastsearch {__version__}")
    previous = None
    for number, page in enumerate(book.pages()):
        canvas.setPageSize((page.width, page.height))
        if previous != (page.puzzle, page.is_answer):
            canvas.bookmarkPage(str(number))
            canvas.addOutlineEntry(page.label, str(number))
        previous = page.puzzle, page.is_answer
        _Painter(canvas, typeface, page).draw(page.items)
        canvas.showPage()
    canvas.save()
    yield stream.getvalue()


class _Painter:
    """Draws one page. A PDF's y runs upwards, and the layout's runs downwards."""

    def __init__(self, canvas: Canvas, typeface: Typeface, page: Page) -> None:
        self._canvas, self._typeface, self._height = canvas, typeface, page.height
        canvas.translate(page.shift, 0)
        canvas.setLineCap(_ROUND)
        canvas.setLineJoin(_ROUND)

    def draw(self, items: Iterable[Item]) -> None:
        for item in items:
            match item:
                case Text():
                    self._write([(item.x, item.y, item.text)], item, _ANCHORS[item.anchor])
                case Letters():
                    self._write(item.cells, item, _ANCHORS["middle"])
                case Shape() if item.fill_opacity:
                    self._shape(item)
                case Group() if item.role != "peek":
                    self.draw(item.items)

    def _shape(self, shape: Shape) -> None:
        if shape.fill:
            self._fill_with(shape.fill, shape.fill_opacity)
        if shape.stroke:
            self._canvas.addLiteral(_ink(shape.stroke).upper())
            self._canvas.setLineWidth(shape.stroke_width)
            self._canvas.setDash(list(shape.dashes))
        # reportlab's path object spends most of a book's time on spelling numbers.
        code: list[str] = []
        for letter, numbers in shape.path:
            code += (f"{x:.2f} {self._height - y:.2f}" for x, y in pairs(numbers))
            code.append(_OPERATORS[letter])
        code.append("B" if shape.fill and shape.stroke else "f" if shape.fill else "S")
        self._canvas.addLiteral(" ".join(code))

    def _write(self, texts: Sequence[tuple[float, float, str]], style: Text | Letters, anchor: float) -> None:
        size, chosen = style.size, None
        block = self._canvas.beginText()
        for x, y, text in texts:
            font = self._typeface.font(text, style.bold)
            left = x - anchor * font.width(text) * size
            if font is not chosen:
                # With leading, a reader of the text would take each cell for a line.
                block.setFont(font.name, size, leading=0)
                chosen = font
            block.setTextOrigin(round(left, 2), round(self._height - y, 2))
            if needs_shaping(text):
                outline = [
                    (
                        letter,
                        tuple((y if index % 2 else left) + size * each for index, each in enumerate(numbers)),
                    )
                    for letter, numbers in font.shaper.outline(text)[0]
                ]
                self._shape(Shape(outline, fill=style.colour))
                # Unseen text over the outlines keeps the words searchable. Readers expect it in the order seen.
                block.setTextRenderMode(_INVISIBLE)
                block.textLine("".join(run[::-1] if from_right else run for run, from_right in visual_runs(text)))
                block.setTextRenderMode(_VISIBLE)
            else:
                block.textLine(text)
        self._fill_with(style.colour, 1)
        self._canvas.drawText(block)

    def _fill_with(self, colour: str, opacity: float) -> None:
        self._canvas.addLiteral(_ink(colour))
        self._canvas.setFillAlpha(opacity)


@cache
def _ink(colour: str) -> str:
    """The operator that sets a fill; in capitals, a stroke. A grey is given as one, or a press would mix four inks."""
    red, green, blue = (f"{part / 255:.3f}" for part in bytes.fromhex(colour[1:]))
    return f"{red} g" if red == green == blue else f"{red} {green} {blue} rg"
