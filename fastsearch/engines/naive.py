"""Each word, each cell, each direction, in plain Python: the definition of an occurrence."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, product

import numpy as np

from fastsearch.engines.base import Engine
from fastsearch.packed.batch import Batch
from fastsearch.packed.hits import Collector, Paths
from fastsearch.puzzle.alphabet import is_filler
from fastsearch.puzzle.geometry import Cell, distinct_directions, step
from fastsearch.puzzle.rules import Rules
from fastsearch.support.arrays import offsets_of

# A step in Python counts for this many against the budget, so that the budget bounds the time alike.
STEP_WEIGHT = 40


class OverBudgetError(Exception):
    pass


class PlainGrid:
    """A word and a cell are each a sequence of units, as `Lexicon.units_of` gives them."""

    def __init__(self, grid: list[list[Sequence[str]]], rules: Rules) -> None:
        self.rows, self.columns, self.wrap = len(grid), len(grid[0]), rules.wrap
        self.text = {(r, c): grid[r][c] for r, c in product(range(self.rows), range(self.columns)) if grid[r][c]}
        self.letters = Counter(chain.from_iterable(self.text.values()))
        self.directions = distinct_directions(rules.direction_codes, self.rows, self.columns, self.wrap)
        self.steps_left = rules.step_budget(self.rows * self.columns)

    def step(self, cell: Cell, direction: int) -> Cell | None:
        return step(cell, direction, self.rows, self.columns, self.wrap)

    def spend_a_step(self) -> None:
        self.steps_left -= STEP_WEIGHT
        if self.steps_left < 0:
            raise OverBudgetError

    def fits(self, word: Sequence[str], spelled: int, text: Sequence[str]) -> bool:
        """Whether a cell's text goes on with a word."""
        return word[spelled : spelled + len(text)] == text

    def starts(self, word: Sequence[str]) -> Iterable[Cell]:
        first = word[0]
        return [cell for cell, text in self.text.items() if text[0] == first and self.fits(word, 0, text)]

    def has_letters_of(self, word: Sequence[str]) -> bool:
        return self.letters.keys() >= set(word) and self.letters >= Counter(word)

    def straight(self, word: Sequence[str]) -> Iterator[tuple[list[Cell], int]]:
        for start in self.starts(word):
            for direction in self.directions if len(word) > len(self.text[start]) else [0]:
                if path := self.line(word, start, direction):
                    yield path, direction

    def line(self, word: Sequence[str], start: Cell, direction: int) -> list[Cell] | None:
        path, spelled = [start], len(self.text[start])
        while spelled < len(word):
            cell = self.step(path[-1], direction)
            if cell not in self.text or cell == start or not self.fits(word, spelled, self.text[cell]):
                return None
            path.append(cell)
            spelled += len(self.text[cell])
        return path

    def bending(self, word: Sequence[str]) -> Iterator[tuple[list[Cell], int]]:
        for start in self.starts(word) if self.has_letters_of(word) else ():
            if path := self.first_path(word, start):
                yield path, 0

    def first_path(self, word: Sequence[str], start: Cell) -> list[Cell] | None:
        """Depth first, trying cells by row and then column. The path is a dict, for order and lookup."""
        path: dict[Cell, None] = {}
        untried, spelled = [iter([start])], 0
        while untried:
            self.spend_a_step()
            cell = next(untried[-1], None)
            if cell is None:
                untried.pop()
                spelled -= len(self.text[path.popitem()[0]]) if path else 0
            elif cell not in path and self.fits(word, spelled, self.text[cell]):
                path[cell] = None
                spelled += len(self.text[cell])
                if spelled == len(word):
                    return list(path)
                around = (self.step(cell, direction) for direction in self.directions)
                untried.append(iter(sorted(other for other in around if other in self.text)))
        return None


class WildGrid(PlainGrid):
    """With a wildcard, straight words count against the budget too."""

    def __init__(self, grid: list[list[Sequence[str]]], rules: Rules, wildcard: str) -> None:
        super().__init__(grid, rules)
        self.wildcard = wildcard

    def fits(self, word: Sequence[str], spelled: int, text: Sequence[str]) -> bool:
        self.spend_a_step()
        return spelled + len(text) <= len(word) and all(
            given in (word[place], self.wildcard) or (word[place] == self.wildcard and not is_filler(given))
            for place, given in enumerate(text, spelled)
        )

    def starts(self, word: Sequence[str]) -> Iterable[Cell]:
        return (cell for cell, text in self.text.items() if self.fits(word, 0, text))

    def has_letters_of(self, word: Sequence[str]) -> bool:
        lacking = Counter(letter for letter in word if letter != self.wildcard) - self.letters
        return lacking.total() <= self.letters[self.wildcard] and len(word) <= self.letters.total()


class Naive(Engine):
    name = "naive"

    def build(self) -> None:
        pass

    def search_own(self, batch: Batch, rules: Rules, collector: Collector, jobs: int) -> None:
        self.search_shared(batch, rules, collector, jobs)

    def search_shared(self, batch: Batch, rules: Rules, collector: Collector, jobs: int) -> None:
        folded, wildcard = list(map(self.lexicon.units_of, self.lexicon.folded_cells(batch))), self.lexicon.wildcard
        for puzzle in range(len(batch)):
            codes = batch.cells[batch.starts[puzzle] : batch.starts[puzzle + 1]]
            if len(codes):
                grid = [[folded[code] for code in row] for row in codes.reshape(batch.rows[puzzle], -1).tolist()]
                board = WildGrid(grid, rules, wildcard) if wildcard else PlainGrid(grid, rules)
                try:
                    self._search_board(puzzle, board, rules, collector)
                except OverBudgetError:
                    collector.fail(puzzle, rules.over_budget)

    def _search_board(self, puzzle: int, board: PlainGrid, rules: Rules, collector: Collector) -> None:
        entries = self.lexicon.entries_of(puzzle)
        hits: list[int] = []
        paths: list[list[Cell]] = []

        def deliver() -> None:
            cells = np.array([row * board.columns + column for path in paths for row, column in path], np.int32)
            collector.allowance.spend(len(hits))
            collector.add(np.array(hits, np.int64), Paths(cells, offsets_of(np.array(list(map(len, paths))))))
            hits.clear()
            paths.clear()

        for place in np.flatnonzero(self.lexicon.wanted[entries.start : entries.stop]).tolist():
            word = self.lexicon.units_of(self.lexicon.folded_list[entries[place]])
            for path, direction in board.bending(word) if rules.bends else board.straight(word):
                hits.append(collector.layout.pack(puzzle, place, *path[0], direction))
                paths.append(path)
                if rules.first:
                    break
            if len(hits) > 10_000:
                deliver()
        if hits:
            deliver()
