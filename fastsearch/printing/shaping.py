"""Text whose letters join, stack or run from the right, shaped by HarfBuzz into outlines.

reportlab's own shaping misplaces stacked marks, so only the outlines are handed to it.
"""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from itertools import accumulate, groupby

import uharfbuzz
from bidi import get_display

from fastsearch.printing.drawing import Point, Step

_LEVEL = re.compile(r"Level\(\s*(\d+)")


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


def visual_runs(text: str) -> list[tuple[str, bool]]:
    """Runs of one script and direction, from left to right: each as typed, and whether it reads from the right."""
    kinds = zip(_levels(text), _scripts(text), strict=True)
    runs = [
        ("".join(character for character, _ in run), level)
        for (level, _), run in groupby(zip(text, kinds, strict=True), key=lambda pair: pair[1])
    ]
    for depth in range(max((level for _, level in runs), default=0), 0, -1):
        spans = [(deep, list(span)) for deep, span in groupby(runs, key=lambda run: run[1] >= depth)]
        runs = [run for deep, span in spans for run in (span[::-1] if deep else span)]
    return [(run, level % 2 == 1) for run, level in runs]


def _levels(text: str) -> list[int]:
    """Each character's level by UAX 9. python-bidi gives them only as text, with one for each byte of UTF-8."""
    of_bytes = _LEVEL.findall(get_display(text, debug=True).rpartition("levels: [")[2])
    return [int(of_bytes[end - 1]) for end in accumulate(len(character.encode()) for character in text)]


def _scripts(text: str) -> list[str]:
    """For each character, the script of the last letter so far. A letter's name begins with its script."""
    scripts = [""]
    for character in text:
        is_letter = unicodedata.category(character) in ("Lu", "Ll", "Lo")
        scripts.append(unicodedata.name(character, "").partition(" ")[0] if is_letter else scripts[-1])
    return scripts[1:]
