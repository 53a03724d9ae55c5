"""What `check` finds in a collection. `auditor` gathers the findings of a batch, and `reports` writes them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Unpack

from fastsearch.audit.auditor import Auditor, Checks, Summary, every_occurrence
from fastsearch.audit.findings import Verdict
from fastsearch.packed.batch import Batch
from fastsearch.packed.duplicates import Duplicates, Repeats
from fastsearch.puzzle.model import Puzzle, word_list
from fastsearch.puzzle.rules import RuleOptions, Rules
from fastsearch.run.searcher import Searcher
from fastsearch.support.errors import UsageError
from fastsearch.support.notes import complain
from fastsearch.support.threads import ordered_map

if TYPE_CHECKING:
    from fastsearch.run.intake import Puzzles


def check(
    puzzles: Puzzle | Puzzles,
    words: Iterable[str] | None = None,
    *,
    ban: Iterable[str] | None = None,
    clean: bool = True,
    language: str | Iterable[str] | None = None,
    ignore: str | Iterable[str] = (),
    engine: str = "auto",
    jobs: int | None = 1,
    **rules: Unpack[RuleOptions],
) -> Iterator[Verdict]:
    """A verdict for each puzzle, lazily and in order. `words` replaces the puzzles' own lists.

    `clean` bans the offensive words of English and of `language`, by default the puzzle's own, as well as `ban`.
    `ignore` names kinds of finding. A bad puzzle gives a verdict with an `error`, and the rest go on.
    """
    checks = Checks.of(() if ban is None else word_list(ban), clean, language, ignore)
    auditor, batches = prepared(puzzles, words, checks, Rules.of(**rules), engine, jobs)
    return _verdicts(auditor, batches, isinstance(puzzles, Puzzle))


def prepared(
    puzzles: Puzzle | Puzzles, words: Iterable[str] | None, checks: Checks, rules: Rules, engine: str, jobs: int | None
) -> tuple[Auditor, Iterator[Batch]]:
    # The generator checks its puzzles with this package, and has no use for the readers.
    from fastsearch.run.intake import batches_of

    if isinstance(puzzles, list | tuple) and any(isinstance(row, str) and "\n" not in row for row in puzzles):
        raise UsageError("expected many puzzles, not the rows of one; Puzzle(rows, words) makes one")
    searcher = Searcher(None if words is None else word_list(words), every_occurrence(rules), engine, jobs)
    checks.tell_of_gaps(rules)
    return Auditor(searcher, checks), batches_of([puzzles] if isinstance(puzzles, Puzzle) else puzzles, searcher)


def _verdicts(auditor: Auditor, batches: Iterator[Batch], is_alone: bool) -> Iterator[Verdict]:
    duplicates, summary = Duplicates(), Summary()

    def with_repeats(batch: Batch) -> tuple[Batch, Repeats | None]:
        prints = None if is_alone else auditor.fingerprints(batch)
        return batch, prints and duplicates.admit(prints)

    for parts in ordered_map(lambda job: list(auditor.audit(*job)), map(with_repeats, batches), auditor.searcher.jobs):
        for audited in parts:
            for error in audited.errors.values():
                complain(error)
            summary.add(Summary.of(audited))
            yield from audited.verdicts()
