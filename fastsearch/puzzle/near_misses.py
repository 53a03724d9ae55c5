"""Where a missing word lies with one letter wrong: a hint, since the cause is usually a typing slip."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from fastsearch.puzzle.alphabet import fold_cell, fold_word, is_filler, letters_of
from fastsearch.puzzle.cells import Grid
from fastsearch.puzzle.geometry import DIRECTIONS, STEPS, WRAPS, Cell, distinct_directions, step, straight_cells
from fastsearch.puzzle.rules import Rules
from fastsearch.support.arrays import Array
from fastsearch.support.terminal import printable

# A word of two letters has a near miss beside every one of them.
SHORTEST, LONGEST = 3, 100
# Work is counted in cells that numpy looks at, a few nanoseconds each.
_WORD_BUDGET, _GRID_BUDGET, _PYTHON_STEP = 150_000_000, 600_000_000, 500
_BAND_CELLS = 1 << 16
# The kinds of cell that every word's table has. A barrier is a hole, a filler or the edge.
_BARRIER, _OTHER_LETTER = 0, 1
# A state is twice the letters spelled so far, plus one once the wrong letter has been met.
_DEAD = -1


@dataclass(frozen=True, slots=True)
class NearMiss:
    """Cells that would spell a word, if the cell `wrong` held `expected` rather than `found`."""

    path: tuple[Cell, ...]
    direction: str | None
    wrong: Cell
    found: str
    expected: str


def describe(miss: NearMiss, base: int) -> str:
    start, wrong, end = (f"({r + base}, {c + base})" for r, c in (miss.path[0], miss.wrong, miss.path[-1]))
    way = f"going {miss.direction}" if miss.direction else f"to {end}"
    return printable(f"near miss from {start} {way}: {wrong} holds {miss.found}, not {miss.expected}")


class NearMissFinder:
    """Searches one grid. The work is bounded for each word and for the grid; past that, it finds no more."""

    def __init__(self, grid: Grid, rules: Rules) -> None:
        self._grid, self._rules = grid, rules
        self._rows, self._columns = len(grid), len(grid[0])
        self._directions = distinct_directions(rules.direction_codes, self._rows, self._columns, rules.wrap)
        self._grid_budget, self._budget = _GRID_BUDGET, 0
        texts, codes = _coded(grid[: max(1, _WORD_BUDGET // 8 // self._columns)])
        self._letters = {
            code: tuple(letters_of(fold_cell(text, rules))) for code, text in texts.items() if not is_filler(text)
        }
        self._code_count = max(texts) + 1
        # A border of one cell holds what lies beyond each edge: the far side, or holes.
        self._codes = np.zeros((len(codes) + 2, self._columns + 2), codes.dtype)
        self._codes[1:-1, 1:-1] = codes
        wraps_rows, wraps_columns = WRAPS[rules.wrap]
        self._wraps = wraps_rows and len(codes) == self._rows, wraps_columns
        if self._wraps[0]:
            self._codes[[0, -1]] = self._codes[[-2, 1]]
        if self._wraps[1]:
            self._codes[:, [0, -1]] = self._codes[:, [-2, 1]]

    def find(self, word: str, most: int = 3) -> list[NearMiss]:
        self._budget = granted = min(_WORD_BUDGET, self._grid_budget)
        folded = tuple(letters_of(fold_word(word, self._rules)))
        if not SHORTEST <= len(folded) <= LONGEST or not self._directions or most < 1:
            return []
        found: dict[frozenset[Cell], NearMiss] = {}
        for miss in chain.from_iterable(map(self._misses, _readings(word, folded, self._rules))):
            found.setdefault(frozenset(miss.path), miss)
            if len(found) == most:
                break
        self._grid_budget -= granted - self._budget
        return list(found.values())

    def _misses(self, word: _Reading) -> Iterator[NearMiss]:
        kinds: dict[tuple[str, ...], int] = {(): _BARRIER, ("",): _OTHER_LETTER}
        kind_of = np.zeros(self._code_count, np.int32)
        for code, letters in self._letters.items():
            foreign = len(letters) == 1 and letters[0] not in word.letters
            kind_of[code] = _OTHER_LETTER if foreign else kinds.setdefault(letters, len(kinds))
        self._budget -= (len(self._letters) + len(kinds) * word.goal) * _PYTHON_STEP
        if self._budget < 0:
            return
        # The last row, which a dead state indexes too, is the goal's: nothing follows it.
        table = [[word.after(state, cell) for cell in kinds] for state in range(word.goal + 1)]
        walk = self._bending if self._rules.bends else self._straight
        for path, direction in walk(table, kind_of):
            state = 0
            for row, column in path:
                spelled, state = state >> 1, table[state][kind_of[self._codes[row + 1, column + 1]]]
                if state & 1:
                    found = self._grid[row][column]
                    expected = in_case_of(found, "".join(word.letters[spelled : state >> 1]), self._rules)
                    yield NearMiss(path, direction, (row, column), found, expected)
                    break

    def _straight(self, table: list[list[int]], kind_of: Array) -> Iterator[tuple[tuple[Cell, ...], str]]:
        """Walks from every cell of a band of rows, in every direction at once."""
        moves, goal, width = np.array(table, np.int32), len(table) - 1, self._columns
        steps = [STEPS[direction] for direction in self._directions]
        downs, rights = np.array(steps).T
        height = max(1, _BAND_CELLS // width)
        for top in range(0, len(self._codes) - 2, height):
            kinds = kind_of.take(self._codes[top : top + height + 2])
            rows = len(kinds) - 2
            seconds = np.stack([kinds[1 + d : 1 + d + rows, 1 + r : 1 + r + width] for d, r in steps])
            states = moves.take(moves[0].take(kinds[1:-1, 1:-1]) * moves.shape[1] + seconds).ravel()
            self._budget -= len(states)
            walks = np.flatnonzero(states != _DEAD)
            states = states[walks]
            way, start = np.divmod(walks, rows * width)
            row, column = np.divmod(start + top * width, width)
            row, column = row + downs[way], column + rights[way]
            ended = []
            while len(walks) and self._budget > 0:
                self._budget -= 4 * len(walks)
                if self._wraps[0]:
                    row %= self._rows
                if self._wraps[1]:
                    column %= width
                if (done := states == goal).any():
                    ended.append(np.stack([walks[done] % (rows * width), way[done], row[done], column[done]]))
                row, column = row + downs[way], column + rights[way]
                states = moves[states, kind_of.take(self._codes[row + 1, column + 1])]
                alive = np.flatnonzero(states != _DEAD)
                walks, states, way, row, column = (part[alive] for part in (walks, states, way, row, column))
            if ended:
                yield from self._lines(np.concatenate(ended, axis=1), top, table, kind_of)
            if self._budget <= 0:
                return

    def _lines(
        self, ended: Array, top: int, table: list[list[int]], kind_of: Array
    ) -> Iterator[tuple[tuple[Cell, ...], str]]:
        for index in np.lexsort(ended[1::-1]):
            start, way, end_row, end_column = ended[:, index].tolist()
            first, direction = divmod(start + top * self._columns, self._columns), self._directions[way]
            path = straight_cells(first, (end_row, end_column), direction, self._rows, self._columns)
            state = 0
            for row, column in path:
                state = table[state][kind_of[self._codes[row + 1, column + 1]]]
            # A walk that wrapped on to its own cells falls short when each is taken once.
            if state == len(table) - 1:
                yield path, DIRECTIONS[direction]
            self._budget -= len(path) * _PYTHON_STEP
            if self._budget <= 0:
                return

    def _bending(self, table: list[list[int]], kind_of: Array) -> Iterator[tuple[tuple[Cell, ...], None]]:
        """Depth first. Starts with the right letter come first: any neighbour will do for a wrong one."""
        rows = min(len(self._codes) - 2, max(1, _BAND_CELLS // self._columns))
        kinds = kind_of.take(self._codes[1 : rows + 1, 1 : _BAND_CELLS + 1][:, : self._columns]).tolist()
        kind_at = {(row, column): kind for row in range(rows) for column, kind in enumerate(kinds[row])}
        self._budget -= len(kind_at) * _PYTHON_STEP
        around: dict[Cell, list[Cell]] = {}
        for start in sorted(kind_at, key=lambda cell: table[0][kind_at[cell]] & 1):
            path: list[Cell] = []
            states, untried = [0], [iter([start])]
            while untried and self._budget > 0:
                self._budget -= _PYTHON_STEP
                cell = next(untried[-1], None)
                if cell is None:
                    del untried[-1], states[-1], path[-1:]
                elif (state := table[states[-1]][kind_at[cell]]) != _DEAD and cell not in path:
                    if state == len(table) - 1:
                        yield (*path, cell), None
                        break
                    if cell not in around:
                        steps = (
                            step(cell, direction, self._rows, self._columns, self._rules.wrap)
                            for direction in self._directions
                        )
                        around[cell] = sorted(other for other in steps if other in kind_at)
                    path.append(cell)
                    states.append(state)
                    untried.append(iter(around[cell]))


@dataclass(frozen=True)
class _Reading:
    """A folded word. A wrong cell at letter `i` stands for `spans[i]` letters."""

    letters: tuple[str, ...]
    spans: tuple[int, ...]

    @property
    def goal(self) -> int:
        return 2 * len(self.letters) + 1

    def after(self, state: int, cell: tuple[str, ...]) -> int:
        spelled = state >> 1
        wanted = self.letters[spelled : spelled + len(cell)]
        if not cell or len(wanted) < len(cell):
            return _DEAD
        if wanted == cell:
            return state + 2 * len(cell)
        if state & 1 or sum(map(str.__ne__, wanted, cell)) > 1:
            return _DEAD
        return state + 1 + 2 * (len(cell) if len(cell) > 1 else self.spans[spelled])


def _readings(word: str, folded: tuple[str, ...], rules: Rules) -> Iterator[_Reading]:
    """A letter such as ß folds to two, and a grid may give it two cells or one."""
    yield _Reading(folded, (1,) * len(folded))
    if not word.isascii():
        sizes = [len(letters_of(fold_word(letter, rules))) for letter in letters_of(word)]
        spans = tuple(span for size in sizes for span in range(size, 0, -1))
        if len(spans) == len(folded) and max(spans) > 1:
            yield _Reading(folded, spans)


def _coded(rows: Sequence[Sequence[str]]) -> tuple[dict[int, str], Array]:
    """The text of each code, and the rows as codes. A hole is 0."""
    if all(isinstance(row, str) for row in rows):
        text = "".join(map(str, rows))
        data, kind = (text.encode(), "u1") if text.isascii() else (text.encode("utf-32-le"), "<u4")
        return {ord(cell): cell for cell in set(text)}, np.frombuffer(data, kind).reshape(len(rows), -1)
    code_of = {"": 0}
    codes = np.array([[code_of.setdefault(cell, len(code_of)) for cell in row] for row in rows], np.int32)
    return dict(enumerate(code_of)), codes


def in_case_of(cell: str, letters: str, rules: Rules) -> str:
    return letters if rules.exact or cell.islower() else letters.upper()
