"""Makes one plan's puzzles: attempts each with more and more patience, and proves it sound by solving it."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable, Iterator, Mapping
from copy import copy
from typing import TypeVar

import numpy as np

from fastsearch.audit.auditor import Auditor, Checks
from fastsearch.generator.attempts import Attempt, Builder
from fastsearch.generator.bans import Watched
from fastsearch.generator.entries import named
from fastsearch.generator.feasibility import grid_name
from fastsearch.generator.generated import GeneratedBatch
from fastsearch.generator.kernels.arguments import Bans
from fastsearch.generator.kernels.arranging import MADE, NO_ROOM_FOR_MESSAGE, STRAYS_LEFT
from fastsearch.generator.kernels.building import build
from fastsearch.generator.plan import Plan, theme_label
from fastsearch.generator.running import STEP_SECONDS
from fastsearch.puzzle.offensive import unaccented
from fastsearch.run.searcher import Searcher
from fastsearch.support import limits
from fastsearch.support.arrays import I64, Array
from fastsearch.support.caching import cached
from fastsearch.support.errors import InputError, excerpt
from fastsearch.support.threads import ordered_map

T = TypeVar("T")

# Budgets count the kernels' steps, never seconds, so a seed gives the same book on any machine.
_FIRST_FOR_A_CELL, _FIRST_FOR_A_LETTER, _FIRST_AT_MOST = 200, 1200, 400_000_000
_ONE_ATTEMPT, _ALL_ATTEMPTS, _ONE_CALL = 50_000_000, 300_000_000, 40_000_000
_MOST_PLAIN_STEPS = 5_000_000
# Another language's offensive word that these many attempts could not avoid is taken to be forced.
_STRICT_ATTEMPTS = 3
_FIRST_SHARE, _LARGEST_SHARE = 16, 2048


class Maker:
    def __init__(self, plan: Plan, jobs: int) -> None:
        self._plan, self._jobs = plan, jobs
        self._builder, self._watched = Builder(plan), Watched(plan)
        self._searcher = Searcher(None if plan.draws else plan.words, plan.request.rules)
        self._strict_auditor = self._auditor(self._watched.every)
        size = plan.request.size
        self._cells = math.prod(size) if size else plan.side_for(plan.longest) ** 2
        self._budgets = _budgets(self._cells, min(plan.typical_letters, 4 * self._cells) + 100)
        self._stopped = threading.Event()

    @cached
    def _lenient_auditor(self) -> Auditor:
        return self._auditor(self._watched.own)

    def _auditor(self, offensive: Mapping[str, str]) -> Auditor:
        banned, odd = tuple(self._watched.banned), frozenset({"odd-cell"})
        return Auditor(self._searcher, Checks(banned, offensive=tuple(offensive), clean=False, ignore=odd))

    def make(self, first: int, finish: Callable[[GeneratedBatch], T]) -> Iterator[T]:
        """Shares in order. `finish` runs on the workers."""
        try:
            yield from ordered_map(lambda numbers: finish(self._made(numbers)), self._shares(first), self._jobs)
        finally:
            self._stopped.set()

    def redrawn(self, numbers: I64, draw: int) -> GeneratedBatch:
        """Other puzzles under the same numbers."""
        maker = copy(self)
        maker._builder = Builder(self._plan, draw)
        return maker._made(numbers)

    def _made(self, numbers: I64) -> GeneratedBatch:
        return GeneratedBatch.join(list(self._settle(numbers, 0)))

    def _shares(self, first: int) -> Iterator[I64]:
        """Puzzle numbers. The first shares are small, so that the first puzzles come soon."""
        request = self._plan.request
        largest = min(_LARGEST_SHARE, max(1, limits.BATCH_CELLS // (self._cells + 8 * self._plan.placed)))
        if max(request.size or (0,)) > limits.BATCH_SIDE:
            largest = 1
        size, stop = _FIRST_SHARE, first + request.puzzles
        while first < stop:
            size = min(size, largest, stop - first)
            yield np.arange(first, first + size)
            first, size = first + size, 2 * size

    def _settle(self, numbers: I64, attempt: int) -> Iterator[GeneratedBatch]:
        """Depth first, so that a list that cannot be placed costs one puzzle's budget and not a share's."""
        together = max(1, _ONE_CALL // self._budgets[attempt])
        for start in range(0, len(numbers), together):
            if self._stopped.is_set():
                raise InterruptedError
            tried, made = self._try(numbers[start : start + together], attempt, self._watched.strict)
            if made.any():
                yield tried.generated if made.all() else tried.generated.take(made)
            if made.all():
                continue
            is_last = attempt + 1 == len(self._budgets) or not _can_spend(self._budgets[attempt + 1])
            left = tried.generated.numbers[~made]
            can_yield = len(self._watched.every) > len(self._watched.own)
            may_be_forced = can_yield and (tried.outcomes[~made] >= STRAYS_LEFT).any()
            lenient = [attempt] if may_be_forced and (is_last or attempt + 1 >= _STRICT_ATTEMPTS) else []
            if is_last and can_yield:
                # With these, no puzzle is lost to the words of other languages.
                lenient[:0] = range(min(attempt, _STRICT_ATTEMPTS - 1))
            for again in lenient:
                if not len(left):
                    break
                tried, made = self._try(left, again, self._watched.lenient)
                if made.any():
                    yield tried.generated.take(made)
                left = left[~made]
            if len(left) and is_last:
                raise InputError(_failure(tried, int(np.argmin(made)), self._watched.own))
            if len(left):
                yield from self._settle(left, attempt + 1)

    def _try(self, numbers: I64, attempt: int, bans: Bans) -> tuple[Attempt, Array]:
        """An attempt, and which of its puzzles are sound."""
        tried = self._builder.attempt(numbers, attempt, self._budgets[attempt], bans)
        made = tried.outcomes == MADE
        if made.any():
            auditor = self._strict_auditor if bans is self._watched.strict else self._lenient_auditor
            made[made] = _sound(tried.generated if made.all() else tried.generated.take(made), auditor)
        return tried, made


def _sound(generated: GeneratedBatch, auditor: Auditor) -> Array:
    """The solver and the auditor share no code with the kernels, so this is a second opinion."""
    verdicts = []
    for audited in auditor.audit(generated.batch, key=generated.key):
        if audited.errors:
            raise InputError(next(iter(audited.errors.values())))
        verdicts.append(~audited.faulty)
    return np.concatenate(verdicts)


def _can_spend(steps: int) -> bool:
    return steps <= _MOST_PLAIN_STEPS or build.pays(steps * STEP_SECONDS)


def _budgets(cells: int, letters: int) -> list[int]:
    """The work that each attempt may take. Few puzzles need more than the first."""
    budgets = [min(_FIRST_FOR_A_CELL * cells + _FIRST_FOR_A_LETTER * letters, _FIRST_AT_MOST)]
    while sum(budgets) < _ALL_ATTEMPTS or len(budgets) < 2:
        budgets.append(min(3 * budgets[-1], max(_ONE_ATTEMPT, 2 * budgets[0])))
    return budgets


def _failure(tried: Attempt, index: int, offensive: Mapping[str, str]) -> str:
    """Why a puzzle could not be made, in terms of what its maker can change."""
    plan, generated = tried.generated.plan, tried.generated
    words = [plan.words[pick] for pick in generated.picks[index]]
    grid = grid_name(plan.request, (generated.rows[index], generated.columns[index]))
    label = theme_label(plan.title) or (f"{generated.ids[index]}: " if generated.numbers[index] > 1 else "")
    advice = "try a larger --size, more --directions or fewer words"
    if tried.outcomes[index] == NO_ROOM_FOR_MESSAGE:
        return f"{label}cannot place {named(words)} on {grid} and leave room for the message; {advice}"
    if tried.outcomes[index] >= STRAYS_LEFT:
        return f"{label}cannot fill {grid} without {_stray(tried, index, words, offensive)}"
    left = [word for word, place in zip(words, generated.places[index], strict=True) if place < 0]
    others = " together with the other words" if 0 < len(left) < len(words) else ""
    return f"{label}cannot place {named(left or words)} on {grid}{others}; {advice}"


def _stray(tried: Attempt, index: int, words: list[str], offensive: Mapping[str, str]) -> str:
    plan, numbers = tried.generated.plan, tried.strays[index].tolist()
    letters = [plan.letters.small[number & ~1] for number in numbers[: numbers.index(0)]]
    listed = {plan.folded[pick]: plan.words[pick] for pick in tried.generated.picks[index]}
    hint = ", the --message" * bool(len(plan.message)) + ", the --filler" * bool(plan.request.filler)
    for reading in ("".join(letters), "".join(reversed(letters))):
        if reading in listed:
            return f"spelling {excerpt(listed[reading])} twice; change the words{hint} or the --size"
        if reading in plan.request.ban:
            banned = excerpt(plan.request.ban[reading])
            return f"spelling the banned word {banned}; change the --ban list{hint} or the --size"
        if word := offensive.get(unaccented([reading])[0]):
            return (
                f"spelling the offensive word {excerpt(word)}; change the words{hint} or the --size, or give --no-clean"
            )
    return f"spelling one of {named(words)} twice, or a banned or offensive word"
