"""A batch laid out for the prefilter: one byte for each cell, and each run of like grids as one tall grid.

A direction is then a fixed step through memory. Margins of zeros around each run spare every test for an end.
"""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import numpy as np

from fastsearch.engines.grids import Shapes
from fastsearch.engines.scanning import scratch
from fastsearch.engines.trie import PACKED_SYMBOLS
from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, wide
from fastsearch.packed.batch import Batch
from fastsearch.packed.lexicon import Lexicon
from fastsearch.puzzle.geometry import WRAPS, distinct_directions
from fastsearch.puzzle.rules import Rules
from fastsearch.support.arrays import I32, I64, U8, Array, OutU8, offsets_of

# The prefilter looks this many steps on from a word's first cell. A grid that wraps repeats as many rows or columns.
REACH = 4
_PLAIN_LETTERS = bytes(code & 31 if chr(code).isalpha() else 0 for code in range(128))


class Runs(NamedTuple):
    # Where each run's first margin starts, and the last one's second ends.
    edges: I64
    starts: I64
    stops: I64
    columns: I32
    # A bit for each direction that is worth scanning.
    directions: I64


class Tape(NamedTuple):
    """Each cell is the *tag* of its first letter. Sizes include the repeated rows and columns."""

    tags: U8
    grids: Shapes
    runs: Runs


def tags_of(symbols: Array) -> U8:
    """Five bits for each symbol. A small alphabet's symbols are their own tags."""
    return np.where(symbols, (symbols - 1) % PACKED_SYMBOLS + 1, 0).astype(np.uint8)


def lay_out(batch: Batch, lexicon: Lexicon, rules: Rules, fewest_cells: int) -> Tape:
    wraps_rows, wraps_columns = WRAPS[rules.wrap]
    rows = batch.rows + REACH * np.sign(batch.rows) if wraps_rows else batch.rows
    columns = batch.columns + REACH * np.sign(batch.columns) if wraps_columns else batch.columns
    firsts = batch.runs[:-1]
    margins = REACH * np.where(rows[firsts] > 1, columns[firsts] + np.int64(1), 1) + 64
    lengths = np.append(0, rows * columns.astype(np.int64))
    lengths[firsts] += margins
    lengths[batch.runs[1:]] += margins
    starts = offsets_of(lengths)[1:]
    lasts = batch.runs[1:] - 1
    directions = _directions(batch.rows[firsts], batch.columns[firsts], rules, fewest_cells)
    edges = np.append(starts[firsts] - margins, starts[-1])
    runs = Runs(edges, starts[firsts], starts[lasts] + rows[lasts] * columns[lasts], columns[firsts], directions)
    tape = Tape(scratch("tags", starts[-1], np.uint8), Shapes(starts, rows, columns), runs)

    cells = lexicon.spell_cells(batch)
    codes, tag_of = batch.cells, tags_of(cells.symbols[cells.offsets[:-1]])
    if codes.dtype != np.uint8:
        codes, tag_of = tag_of[codes], np.arange(PACKED_SYMBOLS + 1, dtype=np.uint8)
    if rules.wrap == "none":
        copy_runs(codes, tag_of, tag_of.tobytes() == _PLAIN_LETTERS, runs, tape.tags)
    else:
        copy_wrapped(codes, tag_of, Shapes.of(batch), tape.grids, runs, tape.tags)
    return tape


def _directions(rows: I32, columns: I32, rules: Rules, fewest_cells: int) -> I64:
    """For grids of these sizes, the allowed directions that differ, and whose lines can hold a word."""
    wraps_rows, wraps_columns = WRAPS[rules.wrap]
    is_high, is_wide = (rows >= fewest_cells) | wraps_rows, (columns >= fewest_cells) | wraps_columns
    long_enough = 0b00000011 * is_wide | 0b00001100 * is_high | 0b11110000 * (is_wide & is_high)
    directions: I64 = distinct_by_size(rules)[np.minimum(rows, 3), np.minimum(columns, 3)] & long_enough
    return directions


@cache
def distinct_by_size(rules: Rules) -> I64:
    """Directions coincide only along a side of one or two cells, so three rows and three columns stand for more."""
    table = np.zeros((4, 4), np.int64)
    for rows in (1, 2, 3):
        for columns in (1, 2, 3):
            distinct = distinct_directions(rules.direction_codes, rows, columns, rules.wrap)
            table[rows, columns] = sum(1 << direction for direction in distinct)
    return table


@helper
def _plain_tag(code: int) -> int:
    """A letter's low five bits, in either case. Unlike a table, this is done on whole vectors."""
    return code & 31 if np.uint8((code | 32) - 97) < 26 else 0


@helper
def _clear_margins(runs: Runs, tags: OutU8) -> None:
    for run in range(len(runs.starts)):
        tags[runs.edges[run] : runs.starts[run]] = tags[runs.stops[run] : runs.edges[run + 1]] = 0


@kernel
def copy_runs(codes: U8, tag_of: U8, is_plain: bool, runs: Runs, tags: OutU8) -> None:
    _clear_margins(runs, tags)
    done = 0
    for run in range(len(runs.starts)):
        source, target = codes[done:], tags[runs.starts[run] : runs.stops[run]]
        done += len(target)
        if is_plain:
            for index in range(len(target)):
                target[index] = _plain_tag(source[index])
        else:
            for index in range(len(target)):
                target[index] = tag_of[source[index]]


@kernel
def copy_wrapped(codes: U8, tag_of: U8, grids: Shapes, padded: Shapes, runs: Runs, tags: OutU8) -> None:
    _clear_margins(runs, tags)
    for grid in range(len(grids.rows)):
        height, width, padded_width = wide(grids.rows[grid]), wide(grids.columns[grid]), wide(padded.columns[grid])
        source, target = grids.starts[grid], padded.starts[grid]
        for _ in range(height):
            for column in range(width):
                tags[at(target + column)] = tag_of[codes[at(source + column)]]
            for column in range(width, padded_width):
                tags[at(target + column)] = tags[at(target + column - width)]
            source, target = source + width, target + padded_width
        for index in range(target, target + (padded.rows[grid] - height) * padded_width):
            tags[at(index)] = tags[at(index - height * padded_width)]
