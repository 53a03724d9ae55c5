"""Lays the lines of grids end to end as one text, and turns matches in that text back into occurrences."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from fastsearch.engines.base import add_one_cell_words
from fastsearch.packed.batch import HOLE, Batch
from fastsearch.packed.hits import Collector
from fastsearch.packed.lexicon import Lexicon
from fastsearch.puzzle.geometry import STEPS, WRAPS, distinct_directions
from fastsearch.puzzle.rules import Rules
from fastsearch.support.arrays import U16, Array, offsets_of, ranges
from fastsearch.support.startup import frozen

# Given a text of symbols, yields columns of where matches start and which words they are.
Matcher: TypeAlias = Callable[[U16], Iterator[tuple[Array, Array]]]

# The lines of a grid of up to this many cells are worked out once for its shape.
SMALL_GRID = 4096
_SLOTS = 1 << 18
_GAP = -1


@frozen
class Track:
    """Pieces of one grid's lines, a gap after each. A slot holds a cell or a gap."""

    cell: Array
    direction: Array
    # The most cells that a word from this slot may use; 0 where another piece owns the start.
    reach: Array


def search_lines(batch: Batch, lexicon: Lexicon, rules: Rules, collector: Collector, match: Matcher) -> None:
    add_one_cell_words(batch, lexicon, collector)
    for first, last in pairwise(batch.runs.tolist()):
        rows, columns = int(batch.rows[first]), int(batch.columns[first])
        if rows * columns < 2:
            continue
        grids = batch.cells[batch.starts[first] : batch.starts[last]].reshape(last - first, -1)
        directions = tuple(distinct_directions(rules.direction_codes, rows, columns, rules.wrap))
        tracks = _small_grid_tracks if rows * columns <= SMALL_GRID else _tracks
        # Without wrapping, no word outgrows the grid; capping the length lets lists share cached tracks.
        longest = (
            min(lexicon.longest, rows * columns) if rules.wrap != "none" or rows * columns > SMALL_GRID else SMALL_GRID
        )
        for track in tracks(rows, columns, directions, rules.wrap, longest):
            together = max(1, _SLOTS // len(track.cell))
            for start in range(0, last - first, together):
                codes = grids[start : start + together].take(track.cell, axis=1)
                codes[:, track.cell == _GAP] = HOLE
                for slot, span, word in _match_cells(codes.reshape(-1), batch, lexicon, match):
                    collector.allowance.spend(len(word))
                    grid, slot = np.divmod(slot, len(track.cell))
                    real = (span > 1) & (span <= track.reach[slot])
                    row, column = np.divmod(track.cell[slot], columns)
                    collector.add(
                        collector.layout.pack(first + start + grid, word, row, column, track.direction[slot])[real]
                    )


def _match_cells(codes: Array, batch: Batch, lexicon: Lexicon, match: Matcher) -> Iterator[tuple[Array, ...]]:
    """The first slot, the number of slots and the word of each match that fills whole cells."""
    cells = lexicon.spell_cells(batch)
    if not lexicon.has_long_cells(batch):
        for start, word in match(cells.symbols.take(codes)):
            yield start, lexicon.lengths[word], word
        return
    lengths = cells.lengths[codes]
    edges = offsets_of(lengths)
    for start, word in match(cells.symbols[ranges(cells.offsets[codes], lengths)]):
        stop = start + lexicon.lengths[word]
        first, last = np.searchsorted(edges, start), np.searchsorted(edges, stop)
        whole = (edges[first] == start) & (edges[last] == stop)
        yield first[whole], (last - first)[whole], word[whole]


@lru_cache(64)
def _small_grid_tracks(rows: int, columns: int, directions: tuple[int, ...], wrap: str, longest: int) -> list[Track]:
    tracks = [vars(track).values() for track in _tracks(rows, columns, directions, wrap, longest)]
    return [Track(*map(np.concatenate, zip(*tracks, strict=True)))] if tracks else []


def _tracks(rows: int, columns: int, directions: tuple[int, ...], wrap: str, longest: int) -> Iterator[Track]:
    for direction in directions:
        down, right = STEPS[direction]
        first_row, first_column, length, cyclic = _lines(rows, columns, down, right, wrap)
        # Long lines are cut into pieces that overlap by a word, and a cycle overlaps its own start.
        pieces = -(-length // _SLOTS) * (length > 1)
        line = np.repeat(np.arange(len(length)), pieces)
        skipped = ranges(np.zeros_like(pieces), pieces) * _SLOTS
        owned = np.minimum(length[line] - skipped, _SLOTS)
        spare = length[line] - 1 if cyclic else length[line] - skipped - owned
        slots = owned + np.minimum(spare, longest - 1) + 1
        groups = np.flatnonzero(np.diff(offsets_of(slots)[:-1] // _SLOTS, prepend=-1))
        for low, high in pairwise([*groups.tolist(), len(line)]):
            piece = np.repeat(np.arange(low, high), slots[low:high])
            place = ranges(np.zeros(high - low, np.int64), slots[low:high])
            steps, of_line = skipped[piece] + place, line[piece]
            cell = (first_row[of_line] + down * steps) % rows * columns
            cell += (first_column[of_line] + right * steps) % columns
            cell[place == slots[piece] - 1] = _GAP
            yield Track(cell, np.full(len(cell), direction), length[of_line] * (place < owned[piece]))


def _lines(rows: int, columns: int, down: int, right: int, wrap: str) -> tuple[Array, Array, Array, bool]:
    """Each line's first row, first column and length, and whether the lines are cycles."""
    wraps_rows, wraps_columns = WRAPS[wrap]
    ends_at_rows, ends_at_columns = bool(down) and not wraps_rows, bool(right) and not wraps_columns
    if not ends_at_rows and not ends_at_columns:
        length = math.lcm(rows if down else 1, columns if right else 1)
        count = rows * columns // length
        across, zeros = np.arange(count), np.zeros(count, np.int64)
        return (zeros, across, zeros + length, True) if down else (across, zeros, zeros + length, True)
    edge_row, edge_column = (0 if down > 0 else rows - 1), (0 if right > 0 else columns - 1)
    along_edge_row = np.arange(columns if ends_at_rows else 0)
    along_edge_column = np.arange(rows if ends_at_columns else 0)
    if ends_at_rows:
        along_edge_column = along_edge_column[along_edge_column != edge_row]
    row = np.concatenate([np.full_like(along_edge_row, edge_row), along_edge_column])
    column = np.concatenate([along_edge_row, np.full_like(along_edge_column, edge_column)])
    lengths = np.full_like(row, rows * columns)
    if ends_at_rows:
        lengths = np.minimum(lengths, rows - abs(row - edge_row))
    if ends_at_columns:
        lengths = np.minimum(lengths, columns - abs(column - edge_column))
    return row, column, lengths, False
