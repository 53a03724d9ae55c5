"""Readings that make no sense of their text. Each is an error that says what was seen, and what would settle it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from math import isqrt

from fastsearch.puzzle.cells import Grid, uneven_row
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.choose.choice import Choice
from fastsearch.readers.text.choose.puzzle import markup_error
from fastsearch.readers.text.evidence import SOME_BITS, STRONG_BITS, Evidence
from fastsearch.readers.text.lines import WIDE_GAP, Kind, Line, letter_count
from fastsearch.readers.text.propose.candidate import Candidate
from fastsearch.support.errors import InputError, excerpt
from fastsearch.support.startup import pattern

_TAGS = pattern(r"</[a-zA-Z][\w:-]*>|^<[a-zA-Z?][^<>]{2,}>$")
_CODE = pattern(r"[:\[\](){}<>&\\\"]")
_LABELS = "put Grid: above the rows and Words: above the list"
_APART = "put each puzzle under the last"
# Of a grid that stands among the words.
_SHORTEST_SIDE = 5


def why_no_grid(lines: list[Line], reading: Reading) -> InputError:
    if unreadable := next((line for line in lines if line.kind is Kind.UNREADABLE), None):
        return reading.error(unreadable.text, unreadable.number)
    starts = [0, *(index for index, line in enumerate(lines) if index and line.gap), len(lines)]
    rows = max((lines[start:stop] for start, stop in pairwise(starts)), key=len)
    if all(line.cells for line in rows) and (uneven := uneven_row([line.cells for line in rows])):
        cure = "if it is a word list, give it with --words"
        return reading.error(f"no grid was found: this row {uneven[1]}; {cure}", rows[uneven[0]].number)
    cause = "no grid was found: its rows must be letters, packed or evenly separated, with no other columns beside them"
    return reading.error(cause, lines[0].number)


def faults_of(choice: Choice, words: list[str], unread: list[Line], reading: Reading) -> Iterator[InputError]:
    candidate, top = choice.grid, choice.grid.rows[0]
    if candidate.is_named or candidate.size:
        return
    sought = [*words[:200], *reading.given]
    if _TAGS.search(top.written[-200:]):
        yield markup_error(top, reading)
    is_barren = not any(map(candidate.evidence.holds, sought))
    if is_barren and (mark := _CODE.search(first := "".join(candidate.grid[0][:100]))) and _has_letters([first]):
        cause = f"{excerpt(mark.group())} would be a cell of this grid, and no word lies in it"
        yield reading.error(f"{cause}; if it is one, give --layout grids", top.number)
    if len(candidate.grid) == 1 and (unread or (is_barren and len(words) > _SHORTEST_SIDE)):
        cause = f"no grid was found: {excerpt(top.text)} could only be a grid of one row, among other text"
        yield reading.error(f"{cause}; if it is one, {_LABELS}", top.number)
    if words and not reading.words_given and not _has_letters(words) and not _has_digits(candidate.grid):
        cause = f"the list of this grid of letters would be numbers, such as {excerpt(words[0])}"
        yield reading.error(f"{cause}; give the words with --words, or {_LABELS}", top.number)
    if is_barren and _has_letters(words) and not _has_letters(map("".join, candidate.grid)):
        cause = f"this grid would have no letters, though its list has {excerpt(words[0])}"
        yield reading.error(f"{cause}; if it is one, {_LABELS}", top.number)
    if rows := _grid_among(words, candidate, sought, bool(choice.beside), reading):
        yield reading.error(f"a second grid, from {excerpt(rows[0])}, stands among the words; {_APART}", top.number)
    if _has_a_gap_down_it(candidate, sought, reading):
        cause = "a wide gap runs down this grid, and no word crosses it"
        yield reading.error(f"{cause}; {_APART}, or give --layout grids if it is one grid", top.number)
    if side := _side_of_each_line(candidate, sought, reading):
        cause = f"the words lie in this line as in a square; --reshape {side}x{side} reads each line as one grid"
        yield reading.error(cause, top.number)


def _has_letters(words: Iterable[str]) -> bool:
    return any(letter.isalpha() for word in words for letter in word)


def _has_digits(grid: Grid) -> bool:
    return not all(cell.isalpha() for row in grid for cell in row if cell)


def _grid_among(
    words: list[str], candidate: Candidate, sought: Sequence[str], is_beside: bool, reading: Reading
) -> list[str]:
    """Absent entries of one length that hold other words, or that stand one beside each row."""
    absent = [word for word in words[:200] if len(word) >= _SHORTEST_SIDE and not candidate.evidence.holds(word)]
    rows = max((list(run) for _, run in groupby(sorted(absent, key=len), len)), key=len, default=[])
    if len(rows) < _SHORTEST_SIDE:
        return []
    across = "\n".join(rows).lower()
    # A list has words that lie along its other words.
    others = [word for word in sought if word.lower() not in across and word.lower()[::-1] not in across]
    evidence = Evidence(tuple(rows), reading.rules)
    found = list(filter(evidence.holds, others))
    holds_words = 4 * len(found) >= len(others) and evidence.bits(found, absent=0) >= STRONG_BITS
    return (
        rows
        if holds_words or (is_beside and len(rows) == len(candidate.grid) and len(rows[0]) == candidate.width)
        else []
    )


def _has_a_gap_down_it(candidate: Candidate, sought: Sequence[str], reading: Reading) -> bool:
    """Rows in two parts, each of which could be a grid."""
    lefts = set(map(_cells_before_its_gap, candidate.rows))
    left = lefts.pop()
    side = min(left, len(candidate.grid[0]) - left, len(candidate.grid))
    if lefts or candidate.rows[0].fields or len(candidate.rows) != len(candidate.grid) or side < _SHORTEST_SIDE - 1:
        return False
    apart = Evidence(tuple((*row[:left], "", *row[left:]) for row in candidate.grid), reading.rules)
    return all(map(apart.holds, filter(candidate.evidence.holds, sought)))


def _cells_before_its_gap(line: Line) -> int:
    if line.kind is Kind.PACKED:
        return line.width
    parts = WIDE_GAP.split(line.text, 1)[0].split()
    return len(parts) if line.kind is Kind.SEPARATED else letter_count(parts[0])


def _side_of_each_line(candidate: Candidate, sought: Sequence[str], reading: Reading) -> int:
    """Lines that are each a whole square, which together pass for one wide grid."""
    row = candidate.grid[0]
    side = isqrt(len(row))
    if side < _SHORTEST_SIDE or side**2 != len(row) or len(candidate.grid) == 1:
        return 0
    square = Evidence(tuple(row[start : start + side] for start in range(0, len(row), side)), reading.rules)
    return side * (square.score(sought) > candidate.evidence.score(sought) + SOME_BITS)
