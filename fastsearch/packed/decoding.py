"""Hits to columns in one pass, for straight words in cells of one letter. `SolvedBatch` has the general way."""

from __future__ import annotations

from typing import NamedTuple

from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, low_bits
from fastsearch.kernels.steps import down_of, right_of
from fastsearch.packed.hits import COLUMN_SHIFT
from fastsearch.support.arrays import I32, I64, OutI8, OutI32

NO_DIRECTION = -1
_TOGETHER = 1024


class Columns(NamedTuple):
    """`Matches`, as a kernel takes them."""

    puzzle: OutI32
    word: OutI32
    row: OutI32
    column: OutI32
    end_row: OutI32
    end_column: OutI32
    direction: OutI8


@helper
def _put_field(hits: I64, low: int, high: int, out: OutI32) -> None:
    for index in range(len(hits)):
        out[index] = low_bits(hits[index] >> low, high - low)


@kernel
def decode_hits(hits: I64, shifts: I64, lengths: I32, list_starts: I64, out: Columns) -> None:
    row_shift, word_shift, puzzle_shift = shifts[0] & 63, shifts[1] & 63, shifts[2] & 63
    # Loops that write few columns run on whole vectors.
    for low in range(0, len(hits), _TOGETHER):
        some = hits[low : low + _TOGETHER]
        puzzles, words, steps = out.puzzle[low:], out.word[low:], out.end_row[low:]
        _put_field(some, puzzle_shift, 63, puzzles)
        _put_field(some, word_shift, puzzle_shift, words)
        for index in range(len(some)):
            steps[index] = lengths[at(words[index] + (list_starts[at(puzzles[index])] if len(list_starts) else 0))] - 1
        rows, columns, end_columns, directions = (
            out.row[low:],
            out.column[low:],
            out.end_column[low:],
            out.direction[low:],
        )
        _put_field(some, row_shift, word_shift, rows)
        _put_field(some, COLUMN_SHIFT, row_shift, columns)
        for index in range(len(some)):
            directions[index] = low_bits(some[index], COLUMN_SHIFT) if steps[index] else NO_DIRECTION
        for index in range(len(some)):
            end_columns[index] = columns[index] + right_of(low_bits(some[index], COLUMN_SHIFT)) * steps[index]
        for index in range(len(some)):
            steps[index] = rows[index] + down_of(low_bits(some[index], COLUMN_SHIFT)) * steps[index]
