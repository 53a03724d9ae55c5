"""The cursor, and the cells that the player has picked so far with the mouse or the keys."""

from __future__ import annotations

from fastsearch.game.state import Game, Outcome
from fastsearch.puzzle.geometry import WRAPS, Cell


class Selection:
    """A straight word is picked by its two ends, and a bending word cell by cell."""

    def __init__(self, game: Game) -> None:
        self._game = game
        letters = ((row, column) for row, cells in enumerate(game.grid) for column, cell in enumerate(cells) if cell)
        self.cursor: Cell = next(letters, (0, 0))
        self._picked: list[Cell] = []
        self._dragged = self._pressed_again = False

    @property
    def cells(self) -> list[Cell]:
        """What to show as selected."""
        if self._game.rules.bends or not self._picked:
            return self._picked
        (row, column), start = self._picked[0], self._picked[0]
        down, right = self.cursor[0] - row, self.cursor[1] - column
        steps = max(abs(down), abs(right))
        if not steps:
            return [start]
        if down and right and abs(down) != abs(right):
            return [start, self.cursor]
        return [(row + down // steps * n, column + right // steps * n) for n in range(steps + 1)]

    @property
    def _is_on_a_hole(self) -> bool:
        return not self._game.grid[self.cursor[0]][self.cursor[1]]

    def cancel(self) -> None:
        self._picked = []

    def move(self, down: int, right: int) -> None:
        game, (row, column) = self._game, self.cursor
        wraps_rows, wraps_columns = WRAPS[game.rules.wrap]
        self.cursor = (
            _moved(row + down, game.rows, wraps_rows),
            _moved(column + right, game.columns, wraps_columns),
        )

    def pick(self) -> Outcome | None:
        """Take the cell under the cursor. The far end, or a bending word's last cell again, answers."""
        if self._is_on_a_hole:
            self.cancel()
        elif not self._picked:
            self._picked = [self.cursor]
        elif not self._game.rules.bends or self.cursor == self._picked[-1]:
            return self.submit()
        elif not self._extend():
            self._picked = [self.cursor]
        return None

    def submit(self) -> Outcome | None:
        if not self._picked:
            return self.pick()
        game = self._game
        if game.rules.bends:
            self._extend()
        cells, self._picked = self.cells, []
        # Picking one cell twice is how a player takes it back, unless that cell is a whole word.
        if len(cells) == 1 and not game.is_word(cells[0]):
            return None
        return game.trace(cells) if game.rules.bends else game.span(cells[0], self.cursor)

    def press(self, cell: Cell) -> None:
        self.cursor, self._dragged = cell, False
        if self._is_on_a_hole:
            self.cancel()
        elif self._game.rules.bends:
            self._pressed_again = self._picked[-1:] == [cell]
            if not self._pressed_again:
                self.pick()
        else:
            self._pressed_again = bool(self._picked)
            self._picked = self._picked or [cell]

    def drag(self, cell: Cell) -> None:
        if cell == self.cursor or not self._picked:
            return
        if not self._game.rules.bends:
            # A drag starts where the button went down, whatever an earlier click had picked.
            self._picked = self._picked if self._dragged else [self.cursor]
            self.cursor, self._dragged = cell, True
            return
        previous, self.cursor = self.cursor, cell
        if self._extend():
            self._dragged = True
        else:
            self.cursor = previous

    def release(self) -> Outcome | None:
        return self.submit() if self._picked and (self._dragged or self._pressed_again) else None

    def _extend(self) -> bool:
        """Add the cursor's cell to a bending word, or go back to it."""
        if self.cursor in self._picked:
            del self._picked[self._picked.index(self.cursor) + 1 :]
        elif self._game.are_neighbours(self._picked[-1], self.cursor):
            self._picked.append(self.cursor)
        else:
            return False
        return True


def _moved(place: int, size: int, wraps: bool) -> int:
    return place % size if wraps else min(max(place, 0), size - 1)
