"""Checks a batch: searches it for the listed and the banned words, and gathers the findings of every kind."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain

import numpy as np

from fastsearch.audit import words
from fastsearch.audit.bending import bending_placements
from fastsearch.audit.fields import (
    NOT_UNDERSTOOD,
    column,
    direction_masks,
    language_mask,
    language_masks,
    texts_in,
    unaccented_runs,
)
from fastsearch.audit.findings import KINDS, Finding, Found, Verdict
from fastsearch.audit.key_columns import KeyColumns, key_columns
from fastsearch.audit.keys import KeyCheck
from fastsearch.audit.placed import ListedWords, groups
from fastsearch.packed.batch import Batch, WordLists
from fastsearch.packed.duplicates import Fingerprints, Repeats
from fastsearch.packed.lexicon import SKIPPED
from fastsearch.packed.placements import (
    MOST_CELLS,
    UNCOVERED,
    Placements,
    TooManyCellsError,
    covers,
    distinct,
    straight_placements,
)
from fastsearch.packed.solved import Matches, SolvedBatch
from fastsearch.puzzle.languages import codes_of
from fastsearch.puzzle.offensive import named_languages, offensive_rules, offensive_words
from fastsearch.puzzle.rules import Rules, require_choice
from fastsearch.run.searcher import Searcher
from fastsearch.support.arrays import Array
from fastsearch.support.caching import cached
from fastsearch.support.errors import UsageError, plural
from fastsearch.support.notes import note

_TOO_MANY = f"the occurrences have too many cells to check: the limit is {MOST_CELLS:,} for a puzzle"
# Each entry of each puzzle's list may become a finding, so a batch with a long shared list is taken in parts.
_MOST_SLOTS = 200_000
_MOST_NOTES = 10


def every_occurrence(rules: Rules) -> Rules:
    """The rules to search by: `--first` would hide the repeats."""
    if rules.wildcard is not None:
        raise UsageError("check cannot take --wildcard: a word with an unknown letter has no one right place")
    if rules.top is not None:
        raise UsageError("check cannot take --top: it must see every occurrence of every word")
    return replace(rules, first=False)


@dataclass(frozen=True)
class Checks:
    """What to look for. With no `languages`, each puzzle's own is taken. `offensive` stands for their words."""

    ban: tuple[str, ...] = ()
    clean: bool = True
    languages: frozenset[str] = frozenset()
    ignore: frozenset[str] = frozenset()
    offensive: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, ban: Iterable[str], clean: bool, language: str | Iterable[str] | None, ignore: str | Iterable[str]
    ) -> Checks:
        if language and not clean:
            raise UsageError("--language names the offensive words to look for, and --no-clean looks for none")
        kinds = [kind.strip() for text in ([ignore] if isinstance(ignore, str) else ignore) for kind in text.split(",")]
        for kind in kinds:
            require_choice("--ignore", kind, KINDS)
        if "banned" in kinds:
            return cls((), False, ignore=frozenset(kinds))
        return cls(tuple(ban), clean, named_languages(language), frozenset(kinds))

    def tell_of_gaps(self, rules: Rules) -> None:
        """Notes on what these rules leave unchecked."""
        if self.ban and rules.min_length > 1:
            lexicon = Searcher(list(self.ban), rules).shared
            if lexicon and (short := int(np.count_nonzero(lexicon.first == SKIPPED))):
                note(f"--min-length skips {plural(short, 'banned word')} too")
        if self.ban and rules.exact:
            note("with --exact, a banned word is found only in the case in which it is typed")


@dataclass(eq=False)
class AuditedBatch:
    """Only a puzzle with findings is in `findings`, and none that is in `errors`. A failed batch has no `listed`."""

    batch: Batch
    errors: dict[int, str]
    findings: dict[int, list[Finding]] = field(default_factory=dict)
    # Each with the first puzzle that it concerns.
    notes: dict[str, int] = field(default_factory=dict)
    keys_checked: int = 0
    listed: ListedWords | None = None
    ignored: frozenset[str] = frozenset()

    def __len__(self) -> int:
        return len(self.batch)

    @property
    def faulty(self) -> Array:
        mask = np.zeros(len(self), bool)
        mask[list(self.findings)] = True
        return mask

    def verdicts(self) -> Iterator[Verdict]:
        for index, id in enumerate(self.batch.ids):
            yield Verdict(id, self.batch.puzzle(index), self.findings.get(index, []), self.errors.get(index))


@dataclass
class Summary:
    """What `check` adds to the totals of a batch, or of a whole run. Each note has the location of its first cause."""

    faulty: int = 0
    keys: int = 0
    kinds: Counter[str] = field(default_factory=Counter)
    notes: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, audited: AuditedBatch) -> Summary:
        kinds = Counter(finding.kind for findings in audited.findings.values() for finding in findings)
        notes = {message: audited.batch.locations[puzzle] for message, puzzle in audited.notes.items()}
        return cls(len(audited.findings), audited.keys_checked, kinds, notes)

    def add(self, other: Summary) -> None:
        """Gives the notes that are new."""
        self.faulty, self.keys = self.faulty + other.faulty, self.keys + other.keys
        self.kinds.update(other.kinds)
        for message, location in other.notes.items():
            if message not in self.notes and len(self.notes) < _MOST_NOTES:
                self.notes[message] = location
                note(f"{location}: {message}")


class Auditor:
    """It keeps nothing from one batch to the next but its indexes, so any worker may take any batch."""

    def __init__(self, searcher: Searcher, checks: Checks) -> None:
        self.searcher, self.checks = searcher, checks
        self._ban = _searcher_for(checks.ban, searcher.rules, searcher.engine) if checks.ban else None

    def fingerprints(self, *versions: Batch) -> Fingerprints | None:
        """What `Duplicates` needs to know of a batch, unless both its kinds are ignored."""
        if {"duplicate", "duplicate-id"} <= self.checks.ignore:
            return None
        return Fingerprints.of(versions, self.searcher.rules)

    def audit(
        self, batch: Batch, repeats: Repeats | None = None, key: KeyColumns | None = None
    ) -> Iterator[AuditedBatch]:
        """A batch with too many occurrences to hold comes back in parts. `key` stands for `batch.keys`."""
        for start, stop, is_unaccented in unaccented_runs(batch):
            yield from (self._unaccented if is_unaccented else self)._parts(batch, repeats, key, start, stop)

    @cached
    def _unaccented(self) -> Auditor:
        searcher = self.searcher
        rules = replace(searcher.rules, ignore_accents=not searcher.rules.exact)
        return Auditor(Searcher(searcher.words, rules, searcher.engine), self.checks)

    def _parts(
        self, batch: Batch, repeats: Repeats | None, key: KeyColumns | None, start: int, stop: int
    ) -> Iterator[AuditedBatch]:
        if stop - start < len(batch):
            span = start, stop
            batch, repeats, key = batch.slice(*span), repeats and repeats.slice(*span), key and key.slice(*span)
        try:
            audited = self._audit(batch, repeats, key)
        except TooManyCellsError:
            if len(batch) == 1:
                yield AuditedBatch(batch, {0: f"{batch.locations[0]}: {_TOO_MANY}"})
                return
            yield from self._parts(batch, repeats, key, 0, len(batch) // 2)
            yield from self._parts(batch, repeats, key, len(batch) // 2, len(batch))
        else:
            yield audited

    def _audit(self, batch: Batch, repeats: Repeats | None, key: KeyColumns | None) -> AuditedBatch:
        shared = self.searcher.shared.typed if self.searcher.shared is not None else None
        if shared is None and batch.words and batch.words.shared:
            shared = batch.words.entries
        if len(batch) > 1 and shared is not None and len(shared) * len(batch) > _MOST_SLOTS:
            raise TooManyCellsError
        solved = _solved(self.searcher, batch)
        audited = AuditedBatch(batch, dict(solved.errors), ignored=self.checks.ignore)
        matches = None if solved.rules.bends else solved.matches(0, len(solved.hits))
        listed = audited.listed = ListedWords(solved, _placements(solved, audited.errors, matches))
        if solved.rules.min_length > 1 and (solved.lexicon.first == SKIPPED).any():
            audited.notes[f"the listed words of fewer than {solved.rules.min_length} letters are not checked"] = 0

        key = key or (key_columns(batch.keys) if batch.keys else None)
        ignore, findings = self.checks.ignore, defaultdict(list)
        keys = KeyCheck(listed, key, audited.notes, audited.errors) if key else None
        found = chain(
            words.misplaced(listed),
            () if "wrong-direction" in ignore else _against_directions(listed, audited),
            words.listed_twice(listed),
            self._banned(listed, audited),
            keys.wrong(matches) if keys and "wrong-key" not in ignore else (),
            keys.unkeyed() if keys and "unkeyed" not in ignore else (),
            () if "odd-cell" in ignore else words.odd_cells(solved),
            ((puzzle, Finding("unread", line)) for puzzle, lines in batch.unread.items() for line in lines),
            repeated(repeats),
        )
        for puzzle, finding in found:
            if finding.kind not in ignore:
                findings[puzzle].append(finding)
        audited.findings = {puzzle: findings[puzzle] for puzzle in sorted(findings.keys() - audited.errors.keys())}
        audited.errors = dict(sorted(audited.errors.items()))
        if key and "wrong-key" not in ignore:
            audited.keys_checked = len(set(key.keyed.tolist()) - audited.errors.keys())
        return audited

    def _banned(self, listed: ListedWords, audited: AuditedBatch) -> Iterator[Found]:
        batch, searches = audited.batch, [(self._ban, np.ones(len(audited), bool))] if self._ban else []
        if offensive := self.checks.offensive:
            searcher = _searcher_for(offensive, offensive_rules(self.searcher.rules), self.searcher.engine)
            searches.append((searcher, np.ones(len(batch), bool)))
        elif self.checks.clean:
            named, lexicon = self.checks.languages, listed.solved.lexicon
            masks = np.full(len(batch), language_mask(named)) if named else language_masks(batch, lexicon)
            for mask in sorted(set(masks.tolist())):
                searches.append((_offensive_searcher(mask, self.searcher.rules, self.searcher.engine), masks == mask))
        # Cells that spell a word of both lists are one finding.
        told: set[tuple[int, tuple[object, ...]]] = set()
        for searcher, concerned in searches:
            solved = _solved(searcher, batch)
            audited.errors |= {at: error for at, error in solved.errors.items() if at not in audited.errors}
            if not len(solved.hits):
                continue
            placements = _placements(solved, audited.errors, around=listed.solved)
            # Its letters were folded by other rules than the list's, so only cells can be compared.
            placements = replace(placements, letters=placements.sizes)
            loose = distinct(placements) & concerned.take(placements.puzzle)
            loose &= covers(placements, listed.placements, len(batch.cells)) == UNCOVERED
            if loose.any() and (bonus := self._bonus_words(batch)):
                loose &= covers(placements, bonus, len(batch.cells)) == UNCOVERED
            for puzzle, word, _, total, places in groups(solved, placements, loose):
                if (where := (puzzle, tuple([match.path for match in places]))) not in told:
                    told.add(where)
                    yield puzzle, Finding("banned", word, total, places)

    def _bonus_words(self, batch: Batch) -> Placements | None:
        """A word that is hidden on purpose, like a listed one, may hold a banned word."""
        if not (values := column(batch, "bonus")):
            return None
        lists = WordLists.of(list(map(texts_in, values)))
        return _placements(_solved(Searcher(None, self.searcher.rules), replace(batch, words=lists)), {})


def repeated(repeats: Repeats | None) -> Iterator[Found]:
    if repeats:
        yield from ((puzzle, Finding("duplicate", None, of=of)) for puzzle, of in repeats.grids.items())
        yield from ((puzzle, Finding("duplicate-id", None)) for puzzle in repeats.ids)


def _against_directions(listed: ListedWords, audited: AuditedBatch) -> Iterator[Found]:
    masks = direction_masks(audited.batch)
    if masks is None or listed.solved.rules.bends:
        return iter(())
    for puzzle in np.flatnonzero(masks == NOT_UNDERSTOOD)[:1].tolist():
        audited.notes['the field "directions" is not a list of directions, so it is not checked'] = puzzle
    return words.against_directions(listed, masks)


def _solved(searcher: Searcher, batch: Batch) -> SolvedBatch:
    solved = next(iter(searcher.solve([batch], "starts")))
    if len(solved) < len(batch) or len(solved.hits) > MOST_CELLS:
        raise TooManyCellsError
    return solved


def _placements(
    solved: SolvedBatch, errors: dict[int, str], matches: Matches | None = None, around: SolvedBatch | None = None
) -> Placements:
    if solved.rules.bends:
        return bending_placements(solved, around, errors)
    return straight_placements(solved, matches or solved.matches(0, len(solved.hits)))


@lru_cache(4)
def _searcher_for(ban: tuple[str, ...], rules: Rules, engine: str) -> Searcher:
    """Kept between calls, since building an index takes longer than checking a puzzle."""
    return Searcher(list(ban), rules, engine)


@lru_cache(32)
def _offensive_searcher(languages: int, rules: Rules, engine: str) -> Searcher:
    return Searcher(offensive_words(codes_of(languages)), offensive_rules(rules), engine)
