"""The `page` layout: PDF books and pictures. The heavy libraries are imported only when one is read.

General OCR drops and inserts letters in a grid, so the lattice is found first and the letters second:

1. The letters' places come from a PDF's character boxes (`pdf`, `typeset`), or from a picture's blots of ink (`cuts`).
2. A lattice grows among them, and needs no rules or corners (`growth`, `lattice`).
3. In a picture, the cells are cut out and pasted into lines, and the recogniser's probabilities are read at each
   letter's known place (`pictured_grids`, `letters`). The other text is read by lines (`print_lines`).
4. The text around a grid gives its list and title (`columns`, `surroundings`, `page_puzzles`).
5. The pages are joined in order (`book`, `answers`). All that comes before this can run in any process (`files`).
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from fastsearch.packed.batch import Batch
from fastsearch.readers.reading import Reading
from fastsearch.support.startup import pattern

# onnxruntime stores a device id and sends events unless this is set before its import. Only this folder imports it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

Mapper = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]

_PDF = pattern(rb"(\xef\xbb\xbf)?\s*%PDF-\d")
_PICTURE = pattern(rb"\x89PNG\r\n\x1a\n|\xff\xd8\xff|RIFF.{4}WEBPVP8", re.DOTALL)


def is_pdf(first_bytes: bytes) -> bool:
    return bool(_PDF.match(first_bytes))


def is_page(first_bytes: bytes) -> bool:
    return is_pdf(first_bytes) or bool(_PICTURE.match(first_bytes))


def read_pages(data: bytes, reading: Reading, mapper: Mapper = map) -> Iterator[Batch]:
    """The puzzles of a PDF or a picture. `mapper` may hand a PDF's pages to other processes."""
    from fastsearch.readers.pages.files import PdfFile, read_picture_file

    if not is_pdf(data):
        return read_picture_file(data, reading)
    file = PdfFile(data, reading)
    return file.join(mapper(file.read, file.shares()))
