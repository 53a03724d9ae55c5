"""The list of commands. A command's file imports what is heavy only when the command runs."""

from typing import Annotated

import typer

from fastsearch.cli.bench import bench
from fastsearch.cli.check import check
from fastsearch.cli.command import command
from fastsearch.cli.compile import compile
from fastsearch.cli.generate import generate
from fastsearch.cli.play import play
from fastsearch.cli.render import render
from fastsearch.cli.solve import solve
from fastsearch.support.version import __version__

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
app.command()(command(solve))
app.command()(command(check))
app.command()(command(generate))
app.command()(command(render))
app.command()(command(play))
app.command()(command(bench))
app.command()(command(compile))


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"fastsearch {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Solve, check, make, print and play word-search puzzles."""
