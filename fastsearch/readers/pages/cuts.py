"""Cuts a cell's letter out of the picture: straightened, at one size, and without rules or neighbours."""

from __future__ import annotations

import cv2
import numpy as np

from fastsearch.readers.pages.recogniser import LINE_HEIGHT
from fastsearch.support.arrays import Array

# In pixels of a cut: the height of a capital, and the side of the square that it is first cut in.
LETTER = 27
_SIDE = 72
_MIDDLE = (_SIDE - 1) / 2


class Cutter:
    """For one lattice in one picture. Its letters are `size` pixels tall where the steps are the usual ones."""

    def __init__(self, ink: Array, size: float, across: Array, down: Array) -> None:
        scale = LETTER / size
        self._ink = cv2.GaussianBlur(ink, (0, 0), 0.4 / scale) if scale < 0.7 else ink
        self._width, self._height = (float(np.median(np.abs(steps))) * scale for steps in (across, down))

    def cut(self, centre: complex, across: complex, down: complex, share: float = 0.45) -> Array:
        """A square of ink from 0 to 1. `share` of the cell's strongest ink tells the letter from what is behind."""
        x, y = across / self._width, down / self._height
        corner = centre - _MIDDLE * (x + y)
        matrix = np.array([[x.real, y.real, corner.real], [x.imag, y.imag, corner.imag]])
        ink = cv2.warpAffine(self._ink, matrix, (_SIDE, _SIDE), flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP)
        ink = _without_rules(ink).astype(np.float32)
        core = slice(_SIDE // 2 - LETTER // 2, _SIDE // 2 + LETTER // 2)
        ink = np.minimum(ink / max(float(np.percentile(ink[core, core], 97)), 20), 1)
        letter = cv2.dilate(self._own(ink > share).view(np.uint8), np.ones((3, 3), np.uint8))
        margin = (_SIDE - LINE_HEIGHT) // 2
        cut: Array = (np.clip((ink - 0.15) / 0.8, 0, 1) * letter)[margin:-margin, margin:-margin]
        return cut

    def _own(self, mask: Array) -> Array:
        """The patches that are the letter, its pieces or its accent."""
        half_width, half_height = min(self._width / 2, LETTER * 0.8), min(self._height / 2, LETTER * 0.9)
        offsets = np.abs(np.arange(_SIDE) - _MIDDLE)
        mask = mask & (offsets < half_width + 4) & (offsets[:, None] < half_height + 4)
        _, labels, stats, middles = cv2.connectedComponentsWithStats(mask.view(np.uint8))
        x, y = np.abs(middles - _MIDDLE).T
        width, height, area = stats[:, 2:].T
        is_inner = (x < min(LETTER * 0.5, half_width * 0.8)) & (y < min(LETTER * 0.5, half_height * 0.8))
        is_accent = (np.minimum(x, y) < LETTER * 0.3) & (x < half_width) & (y < half_height)
        is_own = (is_inner | (is_accent & (np.maximum(width, height) < LETTER * 0.75))) & (area >= 8)
        is_own[0] = False
        own: Array = is_own[labels] & is_own[is_inner].any()
        return own


def _without_rules(ink: Array) -> Array:
    """A rule is a straight run of ink that is longer than any letter."""
    length = 2 * LETTER + 1
    rules = []
    for along, aside in (((1, length), (3, 1)), ((length, 1), (1, 3))):
        widened = cv2.dilate(ink, np.ones(aside, np.uint8))
        rules.append(cv2.morphologyEx(widened, cv2.MORPH_OPEN, np.ones(along, np.uint8), borderValue=0))
    rest: Array = cv2.subtract(ink, np.maximum(*rules))
    return rest


def extent(cut: Array, axis: int) -> slice:
    """The rows (0) or the columns (1) that hold ink."""
    inked = np.flatnonzero(cut.max(axis=1 - axis) > 0.3)
    return slice(inked[0], inked[-1] + 1) if len(inked) else slice(0, 0)


def height_of(cut: Array) -> int:
    return len(cut[extent(cut, 0)])
