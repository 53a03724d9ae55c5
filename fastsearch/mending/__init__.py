"""`fix`: puzzles with their faults mended. `mender` works on a batch, and `relaying` on one grid."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Unpack

from fastsearch.audit import prepared
from fastsearch.audit.auditor import Checks, Summary
from fastsearch.mending.batches import MendedBatch
from fastsearch.mending.mender import Mender, Repair
from fastsearch.packed.batch import Batch
from fastsearch.packed.duplicates import Duplicates
from fastsearch.puzzle.model import Puzzle, word_list
from fastsearch.puzzle.rules import RuleOptions, Rules
from fastsearch.support.notes import complain
from fastsearch.support.threads import ordered_map

if TYPE_CHECKING:
    from fastsearch.run.intake import Puzzles


def fix(
    puzzles: Puzzle | Puzzles,
    words: Iterable[str] | None = None,
    *,
    seed: int = 0,
    ban: Iterable[str] | None = None,
    clean: bool = True,
    language: str | Iterable[str] | None = None,
    ignore: str | Iterable[str] = (),
    engine: str = "auto",
    jobs: int | None = 1,
    **rules: Unpack[RuleOptions],
) -> Iterator[Repair]:
    """A repair for each puzzle, lazily and in order. Unless it has an `error`, its `puzzle` passes `check`.

    The arguments are those of `check`. The puzzles that are given are not changed.
    """
    checks = Checks.of(() if ban is None else word_list(ban), clean, language, ignore)
    auditor, batches = prepared(puzzles, words, checks, Rules.of(**rules), engine, jobs)
    return _repairs(Mender(auditor, seed), batches)


def _repairs(mender: Mender, batches: Iterator[Batch]) -> Iterator[Repair]:
    duplicates, summary = Duplicates(), Summary()
    for mended in ordered_map(partial(MendedBatch, mender), batches, mender.auditor.searcher.jobs):
        if prints := mended.fingerprints():
            mended.give_up(duplicates.admit(prints))
        for audited in mended.parts:
            summary.add(Summary.of(audited))
        for error in mended.errors.values():
            complain(error)
        for index, id in enumerate(mended.batch.ids):
            yield mended.repairs.get(index) or Repair(id, mended.batch.puzzle(index), [], [], mended.errors.get(index))
