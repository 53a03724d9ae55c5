"""Measures of a pictured line that its box and the recogniser give too roughly. They are in the line's pixels."""

from __future__ import annotations

from itertools import pairwise

import cv2
import numpy as np

from fastsearch.support.arrays import Array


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
