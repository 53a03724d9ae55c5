"""Rows whose cells stand apart: which lines they are, the grids in them, and the words beside those."""

from __future__ import annotations

import re
from itertools import pairwise, zip_longest
from string import ascii_uppercase

from fastsearch.puzzle.cells import LONGEST_SEPARATED_CELL, Row, row_of, uneven_row
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.lines import (
    Kind,
    Line,
    has_digit,
    is_ornament,
    letter_count,
    letter_total,
    numbers_in,
    split_fields,
)
from fastsearch.readers.text.propose.candidate import (
    Candidate,
    ParsedRows,
    checked_rows,
    following,
    refuse_words,
    without_ends,
)
from fastsearch.readers.text.propose.spaced import spaced_table
from fastsearch.readers.text.window import Window

_OPEN_QUOTE = re.compile('".')
LABELS = "the numbers of the rows or columns are not read as cells"


def candidates_apart(window: Window, start: int) -> list[Candidate] | None:
    """None if no such rows start here."""
    if rows := _ruled_rows(window, start):
        stop = start + 2 * len(rows) - 1
        return [Candidate(start, stop + _is_rule(window.at(stop)), rows, window.reading, read_table, is_packed=False)]
    first = window.lines[start]
    has_ruler = _is_rule(window.at(start + 1)) and is_counting(first.text.split())
    top = start + 2 * has_ruler
    if not (rows := _separated_rows(window, top)):
        return None
    if len(rows) == 1 and is_ornament(first.text):
        return []
    whole = Candidate(start, top + len(rows), [first] * has_ruler + rows, window.reading, read_table, is_packed=False)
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


def read_table(lines: list[Line], reading: Reading) -> ParsedRows:
    """Raises InputError for rows that make no grid."""
    for line in lines:
        if line.text.count('"') % 2 and any(_OPEN_QUOTE.match(last) for last in line.fields[-1:]):
            raise reading.error("a quoted cell holds a line break; take the break out of it", line.number)
    if all(line.cells for line in lines) and not _is_staggered(lines):
        return ParsedRows([checked_rows([line.cells for line in lines], lines, reading)])
    split = [line.fields or split_fields(line.raw) for line in lines]
    is_delimited = 2 * sum(map(bool, split)) > len(lines)
    parts = [list((is_delimited and fields) or line.text.split()) for fields, line in zip(split, lines, strict=True)]
    rows = _without_labels(parts)
    kept = lines[-len(rows) :]
    rows = _without_last_labels(rows)
    kept = kept[: len(rows)]
    table = _delimited(rows, kept, reading) if is_delimited else spaced_table(rows, kept, rows != parts, reading)
    if rows != parts:
        table.doubts.append((lines[0].number, LABELS))
    return table


def _is_staggered(lines: list[Line]) -> bool:
    """Whether spaced rows differ in indent or length in a way that might draw a shape."""
    if not any(" " in line.text for line in lines):
        return False
    indents = {len(line.raw) - len(line.raw.lstrip()) for line in lines}
    return len(indents) > 1 or len({len(line.cells) for line in lines}) > 1


def _without_labels(rows: list[list[str]]) -> list[list[str]]:
    """Drop the numbers of rows and columns, unless the grid is itself made of digits."""
    if len(rows) < 3 or all(cell.isdigit() for cell in rows[-1] if cell):
        return rows
    firsts = [next((index for index, cell in enumerate(row) if cell), 0) for row in rows]
    labels = [row[index].rstrip(".:)|") for row, index in zip(rows, firsts, strict=True)]
    top = [cell for cell in rows[0] if cell]
    has_top = is_counting(top)
    has_side = is_counting(labels[1:] if has_top or not labels[0].isdigit() else labels)
    is_lettered = ascii_uppercase.startswith("".join(labels[1:]).upper()) and len(list(filter(None, rows[1]))) > len(
        top
    )
    has_side = has_side or (has_top and is_lettered)
    has_top = has_top or (has_side and ascii_uppercase.startswith("".join(top).upper()))
    if not (has_top or labels[0].isdigit()):
        return rows
    if has_side:
        rows = [[*row[:index], "", *row[index + 1 :]] for row, index in zip(rows, firsts, strict=True)]
    return rows[has_top:]


def _without_last_labels(rows: list[list[str]]) -> list[list[str]]:
    """Those below a grid of letters, and on its right."""
    if len(rows) < 3 or not any(cell.isalpha() for cell in rows[0]):
        return rows
    rows = rows[:-1] if is_counting(list(filter(None, rows[-1]))) else rows
    return [row[:-1] for row in rows] if is_counting([row[-1] for row in rows if row]) else rows


def is_counting(parts: list[str]) -> bool:
    if len(parts) < 2 or not all(part.isdecimal() and len(part) < 7 for part in parts):
        return False
    numbers = list(map(int, parts))
    return numbers[0] <= 1 and all(after in (before + 1, (before + 1) % 10) for before, after in pairwise(numbers))


def _delimited(rows: list[list[str]], lines: list[Line], reading: Reading) -> ParsedRows:
    if len(rows) * max(map(len, rows)) > 20 * sum(map(len, rows)):
        checked_rows(list(map(tuple, rows)), lines, reading)
    columns = list(zip_longest(*rows, fillvalue=""))
    kinds = "".join(map(_column_kind, columns))
    if re.fullmatch(r" *L( L){2,} *", kinds):
        table = _delimited([row[kinds.index("L") :: 2] for row in rows], lines, reading)
        table.doubts.append((lines[0].number, "the empty columns between the letters are not read as cells"))
        return table
    # A column of short cells such as QU belongs to a grid that it lies in; numbers beside one are a list's.
    kinds = re.sub(r"(?<=[LD])S+(?=[LD])", lambda found: "L" * len(found.group()), kinds)
    if "L" in kinds:
        kinds = re.sub(r"(?<![LD])D(?![LD])|D(?=[WS])", "W", kinds)
    spans = [found.span() for found in re.finditer("[LD]+", kinds)]
    if not spans:
        raise reading.error("these rows are neither a grid nor a word list", lines[0].number)
    doubts = []
    if len(spans) > 1:
        if reading.layout == "grids" or any(stop - start < 3 for start, stop in spans):
            spans = [(spans[0][0], spans[-1][1])]
            if reading.layout == "auto":
                doubts.append("the letters on both sides of an empty column are read as one grid")
        else:
            doubts.append("an empty column separates grids side by side; --layout grids reads one grid")
    inside = {index for start, stop in spans for index in range(start, stop)}
    beside = ["\t".join(column) for index, column in enumerate(columns) if index not in inside and any(column)]
    grids = [_grid_in(rows, start, stop, lines, reading) for start, stop in spans]
    return ParsedRows(grids, beside, [(lines[0].number, doubt) for doubt in doubts])


def _column_kind(column: tuple[str, ...]) -> str:
    """Letters, Digits, Short texts, Words, or a space for an empty column."""
    cells = [cell for cell in column if cell]
    if not cells:
        return " "
    if all(cell.rstrip(".)").isdigit() for cell in cells):
        return "D"
    sizes = list(map(letter_count, cells))
    if 2 * sizes.count(1) >= len(sizes) or (max(sizes) == 2 and len(cells) == len(column)):
        return "L"
    return "S" if max(sizes) <= LONGEST_SEPARATED_CELL else "W"


def _grid_in(rows: list[list[str]], start: int, stop: int, lines: list[Line], reading: Reading) -> tuple[Row, ...]:
    cells = [row[start:stop] for row in rows]
    refuse_words(cells, lines, reading)
    grid = checked_rows(list(map(row_of, cells)), lines, reading)
    filled = [tuple(filter(None, row)) for row in cells]
    # A spreadsheet pads a short row, so one row that ends early or late may be a slip rather than a shape.
    if len(rows) > 2 and reading.layout != "sheet" and (uneven := uneven_row(list(filled))):
        others = {len(row) for index, row in enumerate(filled) if index != uneven[0]}
        if len(others) == 1 and all(all(row[: len(kept)]) for row, kept in zip(cells, filled, strict=True)):
            cure = "if the empty cells are holes, give --layout sheet"
            raise reading.error(f"this row {uneven[1]}; {cure}", lines[uneven[0]].number)
    return grid
