"""Turns a choice into puzzles, and gives every line a role."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, repeat, takewhile
from operator import attrgetter

from fastsearch.puzzle.cells import Grid, row_of
from fastsearch.puzzle.model import KeyEntry, Puzzle, checked_puzzle, failed_puzzle
from fastsearch.readers.reading import Reading
from fastsearch.readers.text import ties
from fastsearch.readers.text.choose.choice import Choice
from fastsearch.readers.text.doubts import doubts_about
from fastsearch.readers.text.evidence import SOME_BITS, Evidence
from fastsearch.readers.text.labelled import set_fields
from fastsearch.readers.text.lines import Kind, Line, has_digit, numbers_in
from fastsearch.readers.text.lists import without_header
from fastsearch.readers.text.names import Name, is_plainly_no_entry, label_of, name_of, wrap_of
from fastsearch.readers.text.propose import splits
from fastsearch.readers.text.propose.blocks import Block, Sort, look_of
from fastsearch.readers.text.propose.candidate import Doubt, Size
from fastsearch.readers.text.propose.sized import sizes_in
from fastsearch.readers.text.refusals import faults_of
from fastsearch.support.errors import InputError, plural
from fastsearch.support.startup import pattern

_NAMED_NUMBER = pattern(r"(?:\D+[:=] ?)?([0-9]{1,9})")
_WORD = pattern(r"[^\W\d_]+")
_OPENING_BYTES = 16
# How many lines at each end of a list may have been left out of it.
_NEAR = 3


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
    # Those of them that touch the list, and might be entries.
    doubtful: list[Line] = field(default_factory=list)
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
        if not self.choice:
            return "grids"
        top = self.choice.grid.rows[0]
        return "sheet" if top.fields or top.text[1:2] in tuple(",;\t") else "puzzle" if self.choice.lists else "grids"


def account_for(choice: Choice, reading: Reading) -> Account:
    try:
        return _account(choice, reading)
    except InputError as error:
        return Account([failed_puzzle(error)], size=choice.grid.size, choice=choice)


def _account(choice: Choice, reading: Reading) -> Account:
    candidate, table, blocks = choice.grid, choice.grid.table, [*choice.lead, *choice.beside, *choice.tail]
    if isinstance(table, InputError):
        raise table
    for line in (line for block in blocks for line in block.lines if line.kind is Kind.UNREADABLE):
        raise reading.error(line.text, line.number)
    account = Account([], size=candidate.size or _size_above(choice), choice=choice, doubts=list(table.doubts))
    if reading.layout in ("sized", "judge") and not account.size:
        cause = f"there is no size here, such as 12 15, which --layout {reading.layout} needs"
        raise reading.error(cause, candidate.rows[0].number)
    words = _words(choice, account, reading)
    title = ties.title_among([block for block in choice.lead if block not in choice.lists])
    account.title = title.lines[0] if title else None
    answers = " ".join(line.text for block in blocks if block.sort is Sort.ANSWERS for line in block.lines)
    key = key_among(answers, words)
    wrap = next((wrap_of(block.lines[0].text) for block in blocks if block.sort is Sort.WRAP), None)
    account.unread = _unread(choice, account, bool(key))
    for fault in faults_of(choice, words, account.unread, reading):
        raise fault
    if not reading.words_given:
        account.doubtful = _might_be_entries(choice, account)
        account.unread = _in_order(account.doubtful + account.unread)
    account.doubts += doubts_about(choice, title, reading)
    hole = account.hole = _mark_of_holes(choice, reading)
    tops = candidate.rows if len(table.grids) == len(candidate.rows) else repeat(candidate.rows[0])
    for grid, top in zip(table.grids, tops, strict=False):
        location = reading.location((account.size.line if account.size else top).number)
        puzzle = checked_puzzle(_with_holes(grid, hole) if hole else grid, location)
        puzzle.title = title_of(account.title) if account.title else None
        puzzle.words, puzzle.key, puzzle.wrap = words or None, key or None, wrap
        puzzle._unread = tuple(line.written or line.text for line in account.doubtful)
        if choice.fields:
            set_fields(puzzle, (line.text for line in choice.fields))
        account.puzzles.append(puzzle)
    return account


def key_among(answers: str, words: list[str]) -> list[KeyEntry]:
    if "@" not in answers:
        return []
    from fastsearch.readers.keys import printed_key

    return printed_key(answers, words)


def title_of(line: Line) -> str:
    name, rest = label_of(line.written or line.text)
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
    numbers = (block.lines[0] for block in takewhile(lambda block: block not in choice.lists, choice.tail))
    counts = [(numbers_in(line)[0], line) for line in numbers if len(numbers_in(line)) == 1]
    if size and size.words is not None and (words or not reading.words_given):
        counts.insert(0, (size.words, size.line))
    if not (size and counts):
        doubts = ((block.lines[0].number, chosen.doubt) for block, chosen in choice.lists.items() if chosen.doubt)
        account.doubts += doubts
        return words
    count, line = counts[0]
    # The count settles whether spaces separate words.
    for counted in (words, entries(splits.by_delimiters), entries(splits.by_spaces)):
        if len(counted) == count:
            return counted
    raise reading.error(f"the count says {count:,}, but the list has {plural(len(words), 'word')}", line.number)


def _might_be_entries(choice: Choice, account: Account) -> list[Line]:
    """The lines that touch a list and are left out of it, as far as one that is plainly no entry."""
    lines: list[Line] = []
    for blocks in (choice.lead, choice.beside, choice.tail):
        for index in (index for index, block in enumerate(blocks) if block in choice.lists):
            for side in _touching(blocks, index, account.title):
                left_out = takewhile(lambda one: one not in choice.lists and _might_be_an_entry(one, account), side)
                lines += (one.lines[0] for one in left_out)
    return _in_order(lines)


def _touching(blocks: list[Block], index: int, title: Line | None) -> Iterator[list[Block]]:
    """The blocks below a list, and those above it unless it has bullets. The nearest is first."""
    lines = blocks[index].lines
    # In a double-spaced list, lines touch across a blank one; but so does every title.
    gap = lines[-1].gap if len(lines) > 1 else 0
    yield list(takewhile(lambda one: one.lines[0].gap <= gap, blocks[index + 1 : index + 1 + _NEAR]))
    upward = pairwise(blocks[max(index - _NEAR, 0) : index + 1][::-1])
    above = [one for _, one in takewhile(lambda pair: pair[0].lines[0].gap <= gap, upward)]
    yield [] if look_of(lines)[0] else [one for one in above if not gap or one.lines[0] is not title]


def _in_order(lines: list[Line]) -> list[Line]:
    return sorted({id(line): line for line in lines}.values(), key=attrgetter("offset"))


def _might_be_an_entry(block: Block, account: Account) -> bool:
    line = block.lines[0]
    if block.sort is Sort.NUMBERS:
        return line in account.unread
    is_plain = is_plainly_no_entry(line.text) or (line is account.title and has_digit(line))
    return block.sort is Sort.TEXT and not is_plain


def _holds_a_word(line: Line, evidence: Evidence) -> bool:
    """Whether the line lies in the grid, or more of its words do than chance explains."""
    words = [word for word in _WORD.findall(line.text[:200]) if not name_of(word)]
    found = list(filter(evidence.holds, words))
    if len("".join(words)) > 2 and evidence.holds("".join(words)):
        return True
    return evidence.bits(found, absent=0) >= SOME_BITS


def _unread(choice: Choice, account: Account, has_key: bool) -> list[Line]:
    """One line above something that is read is its heading, unless it may be a word. Sizes and rules have roles too."""
    blocks = [*choice.lead, *choice.beside, *choice.tail]
    read = [index for index, block in enumerate(blocks) if block in choice.lists or block.sort is Sort.ANSWERS]
    last_read = max([len(choice.lead), *read])
    unread = []
    for index, block in enumerate(blocks):
        first = block.lines[0]
        if block.sort is Sort.ANSWERS:
            has_role = has_key or sum(not label_of(line.text)[0] for line in block.lines) in (0, len(choice.grid.rows))
        elif block.sort is Sort.NUMBERS:
            has_role = _is_count(block, choice, account) or not any(numbers_in(first))
        elif block in choice.lists or block.sort in (Sort.RULE, Sort.WRAP):
            has_role = True
        elif len(block.lines) > 1 or first.text[0] == "{":
            has_role = False
        else:
            is_heading = index < last_read or block.sort is Sort.LABEL
            has_role = is_heading and (block.opens_list or not _holds_a_word(first, choice.grid.evidence))
        unread += [] if has_role else [line for line in block.lines if line is not account.title]
    return [line for line in unread if not _gives_size(line, choice.grid.grid)]


def _is_count(numbers: Block, choice: Choice, account: Account) -> bool:
    """Under a size, those above the words have been checked. Otherwise they must be the length of the list below."""
    line = numbers.lines[0]
    if account.size:
        return all(line.offset < one.lines[0].offset for one in choice.lists)
    counted = (splits.entries_of(one.lines, chosen.split) for one, chosen in choice.lists.items() if one.count is line)
    return any(numbers_in(line) == (len(entries),) for entries in counted)


def _gives_size(line: Line, grid: Grid) -> bool:
    """In any language: "Rows: 8"."""
    found = _NAMED_NUMBER.fullmatch(line.text[:40])
    return found is not None and int(found.group(1)) in (len(grid), len(grid[0]))
