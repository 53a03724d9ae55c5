"""Rows without separators: whole, with bad rows, or with words on one side."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial

from fastsearch.puzzle.alphabet import letters_of
from fastsearch.puzzle.cells import Row
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.lines import WIDE_GAP, Kind, Line, is_ornament, letter_case
from fastsearch.readers.text.propose.candidate import (
    Candidate,
    ParsedRows,
    checked_rows,
    following,
    is_label,
    is_like,
    touches,
    touches_above,
    without_ends,
)
from fastsearch.readers.text.propose.separated import LABELS, is_counting
from fastsearch.readers.text.window import Window

# The bad rows that a grid may have, and the lines at an end that may rather be words.
_MOST_BAD_ROWS, _MOST_TRIMMED = 8, 3


def packed_candidates(window: Window, start: int) -> Iterator[Candidate]:
    whole = _rectangle(window, start)
    if len(whole.rows) == 1 and touches_above(window, start):
        return
    after = window.at(whole.stop)
    if after and after.gap <= (whole.rows[-1].gap if len(whole.rows) > 1 else after.gap):
        yield from _uneven(window, start)
    if len(whole.rows) > 1:
        if not whole.is_crowded or min(len(whole.rows), whole.width) >= 3:
            yield from _trimmed(window, whole)
    elif whole.rows[0].kind is Kind.PACKED and not whole.is_crowded and not is_ornament(whole.rows[0].text):
        yield whole


def _rectangle(window: Window, start: int) -> Candidate:
    rows = [first := window.lines[start]]
    for line in following(window, start):
        if line.kind is not Kind.PACKED or len(line.cells) != len(first.cells) or is_label(line):
            break
        rows.append(line)
    candidate = Candidate(start, start + len(rows), rows, window.reading, packed_table)
    gap = rows[-1].gap if len(rows) > 1 else 0
    is_spaced_below = gap > 0 and start > 0 and first.gap == gap and is_like(window.lines[start - 1], first)
    candidate.is_crowded = (
        touches_above(window, start) or touches(window, candidate.stop, rows[-1], gap) or is_spaced_below
    )
    return candidate


def _uneven(window: Window, start: int) -> Iterator[Candidate]:
    """Lines of nearly all one length as a grid with bad rows, and then their rectangle among words."""
    first = window.lines[start]
    widths = Counter(len(line.cells) for line in window.between(start, start + 5) if line.kind is Kind.PACKED)
    width = max(widths, key=widths.__getitem__, default=0)
    rows, odd, far = [first], [first] * (len(first.cells) != width), 0
    for line in following(window, start):
        if line.kind is not Kind.PACKED or len(line.cells) != width:
            is_gapped = line.kind in (Kind.TEXT, Kind.SEPARATED) and abs(len(line.text) - width) > 1
            if is_gapped or not is_like(line, rows[-1]) or len(odd) == _MOST_BAD_ROWS:
                break
            odd.append(line)
        elif len(rows) == max(len(odd), 1) and not is_like(first, line):
            return
        far = far + 1 if abs(len(line.cells) - width) > width // 5 else 0
        rows.append(line)
        if far == 3:
            break
    is_crowded = far == 3 or touches(window, start + len(rows), rows[-1], rows[-1].gap if len(rows) > 1 else 0)
    while is_crowded and odd and rows[-1] is odd[-1]:
        del rows[-1], odd[-1]
    bad = [line for line in odd if line.kind is not Kind.UNREADABLE]
    wild = sum(abs(len(line.text) - width) > width // 5 for line in bad)
    fewest = 2 if len(rows) > 1 and not rows[1].gap else 4
    if not odd or len(rows) < fewest or wild > max(1, len(rows) // 5) or 2 * len(bad) > len(rows):
        return
    is_crowded = is_crowded or touches_above(window, start)
    yield Candidate(start, start + len(rows), rows, window.reading, packed_table, True, False, is_crowded)
    top = next((index for index, line in enumerate(rows) if len(line.cells) == width > 0), None)
    if top is not None and len((even := _rectangle(window, start + top)).rows) > 1:
        even.witnesses, even.is_crowded = odd, is_crowded
        yield even


def _trimmed(window: Window, whole: Candidate) -> Iterator[Candidate]:
    """A title or a word that touches a grid may be as long as a row."""
    rows, start, stop = whole.rows, whole.start, whole.stop

    is_titled = len(rows) > 4 and rows[0].is_titled and all(line.text.isupper() for line in rows[1:])
    yield without_ends(whole, 1, 0) if is_titled else whole
    after = window.at(stop)
    is_open_above = start > 0 and not rows[0].gap and window.lines[start - 1].case == rows[0].case
    is_open_below = after is not None and after.gap <= rows[-1].gap and after.case == rows[-1].case
    for count in range(1, min(_MOST_TRIMMED, len(rows) - 2) + 1):
        if is_open_above:
            yield without_ends(whole, count, 0)
        if is_open_below:
            yield without_ends(whole, 0, count)


def flanked_candidates(window: Window, start: int) -> Iterator[Candidate]:
    """Packed rows with a number or words on one side."""
    for side in (0, -1):
        row = row_among_words(window.lines[start], side)
        if len(row) < 3 or not any(map(str.isalpha, row)):
            continue
        rows = [window.lines[start]]
        for line in following(window, start):
            if len(row_among_words(line, side)) != len(row):
                break
            rows.append(line)
        is_numbered = is_counting([line.text.split()[0].rstrip(".:)|") for line in rows])
        if min(len(rows), len(row)) >= (3 if is_numbered else 5) and not _opens_with_a_title(rows, side):
            read = partial(flanked_table, side=side, is_numbered=is_numbered)
            is_crowded = touches(window, start + len(rows), rows[-1], rows[1].gap) or touches_above(window, start)
            candidate = Candidate(start, start + len(rows), rows, window.reading, read, is_crowded=is_crowded)
            candidate.width, candidate.witnesses = len(row), rows
            yield candidate


def _opens_with_a_title(lines: list[Line], side: int) -> bool:
    """One of its words may be as long as a row. It is then in another case, or has the only words beside the grid."""
    title, row = (letter_case("".join(row_among_words(line, side))) for line in lines[:2])
    is_alone = all(line.kind is Kind.PACKED for line in lines[1:])
    return all(map(str.isalpha, lines[0].text.split(" "))) and (is_alone or title != row)


def packed_table(lines: list[Line], reading: Reading) -> ParsedRows:
    if gapped := next((line for line in lines if not line.cells), None):
        cure = "if its spaces are holes, give --layout grids"
        raise reading.error(f"this row has gaps, unlike the other rows of its grid; {cure}", gapped.number)
    return ParsedRows([checked_rows([line.cells for line in lines], lines, reading)])


def row_among_words(line: Line, side: int) -> Row:
    """The first or the last part of a line."""
    if line.kind not in (Kind.TEXT, Kind.PACKED):
        return ""
    part = line.text.split(maxsplit=1)[0] if side == 0 else line.text.rsplit(maxsplit=1)[-1]
    return letters_of(part) if part[-1] not in ":.)" else ""


def flanked_table(lines: list[Line], reading: Reading, side: int, is_numbered: bool) -> ParsedRows:
    rows = [row_among_words(line, side) for line in lines]
    table = ParsedRows([checked_rows(rows, lines, reading)])
    if is_numbered:
        table.doubts.append((lines[0].number, LABELS))
    else:
        cut = str.removeprefix if side == 0 else str.removesuffix
        rests = (cut(line.text, "".join(row)).strip() for line, row in zip(lines, rows, strict=True))
        table.beside.append("\t".join(WIDE_GAP.sub("\t", rest) for rest in rests))
    return table
