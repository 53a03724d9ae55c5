"""Where a puzzle lies on the page that it was read from."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from fastsearch.support.arrays import Array


@dataclass(frozen=True, eq=False)
class Scan:
    """`centres[row, column]` is a cell's middle, as x + iy in the pixels of `picture()`, a Pillow image.

    The puzzles of one page share one `picture`.
    """

    picture: Callable[[], Any]
    centres: Array
