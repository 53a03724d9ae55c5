"""A book on its way to a file of one format."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import PurePath
from typing import TYPE_CHECKING, Unpack

from fastsearch.printing import html, svg
from fastsearch.printing.book import Book
from fastsearch.printing.style import Style, StyleOptions
from fastsearch.puzzle.rules import require_choice
from fastsearch.support.errors import UsageError, import_extra

if TYPE_CHECKING:
    from fastsearch.printing.typeface import Typeface

FORMATS = ("pdf", "html", "svg")
ENDINGS = {".pdf": "pdf", ".html": "html", ".htm": "html", ".svg": "svg"}


class Printer:
    """Add the puzzles to `book`, then take the `document`."""

    def __init__(
        self, format: str, font: str | None, complain: Callable[[str], None], **options: Unpack[StyleOptions]
    ) -> None:
        self._format = format
        self._typeface = _typeface(font, format) if font is not None or format == "pdf" else None
        self.book = Book(Style.of(self._typeface, **options), complain)

    def document(self) -> Iterator[bytes]:
        self.book.lay_out()
        if self._typeface and self._format == "pdf":
            from fastsearch.printing import pdf

            return pdf.document(self.book, self._typeface)
        write = html.document if self._format == "html" else svg.document
        return write(self.book, self._typeface.data if self._typeface else None)


def format_of(path: str, named: str | None) -> str:
    if named is not None:
        require_choice("--format", named, FORMATS)
        return named
    ending = PurePath(path).suffix.lower()
    if ending not in ENDINGS:
        raise UsageError(f"{path}: end the name in .pdf, .html or .svg, or give --format")
    return ENDINGS[ending]


def _typeface(font: str | None, format: str) -> Typeface:
    for module in ("reportlab", "pymupdf_fonts", "uharfbuzz", "bidi"):
        import_extra(module, "pdf", "a PDF" if format == "pdf" else "--font")
    from fastsearch.printing.typeface import Typeface

    return Typeface(font)
