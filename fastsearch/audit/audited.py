"""A checked batch: which puzzles have faults, and their findings on request."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from fastsearch.audit.findings import MOST_PLACES, Finding, Verdict
from fastsearch.audit.keys import is_right, mending_shift
from fastsearch.audit.walks import Walker
from fastsearch.engines.naive import OverBudgetError
from fastsearch.packed.batch import Batch
from fastsearch.packed.decoding import NO_DIRECTION
from fastsearch.packed.placements import UNCOVERED, Placements, covers, distinct
from fastsearch.packed.solved import SolvedBatch
from fastsearch.puzzle.alphabet import fold_word
from fastsearch.puzzle.geometry import DIRECTIONS, Cell
from fastsearch.puzzle.model import KeyEntry, Match
from fastsearch.puzzle.near_misses import NearMissFinder
from fastsearch.readers.keys import Key
from fastsearch.support.arrays import Array, run_starts
from fastsearch.support.errors import excerpt

# Near misses are sought for this many of a puzzle's missing words. With more, a slip is not the cause.
_HINTED_WORDS = 50


class Layer:
    """The placements of one search, set against those of the listed words."""

    def __init__(self, solved: SolvedBatch, placements: Placements, listed: Placements) -> None:
        self.solved, self.placements = solved, placements
        self.distinct = distinct(placements)
        self.cover = covers(placements, listed, len(solved.batch.cells))
        self.own = self.distinct & (self.cover == UNCOVERED)

    def by_word(self, puzzle: int) -> dict[int, list[int]]:
        """A puzzle's distinct placements, by the word's place in its list."""
        span = self.placements.of_puzzle(puzzle)
        chosen = span.start + np.flatnonzero(self.distinct[span.start : span.stop])
        word_of = dict(zip(chosen.tolist(), self.placements.word[chosen].tolist(), strict=True))
        return {word: list(group) for word, group in groupby(word_of, word_of.__getitem__)}

    def word(self, puzzle: int, place: int) -> str:
        lexicon = self.solved.lexicon
        return lexicon.typed[lexicon.entries_of(puzzle)[place]]

    def matches(self, chosen: Sequence[int]) -> tuple[Match, ...]:
        batch, placements, matches = self.solved.batch, self.placements, []
        for index in chosen[:MOST_PLACES]:
            puzzle, code = placements.puzzle[index], placements.direction[index]
            cells = placements.cells[placements.offsets[index] : placements.offsets[index + 1]]
            width = int(batch.columns[puzzle])
            path = tuple(divmod(cell, width) for cell in (cells - batch.starts[puzzle]).tolist())
            direction = None if code == NO_DIRECTION else DIRECTIONS[code]
            word, (row, column), (end_row, end_column) = (
                self.word(puzzle, placements.word[index]),
                path[0],
                path[-1],
            )
            matches.append(Match(word, row, column, end_row, end_column, direction, path))
        return tuple(matches)


class AuditedBatch:
    """`layers` are those of the listed words and then of the banned ones. A failed batch has none."""

    def __init__(
        self,
        batch: Batch,
        errors: dict[int, str],
        layers: Sequence[Layer] = (),
        doubtful_keys: Array | None = None,
    ) -> None:
        self.batch, self._layers = batch, layers
        self._wrong_keys: dict[int, list[KeyEntry]] = {}
        # Each with the first puzzle that it concerns.
        self.notes: dict[str, int] = {}
        self.faulty = np.zeros(len(batch), bool)
        # The puzzles whose keys the search did not confirm; only those are looked up in the batch.
        self.doubtful_keys = np.zeros(len(batch), bool) if doubtful_keys is None else doubtful_keys
        if layers:
            self._mark_words()
            self._mark_keys(errors)
        self.errors = dict(sorted(errors.items()))
        self.faulty[list(errors)] = False

    def __len__(self) -> int:
        return len(self.batch)

    def _mark_words(self) -> None:
        listed, *banned = self._layers
        lexicon, placements = listed.solved.lexicon, listed.placements
        puzzle, word = placements.puzzle[listed.own], placements.word[listed.own]
        self.faulty |= np.bincount(puzzle, minlength=len(self)) != lexicon.wanted_counts
        self.faulty[puzzle[~(run_starts(puzzle) | run_starts(word))]] = True
        for layer in banned:
            self.faulty[layer.placements.puzzle[layer.own]] = True

    def _mark_keys(self, errors: dict[int, str]) -> None:
        batch, solved = self.batch, self._layers[0].solved
        if not batch.keys or not self.doubtful_keys.any():
            return
        folded_cells = solved.lexicon.folded_cells(batch)
        for puzzle in np.flatnonzero(self.doubtful_keys).tolist():
            if puzzle in errors:
                continue
            walker = Walker(batch, puzzle, folded_cells, solved.rules_of(puzzle))
            key = batch.keys[puzzle] or []
            for name in sorted(key.unread) if isinstance(key, Key) else ():
                self.notes.setdefault(
                    f"the field {excerpt(name)} of the key is not known, so it is not checked", puzzle
                )
            try:
                wrong = [entry for entry in key if not is_right(entry, walker, solved.rules)]
                if len(wrong) == len(key) > 0 and (
                    shift := mending_shift(key, self._starts(puzzle), walker, solved.rules)
                ):
                    self.notes.setdefault(shift, puzzle)
            except OverBudgetError:
                errors[puzzle] = f"{batch.locations[puzzle]}: {solved.rules.over_budget}"
            else:
                if wrong:
                    self._wrong_keys[puzzle], self.faulty[puzzle] = wrong, True

    def _starts(self, puzzle: int) -> dict[str, list[Cell]]:
        """Where the listed words begin, by their folded spelling."""
        layer = self._layers[0]
        lexicon = layer.solved.lexicon
        return {
            lexicon.folded[lexicon.entries_of(puzzle)[place]]: [match.path[0] for match in layer.matches(every)]
            for place, every in layer.by_word(puzzle).items()
        }

    def findings(self, puzzle: int) -> list[Finding]:
        if not self.faulty[puzzle]:
            return []
        placed = self._layers[0].by_word(puzzle)
        return [*self._of_list(puzzle, placed), *self._of_ban(puzzle), *self._of_key(puzzle, placed)]

    def verdicts(self) -> Iterator[Verdict]:
        for index, id in enumerate(self.batch.ids):
            yield Verdict(id, self.batch.puzzle(index), self.findings(index), self.errors.get(index))

    def _of_list(self, puzzle: int, placed: dict[int, list[int]]) -> Iterator[Finding]:
        layer = self._layers[0]
        entries, finder, missed = layer.solved.lexicon.entries_of(puzzle), None, 0
        for place in np.flatnonzero(layer.solved.lexicon.wanted[entries.start : entries.stop]).tolist():
            every = placed.get(place, [])
            own = [index for index in every if layer.own[index]]
            if len(own) == 1:
                continue
            word = layer.word(puzzle, place)
            if own:
                yield Finding("repeated", word, len(own), layer.matches(own))
            elif every:
                around = layer.word(puzzle, layer.placements.word[layer.cover[every[0]]])
                yield Finding("nested", word, len(every), layer.matches(every), inside=around)
            else:
                finder = finder or NearMissFinder(self.batch.grid(puzzle), layer.solved.rules_of(puzzle))
                missed += 1
                hints = finder.find(word) if missed <= _HINTED_WORDS else []
                yield Finding("missing", word, near_misses=tuple(hints))

    def _of_ban(self, puzzle: int) -> Iterator[Finding]:
        for layer in self._layers[1:]:
            for place, every in layer.by_word(puzzle).items():
                if loose := [index for index in every if layer.own[index]]:
                    yield Finding("banned", layer.word(puzzle, place), len(loose), layer.matches(loose))

    def _of_key(self, puzzle: int, placed: dict[int, list[int]]) -> Iterator[Finding]:
        if puzzle not in self._wrong_keys:
            return
        layer = self._layers[0]
        lexicon = layer.solved.lexicon
        entries = lexicon.entries_of(puzzle)
        place_of = {lexicon.folded[entries[place]]: place for place in placed}
        for entry in self._wrong_keys[puzzle]:
            every = placed.get(place_of.get(fold_word(entry.word, lexicon.rules), -1), [])
            yield Finding("wrong-key", entry.word, len(every), layer.matches(every), key=entry)
