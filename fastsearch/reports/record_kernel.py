"""JSON records straight from the integer columns."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from fastsearch.kernels import kernel
from fastsearch.kernels.bits import at, wide
from fastsearch.kernels.writing import (
    Ids,
    PaddedTexts,
    phrases,
    put_byte,
    put_id,
    put_number,
    put_path,
    put_phrase,
    put_text,
)
from fastsearch.packed.solved import SolvedBatch
from fastsearch.puzzle.geometry import DIRECTIONS
from fastsearch.reports.base import ReportOptions
from fastsearch.reports.buffers import (
    CHUNK,
    HIDDEN,
    SOLVED,
    Escaper,
    Lists,
    Occurrences,
    drained,
    fates_of,
    lists_of,
    longest,
    match_room,
    occurrences_of,
    padded,
    plain_seconds,
)
from fastsearch.reports.kept import Fields
from fastsearch.support.arrays import I32, I64, U8, OutI64, OutU8
from fastsearch.support.json_text import quoted
from fastsearch.support.texts import Texts

# The bytes C2 and E2 begin the control characters and line separators beyond ASCII.
ESCAPER = Escaper(lambda text: quoted(text)[1:-1], bytes(range(1, 32)) + b'"\\\x7f\xc2\xe2')
_QUOTE, _COMMA, _BRACKET, _BRACE, _LF = b'",]}\n'
_PHRASES = (
    *(',"direction":null', *(f',"direction":"{name}"' for name in DIRECTIONS)),
    *('{"id":"', ',\n{"id":"', '","rows":', ',"columns":', ',"count":', ',"score":', ',"matches":['),
    *('{"word":"', ',{"word":"', '","row":', ',"column":', ',"end_row":', ',"end_column":', ',"path":'),
    *(',"letters":"', '],"missing":null', '],"missing":['),
)
_TABLE, _phrase = phrases(*_PHRASES), _PHRASES.index
# An id and a word are each followed, in the table, by their form that has a comma before it.
_ID, _WORD = _phrase('{"id":"'), _phrase('{"word":"')
_ROWS, _COLUMNS, _COUNT = _phrase('","rows":'), _phrase(',"columns":'), _phrase(',"count":')
_SCORE, _MATCHES, _PATH = _phrase(',"score":'), _phrase(',"matches":['), _phrase(',"path":')
_ROW, _COLUMN = _phrase('","row":'), _phrase(',"column":')
_END_ROW, _END_COLUMN = _phrase(',"end_row":'), _phrase(',"end_column":')
_LETTERS, _UNLISTED, _LISTED = _phrase(',"letters":"'), _phrase('],"missing":null'), _phrase('],"missing":[')
# The items of the state: the puzzle in hand, its occurrences that are written, and those of the slice.
_PUZZLE, _WRITTEN, _INDEX = range(3)
_NOT_BEGUN = -1


class _Puzzles(NamedTuple):
    ids: Ids
    rows: I32
    columns: I32
    counts: I64
    # Empty unless there are scores.
    scores: I64
    fates: U8
    endings: PaddedTexts


class _Style(NamedTuple):
    table: U8
    base: int
    in_array: bool
    lists_matches: bool
    lists_missing: bool


def record_chunks(solved: SolvedBatch, options: ReportOptions, kept: Fields, in_array: bool) -> Iterator[memoryview]:
    """Each chunk is overwritten by the next. In an array, a comma and a new line come before each record."""
    batch, lexicon, lists_missing = solved.batch, solved.lexicon, options.lists_missing(solved)
    ids, words, endings = ESCAPER.ids(batch.ids), ESCAPER.words(lexicon), padded(_endings(solved, options, kept))
    list_bytes = 4 * longest(words.offsets[lexicon.starts]) if lists_missing else longest(words.offsets)
    room = longest(ids.texts.offsets) + longest(endings.offsets) + list_bytes + 2 * match_room(solved)
    scores = solved.scores if solved.rules.boggle else solved.scores[:0]
    write = partial(
        write_records.repeatable(plain_seconds(solved, lists_missing)),
        _Puzzles(ids, batch.rows, batch.columns, solved.counts, scores, fates_of(solved), endings),
        lists_of(solved, words, lists_missing),
        _Style(_TABLE, options.base, in_array, not options.count, lists_missing),
    )
    state = np.array([0, _NOT_BEGUN, 0], np.int64)
    for start, stop in ([] if options.count else list(solved.slices())) or [(0, 0)]:
        some, state[_INDEX] = occurrences_of(solved, start, stop, ESCAPER), 0
        yield from drained(partial(write, some, state), room + longest(some.letters.offsets))


def _endings(solved: SolvedBatch, options: ReportOptions, kept: Fields) -> Texts:
    """For each puzzle, the rare fields that close its record; none at all if no puzzle has any."""
    endings = [""] * len(solved) if solved.errors or kept else []
    if options.leftover:
        endings = [f',"leftover":{quoted(letters)}' for letters in solved.leftovers()]
    for puzzle, error in solved.errors.items():
        endings[puzzle] = f'","error":{quoted(error)}'
    if kept:
        from fastsearch.reports.values import json_objects

        endings = [f'{ending},"meta":{meta}' for ending, meta in zip(endings, json_objects(kept), strict=True)]
    return Texts.of(endings)


@kernel
def write_records(
    puzzles: _Puzzles, lists: Lists, style: _Style, occurrences: Occurrences, state: OutI64, out: OutU8
) -> int:
    ids, rows, columns, counts, scores, fates, endings = puzzles
    words, list_starts, wanted, found_in, passed_over, passed_starts = lists
    table, base, in_array, lists_matches, lists_missing = style
    found, path_cells, path_offsets, letters = occurrences
    puzzle, written, index, end = state[_PUZZLE], state[_WRITTEN], state[_INDEX], 0
    while puzzle < len(rows) and end < CHUNK:
        here = at(puzzle)
        if fates[here] == HIDDEN:
            puzzle += 1
            continue
        if written == _NOT_BEGUN:
            end = put_id(out, put_phrase(out, end, table, _ID + in_array), ids, puzzle)
            if fates[here] == SOLVED:
                end = put_number(out, put_phrase(out, end, table, _ROWS), wide(rows[here]))
                end = put_number(out, put_phrase(out, end, table, _COLUMNS), wide(columns[here]))
                end = put_number(out, put_phrase(out, end, table, _COUNT), counts[here])
                if len(scores):
                    end = put_number(out, put_phrase(out, end, table, _SCORE), scores[here])
                if lists_matches:
                    end = put_phrase(out, end, table, _MATCHES)
            written = 0
        if lists_matches and fates[here] == SOLVED:
            first = list_starts[here] if len(list_starts) else 0
            while written < counts[here] and index < len(found.word) and end < CHUNK:
                match, entry = at(index), first + found.word[at(index)]
                end = put_text(out, put_phrase(out, end, table, _WORD + (written > 0)), words, entry)
                end = put_number(out, put_phrase(out, end, table, _ROW), found.row[match] + base)
                end = put_number(out, put_phrase(out, end, table, _COLUMN), found.column[match] + base)
                end = put_number(out, put_phrase(out, end, table, _END_ROW), found.end_row[match] + base)
                end = put_number(out, put_phrase(out, end, table, _END_COLUMN), found.end_column[match] + base)
                end = put_phrase(out, end, table, found.direction[match] + 1)
                if len(path_offsets):
                    cells = path_cells[path_offsets[match] : path_offsets[at(index + 1)]]
                    end = put_path(out, put_phrase(out, end, table, _PATH), cells, wide(columns[here]), base)
                if len(letters.offsets) > 1:
                    end = put_byte(out, put_text(out, put_phrase(out, end, table, _LETTERS), letters, index), _QUOTE)
                end = put_byte(out, end, _BRACE)
                if lists_missing:
                    found_in[at(entry)] = puzzle
                written, index = written + 1, index + 1
            if written < counts[here] or end >= CHUNK:
                break
            end = put_phrase(out, end, table, _LISTED if lists_missing else _UNLISTED)
            if lists_missing:
                if len(passed_over):
                    for other in range(passed_starts[here], passed_starts[at(puzzle + 1)]):
                        found_in[at(first + passed_over[at(other)])] = puzzle
                opening = end
                for entry in range(first, list_starts[at(puzzle + 1)] if len(list_starts) else len(wanted)):
                    if wanted[at(entry)] and found_in[at(entry)] != puzzle:
                        end = put_text(out, put_byte(out, end, _QUOTE), words, entry)
                        end = put_byte(out, put_byte(out, end, _QUOTE), _COMMA)
                end = put_byte(out, end - (end > opening), _BRACKET)
        if len(endings.offsets) > 1:
            end = put_text(out, end, endings, puzzle)
        end = put_byte(out, put_byte(out, end, _BRACE), _LF) - in_array
        puzzle, written = puzzle + 1, _NOT_BEGUN
    state[_PUZZLE], state[_WRITTEN], state[_INDEX] = puzzle, written, index
    return end
