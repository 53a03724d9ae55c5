"""A picture as a page. This file and those that it imports need the `ocr` extra."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from PIL import Image

from fastsearch.readers.pages.content import Box, Page, PageGrid, Text
from fastsearch.readers.pages.decoding import working_copy
from fastsearch.readers.pages.pictured_grids import PicturedGrid, pictured_grids
from fastsearch.readers.pages.print_lines import Upright, printed_phrases
from fastsearch.support.threads import library_threads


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
