"""Whether answer keys are right and whole: confirmed in bulk from the search, and else by walking the grid."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby, islice
from operator import itemgetter
from typing import Any

import numpy as np

from fastsearch.audit.findings import Finding, Found, is_unreadable
from fastsearch.audit.key_columns import KeyColumns
from fastsearch.audit.placed import Group, ListedWords
from fastsearch.audit.walks import Walker
from fastsearch.engines.naive import OverBudgetError
from fastsearch.packed.lexicon import SKIPPED, Lexicon
from fastsearch.packed.solved import Matches
from fastsearch.puzzle.alphabet import fold_word, fold_words
from fastsearch.puzzle.geometry import DIRECTIONS
from fastsearch.puzzle.model import KeyEntry, Match
from fastsearch.puzzle.rules import Rules
from fastsearch.readers.keys import UNSAID, Key
from fastsearch.support.arrays import Array
from fastsearch.support.errors import excerpt

_UNLISTED = -1
_MOST_SHIFTS = 16
# A note is given once, so a shift is sought for only this many wrong keys of a batch.
_SHIFTED_KEYS = 8


class KeyCheck:
    """`notes` gets each remark with the first puzzle that it concerns, and `errors` the puzzles that are too hard."""

    def __init__(self, listed: ListedWords, key: KeyColumns, notes: dict[str, int], errors: dict[int, str]) -> None:
        self._listed, self._solved, self._key, self._notes, self._errors = listed, listed.solved, key, notes, errors
        self._places = _places_in_lists(listed.solved.lexicon, key)
        self._slots = np.where(self._places < 0, _UNLISTED, listed.starts.take(key.puzzle) + self._places)

    def wrong(self, found: Matches | None) -> Iterator[Found]:
        """`found` are the occurrences, where words are straight."""
        solved, key, batch = self._solved, self._key, self._solved.batch
        doubtful = np.flatnonzero(~self._confirmed(found)) if found else np.arange(len(key.puzzle))
        if not len(doubtful):
            return
        folded_cells, irregular, slots = solved.lexicon.folded_cells(batch), set(key.irregular), self._slots[doubtful]
        group_of, sizes = self._listed.groups_of(slots[slots >= 0]), np.bincount(key.puzzle).tolist()
        table = zip(
            key.puzzle[doubtful].tolist(), key.entries(doubtful), map(group_of.get, slots.tolist()), strict=True
        )
        shifts_left = _SHIFTED_KEYS
        for puzzle, rows in groupby(table, itemgetter(0)):
            if puzzle in self._errors:
                continue
            _, entries, groups = zip(*rows, strict=True)
            rules = solved.rules_of(puzzle)
            walker = Walker(batch, puzzle, folded_cells, rules)
            pairs = zip(self._whole_key(puzzle) if puzzle in irregular else entries, groups, strict=True)
            try:
                wrong = [(entry, group) for entry, group in pairs if not occurrence_of(entry, walker, rules)]
                if shifts_left and len(wrong) == sizes[puzzle]:
                    shifts_left -= 1
                    if shift := _mending_shift(wrong, walker, rules):
                        self._notes.setdefault(shift, puzzle)
            except OverBudgetError:
                self._errors[puzzle] = f"{batch.locations[puzzle]}: {rules.over_budget}"
                continue
            for entry, group in wrong:
                yield puzzle, Finding("wrong-key", entry.word, *_where(group), key=entry)

    def unkeyed(self) -> Iterator[Found]:
        listed, has_key = self._listed, np.zeros(len(self._solved), bool)
        has_key[self._key.keyed] = True
        is_left_out = listed.wanted & has_key.repeat(np.diff(listed.starts))
        is_left_out[self._slots[self._slots >= 0]] = False
        if len(slots := np.flatnonzero(is_left_out)):
            groups = map(listed.groups_of(slots).get, slots.tolist())
            for (puzzle, word), group in zip(listed.named(slots), groups, strict=True):
                yield puzzle, Finding("unkeyed", word, *_where(group))

    def _confirmed(self, found: Matches) -> Array:
        """A mask of the entries that a straight occurrence bears out. The others may yet be right."""
        solved, key, word = self._solved, self._key, self._places
        rows, columns = solved.batch.rows.take(key.puzzle), solved.batch.columns.take(key.puzzle)
        on_grid = (word >= 0) & (key.row >= 0) & (key.row < rows) & (key.column >= 0) & (key.column < columns)
        sought = solved.layout.pack(key.puzzle, word, key.row, key.column, np.maximum(key.direction, 0))
        at = np.minimum(np.searchsorted(solved.hits, sought), len(found) - 1)
        # Without a direction, the first occurrence from that cell will do.
        right: Array = on_grid & ((solved.hits.take(at) ^ sought) >> 3 * (key.direction == UNSAID) == 0)
        for said, actual in ((key.end_row, found.end_row), (key.end_column, found.end_column)):
            right &= (said == UNSAID) | (said == actual.take(at))
        return right

    def _whole_key(self, puzzle: int) -> list[KeyEntry]:
        keys = self._solved.batch.keys
        key = keys[puzzle] if keys else None
        for name in sorted(key.unread) if isinstance(key, Key) else ():
            self._notes.setdefault(f"the field {excerpt(name)} of the key is not known, so it is not checked", puzzle)
        return key or []


def _where(group: Group | None) -> tuple[int, tuple[Match, ...]]:
    return (group.total, group.places) if group else (0, ())


def _places_in_lists(lexicon: Lexicon, key: KeyColumns) -> Array:
    """Each entry's word as a place in its puzzle's list, or a negative number."""
    list_starts = 0 if lexicon.shared else lexicon.starts.take(key.puzzle)
    list_of_entry = np.repeat(np.arange(len(lexicon.starts) - 1), np.diff(lexicon.starts))
    if key.words.data == lexicon.typed.data and np.array_equal(key.puzzle, list_of_entry):
        # The usual key: one entry for each word, in the order of the list.
        places: Array = lexicon.first.astype(np.int64) - list_starts
        return places
    numbers = lexicon.word_of if lexicon.shared else {word: at for at, word in enumerate(lexicon.folded_list)}
    folded = fold_words(key.words, lexicon.rules).tolist()
    said = np.array([numbers.get(word, _UNLISTED) for word in folded], np.int64)
    if lexicon.shared or not len(lexicon):
        return said
    listed = list_of_entry * len(lexicon) + np.array([numbers[word] for word in lexicon.folded_list])
    order = np.argsort(listed)
    sought = key.puzzle * len(lexicon) + said
    entry = order.take(np.searchsorted(listed[order], sought), mode="clip")
    places = np.where((said >= 0) & (listed[entry] == sought), lexicon.first[entry], SKIPPED) - list_starts
    return places


def occurrence_of(entry: KeyEntry, walker: Walker, rules: Rules) -> Match | None:
    """An occurrence of the word that agrees with all that the entry says."""
    cells = [(entry.row, entry.column), *(entry.path or ())]
    if not all(0 <= row < walker.rows and 0 <= column < walker.columns for row, column in cells):
        return None
    start, *said = (row * walker.columns + column for row, column in cells)
    for path, direction in _occurrences(entry, fold_word(entry.word, rules), start, tuple(said), walker, rules):
        end_row, end_column = divmod(path[-1], walker.columns)
        ends_there = entry.end_row in (None, end_row) and entry.end_column in (None, end_column)
        if ends_there and path[0] == start and said in ([], list(path)):
            found = tuple([divmod(cell, walker.columns) for cell in path])
            return Match(entry.word, *found[0], *found[-1], direction if len(path) > 1 else None, found)
    return None


def _mending_shift(key: list[tuple[KeyEntry, Group | None]], walker: Walker, rules: Rules) -> str | None:
    """What to say if one shift, or reading each row as the column, would make the whole key right."""
    if any(is_unreadable(entry) for entry, _ in key):
        return None
    for is_swapped in (False, True):
        entries = [_moved(entry, 0, 0, is_swapped) for entry, _ in key]
        pairs = ((said, at) for said, (_, group) in zip(entries, key, strict=True) if group for at in group.places)
        shifts = [(at.row - said.row, at.column - said.column) for said, at in islice(pairs, _MOST_SHIFTS)]
        for down, right in dict.fromkeys([(0, 0), (-1, -1), *shifts]):
            if all(occurrence_of(_moved(entry, down, right), walker, rules) for entry in entries):
                changes = ["its rows and columns swapped"] * is_swapped
                changes += [f"each place shifted by ({down:+}, {right:+})"] * bool(down or right)
                why = "; it seems to count from 1, and a key counts from 0" if down == right == -1 else ""
                return f"the whole key would be right with {' and '.join(changes)}{why}"
    return None


def _moved(entry: KeyEntry, down: int, right: int, is_swapped: bool = False) -> KeyEntry:
    def move(row: Any, column: Any) -> tuple[Any, Any]:
        row, column = (column, row) if is_swapped else (row, column)
        return None if row is None else row + down, None if column is None else column + right

    start, end = move(entry.row, entry.column), move(entry.end_row, entry.end_column)
    return KeyEntry(entry.word, *start, entry.direction, *end, entry.path and tuple(move(*cell) for cell in entry.path))


def _occurrences(
    entry: KeyEntry, word: str, start: int, said: tuple[int, ...], walker: Walker, rules: Rules
) -> Iterator[tuple[tuple[int, ...], str | None]]:
    if entry.direction is None and rules.bends and said:
        yield from [(said, None)] if walker.spells(word, said) else []
    elif entry.direction is None and rules.bends:
        yield from ((path, None) for path in walker.bending(word, start))
    else:
        for code, name in enumerate(DIRECTIONS):
            if entry.direction in (None, name) and (path := walker.line(word, start, code)):
                yield path, name
