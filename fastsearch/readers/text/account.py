"""Turns a choice into puzzles, gives every line a role, and tells of each guess."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from math import isqrt

from fastsearch.puzzle.cells import Grid, row_of, uneven_row
from fastsearch.puzzle.model import Puzzle, checked_puzzle, failed_puzzle
from fastsearch.readers.keys import printed_key
from fastsearch.readers.reading import Reading
from fastsearch.readers.text import ties
from fastsearch.readers.text.choose import Choice
from fastsearch.readers.text.lines import Kind, Line, letter_total, numbers_in
from fastsearch.readers.text.lists import without_header
from fastsearch.readers.text.names import Name, label_of, wrap_of
from fastsearch.readers.text.propose import splits
from fastsearch.readers.text.propose.blocks import Block, Sort
from fastsearch.readers.text.propose.sizes import Size, sizes_in
from fastsearch.readers.text.propose.table import Doubt, Table
from fastsearch.support.errors import InputError, excerpt, plural

_MARKUP = re.compile(r"[:\[\](){}<>&\\\"]")
_JOINED = re.compile(r"\w([-/])(\w\1)+\w")
_NAMED_NUMBER = re.compile(r"(?:\D+[:=] ?)?([0-9]{1,9})")
_BORDERS = frozenset("*#+=")
# Of a square that may have been written on one line.
_SIDES = range(5, 51)
_FEW_HOLES = 3
_OPENING_BYTES = 16


@dataclass
class Account:
    puzzles: list[Puzzle]
    title: Line | None = None
    size: Size | None = None
    choice: Choice | None = None
    # The character that stands for a hole.
    hole: str | None = None
    # The lines that have no role.
    unread: list[Line] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)

    @property
    def cases(self) -> tuple[int, int] | None:
        """How many puzzles a judge's input promises, and on which line."""
        size = self.size
        return (size.cases, size.header.number) if size and size.cases and size.header.offset < _OPENING_BYTES else None

    @property
    def layout(self) -> str:
        if self.size:
            return "judge" if self.cases else "sized"
        if self.choice and any(line.fields or line.text[1:2] in tuple(",;\t") for line in self.choice.grid.rows[:1]):
            return "sheet"
        return "puzzle" if self.choice and self.choice.lists else "grids"


def account_for(choice: Choice, reading: Reading) -> Account:
    try:
        return _account(choice, reading)
    except InputError as error:
        return Account([failed_puzzle(error)], size=choice.grid.size, choice=choice)


def _account(choice: Choice, reading: Reading) -> Account:
    stack, table, blocks = choice.grid, choice.grid.table, [*choice.lead, *choice.beside, *choice.tail]
    if isinstance(table, InputError):
        raise table
    for line in (line for block in blocks for line in block.lines if line.kind is Kind.UNREADABLE):
        raise reading.error(line.text, line.number)
    account = Account([], size=stack.size or _size_above(choice), choice=choice, doubts=list(table.doubts))
    if reading.layout in ("sized", "judge") and not account.size:
        cause = f"there is no size here, such as 12 15, which --layout {reading.layout} needs"
        raise reading.error(cause, stack.rows[0].number)
    words = _words(choice, account, reading)
    title = ties.title_among([block for block in choice.lead if block not in choice.lists])
    account.title = title.lines[0] if title else None
    answers = " ".join(line.text for block in blocks if block.sort is Sort.ANSWERS for line in block.lines)
    key = printed_key(answers, words) if "@" in answers else []
    wrap = next((wrap_of(block.lines[0].text) for block in blocks if block.sort is Sort.WRAP), None)
    account.unread = _unread(choice, account, bool(key))
    account.doubts += _doubts(choice, table, title, reading)
    hole = account.hole = _mark_of_holes(choice, reading)
    for grid in table.grids:
        location = reading.location((account.size.line if account.size else stack.rows[0]).number)
        puzzle = checked_puzzle(_with_holes(grid, hole) if hole else grid, location)
        puzzle.title = title_of(account.title) if account.title else None
        puzzle.words, puzzle.key, puzzle.wrap = words or None, key or None, wrap
        account.puzzles.append(puzzle)
    return account


def title_of(line: Line) -> str:
    name, rest = label_of(line.text)
    return rest if name is Name.TITLE and rest else line.text.replace("\t", ", ").lstrip("# ").removesuffix(":")


def _mark_of_holes(choice: Choice, reading: Reading) -> str | None:
    """Under a label, `convert` writes a hole as an underscore, and `generate` as a full stop."""
    if not choice.grid.is_named or reading.layout == "grids" or reading.reshape:
        return None
    return "." if any(block.sort is Sort.ANSWERS for block in choice.lead) else "_"


def _with_holes(grid: Grid, mark: str) -> Grid:
    return tuple(row_of(["" if cell == mark else cell for cell in row]) if mark in row else row for row in grid)


def _size_above(choice: Choice) -> Size | None:
    """A size that a title or the words separate from its grid."""
    header = [block.lines[0] for block in choice.lead if block.sort is Sort.NUMBERS][:4]
    shape = len(choice.grid.grid), len(choice.grid.grid[0])
    return next((size for size in sizes_in(header) if (size.rows, size.columns) == shape), None)


def _words(choice: Choice, account: Account, reading: Reading) -> list[str]:
    def entries(split: splits.Split | None = None) -> list[str]:
        return [
            entry
            for block, chosen in choice.lists.items()
            for lines in [without_header(block.lines, split or chosen.split, [choice.grid.evidence])]
            for entry in splits.entries_of(lines, split or chosen.split)
        ]

    words, size = entries(), account.size
    if size and words[:1] == [str(len(words) - 1)]:
        # Under a grid of digits, a count looks like one of the numbers to find.
        return words[1:]
    counts = [
        block.lines[0]
        for block in takewhile(lambda block: block not in choice.lists, choice.tail)
        if block.sort is Sort.NUMBERS and len(numbers_in(block.lines[0])) == 1
    ]
    count, line = (size.words, size.line) if size and size.words is not None else (None, None)
    if size and counts and count is None:
        count, line = numbers_in(counts[0])[0], counts[0]
    if count is None or line is None or (not words and reading.words_given and not counts):
        doubts = ((block.lines[0].number, chosen.doubt) for block, chosen in choice.lists.items() if chosen.doubt)
        account.doubts += doubts
        return words
    # The count settles whether spaces separate words.
    for counted in (words, entries(splits.by_delimiters), entries(splits.by_spaces)):
        if len(counted) == count:
            return counted
    raise reading.error(f"the count says {count:,}, but the list has {plural(len(words), 'word')}", line.number)


def _unread(choice: Choice, account: Account, has_key: bool) -> list[Line]:
    """One line above something that is read is its heading. Rules, sizes and counts have roles too."""
    blocks = [*choice.lead, *choice.beside, *choice.tail]
    read = [index for index, block in enumerate(blocks) if block in choice.lists or block.sort is Sort.ANSWERS]
    last_read = max([len(choice.lead), *read])
    unread = []
    for index, block in enumerate(blocks):
        first = block.lines[0]
        if block.sort is Sort.ANSWERS:
            is_solution = sum(not label_of(line.text)[0] for line in block.lines) == len(choice.grid.rows)
            has_role = has_key or is_solution or (len(block.lines) == 1 and not label_of(first.text)[1])
        elif block.sort is Sort.NUMBERS:
            has_role = account.size is not None or any(one.count is first for one in choice.lists)
        else:
            is_heading = (
                len(block.lines) == 1 and first.text[0] != "{" and (index < last_read or block.sort is Sort.LABEL)
            )
            has_role = block in choice.lists or block.sort in (Sort.RULE, Sort.WRAP) or is_heading
        unread += [] if has_role else [line for line in block.lines if line is not account.title]
    return [line for line in unread if not _gives_size(line, choice.grid.grid)]


def _gives_size(line: Line, grid: Grid) -> bool:
    """In any language: "Rows: 8"."""
    found = _NAMED_NUMBER.fullmatch(line.text[:40])
    return found is not None and int(found.group(1)) in (len(grid), len(grid[0]))


def _doubts(choice: Choice, table: Table, title: Block | None, reading: Reading) -> list[Doubt]:
    """What was read one way, but could have been meant another."""
    stack, grid, lines = choice.grid, table.grids[0], choice.grid.rows
    doubts, top, first = [], lines[0].number, "".join(grid[0][:100])
    if not first.isalpha() and any(map(str.isalpha, first)) and not (stack.is_named and lines[0].fields):
        mark = _MARKUP.search(first)
        if mark or (_JOINED.fullmatch(first) and all(row[1:2] == grid[0][1:2] for row in grid)):
            doubts.append(
                (top, f"{excerpt(mark.group() if mark else first[1])} is read as part of the grid, not as a separator")
            )
    edges = {cell for row in grid for cell in (row[0], row[-1])}
    if len(grid) > 2 and len(edges) == 1 and (edge := edges.pop()) in _BORDERS:
        doubts.append((top, f"the border of {excerpt(edge)} is read as part of the grid"))
    side = isqrt(len(grid[0]))
    if len(grid) == 1 and side**2 == len(grid[0]) and side in _SIDES and not (stack.is_named or stack.size):
        doubts.append((top, f"these letters are read as one row; --reshape {side}x{side} makes them a square"))
    is_titled = len(first) > 3 and lines[0].is_titled and len(lines) > 2 and (lines[1].text + lines[2].text).isupper()
    if is_titled or (
        not stack.is_packed and lines[0].kind is Kind.PACKED and len(lines[0].cells) > 2 and not stack.is_named
    ):
        doubts.append((top, "this line is read as a row; a blank line under it makes it a title"))
    holed = [
        (row, line) for row, line in zip(grid[::-1], lines[::-1], strict=False) if line.fields and "" in tuple(row)
    ]
    if 0 < sum(row.count("") for row, _ in holed) <= _FEW_HOLES and reading.layout == "auto" and not stack.is_named:
        doubts.append((holed[-1][1].number, "an empty cell in this row is read as a hole"))
    found = [block for block, chosen in choice.lists.items() if chosen.bits]
    neighbours = [block.lines[-1] for block in choice.lead[-1:] if not lines[0].gap and block not in found]
    neighbours += [block.lines[0] for block in choice.tail[:1] if block.touches and block not in found]
    for line in neighbours:
        is_like = letter_total(line) == len(grid[0]) and line.case == stack.case and line.text[-1].isalpha()
        if is_like and not stack.size and not stack.evidence.holds(line.text):
            doubts.append(
                (line.number, "this line is as long as a row, but is not read as one unless --layout grids is given")
            )
    could_be_row = title and title.lines[0].text.isalpha() and stack.is_packed and title.lines[0].case == stack.case
    if title and could_be_row and reading.words_given:
        doubts.append((title.lines[0].number, "this line is read as a title; --layout grids reads it as a grid"))
    if stack.size and any(block.lines[0].text == "wrap" for block in choice.tail[:1]):
        doubts.append(
            (choice.tail[0].lines[0].number, "this line is read as a word; WRAP in capitals makes the words wrap")
        )
    return doubts + _lists_like_grids(choice, reading) + _halves(choice)


def _lists_like_grids(choice: Choice, reading: Reading) -> list[Doubt]:
    """A list that the given words replace would vanish unseen."""
    doubts = []
    for block, chosen in choice.lists.items():
        lines = block.lines
        if chosen.bits or ties.listness(block) is ties.Listness.NAMED or not all(line.cells for line in lines):
            continue
        usual = max(sum(line.width == other.width for line in lines) for other in lines[:3])
        if min(usual, lines[0].width) >= 4 and 5 * usual >= 4 * len(lines) and not reading.words_given:
            doubts.append(
                (lines[0].number, "this block is read as a word list; if it is a grid, give the words with --words")
            )
        elif (
            reading.words_given
            and block not in choice.beside
            and (lines[0].case == choice.grid.case or (usual > 1 and 2 * usual > len(lines)))
        ):
            cause = "these lines are read as the puzzle's own words, which the given words replace"
            doubts.append((lines[0].number, f"{cause}; --layout grids reads them as a grid"))
    return doubts


def _halves(choice: Choice) -> list[Doubt]:
    """A stray line may have cut one grid: a row stands alone, or the two make no more than a square."""
    upper, lower = choice.grid, choice.following
    if not lower or choice.lists or upper.width != lower.width or upper.size or lower.size or upper.is_named:
        return []
    heights, between = (len(upper.rows), len(lower.rows)), lower.start - upper.stop
    is_whole_file = upper.rows[0].number == 1 and sum(heights) == upper.width
    if heights[0] == heights[1] and not is_whole_file:
        return []
    if not between and (min(heights) == 1 or sum(heights) == upper.width):
        return [
            (
                lower.rows[0].number,
                "the blank line above separates two grids of one width; remove it if they are one grid",
            )
        ]
    if between == 1 and sum(heights) <= upper.width:
        number = lower.rows[0].number - 1 - lower.rows[0].gap
        return [(number, "this line separates two grids of one width; remove it if they are one grid")]
    return []


def why_no_grid(lines: list[Line], reading: Reading) -> InputError:
    if unreadable := next((line for line in lines if line.kind is Kind.UNREADABLE), None):
        return reading.error(unreadable.text, unreadable.number)
    starts = [0, *(index for index, line in enumerate(lines) if index and line.gap), len(lines)]
    rows = max((lines[start:stop] for start, stop in pairwise(starts)), key=len)
    if all(line.cells for line in rows) and (uneven := uneven_row([line.cells for line in rows])):
        cure = "if it is a word list, give it with --words"
        return reading.error(f"no grid was found: this row {uneven[1]}; {cure}", rows[uneven[0]].number)
    return reading.error("no grid was found: its rows must be letters, packed or evenly separated", lines[0].number)
