"""Mends a batch's faulty puzzles. Every new grid is checked as `check` would, and one that fails is tried again."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from random import Random

from fastsearch.audit.auditor import AuditedBatch, Auditor
from fastsearch.audit.findings import Finding, sentence
from fastsearch.mending.draft import Draft, changed_cells
from fastsearch.mending.relaying import NoRoomError, Relaying
from fastsearch.packed.batch import batched
from fastsearch.puzzle.alphabet import fold_cell, letters_of
from fastsearch.puzzle.geometry import Cell
from fastsearch.puzzle.model import Puzzle
from fastsearch.support.errors import excerpt

# The list is the user's, and nothing can stand in for a puzzle that is there twice.
UNMENDABLE = ("listed-twice", "unread", "duplicate", "duplicate-id")
_ROUNDS = 12
# Each trial is a check of the whole grid, so they are few, and fewer on a large one.
_TRIED_ROUNDS, _MOST_TRIED_CHANGES, _TRIALS, _TRIED_CELLS = 2, 30, 24, 100_000


@dataclass(frozen=True, slots=True)
class Change:
    row: int
    column: int
    old: str
    new: str


@dataclass(frozen=True, slots=True)
class Repair:
    """What `fix` made of a puzzle. `findings` are the faults that it had.

    If `error` is set, it says why the puzzle could not be read or mended, and `puzzle` is as it was given.
    """

    id: str
    puzzle: Puzzle = field(repr=False)
    findings: list[Finding]
    changes: list[Change]
    error: str | None = None

    @property
    def sound(self) -> bool:
        return self.error is None


class Mender:
    def __init__(self, auditor: Auditor, seed: int) -> None:
        self.auditor, self._seed = auditor, seed

    def repairs(self, audited: AuditedBatch) -> dict[int, Repair]:
        """One for each puzzle that has findings."""
        firsts = Draft.all_in(audited, list(audited.findings))
        hopeful = [draft for draft in firsts if not any(finding.kind in UNMENDABLE for finding in draft.findings)]
        causes: dict[Draft, str] = {}
        mended = self._mended_grids(hopeful, causes)
        rekeyed = {first: last.with_right_key() for first, last in mended.items() if last.findings}
        mended.update(zip(rekeyed, self._checked(list(rekeyed.values())), strict=True))
        passed = {first: last.puzzle for first, last in mended.items() if last.is_checked and not last.findings}
        repairs = {}
        for first in firsts:
            id = audited.batch.ids[first.index]
            if puzzle := passed.get(first):
                changes = [Change(*change) for change in changed_cells(first.puzzle.grid, puzzle.grid)]
                repairs[first.index] = Repair(id, puzzle, first.findings, changes)
            else:
                repairs[first.index] = unmended(id, first.puzzle, first.findings, causes.get(first))
        return repairs

    def _mended_grids(self, firsts: list[Draft], causes: dict[Draft, str]) -> dict[Draft, Draft]:
        """The sound version of each puzzle that has one, but for its key."""
        mended = {first: first for first in firsts if not first.grid_findings and all(first.bonus.values())}
        for first in firsts:
            if first not in mended and _is_unusual(first) and (last := self._by_trial(first, first)):
                mended[first] = last
        # The kernels are told only of the banned words that a version has been seen to spell.
        banned = {first: _banned_texts(first) for first in firsts if first not in mended}
        for turn in range(_ROUNDS):
            puzzles = {}
            for first, texts in banned.items():
                try:
                    puzzles[first] = first.with_cells(Relaying(first).changes(texts, first.seed(self._seed, turn)))
                except NoRoomError as error:
                    if error.args:
                        causes[first] = f"{excerpt(error.args[0])} fits nowhere in the grid"
            again = {}
            for first, draft in zip(puzzles, self._checked(list(puzzles.values())), strict=True):
                if not draft.is_checked:
                    continue
                if not draft.grid_findings and draft.keeps_extras_of(first):
                    mended[first] = draft
                elif turn < _TRIED_ROUNDS and _is_unusual(first) and (last := self._by_trial(draft, first)):
                    mended[first] = last
                else:
                    again[first] = banned[first] | _banned_texts(draft)
            banned = again
        return mended

    def _by_trial(self, draft: Draft, first: Draft) -> Draft | None:
        """For rules that the kernels do not know: tries single changes, and takes each time the one that helps most."""
        chance = Random(first.seed(self._seed, 0))
        for _ in range(_MOST_TRIED_CHANGES):
            if not draft.grid_findings:
                return draft if draft.keeps_extras_of(first) else None
            if len(draft.grid_findings) > _MOST_TRIED_CHANGES:
                break
            changes = islice(_single_changes(draft, chance), min(_TRIALS, 2 + _TRIED_CELLS // len(draft.cells)))
            trials = self._checked(list(map(draft.with_cells, changes)))
            better = [trial for trial in trials if trial.is_checked and _badness(trial) < _badness(draft)]
            if not better:
                break
            draft = min(better, key=lambda trial: (not trial.keeps_extras_of(first), _badness(trial)))
        return None

    def _checked(self, puzzles: list[Puzzle]) -> list[Draft]:
        parts = (audited for batch in batched(puzzles) for audited in self.auditor.audit(batch))
        return [draft for audited in parts for draft in Draft.all_in(audited, list(range(len(audited))))]


def unmended(id: str, puzzle: Puzzle, findings: list[Finding], cause: str | None = None) -> Repair:
    lasting = [finding for finding in findings if finding.kind in UNMENDABLE]
    told = "; ".join(f"{finding.kind}: {sentence(finding)}" for finding in (lasting or findings)[:3])
    if lasting and len(lasting) < len(findings):
        told += f" (--ignore {','.join(dict.fromkeys(finding.kind for finding in lasting))} mends the rest)"
    return Repair(id, puzzle, findings, [], cause or (told if lasting else f"no sound grid was found for {told}"))


def _is_unusual(draft: Draft) -> bool:
    rules = draft.rules
    has_long_cells = any(
        len(letters_of(fold_cell(text, rules))) > 1 for text in set(draft.cells) if not text.isascii() or len(text) > 1
    )
    return rules.bends or rules.wrap != "none" or has_long_cells


def _banned_texts(draft: Draft) -> set[str]:
    """As the cells spell them, accents and all."""
    paths = (match.path for finding in draft.findings if finding.kind == "banned" for match in finding.places)
    return {"".join(fold_cell(draft.puzzle.grid[row][column], draft.rules) for row, column in path) for path in paths}


def _badness(draft: Draft) -> int:
    """Losing a word must never pay."""
    return sum(1000 if finding.kind in ("missing", "nested") else finding.count for finding in draft.grid_findings)


def _single_changes(draft: Draft, chance: Random) -> Iterator[dict[Cell, str]]:
    findings = draft.grid_findings
    if misses := [miss for finding in findings for miss in finding.near_misses]:
        yield from ({miss.wrong: miss.expected} for miss in misses)
        return
    cells = [cell for finding in findings for match in finding.places for cell in match.path]
    letters = [text for text in draft.cells if text[:1].isalpha()]
    while cells and letters:
        yield {chance.choice(cells): chance.choice(letters)}
