"""A whole book: a plan for each of its lists, and their puzzles in order."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

from fastsearch.generator.feasibility import vet_bonus
from fastsearch.generator.generated import GeneratedBatch
from fastsearch.generator.maker import Maker
from fastsearch.generator.plan import Plan, theme_label
from fastsearch.generator.request import Request
from fastsearch.support.errors import FastsearchError, InputError, UsageError, plural
from fastsearch.support.notes import note
from fastsearch.support.threads import worker_count

if TYPE_CHECKING:
    from fastsearch.generator.themes import ThemesLike

T = TypeVar("T")
_MOST_NAMED_THEMES, _MOST_NOTES = 20, 5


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
        """The book in shares, in order. `finish` runs on the worker threads."""
        unclean = 0
        for index, plan in enumerate(self.plans):
            for finished, remarks in Maker(plan, self._jobs).make(1 + index * self._each, finish):
                for remark in remarks[: max(0, _MOST_NOTES - unclean)]:
                    note(remark)
                unclean += len(remarks)
                yield finished
        if unclean > _MOST_NOTES:
            note(f"the same holds for {plural(unclean - _MOST_NOTES, 'more puzzle')}; check --clean lists them")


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
