"""`fastsearch schema`."""

from typing import Annotated

from typer import Argument

from fastsearch.puzzle.rules import require_choice
from fastsearch.support.output import open_output

_FILES = {"solve": "reports/report.schema.json", "check": "audit/check.schema.json", "bench": "bench/bench.schema.json"}


def schema(command: Annotated[str, Argument(metavar="COMMAND", help="solve, check or bench.")]) -> int:
    """Print the JSON Schema of a command's report."""
    from importlib.resources import files

    require_choice("COMMAND", command, _FILES)
    with open_output(None) as output:
        output.write(files("fastsearch").joinpath(_FILES[command]).read_bytes())
    return 0
