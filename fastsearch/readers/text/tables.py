"""Finds the grids in a run of separated rows, and the words beside them."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import accumulate, pairwise, zip_longest
from string import ascii_uppercase

from fastsearch.puzzle.cells import LONGEST_SEPARATED_CELL, Row, check_size, control_character, row_of, uneven_row
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.lines import WIDE_GAP, Kind, Line, letter_count, split_fields
from fastsearch.support.errors import InputError, excerpt

_PART = re.compile(r"\S+")


@dataclass
class Table:
    grids: list[tuple[Row, ...]]
    # The text beside the grids, a line for each row.
    beside: list[str] = field(default_factory=list)


def checked_rows(rows: list[Row], lines: list[Line], reading: Reading) -> tuple[Row, ...]:
    if uneven := uneven_row(rows):
        raise reading.error(f"this row {uneven[1]}", lines[uneven[0]].number)
    try:
        check_size(len(rows), len(rows[0]))
    except InputError as error:
        raise reading.error(error.cause, lines[0].number) from None
    for row, line in zip(rows, lines, strict=True):
        if fault := control_character(row):
            raise reading.error(f"this row {fault}", line.number)
    return tuple(rows)


def read_table(lines: list[Line], reading: Reading) -> Table:
    """Raises InputError for rows that make no grid."""
    for line in lines:
        if line.kind is Kind.UNREADABLE:
            raise reading.error(line.text, line.number)
        if line.fields and line.text.count('"') % 2 and line.fields[-1].startswith('"') and line.fields[-1] != '"':
            raise reading.error("a quoted cell holds a line break; take the break out of it", line.number)
    if all(line.cells for line in lines) and not _is_staggered(lines):
        return Table([checked_rows([line.cells for line in lines], lines, reading)])
    split = [line.fields or split_fields(line.raw) for line in lines]
    if 2 * sum(map(bool, split)) > len(lines):
        rows = [fields or line.text.split() for fields, line in zip(split, lines, strict=True)]
        return _delimited(*_without_labels(rows, lines, reading), reading)
    return _spaced(lines, reading)


def _is_staggered(lines: list[Line]) -> bool:
    """Whether spaced rows differ in indent or length in a way that might draw a shape."""
    if not any(" " in line.text for line in lines):
        return False
    indents = {len(line.raw) - len(line.raw.lstrip()) for line in lines}
    return len(indents) > 1 or len({len(line.cells) for line in lines}) > 1


def _without_labels(rows: list[list[str]], lines: list[Line], reading: Reading) -> tuple[list[list[str]], list[Line]]:
    """Drop the numbers of rows and columns, unless the grid is itself made of digits."""
    if len(rows) < 3 or all(cell.isdigit() for cell in rows[-1] if cell):
        return rows, lines
    firsts = [next((index for index, cell in enumerate(row) if cell), 0) for row in rows]
    labels = [row[index].rstrip(".:)") for row, index in zip(rows, firsts, strict=True)]
    top = [cell for cell in rows[0] if cell]
    has_top = is_counting(top)
    has_side = is_counting(labels[1:] if has_top or not labels[0].isdigit() else labels)
    is_lettered = ascii_uppercase.startswith("".join(labels[1:]).upper()) and len(list(filter(None, rows[1]))) > len(
        top
    )
    has_side = has_side or (has_top and is_lettered)
    has_top = has_top or (has_side and ascii_uppercase.startswith("".join(top).upper()))
    if has_side and not has_top and not labels[0].isdigit():
        return rows, lines
    if has_top or has_side:
        reading.note(lines[0].number, "the numbers of the rows or columns are not read as cells")
    if has_side:
        rows = [[*row[:index], "", *row[index + 1 :]] for row, index in zip(rows, firsts, strict=True)]
    return rows[has_top:], lines[has_top:]


def is_counting(parts: list[str]) -> bool:
    if len(parts) < 2 or not all(part.isdecimal() and len(part) < 7 for part in parts):
        return False
    numbers = list(map(int, parts))
    return numbers[0] <= 1 and all(after in (before + 1, (before + 1) % 10) for before, after in pairwise(numbers))


def _delimited(rows: list[list[str]], lines: list[Line], reading: Reading) -> Table:
    if len(rows) * max(map(len, rows)) > 20 * sum(map(len, rows)):
        checked_rows(list(map(tuple, rows)), lines, reading)
    columns = list(zip_longest(*rows, fillvalue=""))
    kinds = "".join(map(_column_kind, columns))
    if re.fullmatch(r" *L( L){2,} *", kinds):
        reading.note(lines[0].number, "the empty columns between the letters are not read as cells")
        return _delimited([row[kinds.index("L") :: 2] for row in rows], lines, reading)
    # A column of short cells such as QU belongs to a grid that it lies in; numbers beside one are a list's.
    kinds = re.sub(r"(?<=[LD])S+(?=[LD])", lambda found: "L" * len(found.group()), kinds)
    if "L" in kinds:
        kinds = re.sub(r"(?<![LD])D(?![LD])|D(?=[WS])", "W", kinds)
    spans = [found.span() for found in re.finditer("[LD]+", kinds)]
    if not spans:
        raise reading.error("these rows are neither a grid nor a word list", lines[0].number)
    if len(spans) > 1:
        if reading.layout == "grids" or any(stop - start < 3 for start, stop in spans):
            spans = [(spans[0][0], spans[-1][1])]
            if reading.layout == "auto":
                reading.note(lines[0].number, "the letters on both sides of an empty column are read as one grid")
        else:
            reading.note(lines[0].number, "an empty column separates grids side by side; --layout grids reads one grid")
    inside = {index for start, stop in spans for index in range(start, stop)}
    beside = ["\t".join(column) for index, column in enumerate(columns) if index not in inside and any(column)]
    return Table([_grid_in(rows, start, stop, lines, reading) for start, stop in spans], beside)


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
    _refuse_words(cells, lines, reading)
    grid = checked_rows(list(map(row_of, cells)), lines, reading)
    filled = [tuple(filter(None, row)) for row in cells]
    # A spreadsheet pads a short row, so one row that ends early or late may be a slip rather than a shape.
    if len(rows) > 2 and reading.layout != "sheet" and (uneven := uneven_row(list(filled))):
        others = {len(row) for index, row in enumerate(filled) if index != uneven[0]}
        if len(others) == 1 and all(all(row[: len(kept)]) for row, kept in zip(cells, filled, strict=True)):
            cure = "if the empty cells are holes, give --layout sheet"
            raise reading.error(f"this row {uneven[1]}; {cure}", lines[uneven[0]].number)
    return grid


def _refuse_words(rows: list[list[str]], lines: list[Line], reading: Reading) -> None:
    for row, line in zip(rows, lines, strict=True):
        for cell in row:
            if len(cell) > LONGEST_SEPARATED_CELL and letter_count(cell) > LONGEST_SEPARATED_CELL:
                raise reading.error(f"{excerpt(cell)} is too long for a cell of the grid around it", line.number)


def _spaced(lines: list[Line], reading: Reading) -> Table:
    parts = [line.text.split() for line in lines]
    rows, kept = _without_labels(parts, lines, reading)
    if rows == parts and all(line.raw for line in lines) and (shaped := _shape_of(lines, rows)):
        reading.note(lines[0].number, "the gaps in this grid are read as holes")
        return Table([checked_rows(shaped, lines, reading)])
    rows = [list(filter(None, row)) for row in rows]
    rows, beside = _part_from_words(rows, kept)
    _refuse_words(rows, kept, reading)
    return Table([checked_rows(list(map(row_of, rows)), kept, reading)], beside)


def _part_from_words(rows: list[list[str]], lines: list[Line]) -> tuple[list[list[str]], list[str]]:
    """Words stand to the right of a row, after a wide gap or as parts too long for cells."""
    cells, beside = [], []
    for row, line in zip(rows, lines, strict=True):
        parts = list(_PART.finditer(line.text))[-len(row) :]
        gaps = [after.start() - before.end() for before, after in pairwise(parts)]
        end = len(row)
        for index in range(2, len(row)):
            is_apart = gaps[index - 1] > max(gaps[: min(index - 1, 3)]) + 1 and max(map(len, row[index:])) > 1
            if is_apart or (letter_count(row[index]) > LONGEST_SEPARATED_CELL and not _letters_follow(row, index)):
                end = index
                break
        cells.append(row[:end])
        beside.append(WIDE_GAP.sub("\t", line.text[parts[end].start() :]) if end < len(row) else "")
    if any(beside):
        # With only one space before it, a short word looks like a cell until the other rows are seen.
        width = min(map(len, cells))
        for index, row in enumerate(cells):
            if len(row) > width and all(letter_count(part) > 1 for part in row[width:]):
                cells[index], beside[index] = row[:width], " ".join([*row[width:], beside[index]])
    return cells, [text for text in beside if text]


def _shape_of(lines: list[Line], rows: list[list[str]]) -> list[Row] | None:
    """The rows with holes, if the letters stand in columns and the gaps are too many to be slips."""
    if any(letter_count(cell) > 1 for row in rows for cell in row):
        return None
    places = [
        [found.start() - extra for found, extra in zip(_PART.finditer(line.raw), _extras(row), strict=False)]
        for line, row in zip(lines, rows, strict=True)
    ]
    left, right = min(row[0] for row in places), max(row[-1] for row in places)
    pitch = min((after - before for row in places for before, after in pairwise(row)), default=2)
    if any((place - left) % pitch for row in places for place in row):
        return None
    width = (right - left) // pitch + 1
    holed = [row for row in places if len(row) < width]
    gapped = sum(row[-1] - left >= len(row) * pitch for row in holed)
    if len({len(row) for row in places}) == 1:
        is_shape = len({tuple(row) for row in places}) > 2
    else:
        is_padded = len(holed) > 1 and len({len(line.raw.rstrip("\r")) for line in lines}) == 1
        is_shape = gapped > 1 or is_padded or all(row[-1] == right for row in places)
    if not is_shape or len(rows) * width > 50 * sum(map(len, rows)):
        return None
    by_place = [dict(zip(*row, strict=True)) for row in zip(places, rows, strict=True)]
    return [row_of([cells.get(place, "") for place in range(left, right + 1, pitch)]) for cells in by_place]


def _extras(row: list[str]) -> list[int]:
    """For each cell, the combining marks before it, which take no room."""
    return [0, *accumulate(len(cell) - 1 for cell in row)]


def _letters_follow(row: list[str], index: int) -> bool:
    return len(row) > index + 2 and all(letter_count(part) == 1 for part in row[index + 1 : index + 3])
