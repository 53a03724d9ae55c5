"""Pages for the tests to read. They share no code with the product's own printing."""

import io
import random
from functools import cache
from string import ascii_uppercase

import numpy as np
import pymupdf_fonts
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

WORDS = ["TIGER", "ZEBRA", "OTTER", "LION"]
CELL, MARGIN = 44, 70


def grid_with(words=WORDS, rows=7, columns=8, seed=0, letters=ascii_uppercase):
    """Each word begins a row."""
    chance = random.Random(seed)
    grid = ["".join(chance.choices(letters, k=columns)) for _ in range(rows)]
    return tuple(word + row[len(word) :] for word, row in zip([*words, *[""] * rows], grid, strict=False))


@cache
def font(size, name="notos"):
    return ImageFont.truetype(io.BytesIO(pymupdf_fonts.myfont(name)), size)


def middle(row, column):
    return MARGIN + (column + 0.5) * CELL, MARGIN + (row + 0.5) * CELL


def picture(grid, words=(), title="", *, ruled=False, ink="black", paper="white", face="notos"):
    """The list is to the right of the grid."""
    width, height = len(grid[0]) * CELL, len(grid) * CELL
    image = Image.new("RGB", (width + 2 * MARGIN + 130 * bool(words), height + 2 * MARGIN), paper)
    pen = ImageDraw.Draw(image)
    pen.text((MARGIN, 8), title, ink, font(34, "notosbo"))
    for row, cells in enumerate(grid):
        for column, cell in enumerate(cells):
            x, y = middle(row, column)
            pen.text((x, y), cell, ink, font(28, face), anchor="mm")
            if ruled:
                pen.rectangle((x - CELL / 2, y - CELL / 2, x + CELL / 2, y + CELL / 2), outline=ink, width=1)
    for line, word in enumerate(words):
        pen.text((MARGIN + width + 50, MARGIN + 32 * line), word, ink, font(22))
    return image


def photographed(image, angle=9, seed=0):
    """On a table, aslant, unevenly lit, soft and grainy."""
    image = image.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="#8a6a48")
    slant = (1.05, 0.06, -15, 0.02, 1.05, -10, 0.02 / image.width, 0.12 / image.height)
    image = image.transform(
        image.size, Image.Transform.PERSPECTIVE, slant, Image.Resampling.BICUBIC, fillcolor="#8a6a48"
    )
    pixels = np.asarray(image.filter(ImageFilter.GaussianBlur(0.8)), float)
    pixels *= np.linspace(0.5, 0.95, image.width)[:, None]
    pixels += np.random.default_rng(seed).normal(0, 4, pixels.shape)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def saved(image, format="PNG", **options):
    stream = io.BytesIO()
    image.save(stream, format, **options)
    return stream.getvalue()


class Sheets:
    """A PDF of A4 pages. Places are in points from the top left."""

    def __init__(self, **options):
        if "sans" not in pdfmetrics.getRegisteredFontNames():
            pdfmetrics.registerFont(TTFont("sans", io.BytesIO(pymupdf_fonts.myfont("figo"))))
        self._stream = io.BytesIO()
        self.canvas = Canvas(self._stream, **options)

    def lines(self, lines, x, y, size=11, face="sans"):
        self.canvas.setFont(face, size)
        for index, line in enumerate(lines):
            self.canvas.drawString(x, 842 - y - 1.5 * size * index, line)
        return self

    def grid(self, grid, x=60, y=100, step=22, size=13):
        self.canvas.setFont("sans", size)
        for row, cells in enumerate(grid):
            for column, cell in enumerate(cells):
                self.canvas.drawCentredString(x + step * column, 842 - y - step * row, cell)
        return self

    def image(self, image, x=40, y=60, width=300):
        height = width * image.height / image.width
        self.canvas.drawImage(ImageReader(image), x, 842 - y - height, width, height)
        return self

    def turn_page(self):
        self.canvas.showPage()
        return self

    def data(self):
        self.canvas.save()
        return self._stream.getvalue()
