"""Reads the cells of a grid in a picture, and says which readings are in doubt."""

from __future__ import annotations

import cv2
import numpy as np

from fastsearch.readers.pages.cuts import Cutter
from fastsearch.readers.pages.letters import ALPHABET, likelihoods
from fastsearch.support.arrays import Array

SURE = 0.9
UNREAD = "?"
# Shares of a cell's strongest ink, for further readings of a doubtful letter.
_OTHER_SHARES = (0.2, 0.62)
# With a greater share in doubt, the whole grid is read again.
_MANY = 0.06
# Likenesses of two cuts, where 1 is the same.
_TWINS, _STRANGERS = 0.97, 0.75


def read_cells(cutter: Cutter, centres: Array, is_cell: Array) -> tuple[Array, Array]:
    """The letter of each cell, "" for the others, and a mask of the doubtful."""
    cuts, odds, is_unsure = _reading(cutter.cuts(centres, is_cell))
    if _MANY < is_unsure.mean() < 0.5:
        # Hairlines may have been lost, also from letters that seem sure: an N without them is an X.
        fuller = _reading(cutter.cuts(centres, is_cell, _OTHER_SHARES[0]))
        if fuller[-1].sum() < is_unsure.sum():
            cuts, odds, is_unsure = fuller
    is_doubtful = np.zeros_like(is_cell)
    is_doubtful[is_cell] = is_unsure
    if 0 < is_unsure.mean() < 0.5:
        company = [cuts[index] for index in np.flatnonzero(~is_unsure)]
        further = [
            _read_among(cutter.cuts(centres, is_doubtful, share), company[shift::2] or company)
            for shift, share in enumerate(_OTHER_SHARES)
        ]
        odds[is_unsure] = np.mean([odds[is_unsure], *further], axis=0)
        is_doubtful[is_cell] = _is_unsure(cuts, odds)
    cells = np.full(centres.shape, "", object)
    cells[is_cell] = [ALPHABET[row.argmax()] if row.max() > 0.02 else UNREAD for row in odds]
    return cells, is_doubtful


def _reading(cuts: list[Array]) -> tuple[list[Array], Array, Array]:
    odds = likelihoods(cuts)
    return cuts, odds, _is_unsure(cuts, odds)


def _read_among(cuts: list[Array], company: list[Array]) -> Array:
    """Each between two letters that are sure, and not between its own neighbours, which may have misled."""
    line = [each for index, cut in enumerate(cuts) for each in (company[index % len(company)], cut)]
    return likelihoods([*line, company[-1]], gap=10)[1::2]


def _is_unsure(cuts: list[Array], odds: Array) -> Array:
    """The recogniser hesitates, or the cut is more like some other letter of the grid, or unlike all of its own."""
    shapes, letters = np.array([_shape_of(cut) for cut in cuts]), odds.argmax(axis=1)
    likeness = shapes @ shapes.T
    np.fill_diagonal(likeness, 0)
    is_same = letters[:, None] == letters
    own, other = (likeness * is_same).max(axis=1), (likeness * ~is_same).max(axis=1)
    is_disputed = (other > _TWINS) & (1 - other < 0.6 * (1 - own))
    is_odd = (is_same.sum(axis=1) > 3) & (own < min(_STRANGERS, float(np.median(own)) - 0.1))
    is_unsure: Array = (odds.max(axis=1) < SURE) | is_disputed | is_odd
    return is_unsure


def _shape_of(cut: Array) -> Array:
    moments = cv2.moments(np.ascontiguousarray(cut))
    middle = [moments[name] / max(moments["m00"], 1) for name in ("m10", "m01")]
    shape = cv2.GaussianBlur(cv2.getRectSubPix(cut, (40, 40), middle), (0, 0), 1)[::2, ::2].ravel()
    unit: Array = shape / max(float(np.linalg.norm(shape)), 1e-6)
    return unit
