"""The pages of a PDF: their characters, what else they hold, and their pixels. This file needs the `pdf` extra."""

from __future__ import annotations

import ctypes
import math
import threading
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

UNKNOWN = "\ufffd"
_PIXELS = 4_000_000
# A grid that is drawn, not typeset, is a picture of this share of the page, or has at least this many outlines.
_LEAST_PICTURE, _LEAST_OUTLINES = 0.03, 150
# In characters. A few that are upside down may be a playful grid's.
_LEAST_ANSWERS = 12
# PDFium may be used by only one thread at a time.
_LOCK = threading.RLock()


class PdfPage(NamedTuple):
    """Boxes are in the pixels of the page's picture, turned by `turn` so that most text is upright."""

    characters: list[Text]
    turn: complex
    has_drawing: bool


class Pdf:
    def __init__(self, data: bytes, name: str) -> None:
        self._data, self._name = data, name
        try:
            with _LOCK:
                self._document = pypdfium2.PdfDocument(data)
                self.pages = len(self._document)
        except pypdfium2.PdfiumError as error:
            is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
            cause = "is encrypted: save a copy without its password" if is_locked else "is damaged or cut short"
            raise InputError(f"the PDF {cause}", name) from None
        if self.pages > limits.PAGES:
            raise InputError(f"the PDF is past the limit of {limits.PAGES:,} pages", name)

    def __reduce__(self) -> tuple[type[Pdf], tuple[bytes, str]]:
        return Pdf, (self._data, self._name)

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
            pictured = sum(_area(each.get_bounds()) for each in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
            has_picture = pictured > _LEAST_PICTURE * _area(page.get_bbox())
            outlines = sum(map(raw.FPDFPath_CountSegments, page.get_objects([raw.FPDF_PAGEOBJ_PATH]))) // 8
            characters, turn = _upright(page, list(_characters(page, text, has_picture)))
        is_garbled = sum(each.text == UNKNOWN for each in characters) > _LEAST_OUTLINES / 10
        return PdfPage(characters, turn, has_picture or is_garbled or outlines > _LEAST_OUTLINES)

    def picture(self, number: int) -> Any:
        """A Pillow image."""
        with self._page(number) as page:
            if any(
                math.prod(each.get_px_size()) > limits.PICTURE_PIXELS
                for each in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])
            ):
                cause = f"a picture on the page is past the limit of {limits.PICTURE_PIXELS:,} pixels"
                raise InputError(cause, self._name, number)
            with closing(page.render(_scale(page))) as bitmap:
                return bitmap.to_pil().convert("RGB")


def _area(bounds: tuple[float, float, float, float]) -> float:
    return (bounds[2] - bounds[0]) * (bounds[3] - bounds[1])


def _scale(page: Any) -> float:
    return math.sqrt(_PIXELS / max(math.prod(page.get_size()), 1))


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
