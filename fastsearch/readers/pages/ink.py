"""Separates ink from paper, and finds the blots that may be letters."""

from __future__ import annotations

import cv2
import numpy as np

from fastsearch.support.arrays import Array

# In pixels.
_SMALLEST_LETTER = 7
_MOST_BLOTS = 15_000
# Of 255. Anything fainter is the paper's grain.
_FAINTEST = 22


def ink_of(grey: Array) -> Array:
    """How much darker each pixel is than the paper around it, from 0 to 255, whatever the light."""
    paper = cv2.morphologyEx(cv2.blur(grey, (3, 3)), cv2.MORPH_CLOSE, np.ones(_surroundings(grey), np.uint8))
    ink: Array = 255 - cv2.divide(grey, np.maximum(paper, 1), scale=255)
    return ink


def is_mostly_light(grey: Array) -> bool:
    """Whether the ink is. Strokes stand further out from the mean shade around them than their ground does."""
    relief = cv2.subtract(grey, cv2.blur(grey, _surroundings(grey)), dtype=cv2.CV_32F)[::2, ::2]
    return bool((relief * relief * relief).mean() > 0)


def _surroundings(grey: Array) -> tuple[int, int]:
    """A square that is wider than any stroke."""
    side = max(15, int(np.sqrt(grey.size)) // 28) | 1
    return side, side


def blots(ink: Array, share: float, reach: float) -> tuple[Array, Array]:
    """The middles and sizes of the patches that have this share of the strongest ink near them.

    `reach` says how near, as a share of the picture's side.
    """
    side = max(9, int(np.sqrt(ink.size) * reach)) | 1
    ink = cv2.GaussianBlur(ink, (0, 0), 0.7)
    strongest = cv2.dilate(ink, np.ones((side, side), np.uint8))
    mask = ink > np.maximum(cv2.convertScaleAbs(strongest, alpha=share), _FAINTEST)
    left, top, width, height, area = cv2.connectedComponentsWithStats(mask.view(np.uint8))[2][1:].T
    sizes = np.maximum(width, height)
    is_tile = (area > 0.85 * width * height) & (np.minimum(width, height) > 0.6 * sizes)
    may_be_letter = (sizes >= _SMALLEST_LETTER) & (sizes < min(ink.shape) / 3) & ~is_tile
    chosen = np.flatnonzero(may_be_letter)
    chosen = chosen[np.argsort(-sizes[chosen], kind="stable")[:_MOST_BLOTS]]
    centres = left + (width - 1) / 2 + 1j * (top + (height - 1) / 2)
    return centres[chosen], sizes[chosen].astype(float)
