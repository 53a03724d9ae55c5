"""The `page` layout: PDF books and pictures. The heavy libraries are imported only when one is read."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator

from fastsearch.puzzle.model import Puzzle
from fastsearch.readers.reading import Reading
from fastsearch.support.startup import pattern

# onnxruntime stores a device id and sends events unless this is set before its import. Only this folder imports it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

_PDF = pattern(rb"(\xef\xbb\xbf)?\s*%PDF-\d")
_PICTURE = pattern(rb"\x89PNG\r\n\x1a\n|\xff\xd8\xff|RIFF.{4}WEBPVP8", re.DOTALL)


def is_page(first_bytes: bytes) -> bool:
    return bool(_PDF.match(first_bytes) or _PICTURE.match(first_bytes))


def read_pages(data: bytes, reading: Reading, progress: Callable[[int, int], None]) -> Iterator[Puzzle]:
    """The puzzles of a PDF or a picture. `progress` is told the pages done, and their number."""
    from fastsearch.readers.pages.sources import read_pdf_file, read_picture_file

    if not is_page(data):
        raise reading.error("this is not a PDF, nor a PNG, JPEG or WebP picture")
    reading.chose("page")
    return read_pdf_file(data, reading, progress) if _PDF.match(data) else read_picture_file(data, reading)
