"""A solved batch, and the views of it that callers and reports take."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import repeat
from typing import Any

import numpy as np

from fastsearch.packed.batch import Batch
from fastsearch.packed.decoding import NO_DIRECTION, Columns, decode_hits
from fastsearch.packed.hits import Collector, HitLayout, Paths
from fastsearch.packed.letters import Speller
from fastsearch.packed.lexicon import Lexicon
from fastsearch.packed.tracing import alike, traced, uncovered
from fastsearch.puzzle.geometry import DIRECTIONS, Cell, straight_cells
from fastsearch.puzzle.model import Match, Result, deferred_result
from fastsearch.puzzle.rules import Rules
from fastsearch.support.arrays import I8, I32, I64, Array, offsets_of
from fastsearch.support.caching import cached
from fastsearch.support.errors import plural
from fastsearch.support.texts import Texts

# Occurrences are decoded this many at a time, so that the columns stay in the processor's cache.
SLICE = 1 << 15
_DECODING_SECONDS = 4e-8
SHORT_LIST = 100
_MATCHES_AHEAD = 256


@dataclass(frozen=True, eq=False)
class Matches:
    """Occurrences as numpy columns, in report order.

    `word` is a place in the word list as it was given. `direction` is a place in `DIRECTIONS`, or -1 for a
    bending word and a word in one cell.
    """

    puzzle: I32
    word: I32
    row: I32
    column: I32
    end_row: I32
    end_column: I32
    direction: I8

    def __len__(self) -> int:
        return len(self.puzzle)

    @classmethod
    def _blank(cls, size: int) -> Matches:
        puzzle, word, row, column, end_row, end_column = np.empty((6, size), np.int32)
        return cls(puzzle, word, row, column, end_row, end_column, np.empty(size, np.int8))

    @property
    def _columns(self) -> Columns:
        return Columns(**vars(self))

    def _part(self, start: int, stop: int) -> Matches:
        return Matches(*(column[start:stop] for column in vars(self).values()))


@dataclass(eq=False)
class SolvedBatch:
    batch: Batch
    lexicon: Lexicon
    # Where the puzzles wrap in different ways, these say "both", and `rules_of` tells them apart.
    rules: Rules
    layout: HitLayout
    hits: I64
    paths: Paths | None
    counts: I64
    scores: I64
    errors: dict[int, str] = field(default_factory=dict)
    # A hit for each word that a puzzle holds and --top leaves out.
    passed_over: I64 = field(default_factory=lambda: np.empty(0, np.int64))
    # A mask of the puzzles that --only leaves in. The others have no hits.
    shown: Array | None = None

    @classmethod
    def of(
        cls, batch: Batch, lexicon: Lexicon, rules: Rules, collector: Collector, errors: dict[int, str], jobs: int = 1
    ) -> SolvedBatch:
        hits, paths = collector.finish(jobs)
        return cls(batch, lexicon, rules, collector.layout, hits, paths, collector.counts, collector.scores, errors)

    def __len__(self) -> int:
        return len(self.batch)

    @cached
    def edges(self) -> I64:
        """Where each puzzle's occurrences start."""
        return offsets_of(self.counts)

    @cached
    def expects_every_word(self) -> bool:
        """Most words of a long list that serves a whole run are in no one grid, and a dictionary alone is no list."""
        lexicon = self.lexicon
        if not lexicon.shared or lexicon.lists.shared:
            return True
        return (lexicon.listed > 0 or not len(lexicon)) and int(np.count_nonzero(lexicon.expected)) <= SHORT_LIST

    def rules_of(self, puzzle: int) -> Rules:
        wrap = self.batch.wrap_of(puzzle) or self.lexicon.rules.wrap
        return self.rules if self.batch.wraps is None or wrap == self.rules.wrap else replace(self.rules, wrap=wrap)

    def take(self, chosen: Array) -> SolvedBatch:
        """With only these occurrences, which must stay in the order of their puzzles to be reported."""
        hits = self.hits[chosen]
        counts = np.bincount(self.layout.puzzle(hits), minlength=len(self))
        return replace(self, hits=hits, paths=self.paths and self.paths.take(chosen), counts=counts)

    def showing(self, shown: Array) -> SolvedBatch:
        kept = self.take(shown[self.layout.puzzle(self.hits)])
        return replace(kept, counts=self.counts * shown, shown=shown)

    def reported(self) -> Sequence[int]:
        """The puzzles that a report shows."""
        return range(len(self)) if self.shown is None else np.flatnonzero(self.shown).tolist()

    def slices(self, start: int = 0, stop: int | None = None) -> Iterator[tuple[int, int]]:
        stop = len(self.hits) if stop is None else stop
        return ((low, min(low + SLICE, stop)) for low in range(start, stop, SLICE))

    def matches(self, start: int, stop: int, into: Matches | None = None) -> Matches:
        """A slice of the occurrences as columns, perhaps written into ones that are ready."""
        lexicon, found = self.lexicon, Matches._blank(stop - start) if into is None else into
        is_plain = not self.paths and self.rules.wrap == "none" and not lexicon.has_long_cells(self.batch)
        if is_plain and decode_hits.pays((stop - start) * _DECODING_SECONDS):
            decode_hits(self.hits[start:stop], self.layout.shifts, lexicon.lengths, lexicon.own_starts, found._columns)
        else:
            general = traced(self.hits[start:stop], self._paths(start, stop), self.layout, self.batch, lexicon)
            for name, values in general._asdict().items():
                getattr(found, name)[:] = values
        return found

    def _paths(self, start: int, stop: int) -> Paths | None:
        return self.paths and self.paths.slice(start, stop)

    def leftovers(self) -> list[str]:
        """For each puzzle, the cells that no occurrence covers."""
        return uncovered(self.batch, ((self.matches(*some)._columns, self._paths(*some)) for some in self.slices()))

    def words(self, puzzle: int) -> Sequence[str]:
        """A puzzle's list as typed."""
        if self.lexicon.shared:
            return self.lexicon.typed_list
        entries = self.lexicon.entries_of(puzzle)
        return self.lexicon.typed_list[entries.start : entries.stop]

    def missing(self, puzzle: int) -> list[int]:
        """The places, in a puzzle's list, of the words that it lacks."""
        entries = self.lexicon.entries_of(puzzle)
        lacking = self.lexicon.expected[entries.start : entries.stop].copy()
        for held in self._held(puzzle):
            lacking[held[held < len(lacking)]] = 0
        places: list[int] = lacking.nonzero()[0].tolist()
        return places

    def answered(self, puzzle: int) -> list[int]:
        """The places of a puzzle's listed entries, and then of the dictionary's words that it holds."""
        listed = min(len(self.lexicon.entries_of(puzzle)), self.lexicon.listed)
        held = self._held(puzzle) if listed < len(self.lexicon) and self.lexicon.shared else ()
        return [*range(listed), *sorted({place for some in held for place in some[some >= listed].tolist()})]

    def _held(self, puzzle: int) -> Iterator[I32]:
        """The places of the words that a puzzle holds, with repeats, some at a time."""
        for start, stop in self.slices(self.edges[puzzle], self.edges[puzzle + 1]):
            yield self.layout.word(self.hits[start:stop])
        if len(self.passed_over):
            low, high = np.searchsorted(self.passed_over, np.array([puzzle, puzzle + 1]) << self.layout.puzzle_shift)
            yield self.layout.word(self.passed_over[low:high])

    def letters(self, start: int, stop: int) -> Texts:
        """What a slice of the occurrences spell, where there is a wildcard."""
        hits, lexicon = self.hits[start:stop], self.lexicon
        entries = lexicon.entry(self.layout.puzzle(hits), self.layout.word(hits))
        wild = np.flatnonzero(lexicon.has_wildcard[entries])
        if not len(wild):
            return lexicon.capitals.take(entries)
        # Only one of the occurrences that fill a word in alike is spelled out.
        some = self.take(wild + start)
        firsts, kinds = alike(some.matches(0, len(wild))._columns, some.paths, self.batch, lexicon)
        spelled = Texts.of([match.letters or "" for _, match in some.take(firsts).occurrences()])
        places = np.arange(len(entries))
        places[wild] = len(entries) + kinds
        return lexicon.capitals.take(entries).followed_by(spelled).take(places)

    def occurrences(
        self, with_cells: bool = True, start: int = 0, stop: int | None = None
    ) -> Iterator[tuple[int, Match]]:
        """Each occurrence as an object, with its word's place in the list. Its path may be empty unless asked for."""
        speller = None if self.rules.wildcard is None else Speller(self.batch, self.rules)
        typed = self.lexicon.typed_list
        for low, high in self.slices(start, stop):
            found = self.matches(low, high)
            entries = self.lexicon.entry(found.puzzle, found.word)
            sizes = self.batch.rows[found.puzzle], self.batch.columns[found.puzzle]
            table = zip(*(column.tolist() for column in (entries, *sizes, *vars(found).values())), strict=True)
            for index, fields in enumerate(table, low):
                entry, rows, columns, puzzle, word, row, column, end_row, end_column, code = fields
                path: tuple[Cell, ...]
                if not with_cells and not speller:
                    path = ()
                elif self.paths:
                    cells = self.paths.cells[self.paths.offsets[index] : self.paths.offsets[index + 1]]
                    path = tuple(divmod(cell, columns) for cell in cells.tolist())
                else:
                    path = straight_cells((row, column), (end_row, end_column), code, rows, columns)
                direction = None if code == NO_DIRECTION else DIRECTIONS[code]
                letters = speller.spell(typed[entry], puzzle, path) if speller else None
                yield word, Match(typed[entry], row, column, end_row, end_column, direction, path, letters)

    def results(self) -> Iterator[Result]:
        places = range(len(self))
        scores = self.scores.tolist() if self.rules.boggle else [None] * len(self)
        for index in self.errors:
            scores[index] = None
        return map(deferred_result, repeat(_ResultFields(self)), places, scores, map(self.errors.get, places))


class _ResultFields:
    """Makes a field of one of a batch's results."""

    def __init__(self, solved: SolvedBatch) -> None:
        self._solved, self.counts = solved, solved.counts
        # Results are mostly read in order, so the matches of the next few are made together: the first, and those.
        self._ahead: tuple[int, list[Match]] = 0, []

    def field(self, name: str, index: int) -> Any:
        solved = self._solved
        match name:
            case "id":
                return solved.batch.ids[index]
            case "puzzle":
                return solved.batch.puzzle(index)
            case "matches":
                return self._matches(index)
            case "missing":
                return (
                    [] if index in solved.errors else list(map(solved.words(index).__getitem__, solved.missing(index)))
                )
            case "_rules":
                return solved.rules_of(index)
        return solved.expects_every_word

    def _matches(self, index: int) -> list[Match]:
        (first, made), (start, stop) = self._ahead, self._solved.edges[index : index + 2].tolist()
        if start < stop and not first <= start <= stop <= first + len(made):
            is_in_order = start == first + len(made)
            last = min(max(stop, start + _MATCHES_AHEAD * is_in_order), len(self._solved.hits))
            first, made = self._ahead = start, [match for _, match in self._solved.occurrences(True, start, last)]
        return made[start - first : stop - first]


@dataclass
class Totals:
    """`puzzles` counts the failed ones too."""

    puzzles: int = 0
    failed: int = 0
    cells: int = 0
    occurrences: int = 0

    def __str__(self) -> str:
        failed = f", {self.failed:,} failed" if self.failed else ""
        return f"{plural(self.puzzles, 'puzzle')}, {plural(self.occurrences, 'occurrence')}{failed}"

    def merge(self, other: Totals) -> None:
        vars(self).update({name: count + getattr(other, name) for name, count in vars(self).items()})

    def add(self, solved: SolvedBatch) -> None:
        self.puzzles += len(solved)
        self.failed += len(solved.errors)
        self.cells += len(solved.batch.cells)
        self.occurrences += int(solved.counts.sum())
