"""One grid, walked in plain Python, for what a search does not report."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from fastsearch.engines.naive import STEP_WEIGHT, OverBudgetError
from fastsearch.packed.batch import Batch
from fastsearch.puzzle.geometry import distinct_directions, step
from fastsearch.puzzle.rules import Rules


class _Neighbours(dict[int, list[int]]):
    """The cells that are one allowed step from each cell, by row and then column."""

    def __init__(self, rows: int, columns: int, rules: Rules) -> None:
        self._shape = rows, columns, rules.wrap
        self._directions = distinct_directions(rules.direction_codes, *self._shape)

    def toward(self, cell: int, direction: int) -> int | None:
        columns = self._shape[1]
        reached = step(divmod(cell, columns), direction, *self._shape)
        return None if reached is None else reached[0] * columns + reached[1]

    def __missing__(self, cell: int) -> list[int]:
        reached = (self.toward(cell, direction) for direction in self._directions)
        self[cell] = around = sorted(other for other in reached if other is not None)
        return around


_neighbours = lru_cache(maxsize=4)(_Neighbours)


class Walker:
    """Cells are numbered row by row, and words are folded."""

    def __init__(self, batch: Batch, puzzle: int, folded_cells: Sequence[str], rules: Rules) -> None:
        self.rows, self.columns = int(batch.rows[puzzle]), int(batch.columns[puzzle])
        self._codes = batch.cells[batch.starts[puzzle] : batch.starts[puzzle + 1]].data
        self._texts = folded_cells
        self._around = _neighbours(self.rows, self.columns, rules)
        self._steps_left = rules.step_budget(self.rows * self.columns)

    def spells(self, word: str, path: Sequence[int]) -> bool:
        """Whether a path of allowed steps, which may bend, is an occurrence of the word."""
        texts = [self._texts[self._codes[cell]] for cell in path]
        joined = all(after in self._around[before] for before, after in pairwise(path))
        return joined and all(texts) and "".join(texts) == word and len(set(path)) == len(path)

    def line(self, word: str, start: int, direction: int) -> tuple[int, ...] | None:
        path, cell, letters = [], start, 0
        while letters < len(word):
            path.append(cell)
            letters += len(self._texts[self._codes[cell]]) or len(word)
            if (following := self._around.toward(cell, direction)) is None:
                break
            cell = following
        return tuple(path) if self.spells(word, path) else None

    def bending(self, word: str, start: int) -> Iterator[tuple[int, ...]]:
        """Every path from a cell, where a search reports only the first."""
        texts, codes, around = self._texts, self._codes, self._around
        path: list[int] = []
        spelled, untried = [0], [iter([start])]
        while untried:
            for cell in untried[-1]:
                text = texts[codes[cell]]
                if text and word.startswith(text, spelled[-1]) and cell not in path:
                    self._steps_left -= 4 * STEP_WEIGHT
                    if self._steps_left < 0:
                        raise OverBudgetError
                    if spelled[-1] + len(text) == len(word):
                        yield (*path, cell)
                        continue
                    path.append(cell)
                    spelled.append(spelled[-1] + len(text))
                    untried.append(iter(around[cell]))
                    break
            else:
                del untried[-1], spelled[-1], path[-1:]
