"""Straight words under any rule: wrapping, cells of several letters, alphabets of any size."""

# mypy: disable-error-code="arg-type"
from __future__ import annotations

import numpy as np

from fastsearch.kernels import kernel
from fastsearch.kernels.bits import at, wide
from fastsearch.kernels.steps import FULL, descend, down_of, moved, owner, right_of
from fastsearch.packed.batch import Batch
from fastsearch.packed.hits import COLUMN_SHIFT, Collector
from fastsearch.packed.lexicon import Lexicon
from fastsearch.puzzle.geometry import WRAPS, distinct_directions
from fastsearch.puzzle.rules import Rules
from fastsearch.search.engines.scanning import scan
from fastsearch.search.engines.trie import WordTrie
from fastsearch.support.arrays import I32, I64, U16, OutI64


def search(batch: Batch, lexicon: Lexicon, trie: WordTrie, rules: Rules, collector: Collector, jobs: int) -> None:
    # Directions coincide only along a side of one or two cells, so nine shapes stand for all.
    sides = [(rows, columns) for rows in (1, 2, 3) for columns in (1, 2, 3)]
    directions = [sum(1 << d for d in distinct_directions(rules.direction_codes, *s, rules.wrap)) for s in sides]
    spelling = lexicon.spell_cells(batch)
    grids = np.asarray(batch.cells, np.uint16), batch.starts, batch.rows, batch.columns
    moves = np.array(directions, np.int64), *WRAPS[rules.wrap]
    index = (
        spelling.symbols,
        spelling.offsets,
        trie.nodes.masks,
        trie.nodes.children,
        trie.nodes.labels,
        trie.word_at,
    )
    shifts = collector.layout.shifts

    def fill(low: int, high: int, out: I64) -> int:
        return _scan(*grids, *moves, low, high, *index, shifts, out)

    scan(len(batch.cells), 4 * lexicon.longest, fill, collector.add, jobs)


@kernel
def _scan(
    cells: U16,
    starts: I64,
    rows: I32,
    columns: I32,
    directions_by_shape: I64,
    wraps_rows: bool,
    wraps_columns: bool,
    low: int,
    high: int,
    symbols: U16,
    offsets: I64,
    masks: I64,
    children: I32,
    labels: U16,
    word_at: I32,
    shifts: I64,
    out: OutI64,
) -> int:
    """The hits of the occurrences that start from `low` up to `high`."""
    count = 0
    for puzzle in range(owner(starts, low), owner(starts, high - 1) + 1):
        floor, height, width = starts[at(puzzle)], wide(rows[at(puzzle)]), wide(columns[at(puzzle)])
        for start in range(max(low, floor), min(high, starts[at(puzzle + 1)])):
            opening = descend(masks, children, labels, 0, symbols, offsets, wide(cells[at(start)]))
            if opening == 0:
                continue
            first_row = (start - floor) // width
            first_column = start - floor - first_row * width
            hit = puzzle << shifts[2] | first_row << shifts[0] | first_column << COLUMN_SHIFT
            if word_at[at(opening)] >= 0:
                if count == len(out):
                    return FULL
                out[at(count)] = hit | wide(word_at[at(opening)]) << shifts[1]
                count += 1
            directions = directions_by_shape[at(3 * min(height, 3) + min(width, 3) - 4)]
            for direction in range(8):
                row, column, node = first_row, first_column, opening if directions >> direction & 1 else 0
                while node:
                    row = moved(row, down_of(direction), height, wraps_rows)
                    column = moved(column, right_of(direction), width, wraps_columns)
                    place = floor + row * width + column
                    if row < 0 or column < 0 or place == start:
                        break
                    node = descend(masks, children, labels, node, symbols, offsets, wide(cells[at(place)]))
                    if word_at[at(node)] >= 0:
                        if count == len(out):
                            return FULL
                        out[at(count)] = hit | wide(word_at[at(node)]) << shifts[1] | direction
                        count += 1
    return count
