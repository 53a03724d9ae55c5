"""One screen for people about a whole run."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from fastsearch.packed.hits import Detail
from fastsearch.packed.missing import missing_counts
from fastsearch.packed.solved import SolvedBatch, Totals
from fastsearch.reports.base import Chunk, Report, ReportOptions, Solving
from fastsearch.reports.kept import Fields
from fastsearch.support.errors import plural
from fastsearch.support.output import Display
from fastsearch.support.terminal import padded, printable, width

_EXAMPLES, _NAMED_WORDS, _COMMONEST = 3, 5, 8
_WORD_WIDTH, _BAR_WIDTH = 20, 20


@dataclass
class _Group:
    """How many puzzles have something amiss, and a line about each of the first few."""

    count: int = 0
    examples: list[str] = field(default_factory=list)

    def add(self, later: _Group) -> None:
        self.count += later.count
        self.examples = (self.examples + later.examples)[:_EXAMPLES]

    def lines(self, heading: str, option: str) -> Iterator[str]:
        if self.count:
            rest = f" ({option} lists them all)" * (self.count > len(self.examples))
            yield from ("", f"{plural(self.count, 'puzzle')} {heading}{rest}:")
            yield from (f"  {printable(example)}" for example in self.examples)


class _Counted(NamedTuple):
    lacking: _Group
    failed: _Group
    score: int


class SummaryReport(Report):
    name = "summary"

    def __init__(self, pipeline: Solving, display: Display, options: ReportOptions) -> None:
        super().__init__(pipeline, display, options)
        self._lacking, self._failed, self._score = _Group(), _Group(), 0

    @property
    def detail(self) -> Detail:
        return "starts"

    def chunks(self, solved: SolvedBatch) -> Iterator[_Counted]:
        self.words.add(solved)
        shown = np.ones(len(solved), bool) if solved.shown is None else solved.shown
        errors = [error for puzzle, error in solved.errors.items() if shown[puzzle]]
        lacking = np.flatnonzero(missing_counts(solved) * shown * self.options.lists_missing(solved)).tolist()
        examples = [_lacking_line(solved, puzzle) for puzzle in lacking[:_EXAMPLES]]
        yield _Counted(
            _Group(len(lacking), examples), _Group(len(errors), errors[:_EXAMPLES]), int(solved.scores.sum())
        )

    def gather(self, item: Any) -> Iterator[Chunk]:
        if isinstance(item, _Counted):
            self._lacking.add(item.lacking)
            self._failed.add(item.failed)
            self._score += item.score
        return super().gather(item)

    def ending(self, totals: Totals) -> Iterator[Chunk]:
        lines = [
            f"{totals}, in {plural(totals.cells, 'cell')}" + f", score {self._score:,}" * self.rules.boggle,
            *self._lacking.lines("with words missing", "--only missing"),
            *self._failed.lines("failed", "--only failed"),
        ]
        if words := self._commonest(next(self.words.rows(_COMMONEST), defaultdict(list))):
            beside = zip_longest(words, self._bars(), fillvalue="")
            lines += ["", *(f"{padded(left, width(words[0]))}    {right}".rstrip() for left, right in beside)]
        yield self.display.encoded("".join(f"{line}\n" for line in lines))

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
        counts = self.words.by_direction()
        if not (most := max(counts.values())):
            return []
        block = "█".encode(self.display.encoding, "ignore").decode(self.display.encoding) or "#"
        bars = (
            f"{name:2} {count:{len(f'{most:,}')},} {block * -(-count * _BAR_WIDTH // most)}"
            for name, count in counts.items()
        )
        return ["directions", *bars]


def _lacking_line(solved: SolvedBatch, puzzle: int) -> str:
    words, places = solved.words(puzzle), solved.missing(puzzle)
    named = ", ".join(words[place] for place in places[:_NAMED_WORDS])
    rest = f" and {len(places) - _NAMED_WORDS:,} more" * (len(places) > _NAMED_WORDS)
    return f"{solved.batch.ids[puzzle]}: {named}{rest}"


def _cut(word: str) -> str:
    return word if len(word) <= _WORD_WIDTH else f"{word[: _WORD_WIDTH - 3]}..."
