"""The grid on the full screen. It draws only the lines in view, so any size of grid will do."""

from __future__ import annotations

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from fastsearch.game import colours
from fastsearch.game.selection import Selection
from fastsearch.game.state import Game, Outcome
from fastsearch.puzzle.geometry import Cell
from fastsearch.support.terminal import padded, printable, width

_LEFT_BUTTON = 1


class GridView(ScrollView, can_focus=False):
    class Changed(Message):
        """The mouse changed the selection, and perhaps gave an answer."""

        def __init__(self, outcome: Outcome | None) -> None:
            super().__init__()
            self.outcome = outcome

    def __init__(self, game: Game, selection: Selection) -> None:
        super().__init__()
        self._game, self._selection = game, selection
        self._texts = {cell: printable(cell) for cell in {cell for row in game.grid for cell in row}}
        self._widest = max(1, *map(width, self._texts.values()))
        self._styles: dict[Cell, Style] = {}
        self._pressed = False
        self.pitch = self._widest + 2

    def fit(self, columns: int, lines: int) -> None:
        """Take the roomiest look that the space allows: padding and a border go before scrolling starts."""
        game = self._game
        roomy = (self._widest + 2) * game.columns + 2 <= columns
        self.pitch = self._widest + (2 if roomy else 1)
        self.virtual_size = size = Size(self.pitch * game.columns + (not roomy), game.rows)
        framed = size.width + 2 <= columns and size.height + 2 <= lines
        self.set_class(framed, "framed")
        self.styles.width = min(columns, size.width + 2 * framed + (size.height > lines))
        self.styles.height = min(lines, size.height + 2 * framed + (size.width > columns))

    def redraw(self) -> None:
        game, styles = self._game, {}
        if game.is_over:
            styles = {cell: colours.REVEALED for word in game.unfound for cell in game.place_of(word)}
        for number, cells in enumerate(game.found.values()):
            found = Style(color=colours.BACKGROUND, bgcolor=colours.word_colour(number), bold=True)
            styles.update(dict.fromkeys(cells, found))
        if not game.is_over:
            styles.update(dict.fromkeys(game.last_hint.cells if game.last_hint else (), colours.HINTED))
            styles.update(dict.fromkeys(self._selection.cells, colours.SELECTED))
        self._styles = styles
        self.refresh()

    def bring_into_view(self, cell: Cell) -> None:
        around = Region((cell[1] - 1) * self.pitch, cell[0] - 1, 3 * self.pitch + 1, 3)
        self.scroll_to_region(around, animate=False, immediate=True)

    def render_line(self, y: int) -> Strip:
        game, (left, top), columns = self._game, self.scroll_offset, self.size.width
        row = top + y
        if row >= game.rows:
            return Strip.blank(columns, colours.PLAIN)
        usual = colours.FADED if game.is_over else colours.PLAIN
        first, last = left // self.pitch, min(game.columns, (left + columns) // self.pitch + 1)
        segments = []
        for column in range(first, last):
            text = self._texts[game.grid[row][column]]
            has_cursor = (row, column) == self._selection.cursor and not game.is_over
            style = self._styles.get((row, column), usual)
            inner = padded(text, self._widest)
            # Brackets show the cursor on any background, and with no colour at all.
            shown = (f"[{inner}]" if self.pitch > self._widest + 1 else f">{inner}") if has_cursor else f" {inner}"
            if has_cursor and style is usual:
                style += Style(color=colours.ACCENT, bold=True)
            segments.append(Segment(padded(shown, self.pitch), style))
        start = left - first * self.pitch
        return Strip(segments).crop_extend(start, start + columns, colours.PLAIN)

    def _cell_at(self, event: events.MouseEvent) -> tuple[Cell, bool]:
        """The nearest cell, and whether the pointer is on its very letter."""
        x, y = event.screen_offset - self.content_region.offset + self.scroll_offset
        column, within = divmod(x, self.pitch)
        cell = min(max(y, 0), self._game.rows - 1), min(max(column, 0), self._game.columns - 1)
        return cell, 1 <= within <= self._widest

    def on_mouse_down(self, event: events.MouseDown) -> None:
        on_grid = self.scrollable_content_region.contains_point(event.screen_offset)
        if self._game.is_over or not on_grid:
            return
        if event.button == _LEFT_BUTTON:
            self._pressed = True
            self.capture_mouse()
            self._selection.press(self._cell_at(event)[0])
        else:
            self._selection.cancel()
        self.post_message(self.Changed(None))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        cell, on_letter = self._cell_at(event)
        # A diagonal drag brushes the cells beside it, which must not join a bending word.
        if self._pressed and (on_letter or not self._game.rules.bends):
            self._selection.drag(cell)
            if not self.scrollable_content_region.contains_point(event.screen_offset):
                self.bring_into_view(cell)
            self.post_message(self.Changed(None))

    def on_mouse_up(self, event: events.MouseUp) -> None:
        if self._pressed:
            self._pressed = False
            self.release_mouse()
            self._selection.drag(self._cell_at(event)[0])
            self.post_message(self.Changed(None if self._game.is_over else self._selection.release()))
