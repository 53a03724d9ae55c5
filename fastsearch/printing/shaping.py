"""Text whose letters join, stack or run from the right, shaped by HarfBuzz into outlines.

reportlab's own shaping misplaces stacked marks, so only the outlines are handed to it.
"""

from __future__ import annotations

from functools import lru_cache

import uharfbuzz

from fastsearch.printing.drawing import Point, Step
from fastsearch.printing.runs import visual_runs


class Shaper:
    def __init__(self, font_data: bytes) -> None:
        face = uharfbuzz.Face(font_data)
        self._font, self._em = uharfbuzz.Font(face), face.upem
        self.outline = lru_cache(maxsize=4096)(self._outline)

    def _outline(self, text: str) -> tuple[list[Step], float]:
        """A line at size 1, starting at the origin with y downwards, and its width."""
        pen, advance = _Pen(self._em), 0
        for run, from_right in visual_runs(text):
            buffer = uharfbuzz.Buffer()
            buffer.add_str(run)
            buffer.direction = "rtl" if from_right else "ltr"
            buffer.guess_segment_properties()
            uharfbuzz.shape(self._font, buffer)
            for glyph, place in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
                pen.origin = advance + place.x_offset, place.y_offset
                self._font.draw_glyph_with_pen(glyph.codepoint, pen)
                advance += place.x_advance
        return pen.path, advance / self._em


class _Pen:
    """Takes a glyph's contours. HarfBuzz fixes the names of the methods."""

    def __init__(self, em: int) -> None:
        self.path: list[Step] = []
        self.origin: Point = (0, 0)
        self._em = em
        self._last: Point = (0, 0)

    def _add(self, letter: str, *points: Point) -> None:
        left, up = self.origin
        numbers = (each / self._em for x, y in points for each in (x + left, -y - up))
        self.path.append((letter, tuple(numbers)))
        self._last = points[-1]

    def moveTo(self, point: Point) -> None:
        self._add("M", point)

    def lineTo(self, point: Point) -> None:
        self._add("L", point)

    def curveTo(self, *points: Point) -> None:
        self._add("C", *points)

    def qCurveTo(self, control: Point, end: Point) -> None:
        pulled = [((x + 2 * control[0]) / 3, (y + 2 * control[1]) / 3) for x, y in (self._last, end)]
        self._add("C", *pulled, end)

    def closePath(self) -> None:
        self.path.append(("Z", ()))
