"""How a puzzle or a result draws itself in a notebook."""

from __future__ import annotations

from html import escape

from fastsearch.printing import svg
from fastsearch.printing.book import Book
from fastsearch.printing.style import Style
from fastsearch.puzzle.model import Puzzle, Result
from fastsearch.run.solver import Solver
from fastsearch.support.errors import UsageError


def svg_of(shown: Result | Puzzle) -> str | None:
    """A puzzle as it is set, or a result with its rings. What cannot be drawn gives a line that says why."""
    if shown.error:
        return None
    complaints: list[str] = []
    is_answer = isinstance(shown, Result)
    book = Book(Style.of(paper="fit", puzzles=not is_answer, answers=is_answer), complaints.append)
    book.add(shown if isinstance(shown, Result) else _unsolved(shown))
    try:
        book.lay_out(quietly=True)
    except UsageError:
        line = f'<text y="16" font-family="sans-serif" font-size="14" fill="gray">{escape(complaints[0])}</text>'
        return f'<svg xmlns="http://www.w3.org/2000/svg" width="{8 * len(complaints[0])}" height="24">{line}</svg>'
    return b"".join(svg.document(book, None)).decode()


def _unsolved(puzzle: Puzzle) -> Result:
    if puzzle.words:
        return next(Solver().solve_many([puzzle]))
    return Result(puzzle.id or "#1", puzzle, [], [], error=puzzle.error)
