"""Whether answer keys are right: confirmed in bulk from the search, and else by walking the grid."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from fastsearch.audit.key_columns import UNSAID, KeyColumns
from fastsearch.audit.walks import Walker
from fastsearch.packed.lexicon import SKIPPED, Lexicon
from fastsearch.packed.solved import Matches, SolvedBatch
from fastsearch.puzzle.alphabet import fold_word, fold_words
from fastsearch.puzzle.geometry import DIRECTIONS, Cell
from fastsearch.puzzle.model import KeyEntry
from fastsearch.puzzle.rules import Rules
from fastsearch.readers.keys import NOWHERE
from fastsearch.support.arrays import Array

_UNLISTED = -1
_MOST_SHIFTS = 16


def doubtful_puzzles(solved: SolvedBatch, found: Matches, key: KeyColumns) -> Array:
    """The puzzles with an entry that no straight occurrence confirms. It may yet be right."""
    if not len(found):
        return key.puzzle
    word = _places_in_lists(solved.lexicon, key)
    rows, columns = solved.batch.rows.take(key.puzzle), solved.batch.columns.take(key.puzzle)
    on_grid = (word >= 0) & (key.row >= 0) & (key.row < rows) & (key.column >= 0) & (key.column < columns)
    sought = solved.layout.pack(key.puzzle, word, key.row, key.column, np.maximum(key.direction, 0))
    at = np.minimum(np.searchsorted(solved.hits, sought), len(found) - 1)
    # Without a direction, the first occurrence from that cell will do.
    right = on_grid & ((solved.hits.take(at) ^ sought) >> 3 * (key.direction == UNSAID) == 0)
    for said, actual in ((key.end_row, found.end_row), (key.end_column, found.end_column)):
        right &= (said == UNSAID) | (said == actual.take(at))
    doubtful: Array = key.puzzle[~right]
    return doubtful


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


def is_right(entry: KeyEntry, walker: Walker, rules: Rules) -> bool:
    """Whether the word has an occurrence that agrees with all that the entry says."""
    cells = [(entry.row, entry.column), *(entry.path or ())]
    if not all(0 <= row < walker.rows and 0 <= column < walker.columns for row, column in cells):
        return False
    start, *said = (row * walker.columns + column for row, column in cells)
    for path in _occurrences(entry, fold_word(entry.word, rules), start, tuple(said), walker, rules):
        end_row, end_column = divmod(path[-1], walker.columns)
        ends_there = entry.end_row in (None, end_row) and entry.end_column in (None, end_column)
        if ends_there and path[0] == start and said in ([], list(path)):
            return True
    return False


def mending_shift(key: list[KeyEntry], starts: dict[str, list[Cell]], walker: Walker, rules: Rules) -> str | None:
    """What to say if one shift, or reading each row as the column, would make the whole key right."""
    if any(entry.row == NOWHERE == entry.column for entry in key):
        return None
    for is_swapped in (False, True):
        entries = [_moved(entry, 0, 0, is_swapped) for entry in key]
        places = ((entry, cell) for entry in entries for cell in starts.get(fold_word(entry.word, rules), ()))
        shifts = [(row - entry.row, column - entry.column) for entry, (row, column) in islice(places, _MOST_SHIFTS)]
        for down, right in dict.fromkeys([(0, 0), (-1, -1), *shifts]):
            if all(is_right(_moved(entry, down, right), walker, rules) for entry in entries):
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
) -> Iterator[tuple[int, ...]]:
    if entry.direction is None and rules.bends and said:
        yield from [said] if walker.spells(word, said) else []
    elif entry.direction is None and rules.bends:
        yield from walker.bending(word, start)
    else:
        for code, name in enumerate(DIRECTIONS):
            if entry.direction in (None, name) and (path := walker.line(word, start, code)):
                yield path
