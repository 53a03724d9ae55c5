"""Plays a game on standard input and output: on the whole screen if they are a terminal, else line by line."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator

from fastsearch.game import messages
from fastsearch.game.plain import play_plain
from fastsearch.game.state import Game
from fastsearch.support.errors import UsageError
from fastsearch.support.output import open_output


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
