"""The page that a puzzle was read from, with the words ringed on it."""

from __future__ import annotations

import io
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from fastsearch.packed.solved import SolvedBatch, Totals
from fastsearch.puzzle.extras import Solution
from fastsearch.puzzle.geometry import Cell
from fastsearch.puzzle.model import Match
from fastsearch.puzzle.scan import Scan
from fastsearch.reports.base import Chunk, Report, ReportOptions, Solving
from fastsearch.support.arrays import Array
from fastsearch.support.errors import UsageError, excerpt, import_extra
from fastsearch.support.notes import note
from fastsearch.support.output import Display

_COLOURS = ("#e6194b", "#0a7fd4", "#17a03a", "#f07800", "#9b30d0", "#009c9c", "#e020b0", "#8a6d00")
# In cells.
_RADIUS, _LINE = 0.42, 0.055
# Of 255.
_TINT = 36
# A ring is drawn with cells of at least this many pixels, and then reduced, to smooth its edges.
_FINE_CELL = 100


class PictureReport(Report):
    name = "png"
    is_local = True
    _scan: Scan | None = None
    _picture: Any = None

    def __init__(self, pipeline: Solving, display: Display, options: ReportOptions) -> None:
        if display.is_terminal:
            raise UsageError("a picture is not text: give it a file with -o")
        super().__init__(pipeline, display, options)

    def chunks(self, solved: SolvedBatch) -> Iterator[SolvedBatch]:
        yield solved

    def gather(self, item: Any) -> Iterator[Chunk]:
        self._draw(item)
        return iter(())

    def _draw(self, solved: SolvedBatch) -> None:
        reported = set(solved.reported())
        for index, result in enumerate(solved.results()):
            if result.error or index not in reported:
                continue
            scan = result.puzzle._scan
            if scan is None:
                raise UsageError(f"the format png draws on a picture or a PDF page, and {result.id} came from neither")
            if self._scan is None:
                import_extra("PIL", "pdf", "the format png")
                self._scan, self._picture = scan, scan.picture()
            elif scan.picture is not self._scan.picture:
                raise UsageError("the format png holds one page, and there are more; fastsearch render draws them all")
            colours: dict[str, str] = {}
            for match in Solution.of(result, self.rules).answers:
                colour = colours.setdefault(match.word, _COLOURS[len(colours) % len(_COLOURS)])
                _ring(self._picture, scan.centres, match, colour)
            if result.missing and self.options.lists_missing(solved):
                note(f"{result.id}: not found in the grid, so not ringed: {', '.join(map(excerpt, result.missing))}")

    def ending(self, totals: Totals) -> Iterator[Chunk]:
        if self._picture is None:
            raise UsageError("no puzzle was read, so there is no picture to draw on")
        stream = io.BytesIO()
        # The camera's notes, such as where it was, are left out.
        self._picture.save(stream, "PNG", compress_level=3, exif=b"")
        yield stream.getvalue()


def _ring(picture: Any, centres: Array, match: Match, colour: str) -> None:
    from PIL import Image, ImageDraw

    cell = min(float(np.abs(np.gradient(centres, axis=axis)[match.path[0]])) for axis in (0, 1))
    points = np.array([centres[each] for each in match.path])
    left, top = int(points.real.min() - cell), int(points.imag.min() - cell)
    width, height = int(points.real.max() + cell) - left, int(points.imag.max() + cell) - top
    zoom = int(np.clip(np.ceil(_FINE_CELL / cell), 1, 4))
    mask = Image.new("L", (width * zoom, height * zoom))
    pen = ImageDraw.Draw(mask)
    for radius, opacity in ((_RADIUS * cell * zoom, 255), ((_RADIUS - _LINE) * cell * zoom, _TINT)):
        for stretch in _stretches(match.path):
            spots = [(centres[each] - complex(left - 0.5, top - 0.5)) * zoom for each in stretch]
            line = [(spot.real, spot.imag) for spot in spots]
            pen.line(line, opacity, round(2 * radius))
            for spot in line:
                pen.circle(spot, radius - 0.5, opacity)
    picture.paste(colour, (left, top, left + width, top + height), mask.reduce(zoom))


def _stretches(path: Sequence[Cell]) -> Iterator[Sequence[Cell]]:
    """A word that wraps is ringed on each side of the grid."""
    jumps = [index + 1 for index, (a, b) in enumerate(pairwise(path)) if max(abs(a[0] - b[0]), abs(a[1] - b[1])) > 1]
    return (path[start:stop] for start, stop in pairwise([0, *jumps, len(path)]))
