"""The rounded outline around a word's cells. Points are complex numbers: column + row * 1j."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from fastsearch.printing.drawing import Step
from fastsearch.puzzle.geometry import DIRECTIONS, STEPS
from fastsearch.puzzle.model import Match


@dataclass
class Stretch:
    """Cells that adjoin on the page. An open end is where the word wraps round an edge."""

    points: list[complex]
    open_start: bool = False
    open_end: bool = False


def stretches(match: Match) -> list[Stretch]:
    points = [complex(column, row) for row, column in match.path]
    pieces = [Stretch([points[0]])]
    for here, there in pairwise(points):
        step = _step(there - here, match.direction)
        if here + step != there:
            # Just as far as the frame.
            reach = step * (0.42 if step.real and step.imag else 0.7)
            pieces[-1].points.append(here + reach)
            pieces[-1].open_end = True
            pieces.append(Stretch([there - reach], open_start=True))
        pieces[-1].points.append(there)
    return pieces


def _step(jump: complex, direction: str | None) -> complex:
    if direction is not None:
        down, right = STEPS[DIRECTIONS.index(direction)]
        return complex(right, down)
    # A jump across the grid is one step the other way.
    right_by, down_by = (by if abs(by) <= 1 else -math.copysign(1, by) for by in (jump.real, jump.imag))
    return complex(right_by, down_by)


def ring(match: Match, origin: complex, cell: float, radius: float) -> tuple[list[Step], list[Step]]:
    """The area inside a word's ring, and its outline. `origin` is the middle of the grid's first cell."""
    area: list[Step] = []
    outline: list[Step] = []
    for stretch in stretches(match):
        points = _corners([origin + point * cell for point in stretch.points])
        headings = [(b - a) / abs(b - a) for a, b in pairwise(points)] or [1 + 0j]
        start = _xy(points[0] - 1j * headings[0] * radius)
        area.append(("M", start))
        outline.append(("M", start))
        back = [-heading for heading in reversed(headings)]
        for way, along, is_open in (
            (points, headings, stretch.open_end),
            (points[::-1], back, stretch.open_start),
        ):
            side = list(_left_side(way, along, radius))
            across = _xy(way[-1] + 1j * along[-1] * radius)
            cap = list(_arc(way[-1], -1j * along[-1] * radius, math.pi))
            area += [*side, ("L", across)] if is_open else side + cap
            outline += [*side, ("M", across)] if is_open else side + cap
    return area, outline


def _corners(points: Sequence[complex]) -> list[complex]:
    """The two ends, and the points where the word turns."""
    triples = zip(points, points[1:], points[2:], strict=False)
    turns = [b for a, b, c in triples if abs(cmath.phase((c - b) / (b - a))) > 0.01]
    return [points[0], *turns, points[-1]] if len(points) > 1 else [points[0]]


def _left_side(points: Sequence[complex], headings: Sequence[complex], radius: float) -> Iterator[Step]:
    for corner, (before, after) in zip(points[1:], pairwise(headings), strict=False):
        left = -1j * before * radius
        turn = cmath.phase(after / before)
        # On a wrapped grid a word can leave by an edge in the very direction that it came from.
        if turn > 0 or turn < -3:
            yield "L", _xy(corner + left)
            yield from _arc(corner, left, abs(turn))
        else:
            yield "L", _xy(corner + left + before * radius * math.tan(turn / 2))
    yield "L", _xy(points[-1] - 1j * headings[-1] * radius)


def _arc(centre: complex, spoke: complex, angle: float) -> Iterator[Step]:
    """Clockwise from `centre + spoke`, as Bézier curves of at most a quarter turn."""
    parts = math.ceil(angle / (math.pi / 2) - 1e-6)
    pull = 4j / 3 * math.tan(angle / parts / 4)
    for _ in range(parts):
        end = spoke * cmath.rect(1, angle / parts)
        yield "C", (*_xy(centre + spoke * (1 + pull)), *_xy(centre + end * (1 - pull)), *_xy(centre + end))
        spoke = end


def _xy(point: complex) -> tuple[float, float]:
    return point.real, point.imag
