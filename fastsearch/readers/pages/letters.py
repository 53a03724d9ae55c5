"""Names the letter in each cut. They are pasted in a line and read at known places, so none is lost or added."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from functools import cache
from string import digits

import numpy as np

from fastsearch.readers.pages.cuts import extent
from fastsearch.readers.pages.recogniser import FRAME, LINE_HEIGHT, characters, probabilities
from fastsearch.support.arrays import Array

ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖØÙÚÛÜÝÞĂĄĀĆČĎĒĖĘĚĞĢĪĮİĶĹĻĽŁŃŅŇŐŒŔŘŚŞŠŢŤŪŮŰŲŹŻŽȘȚẞ"
_LOOKALIKES = dict(zip("01|!丨ßΑΒΕΖΗΙΚΜΝΟΡΤΥΧ×", "OIIIIẞABEZHIKMNOPTYXX", strict=True))
# Small letters that no capital resembles.
_PLAINLY_SMALL = "abdefghmnrt"
_TOGETHER = 24
# In pixels. The recogniser may name a letter a frame late, so even an I gets room for that.
_GAP, _NARROWEST = 6, 20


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
