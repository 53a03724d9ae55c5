"""Reads the letters that were cut from a grid's cells, and tells from their shapes which way is up."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from functools import cache
from string import ascii_letters, digits

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from fastsearch.readers.pages.cuts import Cutter, extent
from fastsearch.readers.pages.recogniser import FRAME, LINE_HEIGHT, characters, probabilities
from fastsearch.support.arrays import Array

SURE = 0.9
UNREAD = "?"
# Shares of a cell's strongest ink, for further readings of a doubtful letter.
_OTHER_SHARES = (0.2, 0.62)
# With a greater share in doubt, the whole grid is read again.
_MANY = 0.06
# Likenesses of two cuts, where 1 is the same.
_TWINS, _STRANGERS = 0.97, 0.75
ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖØÙÚÛÜÝÞĂĄĀĆČĎĒĖĘĚĞĢĪĮİĶĹĻĽŁŃŅŇŐŒŔŘŚŞŠŢŤŪŮŰŲŹŻŽȘȚẞ"
_LOOKALIKES = dict(zip("01|!丨ßΑΒΕΖΗΙΚΜΝΟΡΤΥΧ×", "OIIIIẞABEZHIKMNOPTYXX", strict=True))
# Small letters that no capital resembles.
_PLAINLY_SMALL = "abdefghmnrt"
_TOGETHER = 24
# In pixels. The recogniser may name a letter a frame late, so even an I gets room for that.
_GAP, _NARROWEST = 6, 20
# Of the square in which shapes are compared.
_SIDE = 14
# A picture is more often upright than not, so a turn must fit better by this much.
_PREFERENCE = np.array([0.004, 0, 0, 0])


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


@cache
def _columns(is_small: bool) -> tuple[Array, Array]:
    """The recogniser's columns that stand for a letter, and a matrix that adds up those of each letter."""
    readings = _LOOKALIKES | ({"1": "L", "I": "L", "|": "L"} if is_small else {"l": "I"})
    letters = [readings.get(each, unicodedata.normalize("NFKC", each).upper()) for each in characters()]
    columns = [column for column, letter in enumerate(letters) if len(letter) == 1 and letter in ALPHABET]
    sums = np.eye(len(ALPHABET), dtype=np.float32)[[ALPHABET.index(letters[column]) for column in columns]]
    return np.array(columns), sums


def likelihoods(cuts: Sequence[Array], gap: int = _GAP) -> Array:
    """For each cut, how likely each letter of the ALPHABET is. What a row lacks of 1 went to other characters."""
    lines = np.array_split(np.arange(len(cuts)), -(-len(cuts) // _TOGETHER) or 1)
    rows = [row for line in lines if len(line) for row in _read_line([cuts[index] for index in line], gap)]
    return np.array(rows).reshape(len(cuts), len(ALPHABET))


def are_numbers(cuts: list[Array]) -> bool:
    totals = _frames(cuts, _GAP)[0].sum(axis=0)
    return bool(totals[[*map(characters().index, digits)]].sum() > 0.7 * totals[1:-1].sum())


def _frames(cuts: list[Array], gap: int) -> tuple[Array, Array]:
    """The recogniser's probabilities for the cuts in a line, and the edges between them in pixels."""
    margin = np.zeros((LINE_HEIGHT, FRAME))
    inked = [cut[:, extent(cut, 1)] for cut in cuts]
    pieces = [np.pad(each, ((0, 0), (max(gap, _NARROWEST - each.shape[1]) // 2,) * 2)) for each in inked]
    edges = FRAME + np.cumsum([0, *(piece.shape[1] for piece in pieces)])
    return probabilities(255 * (1 - np.hstack([margin, *pieces, margin, margin]))), edges


def _read_line(cuts: list[Array], gap: int) -> list[Array]:
    frames, edges = _frames(cuts, gap)
    small, capital = ([characters().index(each) for each in case] for case in (_PLAINLY_SMALL, _PLAINLY_SMALL.upper()))
    columns, sums = _columns(bool(frames[:, small].sum() > frames[:, capital].sum()))
    letters, anything = frames[:, columns] @ sums, frames[:, 1:-1].sum(axis=1)
    owners = np.searchsorted(edges[1:-1], (np.arange(len(frames)) + 0.25) * FRAME)
    return [letters[owners == cut].sum(axis=0) / max(anything[owners == cut].sum(), 0.6) for cut in range(len(cuts))]


def quarter_turns(cuts: Sequence[Array]) -> int:
    """How often to turn the cuts anticlockwise for them to look most like letters."""
    shapes = np.array([_stretched(cut) for cut in cuts])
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
            shapes.append(_stretched(np.asarray(image, np.float32) / 255).ravel())
    return np.array(shapes).T


def _stretched(cut: Array) -> Array:
    """Stretched to a square, unless it is as thin as an I, and scaled so that a product is a correlation."""
    ink = cut[extent(cut, 0), extent(cut, 1)]
    ink = np.pad(ink, [(max(0, max(ink.shape) // 2 - side) // 2 + 1,) * 2 for side in ink.shape])
    shape = cv2.GaussianBlur(cv2.resize(ink, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA), (0, 0), 0.8)
    shape -= shape.mean()
    unit: Array = shape / max(float(np.linalg.norm(shape)), 1e-6)
    return unit
