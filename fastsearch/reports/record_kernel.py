"""JSON records straight from the integer columns."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from fastsearch.kernels.bits import at
from fastsearch.kernels.compiler import kernel
from fastsearch.kernels.writing import phrases, put_byte, put_id, put_number, put_path, put_phrase, put_text
from fastsearch.packed.solved import Matches, SolvedBatch
from fastsearch.puzzle.geometry import DIRECTIONS
from fastsearch.reports.base import ReportOptions
from fastsearch.reports.buffers import (
    CHUNK,
    Escaper,
    drained,
    longest,
    match_room,
    padded,
    paths_of,
)
from fastsearch.support.arrays import I8, I32, I64, U8, OutI32, OutI64, OutU8
from fastsearch.support.json_text import quoted
from fastsearch.support.texts import Texts

# The bytes C2 and E2 begin the control characters and line separators beyond ASCII.
_ESCAPER = Escaper(lambda text: quoted(text)[1:-1], bytes(range(1, 32)) + b'"\\\x7f\xc2\xe2')
_QUOTE, _COMMA, _BRACKET, _BRACE, _LF = b'",]}\n'
_TABLE = phrases(
    *(',"direction":null', *(f',"direction":"{name}"' for name in DIRECTIONS)),
    *('{"id":"', ',\n{"id":"', '","rows":', ',"columns":', ',"count":', ',"score":', ',"matches":['),
    *('{"word":"', ',{"word":"', '","row":', ',"column":', ',"end_row":', ',"end_column":', ',"path":'),
    *('],"missing":null', '],"missing":['),
)
_ID, _ROWS, _COLUMNS, _COUNT, _SCORE, _MATCHES = 9, *range(11, 16)
_WORD, _ROW, _COLUMN, _END_ROW, _END_COLUMN, _PATH, _UNLISTED, _LISTED = 16, *range(18, 25)


def record_chunks(solved: SolvedBatch, options: ReportOptions, in_array: bool) -> Iterator[memoryview]:
    """Each chunk is overwritten by the next."""
    batch, lexicon = solved.batch, solved.lexicon
    ids, words, endings = _ESCAPER.ids(batch.ids), _ESCAPER.words(lexicon), _endings(solved, options)
    lists_missing = options.lists_missing(solved)
    wanted = lexicon.wanted if lists_missing else lexicon.wanted[:0]
    failed = np.zeros(len(solved), np.uint8)
    failed[list(solved.errors)] = 1
    list_bytes = 4 * longest(words[1][lexicon.starts]) if lists_missing else longest(words[1])
    buffer = np.empty(CHUNK + longest(ids[1]) + longest(endings[1]) + list_bytes + 2 * match_room(solved), np.uint8)
    scores = solved.scores if solved.rules.boggle else solved.scores[:0]
    puzzles = *ids, batch.rows, batch.columns, solved.counts, scores, failed, *endings
    lists = *words, lexicon.own_starts, lists_missing, wanted, np.full(len(wanted), -1, np.int32)
    # The puzzle in hand, the occurrences of it that are written (-1 before its start), and those of the slice.
    state = np.array([0, -1, 0], np.int64)
    for start, stop in ([] if options.count else list(solved.slices())) or [(0, 0)]:
        found = solved.matches(start, stop) if stop else Matches._blank(0)
        columns = found.word, found.row, found.column, found.end_row, found.end_column, found.direction
        style = _TABLE, options.base, in_array, not options.count
        state[2] = 0
        yield from drained(
            partial(_write, *puzzles, *lists, *columns, *paths_of(solved, start, stop), *style, state), buffer
        )


def _endings(solved: SolvedBatch, options: ReportOptions) -> tuple[U8, I64]:
    """For each puzzle, the rare fields that close its record; none at all if no puzzle has any."""
    endings = [""] * len(solved) if solved.errors else []
    if options.leftover:
        endings = [f',"leftover":{quoted(letters)}' for letters in solved.leftovers()]
    for puzzle, error in solved.errors.items():
        endings[puzzle] = f'","error":{quoted(error)}'
    return padded(Texts.of(endings))


@kernel
def _write(
    id_data: U8,
    id_offsets: I64,
    id_numbers: I64,
    rows: I32,
    columns: I32,
    counts: I64,
    scores: I64,
    failed: U8,
    ending_data: U8,
    ending_offsets: I64,
    word_data: U8,
    word_offsets: I64,
    list_starts: I64,
    lists_missing: bool,
    wanted: U8,
    found_in: OutI32,
    word: I32,
    row: I32,
    column: I32,
    end_row: I32,
    end_column: I32,
    direction: I8,
    path_cells: I32,
    path_offsets: I64,
    table: U8,
    base: int,
    in_array: bool,
    lists_matches: bool,
    state: OutI64,
    out: OutU8,
) -> int:
    puzzle, written, index, end = state[0], state[1], state[2], 0
    while puzzle < len(rows) and end < CHUNK:
        here = at(puzzle)
        if written < 0:
            end = put_id(out, put_phrase(out, end, table, _ID + in_array), id_data, id_offsets, id_numbers, puzzle)
            if not failed[here]:
                end = put_number(out, put_phrase(out, end, table, _ROWS), rows[here] + 0)
                end = put_number(out, put_phrase(out, end, table, _COLUMNS), columns[here] + 0)
                end = put_number(out, put_phrase(out, end, table, _COUNT), counts[here])
                if len(scores):
                    end = put_number(out, put_phrase(out, end, table, _SCORE), scores[here])
                if lists_matches:
                    end = put_phrase(out, end, table, _MATCHES)
            written = 0
        if lists_matches and not failed[here]:
            first = list_starts[here] if len(list_starts) else 0
            while written < counts[here] and index < len(word) and end < CHUNK:
                match = at(index)
                end = put_phrase(out, end, table, _WORD + (written > 0))
                end = put_text(out, end, word_data, word_offsets, first + word[match])
                end = put_number(out, put_phrase(out, end, table, _ROW), row[match] + base)
                end = put_number(out, put_phrase(out, end, table, _COLUMN), column[match] + base)
                end = put_number(out, put_phrase(out, end, table, _END_ROW), end_row[match] + base)
                end = put_number(out, put_phrase(out, end, table, _END_COLUMN), end_column[match] + base)
                end = put_phrase(out, end, table, direction[match] + 1)
                if len(path_offsets):
                    cells = path_cells[path_offsets[match] : path_offsets[at(index + 1)]]
                    end = put_path(out, put_phrase(out, end, table, _PATH), cells, columns[here] + 0, base)
                end = put_byte(out, end, _BRACE)
                if lists_missing:
                    found_in[at(first + word[match])] = puzzle
                written, index = written + 1, index + 1
            if written < counts[here] or end >= CHUNK:
                break
            end = put_phrase(out, end, table, _LISTED if lists_missing else _UNLISTED)
            if lists_missing:
                opening = end
                for entry in range(first, list_starts[at(puzzle + 1)] if len(list_starts) else len(wanted)):
                    if wanted[at(entry)] and found_in[at(entry)] != puzzle:
                        end = put_text(out, put_byte(out, end, _QUOTE), word_data, word_offsets, entry)
                        end = put_byte(out, put_byte(out, end, _QUOTE), _COMMA)
                end = put_byte(out, end - (end > opening), _BRACKET)
        if len(ending_offsets) > 1:
            end = put_text(out, end, ending_data, ending_offsets, puzzle)
        end = put_byte(out, put_byte(out, end, _BRACE), _LF) - in_array
        puzzle, written = puzzle + 1, -1
    state[0], state[1], state[2] = puzzle, written, index
    return end
