"""From the options of `fastsearch bench` to its workload."""

from __future__ import annotations

from fastsearch.bench.samples import random_words
from fastsearch.bench.scaling import CELLS, SIDE, WORDS
from fastsearch.bench.workload import Workload
from fastsearch.cli.job import Job, given_words
from fastsearch.cli.options import InputOptions, WordOptions
from fastsearch.puzzle.rules import Rules
from fastsearch.support.errors import InputError


def load_workload(
    inputs: list[str] | None, reading: InputOptions, words: WordOptions, rules: Rules, seed: int
) -> tuple[Workload, list[str], int]:
    """The workload, the files that it came from, and the exit status that its bad puzzles call for."""
    paths = list(words.word_files or ())
    if not inputs:
        listed = given_words(words) or random_words(WORDS, seed)
        return Workload.seeded(CELLS // SIDE**2, SIDE, listed, seed), paths, 0
    job = Job(inputs, reading, words, rules, jobs=1)
    # Solving it once tells of its bad puzzles.
    workload = Workload.opening_of((solved.batch for solved in job.solved("count")), job.words)
    if job.totals.failed == job.totals.puzzles:
        raise InputError("no puzzle could be solved, so there is nothing to time")
    return workload, [*paths, *job.collection.paths], job.status
