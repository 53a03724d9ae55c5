"""A workload varied along one axis: the number of words, the side of the grids, or the threads."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from math import isqrt
from typing import TypeAlias, cast, get_args

import numpy as np

from fastsearch.bench.results import Axis
from fastsearch.bench.synthetic import random_words
from fastsearch.bench.workload import MOST_CELLS, SIDE, WORDS, Workload
from fastsearch.puzzle.model import Puzzle
from fastsearch.puzzle.rules import pair_of, require_choice
from fastsearch.support import limits
from fastsearch.support.errors import UsageError, excerpt
from fastsearch.support.notes import note
from fastsearch.support.threads import worker_count

# "words=10,100", several of those, or a mapping.
SweepsLike: TypeAlias = str | Iterable[str] | Mapping[str, Iterable[int]]
Plan: TypeAlias = dict[Axis, list[int]]

STANDARD: Plan = {"words": [10, 100, WORDS, 10_000, 100_000], "side": [5, SIDE, 50, 150, 500, 1500]}


def plan_of(sweeps: SweepsLike) -> Plan:
    if isinstance(sweeps, Mapping):
        sweeps = [f"{axis}={','.join(map(str, values))}" for axis, values in sweeps.items()]
    plan: Plan = {}
    for text in [sweeps] if isinstance(sweeps, str) else sweeps:
        name, listed = pair_of("--sweep", text)
        require_choice("--sweep", name, get_args(Axis))
        axis, values = cast(Axis, name), listed.replace(",", " ").split()
        if not values or not all(re.fullmatch(r"[1-9][0-9]{0,11}", value) for value in values):
            raise UsageError(f"--sweep: {excerpt(text)} needs whole numbers from 1 up, as in {axis}=1,10,1000")
        plan[axis] = sorted({*plan.get(axis, ()), *map(int, values)})
    return plan


def within_reach(plan: Plan, workload: Workload) -> Plan:
    """The plan less the values that the workload is too small for."""
    kept: Plan = {}
    for axis, values in plan.items():
        most, why = _most(axis, workload)
        kept[axis] = [value for value in values if value <= most]
        if kept[axis] != values:
            beyond = f"{axis}={','.join(str(value) for value in values if value > most)}"
            if not kept[axis]:
                raise UsageError(f"--sweep: {beyond} is out of reach, since {why} {most:,}")
            note(f"--sweep: {beyond} is left out, since {why} {most:,}")
    return kept


def _most(axis: Axis, workload: Workload) -> tuple[int, str]:
    if axis == "jobs":
        return worker_count(1 << 62), "the limit is"
    if axis == "side":
        if workload.seeded_grids:
            return isqrt(MOST_CELLS), "the limit is"
        sides = (int(np.minimum(batch.rows, batch.columns).max()) for batch in workload.batches)
        return max(sides), "the largest square in your grids has a side of"
    if workload.seeded_words:
        return limits.WORDS, "the limit is"
    own = (int(np.diff(batch.words.starts).max()) for batch in workload.batches if batch.words)
    return (len(workload.words), "your list has only") if workload.words else (max(own), "your longest list has")


def varied(workload: Workload, axis: Axis, values: list[int], seed: int) -> Iterator[Workload]:
    """The workload at each value. A shorter list lies within every longer one."""
    words = workload.words
    if axis == "jobs":
        return (workload for _ in values)
    if axis == "side":
        if workload.seeded_grids:
            return (Workload.seeded(seed, words, side) for side in values)
        return (workload.edited(partial(_cropped, side=side)) for side in values)
    if words is None:
        return (workload.edited(partial(_shortened, words=count)) for count in values)
    if workload.seeded_words:
        drawn = list(dict.fromkeys([*words, *random_words(max(values), seed)]))
        lists = (drawn[:count] for count in values)
    else:
        # Drawn at random, since a list is often sorted by spelling or by length.
        order = np.random.default_rng(seed).permutation(len(words))
        lists = ([words[entry] for entry in np.sort(order[:count])] for count in values)
    return (Workload.seeded(seed, some) if workload.seeded_grids else replace(workload, words=some) for some in lists)


def _cropped(puzzle: Puzzle, side: int) -> Puzzle | None:
    puzzle.grid = tuple(row[:side] for row in puzzle.grid[:side])
    return puzzle if puzzle.rows == puzzle.columns == side else None


def _shortened(puzzle: Puzzle, words: int) -> Puzzle | None:
    puzzle.words = (puzzle.words or [])[:words]
    return puzzle if len(puzzle.words) == words and puzzle.grid else None
