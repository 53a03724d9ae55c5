"""What a batch's records say of themselves: their directions, language, accents, bonus words and message."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from fastsearch.packed.batch import Batch
from fastsearch.packed.lexicon import Lexicon
from fastsearch.puzzle.geometry import DIRECTION_SETS, DIRECTIONS
from fastsearch.puzzle.languages import languages_of_lists
from fastsearch.puzzle.offensive import LANGUAGES, language_code
from fastsearch.readers.keys import direction_of
from fastsearch.support.arrays import Array, run_starts

ANY_DIRECTION = 0xFF
NOT_UNDERSTOOD = -1
# A key's "horizontal" is one way. Among the directions that a puzzle allows, it may mean both.
_SETS = DIRECTION_SETS | {"horizontal": ("E", "W"), "vertical": ("S", "N"), "any": DIRECTIONS}


def column(batch: Batch, name: str) -> list[Any] | None:
    """A field of every puzzle, under this name in any case. None if no puzzle has it."""
    found = None
    for spelling in sorted(map(str, batch.meta.names)) if batch.meta else ():
        if batch.meta and spelling.lower() == name:
            values = [
                value.tolist() if isinstance(value, np.ndarray) else value for value in batch.meta.column(spelling)
            ]
            found = [new if old is None else old for old, new in zip(found, values, strict=True)] if found else values
    return found if found and found.count(None) < len(found) else None


def texts_in(value: Any) -> list[str]:
    """The words of a field such as `bonus`."""
    return [item for item in (value if isinstance(value, list | tuple) else [value]) if isinstance(item, str) and item]


def unaccented_runs(batch: Batch) -> list[tuple[int, int, bool]]:
    """Where each run of puzzles starts and stops, and whether their records say that the grid has no accents."""
    flags = np.array([value in (True, "true") for value in column(batch, "ignore_accents") or [False]])
    edges = [*np.flatnonzero(run_starts(flags)).tolist(), len(batch)]
    return [(start, stop, bool(flags[start])) for start, stop in pairwise(edges)]


def direction_masks(batch: Batch) -> Array | None:
    """For each puzzle, a bit for each direction that it allows, or NOT_UNDERSTOOD. None if no puzzle says."""
    values = column(batch, "directions")
    if values is None:
        return None
    if values.count(values[0]) == len(values):
        return np.full(len(values), _mask_of(values[0]))
    return np.array(list(map(_mask_of, values)))


def _mask_of(value: Any) -> int:
    names = value.replace(",", " ").split() if isinstance(value, str) else [] if value is None else value
    if not isinstance(names, list | tuple | set):
        return NOT_UNDERSTOOD
    mask = 0
    for name in names:
        mask |= _named_mask(name) if isinstance(name, str) else _step_mask(name)
    return mask or ANY_DIRECTION


@lru_cache(256)
def _named_mask(name: str) -> int:
    names = _SETS.get(name.lower()) or (direction_of(name),)
    return sum(1 << DIRECTIONS.index(name) for name in names) if names[0] in DIRECTIONS else NOT_UNDERSTOOD


def _step_mask(step: Any) -> int:
    with suppress(KeyError, TypeError, ValueError):
        return _named_mask(direction_of(step))
    return NOT_UNDERSTOOD


def language_masks(batch: Batch, lexicon: Lexicon) -> Array:
    """For each puzzle, a bit for each of `LANGUAGES` but English: the record's own, else those of its list."""
    stated = np.full(len(batch), -1)
    for values in filter(None, (column(batch, "lang"), column(batch, "language"))):
        masks = np.array([_stated_mask(*texts_in(value)) for value in values])
        stated = np.where(masks < 0, stated, masks)
    if stated.min() >= 0:
        return stated
    return np.where(stated < 0, languages_of_lists(lexicon.typed, lexicon.starts), stated)


@lru_cache(256)
def _stated_mask(*names: str) -> int:
    codes = set(filter(None, map(language_code, names)))
    return language_mask(codes) if codes else -1


def language_mask(codes: Iterable[str]) -> int:
    return sum(1 << LANGUAGES.index(code) for code in codes if code != "en")
