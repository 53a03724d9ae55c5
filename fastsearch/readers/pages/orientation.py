"""Which way is up. The recogniser reads letters that lie on their sides too, so their shapes must tell."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from string import ascii_letters

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from fastsearch.readers.pages.cuts import extent
from fastsearch.support.arrays import Array

_SIDE = 14
# A picture is more often upright than not, so a turn must fit better by this much.
_PREFERENCE = np.array([0.004, 0, 0, 0])


def quarter_turns(cuts: Sequence[Array]) -> int:
    """How often to turn the cuts anticlockwise for them to look most like letters."""
    shapes = np.array([_shape_of(cut) for cut in cuts])
    fits = [(np.rot90(shapes, turns, (1, 2)).reshape(len(cuts), -1) @ _models()).max(axis=1) for turns in range(4)]
    return int((np.mean(fits, axis=1) + _PREFERENCE).argmax())


@cache
def _models() -> Array:
    """The letters of Pillow's own font, thin and bold, as columns."""
    font, shapes = ImageFont.load_default(40), []
    for letter in ascii_letters:
        for stroke in (0, 2):
            image = Image.new("L", (64, 64))
            ImageDraw.Draw(image).text((8, 4), letter, 255, font, stroke_width=stroke)
            shapes.append(_shape_of(np.asarray(image, np.float32) / 255).ravel())
    return np.array(shapes).T


def _shape_of(cut: Array) -> Array:
    """Stretched to a square, unless it is as thin as an I, and scaled so that a product is a correlation."""
    ink = cut[extent(cut, 0), extent(cut, 1)]
    ink = np.pad(ink, [(max(0, max(ink.shape) // 2 - side) // 2 + 1,) * 2 for side in ink.shape])
    shape = cv2.GaussianBlur(cv2.resize(ink, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA), (0, 0), 0.8)
    shape -= shape.mean()
    unit: Array = shape / max(float(np.linalg.norm(shape)), 1e-6)
    return unit
