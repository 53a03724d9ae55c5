"""The list of commands. A command's file imports what is heavy only when the command runs."""

from importlib import import_module
from typing import Annotated

import typer

from fastsearch.cli.command import command, show
from fastsearch.cli.help import Command, Group
from fastsearch.support.version import __version__

# Each command, which is the function of that name in the file of that name, and the example that ends its help.
COMMANDS = {
    "solve": "grids.txt -w words.txt -o found.jsonl",
    "check": "levels.jsonl --only faulty --keep pack -o findings.csv",
    "fix": "levels.jsonl -o mended.jsonl",
    "convert": "scans/ --unique -o puzzles.jsonl",
    "generate": "-w words.txt --pick 15 --puzzles 20 --size 15x15 -o book.jsonl",
    "render": "book.jsonl --paper 6x9in --large-print -o book.pdf",
    "play": "book.jsonl --puzzle 3",
    "bench": "grids.txt -w words.txt --engine per-cell --engine mine.py:strategy",
    "schema": "check > check.schema.json",
    "compile": "",
}


def build_app(first_argument: str | None) -> typer.Typer:
    """Where one command is named, the others are left out, since each takes milliseconds to set up."""
    app = typer.Typer(
        cls=Group,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(_options)
    for name, example in COMMANDS.items():
        if first_argument == name or first_argument not in COMMANDS:
            function = getattr(import_module(f"fastsearch.cli.{name}"), name)
            app.command(cls=Command, epilog=example)(command(function))
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        show(f"fastsearch {__version__}")


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Solve, check, make, print and play word-search puzzles."""
