"""The game as lines of text: one guess a line."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from fastsearch.game import messages
from fastsearch.game.state import Game
from fastsearch.puzzle.instructions import instructions
from fastsearch.support.terminal import padded, printable, width

_COMMANDS = "Type one word a line, or :hint, :show or :quit."
_LINE_WIDTH = 80


def play_plain(game: Game, guesses: Iterable[str], say: Callable[[str], None]) -> None:
    """Reads no further than the guess that ends the game."""
    say("\n".join([printable(game.title), "", *_grid_lines(game), ""]))
    if game.is_over:
        return
    say(f"{instructions(game.solution)}\n{_COMMANDS}")
    for line in guesses:
        if reply := _reply(game, line.strip()):
            say(reply)
        if game.is_over:
            return


def _reply(game: Game, line: str) -> str:
    match line.lower():
        case "":
            return ""
        case ":quit" | ":q":
            game.end()
            return ""
        case ":hint":
            return messages.clue(game.hint(), game)
        case ":show":
            return "\n".join(_grid_lines(game))
        case command if command.startswith(":") and line not in game.words:
            return _COMMANDS
    return messages.judgement(game.guess(line), game)


def _grid_lines(game: Game) -> Iterator[str]:
    shown = {cell: printable(cell) for cell in {cell for row in game.grid for cell in row}}
    widest = max(map(width, shown.values()))
    shown = {cell: padded(text, widest) for cell, text in shown.items()}
    for row in game.grid:
        yield " ".join(map(shown.__getitem__, row)).rstrip()
    words = [printable(game.shown(word)) for word in game.unfound]
    if words:
        yield from ("", f"Words to find ({len(words):,}):")
        pitch = max(map(width, words)) + 2
        across = max(1, (_LINE_WIDTH - 2) // pitch)
        for start in range(0, len(words), across):
            yield "  " + "".join(padded(word, pitch) for word in words[start : start + across]).rstrip()
