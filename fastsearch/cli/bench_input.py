"""From the options of `fastsearch bench` to its workload."""

from __future__ import annotations

from fastsearch.bench.workload import Workload
from fastsearch.cli.job import Job, given_words
from fastsearch.cli.options import InputOptions, WordOptions
from fastsearch.puzzle.rules import Rules


def load_workload(
    inputs: list[str] | None, reading: InputOptions, words: WordOptions, rules: Rules, seed: int
) -> tuple[Workload, list[str], int]:
    """The workload, the files that it came from, and the exit status that its bad puzzles call for."""
    paths = list(words.word_files or ())
    if not inputs and reading.grid is None:
        return Workload.seeded(seed, given_words(words)), paths, 0
    job = Job(inputs or [], reading, words, rules, jobs=1)
    return Workload.opening_of(job.solved("count"), job.words), [*job.collection.paths, *paths], job.status
