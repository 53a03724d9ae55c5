"""The pages of a PDF: their characters, what else they hold, and their pixels. This file needs the `pdf` extra."""

from __future__ import annotations

import ctypes
import math
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from fastsearch.readers.pages.content import Box, Text
from fastsearch.support import limits
from fastsearch.support.errors import InputError
from fastsearch.support.threads import ForkSafeLock

UNKNOWN = "\ufffd"
_PIXELS = 4_000_000
# A grid that is drawn, not typeset, is a picture of this share of the page, or has at least this many outlines.
_LEAST_PICTURE, _LEAST_OUTLINES = 0.03, 150
# In characters. A few that are upside down may be a playful grid's.
_LEAST_ANSWERS = 12
# PDFium takes only one call at a time, closing included.
_LOCK = ForkSafeLock()


class PdfPage(NamedTuple):
    """Boxes are in the pixels of the page's picture, turned by `turn` so that most text is upright."""

    characters: list[Text]
    turn: complex
    has_drawing: bool
    outlines: int


@contextmanager
def opened(data: bytes, name: str) -> Iterator[Pdf]:
    with _LOCK:
        try:
            document = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError:
            is_locked = raw.FPDF_GetLastError() in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
            cause = "is encrypted: save a copy without its password" if is_locked else "is damaged or cut short"
            raise InputError(f"the PDF {cause}", name) from None
    try:
        yield Pdf(document, name)
    finally:
        with _LOCK:
            document.close()


def page_picture(data: bytes, name: str, number: int) -> Any:
    with opened(data, name) as pdf:
        return pdf.picture(number)


class Pdf:
    def __init__(self, document: Any, name: str) -> None:
        self._document, self._name = document, name
        with _LOCK:
            self.pages = len(document)
        if self.pages > limits.PAGES:
            raise InputError(f"the PDF is past the limit of {limits.PAGES:,} pages", name)

    @contextmanager
    def _page(self, number: int) -> Iterator[Any]:
        try:
            with _LOCK, closing(self._document[number - 1]) as page:
                yield page
        except pypdfium2.PdfiumError:
            raise InputError("the page is damaged", self._name, number) from None

    def read(self, number: int) -> PdfPage:
        with self._page(number) as page, closing(page.get_textpage()) as text:
            if text.count_chars() > limits.PAGE_CHARACTERS:
                cause = f"the page is past the limit of {limits.PAGE_CHARACTERS:,} characters"
                raise InputError(cause, self._name, number)
            drawn = list(_drawn_on(page))
            pictured = sum(area for kind, _, area in drawn if kind == raw.FPDF_PAGEOBJ_IMAGE)
            has_picture = pictured > _LEAST_PICTURE * _area(page.get_bbox())
            paths = (each for kind, each, _ in drawn if kind == raw.FPDF_PAGEOBJ_PATH)
            outlines = sum(map(raw.FPDFPath_CountSegments, paths)) // 8
            characters, turn = _upright(page, list(_characters(page, text, has_picture)))
        is_garbled = sum(each.text == UNKNOWN for each in characters) > _LEAST_OUTLINES / 10
        return PdfPage(characters, turn, has_picture or is_garbled or outlines > _LEAST_OUTLINES, outlines)

    def picture(self, number: int) -> Any:
        """A Pillow image."""
        with self._page(number) as page:
            pictures = (each for kind, each, _ in _drawn_on(page) if kind == raw.FPDF_PAGEOBJ_IMAGE)
            if any(_pixels(each) > limits.PICTURE_PIXELS for each in pictures):
                cause = f"a picture on the page is past the limit of {limits.PICTURE_PIXELS:,} pixels"
                raise InputError(cause, self._name, number)
            with closing(page.render(_scale(page))) as bitmap:
                return bitmap.to_pil().convert("RGB")


def _drawn_on(page: Any) -> Iterator[tuple[int, Any, float]]:
    """Each path and picture, also inside forms: its kind, its handle, and the area on the page of its unit square."""
    waiting = [(raw.FPDFPage_GetObject(page, index), 1.0) for index in range(raw.FPDFPage_CountObjects(page))]
    matrix = raw.FS_MATRIX()
    while waiting:
        each, area = waiting.pop()
        kind = raw.FPDFPageObj_GetType(each)
        if kind in (raw.FPDF_PAGEOBJ_FORM, raw.FPDF_PAGEOBJ_IMAGE) and raw.FPDFPageObj_GetMatrix(each, matrix):
            area *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
        if kind == raw.FPDF_PAGEOBJ_FORM:
            count = raw.FPDFFormObj_CountObjects(each)
            waiting += [(raw.FPDFFormObj_GetObject(each, index), area) for index in range(count)]
        elif kind != raw.FPDF_PAGEOBJ_TEXT:
            yield kind, each, area


def _pixels(picture: Any) -> int:
    width, height = ctypes.c_uint(), ctypes.c_uint()
    raw.FPDFImageObj_GetImagePixelSize(picture, width, height)
    return width.value * height.value


def _area(bounds: tuple[float, float, float, float]) -> float:
    return (bounds[2] - bounds[0]) * (bounds[3] - bounds[1])


def _scale(page: Any) -> float:
    size = page.get_size()
    return min(math.sqrt(_PIXELS / max(math.prod(size), 1)), limits.PICTURE_SIDE / max(*size, 1))


def _upright(page: Any, characters: list[tuple[int, Text]]) -> tuple[list[Text], complex]:
    """Turned so that most of the ink is upright, and by what. Text that is then upside down gives the answers away."""
    areas = [0.0] * 4
    for quarters, each in characters:
        areas[quarters] += abs(_area(each.box))
    usual = areas.index(max(areas))
    turn: complex = (-1j) ** ((usual + page.get_rotation() // 90) % 4)
    kept: list[Text] = []
    for quarters, group in groupby(characters, itemgetter(0)):
        run = [each for _, each in group]
        if quarters != (usual + 2) % 4 or len(run) < _LEAST_ANSWERS:
            kept += run
    return kept if turn == 1 else [each._replace(box=each.box.turned(turn)) for each in kept], turn


def _characters(page: Any, text: Any, has_picture: bool) -> Iterator[tuple[int, Text]]:
    """In the file's order, with its own spaces, and each after its quarter turns."""
    left, bottom, right, top = page.get_bbox()
    quarters = page.get_rotation() // 90
    origin = [complex(left, -top), complex(left, -bottom), complex(right, -bottom), complex(right, -top)][quarters]
    factor = _scale(page) * 1j**quarters
    edges, font, handle = raw.FS_RECTF(), ctypes.create_string_buffer(128), text.raw
    for index in range(text.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, index)
        if raw.FPDFText_IsGenerated(handle, index) or not raw.FPDFText_GetLooseCharBox(handle, index, edges):
            continue
        is_on_page = edges.right > left and edges.left < right and edges.top > bottom and edges.bottom < top
        if not is_on_page or edges.top <= edges.bottom or (has_picture and _is_unseen(handle, index)):
            continue
        corners = complex(edges.left, -edges.top), complex(edges.right, -edges.bottom)
        a, b = ((corner - origin) * factor for corner in corners)
        box = Box(min(a.real, b.real), min(a.imag, b.imag), max(a.real, b.real), max(a.imag, b.imag))
        raw.FPDFText_GetFontInfo(handle, index, font, len(font), None)
        is_known = code <= 0x10FFFF and not raw.FPDFText_HasUnicodeMapError(handle, index)
        style = font.value.decode("latin-1").split("+")[-1]
        turns = round(raw.FPDFText_GetCharAngle(handle, index) / (math.pi / 2)) % 4
        yield turns, Text(_character(code) if is_known else UNKNOWN, box, style)


def _is_unseen(handle: Any, index: int) -> bool:
    """As is the text that a scanner lays over its picture, which seldom has a grid right."""
    mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(handle, index))
    return bool(mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE)


def _character(code: int) -> str:
    # PDFium puts 2 for a hyphen at the end of a line.
    character = "-" if code == 2 else chr(code)
    if 0xFB00 <= code <= 0xFEFC:
        # Ligatures, and the joined forms of Arabic letters.
        return unicodedata.normalize("NFKC", character)
    return UNKNOWN if unicodedata.category(character) in ("Cc", "Co") and not character.isspace() else character
