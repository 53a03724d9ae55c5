"""Follows each candidate through its grid alone: for wrapping, cells of several letters and any alphabet."""

from __future__ import annotations

from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, is_within, wide
from fastsearch.kernels.steps import down_of, moved, right_of
from fastsearch.packed.hits import HitLayout, hit_of
from fastsearch.search.engines.grids import Grids, Moves, Shapes, locate
from fastsearch.search.engines.per_cell.prefilter import candidate_fields
from fastsearch.search.engines.per_cell.tape import REACH
from fastsearch.search.engines.scanning import FULL
from fastsearch.search.engines.trie import Nodes, descend, root_for
from fastsearch.support.arrays import I64, U8, OutI64


@helper
def _unpadded(place: int, change: int, size: int, wraps: bool) -> int:
    """A row or column of the tape as one of the grid. Of the copies of a cell, all but one give -1.

    That one has the prefilter's whole reach within the padded grid.
    """
    if wraps and not is_within(place + min(0, REACH * change), size):
        return -1
    while place >= size:
        place -= size
    return place


@kernel
def follow_each(
    tags: U8, padded: Shapes, candidates: I64, grids: Grids, moves: Moves, nodes: Nodes, layout: HitLayout, out: OutI64
) -> tuple[int, int]:
    """Returns the number of hits, and the steps taken past the prefilter's reach."""
    count = steps = 0
    for candidate in candidates:
        position, direction, _ = candidate_fields(candidate)
        if tags[at(position)] == 0:
            continue
        puzzle, row, column = locate(padded, position)
        height, width = wide(grids.shapes.rows[at(puzzle)]), wide(grids.shapes.columns[at(puzzle)])
        down, right, floor = down_of(direction), right_of(direction), grids.shapes.starts[at(puzzle)]
        row = first_row = _unpadded(row, down, height, moves.wraps_rows)
        column = first_column = _unpadded(column, right, width, moves.wraps_columns)
        node, length = root_for(nodes, puzzle), 0
        while row >= 0 and column >= 0:
            node = descend(nodes, node, grids.cells, wide(grids.codes[at(floor + row * width + column)]))
            if node == 0:
                break
            length += 1
            if nodes.word_at[at(node)] >= 0 and length > 1:
                if count == len(out):
                    return FULL, steps
                word = wide(nodes.word_at[at(node)])
                out[at(count)] = hit_of(layout, puzzle, word, first_row, first_column, direction)
                count += 1
            row, column = moved(row, down, height, moves.wraps_rows), moved(column, right, width, moves.wraps_columns)
            if row == first_row and column == first_column:
                break
        steps += max(0, length - REACH)
    return count, steps
