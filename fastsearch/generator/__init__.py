"""Makes puzzles that are proven sound."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain

from fastsearch.generator.generated import GeneratedBatch
from fastsearch.generator.maker import Maker
from fastsearch.generator.plan import Plan
from fastsearch.puzzle.geometry import Size
from fastsearch.puzzle.model import Puzzle


def generate(
    words: Iterable[str] | None = None,
    *,
    size: Size | None = None,
    directions: str | Iterable[str] = "all",
    puzzles: int = 1,
    pick: int | None = None,
    seed: int | None = None,
    ban: Iterable[str] | None = None,
    message: str | None = None,
    jobs: int | None = 1,
) -> Iterator[Puzzle]:
    """Puzzles with their words and keys, lazily. Each has every word exactly once, and nothing banned.

    `size` is `(rows, columns)`, `"ROWSxCOLUMNS"` or one number. Wrong options raise at once; if the words
    cannot be placed, the iterator raises InputError.
    """
    plan = Plan(
        words,
        size=size,
        directions=directions,
        puzzles=puzzles,
        pick=pick,
        seed=seed,
        ban=ban,
        message=message,
    )
    return chain.from_iterable(Maker(plan, jobs).make(GeneratedBatch.puzzles))
