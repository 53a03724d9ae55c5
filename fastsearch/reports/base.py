"""What every report is."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from fastsearch.packed.hits import Detail
from fastsearch.packed.solved import SolvedBatch, Totals
from fastsearch.puzzle.rules import Rules, checked_base
from fastsearch.support.errors import UsageError
from fastsearch.support.output import Output

_SHORT_LIST = 100


@dataclass(frozen=True)
class ReportOptions:
    base: int = 0
    count: bool = False
    missing: bool | None = None
    leftover: bool = False

    def __post_init__(self) -> None:
        checked_base(self.base)

    def lists_missing(self, solved: SolvedBatch) -> bool:
        if self.count or self.missing is not None:
            return not self.count and bool(self.missing)
        return not solved.lexicon.shared or len(solved.lexicon.words) <= _SHORT_LIST


class Report(ABC):
    name: ClassVar[str]
    default_base: ClassVar[int] = 0
    # Whether there is a record for each puzzle, which can hold a count, missing words and leftover letters.
    has_records: ClassVar[bool] = False
    shows_first_only: ClassVar[bool] = False

    def __init__(self, output: Output, rules: Rules, options: ReportOptions) -> None:
        self.output, self.rules, self.options = output, rules, options

    @classmethod
    def check(cls, rules: Rules, options: ReportOptions) -> None:
        """Refuse what the format cannot show, before any work is done."""
        asked = {"--count": options.count, "--leftover": options.leftover, "--missing": options.missing}
        for option, is_asked in asked.items():
            if is_asked and not cls.has_records:
                raise UsageError(f"the format {cls.name} has no place for {option}; use text, json or jsonl")

    @property
    def detail(self) -> Detail:
        return "count" if self.options.count and not self.options.leftover else "paths"

    @abstractmethod
    def add(self, solved: SolvedBatch) -> None:
        """Write the next puzzles."""

    def finish(self, totals: Totals) -> None:  # noqa: B027
        """Write what follows the last puzzle."""

    def write(self, batches: Iterable[SolvedBatch], totals: Totals) -> None:
        """The whole report. `totals` is complete once the batches are."""
        for solved in batches:
            self.add(solved)
        self.finish(totals)
