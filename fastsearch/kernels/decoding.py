"""Hits to columns in one pass, for straight words in cells of one letter. `SolvedBatch` has the general twin."""

from __future__ import annotations

from fastsearch.kernels.bits import at
from fastsearch.kernels.compiler import kernel
from fastsearch.kernels.steps import down_of, right_of
from fastsearch.support.arrays import I32, I64, OutI8, OutI32


@kernel
def decode_hits(
    hits: I64,
    shifts: I64,
    column_shift: int,
    lengths: I32,
    list_starts: I64,
    puzzles: OutI32,
    words: OutI32,
    rows: OutI32,
    columns: OutI32,
    end_rows: OutI32,
    end_columns: OutI32,
    directions: OutI8,
) -> None:
    row_shift, word_shift, puzzle_shift = shifts[0] & 63, shifts[1] & 63, shifts[2] & 63
    for index in range(len(hits)):
        hit = hits[index]
        puzzle, direction = hit >> puzzle_shift, hit & 7
        word = (hit & (1 << puzzle_shift) - 1) >> word_shift
        row, column = (hit & (1 << word_shift) - 1) >> row_shift, (hit & (1 << row_shift) - 1) >> column_shift
        steps = lengths[at(word + (list_starts[at(puzzle)] if len(list_starts) else 0))] - 1
        puzzles[index], words[index], rows[index], columns[index] = puzzle, word, row, column
        end_rows[index], end_columns[index] = (
            row + down_of(direction) * steps,
            column + right_of(direction) * steps,
        )
        directions[index] = direction if steps else -1
