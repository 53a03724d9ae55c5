"""One puzzle that is being mended: what must be kept, and its key."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from hashlib import sha256

from fastsearch.audit.auditor import AuditedBatch
from fastsearch.audit.fields import texts_in
from fastsearch.audit.findings import Finding
from fastsearch.audit.keys import occurrence_of
from fastsearch.audit.walks import Walker
from fastsearch.puzzle.alphabet import fold_cell, fold_word, is_filler, letters_of
from fastsearch.puzzle.cells import Grid, row_of
from fastsearch.puzzle.extras import unpunctuated
from fastsearch.puzzle.geometry import Cell
from fastsearch.puzzle.model import KeyEntry, Match, Puzzle
from fastsearch.puzzle.near_misses import NearMissFinder
from fastsearch.puzzle.rules import Rules
from fastsearch.support.caching import cached

_KEY_KINDS = ("wrong-key", "unkeyed")
PLACE_KINDS = ("missing", "nested", "repeated", "wrong-direction")
# A message is taken to be hidden in a damaged grid if this share of its letters is there, in order.
_MESSAGE_LEFT = 0.7


@dataclass(eq=False)
class Draft:
    """A version of a puzzle, as it was checked. `placed` has each listed word's own placements."""

    audited: AuditedBatch
    index: int
    placed: dict[str, tuple[Match, ...]] = field(default_factory=dict)

    @classmethod
    def all_in(cls, audited: AuditedBatch, puzzles: list[int]) -> list[Draft]:
        drafts = {puzzle: cls(audited, puzzle) for puzzle in puzzles}
        if listed := audited.listed:
            for group in listed.groups(listed.own & listed.of_puzzles(puzzles)):
                drafts[group.puzzle].placed[group.word] = group.places
        return list(drafts.values())

    @property
    def findings(self) -> list[Finding]:
        return self.audited.findings.get(self.index, [])

    @property
    def is_checked(self) -> bool:
        return self.index not in self.audited.errors

    @property
    def grid_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.kind not in _KEY_KINDS]

    @cached
    def moved(self) -> set[str | None]:
        """The listed words that have yet to get their one place."""
        return {finding.word for finding in self.findings if finding.kind in PLACE_KINDS}

    @cached
    def puzzle(self) -> Puzzle:
        return self.audited.batch.puzzle(self.index)

    @cached
    def rules(self) -> Rules:
        assert self.audited.listed
        return self.audited.listed.solved.rules_of(self.index)

    @cached
    def words(self) -> dict[str, str]:
        """The listed words by their folded spellings."""
        assert self.audited.listed
        lexicon = self.audited.listed.solved.lexicon
        entries = lexicon.entries_of(self.index)
        return {lexicon.folded[entry]: lexicon.typed[entry] for entry in entries if lexicon.wanted[entry]}

    def seed(self, seed: int, turn: int) -> bytes:
        """It depends on nothing but the puzzle, so that any worker mends it alike, wherever it stands in the run."""
        return sha256(ascii((seed, turn, self.cells)).encode()).digest()

    def with_cells(self, cells: dict[Cell, str]) -> Puzzle:
        """The puzzle with these cells changed."""
        rows = {row: list(self.puzzle.grid[row]) for row, _ in cells}
        for (row, column), text in cells.items():
            rows[row][column] = text
        puzzle = copy(self.puzzle)
        puzzle.grid = tuple(row_of(rows[row]) if row in rows else old for row, old in enumerate(puzzle.grid))
        return puzzle

    @cached
    def bonus(self) -> dict[str, Match | None]:
        """The words that are hidden but not listed.

        One that the grid lacks counts only if `bonus` names it, and the key or a near miss shows that it was there.
        """
        listed = set(self.words.values())
        keyed = {fold_word(one.word, self.rules): one for one in self.puzzle.key or () if one.word not in listed}
        named = {fold_word(word, self.rules): word for word in texts_in(self._field("bonus"))}
        bonus = {}
        for folded, word in (named | {folded: entry.word for folded, entry in keyed.items()}).items():
            if folded and folded not in self.words:
                match = (folded in keyed and self.occurrence(keyed[folded])) or self.find(word)
                if match or (folded in named and (folded in keyed or self._is_misprinted(word))):
                    bonus[word] = match
        return bonus

    @cached
    def message(self) -> str:
        """The hidden message as typed, if the leftover letters begin much like it. Anyone may have such a field."""
        text = self._field("message")
        text = unpunctuated(text) if isinstance(text, str) else ""
        if not (letters := letters_of(fold_word(text, self.rules))):
            return ""
        unplaced = sum(len(folded) for folded, word in self.words.items() if word in self.moved)
        leftover = letters_of(self._leftover())[: len(letters) + unplaced]
        return text if _in_common(letters, leftover) >= _MESSAGE_LEFT * len(letters) else ""

    def keeps_extras_of(self, first: Draft) -> bool:
        """Whether it has the bonus words and the message that an earlier version had."""
        if first.message and not self._leftover().startswith(fold_word(first.message, self.rules)):
            return False
        return all(map(self.find, first.bonus))

    def with_right_key(self) -> Puzzle:
        """Each entry is put right, or dropped if its word is nowhere, and the words that are left out are added."""
        puzzle, old = copy(self.puzzle), self.puzzle.key or []
        if "wrong-key" in self.audited.ignored:
            return puzzle
        right = list(map(self.occurrence, old))
        done = {fold_word(match.word, self.rules) for match in right if match}
        puzzle.key = []
        added = [KeyEntry(word, 0, 0) for word in self.words.values() if "unkeyed" not in self.audited.ignored]
        for entry, match in zip([*old, *added], [*right, *[None] * len(added)], strict=True):
            if not match and (folded := fold_word(entry.word, self.rules)) not in done:
                done.add(folded)
                own = self.placed.get(self.words.get(folded, ""))
                match = own[0] if own else self.find(entry.word)
            if match:
                path = match.path if self.rules.bends or entry.path else None
                place = (match.row, match.column, match.direction, match.end_row, match.end_column, path)
                puzzle.key.append(KeyEntry(entry.word, *place))
        return puzzle

    def occurrence(self, entry: KeyEntry) -> Match | None:
        return occurrence_of(entry, self._walker, self.rules)

    def find(self, word: str) -> Match | None:
        folded = fold_word(word, self.rules)
        openings = {text for text in set(self.cells) if text and folded.startswith(fold_cell(text, self.rules))}
        starts = (divmod(cell, self.puzzle.columns) for cell, text in enumerate(self.cells) if text in openings)
        return next(filter(None, (self.occurrence(KeyEntry(word, *start)) for start in starts)), None)

    def _is_misprinted(self, word: str) -> bool:
        return bool(NearMissFinder(self.puzzle.grid, self.rules).find(word, 1))

    @cached
    def cells(self) -> list[str]:
        return [text for row in self.puzzle.grid for text in row]

    @cached
    def _walker(self) -> Walker:
        assert self.audited.listed
        batch = self.audited.batch
        return Walker(batch, self.index, self.audited.listed.solved.lexicon.folded_cells(batch), self.rules)

    def _field(self, name: str) -> object:
        return next((value for key, value in self.puzzle.meta.items() if key.lower() == name), None)

    def _leftover(self) -> str:
        """Folded, and with the cells of the words that may move."""
        kept = (matches for word, matches in self.placed.items() if word not in self.moved)
        width = self.puzzle.columns
        covered = {row * width + column for matches in kept for match in matches for row, column in match.path}
        folded = {text: "" if is_filler(text) else fold_cell(text, self.rules) for text in set(self.cells)}
        return "".join([folded[text] for cell, text in enumerate(self.cells) if cell not in covered])


def _in_common(one: Sequence[str], other: Sequence[str]) -> int:
    """The length of the longest common subsequence, by Hyyrö's bit-parallel method."""
    places = {letter: sum(1 << at for at, own in enumerate(one) if own == letter) for letter in set(one)}
    row = ones = (1 << len(one)) - 1
    for letter in other:
        met = row & places.get(letter, 0)
        row = (row + met | row - met) & ones
    return len(one) - row.bit_count()


def changed_cells(old: Grid, new: Grid) -> Iterator[tuple[int, int, str, str]]:
    for row, (before, after) in enumerate(zip(old, new, strict=True)):
        if before != after:
            pairs = enumerate(zip(before, after, strict=True))
            yield from ((row, column, was, now) for column, (was, now) in pairs if was != now)
