"""The second step of recognising text: lines gather into blocks, and blocks fall into pieces of one shape."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby, pairwise

from fastsearch import limits
from fastsearch.errors import InputError
from fastsearch.readers.headings import Heading, heading_of, is_remark
from fastsearch.readers.lines import Kind, Line, letter_case
from fastsearch.readers.reading import Reading
from fastsearch.readers.tables import is_counting


class Shape(Enum):
    # Rows of separated cells: surely a grid.
    TABLE = auto()
    # Packed lines of one length, and those of nearly all one length: a grid, or a word list.
    RECTANGLE = auto()
    UNEVEN = auto()
    TEXT = auto()
    REMARK = auto()


@dataclass(slots=True)
class Piece:
    shape: Shape | Heading
    lines: list[Line]
    # What follows a heading on its line.
    rest: str = ""
    opens_block: bool = False

    @property
    def may_be_grid(self) -> bool:
        return self.shape in (Shape.TABLE, Shape.RECTANGLE, Shape.UNEVEN)

    @property
    def is_one_line(self) -> bool:
        """Perhaps with a line of dashes under it."""
        lines = self.lines
        return len(lines) == 1 or (
            len(lines) == 2 and lines[0].text.isalpha() and not lines[1].text.strip("-")
        )

    @property
    def is_large(self) -> bool:
        return min(len(self.lines), self.lines[0].width) >= 4

    @property
    def case(self) -> str:
        return case_of(self.lines)


@dataclass(slots=True)
class Block:
    lines: list[Line]
    gap: int
    is_double_spaced: bool = False


class Weight:
    """Counts what is held of one puzzle, so that a file without breaks cannot fill the memory."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._first: Line | None = None

    def reset(self) -> None:
        self._first = None

    def add(self, line: Line) -> None:
        first = self._first = self._first or line
        if (
            line.offset - first.offset > limits.PUZZLE_BYTES
            or line.number - first.number > limits.PUZZLE_LINES
        ):
            raise self._too_large(first)

    def _too_large(self, first: Line) -> InputError:
        return self._reading.error(
            f"the puzzle that starts here is past the limit of {limits.PUZZLE_BYTES >> 20} MB or "
            f"{limits.PUZZLE_LINES:,} lines; a blank line must part one grid from the next",
            first.number,
        )


def case_of(lines: list[Line]) -> str:
    return letter_case("".join(line.text[:100] for line in lines[:20]))


def blocks_of(lines: Iterable[Line], reading: Reading) -> Iterator[Block]:
    """Runs of lines between blank lines. A numbered title also starts one."""
    block, weight = Block([], 0), Weight(reading)
    for line in lines:
        is_blank = line.kind is Kind.BLANK
        if block.lines and (is_blank or (line.kind is not Kind.SEPARATED and _is_title(line))):
            yield block
            block = Block([], 0)
            weight.reset()
        if is_blank:
            block.gap += 1
        elif line.kind is not Kind.FRAME:
            block.lines.append(line)
            weight.add(line)
    if block.lines:
        yield block


def _is_title(line: Line) -> bool:
    heading = heading_of(line.text)
    return heading is not None and heading[0] is Heading.TITLE


def single_spaced(blocks: Iterable[Block], fewest_rows: int, reading: Reading) -> Iterator[Block]:
    """Join the lines of a grid that has a blank line after every row."""
    run: list[Block] = []
    weight = Weight(reading)
    for block in blocks:
        # A wider gap than the last two parts one such grid from the next.
        if run and (
            len(block.lines) > 1 or (len(run) > 1 and block.gap > run[-1].gap) or _is_title(block.lines[0])
        ):
            yield from _joined(run, fewest_rows)
            run = []
            weight.reset()
        if len(block.lines) > 1:
            yield block
        else:
            run.append(block)
            weight.add(block.lines[0])
    yield from _joined(run, fewest_rows)


def _joined(run: list[Block], fewest_rows: int) -> list[Block]:
    lines = [block.lines[0] for block in run]
    rows = [line for line in lines if line.kind in (Kind.PACKED, Kind.SEPARATED)]
    alike = max(
        (len(list(same)) for _, same in groupby(rows, lambda line: (line.kind, line.width))), default=0
    )
    if alike >= fewest_rows or (fewest_rows == 2 and len(rows) > 2 and rows[1].kind is Kind.SEPARATED):
        return [Block(lines, run[0].gap, is_double_spaced=True)]
    return run


def pieces_of(blocks: Iterable[Block]) -> Iterator[Piece]:
    for block in blocks:
        pieces = list(_split_block(block))
        pieces[0].opens_block = True
        yield from pieces


def _split_block(block: Block) -> Iterator[Piece]:
    lines = block.lines
    if all(line.cells and line.kind is lines[0].kind for line in lines) and lines[0].kind is Kind.SEPARATED:
        yield Piece(Shape.TABLE, lines)
        return
    start = 0
    for index, line in enumerate(lines):
        if (
            line.kind is not Kind.UNREADABLE
            and not _is_row_of_table(line)
            and (heading := heading_of(line.text))
        ):
            yield from _split_run(lines[start:index], block)
            yield Piece(heading[0], [line], heading[1])
            start = index + 1
    yield from _split_run(lines[start:], block)


def _is_row_of_table(line: Line) -> bool:
    """A row with a heading beside it is still a row, but "Words: a, b, c" is not."""
    return line.kind is Kind.SEPARATED and (bool(line.cells) or len(line.text.split()[0]) <= 3)


def _split_run(lines: list[Line], block: Block) -> Iterator[Piece]:
    in_table = [line.kind is Kind.SEPARATED for line in lines]
    # The tip of a shape, or a damaged row, belongs to the rows next to it.
    for order in (range(len(lines)), range(len(lines) - 1, -1, -1)):
        for before, index in pairwise(order):
            after = 2 * index - before
            is_inside = 0 <= after < len(lines) and in_table[after]
            if in_table[before] and not in_table[index]:
                in_table[index] = _may_be_row(lines[index], lines[before], is_inside)
    for is_table, group in groupby(zip(in_table, lines, strict=True), lambda pair: pair[0]):
        run = [line for _, line in group]
        if not is_table:
            yield from _split_loose(run, block)
        elif len(run) == 1 and len(parts := run[0].text.split()) > 3 and is_counting(parts):
            yield Piece(Shape.REMARK, run)
        else:
            yield Piece(Shape.TABLE, run)


def _may_be_row(line: Line, neighbour: Line, is_inside: bool) -> bool:
    if line.kind is Kind.UNREADABLE or len(line.cells) == 1:
        return True
    if line.fields and neighbour.fields:
        # Cells in the columns where the neighbour has them, and whatever else beside.
        pairs = [(mine, theirs) for mine, theirs in zip(line.fields, neighbour.fields, strict=False) if mine]
        shared = [mine for mine, theirs in pairs if len(theirs) == 1 and not theirs.isdigit()]
        if shared and max(map(len, shared)) <= 2 and (is_inside or min(map(len, shared)) == 1):
            return True
    letters, expected = (sum(map(str.isalpha, one.text)) for one in (line, neighbour))
    return is_inside and abs(letters - expected) <= 2 and case_of([line]) == case_of([neighbour])


def _split_loose(lines: list[Line], block: Block) -> Iterator[Piece]:
    """Lines that are not separated rows: a packed grid, text, or both without a blank line between."""
    if (shape := _packed_shape(lines)) is Shape.RECTANGLE:
        yield Piece(shape, lines)
        return
    start, stop = _longest_rectangle(lines)
    before, grid, after = lines[:start], lines[start:stop], lines[stop:]
    if len(grid) >= 2 and _stands_apart(before, grid, block) and _stands_apart(after, grid, block):
        yield from _text_pieces(before)
        yield Piece(Shape.RECTANGLE, grid)
        yield from (
            _split_loose(after, block)
            if 1 < len(after) < 1000 and after[0].kind is Kind.TEXT
            else _text_pieces(after)
        )
    elif (
        len(lines) > 2
        and lines[0].kind is Kind.TEXT
        and _packed_shape(lines[1:]) is Shape.UNEVEN
        and _is_prose(lines[0], lines[1:])
    ):
        yield from _text_pieces(lines[:1])
        yield Piece(Shape.UNEVEN, lines[1:])
    elif shape is Shape.UNEVEN:
        yield Piece(shape, lines)
    else:
        yield from _text_pieces(lines)


def _text_pieces(lines: list[Line]) -> Iterator[Piece]:
    for remark, run in groupby(lines, lambda line: line.kind is not Kind.UNREADABLE and is_remark(line.text)):
        yield Piece(Shape.REMARK if remark else Shape.TEXT, list(run))


def _packed_shape(lines: list[Line]) -> Shape:
    widths = Counter(len(line.cells) for line in lines if line.kind is Kind.PACKED)
    usual = max(widths.values(), default=0)
    if len(lines) == 1 and is_remark(lines[0].text):
        return Shape.TEXT
    if usual == len(lines):
        return Shape.RECTANGLE
    unreadable = sum(line.kind is Kind.UNREADABLE for line in lines)
    is_close = usual + unreadable >= len(lines) - max(1, len(lines) // 5)
    return Shape.UNEVEN if is_close and (usual > 1 or unreadable or len(widths) == 2) else Shape.TEXT


def _longest_rectangle(lines: list[Line]) -> tuple[int, int]:
    best, start = (0, 0), 0
    for (width, _), run in groupby(lines, lambda line: (len(line.cells), letter_case(line.text[:100]))):
        stop = start + len(list(run))
        if width and (stop - start) * width > (best[1] - best[0]) * len(lines[best[0]].cells):
            best = start, stop
        start = stop
    return best


def _is_prose(line: Line, grid: list[Line]) -> bool:
    """Whether a line cannot be a damaged row of the grid."""
    if line.kind is Kind.UNREADABLE:
        return False
    if (
        letter_case(line.text) != case_of(grid)
        or any(map(str.isdigit, line.text[:100])) > grid[0].text.isalnum() - grid[0].text.isalpha()
    ):
        return True
    return line.kind is Kind.TEXT and abs(len(line.text) - len(grid[0].cells)) > 1 or "\t" in line.text


def _stands_apart(others: list[Line], grid: list[Line], block: Block) -> bool:
    """Whether the lines next to a rectangle are its title or its words, rather than more rows, one of them bad."""
    width = len(grid[0].cells)
    if not others:
        return True
    if case_of(grid) == "mixed" or min(len(grid), width) < 3:
        return len(others) == 1 and _is_title(others[0])
    if all(_is_prose(line, grid) for line in others):
        return len(others) == 1 or len(grid) * width >= 16 or letter_case(others[0].text) != case_of(grid)
    widths = [len(line.cells) for line in others]
    if len(others) == 1:
        return block.is_double_spaced and abs(widths[0] - width) > 2
    fit = sum(size <= max(width, len(grid)) for size in widths)
    near = sum(abs(size - width) <= 1 for size in widths)
    is_list = 2 * widths.count(width) < len(widths) and near < len(widths) and 5 * fit >= 4 * len(widths)
    return is_list and min(len(grid), width) >= 5 and len(others) >= 3
