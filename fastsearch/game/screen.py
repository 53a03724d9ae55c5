"""The game on the full screen."""

from __future__ import annotations

from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Static

from fastsearch.game import colours, messages
from fastsearch.game.grid_view import GridView
from fastsearch.game.selection import Selection
from fastsearch.game.state import Game, Judgement, Outcome
from fastsearch.game.word_panel import WordPanel
from fastsearch.puzzle.instructions import instructions
from fastsearch.support.errors import plural
from fastsearch.support.terminal import printable

_ARROWS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
_VERDICT_COLOURS = {
    Judgement.FOUND: colours.GOOD,
    Judgement.BONUS: colours.GOOD,
    Judgement.ALREADY_FOUND: colours.ACCENT,
}
_KEYS = (
    ("Drag", "or type a word"),
    ("Arrows Space", "pick"),
    ("Esc", "clear"),
    ("?", "hint"),
    ("Ctrl-Q", "quit"),
)
_LAST_KEYS = (("Enter", "leave"),)
_WIDTH_FOR_ALL_KEYS = 77
# The header, the message line and the line of keys.
_BARS = 3


class GameApp(App[bool]):
    """Its result is whether the player pressed Ctrl-C."""

    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "interrupt", priority=True),
        Binding("ctrl+q,ctrl+d", "give_up", priority=True),
    ]
    CSS = f"""
    Screen {{ background: {colours.BACKGROUND}; color: {colours.TEXT}; overflow: hidden hidden }}
    Static {{ height: 1; padding: 0 1; text-wrap: nowrap; text-overflow: ellipsis }}
    #header {{ height: 1; background: {colours.PANEL} }}
    #title {{ width: 1fr; text-style: bold }}
    #progress {{ width: auto }}
    #table {{ height: 1fr; align: center middle }}
    GridView, WordPanel {{
        background: {colours.BACKGROUND}; scrollbar-size: 1 1;
        scrollbar-color: {colours.DIM}; scrollbar-background: {colours.PANEL};
        scrollbar-corner-color: {colours.PANEL};
    }}
    GridView {{ overflow: auto auto; max-height: 100% }}
    WordPanel {{ overflow: hidden auto; margin-left: 1; max-height: 100%; border-title-color: {colours.DIM} }}
    GridView.framed, WordPanel {{ border: round {colours.EDGE} }}
    #message, #keys {{ text-align: center }}
    #message {{ height: auto; max-height: 2; text-wrap: wrap }}
    #message.summary {{ max-height: 4; margin: 0 2; border: round {colours.ACCENT} }}
    #keys {{ background: {colours.PANEL}; color: {colours.DIM} }}
    """

    def __init__(self, game: Game) -> None:
        super().__init__()
        self.game, self.selection = game, Selection(game)
        self.view, self._words = GridView(game, self.selection), WordPanel(game)
        self._progress, self._message, self._keys = (Static(id=id) for id in ("progress", "message", "keys"))
        self._typed = ""
        self._remark = Text(instructions(game.solution), colours.DIM)

    def compose(self) -> ComposeResult:
        yield Horizontal(Static(Text(printable(self.game.title)), id="title"), self._progress, id="header")
        yield Horizontal(self.view, self._words, id="table")
        yield self._message
        yield self._keys

    def on_mount(self) -> None:
        self.set_interval(0.25, self._show_progress)
        self._redraw()

    def on_resize(self, event: events.Resize) -> None:
        columns, lines = event.size.width, max(1, event.size.height - _BARS)
        self.view.fit(max(columns // 2, columns - self._words.least_width - 1), lines)
        view_columns = int(self.view.styles.width.value) if self.view.styles.width else 0
        self._words.fit(max(1, columns - view_columns - 1), lines, self.game.rows)
        self.call_after_refresh(self._redraw)

    def on_grid_view_changed(self, changed: GridView.Changed) -> None:
        self._typed = ""
        self._report(changed.outcome)
        self._redraw()

    def on_paste(self, event: events.Paste) -> None:
        if not self.game.is_over:
            self._typed += " ".join(event.text.split())
            self._redraw()

    def on_key(self, event: events.Key) -> None:
        if event.key in ("pageup", "pagedown"):
            self._words.scroll_relative(y=self._words.size.height * (1 if event.key == "pagedown" else -1))
        elif event.key in _ARROWS:
            self.selection.move(*_ARROWS[event.key])
            self.view.bring_into_view(self.selection.cursor)
        elif not self.game.is_over:
            self._play_key(event)
        elif event.key in ("enter", "escape", "q"):
            self.exit(False)
        self._redraw()

    def _play_key(self, event: events.Key) -> None:
        match event.key:
            case "escape":
                self._typed = ""
                self.selection.cancel()
            case "backspace":
                self._typed = self._typed[:-1]
            case "enter" if self._typed:
                typed, self._typed = self._typed.strip(), ""
                self._enter(typed)
            case "enter":
                self._report(self.selection.submit())
            case "space" if not self._typed:
                self._report(self.selection.pick())
            case "question_mark" if not self._typed:
                self._hint()
            case _ if event.character and (event.is_printable or event.character in "\u200c\u200d"):
                self.selection.cancel()
                self._typed += event.character

    def _enter(self, typed: str) -> None:
        if typed.lower() in (":quit", ":q"):
            self.action_give_up()
        elif typed.lower() == ":hint":
            self._hint()
        elif typed:
            outcome = self.game.guess(typed)
            self._report(outcome)
            if outcome.judgement is Judgement.FOUND:
                self.view.bring_into_view(self.game.place_of(outcome.text)[0])

    def _report(self, outcome: Outcome | None) -> None:
        if outcome:
            colour = _VERDICT_COLOURS.get(outcome.judgement, colours.BAD)
            self._remark = Text(messages.judgement(outcome, self.game), colour)
            if outcome.judgement is Judgement.FOUND:
                self._words.bring_into_view(outcome.text)

    def _hint(self) -> None:
        hint = self.game.hint()
        self.selection.cancel()
        self._remark = Text(messages.clue(hint, self.game), colours.ACCENT)
        self.view.bring_into_view(hint.cells[-1])
        self._words.bring_into_view(hint.word)

    def action_give_up(self) -> None:
        """The first time, show the summary and where the other words were. The second time, leave."""
        if self.game.is_over:
            self.exit(False)
        self.game.end()
        self._redraw()

    def action_interrupt(self) -> None:
        self.exit(True)

    def _redraw(self) -> None:
        self.view.redraw()
        self._words.redraw()
        self._show_progress()
        has_room = self.size.height >= _BARS + self.game.rows + 4
        self._message.set_class(self.game.is_over and has_room, "summary")
        self._message.update(self._message_line())
        keys = _KEYS if self.size.width >= _WIDTH_FOR_ALL_KEYS else _KEYS[-2:]
        named = (
            Text.assemble((key, f"bold {colours.TEXT}"), f" {what}")
            for key, what in (_LAST_KEYS if self.game.is_over else keys)
        )
        self._keys.update(Text("   ").join(named))

    def _show_progress(self) -> None:
        game = self.game
        count = f"{len(game.found):,} of {len(game.words):,} found"
        self._progress.update(Text.assemble(count, "   ", (messages.clock(game.seconds), colours.ACCENT)))

    def _message_line(self) -> Text:
        game = self.game
        if game.is_over:
            found = f"Found {len(game.found):,} of {plural(len(game.words), 'word')}."
            opening = (f"Well done! {found}", f"bold {colours.GOOD}") if game.is_won else (found, "bold")
            return Text.assemble(opening, "  ", messages.tally(game, with_time=True))
        if self._typed:
            return Text.assemble(("Your word: ", colours.DIM), (printable(self._typed[-60:]), "bold"), "_")
        if cells := self.selection.cells:
            ending = "Enter ends the word" if game.rules.bends else "now pick the last letter"
            advice = f"   ({ending})" if game.rules.bends or len(cells) == 1 else ""
            return Text.assemble((printable(game.spelled(cells)), "bold"), (advice, colours.DIM))
        return self._remark
