"""The third step of recognising text: blocks fall into pieces of one shape."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby, pairwise, takewhile

from fastsearch.puzzle.alphabet import letters_of
from fastsearch.readers.text.blocks import Block
from fastsearch.readers.text.headings import Heading, heading_of, is_remark
from fastsearch.readers.text.lines import WIDE_GAP, Kind, Line, case_of, letter_case, letter_total
from fastsearch.readers.text.tables import is_counting


class Shape(Enum):
    # Rows of separated cells: surely a grid.
    TABLE = auto()
    # Packed lines of one length, and those of nearly all one length: a grid, or a word list.
    RECTANGLE = auto()
    UNEVEN = auto()
    TEXT = auto()
    REMARK = auto()


@dataclass(slots=True, eq=False)
class Piece:
    shape: Shape | Heading
    lines: list[Line]
    # What follows a heading on its line.
    rest: str = ""
    opens_block: bool = False
    # Of a rectangle: the lines of text that it was picked out from.
    crowd: int = 0

    @property
    def may_be_grid(self) -> bool:
        return self.shape in (Shape.TABLE, Shape.RECTANGLE, Shape.UNEVEN)

    @property
    def holds_text(self) -> bool:
        return isinstance(self.shape, Shape) and self.shape is not Shape.REMARK

    @property
    def is_one_line(self) -> bool:
        """Perhaps with a line of dashes under it."""
        lines = self.lines
        return len(lines) == 1 or (len(lines) == 2 and lines[0].text.isalpha() and not lines[1].text.strip("-"))

    @property
    def size(self) -> tuple[int, int]:
        return len(self.lines), self.lines[0].width

    @property
    def is_large(self) -> bool:
        return min(self.size) >= 4

    @property
    def case(self) -> str:
        return case_of(self.lines)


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
        if line.kind is not Kind.UNREADABLE and not _is_row_of_table(line) and (heading := heading_of(line.text)):
            yield from _split_run(lines[start:index], block)
            yield Piece(heading[0], [line], heading[1])
            start = index + 1
    yield from _split_run(lines[start:], block)


def _is_row_of_table(line: Line) -> bool:
    """A row with a heading beside it is still a row, but "Words: a, b, c" is not."""
    if line.kind is not Kind.SEPARATED:
        return False
    return bool(line.cells) or ": " not in line.text.split("\t")[0][:40] or len(line.text.split()[0]) <= 3


def _split_run(lines: list[Line], block: Block) -> Iterator[Piece]:
    in_table = [line.kind is Kind.SEPARATED and not _is_stray(lines, index) for index, line in enumerate(lines)]
    # The tip of a shape, or a damaged row, belongs to the rows next to it.
    for order in (range(len(lines)), range(len(lines) - 1, -1, -1)):
        for before, index in pairwise(order):
            after = 2 * index - before
            is_inside = 0 <= after < len(lines) and in_table[after]
            if in_table[before] and not in_table[index]:
                in_table[index] = _may_be_row(lines[index], lines[before], is_inside)
                in_table[index] |= after == len(lines) and _has_lost_its_spaces(lines[index], lines[before])
    for is_table, group in groupby(zip(in_table, lines, strict=True), lambda pair: pair[0]):
        run = [line for _, line in group]
        if not is_table:
            yield from _split_loose(run, block)
        elif len(run) == 1 and len(parts := run[0].text.split()) > 3 and is_counting(parts):
            yield Piece(Shape.REMARK, run)
        else:
            yield Piece(Shape.TABLE, run)


def _is_stray(lines: list[Line], index: int) -> bool:
    """Whether a separated line, alone among others, is a packed row with a gap or an entry such as "U S A"."""
    line, near = lines[index], lines[max(0, index - 1) : index] + lines[index + 1 : index + 2]
    if not near or any(other.kind is Kind.SEPARATED or len(other.cells) == 1 for other in near):
        return False
    if any(other.kind is Kind.TEXT and _may_be_row(other, line, is_inside=False) for other in near):
        return False
    if line.fields and "" in line.fields and any(other.fields for other in near):
        return False
    is_like_next = abs(letter_total(line) - near[0].width) <= 1 and case_of([line]) == case_of(near)
    return len(lines) > 2 and (index > 0 or is_like_next)


def _may_be_row(line: Line, neighbour: Line, is_inside: bool) -> bool:
    if line.kind is Kind.UNREADABLE or len(line.cells) == 1:
        return True
    if line.fields and neighbour.fields:
        # Cells in the columns where the neighbour has them, and whatever else beside.
        pairs = [(mine, theirs) for mine, theirs in zip(line.fields, neighbour.fields, strict=False) if mine]
        shared = [mine for mine, theirs in pairs if len(theirs) == 1 and not theirs.isdigit()]
        if shared and max(map(len, shared)) <= 2 and (is_inside or min(map(len, shared)) == 1):
            return True
    parts, expected = line.text.split(), len(neighbour.cells or neighbour.text.split())
    singles = sum(len(part) == 1 and part.isalpha() for part in parts)
    if singles and abs(len(parts) - expected) <= 1 and (is_inside or 2 * singles > len(parts)):
        return True
    if len(parts) == expected > 2 and max(map(len, parts)) <= 2 and "".join(parts).isalpha():
        # Cells of two letters, unless they are little words in a case of their own.
        return case_of([line]) in ("mixed", case_of([neighbour]))
    is_as_long = abs(letter_total(line) - letter_total(neighbour)) <= 2
    return is_inside and is_as_long and case_of([line]) == case_of([neighbour])


def _has_lost_its_spaces(line: Line, above: Line) -> bool:
    is_alike = not line.fields and case_of([line]) == case_of([above])
    return is_alike and len("".join(line.text.split())) == letter_total(line) == len(above.cells)


def _split_loose(lines: list[Line], block: Block) -> Iterator[Piece]:
    """Lines that are not separated rows: a packed grid, text, or both without a blank line between."""
    if (shape := _packed_shape(lines)) is Shape.RECTANGLE:
        yield Piece(shape, lines)
        return
    if rows := _rows_with_words_beside(lines):
        yield Piece(Shape.RECTANGLE, lines[:rows])
        yield from _text_pieces(lines[rows:])
        return
    start, stop = _longest_rectangle(lines)
    before, grid, after = lines[:start], lines[start:stop], lines[stop:]
    has_title = len(lines) > 2 and lines[0].kind is Kind.TEXT and _is_prose(lines[0], lines[1:])
    if len(grid) >= 2 and _stands_apart(before, grid, block) and _stands_apart(after, grid, block):
        yield from _text_pieces(before)
        yield Piece(Shape.RECTANGLE, grid, crowd=len(before) + len(after))
        yield from _text_pieces(after)
    elif has_title and _packed_shape(lines[1:]) is Shape.UNEVEN and len(grid) > 2:
        yield from _text_pieces(lines[:1])
        yield Piece(Shape.UNEVEN, lines[1:], crowd=1)
    elif shape is Shape.UNEVEN:
        yield Piece(shape, lines)
    else:
        yield from _text_pieces(lines)


def _rows_with_words_beside(lines: list[Line]) -> int:
    """How many of the lines start with a packed row, some with words after a wide gap. They get their cells."""
    if lines[0].kind is not Kind.TEXT:
        return 0
    starts = (letters_of(WIDE_GAP.split(line.text, 1)[0]) for line in lines if line.kind is not Kind.UNREADABLE)
    first = next(starts)
    rows = [first, *takewhile(lambda row: len(row) == len(first) and " " not in row, starts)]
    if min(len(rows), len(first)) < 5 or " " in first or any(line.raw[:1].strip() for line in lines[len(rows) :]):
        return 0
    for line, row in zip(lines, rows, strict=False):
        line.cells = row
    return len(rows)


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
    if line.kind is Kind.PACKED:
        # One letter in the wrong case is a slip in a row, unless it is a capital that opens a title.
        is_titled = line.text.istitle() and len(line.cells) != len(grid[0].cells)
        return is_titled or {letter_case(line.text), case_of(grid)} == {"upper", "lower"}
    is_row_length = abs(len(line.text) - len(grid[0].cells)) <= 1
    return "\t" in line.text or not is_row_length or letter_case(line.text) != case_of(grid)


def _stands_apart(others: list[Line], grid: list[Line], block: Block) -> bool:
    """Whether the lines next to a rectangle are its title or its words, rather than more rows, one of them bad."""
    width = len(grid[0].cells)
    if not others:
        return True
    if case_of(grid) == "mixed" or min(len(grid), width) < 3:
        return False
    if all(_is_prose(line, grid) for line in others):
        # A word list may hold a few words of one length in a row, and then a phrase.
        return len(grid) > 4 or letter_case(others[0].text) != case_of(grid)
    widths = [len(line.cells) for line in others]
    if len(others) == 1:
        return block.is_double_spaced and abs(widths[0] - width) > 2
    fit = sum(size <= max(width, len(grid)) for size in widths)
    near = sum(abs(size - width) <= 1 for size in widths)
    is_list = 2 * widths.count(width) < len(widths) and near < len(widths) and 5 * fit >= 4 * len(widths)
    return is_list and min(len(grid), width) >= 5 and len(others) >= 3
