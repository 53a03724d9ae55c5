"""Follows each candidate through its grid alone: for wrapping, cells of several letters and any alphabet."""

from __future__ import annotations

from fastsearch.engines.grids import Grids, Moves, Shapes, locate
from fastsearch.engines.per_cell.prefilter import Scan, candidate_fields, goes_on, prefilter
from fastsearch.engines.per_cell.tape import REACH, Tape
from fastsearch.engines.trie import Nodes, descend, root_for
from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, is_within, wide
from fastsearch.kernels.steps import down_of, moved, right_of
from fastsearch.packed.hits import HitLayout, hit_of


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


@helper
def start_of(candidate: int, tape: Tape, shapes: Shapes, moves: Moves) -> tuple[int, int, int, int]:
    """Its puzzle, row, column and direction. The row or the column is -1 if it is no start."""
    position, direction, _ = candidate_fields(candidate)
    if tape.tags[at(position)] == 0:
        return 0, -1, -1, direction
    puzzle, row, column = locate(tape.grids, position)
    row = _unpadded(row, down_of(direction), wide(shapes.rows[at(puzzle)]), moves.wraps_rows)
    column = _unpadded(column, right_of(direction), wide(shapes.columns[at(puzzle)]), moves.wraps_columns)
    return puzzle, row, column, direction


@helper
def _follow(
    candidate: int, scan: Scan, grids: Grids, moves: Moves, nodes: Nodes, layout: HitLayout, count: int
) -> tuple[int, int]:
    """Returns how many hits there now are, and the cells that the candidate spelled."""
    puzzle, row, column, direction = start_of(candidate, scan.tape, grids.shapes, moves)
    height, width = wide(grids.shapes.rows[at(puzzle)]), wide(grids.shapes.columns[at(puzzle)])
    down, right, floor = down_of(direction), right_of(direction), grids.shapes.starts[at(puzzle)]
    first_row, first_column = row, column
    node, length = root_for(nodes, puzzle), 0
    while row >= 0 and column >= 0:
        node = descend(nodes, node, grids.cells, wide(grids.codes[at(floor + row * width + column)]))
        if node == 0:
            break
        length, word = length + 1, wide(nodes.word_at[at(node)])
        if word >= 0 and length > 1:
            scan.hits[at(count)] = hit_of(layout, puzzle, word, first_row, first_column, direction)
            count += 1
        row, column = moved(row, down, height, moves.wraps_rows), moved(column, right, width, moves.wraps_columns)
        if row == first_row and column == first_column:
            break
    return count, length


@kernel
def scan_any(
    scan: Scan, low: int, high: int, grids: Grids, moves: Moves, nodes: Nodes, layout: HitLayout
) -> tuple[int, int, int]:
    """Returns how far it came, the number of hits, and the steps past the prefilter's reach that ended no word."""
    count = steps = 0
    while low < high and goes_on(count, steps - count):
        start, low = low, min(high, low + scan.stretch)
        for candidate in scan.work.candidates[: prefilter(scan.tape, scan.tables, start, low, scan.work)]:
            count, length = _follow(candidate, scan, grids, moves, nodes, layout, count)
            steps += max(0, length - REACH)
    return low, count, steps - count
