"""Sends each page of a file to the reader of text or of pixels."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, Any

from fastsearch.puzzle.model import Puzzle, failed_puzzle
from fastsearch.readers.pages.book import Book
from fastsearch.readers.pages.content import Page, Text
from fastsearch.readers.reading import Reading
from fastsearch.support.errors import InputError, UsageError, import_extra

if TYPE_CHECKING:
    from fastsearch.readers.pages.pdf import Pdf

_NO_GRID = "no grid of letters was found"


def read_picture_file(data: bytes, reading: Reading) -> Iterator[Puzzle]:
    _require_ocr("reading a picture")
    from fastsearch.readers.pages.decoding import decoded

    book = Book(reading)
    yield from book.add(1, _from_pixels(partial(decoded, data, reading.name)))
    yield from book.finish()
    if book.without_grid:
        raise reading.error(f"{_NO_GRID} in the picture; it must show sharp, printed Latin letters, 4 x 4 or more")


def read_pdf_file(data: bytes, reading: Reading, progress: Callable[[int, int], None]) -> Iterator[Puzzle]:
    import_extra("pypdfium2", "pdf", "reading a PDF")
    from fastsearch.readers.pages.pdf import Pdf

    pdf, book = Pdf(data, reading.name), Book(reading)
    unread: dict[int, UsageError] = {}
    for number in range(1, pdf.pages + 1):
        try:
            yield from book.add(number, _pdf_page(pdf, number, unread))
        except InputError as error:
            yield from (*book.finish(), failed_puzzle(error))
        progress(number, pdf.pages)
    yield from book.finish()
    cause = f"{_NO_GRID} on {_pages(book.without_grid)}"
    if lacking := [number for number in book.without_grid if number in unread]:
        cause += f"; on {_pages(lacking)}, {unread[lacking[0]]}"
    if len(book.without_grid) == pdf.pages:
        raise reading.error(cause)
    if book.without_grid:
        reading.note(None, cause)


def _pdf_page(pdf: Pdf, number: int, unread: dict[int, UsageError]) -> Page:
    from fastsearch.readers.pages.pdf import UNKNOWN
    from fastsearch.readers.pages.typeset import read_typeset

    source, picture = pdf.read(number), partial(pdf.picture, number)
    page = read_typeset(source, picture)
    if page.grids or not source.has_drawing:
        return page
    try:
        _require_ocr("reading what is drawn")
    except UsageError as error:
        # A book with a picture on its cover is still read.
        unread[number] = error
        return page
    known = [each for each in page.phrases if UNKNOWN not in each.text]
    return _from_pixels(picture, [each._replace(box=each.box.turned(1 / source.turn)) for each in known])


def _require_ocr(purpose: str) -> None:
    for module in ("rapidocr", "onnxruntime", "cv2", "PIL"):
        import_extra(module, "ocr", purpose)


def _from_pixels(picture: Callable[[], Any], typeset: Sequence[Text] = ()) -> Page:
    from fastsearch.readers.pages.pictures import read_picture

    return read_picture(picture, typeset)


def _pages(numbers: list[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda each: each[1] - each[0])]
    spans = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return f"page{'s' * (len(numbers) > 1)} {', '.join(spans[:20])}{', ...' * (len(spans) > 20)}"
