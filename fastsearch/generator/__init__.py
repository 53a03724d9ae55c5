"""Makes puzzles and verifies each."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING

from fastsearch.generator.book import Book
from fastsearch.generator.generated import GeneratedBatch
from fastsearch.generator.masks import MaskLike
from fastsearch.generator.request import Request
from fastsearch.puzzle.geometry import Size
from fastsearch.puzzle.model import Puzzle

if TYPE_CHECKING:
    from fastsearch.generator.themes import ThemesLike


def generate(
    words: Iterable[str] | os.PathLike[str] | None = None,
    *,
    size: Size | None = None,
    directions: str | Iterable[str] | None = None,
    puzzles: int = 1,
    pick: int | None = None,
    seed: int | None = None,
    ban: Iterable[str] | None = None,
    message: str | None = None,
    themes: ThemesLike | None = None,
    mask: MaskLike | None = None,
    level: str | None = None,
    bonus: Iterable[str] | None = None,
    clean: bool = True,
    language: str | Iterable[str] | None = None,
    ignore_accents: bool = False,
    filler: str | None = None,
    jobs: int | None = 1,
) -> Iterator[Puzzle]:
    """Puzzles with their words and keys, lazily. Each has every word exactly once, and nothing banned.

    Each one's `meta` has the `seed` that makes the book again.
    `words` may be the `Path` of a list.
    `size` is `(rows, columns)`, `"ROWSxCOLUMNS"` or one number. Wrong options raise at once; if the words
    cannot be placed, the iterator raises InputError.
    """
    if isinstance(words, os.PathLike):
        from fastsearch.readers.reading import Reading
        from fastsearch.readers.words import words_for

        words = words_for(words, Reading(makes_grid=True))
    request = Request(
        size=size,
        directions=directions,
        puzzles=puzzles,
        pick=pick,
        seed=seed,
        ban=ban,
        message=message,
        mask=mask,
        level=level,
        bonus=bonus,
        clean=clean,
        language=language,
        ignore_accents=ignore_accents,
        filler=filler,
    )
    return chain.from_iterable(Book(words, themes, request, jobs).make(GeneratedBatch.puzzles))
