"""Which candidates are grids, rather than the title, the words or the solution of another."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from fastsearch.readers.text import ties
from fastsearch.readers.text.choose.choice import blocks_beside
from fastsearch.readers.text.choose.words import ListChooser
from fastsearch.readers.text.evidence import SOME_BITS, STRONG_BITS
from fastsearch.readers.text.lines import Line, has_digit, letter_total
from fastsearch.readers.text.lists import choose_split
from fastsearch.readers.text.names import Name, label_of, name_of
from fastsearch.readers.text.propose.blocks import SAMPLE, Block, Sort, blocks_of, is_prose
from fastsearch.readers.text.propose.candidate import Candidate, is_label
from fastsearch.readers.text.propose.grids import grids_at, labelled_words
from fastsearch.readers.text.propose.sized import after_counted
from fastsearch.readers.text.propose.splits import by_gaps, entries_of
from fastsearch.readers.text.ties import Listness, listness
from fastsearch.readers.text.window import Window
from fastsearch.support.errors import InputError

# How many lines are looked at: for a candidate's words, and for a grid whose words it may be (fewer if it is large).
_NEAR, _FAR, _NEXT = 30, 300, 3
# How many words on one side of a candidate inside a list must speak for it.
_SOME = 6


class GridChooser:
    def __init__(self, window: Window, words: ListChooser) -> None:
        self._window, self._reading, self._words = window, window.reading, words
        self._candidates: dict[int, Candidate | None] = {}
        self._solutions: set[int] = set()
        self._labelled = range(0)

    def first_two(self) -> tuple[Candidate | None, Candidate | None]:
        """The window's first grid, and the one after it."""
        grid = next((candidate for candidate in self._candidates_from(0) if self._is_grid(candidate, None)), None)
        if grid is None:
            return None, None
        following = self._grid_after(grid)
        if following and (whole := self._joined(grid, following)):
            return whole, self._grid_after(whole)
        return grid, following

    def _grid_after(self, grid: Candidate) -> Candidate | None:
        self._labelled = labelled_words(self._window, grid)
        after = self._labelled.stop if self._labelled else after_counted(self._window, grid)
        return next((candidate for candidate in self._candidates_from(after) if self._is_grid(candidate, grid)), None)

    def _joined(self, upper: Candidate, lower: Candidate) -> Candidate | None:
        """Both as one grid, if only a blank line parts them and the words run across it."""
        if upper.stop != lower.start or upper.read is not lower.read or not ties.could_be_halves(upper, lower):
            return None
        whole = replace(upper, stop=lower.stop, rows=upper.rows + lower.rows)
        words = self._reading.given or entries_of(self._window.between(lower.stop, lower.stop + _NEAR), by_gaps)
        found = list(filter(whole.evidence.holds, words))
        across = (word for word in found if not upper.evidence.holds(word) and not lower.evidence.holds(word))
        return whole if 2 * len(found) > len(words) and whole.evidence.score(across) > STRONG_BITS / 2 else None

    def blocks(self, start: int, stop: int, grid: Candidate | None = None) -> list[Block]:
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

    def _candidates_from(self, index: int, stop: float = float("inf")) -> Iterator[Candidate]:
        deep = index + _FAR
        while index < stop and self._window.at(index):
            if index > deep and ties.is_more_of_a_list(self._window.between(index - 1, index + 4)):
                index += 1
                continue
            if index not in self._candidates:
                self._candidates[index] = self._best_candidate(index)
            if candidate := self._candidates[index]:
                yield candidate
            index = candidate.stop if candidate else index + 1

    def _best_candidate(self, index: int) -> Candidate | None:
        proposals = grids_at(self._window, index)
        if len(proposals) == 1 and not proposals[0].bits_needed:
            return proposals[0]
        given = self._reading.given * any(candidate.bits_needed for candidate in proposals)
        bits = {one: max(self._lines_bits(one.witnesses, one), one.evidence.score(given)) for one in proposals}
        likely = (candidate for candidate in proposals if bits[candidate] >= candidate.bits_needed)
        return max(likely, key=lambda candidate: (-candidate.rows_over, bits[candidate]), default=None)

    def _lines_bits(self, lines: Sequence[Line], grid: Candidate) -> float:
        return choose_split(lines[:SAMPLE], [grid.evidence], self._reading).bits if lines else 0.0

    def _is_grid(self, candidate: Candidate, grid: Candidate | None) -> bool:
        """`grid` is the one before, if this candidate would end its puzzle."""
        if self._is_solution(candidate, grid):
            self._solutions.update(line.offset for line in candidate.rows)
            return False
        if candidate.bits_needed:
            return not self._as_words(candidate, grid)
        if ties.is_surely_a_grid(candidate):
            is_ragged = isinstance(candidate.table, InputError) and not candidate.size
            return not (is_ragged and grid and self._lines_bits(candidate.rows, grid) >= STRONG_BITS)
        since = grid.stop if grid else 0
        if (grid and _goes_on_its_list(candidate, grid)) or self._is_within_a_list(candidate, since):
            return False
        return self._is_rather_a_grid(
            candidate, grid, self.blocks(max(since, candidate.start - _NEAR), candidate.start)
        )

    def _is_rather_a_grid(self, candidate: Candidate, grid: Candidate | None, above: list[Block]) -> bool:
        """Of packed lines, which could as well be words. Shape says which, unless the words say otherwise."""
        # Where the words are given, a rectangle that stands by itself is a grid, whatever lies in it.
        is_free = bool(self._reading.words_given) and candidate.is_even and not candidate.is_crowded
        if grid and is_free and not (above or candidate.is_one_line or ties.is_claimed(candidate, None, grid)):
            return True
        later = None if grid and not candidate.is_one_line else self._later(candidate)
        if not self._is_grid_by_shape(candidate, grid, above, later):
            if grid and candidate.is_one_line and not candidate.rows[0].gap:
                # The last word of a list holds itself, should the next list have it too.
                return False
            is_unlikely = candidate.is_one_line or (candidate.is_crowded and candidate.start > 0)
            bits = self._as_grid(candidate, above)
            return bits > SOME_BITS * is_unlikely and bits > self._as_words(candidate, grid)
        if is_free and all(ties.are_alike(candidate, one) for one in (grid, later) if one):
            return True
        bits = self._as_words(candidate, grid) if grid or not candidate.is_one_line else 0.0
        return bits <= SOME_BITS * bool(self._reading.words_given) or self._as_grid(candidate, above) >= bits

    def _is_within_a_list(self, candidate: Candidate, since: int) -> bool:
        """A long list has runs of one length, and their neighbours may lie in them. Most of a real grid's do."""
        window, start, stop, is_crowded = self._window, candidate.start, candidate.stop, candidate.is_crowded
        below = window.between(stop, stop + 3) if is_crowded else []
        if ties.goes_on_longer(candidate, below):
            return True
        if not start or candidate.rows[0].gap or not (is_crowded or _is_entry(candidate, window)):
            return False
        goes_on = start - since > _FAR and any(not line.gap for line in below[:1])
        if ties.stands_out(candidate, self._neighbours(candidate)) and not goes_on:
            return False
        sides = window.between(start - _SOME, start), window.between(stop, stop + _SOME)
        return not any(2 * sum(candidate.evidence.holds(line.text) for line in side) >= len(side) > 0 for side in sides)

    def _as_words(self, candidate: Candidate, grid: Candidate | None) -> float:
        later = self._later(candidate)
        others = [grid, later if later and len(later.grid) > 1 else None]
        if ties.is_imposing(candidate):
            others = [one for one in others if one and any(one.evidence.holds(row.text) for row in candidate.rows[:5])]
        return max((self._lines_bits(candidate.rows, other) for other in others if other), default=0.0)

    def _as_grid(self, candidate: Candidate, above: list[Block]) -> float:
        below = self.blocks(candidate.stop, candidate.stop + _NEAR, candidate)
        near = [*above[-3:], *blocks_beside(candidate, []), *below[:4]]
        # A title may be hidden in a row of its own length, and is no grid for that.
        words = [block for block in near if block.sort is Sort.TEXT and not _is_first_row(block, candidate)]
        return max((self._words.split(block, candidate).bits for block in words), default=0.0)

    def _later(self, candidate: Candidate) -> Candidate | None:
        """The next candidate that could be a grid with this one as its title or its words."""
        reach = _NEXT if ties.is_imposing(candidate) else _FAR
        likely = (one for one in self._candidates_from(candidate.stop, candidate.stop + reach) if not one.is_one_line)
        return next((one for one in likely if not one.is_crowded or (one.is_large and self._is_clear(one))), None)

    def _is_clear(self, candidate: Candidate) -> bool:
        """Of a candidate that touches lines like its own: whether it is more than a run in a long list."""
        return candidate.is_even and not self._is_within_a_list(candidate, since=candidate.start)

    def _is_grid_by_shape(
        self, candidate: Candidate, grid: Candidate | None, above: list[Block], later: Candidate | None
    ) -> bool:
        reading = self._reading
        if ties.is_claimed(candidate, above[-1] if above else None, grid) and (grid or later):
            return False
        is_word = candidate.is_one_line and candidate.is_packed
        if is_word and any(map(is_prose, self._window.between(candidate.start - 3, candidate.stop + 3))):
            return False
        if candidate.is_crowded and not ties.stands_out(candidate, self._neighbours(candidate)):
            return False
        if grid:
            lead = self.blocks(max(0, grid.start - _NEAR), grid.start)
            lacks_words = not blocks_beside(grid, []) and max(map(listness, lead), default=0) < Listness.LINE_OF_WORDS
            if not ties.is_next_grid(candidate, grid, lacks_words, above, reading):
                return False
        between = self.blocks(candidate.stop, later.start) if later else []
        return ties.is_first_grid(candidate, later, between, reading)

    def _neighbours(self, candidate: Candidate) -> list[Line]:
        """A few lines on each side, as far as a wider gap than the candidate's own."""
        window, gap = self._window, candidate.rows[-1].gap if len(candidate.rows) > 1 else 0
        above = pairwise(reversed(window.between(candidate.start - 5, candidate.start + 1)))
        lines = [line for _, line in takewhile(lambda pair: pair[0].gap <= gap, above)]
        return [*lines, *takewhile(lambda line: line.gap <= gap, window.between(candidate.stop, candidate.stop + 5))]

    def _is_solution(self, candidate: Candidate, grid: Candidate | None) -> bool:
        """Under a label that names answers, or set apart from a neighbouring grid that it repeats."""
        above = self._window.at(candidate.start - 1)
        if not above or (grid and candidate.start == grid.stop):
            return False
        if is_label(above) and (name := label_of(above.text)[0]) in (Name.ANSWERS, Name.GRID):
            return name is Name.ANSWERS
        if not grid or not any(map(letter_total, candidate.rows)):
            return False
        if above.gap and name_of(above.text) is Name.ANSWERS:
            return _repeats(candidate, grid)
        return (
            (is_label(above) or not self._reading.words_given)
            and _blanks(candidate) > _blanks(grid)
            and _repeats(candidate, grid)
        )


def _goes_on_its_list(candidate: Candidate, grid: Candidate) -> bool:
    """Whether it is the end of a list that stands beside the grid, or some words of one length that lie in that."""
    if ties.goes_on_beside(candidate, grid):
        return True
    could_be = candidate.is_crowded and candidate.width > 3 and ties.could_hold(grid, candidate)
    return could_be and all(grid.evidence.holds(line.text) for line in candidate.rows)


def _is_entry(candidate: Candidate, window: Window) -> bool:
    """Whether it is one word between others, though in another letter case."""
    around = window.between(candidate.start - 1, candidate.stop + 1)
    return (
        len(candidate.rows) == 1 < len(around) - 1
        and all(line.text.isalpha() for line in around)
        and not around[-1].gap
    )


def _is_first_row(block: Block, candidate: Candidate) -> bool:
    return len(block.lines) == 1 and block.lines[0].text == candidate.rows[0].text


def _blanks(candidate: Candidate) -> int:
    """Of its first rows."""
    return sum(not cell[:1].isalpha() for row in candidate.grid[:_NEAR] for cell in row[:_FAR])


def _repeats(solution: Candidate, grid: Candidate) -> bool:
    ours, theirs = ([cell for row in candidate.grid for cell in row] for candidate in (solution, grid))
    pairs = zip(ours, theirs, strict=False)
    return len(ours) == len(theirs) and all(
        not one[:1].isalpha() or one.lower() == other.lower() for one, other in pairs
    )
