"""The grid that packed lines would be."""

from __future__ import annotations

from fastsearch.puzzle.alphabet import letters_of
from fastsearch.puzzle.cells import Row, row_of, uneven_row
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.lines import WIDE_GAP, Kind, Line
from fastsearch.readers.text.propose.separated import LABELS, read_table
from fastsearch.readers.text.propose.table import Table, checked_rows
from fastsearch.support.errors import excerpt, plural


def packed_table(lines: list[Line], reading: Reading) -> Table:
    if gapped := next((line for line in lines if not line.cells), None):
        cure = "if its spaces are holes, give --layout grids"
        raise reading.error(f"this row has gaps, unlike the other rows of its grid; {cure}", gapped.number)
    return Table([checked_rows([line.cells for line in lines], lines, reading)])


def row_among_words(line: Line, side: int) -> Row:
    """The first or the last part of a line."""
    if line.kind not in (Kind.TEXT, Kind.PACKED):
        return ""
    part = line.text.split(maxsplit=1)[0] if side == 0 else line.text.rsplit(maxsplit=1)[-1]
    return letters_of(part) if part[-1] not in ":.)" else ""


def flanked_table(lines: list[Line], reading: Reading, side: int, is_numbered: bool) -> Table:
    rows = [row_among_words(line, side) for line in lines]
    table = Table([checked_rows(rows, lines, reading)])
    if is_numbered:
        table.doubts.append((lines[0].number, LABELS))
    else:
        cut = str.removeprefix if side == 0 else str.removesuffix
        rests = (cut(line.text, "".join(row)).strip() for line, row in zip(lines, rows, strict=True))
        table.beside.append("\t".join(WIDE_GAP.sub("\t", rest) for rest in rests))
    return table


def folded_table(lines: list[Line], reading: Reading, shape: tuple[int, int]) -> Table:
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
    return Table(grids)


def named_table(lines: list[Line], reading: Reading) -> Table:
    """Lines that are known to be a grid and nothing else. Spaces in packed rows are holes."""
    rows = [row_of(line.fields) or _cells_apart(line) for line in lines]
    if any(line.fields for line in lines) and all(rows) and not uneven_row(rows) and reading.layout != "grids":
        return Table([checked_rows(rows, lines, reading)])
    is_packed = 2 * sum(line.kind is Kind.SEPARATED for line in lines) < len(lines)
    if is_packed and all(line.raw for line in lines) and not any(line.fields for line in lines):
        return Table([checked_rows(_with_holes(lines), lines, reading)])
    table = read_table(lines, reading)
    if table.beside and reading.layout == "grids":
        raise reading.error(f"{excerpt(table.beside[0].strip())} is not a cell of the grid", lines[0].number)
    return table


def _cells_apart(line: Line) -> Row:
    return line.cells if line.kind is Kind.SEPARATED or len(line.cells) == 1 else ""


def _with_holes(lines: list[Line]) -> list[Row]:
    indent = min(len(line.raw) - len(line.raw.lstrip(" ")) for line in lines)
    rows = [[cell.strip() for cell in letters_of(line.raw[indent:].rstrip())] for line in lines]
    width = max(map(len, rows)) if any("" in row for row in rows) else 0
    return [row_of(row + [""] * (width - len(row))) for row in rows]
