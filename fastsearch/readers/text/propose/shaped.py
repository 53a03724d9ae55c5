"""The candidates that shape alone suggests: lines as rows, or else folded, with a cell on each or all on one."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice, takewhile
from math import isqrt
from typing import TypeAlias

from fastsearch.puzzle.alphabet import letters_of
from fastsearch.puzzle.cells import row_of
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.evidence import SOME_BITS, STRONG_BITS
from fastsearch.readers.text.lines import Kind, Line
from fastsearch.readers.text.propose.candidate import (
    Candidate,
    ParsedRows,
    checked_rows,
    following,
    is_label,
    touches_above,
)
from fastsearch.readers.text.propose.packed import flanked_candidates, packed_candidates
from fastsearch.readers.text.propose.separated import candidates_apart
from fastsearch.readers.text.window import Window
from fastsearch.support.errors import plural
from fastsearch.support.startup import pattern

# How many lines on each side of a candidate are tried as its words.
_NEAR = 12
Shape: TypeAlias = tuple[int, int]

_LETTERS = pattern(r"[^\W\d_]+")
_BRACKETED = pattern(r"[\[{(]([^\[\]{}()]+)[\]})]")
_NESTED = pattern(r"[\[{(]\s*[\[{(]\W?\w\W?\t")
# A longer line has too many shapes to try, and is a square or a row.
_MOST_CELLS = 2500
_MOST_STRETCH = 3
_LONGEST_WORD, _LONGEST_COLUMN = 30, 24


def candidates_at(window: Window, start: int) -> list[Candidate]:
    """The likeliest first."""
    candidates = _as_they_stand(window, start)
    if not (others := list(refolded_candidates(window, start, candidates))):
        return candidates
    near = window.between(start - _NEAR, start) + window.between(others[0].stop, others[0].stop + _NEAR)
    for candidate in (*candidates, *others):
        candidate.witnesses = candidate.witnesses or near
    return others[:1] if others[0].is_named else candidates + others


def _as_they_stand(window: Window, start: int) -> list[Candidate]:
    line = window.lines[start]
    if (candidates := candidates_apart(window, start)) is not None:
        return candidates
    if line.kind is Kind.TEXT:
        return list(flanked_candidates(window, start))
    return [] if is_label(line) else list(packed_candidates(window, start))


def boards_at(window: Window, start: int) -> list[Candidate]:
    """Under --boggle, each line of 9, 16, 25, ... letters is a board, unless the lines make a square together."""
    first = window.lines[start]
    width, side = len(first.cells), isqrt(len(first.cells))
    if side < 3 or side**2 != width or first.is_titled or touches_above(window, start):
        return []
    lines = [first, *islice(takewhile(lambda line: len(line.cells) == width, following(window, start)), 3 * width)]
    after = window.at(start + len(lines))
    if len(lines) > 3 * width:
        # So many are left that they cannot be taken for a square.
        del lines[width + 1 :]
    elif len(lines) == width or (after and after.cells and not after.gap):
        return []
    read = partial(folded_table, shape=(side, side))
    return [Candidate(start, start + len(lines), lines, window.reading, read, is_named=True)]


def refolded_candidates(window: Window, start: int, standing: list[Candidate]) -> Iterator[Candidate]:
    """`standing` are the same lines as rows. These need the words, unless brackets or a long column give the shape."""
    line, reading = window.lines[start], window.reading
    if not standing and line.kind is Kind.PACKED and line.width < _LONGEST_WORD:
        return
    lines = standing[0].rows if standing else [line]
    for height, width in _shapes(lines):
        if not 0 < (cells := height * width) == sum(len(bare_letters(one.text)) for one in lines):
            return
        is_nested = len(lines) == 1 and _NESTED.search(line.text[:100]) is not None
        is_sure = is_nested or (height == width and len(lines) == cells > _LONGEST_COLUMN)
        is_guess = len(lines) != height and line.width in (1, cells) and not _BRACKETED.search(line.text)
        doubt = f"these letters are read as a grid of {height} x {width}; --reshape settles it" if is_guess else None
        read = partial(refolded_table, shape=(height, width), doubt=doubt)
        bits = 0 if is_sure else SOME_BITS if height == width and reading.given else STRONG_BITS
        candidate = Candidate(start, start + len(lines), lines, reading, read, is_named=is_sure, bits_needed=bits)
        candidate.width = width
        yield candidate


def _shapes(lines: list[Line]) -> list[Shape]:
    first = lines[0]
    if len(lines) == 1:
        return _shapes_of(first)
    if len(first.text) == 1:
        return list(_shapes_filled_by(len(lines)))
    return [(len(lines), len(bare_letters(first.text)))] if len(lines) > 2 and _have_marks(lines) else []


def _shapes_of(line: Line) -> list[Shape]:
    """That of a line's parts if they are equally long, or else each that its letters fill."""
    if line.cells and line.text.isalpha():
        return list(_shapes_filled_by(len(line.cells)))
    text = line.text.rpartition(": ")[2][: 10 * _MOST_CELLS]
    parts = _BRACKETED.findall(text)
    lengths = [len(bare_letters(part)) for part in (parts if len(parts) > 2 else _LETTERS.findall(text))]
    if len(set(lengths)) != 1:
        return []
    if min(len(lengths), lengths[0]) > 2:
        return [(len(lengths), lengths[0])]
    return list(_shapes_filled_by(sum(lengths))) if 1 in (len(lengths), lengths[0]) else []


def _shapes_filled_by(cells: int) -> Iterator[Shape]:
    """The squarest first."""
    sides, stretch = (range(3, cells // 3 + 1), _MOST_STRETCH) if cells <= _MOST_CELLS else ([isqrt(cells)], 1)
    shapes = sorted(((cells // side, side) for side in sides if not cells % side), key=max)
    return (shape for shape in shapes if max(shape) <= stretch * min(shape))


def _have_marks(rows: list[Line]) -> bool:
    """Whether each has the same marks or gaps in the same places, other than a single separator."""
    if rows[0].text.isalpha() or rows[0].kind is Kind.SEPARATED:
        return False
    return len({_LETTERS.sub("", row.text) for row in rows}) == 1 == len({len(row.text) for row in rows})


def bare_letters(text: str) -> str:
    """Of a line, after any label."""
    return text if text.isalpha() else "".join(_LETTERS.findall(text.rpartition(": ")[2]))


def refolded_table(lines: list[Line], reading: Reading, shape: Shape, doubt: str | None = None) -> ParsedRows:
    """The letters of the lines, and nothing else of them, in rows of that shape."""
    cells, (height, width) = letters_of("".join(bare_letters(line.text) for line in lines)), shape
    rows = [row_of(cells[start : start + width]) for start in range(0, height * width, width)]
    return ParsedRows(
        [checked_rows(rows, lines[:1] * height, reading)], [], [(lines[0].number, doubt)] if doubt else []
    )


def folded_table(lines: list[Line], reading: Reading, shape: tuple[int, int]) -> ParsedRows:
    """Each line as a grid of that many rows and columns."""
    (rows, columns), grids = shape, []
    for line in lines:
        cells = line.cells or row_of(line.fields or line.text.split())
        if len(cells) != rows * columns == len(packed := letters_of("".join(cells).replace("/", ""))):
            cells = packed
        if len(cells) != rows * columns:
            cause = f"this line has {plural(len(cells), 'cell')}, but --reshape says {rows:,} x {columns:,}"
            raise reading.error(cause, line.number)
        folded = [row_of(cells[start : start + columns]) for start in range(0, len(cells), columns)]
        grids.append(checked_rows(folded, [line] * rows, reading))
    return ParsedRows(grids)
