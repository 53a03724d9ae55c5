"""The `grids`, `puzzle` and `sheet` layouts: which pieces are grids, and to which grid the rest belong."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from fastsearch.puzzle.cells import uneven_row
from fastsearch.puzzle.model import Puzzle, failed_puzzle
from fastsearch.readers.reading import Mark, Reading
from fastsearch.readers.text.blocks import Weight, blocks_of, single_spaced
from fastsearch.readers.text.doubts import may_be_halves
from fastsearch.readers.text.drafts import Draft, finish, table_of
from fastsearch.readers.text.headings import Heading
from fastsearch.readers.text.lines import Kind, Line
from fastsearch.readers.text.pieces import Piece, Shape, pieces_of
from fastsearch.readers.text.recognise import Form, is_claimed
from fastsearch.support.errors import InputError

NO_GRID = "no grid was found"


def read_puzzles(lines: Iterable[Line], reading: Reading, form: Form) -> Iterator[Puzzle | Mark]:
    pieces = pieces_of(single_spaced(blocks_of(lines, reading), form.fewest_spaced_rows, reading))
    draft: Draft | None = None
    between: list[Piece] = []
    weight = Weight(reading)
    fault: list[InputError] = []
    for piece, following in pairwise(chain(_until_fault(pieces, fault), [None])):
        assert piece
        if not _is_grid(piece, following, between, draft, reading, form):
            between.append(piece)
            weight.add(piece.lines[-1])
            continue
        if draft and not between and not piece.opens_block and draft.grid.size == (1, piece.size[1]):
            # A first row that has lost its spaces.
            whole = Piece(Shape.TABLE, draft.grid.lines + piece.lines, opens_block=True)
            draft = Draft(draft.lead, whole, table_of(whole, reading))
            continue
        split = _lead_start(between, piece, draft.has_words_beside, reading, form) if draft else 0
        if draft:
            if not between and piece.opens_block and may_be_halves(draft.grid, piece, is_last=not following):
                cause = "the blank line above separates two grids of one width; remove it if they are one grid"
                reading.note(piece.lines[0].number, cause)
            yield from finish(draft, between[:split], reading, form)
        opening = between[split] if split < len(between) else piece
        if opening.opens_block:
            yield Mark(opening.lines[0].offset, opening.lines[0].number)
        draft, between = Draft(between[split:], piece, table_of(piece, reading)), []
        weight.reset()
    # A list that a fault may have cut short must not pass for a whole one.
    if draft and (not fault or reading.words_given or form.words_first):
        yield from finish(draft, between, reading, form)
    if fault:
        raise fault[0]
    if between and not draft:
        yield failed_puzzle(_why_no_grid(between, reading))


def _until_fault(pieces: Iterator[Piece], fault: list[InputError]) -> Iterator[Piece]:
    try:
        yield from pieces
    except InputError as error:
        fault.append(error)


def _is_grid(
    piece: Piece,
    following: Piece | None,
    between: list[Piece],
    draft: Draft | None,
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
    # A list may hold a run of words of one length, so that is a grid only where the first grid was like it.
    if piece.crowd > 1 and not form.is_crowded:
        return False
    is_alike = form.is_packed and piece.case == form.case
    is_whole = piece.shape is Shape.RECTANGLE
    texts = [one for one in between[-6:] if one.holds_text or (one.shape is Heading.WORDS and one.rest)]
    if reading.words_given:
        is_more_words = piece.is_one_line and texts and draft
        is_attached = not piece.opens_block and not is_alike
        is_damaged = any(line.kind is Kind.UNREADABLE for line in piece.lines)
        return (is_whole or is_alike or is_damaged) and not is_more_words and not is_attached
    if form.words_first:
        has_words = len(texts) > form.title_lines or (texts and (_is_many(texts[-1]) or not following))
        return is_alike and bool(has_words)
    if not draft:
        return is_alike
    if len(texts) <= (piece.crowd == 1 and not piece.opens_block) and not draft.has_words_beside:
        return False
    if piece.is_one_line or not following:
        return is_alike and piece.size == draft.grid.size
    return is_alike or (is_whole and piece.is_large)


def _is_many(piece: Piece) -> bool:
    """Whether text holds several entries, as a title does not."""
    return not piece.is_one_line or "\t" in piece.lines[0].text


def _is_bare_title(piece: Piece, following: Piece, form: Form) -> bool:
    if not following.may_be_grid:
        return form.bare_titles
    if following.is_one_line:
        return False
    is_unlike = following.shape is Shape.TABLE or following.case != "mixed"
    return form.bare_titles or (is_unlike and piece.shape is not Shape.TABLE and piece.lines[0].text.istitle())


def _lead_start(between: list[Piece], grid: Piece, has_words: bool, reading: Reading, form: Form) -> int:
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
        elif _is_title(piece, between[: start - 1], budget, grid, has_words, reading):
            start, budget = start - 1, budget - (1 if piece.is_one_line else len(piece.lines))
            if budget <= 0:
                break
        else:
            break
    return start


def _is_title(piece: Piece, earlier: list[Piece], budget: int, grid: Piece, has_words: bool, reading: Reading) -> bool:
    """`has_words` is whether the grid before has words beside it."""
    if not piece.holds_text or not piece.opens_block or (earlier and is_claimed(piece, earlier[-1])):
        return False
    if (not piece.is_one_line and len(piece.lines) > budget) or piece.lines[0].text.count("\t") > 1:
        return False
    lists = [one for one in earlier if one.holds_text or one.rest]
    if not lists and (reading.words_given or not has_words):
        return reading.words_given
    has_list = has_words or any(map(_is_many, lists))
    if not budget and not has_list and grid.opens_block:
        return False
    if not budget or not has_list:
        reading.note(piece.lines[0].number, "this line is read as the title of the next grid, not as a word")
    return True


def _why_no_grid(pieces: list[Piece], reading: Reading) -> InputError:
    lines = [line for piece in pieces for line in piece.lines]
    if unreadable := next((line for line in lines if line.kind is Kind.UNREADABLE), None):
        return reading.error(unreadable.text, unreadable.number)
    rows = max((piece.lines for piece in pieces), key=len)
    if all(line.cells for line in rows) and (uneven := uneven_row([line.cells for line in rows])):
        cure = "if it is a word list, give it with --words"
        return reading.error(f"{NO_GRID}: this row {uneven[1]}; {cure}", rows[uneven[0]].number)
    return reading.error(f"{NO_GRID}: its rows must be letters, packed or evenly separated", lines[0].number)
