"""Grids that were typed as lines of text, and whose columns do not line up."""

from __future__ import annotations

from itertools import groupby

import numpy as np
import regex

from fastsearch.readers.pages.columns import columns_of
from fastsearch.readers.pages.content import Text
from fastsearch.support.arrays import Array

_LETTER = regex.compile(r"(?=\p{L})\X")
# Between the letters are spaces, bars, commas or the quotes of a program's list.
_SPACED = regex.compile(r"[|\[' ]*+(?:(?=\p{L})\X(?:[|,;'\] ]++|$))++")
# The fewest rows and columns. Packed rows need more, or they could be a list of words of one length.
_LEAST_SPACED, _LEAST_PACKED = 4, 8


def typed_grids(phrases: list[Text]) -> tuple[list[tuple[list[list[str]], Array]], list[Text]]:
    """The cells and their middles for each grid, and the phrases that are left."""
    grids, used = [], set()
    for column in columns_of(phrase for phrase in phrases if any(map(str.isalnum, phrase.text))):
        for (width, least), group in groupby(column, _form):
            rows = list(group)
            if min(width, len(rows)) >= least:
                steps = (np.arange(width) + 0.5) / width - 0.5
                centres = np.array([row.box.centre + steps * (row.box.right - row.box.left) for row in rows])
                grids.append(([_LETTER.findall(row.text) for row in rows], centres))
                used.update(rows)
    return grids, [phrase for phrase in phrases if phrase not in used]


def _form(row: Text) -> tuple[int, int]:
    letters = _LETTER.findall(row.text)
    if _SPACED.fullmatch(row.text):
        return len(letters), _LEAST_SPACED
    return len(letters) * (row.text == "".join(letters)), _LEAST_PACKED
