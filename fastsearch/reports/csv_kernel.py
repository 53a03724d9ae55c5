"""CSV rows straight from the integer columns."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from fastsearch.kernels import kernel
from fastsearch.kernels.bits import at, wide
from fastsearch.kernels.writing import (
    Ids,
    PaddedTexts,
    phrases,
    put_byte,
    put_id,
    put_number,
    put_path,
    put_phrase,
    put_text,
)
from fastsearch.packed.solved import SolvedBatch
from fastsearch.puzzle.geometry import DIRECTIONS
from fastsearch.reports.buffers import (
    CHUNK,
    Escaper,
    Occurrences,
    drained,
    longest,
    match_room,
    occurrences_of,
    padded,
    plain_seconds,
)
from fastsearch.support.arrays import I32, I64, U8, OutI64, OutU8
from fastsearch.support.output import Display
from fastsearch.support.startup import pattern
from fastsearch.support.terminal import printable
from fastsearch.support.texts import Texts, encodable

_FORMULA = pattern(r"[\t\r\n]|\s*[-=+@－＝＋＠]")
# Where a semicolon or a tab separates the columns, one inside a bare field would start a cell of its own.
_NEEDS_QUOTES = pattern('[",;\t\r\n]')


def field(text: str) -> str:
    """Text that no spreadsheet runs as a formula."""
    text = encodable(text).replace("\0", "\\x00")
    if _FORMULA.match(text):
        text = f"'{text}"
    return '"{}"'.format(text.replace('"', '""')) if _NEEDS_QUOTES.search(text) else text


# The high bytes begin the wide forms of the formula signs, and the spaces beyond ASCII.
_ESCAPER = Escaper(field, b'",;\t\r\n', bytes(range(1, 33)) + b"-=+@\xc2\xe1\xe2\xe3\xef")
_FOR_A_TERMINAL = Escaper(lambda text: printable(field(text)), bytes(range(256)))
_QUOTE, _COMMA, _LF = b'",\n'
_TABLE = phrases(*(f",{name}," for name in ("", *DIRECTIONS)))


def escaper_for(display: Display) -> Escaper:
    return _FOR_A_TERMINAL if display.is_terminal else _ESCAPER


def row_chunks(solved: SolvedBatch, base: int, escaper: Escaper, endings: list[str]) -> Iterator[memoryview]:
    """`endings` close the rows of each puzzle, if there are any. Each chunk is overwritten by the next."""
    write, ids, words = (
        write_rows.repeatable(plain_seconds(solved)),
        escaper.ids(solved.batch.ids),
        escaper.words(solved.lexicon),
    )
    labels = _Labels(
        ids, words, padded(Texts.of(endings)), solved.lexicon.own_starts, solved.batch.columns, _TABLE, base
    )
    room = match_room(solved) + sum(longest(texts.offsets) for texts in (ids.texts, words, labels.endings))
    for start, stop in solved.slices():
        some = occurrences_of(solved, start, stop, escaper)
        yield from drained(partial(write, labels, some, np.zeros(1, np.int64)), room + longest(some.letters.offsets))


class _Labels(NamedTuple):
    ids: Ids
    words: PaddedTexts
    endings: PaddedTexts
    list_starts: I64
    widths: I32
    directions: U8
    base: int


@kernel
def write_rows(labels: _Labels, occurrences: Occurrences, written: OutI64, out: OutU8) -> int:
    found, path_cells, path_offsets, letters = occurrences
    index, end = written[0], 0
    while index < len(found.word) and end < CHUNK:
        match, puzzle = at(index), wide(found.puzzle[at(index)])
        entry = found.word[match] + (labels.list_starts[at(puzzle)] if len(labels.list_starts) else 0)
        end = put_text(out, put_byte(out, put_id(out, end, labels.ids, puzzle), _COMMA), labels.words, entry)
        for number in (found.row[match], found.column[match], found.end_row[match], found.end_column[match]):
            end = put_number(out, put_byte(out, end, _COMMA), number + labels.base)
        end = put_phrase(out, end, labels.directions, found.direction[match] + 1)
        if len(path_offsets):
            cells = path_cells[path_offsets[match] : path_offsets[at(index + 1)]]
            end = put_path(out, put_byte(out, end, _QUOTE), cells, wide(labels.widths[at(puzzle)]), labels.base)
            end = put_byte(out, end, _QUOTE)
        if len(letters.offsets) > 1:
            end = put_text(out, put_byte(out, end, _COMMA), letters, index)
        if len(labels.endings.offsets) > 1:
            end = put_text(out, end, labels.endings, puzzle)
        end = put_byte(out, end, _LF)
        index += 1
    written[0] = index
    return end
