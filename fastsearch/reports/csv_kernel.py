"""CSV rows straight from the integer columns."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from fastsearch.kernels.bits import at
from fastsearch.kernels.compiler import kernel
from fastsearch.kernels.writing import phrases, put_byte, put_id, put_number, put_path, put_phrase, put_text
from fastsearch.packed.solved import SolvedBatch
from fastsearch.puzzle.geometry import DIRECTIONS
from fastsearch.reports.buffers import CHUNK, Escaper, drained, longest, match_room, paths_of
from fastsearch.reports.csv_rows import field
from fastsearch.support.arrays import I8, I32, I64, U8, OutI64, OutU8

# The high bytes begin the wide forms of the formula signs, and the spaces beyond ASCII.
_ESCAPER = Escaper(field, b'",;\t\r\n', bytes(range(1, 33)) + b"-=+@\xc2\xe1\xe2\xe3\xef")
_QUOTE, _COMMA, _LF = b'",\n'
_TABLE = phrases(*(f",{name}," for name in ("", *DIRECTIONS)))


def row_chunks(solved: SolvedBatch, base: int) -> Iterator[memoryview]:
    """Each chunk is overwritten by the next."""
    ids, words = _ESCAPER.ids(solved.batch.ids), _ESCAPER.words(solved.lexicon)
    buffer = np.empty(CHUNK + longest(ids[1]) + longest(words[1]) + match_room(solved), np.uint8)
    texts = *ids, *words, solved.lexicon.own_starts, solved.batch.columns, _TABLE, base
    for start, stop in solved.slices():
        found = *vars(solved.matches(start, stop)).values(), *paths_of(solved, start, stop)
        yield from drained(partial(_write, *texts, *found, np.zeros(1, np.int64)), buffer)


@kernel
def _write(
    id_data: U8,
    id_offsets: I64,
    id_numbers: I64,
    word_data: U8,
    word_offsets: I64,
    list_starts: I64,
    columns: I32,
    table: U8,
    base: int,
    puzzle: I32,
    word: I32,
    row: I32,
    column: I32,
    end_row: I32,
    end_column: I32,
    direction: I8,
    path_cells: I32,
    path_offsets: I64,
    written: OutI64,
    out: OutU8,
) -> int:
    index, end = written[0], 0
    while index < len(word) and end < CHUNK:
        match = at(index)
        entry = word[match] + (list_starts[at(puzzle[match])] if len(list_starts) else 0)
        end = put_id(out, end, id_data, id_offsets, id_numbers, puzzle[match] + 0)
        end = put_text(out, put_byte(out, end, _COMMA), word_data, word_offsets, entry)
        for place in (row[match], column[match], end_row[match], end_column[match]):
            end = put_number(out, put_byte(out, end, _COMMA), place + base)
        end = put_phrase(out, end, table, direction[match] + 1)
        if len(path_offsets):
            cells = path_cells[path_offsets[match] : path_offsets[at(index + 1)]]
            end = put_path(out, put_byte(out, end, _QUOTE), cells, columns[at(puzzle[match])] + 0, base)
            end = put_byte(out, end, _QUOTE)
        end = put_byte(out, end, _LF)
        index += 1
    written[0] = index
    return end
