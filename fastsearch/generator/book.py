"""A whole book: a plan for each of its lists, and their puzzles in order."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from fastsearch.generator.feasibility import vet_bonus
from fastsearch.generator.generated import GeneratedBatch
from fastsearch.generator.maker import Maker
from fastsearch.generator.plan import Plan, theme_label
from fastsearch.generator.request import Request
from fastsearch.packed.duplicates import grid_fingerprints
from fastsearch.support.errors import FastsearchError, InputError, UsageError
from fastsearch.support.notes import note
from fastsearch.support.threads import worker_count

if TYPE_CHECKING:
    from fastsearch.generator.themes import ThemesLike

T = TypeVar("T")
_MOST_NAMED_THEMES, _MOST_DRAWS = 20, 100


class Book:
    """Raises at once for whatever can be known without a search."""

    def __init__(
        self, words: Iterable[str] | None, themes: ThemesLike | None, request: Request, jobs: int | None
    ) -> None:
        if words is not None and themes is not None:
            raise UsageError("--themes has the words, so leave out --words and --word")
        if request.bonus:
            vet_bonus(request, note)
        self.plans = [Plan(words, request)] if themes is None else _themed_plans(themes, request)
        self._each, self._jobs = request.puzzles, worker_count(jobs)
        self.puzzles = len(self.plans) * self._each

    def make(self, finish: Callable[[GeneratedBatch], T]) -> Iterator[T]:
        """The book in shares, in order. `finish` runs on the worker threads, and may run twice for a share."""
        seen: set[int] = set()
        for index, plan in enumerate(self.plans):
            maker, first = Maker(plan, self._jobs), 1 + index * self._each
            if self.puzzles == 1 or not plan.may_repeat:
                yield from maker.make(first, finish)
            else:
                shares = maker.make(first, lambda share: (share, _fingerprints(share), finish(share)))
                for share, prints, finished in shares:
                    if len(set(prints)) == len(prints) and seen.isdisjoint(prints):
                        seen.update(prints)
                        yield finished
                    else:
                        yield finish(_without_repeats(share, prints, seen, maker))


def _fingerprints(share: GeneratedBatch) -> list[int]:
    prints: list[int] = grid_fingerprints(share.batch, share.plan.request.rules).tolist()
    return prints


def _without_repeats(share: GeneratedBatch, prints: list[int], seen: set[int], maker: Maker) -> GeneratedBatch:
    """A grid that an earlier puzzle has, even turned or mirrored, is drawn again."""
    is_kept, replacements = np.ones(len(share), bool), []
    for index, fingerprint in enumerate(prints):
        draw = 0
        while fingerprint in seen:
            if (draw := draw + 1) > _MOST_DRAWS:
                raise InputError(
                    f"{theme_label(share.plan.title)}cannot make {share.ids[index]} unlike every earlier grid; "
                    "try a larger --size or fewer --puzzles"
                )
            other = maker.redrawn(share.numbers[index : index + 1], draw)
            (fingerprint,) = _fingerprints(other)
        if draw:
            is_kept[index] = False
            replacements.append(other)
        seen.add(fingerprint)
    return GeneratedBatch.join([share.take(is_kept), *replacements])


def _themed_plans(themes: ThemesLike, request: Request) -> list[Plan]:
    """Every theme that cannot be made is named, so that the spreadsheet can be mended in one go."""
    from fastsearch.generator.themes import read_themes

    plans, faults = [], []
    for title, words in read_themes(themes, request.encoding):
        try:
            plans.append(Plan(words, request, title))
        except FastsearchError as error:
            faults.append(f"{theme_label(title)}{error}")
    if faults:
        more = len(faults) - _MOST_NAMED_THEMES
        raise InputError("; and ".join(faults[:_MOST_NAMED_THEMES]) + f"; and {more:,} more" * (more > 0))
    return plans
