"""The headings and tables of the text report, straight from the integer columns."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from fastsearch.kernels import helper, kernel
from fastsearch.kernels.bits import at, wide
from fastsearch.kernels.writing import Ids, PaddedTexts, phrases, put_byte, put_id, put_number, put_phrase, put_text
from fastsearch.packed.lexicon import Lexicon
from fastsearch.packed.solved import SLICE, SolvedBatch
from fastsearch.puzzle.geometry import DIRECTIONS
from fastsearch.reports.base import ReportOptions
from fastsearch.reports.buffers import (
    CHUNK,
    HIDDEN,
    SOLVED,
    Escaper,
    Lists,
    Occurrences,
    drained,
    lists_of,
    longest,
    match_room,
    occurrences_of,
    padded,
    plain_seconds,
)
from fastsearch.support.arrays import I8, I32, I64, U8, OutI64, OutU8, offsets_of
from fastsearch.support.terminal import printable, width
from fastsearch.support.texts import Texts, code_points

# The bytes C2 and E2 begin the control characters and direction marks beyond ASCII.
_ESCAPER = Escaper(printable, bytes(range(1, 32)) + b"\x7f\xc2\xe2")
# A longer table has its columns' widths set afresh for each this many rows.
_TABLE_ROWS = 10_000
_SPACE, _LF, _COMMA, _OPEN, _CLOSE, _S, _ZERO = b" \n,()s0"
_PHRASES = (
    *("-", *DIRECTIONS, "word", "letters", "points", "start", "end", "direction", "path"),
    *(" " * 16, " (", ": ", " x ", ", ", " occurrence", ", score ", "  missing: ", "\x1b[0m"),
)
_TABLE, _phrase = phrases(*_PHRASES), _PHRASES.index
_HEADS, _SPACES, _TITLE, _COLON, _BY = map(_phrase, ("word", " " * 16, " (", ": ", " x "))
_AND, _OCCURRENCE, _SCORE, _MISSING, _UNPAINTED = map(
    _phrase, (", ", " occurrence", ", score ", "  missing: ", "\x1b[0m")
)
# The items of the state: the widths of the columns, the puzzle in hand, its rows that are written, and the slice's.
_WORD, _LETTERS, _POINTS, _START, _END, _PUZZLE, _WRITTEN, _INDEX = range(8)
_NOT_BEGUN = -1
_word_widths: WeakKeyDictionary[Lexicon, I64] = WeakKeyDictionary()


class Trimmings(NamedTuple):
    """What Python has written. Each is a text for every puzzle, or none at all."""

    # Lines after the heading. For a puzzle that failed, all that follows its id.
    openings: list[str]
    endings: list[str]
    # For each occurrence, the escape sequence that colours its word.
    paints: list[str]


class _Puzzles(NamedTuple):
    ids: Ids
    titles: PaddedTexts
    rows: I32
    columns: I32
    counts: I64
    # Empty unless there are scores.
    scores: I64
    fates: U8
    openings: PaddedTexts
    endings: PaddedTexts


class _Style(NamedTuple):
    table: U8
    base: int
    lists_matches: bool
    lists_missing: bool
    word_widths: I64
    points: I8
    paints: PaddedTexts


def table_chunks(solved: SolvedBatch, options: ReportOptions, fates: U8, trimmings: Trimmings) -> Iterator[memoryview]:
    """Whole lines, each chunk overwritten by the next. A blank line comes before each puzzle, except under --count."""
    batch, lexicon, lists_missing = solved.batch, solved.lexicon, options.lists_missing(solved)
    ids, words = _ESCAPER.ids(batch.ids), _ESCAPER.words(lexicon)
    titles = _ESCAPER.texts(Texts.of([title or "" for title in batch.titles or ()]))
    openings, endings, paints = (padded(Texts.of(texts)) for texts in trimmings)
    if lexicon not in _word_widths:
        _word_widths[lexicon] = _widths(words)
    list_bytes = 2 * longest(words.offsets[lexicon.starts]) * lists_missing + 8 * longest(words.offsets)
    room = sum(longest(texts.offsets) for texts in (ids.texts, titles, openings, endings)) + list_bytes
    scores = solved.scores if solved.rules.boggle else solved.scores[:0]
    points = lexicon.boggle_points if solved.rules.boggle else np.empty(0, np.int8)
    write = partial(
        write_text.repeatable(plain_seconds(solved, lists_missing)),
        _Puzzles(ids, titles, batch.rows, batch.columns, solved.counts, scores, fates, openings, endings),
        lists_of(solved, words, lists_missing),
        _Style(_TABLE, options.base, not options.count, lists_missing, _word_widths[lexicon], points, paints),
    )
    state = np.zeros(_INDEX + 1, np.int64)
    state[_WRITTEN] = _NOT_BEGUN
    for start, stop in ([] if options.count else list(_slices(solved))) or [(0, 0)]:
        some, state[_INDEX] = occurrences_of(solved, start, stop, _ESCAPER), 0
        fill = partial(write, some, _widths(some.letters), state)
        yield from drained(fill, room + 2 * match_room(solved) + 8 * longest(some.letters.offsets))


def _slices(solved: SolvedBatch) -> Iterator[tuple[int, int]]:
    """Rows that share their widths are never parted."""
    start = 0
    while start < len(solved.hits):
        stop = min(start + SLICE, len(solved.hits))
        stop -= (stop - int(solved.edges[np.searchsorted(solved.edges, stop, "right") - 1])) % _TABLE_ROWS
        yield start, stop
        start = stop


def _widths(texts: PaddedTexts) -> I64:
    """The columns that each text takes."""
    data = texts.data[: texts.offsets[-1]].tobytes()
    if data.isascii():
        return np.diff(texts.offsets) - 1
    text = data.decode()
    # A joiner or a variation selector changes the width of its neighbours.
    if "\u200d" in text or "\ufe0f" in text:
        return np.array(list(map(width, text.split("\0")[:-1])), np.int64)
    points = code_points(text)
    table = np.bincount(points)
    table[table > 0] = [width(chr(point)) * (point > 0) for point in np.flatnonzero(table).tolist()]
    ends: I64 = offsets_of(table[points])[:-1][points == 0]
    return np.diff(ends, prepend=0)


@helper
def _digits(value: int) -> int:
    digits, limit = 1 + (value > 9), 100
    while value >= limit:
        digits, limit = digits + 1, 10 * limit
    return digits


@helper
def _put_grouped(out: OutU8, end: int, value: int) -> int:
    """With a comma between thousands."""
    if value < 1000:
        return put_number(out, end, value)
    digits = _digits(value)
    end += digits + (digits - 1) // 3
    for place in range(digits):
        if place % 3 == 0 and place:
            out[at(end - place - place // 3)] = _COMMA
        out[at(end - 1 - place - place // 3)], value = _ZERO + value % 10, value // 10
    return end


@helper
def _put_gap(out: OutU8, end: int, table: U8, spare: int) -> int:
    """The rest of a column, and two spaces."""
    done = 0
    while done < spare + 2:
        put_phrase(out, end + done, table, _SPACES)
        done += 16
    return end + spare + 2


@helper
def _put_cell(out: OutU8, end: int, row: int, column: int) -> int:
    end = put_byte(out, put_number(out, put_byte(out, end, _OPEN), row), _COMMA)
    return put_byte(out, put_number(out, put_byte(out, end, _SPACE), column), _CLOSE)


@kernel
def write_text(
    puzzles: _Puzzles, lists: Lists, style: _Style, occurrences: Occurrences, spelled: I64, state: OutI64, out: OutU8
) -> int:
    """`spelled` has the widths of the occurrences' letters, where there is a wildcard."""
    ids, titles, rows, columns, counts, scores, fates, openings, endings = puzzles
    words, list_starts, expected, found_in, passed_over, passed_starts = lists
    table, base, lists_matches, lists_missing, word_widths, points, paints = style
    found, path_cells, path_offsets, letters = occurrences
    puzzle, written, index, end = state[_PUZZLE], state[_WRITTEN], state[_INDEX], 0
    while puzzle < len(rows) and end < CHUNK:
        here = at(puzzle)
        if fates[here] == HIDDEN:
            puzzle += 1
            continue
        count, first = counts[here], list_starts[here] if len(list_starts) else 0
        if written == _NOT_BEGUN:
            end, written = put_id(out, put_byte(out, end, _LF) - (not lists_matches), ids, puzzle), 0
            if fates[here] == SOLVED:
                if len(titles.offsets) > 1 and titles.offsets[at(puzzle + 1)] > titles.offsets[here] + 1:
                    end = put_byte(out, put_text(out, put_phrase(out, end, table, _TITLE), titles, puzzle), _CLOSE)
                end = put_number(out, put_phrase(out, end, table, _COLON), wide(rows[here]))
                end = put_number(out, put_phrase(out, end, table, _BY), wide(columns[here]))
                end = put_phrase(out, _put_grouped(out, put_phrase(out, end, table, _AND), count), table, _OCCURRENCE)
                end = put_byte(out, end, _S) - (count == 1)
                if len(scores):
                    end = put_number(out, put_phrase(out, end, table, _SCORE), scores[here])
                end = put_byte(out, end, _LF)
            if len(openings.offsets) > 1:
                end = put_text(out, end, openings, puzzle)
        if lists_matches and fates[here] == SOLVED:
            while written < count and index < len(found.word) and end < CHUNK:
                if written % _TABLE_ROWS == 0:
                    word_width, letters_width, start_width, end_width = (0, 0, 0, 0) if written else (4, 7, 5, 3)
                    for ahead in range(index, index + min(_TABLE_ROWS, count - written)):
                        match = at(ahead)
                        word_width = max(word_width, word_widths[at(first + found.word[match])])
                        letters_width = max(letters_width, spelled[match] if len(spelled) else 0)
                        digits = _digits(found.row[match] + base) + _digits(found.column[match] + base)
                        end_digits = _digits(found.end_row[match] + base) + _digits(found.end_column[match] + base)
                        start_width, end_width = max(start_width, digits + 4), max(end_width, end_digits + 4)
                    state[_WORD], state[_START], state[_END] = word_width, start_width, end_width
                    state[_LETTERS], state[_POINTS] = letters_width * (len(spelled) > 0), 6 * (len(points) > 0)
                    if not written:
                        end = _put_gap(out, end, table, 0)
                        for column in range(_END + 1):
                            if state[column]:
                                after = put_phrase(out, end, table, _HEADS + column)
                                end = _put_gap(out, after, table, state[column] - (after - end))
                        end = put_phrase(out, end, table, _HEADS + _END + 1 + (len(path_offsets) > 0))
                        end = put_byte(out, end, _LF)
                match, entry = at(index), first + found.word[at(index)]
                end = _put_gap(out, end, table, 0)
                if len(paints.offsets) > 1:
                    end = put_text(out, put_text(out, end, paints, index), words, entry)
                    end = put_phrase(out, end, table, _UNPAINTED)
                else:
                    end = put_text(out, end, words, entry)
                end = _put_gap(out, end, table, state[_WORD] - word_widths[at(entry)])
                if len(spelled):
                    end = _put_gap(out, put_text(out, end, letters, index), table, state[_LETTERS] - spelled[match])
                if len(points):
                    after = put_number(out, end, wide(points[at(entry)]))
                    end = _put_gap(out, after, table, state[_POINTS] - (after - end))
                after = _put_cell(out, end, found.row[match] + base, found.column[match] + base)
                end = _put_gap(out, after, table, state[_START] - (after - end))
                after = _put_cell(out, end, found.end_row[match] + base, found.end_column[match] + base)
                end = _put_gap(out, after, table, state[_END] - (after - end))
                if len(path_offsets):
                    for cell in path_cells[path_offsets[match] : path_offsets[at(index + 1)]]:
                        end = _put_cell(out, end, cell // columns[here] + base, cell % columns[here] + base)
                        end = put_byte(out, end, _SPACE)
                    end -= 1
                else:
                    end = put_phrase(out, end, table, found.direction[match] + 1)
                end = put_byte(out, end, _LF)
                if lists_missing:
                    found_in[at(entry)] = puzzle
                written, index = written + 1, index + 1
            if written < count or end >= CHUNK:
                break
            if lists_missing:
                if len(passed_over):
                    for other in range(passed_starts[here], passed_starts[at(puzzle + 1)]):
                        found_in[at(first + passed_over[at(other)])] = puzzle
                phrase = _MISSING
                for entry in range(first, list_starts[at(puzzle + 1)] if len(list_starts) else len(expected)):
                    if expected[at(entry)] and found_in[at(entry)] != puzzle:
                        end, phrase = put_text(out, put_phrase(out, end, table, phrase), words, entry), _AND
                end = put_byte(out, end, _LF) - (phrase == _MISSING)
        if len(endings.offsets) > 1:
            end = put_text(out, end, endings, puzzle)
        puzzle, written = puzzle + 1, _NOT_BEGUN
    state[_PUZZLE], state[_WRITTEN], state[_INDEX] = puzzle, written, index
    return end
