"""What `check` finds: missing, nested, repeated and banned words, and wrong keys."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Unpack

from fastsearch.audit.auditor import Auditor, every_occurrence, offensive_if
from fastsearch.audit.findings import Verdict
from fastsearch.puzzle.model import Puzzle, word_list
from fastsearch.puzzle.rules import RuleOptions, Rules
from fastsearch.run.pipeline import Pipeline
from fastsearch.run.searcher import Searcher
from fastsearch.support.errors import UsageError

if TYPE_CHECKING:
    from fastsearch.run.intake import Puzzles


def check(
    puzzles: Puzzle | Puzzles,
    words: Iterable[str] | None = None,
    *,
    ban: Iterable[str] | None = None,
    clean: bool = False,
    language: str | None = None,
    engine: str = "auto",
    jobs: int | None = 1,
    **rules: Unpack[RuleOptions],
) -> Iterator[Verdict]:
    """A verdict for each puzzle, lazily and in order. `words` replaces the puzzles' own lists.

    `clean` adds the offensive words of `language`, by default English, to `ban`.
    A bad puzzle gives a verdict with an `error`, and the rest go on.
    """
    # The generator checks its puzzles with this package, and has no use for the readers.
    from fastsearch.run.intake import batches_of

    if isinstance(puzzles, list | tuple) and any(isinstance(row, str) and "\n" not in row for row in puzzles):
        raise UsageError("expected many puzzles, not the rows of one; check(Puzzle(rows, words)) checks one")
    listed = None if words is None else word_list(words)
    searcher = Searcher(listed, every_occurrence(Rules.of(**rules)), engine, jobs)
    auditor = Auditor(searcher, ([] if ban is None else word_list(ban)) + offensive_if(clean, language))
    batches = batches_of([puzzles] if isinstance(puzzles, Puzzle) else puzzles, searcher)
    pipeline = Pipeline(searcher)
    audits = auditor.audit_all(pipeline.solve(batches, "starts"), pipeline.totals)
    return (verdict for audited in audits for verdict in audited.verdicts())
