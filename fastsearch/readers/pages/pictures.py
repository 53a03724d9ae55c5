"""A picture file as pixels, and those as a page. This file and those that it imports need the `ocr` extra."""

from __future__ import annotations

import io
import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress

import cv2
import numpy as np
from PIL import ExifTags, Image

from fastsearch.readers.pages.content import Box, Page, PageGrid, Text
from fastsearch.readers.pages.pictured_grids import PicturedGrid, pictured_grids
from fastsearch.readers.pages.print_lines import Upright, printed_phrases
from fastsearch.support import limits
from fastsearch.support.errors import InputError
from fastsearch.support.threads import library_threads

# A larger picture is read at this many pixels, and a much smaller one is enlarged.
WORKING_PIXELS, _LEAST_PIXELS = 6_000_000, 700_000
# OpenCV counts a side in 16 bits with a sign.
_LONGEST_SIDE = 32_000
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def decoded(data: bytes, name: str) -> Image.Image:
    """In colour, on white, and turned as the camera was held."""
    try:
        with warnings.catch_warnings(action="ignore"):
            image: Image.Image = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP"))
            if image.width * image.height > limits.PICTURE_PIXELS or max(image.size) > limits.PICTURE_SIDE:
                raise Image.DecompressionBombError
            image.load()
            # A camera's notes are damaged in many ways, and the letters' shapes also tell which way is up.
            with suppress(Exception):
                image = image.transpose(_TURNS[image.getexif()[ExifTags.Base.Orientation]])
    except Image.DecompressionBombError:
        limit = f"{limits.PICTURE_PIXELS:,} pixels, or {limits.PICTURE_SIDE:,} on a side"
        raise InputError(f"the picture is past the limit of {limit}", name) from None
    except (OSError, SyntaxError, ValueError, EOFError):
        raise InputError("the picture is damaged or cut short", name) from None
    if image.mode.startswith("I"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if not image.has_transparency_data:
        return image if image.mode == "RGB" else image.convert("RGB")
    image = image.convert("RGBA")
    paper = Image.new("RGB", image.size, "white")
    paper.paste(image, mask=image)
    return paper


def working_copy(image: Image.Image) -> tuple[Image.Image, float]:
    """In grey, at a size that suits reading; and by how much it was scaled."""
    pixels = image.width * image.height
    scale = min(math.sqrt(min(max(pixels, _LEAST_PIXELS), WORKING_PIXELS) / pixels), 3, _LONGEST_SIDE / max(image.size))
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    return image.convert("L").resize(size, Image.Resampling.BICUBIC), scale


def read_picture(picture: Image.Image, typeset: Sequence[Text] = ()) -> Page:
    """`typeset` phrases are known without reading them, and their boxes are in the picture's pixels."""
    if library_threads() == 1:
        cv2.setNumThreads(0)
    image, scale = working_copy(picture)
    grey = np.asarray(image)
    found = pictured_grids(grey)
    if not found:
        return Page([], list(typeset))
    upright = Upright(found[0].centres, found[0].size)
    grids = []
    for grid in found:
        box, at = Box.of_cells(upright.of(grid.centres)), grid.centres / scale
        grids.append(PageGrid(grid.cells, box, at, False, grid.doubtful, grid.letters_outside, grid.is_shape_unsure))
    if not any(grid.is_legible for grid in grids):
        return Page(grids, [])
    phrases = [each._replace(box=Box.of_points(upright.of(np.array(each.box.corners) * scale))) for each in typeset]
    known = [box for grid in found for box in _rows_of(grid, upright)] + [phrase.box for phrase in phrases]
    return Page(grids, phrases + printed_phrases(grey, upright, known))


def _rows_of(grid: PicturedGrid, upright: Upright) -> Iterator[Box]:
    """Only as far as their letters go, because a list may lie in the corners that a shape leaves."""
    centres = upright.of(grid.centres)
    half = (centres[1, 1] - centres[0, 0]) / 2
    for row, cells in zip(centres, grid.cells, strict=True):
        if len(letters := row[np.array(cells) != ""]):
            yield Box.of_points(np.concatenate([letters - half, letters + half]))
