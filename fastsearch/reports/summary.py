"""One screen for people about a whole run."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest

import numpy as np

from fastsearch.packed.hits import Detail
from fastsearch.packed.missing import missing_counts
from fastsearch.packed.solved import SolvedBatch, Totals
from fastsearch.puzzle.rules import Rules
from fastsearch.reports.base import Report, ReportOptions
from fastsearch.reports.kept import Fields
from fastsearch.reports.word_rows import WordTally
from fastsearch.support.errors import plural
from fastsearch.support.output import Output
from fastsearch.support.terminal import padded, printable, width

_EXAMPLES, _NAMED_WORDS, _COMMONEST = 3, 5, 8
_WORD_WIDTH, _BAR_WIDTH = 20, 20


@dataclass
class _Group:
    """How many puzzles have something amiss, and a line about each of the first few."""

    count: int = 0
    examples: list[str] = field(default_factory=list)

    def lines(self, heading: str, option: str) -> Iterator[str]:
        if self.count:
            rest = f" ({option} lists them all)" * (self.count > len(self.examples))
            yield from ("", f"{plural(self.count, 'puzzle')} {heading}{rest}:")
            yield from (f"  {printable(example)}" for example in self.examples)


class SummaryReport(Report):
    name = "summary"

    def __init__(self, output: Output, rules: Rules, options: ReportOptions) -> None:
        super().__init__(output, rules, options)
        self._words, self._lacking, self._failed, self._score = WordTally(), _Group(), _Group(), 0

    @property
    def detail(self) -> Detail:
        return "starts"

    def add(self, solved: SolvedBatch) -> None:
        self._words.add(solved)
        self._score += int(solved.scores.sum())
        shown = np.ones(len(solved), bool) if solved.shown is None else solved.shown
        errors = [error for puzzle, error in solved.errors.items() if shown[puzzle]]
        self._failed.count += len(errors)
        self._failed.examples += errors[: _EXAMPLES - len(self._failed.examples)]
        if self.options.lists_missing(solved):
            lacking = np.flatnonzero(missing_counts(solved) * shown)
            self._lacking.count += len(lacking)
            for puzzle in lacking[: _EXAMPLES - len(self._lacking.examples)].tolist():
                words, places = solved.words(puzzle), solved.missing(puzzle)
                named = ", ".join(words[place] for place in places[:_NAMED_WORDS])
                rest = f" and {len(places) - _NAMED_WORDS:,} more" * (len(places) > _NAMED_WORDS)
                self._lacking.examples.append(f"{solved.batch.ids[puzzle]}: {named}{rest}")

    def finish(self, totals: Totals) -> None:
        lines = [
            f"{totals}, in {plural(totals.cells, 'cell')}" + f", score {self._score:,}" * self.rules.boggle,
            *self._lacking.lines("with words missing", "--only missing"),
            *self._failed.lines("failed", "--only failed"),
        ]
        if words := self._commonest(next(self._words.rows(_COMMONEST), defaultdict(list))):
            beside = zip_longest(words, self._bars(), fillvalue="")
            lines += ["", *(f"{padded(left, width(words[0]))}    {right}".rstrip() for left, right in beside)]
        self.output.text("".join(f"{line}\n" for line in lines))

    def _commonest(self, rows: Fields) -> list[str]:
        table = [
            (_cut(printable(word)), f"{puzzles:,}", f"{occurrences:,}")
            for word, puzzles, occurrences in zip(rows["word"], rows["puzzles"], rows["occurrences"], strict=True)
            if occurrences
        ]
        table = table and [("commonest words", "puzzles", "occurrences"), *table]
        widths = [max(map(width, column)) for column in zip(*table, strict=True)]
        return [f"{padded(word, widths[0])}  {one:>{widths[1]}}  {other:>{widths[2]}}" for word, one, other in table]

    def _bars(self) -> list[str]:
        counts = self._words.by_direction()
        if not (most := max(counts.values())):
            return []
        block = "█".encode(self.output.encoding, "ignore").decode(self.output.encoding) or "#"
        bars = (
            f"{name:2} {count:{len(f'{most:,}')},} {block * -(-count * _BAR_WIDTH // most)}"
            for name, count in counts.items()
        )
        return ["directions", *bars]


def _cut(word: str) -> str:
    return word if len(word) <= _WORD_WIDTH else f"{word[: _WORD_WIDTH - 3]}..."
