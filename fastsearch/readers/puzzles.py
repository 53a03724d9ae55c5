"""The `grids`, `puzzle` and `sheet` layouts: gives each grid the title, words and key around it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise

from fastsearch.alphabet import letters_of
from fastsearch.cells import Row, row_of, uneven_row
from fastsearch.errors import InputError, excerpt
from fastsearch.model import Puzzle, checked_puzzle, failed_puzzle
from fastsearch.readers.headings import Heading, heading_of
from fastsearch.readers.keys import printed_key
from fastsearch.readers.lines import Kind, Line
from fastsearch.readers.pieces import Piece, Shape, Weight, blocks_of, pieces_of, single_spaced
from fastsearch.readers.reading import Mark, Reading
from fastsearch.readers.recognise import Form, is_claimed
from fastsearch.readers.tables import Table, checked_rows, read_table
from fastsearch.readers.words import parse_list

NO_GRID = "no grid was found"


def read_bare_grids(lines: Iterable[Line], reading: Reading, form: Form) -> Iterator[Puzzle | Mark]:
    """`--layout grids`: every block is a grid, and spaces in packed rows are holes."""
    for block in single_spaced(blocks_of(lines, reading), form.fewest_spaced_rows, reading):
        rows, first = block.lines, block.lines[0]
        yield Mark(first.offset, first.number)
        try:
            is_packed = all(line.kind in (Kind.PACKED, Kind.TEXT) and line.raw for line in rows)
            if is_packed and (uneven_row([line.cells for line in rows]) or not first.cells):
                grid = checked_rows(_with_holes(rows), rows, reading)
            else:
                table = read_table(rows, reading)
                if table.beside:
                    raise reading.error(
                        f"{excerpt(table.beside[0].strip())} is not a cell of the grid", first.number
                    )
                (grid,) = table.grids
            yield checked_puzzle(grid, reading.place(first.number))
        except InputError as error:
            yield failed_puzzle(error)


def _with_holes(lines: list[Line]) -> list[Row]:
    indent = min(len(line.raw) - len(line.raw.lstrip(" ")) for line in lines)
    rows = [[cell.strip() for cell in letters_of(line.raw[indent:].rstrip())] for line in lines]
    width = max(map(len, rows)) if any("" in row for row in rows) else 0
    return [row_of(row + [""] * (width - len(row))) for row in rows]


@dataclass
class _Draft:
    lead: list[Piece]
    grid: Piece
    table: Table | InputError

    @property
    def has_words_beside(self) -> bool:
        return isinstance(self.table, Table) and bool(self.table.beside)


def read_puzzles(lines: Iterable[Line], reading: Reading, form: Form) -> Iterator[Puzzle | Mark]:
    pieces = pieces_of(single_spaced(blocks_of(lines, reading), form.fewest_spaced_rows, reading))
    draft: _Draft | None = None
    between: list[Piece] = []
    weight = Weight(reading)
    fault: list[InputError] = []
    for piece, following in pairwise(chain(_until_fault(pieces, fault), [None])):
        assert piece
        if not _is_grid(piece, following, between, draft, reading, form):
            between.append(piece)
            weight.add(piece.lines[-1])
            continue
        split = _lead_start(between, piece, reading, form) if draft else 0
        if draft:
            yield from _finish(draft, between[:split], reading, form)
        opening = between[split] if split < len(between) else piece
        if opening.opens_block:
            yield Mark(opening.lines[0].offset, opening.lines[0].number)
        draft, between = _Draft(between[split:], piece, _table_of(piece, reading)), []
        weight.reset()
    # A list that a fault may have cut short must not pass for a whole one.
    if draft and (not fault or reading.words_given or form.words_first):
        yield from _finish(draft, between, reading, form)
    if fault:
        raise fault[0]
    if between and not draft:
        yield failed_puzzle(_why_no_grid(between, reading))


def _until_fault(pieces: Iterator[Piece], fault: list[InputError]) -> Iterator[Piece]:
    try:
        yield from pieces
    except InputError as error:
        fault.append(error)


def _table_of(piece: Piece, reading: Reading) -> Table | InputError:
    lines = piece.lines
    try:
        if piece.shape is Shape.TABLE or any(line.kind is Kind.UNREADABLE for line in lines):
            return read_table(lines, reading)
        if gapped := next((line for line in lines if not line.cells), None):
            cure = "if its spaces are holes, give --layout grids"
            raise reading.error(
                f"this row has gaps, unlike the other rows of its grid; {cure}", gapped.number
            )
        return Table([checked_rows([line.cells for line in lines], lines, reading)])
    except InputError as error:
        return error


def _holds_text(piece: Piece) -> bool:
    return isinstance(piece.shape, Shape) and piece.shape is not Shape.REMARK


def _is_grid(
    piece: Piece,
    following: Piece | None,
    between: list[Piece],
    draft: _Draft | None,
    reading: Reading,
    form: Form,
) -> bool:
    before = between[-1] if between else None
    if not piece.may_be_grid or (before and is_claimed(piece, before)):
        return False
    if before and before.shape is Heading.GRID:
        return True
    if piece.is_one_line and following and _is_bare_title(piece, following, form):
        return False
    if piece.shape is Shape.TABLE or (before and before.shape is Heading.TITLE and not form.words_first):
        return True
    is_alike = form.is_packed and piece.case == form.case
    is_whole = piece.shape is Shape.RECTANGLE
    texts = sum(_holds_text(one) or (one.shape is Heading.WORDS and bool(one.rest)) for one in between[-3:])
    if reading.words_given:
        is_listed = piece.is_one_line and texts and draft
        is_damaged = any(line.kind is Kind.UNREADABLE for line in piece.lines)
        is_attached = not piece.opens_block and not is_alike
        return (is_whole or is_alike or is_damaged) and not is_listed and not is_attached
    if form.words_first:
        return is_alike and (
            texts > form.title_lines
            or (texts > 0 and not between[-1].is_one_line)
            or (texts > 0 and following is None)
        )
    if draft and not texts and not draft.has_words_beside:
        if is_whole and piece.is_large and _size(piece) == _size(draft.grid):
            reading.note(
                piece.lines[0].number,
                "this block is read as the word list of the grid above it; if it is a grid, give the words with --words",
            )
        return False
    if draft and (piece.is_one_line or following is None):
        return is_alike and _size(piece) == _size(draft.grid)
    return is_alike or (is_whole and piece.is_large and draft is not None)


def _size(piece: Piece) -> tuple[int, int]:
    return len(piece.lines), piece.lines[0].width


def _is_bare_title(piece: Piece, following: Piece, form: Form) -> bool:
    if following.shape is Shape.REMARK or (following.shape is Heading.WORDS and form.words_first):
        return form.bare_titles
    if following.shape in (Heading.GRID, Heading.SOLUTION) or (
        form.words_first and following.shape is Shape.TEXT
    ):
        return form.bare_titles
    if not following.may_be_grid or following.is_one_line:
        return form.bare_titles and following.shape is Shape.TEXT and form.title_lines > 1
    is_unlike = piece.shape is not Shape.TABLE and (
        following.shape is Shape.TABLE or piece.case != following.case
    )
    return form.bare_titles or (is_unlike and piece.lines[0].text.istitle() and following.case != "mixed")


def _lead_start(between: list[Piece], grid: Piece, reading: Reading, form: Form) -> int:
    """Where the pieces that follow one grid end, and those that introduce the next begin."""
    if form.words_first:
        start = 0
        while start < len(between) and between[start].shape in (Heading.KEY, Heading.SOLUTION):
            start += 1 if between[start].rest else 2
        return min(start, len(between))
    titles = [index for index, piece in enumerate(between) if piece.shape is Heading.TITLE]
    if titles:
        return titles[-1]
    start, budget = len(between), form.title_lines
    while start:
        piece = between[start - 1]
        if start > 1 and between[start - 2].shape is Heading.SOLUTION and form.solution_first:
            start -= 2
        elif piece.shape in (Heading.GRID, Heading.LABEL, Shape.REMARK):
            start -= 1
        elif _is_title(piece, between[: start - 1], budget, grid, reading, form):
            start, budget = start - 1, budget - (1 if piece.is_one_line else len(piece.lines))
            if budget <= 0:
                break
        else:
            break
    return start


def _is_title(
    piece: Piece, earlier: list[Piece], budget: int, grid: Piece, reading: Reading, form: Form
) -> bool:
    if not _holds_text(piece) or not piece.opens_block or (earlier and is_claimed(piece, earlier[-1])):
        return False
    if (not piece.is_one_line and len(piece.lines) > budget) or piece.lines[0].text.count("\t") > 1:
        return False
    lists = [one for one in earlier if _holds_text(one) or one.rest]
    if not lists:
        return reading.words_given
    has_list = any(not one.is_one_line or "\t" in one.lines[0].text for one in lists)
    if not budget and not has_list and grid.opens_block:
        return False
    if not budget or not has_list:
        reading.note(piece.lines[0].number, "this line is read as the title of the next grid, not as a word")
    return True


def _finish(draft: _Draft, tail: list[Piece], reading: Reading, form: Form) -> Iterator[Puzzle]:
    if isinstance(draft.table, InputError):
        yield failed_puzzle(draft.table)
        return
    for piece in (*draft.lead, *tail):
        for line in piece.lines:
            if line.kind is Kind.UNREADABLE:
                yield reading.failure(line.text, line.number)
                return
    first = draft.grid.lines[0]
    title, above = _read_lead(draft, reading, form)
    below, key_text = _read_tail(tail, draft, reading)
    beside = [entry for text in draft.table.beside for entry in text.split("\t") if entry.strip()]
    if beside and (beside[0].lower() in ("word", "words") or heading_of(beside[0])):
        del beside[0]
    words = [
        *parse_list(above, reading, first.number),
        *parse_list(["\t".join(beside) + "\t"], reading, first.number),
        *parse_list(below, reading, tail[0].lines[0].number if tail else None),
    ]
    for grid in draft.table.grids:
        puzzle = checked_puzzle(grid, reading.place(first.number))
        puzzle.title, puzzle.words = title, words or None
        puzzle.key = printed_key(key_text, words) or None if key_text else None
        yield puzzle


def _read_lead(draft: _Draft, reading: Reading, form: Form) -> tuple[str | None, list[str]]:
    """The title, and the lines of a word list above the grid."""
    titles: list[str] = []
    words: list[str] = []
    is_named = False
    for before, piece in pairwise([None, *draft.lead]):
        assert piece
        number = piece.lines[0].number
        if piece.shape is Heading.WORDS:
            is_named = True
            words.append(piece.rest)
        elif piece.shape in (Heading.TITLE, Heading.LABEL) and not (
            form.words_first and piece.shape is Heading.LABEL
        ):
            titles.append(piece.rest)
        elif not _holds_text(piece):
            continue
        elif before and before.shape is Heading.SOLUTION:
            if draft.lead[-1].shape is not Heading.GRID:
                reading.note(number, "this solution is not read as a puzzle")
        elif draft.has_words_beside and piece is draft.lead[-1] and not draft.grid.opens_block:
            above, listed = _above_grid(piece.lines, draft.grid.lines)
            titles += above
            assert isinstance(draft.table, Table)
            draft.table.beside[:0] = listed
        elif is_named or (
            form.words_first
            and (titles or not form.title_lines or not piece.is_one_line or piece is draft.lead[-1])
        ):
            _note_replaced(piece, is_named, reading)
            words += _list_lines(piece, is_first=not words, reading=reading)
        else:
            if not piece.is_one_line:
                reading.note(
                    number, "these lines are read as a title; a heading such as Words: makes them a word list"
                )
            elif (
                piece.may_be_grid
                and piece.case == form.case
                and (piece.shape is Shape.TABLE) != form.is_packed
            ):
                reading.note(number, "this line is read as a title; --layout grids reads it as a grid")
            titles.append(piece.lines[0].text.replace("\t", ", ").lstrip("# "))
    return next(filter(None, titles), None), words


def _above_grid(lines: list[Line], grid: list[Line]) -> tuple[list[str], list[str]]:
    """Of the rows just above a grid, the texts that are over it, and those that are over the words beside it."""
    columns = {index for row in grid for index, field in enumerate(row.fields or ()) if len(field) > 2}
    fields = [
        (index, field) for line in lines for index, field in enumerate(line.fields or [line.text]) if field
    ]
    is_over_words = [index in columns and (index > 0 or len(fields) == 1) for index, _ in fields]
    return (
        [field for (_, field), over in zip(fields, is_over_words, strict=True) if not over],
        [field for (_, field), over in zip(fields, is_over_words, strict=True) if over],
    )


def _read_tail(tail: list[Piece], draft: _Draft, reading: Reading) -> tuple[list[str], str]:
    """The lines of the word list below the grid, and the text of the answer key."""
    words: list[str] = []
    key: list[str] = []
    section: Heading | None = None
    for piece in tail:
        number = piece.lines[0].number
        if piece.shape is Heading.TITLE:
            reading.note(number, "this title has no grid under it")
        elif isinstance(piece.shape, Heading):
            section = piece.shape
            if section in (Heading.WORDS, Heading.KEY):
                (words if section is Heading.WORDS else key).append(piece.rest)
        elif section in (Heading.KEY, Heading.SOLUTION):
            key += (line.text for line in piece.lines)
            if "@" not in key[-1] and not key[-1].endswith(")"):
                reading.note(number, "this solution or key is not read")
        elif piece.shape is Shape.REMARK:
            if any(map(str.isalpha, piece.lines[0].text)) and not piece.lines[0].text.startswith(
                "* Words can go"
            ):
                reading.note(number, "this line is read as a remark, not as words")
        else:
            _note_replaced(piece, section is not None, reading)
            if (
                piece is tail[0]
                and not piece.opens_block
                and draft.grid.shape is Shape.RECTANGLE
                and piece.case == draft.grid.case
            ):
                reading.note(
                    number, "the grid is read as ending above this line, and its words as starting here"
                )
            words += _list_lines(piece, is_first=not words and section is None, reading=reading)
    return words, " ".join(key)


def _list_lines(piece: Piece, is_first: bool, reading: Reading) -> list[str]:
    texts = [line.text for line in piece.lines]
    if is_first and texts[0].lower() == "words":
        reading.note(piece.lines[0].number, "this line is read as a heading, not as a word")
        return texts[1:]
    return texts


def _note_replaced(piece: Piece, is_named: bool, reading: Reading) -> None:
    """A very ragged grid looks like a word list, and a list that is replaced would vanish unseen."""
    if reading.words_given and not is_named and len(piece.lines) > 1:
        reading.note(
            piece.lines[0].number,
            "these lines are read as the puzzle's own words, which the given words replace; "
            "--layout grids reads them as a grid",
        )


def _why_no_grid(pieces: list[Piece], reading: Reading) -> InputError:
    lines = [line for piece in pieces for line in piece.lines]
    if unreadable := next((line for line in lines if line.kind is Kind.UNREADABLE), None):
        return reading.error(unreadable.text, unreadable.number)
    rows = max((piece.lines for piece in pieces), key=len)
    if all(line.cells for line in rows) and (uneven := uneven_row([line.cells for line in rows])):
        cure = "if it is a word list, give it with --words"
        return reading.error(f"{NO_GRID}: this row {uneven[1]}; {cure}", rows[uneven[0]].number)
    return reading.error(f"{NO_GRID}: its rows must be letters, packed or evenly separated", lines[0].number)
