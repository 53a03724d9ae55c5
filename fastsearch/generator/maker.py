"""Makes a book: attempts each puzzle with more and more patience, and proves it sound by solving it."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

from fastsearch.audit.auditor import Auditor
from fastsearch.generator.attempts import Attempt, Builder
from fastsearch.generator.generated import GeneratedBatch
from fastsearch.generator.kernels.building import MADE, NO_ROOM_FOR_MESSAGE, STRAYS_LEFT, build
from fastsearch.generator.letters import FOLDING
from fastsearch.generator.plan import Plan, named
from fastsearch.generator.running import STEP_SECONDS
from fastsearch.search.searcher import Searcher
from fastsearch.support import limits
from fastsearch.support.arrays import I64, Array
from fastsearch.support.errors import InputError, excerpt
from fastsearch.support.threads import ordered_map, worker_count

T = TypeVar("T")

# Budgets count the kernels' steps, never seconds, so a seed gives the same book on any machine.
_FIRST_FOR_A_CELL, _FIRST_FOR_A_LETTER, _FIRST_AT_MOST = 200, 1200, 400_000_000
_ONE_ATTEMPT, _ALL_ATTEMPTS, _ONE_CALL = 50_000_000, 300_000_000, 40_000_000
_MOST_PLAIN_STEPS = 5_000_000
_FIRST_SHARE, _LARGEST_SHARE = 16, 2048


class Maker:
    def __init__(self, plan: Plan, jobs: int | None) -> None:
        self._plan, self._jobs = plan, worker_count(jobs)
        self._builder = Builder(plan)
        self._auditor = Auditor(Searcher(None if plan.draws else plan.words, FOLDING), plan.ban)
        self._cells = math.prod(plan.size) if plan.size else max(plan.typical_side, plan.longest) ** 2
        self._budgets = _budgets(self._cells, min(plan.typical_letters, 4 * self._cells) + 100)
        self._stopped = threading.Event()

    def make(self, finish: Callable[[GeneratedBatch], T]) -> Iterator[T]:
        """The book in shares, in order. `finish` runs on the worker threads."""
        try:
            yield from ordered_map(lambda numbers: finish(self._share(numbers)), self._shares(), self._jobs)
        finally:
            self._stopped.set()

    def _shares(self) -> Iterator[I64]:
        """Puzzle numbers. The first shares are small, so that the first puzzles come soon."""
        weight = self._cells + 8 * self._plan.pick
        largest = min(_LARGEST_SHARE, max(1, limits.BATCH_CELLS // weight))
        if max(self._plan.size or (0,)) > limits.BATCH_SIDE:
            largest = 1
        first, size = 1, _FIRST_SHARE
        while first <= self._plan.puzzles:
            size = min(size, largest, self._plan.puzzles + 1 - first)
            yield np.arange(first, first + size)
            first, size = first + size, 2 * size

    def _share(self, numbers: I64) -> GeneratedBatch:
        return GeneratedBatch.join(list(self._settle(numbers, 0)))

    def _settle(self, numbers: I64, attempt: int) -> Iterator[GeneratedBatch]:
        """Depth first, so that a list that cannot be placed costs one puzzle's budget and not a share's."""
        budget = self._budgets[attempt]
        together = max(1, _ONE_CALL // budget)
        for start in range(0, len(numbers), together):
            if self._stopped.is_set():
                raise InterruptedError
            tried = self._builder.attempt(numbers[start : start + together], attempt, budget)
            made = tried.outcomes == MADE
            generated = tried.generated if made.all() else tried.generated.take(made)
            if len(generated):
                made[made] = sound = self._sound(generated)
                yield generated if sound.all() else generated.take(sound)
            if made.all():
                continue
            patient = attempt + 1 < len(self._budgets)
            if not patient or not _can_spend(self._budgets[attempt + 1]):
                raise InputError(self._failure(tried, int(np.argmin(made))))
            yield from self._settle(tried.generated.numbers[~made], attempt + 1)

    def _sound(self, generated: GeneratedBatch) -> Array:
        """The solver and the auditor share no code with the kernels, so this is a second opinion."""
        verdicts = []
        for audited in self._auditor.solve_and_audit(generated.batch, generated.key):
            if audited.errors:
                raise InputError(next(iter(audited.errors.values())))
            verdicts.append(~(audited.faulty | audited.doubtful_keys))
        return np.concatenate(verdicts)

    def _failure(self, tried: Attempt, index: int) -> str:
        plan, generated = self._plan, tried.generated
        words = [plan.words[pick] for pick in generated.picks[index]]
        grid = f"a grid of {generated.rows[index]}x{generated.columns[index]}"
        label = f"{generated.ids[index]}: " if generated.numbers[index] > 1 else ""
        advice = "try a larger --size, more --directions or fewer words"
        if tried.outcomes[index] == NO_ROOM_FOR_MESSAGE:
            return f"{label}cannot place {named(words)} on {grid} and leave room for the message; {advice}"
        if tried.outcomes[index] == STRAYS_LEFT:
            return f"{label}cannot fill {grid} without {self._stray(tried, index, words)}"
        left = [word for word, place in zip(words, generated.places[index], strict=True) if place < 0]
        others = " together with the other words" if 0 < len(left) < len(words) else ""
        return f"{label}cannot place {named(left or words)} on {grid}{others}; {advice}"

    def _stray(self, tried: Attempt, index: int, words: list[str]) -> str:
        plan, numbers = self._plan, tried.strays[index].tolist()
        letters = [plan.letters.small[number & ~1] for number in numbers[: numbers.index(0)]]
        listed = {plan.folded[pick]: plan.words[pick] for pick in tried.generated.picks[index]}
        hint = ", the --message" if len(plan.message) else ""
        for reading in ("".join(letters), "".join(reversed(letters))):
            if reading in listed:
                return f"spelling {excerpt(listed[reading])} twice; change the words{hint} or the --size"
            if reading in plan.folded_ban:
                banned = excerpt(plan.folded_ban[reading])
                return f"spelling the banned word {banned}; change the --ban list{hint} or the --size"
        return f"spelling one of {named(words)} twice, or a banned word"


def _can_spend(steps: int) -> bool:
    return steps <= _MOST_PLAIN_STEPS or build.pays(steps * STEP_SECONDS)


def _budgets(cells: int, letters: int) -> list[int]:
    """The work that each attempt may take. Few puzzles need more than the first."""
    budgets = [min(_FIRST_FOR_A_CELL * cells + _FIRST_FOR_A_LETTER * letters, _FIRST_AT_MOST)]
    while sum(budgets) < _ALL_ATTEMPTS or len(budgets) < 2:
        budgets.append(min(3 * budgets[-1], max(_ONE_ATTEMPT, 2 * budgets[0])))
    return budgets
