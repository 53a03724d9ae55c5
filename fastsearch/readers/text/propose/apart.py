"""Stacks of rows whose cells stand apart."""

from __future__ import annotations

from fastsearch.readers.text.lines import Kind, Line, has_digit, letter_total, numbers_in
from fastsearch.readers.text.propose.separated import is_counting, read_table
from fastsearch.readers.text.propose.stack import (
    Stack,
    following,
    without_ends,
)
from fastsearch.readers.text.window import Window


def stacks_apart(window: Window, start: int) -> list[Stack] | None:
    """None if no such rows start here."""
    if rows := _ruled_rows(window, start):
        stop = start + 2 * len(rows) - 1
        return [Stack(start, stop + _is_rule(window.at(stop)), rows, window.reading, read_table, is_packed=False)]
    first = window.lines[start]
    has_ruler = _is_rule(window.at(start + 1)) and is_counting(first.text.split())
    top = start + 2 * has_ruler
    if not (rows := _separated_rows(window, top)):
        return None
    whole = Stack(start, top + len(rows), [first] * has_ruler + rows, window.reading, read_table, is_packed=False)
    # A line without spaces at either end is a row that has lost them, or a word.
    above, below = (
        int(len(rows) > 2 and line.width > 1 and line.kind is Kind.PACKED) for line in (whole.rows[0], rows[-1])
    )

    return [whole, without_ends(whole, above, below)] if above or below else [whole]


def _separated_rows(window: Window, start: int) -> list[Line]:
    first, second = window.at(start), window.at(start + 1)
    if not first:
        return []
    if not _is_row(first) and not (second and not second.gap and _is_row(second) and _is_tip(first, second)):
        return []
    rows = [first]
    for line in following(window, start):
        below = window.at(start + len(rows) + 1)
        if not _is_row(line):
            is_last = not below or below.gap > line.gap
            if not _is_odd_row(line, rows[-1], below is not None and not is_last and _is_row(below), is_last):
                break
        elif not line.cells and numbers_in(line) and not has_digit(rows[-1]):
            break
        rows.append(line)
    return rows


def _ruled_rows(window: Window, start: int) -> list[Line]:
    """Separated rows with a rule between each two."""
    rows = [first := window.lines[start]]
    while _is_row(first) and len(pair := window.between(start + 2 * len(rows) - 1, start + 2 * len(rows) + 1)) == 2:
        rule, row = pair
        # A rule as wide as the rows is a row of fillers.
        if not _is_rule(rule) or not (row.kind, row.width) == (first.kind, first.width) != (rule.kind, rule.width):
            break
        rows.append(row)
    return rows if len(rows) > 2 else []


def _is_rule(line: Line | None) -> bool:
    return line is not None and len(line.text) > 2 and not line.text.strip("-_ ")


def _is_row(line: Line) -> bool:
    """A row with a heading beside it is still a row, but "Words: a, b, c" and a spaced rule are not."""
    if line.kind is not Kind.SEPARATED or line.cells:
        return line.kind is Kind.SEPARATED
    return ": " not in line.text.split("\t")[0][:40] or len(line.text.split()[0]) <= 3


def _is_tip(line: Line, below: Line) -> bool:
    """Whether a line above separated rows is one of them."""
    has_lost_spaces = len(line.cells) == len(below.cells) > 0 and line.case == below.case
    return has_lost_spaces or _is_odd_row(line, below, False, False)


def _is_odd_row(line: Line, neighbour: Line, is_inside: bool, is_last: bool) -> bool:
    """The tip of a shape, cells of several letters, or a damaged row."""
    if line.kind is Kind.UNREADABLE:
        return is_inside
    if line.fields and neighbour.fields:
        pairs = zip(line.fields, neighbour.fields, strict=False)
        shared = [ours for ours, theirs in pairs if ours and len(theirs) == 1]
        if shared and max(map(len, shared)) <= 2 and (is_inside or min(map(len, shared)) == 1):
            return True
    parts, expected = line.text.split(), neighbour.width
    singles = sum(len(part) == 1 and part.isalpha() for part in parts)
    if singles and (len(parts) == 1 or abs(len(parts) - expected) <= 1) and (is_inside or 2 * singles > len(parts)):
        return is_inside or not line.gap or line.number < neighbour.number
    if len(parts) == expected > 2 and max(map(len, parts)) <= 2 and "".join(parts).isalpha():
        return line.case in ("mixed", neighbour.case)
    slack = abs(letter_total(line) - letter_total(neighbour))
    is_bare = not line.fields and "".join(parts).isalpha()
    return line.case == neighbour.case and ((is_inside and slack <= 2) or (is_last and is_bare and not slack))
