"""Checks solved batches. Sound puzzles are cleared on integer columns; only the others become objects."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import filterfalse

import numpy as np

from fastsearch.audit.audited import AuditedBatch, Layer
from fastsearch.audit.bending import bending_placements
from fastsearch.audit.key_columns import KeyColumns, key_columns
from fastsearch.audit.keys import doubtful_puzzles
from fastsearch.packed.batch import Batch
from fastsearch.packed.lexicon import SKIPPED
from fastsearch.packed.placements import MOST_CELLS, TooManyCellsError, straight_placements
from fastsearch.packed.solved import SolvedBatch, Totals
from fastsearch.puzzle.rules import Rules
from fastsearch.run.searcher import Searcher
from fastsearch.support.errors import UsageError, plural
from fastsearch.support.notes import complain, note
from fastsearch.support.threads import ordered_map

_MOST_NOTES = 10
_TOO_MANY = f"the occurrences have too many cells to check: the limit is {MOST_CELLS:,} for a puzzle"


def every_occurrence(rules: Rules) -> Rules:
    """The rules to search by: `--first` would hide the repeats."""
    if rules.wildcard is not None:
        raise UsageError("check cannot take --wildcard: a word with an unknown letter has no one right place")
    if rules.top is not None:
        raise UsageError("check cannot take --top: it must see every occurrence of every word")
    return replace(rules, first=False)


def offensive_if(clean: bool, language: str | None) -> list[str]:
    """What `--clean` adds to the ban."""
    if not clean:
        if language is not None:
            raise UsageError("--language names the offensive words for --clean: give both")
        return []
    from fastsearch.puzzle.offensive import offensive_words

    return offensive_words(language or "en")


class Auditor:
    def __init__(self, searcher: Searcher, ban: list[str] | None) -> None:
        self._searcher = searcher
        self._ban = Searcher(ban, searcher.rules, searcher.engine) if ban else None
        if self._ban and self._ban.shared and searcher.rules.min_length > 1:
            short = np.count_nonzero(self._ban.shared.letter_counts < searcher.rules.min_length)
            if short:
                note(f"--min-length skips {plural(int(short), 'banned word')} too")
        if self._ban and searcher.rules.exact:
            note("with --exact, a banned word is found only in the case in which it is typed")
        self._may_skip = searcher.rules.min_length > 1
        self._said: set[str] = set()

    def audit_all(self, searches: Iterable[SolvedBatch], totals: Totals) -> Iterator[AuditedBatch]:
        """A puzzle that was solved and yet could not be checked is told of, and counts as failed in `totals`."""
        work = ordered_map(lambda solved: (solved, list(self.audit(solved))), searches, self._searcher.jobs)
        for solved, audits in work:
            if self._may_skip and (solved.lexicon.first == SKIPPED).any():
                self._may_skip = False
                note(f"the listed words of fewer than {solved.rules.min_length} letters are not checked")
            known = set(solved.errors.values())
            for audited in audits:
                for error in filterfalse(known.__contains__, audited.errors.values()):
                    complain(error)
                    totals.failed += 1
                self._tell_of_keys(audited)
                yield audited

    def _tell_of_keys(self, audited: AuditedBatch) -> None:
        """Each note is given once, for the first puzzle that it concerns."""
        for message, puzzle in audited.notes.items():
            if message not in self._said and len(self._said) < _MOST_NOTES:
                self._said.add(message)
                note(f"{audited.batch.locations[puzzle]}: {message}")

    def solve_and_audit(self, batch: Batch, key: KeyColumns | None = None) -> Iterator[AuditedBatch]:
        """`key` stands for `batch.keys`."""
        start = 0
        for solved in self._searcher.solve([batch], "starts"):
            whole = len(solved) == len(batch)
            yield from self.audit(solved, key if whole else key and key.slice(start, start + len(solved)))
            start += len(solved)

    def audit(self, solved: SolvedBatch, key: KeyColumns | None = None) -> Iterator[AuditedBatch]:
        """A batch with too many occurrences to hold comes back in parts."""
        batch = solved.batch
        searches = [solved, next(self._ban.solve([batch], "starts"))] if self._ban else [solved]
        try:
            if len(searches[-1]) < len(batch):
                raise TooManyCellsError
            audited = _audit(searches, key)
        except TooManyCellsError:
            if len(batch) == 1:
                yield AuditedBatch(batch, {0: f"{batch.locations[0]}: {_TOO_MANY}"})
                return
            for start, stop in ((0, len(batch) // 2), (len(batch) // 2, len(batch))):
                yield from self.solve_and_audit(batch.slice(start, stop), key and key.slice(start, stop))
        else:
            yield audited


def _audit(searches: list[SolvedBatch], key: KeyColumns | None) -> AuditedBatch:
    listed, batch = searches[0], searches[0].batch
    errors = searches[-1].errors | listed.errors
    doubtful = np.zeros(len(batch), bool)
    if listed.rules.bends:
        placements = bending_placements(searches, errors)
        doubtful[:] = batch.keys is not None
    else:
        if sum(len(solved.hits) for solved in searches) > MOST_CELLS:
            raise TooManyCellsError
        found = [solved.matches(0, len(solved.hits)) for solved in searches]
        placements = list(map(straight_placements, searches, found))
        key = key or (key_columns(batch.keys) if batch.keys else None)
        if key:
            doubtful[doubtful_puzzles(listed, found[0], key)] = True
            doubtful[key.irregular] = True
    layers = [Layer(solved, own, placements[0]) for solved, own in zip(searches, placements, strict=True)]
    return AuditedBatch(batch, errors, layers, doubtful)
