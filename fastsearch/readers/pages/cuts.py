"""Finds a picture's ink, and cuts each cell's letter out of it, straightened."""

from __future__ import annotations

from typing import TypeAlias

import cv2
import numpy as np

from fastsearch.readers.pages.lattice import smoothed
from fastsearch.readers.pages.recogniser import LINE_HEIGHT
from fastsearch.support.arrays import Array

# In pixels.
_SMALLEST_LETTER = 7
_MOST_BLOTS = 15_000
# Of 255. Anything fainter is the paper's grain.
_FAINTEST = 22
# In pixels of a cut: the height of a capital, and the side of the square that it is first cut in.
LETTER = 27
_SIDE = 72
_MIDDLE = (_SIDE - 1) / 2
_OFFSETS = np.abs(np.arange(_SIDE) - _MIDDLE)
# Where a letter is, and the ground just around it.
_CORE = slice((_SIDE - LETTER) // 2, (_SIDE + LETTER) // 2)
_RIM = np.abs(np.hypot(_OFFSETS, _OFFSETS[:, None]) - 0.66 * LETTER) < 2.5
# The part of the square that is kept.
_LINE = slice((_SIDE - LINE_HEIGHT) // 2, (_SIDE + LINE_HEIGHT) // 2)
# No stroke has room for this.
_TOO_THICK = np.ones((LETTER * 2 // 5,) * 2, np.uint8)
# The share of a letter's outline that stands out from it.
_ENCLOSED = 0.85

# A square's middle in the picture, and the steps of its pixels across and down.
_Frame: TypeAlias = tuple[complex, complex, complex]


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


class Cutter:
    """For one lattice, whose letters are `size` pixels tall. `inks` are the picture's dark ink and its light."""

    def __init__(self, grey: Array, inks: tuple[Array, Array], centres: Array, size: float) -> None:
        self._grey, self._inks, self._detail = grey, inks, max(1, round(size / LETTER))
        self._width, self._height = (np.median(np.abs(np.diff(centres, axis=axis))) * LETTER / size for axis in (1, 0))

    def cuts(self, centres: Array, is_chosen: Array, share: float = 0.45) -> list[Array]:
        """Squares of ink from 0 to 1. `share` of a cell's strongest ink tells the letter from what is behind it."""
        even = smoothed(centres, np.ones_like(is_chosen), 2)
        across, down = np.gradient(even, axis=1) / self._width, np.gradient(even, axis=0) / self._height
        frames = list(zip(centres[is_chosen], across[is_chosen], down[is_chosen], strict=True))
        return [self._either_cut(frame, share) for frame in frames]

    def _either_cut(self, frame: _Frame, share: float) -> Array:
        """Of dark ink or of light: a found word's letters may be light among dark ones."""
        grey = self._square(self._grey, frame).astype(np.int16)
        ground = np.median(grey[_RIM])
        darkest, lightest = np.percentile(grey[_CORE, _CORE], [5, 95])
        likelier, other = self._inks[:: -1 if lightest - ground > ground - darkest else 1]
        cut = self._cut(likelier, frame, share)
        if _is_letter(cut, grey) or not _is_letter(second := self._cut(other, frame, share), grey):
            return cut
        return second

    def _square(self, picture: Array, frame: _Frame) -> Array:
        side, x, y = _SIDE * self._detail, frame[1] / self._detail, frame[2] / self._detail
        corner = frame[0] - (side - 1) / 2 * (x + y)
        matrix = np.array([[x.real, y.real, corner.real], [x.imag, y.imag, corner.imag]])
        flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        fine = cv2.warpAffine(picture, matrix, (side, side), flags=flags, borderMode=cv2.BORDER_REPLICATE)
        square: Array = cv2.resize(fine, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
        return square

    def _cut(self, ink: Array, frame: _Frame, share: float) -> Array:
        ink = _without_rules(self._square(ink, frame)).astype(np.float32)
        ink = np.minimum(ink / max(float(np.percentile(ink[_CORE, _CORE], 97)), 20), 1)
        letter = cv2.dilate(self._own(ink > share).view(np.uint8), np.ones((3, 3), np.uint8))
        cut: Array = (np.clip((ink - share / 3) / min(1.8 * share, 1 - share / 3), 0, 1) * letter)[_LINE, _LINE]
        return cut

    def _own(self, mask: Array) -> Array:
        """The patches that are the letter, its pieces or its accent."""
        half_width, half_height = min(self._width / 2, LETTER * 0.8), min(self._height / 2, LETTER * 0.9)
        mask = mask & (half_width + 4 > _OFFSETS) & (_OFFSETS[:, None] < half_height + 4)
        _, labels, stats, middles = cv2.connectedComponentsWithStats(mask.view(np.uint8))
        x, y = np.abs(middles - _MIDDLE).T
        width, height, area = stats[:, 2:].T
        is_inner = (x < min(LETTER * 0.5, half_width * 0.8)) & (y < min(LETTER * 0.5, half_height * 0.8))
        is_accent = (np.minimum(x, y) < LETTER * 0.3) & (x < half_width) & (y < half_height)
        is_own = (is_inner | (is_accent & (np.maximum(width, height) < LETTER * 0.75))) & (area >= 8)
        is_ring = np.minimum(width, height) > 1.3 * LETTER
        is_own &= ~is_ring | ~(is_own & is_inner & ~is_ring).any()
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


def is_letter_sized(cut: Array) -> bool:
    return 0.6 * LETTER < height_of(cut) < 1.5 * LETTER


def _is_letter(cut: Array, grey: Array) -> bool:
    """Strokes with another shade all around them. The paper between a letter's strokes is open to more paper."""
    strokes = (cut > 0.5).view(np.uint8)
    if not is_letter_sized(cut) or strokes.sum() < LETTER or cv2.erode(strokes, _TOO_THICK).any():
        return False
    near, far = (cv2.dilate(strokes, np.ones((side, side), np.uint8)) for side in (3, 5))
    shades = grey[_LINE, _LINE]
    around = np.abs(shades[far > near] - np.median(shades[strokes > 0]))
    return bool(np.mean(around > 0.4 * np.percentile(around, 90)) > _ENCLOSED)
