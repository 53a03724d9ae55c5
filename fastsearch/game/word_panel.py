"""The word list on the full screen."""

from __future__ import annotations

import math

from rich.cells import set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from fastsearch.game import colours
from fastsearch.game.state import Game
from fastsearch.support.terminal import printable, width

_LONGEST_WORD = 24
NARROWEST = 20
# The border, and a scroll bar.
_TRIM = 3


class WordPanel(ScrollView, can_focus=False):
    def __init__(self, game: Game) -> None:
        super().__init__()
        self._game = game
        self._longest = min(_LONGEST_WORD, max(width(printable(word)) for word in game.words))
        self._lines = len(game.words)
        self._colours: dict[str, str] = {}
        self.border_title = "Words"

    @property
    def least_width(self) -> int:
        return max(NARROWEST, self._pitch + _TRIM)

    @property
    def _pitch(self) -> int:
        return self._longest + 4

    def fit(self, columns: int, lines: int, grid_lines: int) -> None:
        """As tall as the grid if that will do, in more columns if there is room, and scrolling if not."""
        words, most_lines = len(self._game.words), max(1, lines - 2)
        wanted = math.ceil(words / min(most_lines, max(grid_lines, 12)))
        across = max(1, min(wanted, (columns - _TRIM) // self._pitch))
        self._lines = math.ceil(words / across)
        self.virtual_size = Size(across * self._pitch, self._lines)
        self.styles.width = min(columns, max(NARROWEST, across * self._pitch + _TRIM))
        self.styles.height = min(most_lines, max(self._lines, grid_lines)) + 2

    def redraw(self) -> None:
        self._colours = {word: colours.word_colour(number) for number, word in enumerate(self._game.found)}
        self.refresh()

    def bring_into_view(self, word: str) -> None:
        line = self._game.words.index(word) % self._lines
        self.scroll_to_region(Region(0, line, 1, 1), animate=False, immediate=True)

    def render_line(self, y: int) -> Strip:
        line = y + self.scroll_offset.y
        words = self._game.words[line :: self._lines] if line < self._lines else []
        segments = [segment for word in words for segment in self._entry(word)]
        return Strip(segments).crop_extend(0, self.size.width, colours.PLAIN)

    def _entry(self, word: str) -> list[Segment]:
        game, text = self._game, printable(self._game.shown(word))
        if width(text) > self._longest:
            text = set_cell_size(text, self._longest - 1) + "…"
        mark, style, strike = "·", colours.PLAIN, Style()
        if word in self._colours:
            mark, style, strike = "✓", style + Style(color=self._colours[word]), Style(strike=True)
        elif game.last_hint and game.last_hint.word == word and not game.is_over:
            mark, style = "?", style + Style(color=colours.ACCENT, bold=True)
        rest = " " * (self._longest - width(text) + 1)
        return [Segment(f" {mark} ", style), Segment(text, style + strike), Segment(rest, colours.PLAIN)]
