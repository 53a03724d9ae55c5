"""Which stacks are grids, rather than the title, the words or the solution of another."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from fastsearch.readers.text import ties
from fastsearch.readers.text.choose.beside import blocks_beside
from fastsearch.readers.text.choose.words import ListChooser
from fastsearch.readers.text.evidence import SOME_BITS, STRONG_BITS
from fastsearch.readers.text.lines import Line, has_digit, letter_total
from fastsearch.readers.text.lists import choose_split
from fastsearch.readers.text.names import Name, label_of, name_of
from fastsearch.readers.text.propose.blocks import SAMPLE, Block, Sort, blocks_of, is_prose
from fastsearch.readers.text.propose.grids import after_counted, grids_at, labelled_words
from fastsearch.readers.text.propose.splits import by_gaps, entries_of
from fastsearch.readers.text.propose.stack import Stack, is_label
from fastsearch.readers.text.ties import Listness, listness
from fastsearch.readers.text.window import Window
from fastsearch.support.errors import InputError

# How many lines are looked at: for a stack's own words, and for a grid whose words it may be (fewer if it is large).
_NEAR, _FAR, _NEXT = 30, 300, 3
# How many words on one side of a stack inside a list must speak for it.
_SOME = 6


class GridChooser:
    def __init__(self, window: Window, words: ListChooser) -> None:
        self._window, self._reading, self._words = window, window.reading, words
        self._stacks: dict[int, Stack | None] = {}
        self._solutions: set[int] = set()
        self._labelled = range(0)

    def first_two(self) -> tuple[Stack | None, Stack | None]:
        """The window's first grid, and the one after it."""
        grid = next((stack for stack in self._stacks_from(0) if self._is_grid(stack, None)), None)
        if grid is None:
            return None, None
        following = self._grid_after(grid)
        if following and (whole := self._joined(grid, following)):
            return whole, self._grid_after(whole)
        return grid, following

    def _grid_after(self, grid: Stack) -> Stack | None:
        self._labelled = labelled_words(self._window, grid)
        after = self._labelled.stop if self._labelled else after_counted(self._window, grid)
        return next((stack for stack in self._stacks_from(after) if self._is_grid(stack, grid)), None)

    def _joined(self, upper: Stack, lower: Stack) -> Stack | None:
        """Both as one grid, if only a blank line parts them and the words run across it."""
        if upper.stop != lower.start or upper.read is not lower.read or not ties.could_be_halves(upper, lower):
            return None
        whole = replace(upper, stop=lower.stop, rows=upper.rows + lower.rows)
        words = self._reading.given or entries_of(self._window.between(lower.stop, lower.stop + _NEAR), by_gaps)
        found = list(filter(whole.evidence.holds, words))
        across = (word for word in found if not upper.evidence.holds(word) and not lower.evidence.holds(word))
        return whole if 2 * len(found) > len(words) and whole.evidence.score(across) > STRONG_BITS / 2 else None

    def blocks(self, start: int, stop: int, grid: Stack | None = None) -> list[Block]:
        if start >= stop:
            return []
        if (labelled := self._labelled) and start <= labelled.start and labelled.stop <= stop:
            lines = self._window.between(labelled.start, labelled.stop)
            listed = Block(Sort.TEXT, lines, is_named=True, is_labelled=True, is_whole=True)
            listed.is_exact = self._window.ends_in_fields(labelled.stop)
            return [*self.blocks(start, labelled.start, grid), listed, *self.blocks(labelled.stop, stop, grid)]
        has_digits = (
            grid is not None and bool(grid.rows) and grid.rows[-1].text[-1].isdigit() and has_digit(grid.rows[0])
        )
        return blocks_of(self._window.between(start, stop), self._solutions, has_digits, bool(grid and grid.size))

    def _stacks_from(self, index: int, stop: float = float("inf")) -> Iterator[Stack]:
        deep = index + _FAR
        while index < stop and self._window.at(index):
            if index > deep and ties.is_more_of_a_list(self._window.between(index - 1, index + 4)):
                index += 1
                continue
            if index not in self._stacks:
                self._stacks[index] = self._best_stack(index)
            if stack := self._stacks[index]:
                yield stack
            index = stack.stop if stack else index + 1

    def _best_stack(self, index: int) -> Stack | None:
        proposals = grids_at(self._window, index)
        if len(proposals) == 1 and not proposals[0].bits_needed:
            return proposals[0]
        given = self._reading.given * any(stack.bits_needed for stack in proposals)
        bits = {one: max(self._lines_bits(one.witnesses, one), one.evidence.score(given)) for one in proposals}
        likely = (stack for stack in proposals if bits[stack] >= stack.bits_needed)
        return max(likely, key=lambda stack: (-stack.rows_over, bits[stack]), default=None)

    def _lines_bits(self, lines: Sequence[Line], grid: Stack) -> float:
        return choose_split(lines[:SAMPLE], [grid.evidence], self._reading).bits if lines else 0.0

    def _is_grid(self, stack: Stack, grid: Stack | None) -> bool:
        """`grid` is the one before, if this stack would end its puzzle."""
        if self._is_solution(stack, grid):
            self._solutions.update(line.offset for line in stack.rows)
            return False
        if stack.bits_needed:
            return not self._as_words(stack, grid)
        if ties.is_surely_a_grid(stack):
            is_ragged = isinstance(stack.table, InputError) and not stack.size
            return not (is_ragged and grid and self._lines_bits(stack.rows, grid) >= STRONG_BITS)
        if grid and (ties.goes_on_beside(stack, grid) or _is_part_of_its_list(stack, grid)):
            return False
        since = grid.stop if grid else 0
        if self._is_within_a_list(stack, stack.start - since > _FAR):
            return False
        above = self.blocks(max(since, stack.start - _NEAR), stack.start)
        is_open = not above and not stack.is_crowded and not stack.is_one_line and stack.is_even
        if grid and self._reading.words_given and is_open and not ties.is_claimed(stack, None, grid):
            return True
        later = None if grid and not stack.is_one_line else self._later(stack)
        by_shape = self._is_grid_by_shape(stack, grid, above, later)
        is_headed = bool(above) and (is_label(above[-1].lines[0]) or (above[-1].sort is Sort.LABEL and len(above) > 1))
        is_plain = stack.is_even and not stack.is_crowded and not is_headed
        is_like_others = all(ties.are_alike(stack, other) for other in (grid, later) if other)
        if by_shape and self._reading.words_given and is_plain and is_like_others:
            return True
        if by_shape:
            bits = self._as_words(stack, grid) if grid or not stack.is_one_line else 0.0
            return bits <= SOME_BITS * bool(self._reading.words_given) or self._as_grid(stack, above) >= bits
        bits = self._as_grid(stack, above)
        is_unlikely = stack.is_one_line or (stack.is_crowded and stack.start > 0)
        return bits > SOME_BITS * is_unlikely and bits > self._as_words(stack, grid)

    def _is_within_a_list(self, stack: Stack, is_deep: bool) -> bool:
        """A long list has runs of one length, and their neighbours may lie in them. Most of a real grid's do."""
        window = self._window
        below = window.between(stack.stop, stack.stop + 3) if stack.is_crowded else []
        if ties.goes_on_longer(stack, below):
            return True
        is_inside = stack.start > 0 and not stack.rows[0].gap and (stack.is_crowded or _is_entry(stack, window))
        if not (is_inside or (is_deep and (stack.is_crowded or not stack.is_large))):
            return False
        if ties.stands_out(stack, self._neighbours(stack)) and not (is_deep and any(not one.gap for one in below[:1])):
            return False
        sides = window.between(stack.start - _SOME, stack.start), window.between(stack.stop, stack.stop + _SOME)
        return not any(2 * sum(stack.evidence.holds(line.text) for line in side) >= len(side) > 0 for side in sides)

    def _as_words(self, stack: Stack, grid: Stack | None) -> float:
        later = self._later(stack)
        others = [grid, later if later and len(later.grid) > 1 else None]
        if ties.is_imposing(stack):
            others = [one for one in others if one and any(one.evidence.holds(row.text) for row in stack.rows[:5])]
        return max((self._lines_bits(stack.rows, other) for other in others if other), default=0.0)

    def _as_grid(self, stack: Stack, above: list[Block]) -> float:
        below = self.blocks(stack.stop, stack.stop + _NEAR, stack)
        near = [*above[-3:], *blocks_beside(stack, []), *below[:4]]
        # A title may be hidden in a row of its own length, and is no grid for that.
        words = [block for block in near if block.sort is Sort.TEXT and not _is_first_row(block, stack)]
        return max((self._words.split(block, stack).bits for block in words), default=0.0)

    def _later(self, stack: Stack) -> Stack | None:
        """The next stack that could be a grid with this one as its title or its words."""
        stacks = self._stacks_from(stack.stop, stack.stop + (_NEXT if ties.is_imposing(stack) else _FAR))
        likely = (one for one in stacks if not one.is_one_line)
        return next((one for one in likely if not one.is_crowded or (one.is_large and self._is_clear(one))), None)

    def _is_clear(self, stack: Stack) -> bool:
        """Of a stack that touches lines like its own: whether it is more than a run in a long list."""
        return stack.is_even and not self._is_within_a_list(stack, is_deep=False)

    def _is_grid_by_shape(self, stack: Stack, grid: Stack | None, above: list[Block], later: Stack | None) -> bool:
        reading = self._reading
        if ties.is_claimed(stack, above[-1] if above else None, grid) and (grid or later):
            return False
        is_word = stack.is_one_line and stack.is_packed
        if is_word and any(map(is_prose, self._window.between(stack.start - 3, stack.stop + 3))):
            return False
        if stack.is_crowded and not ties.stands_out(stack, self._neighbours(stack)):
            return False
        if grid:
            lead = self.blocks(max(0, grid.start - _NEAR), grid.start)
            lacks_words = not blocks_beside(grid, []) and max(map(listness, lead), default=0) < Listness.LINE_OF_WORDS
            if not ties.is_next_grid(stack, grid, lacks_words, above, reading):
                return False
        between = self.blocks(stack.stop, later.start) if later else []
        return ties.is_first_grid(stack, later, between, reading)

    def _neighbours(self, stack: Stack) -> list[Line]:
        """A few lines on each side, as far as a wider gap than the stack's own."""
        window, gap = self._window, stack.rows[-1].gap if len(stack.rows) > 1 else 0
        above = pairwise(reversed(window.between(stack.start - 5, stack.start + 1)))
        lines = [line for _, line in takewhile(lambda pair: pair[0].gap <= gap, above)]
        return [*lines, *takewhile(lambda line: line.gap <= gap, window.between(stack.stop, stack.stop + 5))]

    def _is_solution(self, stack: Stack, grid: Stack | None) -> bool:
        """Under a label that names answers, or set apart from a neighbouring grid that it repeats."""
        above = self._window.at(stack.start - 1)
        if not above or (grid and stack.start == grid.stop):
            return False
        if is_label(above) and (name := label_of(above.text)[0]) in (Name.ANSWERS, Name.GRID):
            return name is Name.ANSWERS
        if not grid or not any(map(letter_total, stack.rows)):
            return False
        if above.gap and name_of(above.text) is Name.ANSWERS:
            # Its empty rows and columns may be lost.
            return _repeats(stack, grid) or 2 * _blanks(stack) > sum(map(len, stack.grid[:_NEAR]))
        return (
            (is_label(above) or not self._reading.words_given)
            and _blanks(stack) > _blanks(grid)
            and _repeats(stack, grid)
        )


def _is_part_of_its_list(stack: Stack, grid: Stack) -> bool:
    could_be = stack.is_crowded and stack.width > 3 and ties.could_hold(grid, stack)
    return could_be and all(grid.evidence.holds(line.text) for line in stack.rows)


def _is_entry(stack: Stack, window: Window) -> bool:
    """Whether it is one word between others, though in another letter case."""
    around = window.between(stack.start - 1, stack.stop + 1)
    return len(stack.rows) == 1 < len(around) - 1 and all(line.text.isalpha() for line in around) and not around[-1].gap


def _is_first_row(block: Block, stack: Stack) -> bool:
    return len(block.lines) == 1 and block.lines[0].text == stack.rows[0].text


def _blanks(stack: Stack) -> int:
    """Of its first rows."""
    return sum(not cell[:1].isalpha() for row in stack.grid[:_NEAR] for cell in row[:_FAR])


def _repeats(solution: Stack, grid: Stack) -> bool:
    ours, theirs = ([cell for row in stack.grid for cell in row] for stack in (solution, grid))
    pairs = zip(ours, theirs, strict=False)
    return len(ours) == len(theirs) and all(
        not one[:1].isalpha() or one.lower() == other.lower() for one, other in pairs
    )
