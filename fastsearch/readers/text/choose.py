"""Chooses the next puzzle of a text. Each question has proposals; the words answer it, or else `ties` does.

The choice depends on nothing before the window's start.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise, takewhile

from fastsearch.readers.text import ties
from fastsearch.readers.text.lines import Line, has_digit, letter_total, line_of_fields
from fastsearch.readers.text.lists import Splitting, choose_split
from fastsearch.readers.text.names import Name, label_of
from fastsearch.readers.text.propose import splits
from fastsearch.readers.text.propose.blocks import SAMPLE, Block, Sort, blocks_of, look_of
from fastsearch.readers.text.propose.grids import after_counted, grids_at, labelled_words
from fastsearch.readers.text.propose.stacks import Stack, is_label
from fastsearch.readers.text.propose.table import Table
from fastsearch.readers.text.ties import Listness, listness
from fastsearch.readers.text.window import Window
from fastsearch.support.errors import InputError

# How many lines are looked at for a stack's own words, and for a grid whose words it may be; fewer if it is large.
_NEAR, _FAR, _NEXT = 30, 300, 3
# What an unlikely reading needs: a sentence as a list, or a line as a whole grid.
_STRONG_BITS = 20
# What shape is worth against the words, in saying whose a list is. Chance gives a short list a few bits.
_SHAPE_BITS = 6


@dataclass(eq=False)
class Choice:
    """The first `end` lines of the window: a grid, the blocks around it, and those of them that are its words."""

    grid: Stack
    end: int
    lead: list[Block]
    beside: list[Block]
    tail: list[Block]
    following: Stack | None
    # The lines of the size that touches the grid.
    header: list[Line]
    lists: dict[Block, Splitting] = field(default_factory=dict)


def choose(window: Window) -> Choice | None:
    """None if there is no grid."""
    return _Chooser(window).choose()


class _Chooser:
    def __init__(self, window: Window) -> None:
        self._window, self._reading = window, window.reading
        self._stacks: dict[int, Stack | None] = {}
        self._splits: dict[tuple[Block, Stack], Splitting] = {}
        self._solutions: set[int] = set()
        self._labelled = range(0)

    def choose(self) -> Choice | None:
        window = self._window
        grid = next((stack for stack in self._stacks_from(0) if self._is_grid(stack, None)), None)
        if grid is None:
            return None
        self._labelled = labelled_words(window, grid)
        after = self._labelled.stop if self._labelled else after_counted(window, grid)
        following = next((stack for stack in self._stacks_from(after) if self._is_grid(stack, grid)), None)
        stop = following.start if following else len(window.lines)
        lead, between = self._blocks(0, grid.start, grid), self._blocks(grid.stop, stop, grid)
        header = window.between(grid.start, grid.stop - len(grid.rows)) if grid.size else []
        choice = Choice(grid, stop, lead, _beside(grid, lead), between, following, header)
        if following and between:
            cut = self._end_of_puzzle(choice, following)
            if cut < len(between):
                first = between[cut].lines[0]
                choice.end = next(index for index in range(grid.stop, stop) if _is_same(window.lines[index], first))
            del between[cut:]
        choice.lists = {block: self._split(block, grid) for block in self._lists(choice)}
        return choice

    def _blocks(self, start: int, stop: int, grid: Stack | None = None) -> list[Block]:
        if start >= stop:
            return []
        if (labelled := self._labelled) and start <= labelled.start and labelled.stop <= stop:
            listed = Block(Sort.TEXT, self._window.between(labelled.start, labelled.stop), is_named=True, is_whole=True)
            return [*self._blocks(start, labelled.start, grid), listed, *self._blocks(labelled.stop, stop, grid)]
        has_digits = (
            grid is not None and bool(grid.rows) and grid.rows[-1].text[-1].isdigit() and has_digit(grid.rows[0])
        )
        return blocks_of(self._window.between(start, stop), self._solutions, has_digits, bool(grid and grid.size))

    # Which lines would be the grid?

    def _stacks_from(self, index: int, stop: float = float("inf")) -> Iterator[Stack]:
        while index < stop and self._window.at(index):
            if index not in self._stacks:
                self._stacks[index] = self._best_stack(index)
            if stack := self._stacks[index]:
                yield stack
            index = stack.stop if stack else index + 1

    def _best_stack(self, index: int) -> Stack | None:
        proposals = grids_at(self._window, index)
        if len(proposals) == 1 and not proposals[0].needs_evidence:
            return proposals[0]
        bits = {stack: self._lines_bits(stack.witnesses, stack) for stack in proposals}
        likely = (stack for stack in proposals if not stack.needs_evidence or bits[stack] >= _STRONG_BITS)
        return max(likely, key=bits.__getitem__, default=None)

    def _lines_bits(self, lines: Sequence[Line], grid: Stack) -> float:
        return choose_split(lines[:SAMPLE], [grid.evidence], self._reading).bits if lines else 0.0

    # Is it a grid, or the words or the solution of another?

    def _is_grid(self, stack: Stack, grid: Stack | None) -> bool:
        """`grid` is the one before, if this stack would end its puzzle."""
        if self._is_solution(stack, grid):
            self._solutions.update(line.number for line in stack.rows)
            return False
        if stack.needs_evidence:
            return not self._as_words(stack, grid)
        if ties.is_surely_a_grid(stack):
            is_ragged = isinstance(stack.table, InputError) and not stack.size and not stack.is_named
            return not (is_ragged and grid and self._lines_bits(stack.rows, grid) >= _STRONG_BITS)
        if grid and (ties.goes_on_beside(stack, grid) or _is_part_of_its_list(stack, grid)):
            return False
        since = grid.stop if grid else 0
        above = self._blocks(max(since, stack.start - _NEAR), stack.start)
        is_open = not above and not stack.is_crowded and not stack.is_one_line and stack.is_even
        if grid and self._reading.words_given and is_open and not ties.is_claimed(stack, None, grid):
            return True
        later = None if grid and not stack.is_one_line else self._later(stack)
        by_shape = self._is_grid_by_shape(stack, grid, above, later)
        is_plain = stack.is_even and not stack.is_crowded and not any(is_label(one.lines[0]) for one in above[-1:])
        is_like_others = all(ties.are_alike(stack, other) for other in (grid, later) if other)
        if by_shape and self._reading.words_given and is_plain and is_like_others:
            return True
        if by_shape:
            bits = self._as_words(stack, grid) if grid or not stack.is_one_line else 0.0
            return bits <= _SHAPE_BITS * bool(self._reading.words_given) or self._as_grid(stack, above) >= bits
        bits = self._as_grid(stack, above)
        return bits > _SHAPE_BITS * stack.is_one_line and bits > self._as_words(stack, grid)

    def _as_words(self, stack: Stack, grid: Stack | None) -> float:
        later = self._later(stack)
        others = [grid, later if later and len(later.grid) > 1 else None]
        if ties.is_imposing(stack):
            others = [one for one in others if one and any(one.evidence.holds(row.text) for row in stack.rows[:5])]
        return max((self._lines_bits(stack.rows, other) for other in others if other), default=0.0)

    def _as_grid(self, stack: Stack, above: list[Block]) -> float:
        below = self._blocks(stack.stop, stack.stop + _NEAR, stack)
        near = [*above[-3:], *_beside(stack, []), *below[:4]]
        # A title may be hidden in a row of its own length, and is no grid for that.
        words = [block for block in near if block.sort is Sort.TEXT and not _is_first_row(block, stack)]
        return max((self._split(block, stack).bits for block in words), default=0.0)

    def _later(self, stack: Stack) -> Stack | None:
        """The next stack that could be a grid with this one as its title or its words."""
        stacks = self._stacks_from(stack.stop, stack.stop + (_NEXT if ties.is_imposing(stack) else _FAR))
        return next((one for one in stacks if not one.is_one_line and (one.is_large or not one.is_crowded)), None)

    def _is_grid_by_shape(self, stack: Stack, grid: Stack | None, above: list[Block], later: Stack | None) -> bool:
        reading = self._reading
        if ties.is_claimed(stack, above[-1] if above else None, grid) and (grid or later):
            return False
        if stack.is_crowded and not ties.stands_out(stack, self._neighbours(stack)):
            return False
        if grid:
            lead = self._blocks(max(0, grid.start - _NEAR), grid.start)
            lacks_words = not _beside(grid, []) and max(map(listness, lead), default=0) < Listness.LINE_OF_WORDS
            if not ties.is_next_grid(stack, grid, lacks_words, above, reading):
                return False
        between = self._blocks(stack.stop, later.start) if later else []
        return ties.is_first_grid(stack, later, between, reading)

    def _neighbours(self, stack: Stack) -> list[Line]:
        """A few lines on each side, as far as a wider gap than the stack's own."""
        window, gap = self._window, stack.rows[-1].gap if len(stack.rows) > 1 else 0
        above = pairwise(reversed(window.between(stack.start - 5, stack.start + 1)))
        lines = [line for _, line in takewhile(lambda pair: pair[0].gap <= gap, above)]
        return [*lines, *takewhile(lambda line: line.gap <= gap, window.between(stack.stop, stack.stop + 5))]

    def _is_solution(self, stack: Stack, grid: Stack | None) -> bool:
        """Under a label that names answers, or set apart from a neighbouring grid that it repeats with blanks."""
        label = self._window.at(stack.start - 1)
        if not label or (grid and stack.start == grid.stop):
            return False
        if is_label(label) and (name := label_of(label.text)[0]) in (Name.ANSWERS, Name.GRID):
            return name is Name.ANSWERS
        if not is_label(label) and (self._reading.words_given or not grid):
            return False
        is_sparse = any(_is_blank(cell) for row in stack.grid[:_NEAR] for cell in row[:_NEAR])
        return is_sparse and any(_repeats(stack, other) for other in (grid, self._later(stack)) if other)

    # Where does the puzzle end?

    def _end_of_puzzle(self, choice: Choice, following: Stack) -> int:
        grid, lead, between, reading = choice.grid, choice.lead, choice.tail, self._reading
        has_words = bool(choice.beside) or any(self._list_bits(block, grid) for block in lead)
        has_words = has_words or ties.are_words_first(lead, between, reading)
        grid_touches = not self._window.lines[following.start].gap
        by_shape = ties.end_of_puzzle(lead, between, has_words, grid_touches, reading)
        least = max((index + 1 for index, block in enumerate(between) if block.is_whole), default=0)
        # One word is often in a grid by chance, so it counts only where no title and no other list is likelier.
        lone_words_count = not reading.words_given and not (lead and not has_words and between[-1].sort is Sort.TEXT)

        def pull(block: Block) -> float:
            is_like = not by_shape or look_of(block.lines) == look_of(between[by_shape - 1].lines)
            ours, theirs = (self._list_bits(block, one, lone_words_count and is_like) for one in (grid, following))
            return ours if ours > 2 * theirs else -theirs if theirs > 2 * ours else 0.0

        scores = [0.0, *accumulate(map(pull, between))]
        cut = max(
            range(len(scores)), key=lambda end: (scores[end] + _SHAPE_BITS * (end == by_shape), -abs(end - by_shape))
        )
        # A list that goes to the next grid takes its heading and its title along.
        while (
            0 < cut < by_shape
            and listness(between[cut - 1]) <= Listness.TITLE
            and between[cut - 1].sort is not Sort.WRAP
        ):
            cut -= 1
        while 0 < cut < len(between) and _is_same(between[cut].lines[0], between[cut - 1].lines[0]):
            cut -= 1
        return max(cut, least)

    # Which blocks are its words?

    def _split(self, block: Block, grid: Stack) -> Splitting:
        if (block, grid) not in self._splits:
            # `generate` and `convert` write an entry a line.
            found = choose_split(block.lines, [grid.evidence], self._reading, favours_lines=block.is_whole)
            if found.bits < _STRONG_BITS and listness(block) is Listness.NONE:
                found = found._replace(bits=0.0)
            self._splits[block, grid] = found
        return self._splits[block, grid]

    def _list_bits(self, block: Block, grid: Stack, may_be_lone: bool = False) -> float:
        """A line of one or two words may be a title, though it be hidden in the grid too."""
        is_lone = len(block.lines) == 1 and len(block.lines[0].text.split(maxsplit=2)) < 3
        if block.sort is not Sort.TEXT or (is_lone and not may_be_lone and listness(block) < Listness.LIST):
            return 0.0
        return self._split(block, grid).bits

    def _lists(self, choice: Choice) -> list[Block]:
        """The blocks that are found or that look most like a list, and those that look like them."""
        grid, lead = choice.grid, choice.lead
        texts = [block for block in (*lead, *choice.beside, *choice.tail) if block.sort is Sort.TEXT]
        levels = {block: listness(block) for block in texts}
        levels.update((block, Listness.LIST) for block in choice.beside if levels.get(block) is Listness.TITLE)
        least = Listness.LIST if self._reading.words_given else Listness.LINE_OF_WORDS
        lone = [block for block in texts if levels[block] < least and block in lead and len(block.lines) == 1]
        others = [block for block in texts if block not in lone or self._list_bits(block, grid)]
        may_be_lone = max(levels.values(), default=0) < Listness.LIST
        found = [block for block in others if self._list_bits(block, grid, may_be_lone)]
        core = [block for block in found if (may_be_lone or self._is_more_than_a_title(block, grid))]
        if not core:
            best = max((levels[block] for block in others), default=Listness.NONE)
            core = [
                block for block in others if levels[block] == best and (best >= least or (best and block not in lead))
            ]
        core = core or [block for block in lone if not self._reading.words_given and self._split(block, grid).bits]
        looks = {look_of(block.lines) for block in core}
        listed, is_past_core = [], False
        for block, below in zip(texts, [*texts[1:], None], strict=False):
            is_past_core = is_past_core or block in core
            if block in core or (core and self._goes_with(block, below, levels, looks, is_past_core, grid)):
                listed.append(block)
        return listed

    def _is_more_than_a_title(self, block: Block, grid: Stack) -> bool:
        """Puzzles hide the words of their titles, so beside a list it takes more than some of them."""
        entries = splits.entries_of(block.lines[:SAMPLE], self._split(block, grid).split)
        return listness(block) is not Listness.TITLE or (len(entries) > 3 and all(map(grid.evidence.holds, entries)))

    def _goes_with(
        self,
        block: Block,
        below: Block | None,
        levels: dict[Block, Listness],
        looks: set[tuple[bool, str]],
        is_past_core: bool,
        grid: Stack,
    ) -> bool:
        """Whether a block without evidence of its own is more of the list."""
        level, line = levels[block], block.lines[0]
        if level >= Listness.LIST:
            return level is Listness.NAMED or (look_of(block.lines) in looks and (is_past_core or len(block.lines) > 2))
        if not letter_total(line):
            return False
        heads_a_list = below is not None and levels[below] >= Listness.LINE_OF_WORDS
        entries = splits.by_delimiters(line)
        if len(block.lines) == 1 and entries and all(map(grid.evidence.holds, entries)):
            return is_past_core or (below is not None and below.touches and heads_a_list)
        is_like = look_of(block.lines) in looks and (" " not in line.text or level is Listness.LINE_OF_WORDS)
        is_last_entry = block.touches and line.text.count(" ") < 2 and not has_digit(line) and line.case != "mixed"
        return (
            level > Listness.NONE
            and is_past_core
            and not heads_a_list
            and (is_like or is_last_entry or (block.touches and line.text.isalpha()))
        )


def _is_same(one: Line, other: Line) -> bool:
    """A label and the words after its colon are two blocks of one line."""
    return one is other or (one.number == other.number and one.offset == other.offset and one.text.endswith(other.text))


def _is_part_of_its_list(stack: Stack, grid: Stack) -> bool:
    return stack.is_crowded and all(grid.evidence.holds(line.text) for line in stack.rows) and stack.width > 3


def _is_first_row(block: Block, stack: Stack) -> bool:
    return len(block.lines) == 1 and block.lines[0].text == stack.rows[0].text


def _is_blank(cell: str) -> bool:
    return not cell[:1].isalnum()


def _repeats(solution: Stack, grid: Stack) -> bool:
    ours, theirs = ([cell for row in stack.grid for cell in row] for stack in (solution, grid))
    if len(ours) != len(theirs) or sum(map(_is_blank, ours)) <= sum(map(_is_blank, theirs)):
        return False
    return all(_is_blank(one) or one.lower() == other.lower() for one, other in zip(ours, theirs, strict=True))


def _beside(grid: Stack, lead: list[Block]) -> list[Block]:
    """The columns of text beside a grid. They take from `lead` the cells just above them."""
    if not isinstance(grid.table, Table) or not grid.table.beside:
        return []
    columns = [text.split("\t") for text in grid.table.beside]
    places = {index for row in grid.rows for index, text in enumerate(row.fields or ()) if len(text) > 2}
    above: list[str] = []
    touches = not grid.rows[0].gap
    for block in reversed(lead.copy()):
        if not touches or not all(line.fields for line in block.lines):
            break
        touches, kept = block.touches, []
        taken: list[str] = []
        for line in block.lines:
            fields = line.fields or []
            is_over = [index in places and (index > 0 or not any(fields[1:])) for index in range(len(fields))]
            taken += [text for text, over in zip(fields, is_over, strict=True) if over]
            rest = ["" if over else text for text, over in zip(fields, is_over, strict=True)]
            kept += [replace(line_of_fields(rest, line.number, line.offset, True), gap=line.gap)] * any(rest)
        above[:0], block.lines = taken, kept
        if not kept:
            lead.remove(block)
    columns[0][:0] = above
    first = grid.rows[0]
    lines = [
        [line_of_fields([text, ""], first.number, first.offset, True) for text in column if text] for column in columns
    ]
    return [block for column in lines for block in blocks_of(column) if block.sort is not Sort.NUMBERS]
