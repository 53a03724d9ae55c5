"""Hits to columns in one pass, for straight words in cells of one letter. `SolvedBatch` has the general way."""

from __future__ import annotations

from typing import NamedTuple

from fastsearch.kernels import kernel
from fastsearch.kernels.bits import at, low_bits
from fastsearch.kernels.steps import down_of, right_of
from fastsearch.packed.hits import COLUMN_SHIFT
from fastsearch.support.arrays import I32, I64, OutI8, OutI32

NO_DIRECTION = -1


class Columns(NamedTuple):
    """`Matches`, as a kernel takes them."""

    puzzle: OutI32
    word: OutI32
    row: OutI32
    column: OutI32
    end_row: OutI32
    end_column: OutI32
    direction: OutI8


@kernel
def decode_hits(hits: I64, shifts: I64, lengths: I32, list_starts: I64, out: Columns) -> None:
    row_shift, word_shift, puzzle_shift = shifts[0] & 63, shifts[1] & 63, shifts[2] & 63
    for index in range(len(hits)):
        hit = hits[index]
        puzzle, word = hit >> puzzle_shift, low_bits(hit, puzzle_shift) >> word_shift
        row, column = low_bits(hit, word_shift) >> row_shift, low_bits(hit, row_shift) >> COLUMN_SHIFT
        direction = low_bits(hit, COLUMN_SHIFT)
        steps = lengths[at(word + (list_starts[at(puzzle)] if len(list_starts) else 0))] - 1
        out.puzzle[index], out.word[index], out.row[index], out.column[index] = puzzle, word, row, column
        out.end_row[index] = row + down_of(direction) * steps
        out.end_column[index] = column + right_of(direction) * steps
        out.direction[index] = direction if steps else NO_DIRECTION
