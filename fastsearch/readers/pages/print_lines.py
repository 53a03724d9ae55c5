"""Finds and reads the lines of print around the grids of a picture."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, pairwise, product

import cv2
import numpy as np

from fastsearch.readers.pages.content import MOST_READINGS, WIDE_SPACE, Box, Text
from fastsearch.readers.pages.recogniser import FRAME, LINE_HEIGHT, TILE, characters, probabilities, text_map
from fastsearch.support.arrays import Array

# In pixels: the height of the grid's letters when lines are looked for, and the most that is searched.
_LETTER_TO_DETECT, _MOST_PIXELS = 20, 900_000
# In widths and heights of the grid.
_FURTHEST = 2
_MOST_LINES = 400
# Of 255.
_FAINTEST_EDGE = 16
_SURE, _LEGIBLE, _POSSIBLE = 0.8, 0.6, 0.02
# The recogniser takes a ring or a box to tick for an O, but gives an O far less chance than this of being one.
_MAY_BE_BULLET = 0.002
# In heights of a line: letters further apart belong to different columns.
_COLUMN_GAP = 1.5


class Upright:
    """The plane of the page, in which a grid's rows are level and its letters are one unit tall."""

    def __init__(self, centres: Array, size: float) -> None:
        width, height = (np.median(np.abs(np.diff(centres, axis=axis))) / size for axis in (1, 0))
        rows, columns = np.indices(centres.shape)
        self._grid = columns * width + 1j * rows * height
        self._matrix = cv2.findHomography(_pairs(centres), _pairs(self._grid))[0]
        self._size = size

    def of(self, points: Array) -> Array:
        x, y, depth = self._matrix @ np.stack([points.real.ravel(), points.imag.ravel(), np.ones(points.size)])
        # What lies past the horizon is infinitely far.
        upright: Array = ((x + 1j * y) / np.maximum(depth, 1e-3)).reshape(points.shape)
        return upright

    def extent(self, grey: Array) -> Box:
        """The part of the picture that is near enough to the grid."""
        whole = Box.of_points(self.of(np.array(Box(0, 0, grey.shape[1], grey.shape[0]).corners)))
        side = max(self._grid.real.max(), self._grid.imag.max())
        near, far = -_FURTHEST * side, (_FURTHEST + 1) * side
        return Box(*np.clip(whole, near, far).tolist())

    def view(self, grey: Array, box: Box, width: int, height: int) -> Array:
        """A box of the plane, in that many pixels."""
        detail = max(1, round(self._size * box.height / height))
        x, y = detail * width / (box.right - box.left), detail * height / box.height
        matrix = np.array([[x, 0, -box.left * x], [0, y, -box.top * y], [0, 0, 1]]) @ self._matrix
        fine = cv2.warpPerspective(grey, matrix, (detail * width, detail * height), borderMode=cv2.BORDER_REPLICATE)
        view: Array = cv2.resize(fine, (width, height), interpolation=cv2.INTER_AREA)
        return view


def _pairs(points: Array) -> Array:
    return np.stack([points.real.ravel(), points.imag.ravel()], axis=1)


def printed_phrases(grey: Array, upright: Upright, known: Sequence[Box]) -> list[Text]:
    """Those outside the boxes that are known already."""
    lines = sorted(_lines(grey, upright, known), key=lambda box: abs(box.centre - known[0].centre))
    return [phrase for box in lines[:_MOST_LINES] for phrase in _read(grey, upright, box)]


def _lines(grey: Array, upright: Upright, known: Sequence[Box]) -> Iterator[Box]:
    area = upright.extent(grey)
    sides = np.array([area.right - area.left, area.height])
    scale = min(_LETTER_TO_DETECT, np.sqrt(_MOST_PIXELS / sides.prod()))
    pixels = np.ceil(sides * scale / TILE).astype(int) * TILE
    view, origin, unit = upright.view(grey, area, *pixels.tolist()), np.array(area[:2]), sides / pixels
    for box in known:
        corners = (np.reshape(box, (2, 2)) - origin) / unit + [[-1], [2]]
        left, top, right, bottom = corners.clip(0).astype(int).ravel()
        if (patch := view[top:bottom, left:right]).size:
            patch[:] = np.median(patch)
    # The detector is slow, so it sees only the tiles that hold edges.
    edges = cv2.morphologyEx(view, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > _FAINTEST_EDGE
    tiles = cv2.dilate(edges.view(np.uint8), np.ones((9, 9), np.uint8)).reshape(-1, TILE, pixels[0] // TILE, TILE)
    left, top, width, height = (TILE * each for each in cv2.boundingRect(tiles.max(axis=(1, 3))))
    if not width:
        return
    core, origin = text_map(view[top : top + height, left : left + width]), origin + unit * (left, top)
    _, labels, stats, _ = cv2.connectedComponentsWithStats((core > 0.3).view(np.uint8))
    strengths = np.bincount(labels.ravel(), core.ravel()) / stats[:, 4].clip(1)
    for (left, top, width, height, _), strength in zip(stats[1:], strengths[1:], strict=True):
        if strength > 0.5 and height > 2 and width > height:
            # The detector marks a line's core, which was shrunk by about this much.
            grown = 1.6 * width * height / (2 * (width + height))
            corners = np.array([[left - grown, top - grown], [left + width + grown, top + height + grown]])
            yield Box(*(corners * unit + origin).ravel().tolist())


@cache
def _bullets() -> list[int]:
    return [column for column, each in enumerate(characters()) if each and each in "○◯◦●•□☐■口"]


def _read(grey: Array, upright: Upright, box: Box) -> Iterator[Text]:
    unit = box.height / LINE_HEIGHT
    line = upright.view(grey, box, max(2 * FRAME, round((box.right - box.left) / unit)), LINE_HEIGHT)
    frames = probabilities(cv2.normalize(line, np.empty_like(line), 0, 255, cv2.NORM_MINMAX))
    best, names = frames.argmax(axis=1), characters()
    is_new = (best != 0) & (np.diff(best, prepend=0) != 0)
    marks = np.flatnonzero(is_new & (best != len(names) - 1))
    ink = LineInk(line)

    def text_of(run: Array, left: int, right: int) -> Text:
        span = slice(run[0], run[-1] + 1)
        text, *others = _readings(frames[span][is_new[span]])
        place = Box(box.left + left * unit, box.top, box.left + right * unit, box.bottom)
        size, stroke = ink.type_between(left, right)
        is_doubtful = bool(frames[run].max(axis=1).min() < _SURE)
        return Text(text, place, "", is_doubtful, tuple(others), size * unit, stroke * unit)

    for run in np.split(marks, np.flatnonzero(np.diff(marks) * FRAME > _COLUMN_GAP * LINE_HEIGHT) + 1):
        if len(run) and frames[run[0], _bullets()].sum() > _MAY_BE_BULLET:
            run = run[1:]
        if len(run) and frames[run].max(axis=1).mean() > _LEGIBLE:
            words = tuple(text_of(*word) for word in _words(run, best == len(names) - 1, ink))
            yield text_of(run, (run[0] - 1) * FRAME, (run[-1] + 2) * FRAME)._replace(words=words)


def _words(run: Array, is_space: Array, ink: LineInk) -> Iterator[tuple[Array, int, int]]:
    """The frames of each word's letters, and where its ink begins and ends. A wide space may have gone unread."""
    middles = (run * FRAME + FRAME // 2).tolist()
    reach = LINE_HEIGHT // 2
    gaps = [ink.gap(*ends) for ends in pairwise([middles[0] - reach, *middles, middles[-1] + reach])]
    wide = WIDE_SPACE * (gaps[-1][0] - gaps[0][1]) / len(run)
    cuts = [
        index
        for index, (left, right) in enumerate(gaps[1:-1], 1)
        if right - left > wide or is_space[run[index - 1] : run[index]].any()
    ]
    return ((run[start:stop], gaps[start][1], gaps[stop][0]) for start, stop in pairwise([0, *cuts, len(run)]))


def _readings(marks: Array) -> Iterator[str]:
    """The likeliest first, then those with other characters where the recogniser hesitated, as between I and l."""
    choices = []
    for odds in marks:
        possible = np.flatnonzero(odds >= min(_POSSIBLE, odds.max()))
        choices.append([characters()[each] for each in possible[np.argsort(-odds[possible])] if each])
    return map("".join, islice(product(*choices), MOST_READINGS))


class LineInk:
    def __init__(self, line: Array) -> None:
        ink = cv2.threshold(line, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1]
        _, labels, stats, _ = cv2.connectedComponentsWithStats(ink if ink.mean() < 0.5 else 1 - ink)
        tops, heights = stats[:, cv2.CC_STAT_TOP], stats[:, cv2.CC_STAT_HEIGHT]
        # Rules, and the tips of the lines above and below, do not reach the middle.
        is_own = (tops < 0.65 * len(line)) & (tops + heights > 0.4 * len(line))
        is_own[0] = False
        self._labels, self._heights = labels * is_own[labels], heights
        self._inked = np.flatnonzero(self._labels.any(axis=0))

    def gap(self, left: int, right: int) -> tuple[int, int]:
        """The widest stretch of bare paper between two places."""
        inked = self._inked[slice(*np.searchsorted(self._inked, [left, right]))].tolist()
        return max(pairwise([left, *inked, right]), key=lambda ends: ends[1] - ends[0])

    def type_between(self, left: int, right: int) -> tuple[float, float]:
        """The height of the tall letters, and the width of a stroke."""
        labels = self._labels[:, max(left, 0) : right]
        ink = np.pad(labels > 0, 1)
        if not ink.any():
            return 0, 0
        outline = sum(np.count_nonzero(np.diff(ink, axis=axis)) for axis in (0, 1))
        return float(np.quantile(self._heights[np.unique(labels[labels > 0])], 0.9)), float(2 * ink.sum() / outline)
