"""A grid and the pieces that belong to it become a puzzle, with its title, words and key."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from fastsearch.puzzle.model import Puzzle, checked_puzzle, failed_puzzle
from fastsearch.readers.keys import printed_key
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.doubts import note_doubts
from fastsearch.readers.text.headings import Heading, heading_of
from fastsearch.readers.text.lines import WIDE_GAP, Kind, Line
from fastsearch.readers.text.lists import parse_list
from fastsearch.readers.text.pieces import Piece, Shape
from fastsearch.readers.text.recognise import Form
from fastsearch.readers.text.tables import Table, checked_rows, read_table
from fastsearch.support.errors import InputError


@dataclass
class Draft:
    lead: list[Piece]
    grid: Piece
    table: Table | InputError

    @property
    def has_words_beside(self) -> bool:
        return isinstance(self.table, Table) and bool(self.table.beside)


def table_of(piece: Piece, reading: Reading) -> Table | InputError:
    lines = piece.lines
    try:
        if piece.shape is Shape.TABLE or any(line.kind is Kind.UNREADABLE for line in lines):
            return read_table(lines, reading)
        if gapped := next((line for line in lines if not line.cells), None):
            cure = "if its spaces are holes, give --layout grids"
            raise reading.error(f"this row has gaps, unlike the other rows of its grid; {cure}", gapped.number)
        beside = ["\t".join(WIDE_GAP.split(line.text)[1:]) for line in lines if line.kind is Kind.TEXT]
        return Table([checked_rows([line.cells for line in lines], lines, reading)], beside)
    except InputError as error:
        if len(lines) == 2 and lines[0].number > 2 and reading.words_given and abs(lines[0].width - lines[1].width) > 1:
            return reading.error(f"{error.cause}; if these lines are words, give --layout puzzle", error.line)
        return error


def finish(draft: Draft, tail: list[Piece], reading: Reading, form: Form) -> Iterator[Puzzle]:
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
    if form.solution_first and reading.split == "auto":
        # `generate` writes an entry a line.
        reading = replace(reading, split="lines")
    words = [
        *parse_list(above, reading, first.number),
        *parse_list(["\t".join(beside) + "\t"], reading, first.number),
        *parse_list(below, reading, tail[0].lines[0].number if tail else None),
    ]
    neighbours = [piece.lines[-1] for piece in draft.lead[-1:] if piece.holds_text]
    if draft.grid.shape is Shape.TABLE:
        neighbours += [piece.lines[0] for piece in tail[:1] if piece.holds_text]
    for grid in draft.table.grids:
        note_doubts(grid, draft.grid.lines, neighbours, reading)
        puzzle = checked_puzzle(grid, reading.location(first.number))
        puzzle.title, puzzle.words = title, words or None
        puzzle.key = printed_key(key_text, words) or None if key_text else None
        yield puzzle


def _read_lead(draft: Draft, reading: Reading, form: Form) -> tuple[str | None, list[str]]:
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
        elif piece.shape in (Heading.TITLE, Heading.LABEL) and not (form.words_first and piece.shape is Heading.LABEL):
            titles.append(piece.rest)
        elif not piece.holds_text:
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
            and not draft.has_words_beside
            and (titles or not form.title_lines or not piece.is_one_line or piece is draft.lead[-1])
        ):
            _note_doubt(piece, is_named, reading)
            words += _list_lines(piece, is_first=not words, reading=reading)
        else:
            if not piece.is_one_line:
                reading.note(number, "these lines are read as a title; a heading such as Words: makes them a word list")
            elif piece.may_be_grid and piece.case == form.case and (piece.shape is Shape.TABLE) != form.is_packed:
                reading.note(number, "this line is read as a title; --layout grids reads it as a grid")
            titles.append(piece.lines[0].text.replace("\t", ", ").lstrip("# "))
    return next(filter(None, titles), None), words


def _above_grid(lines: list[Line], grid: list[Line]) -> tuple[list[str], list[str]]:
    """Of the rows just above a grid, the texts over it, and those over the words beside it."""
    columns = {index for row in grid for index, field in enumerate(row.fields or ()) if len(field) > 2}
    fields = [(index, field) for line in lines for index, field in enumerate(line.fields or [line.text]) if field]
    is_over_words = [index in columns and (index > 0 or len(fields) == 1) for index, _ in fields]
    return (
        [field for (_, field), over in zip(fields, is_over_words, strict=True) if not over],
        [field for (_, field), over in zip(fields, is_over_words, strict=True) if over],
    )


def _read_tail(tail: list[Piece], draft: Draft, reading: Reading) -> tuple[list[str], str]:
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
            if any(map(str.isalpha, piece.lines[0].text)) and not piece.lines[0].text.startswith("* Words can go"):
                reading.note(number, "this line is read as a remark, not as words")
        else:
            _note_doubt(piece, section is not None, reading)
            if (
                piece is tail[0]
                and not piece.opens_block
                and draft.grid.shape is Shape.RECTANGLE
                and piece.case == draft.grid.case
            ):
                reading.note(number, "the grid is read as ending above this line, and its words as starting here")
            words += _list_lines(piece, is_first=not words and section is None, reading=reading)
    return words, " ".join(key)


def _list_lines(piece: Piece, is_first: bool, reading: Reading) -> list[str]:
    texts = [line.text for line in piece.lines]
    if is_first and texts[0].lower() == "words":
        reading.note(piece.lines[0].number, "this line is read as a heading, not as a word")
        return texts[1:]
    return texts


def _note_doubt(piece: Piece, is_named: bool, reading: Reading) -> None:
    """Tell of a word list that could be a grid. One that the given words replace would vanish unseen."""
    if is_named or piece.is_one_line:
        return
    number = piece.lines[0].number
    if reading.words_given and all(line.kind is Kind.PACKED for line in piece.lines):
        cause = "these lines are read as the puzzle's own words, which the given words replace"
        reading.note(number, f"{cause}; --layout grids reads them as a grid")
    elif piece.shape is Shape.RECTANGLE and piece.is_large:
        reading.note(number, "this block is read as a word list; if it is a grid, give the words with --words")
