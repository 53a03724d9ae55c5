"""A picture file as pixels."""

from __future__ import annotations

import io
import math
import warnings

import numpy as np
from PIL import Image, ImageOps

from fastsearch.support import limits
from fastsearch.support.errors import InputError

# A larger picture is read at this many pixels, and a much smaller one is enlarged.
WORKING_PIXELS, _LEAST_PIXELS = 6_000_000, 700_000


def decoded(data: bytes, name: str) -> Image.Image:
    """In colour, on white, and turned as the camera was held."""
    too_large = InputError(f"the picture is past the limit of {limits.PICTURE_PIXELS:,} pixels", name)
    try:
        with warnings.catch_warnings(action="ignore"):
            image: Image.Image = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP"))
            if image.width * image.height > limits.PICTURE_PIXELS:
                raise Image.DecompressionBombError
            image.load()
            ImageOps.exif_transpose(image, in_place=True)
    except Image.DecompressionBombError:
        raise too_large from None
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
    scale = min(math.sqrt(min(max(pixels, _LEAST_PIXELS), WORKING_PIXELS) / pixels), 3)
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    return image.convert("L").resize(size, Image.Resampling.BICUBIC), scale
