"""What `check` finds: missing, nested, repeated and banned words, and wrong keys."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Unpack

from fastsearch.audit.auditor import Auditor, every_occurrence
from fastsearch.audit.findings import Verdict
from fastsearch.puzzle.cells import GridLike
from fastsearch.puzzle.model import Puzzle, word_list
from fastsearch.puzzle.rules import RuleOptions, Rules
from fastsearch.search.pipeline import Pipeline
from fastsearch.search.searcher import Searcher
from fastsearch.support.errors import UsageError


def check(
    puzzles: Puzzle | Iterable[GridLike | Puzzle],
    words: Iterable[str] | None = None,
    *,
    ban: Iterable[str] | None = None,
    engine: str = "auto",
    jobs: int | None = 1,
    **rules: Unpack[RuleOptions],
) -> Iterator[Verdict]:
    """A verdict for each puzzle, lazily and in order. `words` replaces the puzzles' own lists.

    A bad puzzle gives a verdict with an `error`, and the rest go on.
    """
    # The generator checks its puzzles with this package, and has no use for the readers.
    from fastsearch.search.solver import batches_of

    if isinstance(puzzles, list | tuple) and any(isinstance(row, str) and "\n" not in row for row in puzzles):
        raise UsageError("expected many puzzles, not the rows of one; check(Puzzle(rows, words)) checks one")
    listed = None if words is None else word_list(words)
    searcher = Searcher(listed, every_occurrence(Rules.of(**rules)), engine, jobs)
    auditor = Auditor(searcher, None if ban is None else word_list(ban))
    batches = batches_of([puzzles] if isinstance(puzzles, Puzzle) else puzzles, searcher)
    audits = auditor.audit_all(Pipeline(searcher).solve(batches, "starts"))
    return (verdict for audited in audits for verdict in audited.verdicts())
