"""The faults of a puzzle's list and cells. Each is found on integer columns, and only then becomes an object."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from operator import itemgetter

import numpy as np

from fastsearch.audit.fields import column, texts_in
from fastsearch.audit.findings import MOST_PLACES, Finding, Found
from fastsearch.audit.misprints import near_misses
from fastsearch.audit.placed import ListedWords
from fastsearch.packed.decoding import NO_DIRECTION
from fastsearch.packed.lexicon import SKIPPED
from fastsearch.packed.solved import SolvedBatch
from fastsearch.puzzle.alphabet import fold_cell, fold_word, is_filler
from fastsearch.puzzle.model import Match
from fastsearch.support.arrays import U8, Array

_BLANK, _LETTER, _SIGN, _CORRUPT = range(4)


def misplaced(listed: ListedWords) -> Iterator[Found]:
    """The words that are missing, nested or repeated, in the order of the list."""
    is_faulty = listed.wanted & (listed.own_counts != 1)
    if not is_faulty.any():
        return iter(())
    found: list[tuple[int, Found]] = []
    own_counts, placements = listed.own_counts.take(listed.slot), listed.placements
    for puzzle, word, first, total, places in listed.groups(listed.own & (own_counts > 1)):
        found.append((listed.slot[first], (puzzle, Finding("repeated", word, total, places))))
    for puzzle, word, first, total, places in listed.groups(listed.distinct & (own_counts == 0)):
        lexicon = listed.solved.lexicon
        around = lexicon.typed[lexicon.entries_of(puzzle)[placements.word[listed.cover[first]]]]
        found.append((listed.slot[first], (puzzle, Finding("nested", word, total, places, inside=around))))
    is_faulty[listed.slot] = False
    slots = np.flatnonzero(is_faulty)
    missing = list(listed.named(slots))
    for slot, (puzzle, word), misses in zip(slots.tolist(), missing, near_misses(listed.solved, missing), strict=True):
        found.append((slot, (puzzle, Finding("missing", word, 0, (), misses))))
    return map(itemgetter(1), sorted(found, key=itemgetter(0)))


def against_directions(listed: ListedWords, masks: Array) -> Iterator[Found]:
    """The words with no placement in a direction of their puzzle's mask."""
    solved, placements = listed.solved, listed.placements
    if solved.rules.wrap != "none":
        # Round a narrow grid two directions give the same cells, and only one of them is reported.
        masks = np.where(np.minimum(solved.batch.rows, solved.batch.columns) > 2, masks, -1)
    codes = placements.direction
    allowed = (codes == NO_DIRECTION) | (masks.take(placements.puzzle) >> (codes & 7) & 1).astype(bool)
    if not allowed.all():
        has_none = (listed.counts(allowed) == 0).take(listed.slot)
        for puzzle, word, _, total, places in listed.groups(listed.distinct & has_none):
            yield puzzle, Finding("wrong-direction", word, total, places)


def listed_twice(listed: ListedWords) -> Iterator[Found]:
    lexicon = listed.solved.lexicon
    if (is_repeat := (lexicon.wanted == 0) & (lexicon.first != SKIPPED)).any():
        puzzles, entries = listed.entries(np.flatnonzero(listed.for_slots(is_repeat)))
        words, earlier = (lexicon.typed.take(some).tolist() for some in (entries, lexicon.first[entries]))
        for puzzle, word, of in zip(puzzles.tolist(), words, earlier, strict=True):
            yield puzzle, Finding("listed-twice", word, of=of)


def odd_cells(solved: SolvedBatch) -> Iterator[Found]:
    """A finding for each different digit or sign that no word or message of its puzzle has."""
    batch, rules, texts = solved.batch, solved.rules, solved.batch.cell_texts
    sorts = _sorts_of(texts).take(batch.cells)
    if sorts.max(initial=0) <= _LETTER:
        return
    counts = np.bincount(np.searchsorted(batch.starts, np.flatnonzero(sorts > _LETTER), "right") - 1)
    further = [values for name in ("bonus", "message") if (values := column(batch, name))]
    for puzzle in np.flatnonzero(counts).tolist():
        span, width = slice(*batch.starts[puzzle : puzzle + 2]), int(batch.columns[puzzle])
        is_of_letters = np.count_nonzero(sorts[span] == _LETTER) > counts[puzzle]
        cells = np.flatnonzero(sorts[span] >= (_SIGN if is_of_letters else _CORRUPT))
        if not len(cells):
            continue
        codes = batch.cells[span][cells]
        words = [*solved.words(puzzle), *(text for values in further for text in texts_in(values[puzzle]))]
        spelled = fold_word("\0".join(words), rules)
        for code in dict.fromkeys(codes.tolist()):
            if fold_cell(text := texts[code], rules) not in spelled:
                own = cells[codes == code]
                spots = (divmod(int(cell), width) for cell in own[:MOST_PLACES])
                places = tuple(Match(text, *cell, *cell, None, (cell,)) for cell in spots)
                yield puzzle, Finding("odd-cell", None, len(own), places, cell=text)


@lru_cache(4)
def _sorts_of(texts: tuple[str, ...]) -> U8:
    return np.array(list(map(_sort_of, texts)), np.uint8)


def _sort_of(cell: str) -> int:
    if "\ufffd" in cell:
        return _CORRUPT
    if is_filler(cell):
        return _BLANK
    classes = {unicodedata.category(character)[0] for character in cell}
    return _LETTER if classes & {"L", "M"} and not classes & {"N", "S"} else _SIGN
