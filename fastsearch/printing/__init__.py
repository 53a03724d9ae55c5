"""Printable pages: one layout, drawn as SVG, HTML or PDF."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import Any, NoReturn, Unpack

from fastsearch.printing.printer import Printer, format_of
from fastsearch.printing.style import StyleOptions
from fastsearch.puzzle.model import Puzzle, Result
from fastsearch.run.solver import Solver
from fastsearch.support.errors import InputError
from fastsearch.support.output import open_output


def render(
    results: Result | Puzzle | Iterable[Result | Puzzle],
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    font: str | os.PathLike[str] | None = None,
    **options: Unpack[StyleOptions],
) -> None:
    """Write puzzles and their answers to a .pdf, .html or .svg file. A `Puzzle` is first solved for its own words.

    Raises InputError, and writes nothing, if any puzzle cannot be printed.
    """
    name = os.fspath(path)
    printer = Printer(format_of(name, format), None if font is None else os.fspath(font), _refuse, **options)
    for result in _solved(results):
        printer.book.add(result)
    with open_output(name) as output:
        for piece in printer.document():
            output.write(piece)


def _solved(items: Any) -> Iterator[Result]:
    # The solver reads a frame, and says what to do with a path.
    if isinstance(items, str) or hasattr(items, "__arrow_c_stream__"):
        yield from Solver().solve_many(items)
        return
    solver = Solver()
    for item in [items] if isinstance(items, Result | Puzzle | dict) else items:
        yield item if isinstance(item, Result) else next(solver.solve_many([item]))


def _refuse(why: str) -> NoReturn:
    raise InputError(why)
