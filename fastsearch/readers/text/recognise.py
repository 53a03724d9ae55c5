"""The last step of recognising text: a file's layout and habits, decided once from its first lines."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from fastsearch.readers.files.stream import TextStream
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.blocks import blocks_of, single_spaced
from fastsearch.readers.text.headings import Heading
from fastsearch.readers.text.lines import Kind, Line, letter_case, lines_of
from fastsearch.readers.text.pieces import Piece, Shape, pieces_of
from fastsearch.readers.text.sized import is_header, size_of, with_sizes_joined

_HEAD_BYTES = 1 << 18
_HEAD_LINES = 2000


@dataclass(frozen=True)
class Form:
    layout: str
    # How many lines in a row, each with a blank line after it, make one grid.
    fewest_spaced_rows: int = 3
    words_first: bool = False
    solution_first: bool = False
    title_lines: int = 0
    # Whether a title may look like a grid of one row.
    bare_titles: bool = False
    # How the first grid is written: packed or not, and in which case.
    is_packed: bool = True
    case: str = "upper"
    # Whether words touch it, with no blank line between.
    is_crowded: bool = False
    # Whether a size header is one number.
    is_square: bool = False


def recognise(stream: TextStream, reading: Reading) -> Form:
    head = bytes(stream.peek(_HEAD_BYTES))
    raw = head.split(b"\n", _HEAD_LINES)
    is_whole = len(head) < _HEAD_BYTES and len(raw) <= _HEAD_LINES
    numbered = ((number, 0, line) for number, line in enumerate(raw if is_whole else raw[:-1], 1))
    return form_of(list(lines_of(stream, numbered)), reading, is_whole)


def form_of(lines: list[Line], reading: Reading, is_whole: bool) -> Form:
    filled = [line for line in lines if line.kind not in (Kind.BLANK, Kind.FRAME)]
    if reading.layout == "judge" or (reading.layout == "auto" and _is_judge(filled)):
        return Form("judge")
    filled = list(with_sizes_joined(filled))
    header = _first_header(filled)
    if reading.layout == "sized" or (reading.layout == "auto" and header):
        size = size_of(header) if header else None
        return Form(
            "sized",
            is_square=size is not None and len(size) == 1,
            title_lines=filled.index(header) if header else 0,
        )
    blocks = list(blocks_of(lines, reading))
    has_close_rows = any(piece.may_be_grid and len(piece.lines) > 1 for piece in pieces_of(blocks[:2]))
    has_close_rows = has_close_rows or (reading.words_given and any(len(block.lines) > 1 for block in blocks))
    form = Form(reading.layout, 3 if has_close_rows else 2)
    pieces = list(pieces_of(single_spaced(blocks, form.fewest_spaced_rows, reading)))
    first = _first_grid(pieces, reading)
    if first is None:
        return replace(form, layout="grids" if reading.layout == "auto" else reading.layout)
    form = _with_habits(form, pieces, first, reading, is_whole)
    if reading.layout != "auto":
        return form
    if any(line.fields or re.search("[,;\t]", line.text[:2]) for line in pieces[first].lines):
        return replace(form, layout="sheet")
    has_words = form.words_first or any(_is_list(piece, reading) for piece in pieces[first + 1 : first + 3])
    return replace(form, layout="puzzle" if has_words else "grids")


def _is_judge(lines: list[Line]) -> bool:
    """A number of cases, rows and columns; then letters."""
    tokens = [token for line in lines[:4] for token in line.text.split(maxsplit=4)[:4]]
    if len(tokens) < 4 or not all(token.isdecimal() for token in tokens[:3]) or tokens[3].isdecimal():
        return False
    is_column_numbers = lines[0].text.split() in (["1", "2", "3"], ["0", "1", "2"]) and lines[1].width in (
        3,
        4,
    )
    return not (is_column_numbers and len(lines) <= 5) and not any(line.fields for line in lines[:2])


def _first_header(lines: list[Line]) -> Line | None:
    """A size header that opens the file, perhaps after a title."""
    for line, following in zip(lines[:3], [*lines[1:4], None], strict=False):
        if is_header(line, following):
            is_count = line is not lines[0] and len(size_of(line) or ()) == 1
            return None if is_count and (not following or size_of(line) != (following.width,)) else line
        if line.kind is Kind.SEPARATED or (following and line.cells and line.width == following.width):
            break
    return None


def _first_grid(pieces: list[Piece], reading: Reading) -> int | None:
    candidates = [
        index
        for index, piece in enumerate(pieces)
        if piece.may_be_grid and not (index and is_claimed(piece, pieces[index - 1]))
    ]
    for index, later in pairwise(candidates):
        is_named = index and pieces[index - 1].shape is Heading.GRID
        if is_named or any(between.shape is Heading.TITLE for between in pieces[index:later]):
            return index
        if pieces[index].is_one_line:
            if not _is_title_of(pieces, index, later, reading):
                return index
        elif _is_run_in_list(pieces[index], pieces[later]):
            continue
        elif later > index + 1 or not _is_list_for(pieces[index], pieces[later], reading):
            return index
    return candidates[-1] if candidates else None


def is_claimed(piece: Piece, before: Piece) -> bool:
    """Whether the heading before it makes a piece something other than a puzzle's grid."""
    if before.shape is Heading.WORDS and not before.rest:
        return piece.shape is not Shape.TABLE or len(piece.lines) == 1
    return before.shape is Heading.SOLUTION or (before.shape is Heading.KEY and not before.rest)


def _is_title_of(pieces: list[Piece], index: int, later: int, reading: Reading) -> bool:
    """Whether one line that could be the first grid is rather the title of the next."""
    piece, grid = pieces[index], pieces[later]
    if grid.is_one_line:
        return not reading.words_given and any(one.may_be_grid and one.is_large for one in pieces[later:])
    if not reading.words_given:
        # Otherwise it is a grid of one row, and the block is its words.
        has_more = later + 1 < len(pieces) or later > index + 1
        is_too_short = grid.is_large and piece.lines[0].width < grid.lines[0].width
        return grid.shape is Shape.TABLE or has_more or is_too_short
    above_grids = [one for one, other in pairwise(pieces) if other.may_be_grid and not other.is_one_line]
    alternates = not any(one.may_be_grid and not one.is_one_line for one in above_grids)
    ends_well = not (pieces[-1].may_be_grid and pieces[-1].is_one_line)
    is_like_title = grid.is_large and alternates and ends_well and piece.lines[0].width > 2
    return _are_unlike(piece, grid) or is_like_title


def _is_run_in_list(piece: Piece, grid: Piece) -> bool:
    """Whether a rectangle amid text is some words of one length, above a wider grid."""
    stands_alone = not grid.crowd and grid.shape is not Shape.UNEVEN and not grid.is_one_line
    return piece.crowd > 1 and stands_alone and grid.size[1] > piece.size[1]


def _is_list_for(piece: Piece, grid: Piece, reading: Reading) -> bool:
    """Whether packed lines that could be the first grid are rather the words of the next."""
    if piece.shape is Shape.TABLE or grid.is_one_line:
        return False
    if reading.words_given:
        return piece.shape is Shape.UNEVEN and _are_unlike(piece, grid)
    if grid.shape is not Shape.RECTANGLE:
        return grid.shape is Shape.TABLE
    longest, (rows, columns) = max(line.width for line in piece.lines), grid.size
    cannot_hold = columns > max(len(piece.lines), longest)
    if piece.shape is Shape.UNEVEN:
        return rows * columns > len(piece.lines) * longest and (_are_unlike(piece, grid) or cannot_hold)
    return cannot_hold and _are_unlike(piece, grid)


def _are_unlike(one: Piece, other: Piece) -> bool:
    return (one.shape is Shape.TABLE) != (other.shape is Shape.TABLE) or one.case != other.case


def _is_list(piece: Piece, reading: Reading) -> bool:
    if piece.shape is Heading.WORDS or piece.shape is Shape.TEXT:
        return True
    return piece.shape in (Shape.RECTANGLE, Shape.UNEVEN) and not reading.words_given


def _with_habits(form: Form, pieces: list[Piece], first: int, reading: Reading, is_whole: bool) -> Form:
    grid, lead = pieces[first], pieces[:first]
    solution_first = any(piece.shape is Heading.SOLUTION for piece in lead)
    texts = [
        piece
        for index, piece in enumerate(lead)
        if isinstance(piece.shape, Shape)
        and piece.shape is not Shape.REMARK
        and not (index and lead[index - 1].shape is Heading.SOLUTION)
    ]
    lines = [line for piece in texts for line in (piece.lines[:1] if piece.is_one_line else piece.lines)]
    entries = sum(line.text.count("\t") + 1 for line in lines)
    is_named = any(
        piece.shape is Heading.WORDS and (piece.rest or following is not grid)
        for piece, following in pairwise([*lead, grid])
    )
    is_list = entries > 1 or (len(lines) == 1 and _is_line_of_words(lines[0], reading))
    if is_whole:
        last = pieces[-1] if pieces[-1].shape is not Shape.REMARK or len(pieces) < 2 else pieces[-2]
        grids = [piece for piece in pieces[first:] if piece.shape is grid.shape and piece.case == grid.case]
        ends_in_grid = last.may_be_grid and last in grids and (len(grids) != 2 or len(pieces) > first + 2)
        words_first = is_named or (is_list and ends_in_grid) or (entries > 4 and len(grids) == 1)
    else:
        words_first = is_named or entries > 3 or (is_list and _recurs(texts, grid, pieces[first + 1 :], reading))
    if words_first:
        has_title = len(texts) > 1 and texts[0].is_one_line and "\t" not in texts[0].lines[0].text
        has_title = has_title and (len(texts) == 2 or not texts[1].is_one_line)
        title_lines = int(has_title or (is_named and bool(texts) and lead[0] is texts[0]))
    else:
        title_lines = len(lines)
    return replace(
        form,
        words_first=words_first,
        solution_first=solution_first,
        title_lines=title_lines,
        bare_titles=bool(title_lines) and texts[0].may_be_grid,
        is_packed=grid.shape is not Shape.TABLE,
        case=grid.case,
        is_crowded=grid.crowd > 1,
    )


def _recurs(lead: list[Piece], grid: Piece, later: list[Piece], reading: Reading) -> bool:
    """Whether text like this, and no other that could be the words, comes before the next grid too."""
    between = takewhile(lambda piece: piece.shape is not grid.shape or piece.case != grid.case, later)
    texts = [piece for piece in between if piece.holds_text or piece.shape is Heading.WORDS]
    return not reading.words_given and [piece.case for piece in texts] == [piece.case for piece in lead]


def _is_line_of_words(line: Line, reading: Reading) -> bool:
    """One line above a grid that has no other words: a title, unless it reads like a list."""
    parts = line.text.split()
    looks_listed = len(parts) > 2 and letter_case(line.text) != "mixed" and min(map(len, parts)) > 2
    return not reading.words_given and (reading.split == "spaces" or looks_listed)
