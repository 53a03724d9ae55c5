"""A PDF or a picture file: sends each page to the reader of text or of pixels, and joins the pages."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby
from typing import TYPE_CHECKING, Any

from fastsearch.packed.batch import Batch
from fastsearch.puzzle.model import Puzzle, failed_puzzle
from fastsearch.readers.pages.book import Book
from fastsearch.readers.pages.content import Page, Text
from fastsearch.readers.pages.page_puzzles import ReadPage, puzzles_on
from fastsearch.readers.reading import Reading, in_batches
from fastsearch.support.errors import InputError, UsageError, import_extra

if TYPE_CHECKING:
    from fastsearch.readers.pages.pdf import Pdf

_NO_GRID = "no grid of letters was found"
# Opening the file costs about a tenth of reading one page.
_PAGES_OF_A_SHARE = 2
_PUZZLES_OF_A_BATCH = 8


def read_picture_file(data: bytes, reading: Reading) -> Iterator[Batch]:
    _require_ocr("reading a picture")
    from fastsearch.readers.pages.pictures import decoded

    reading.chose("page")
    picture, book = partial(decoded, data, reading.name), Book(reading)
    puzzles = [*book.add(1, puzzles_on(_from_pixels(picture()), reading.rules), picture), *book.finish()]
    if book.without_grid:
        raise reading.error(f"{_NO_GRID} in the picture; it must show sharp, printed Latin letters, 4 x 4 or more")
    return in_batches(puzzles)


class PdfFile:
    """Any process may `read` any of the `shares`. This holds nothing of PDFium's, so it can be forked or pickled."""

    def __init__(self, data: bytes, reading: Reading) -> None:
        import_extra("pypdfium2", "pdf", "reading a PDF")
        from fastsearch.readers.pages.pdf import opened

        self._data, self._reading = data, reading
        with opened(data, reading.name) as pdf:
            self.pages = pdf.pages
        reading.chose("page")

    def shares(self) -> list[range]:
        """Pages are numbered from 1."""
        numbers = range(1, self.pages + 1)
        return [numbers[start : start + _PAGES_OF_A_SHARE] for start in range(0, self.pages, _PAGES_OF_A_SHARE)]

    def read(self, numbers: range) -> list[ReadPage | InputError]:
        """All the costly work. It gives no notes, and a page's result depends on that page alone."""
        from fastsearch.readers.pages.pdf import opened

        with opened(self._data, self._reading.name) as pdf:
            return [self._page_or_error(pdf, number) for number in numbers]

    def join(self, shares: Iterable[list[ReadPage | InputError]]) -> Iterator[Batch]:
        """Of what `read` gave for every share, in order."""
        return in_batches(self._puzzles(chain.from_iterable(shares)), _PUZZLES_OF_A_BATCH)

    def _page_or_error(self, pdf: Pdf, number: int) -> ReadPage | InputError:
        try:
            return self._page(pdf, number)
        except InputError as error:
            return error
        except Exception as error:
            return self._reading.unforeseen(error, number)

    def _page(self, pdf: Pdf, number: int) -> ReadPage:
        from fastsearch.readers.pages.pdf import UNKNOWN
        from fastsearch.readers.pages.typeset import read_typeset

        source, rules = pdf.read(number), self._reading.rules
        page = read_typeset(source)
        if not page.grids and source.has_drawing:
            try:
                _require_ocr("reading what is drawn")
            except UsageError as error:
                # A book with a picture on its cover is still read.
                return puzzles_on(page, rules)._replace(lacking=str(error))
            known = [each for each in page.phrases if UNKNOWN not in each.text]
            known = [each._replace(box=each.box.turned(1 / source.turn)) for each in known]
            page = _from_pixels(pdf.picture(number), known)
        return puzzles_on(page, rules)._replace(outlines=source.outlines)

    def _puzzles(self, pages: Iterable[ReadPage | InputError]) -> Iterator[Puzzle]:
        from fastsearch.readers.pages.pdf import page_picture

        reading, book = self._reading, Book(self._reading)
        lacking: dict[int, str] = {}
        for number, page in enumerate(pages, 1):
            if isinstance(page, InputError):
                yield from (*book.finish(), failed_puzzle(page))
            else:
                yield from book.add(number, page, partial(page_picture, self._data, reading.name, number))
                if page.lacking:
                    lacking[number] = page.lacking
        yield from book.finish()
        cause = f"{_NO_GRID} on {_pages(book.without_grid)}"
        if unread := [number for number in book.without_grid if number in lacking]:
            cause += f"; on {_pages(unread)}, {lacking[unread[0]]}"
        if len(book.without_grid) == self.pages:
            raise reading.error(cause)
        if book.without_grid:
            reading.note(None, cause)
        if book.answer_pages and reading.checks_keys:
            reading.note(None, f"the answers on {_pages(book.answer_pages)} are not read, so they are not checked")


def _require_ocr(purpose: str) -> None:
    for module in ("rapidocr", "onnxruntime", "cv2", "PIL"):
        import_extra(module, "ocr", purpose)


def _from_pixels(picture: Any, typeset: Sequence[Text] = ()) -> Page:
    from fastsearch.readers.pages.pictures import read_picture

    return read_picture(picture, typeset)


def _pages(numbers: list[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda each: each[1] - each[0])]
    spans = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return f"page{'s' * (len(numbers) > 1)} {', '.join(spans[:20])}{', ...' * (len(spans) > 20)}"
