"""Plays a game on standard input and output: on the whole screen if they are a terminal, else line by line."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Iterator

from fastsearch.game import messages
from fastsearch.game.state import Game
from fastsearch.puzzle.instructions import instructions
from fastsearch.support.errors import UsageError
from fastsearch.support.output import open_output
from fastsearch.support.terminal import padded, printable, width

_COMMANDS = "Type one word a line, or :hint, :show or :quit."
_LINE_WIDTH = 80


def open_keyboard() -> int:
    """When standard input carries the puzzle or its words, the guesses must come from the terminal."""
    try:
        if os.isatty(1):
            return os.open(os.ttyname(1), os.O_RDWR | os.O_NOCTTY)
    except (OSError, AttributeError):
        pass
    raise UsageError("the guesses come from standard input, so without a terminal - cannot be read; name a file")


def play_game(game: Game, *, plain: bool, keyboard: int | None) -> None:
    """Raises KeyboardInterrupt on Ctrl-C."""
    if keyboard is not None:
        os.dup2(keyboard, 0)
    with open_output(None) as out:

        def say(text: str) -> None:
            out.text(f"{text}\n")
            out.stream.flush()

        at_terminal = out.is_terminal and os.isatty(0)
        if plain or game.is_over or not at_terminal or os.environ.get("TERM") == "dumb":
            play_plain(game, _guesses(prompt=at_terminal), say)
        else:
            from fastsearch.game.screen import GameApp

            if GameApp(game).run():
                raise KeyboardInterrupt
        game.end()
        say("\n".join(messages.closing_lines(game, with_time=at_terminal)))


def _guesses(*, prompt: bool) -> Iterator[str]:
    if sys.stdin is None:
        return
    encoding = "utf-8-sig" if sys.stdin.encoding == "utf-8" else sys.stdin.encoding
    with open(0, encoding=encoding, errors="replace", closefd=False) as lines:
        while True:
            if prompt:
                print("> ", end="", flush=True)
            if not (line := lines.readline()):
                break
            yield line
    if prompt:
        print(flush=True)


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
