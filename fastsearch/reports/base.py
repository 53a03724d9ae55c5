"""What every report is."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from fastsearch.kernels import Kernel
from fastsearch.packed.hits import Detail
from fastsearch.packed.missing import missing_counts
from fastsearch.packed.solved import SolvedBatch, Totals
from fastsearch.puzzle.rules import Rules, checked_base, require_choice
from fastsearch.reports.kept import KeptFields
from fastsearch.support.errors import UsageError
from fastsearch.support.output import Output


@dataclass(frozen=True)
class ReportOptions:
    base: int = 0
    count: bool = False
    missing: bool | None = None
    leftover: bool = False
    keep: tuple[str, ...] = ()
    only: str | None = None
    per: str = "occurrence"

    def __post_init__(self) -> None:
        checked_base(self.base)
        require_choice("--per", self.per, ("occurrence", "puzzle", "word"))
        if self.only is not None:
            require_choice("--only", self.only, ("missing", "found", "failed"))
        if self.keep and self.per == "word":
            raise UsageError("--keep carries a puzzle's fields, but a row of --per word stands for many puzzles")

    @property
    def detail(self) -> Detail:
        if self.leftover:
            return "paths"
        if self.count and self.only != "missing":
            return "count"
        return "starts" if self.count or self.per != "occurrence" else "paths"

    def lists_missing(self, solved: SolvedBatch) -> bool:
        return not self.count and (solved.expects_every_word if self.missing is None else self.missing)

    def chosen_of(self, solved: SolvedBatch) -> SolvedBatch:
        """The batch as --only leaves it."""
        if self.only is None:
            return solved
        if self.only == "failed":
            return solved.showing(np.isin(np.arange(len(solved)), list(solved.errors)))
        return solved.showing((solved.counts if self.only == "found" else missing_counts(solved)) > 0)


def field_names(keep: str | Iterable[str]) -> tuple[str, ...]:
    """The names of --keep, each once. One text may hold several, with commas between them."""
    names = [name.strip() for name in keep.split(",")] if isinstance(keep, str) else list(keep)
    if not all(isinstance(name, str) and name for name in names):
        raise UsageError("--keep takes the names of fields, such as source,level")
    return tuple(dict.fromkeys(names))


def refuse_in_parts(format: str, options: ReportOptions) -> None:
    if format == "summary" or options.per == "word":
        option = "-f summary" if format == "summary" else "--per word"
        raise UsageError(f"{option} sums up the whole run, so it cannot be written in parts; leave out --parts")


class Report(ABC):
    name: ClassVar[str]
    default_base: ClassVar[int] = 0
    # Whether there is a record for each puzzle, which can hold a count, missing words and leftover letters.
    has_records: ClassVar[bool] = False
    # Whether it is a table, whose rows --per chooses.
    has_rows: ClassVar[bool] = False
    shows_first_only: ClassVar[bool] = False
    # Those that write it, for compiling ahead.
    kernels: ClassVar[tuple[Kernel[..., Any], ...]] = ()

    def __init__(self, output: Output, rules: Rules, options: ReportOptions) -> None:
        self.output, self.rules, self.options = output, rules, options
        self.kept = KeptFields(options.keep)

    @classmethod
    def check(cls, rules: Rules, options: ReportOptions) -> None:
        """Refuse what the format cannot show, before any work is done."""
        if options.per != "occurrence" and not cls.has_rows:
            raise UsageError("--per says what a row of a table is; add -f csv, or -o FILE.parquet")
        if options.keep and not cls.has_records and not cls.has_rows:
            raise UsageError(f"the format {cls.name} has no place for --keep; use text, json, jsonl, csv or parquet")
        asked = {"--count": options.count, "--leftover": options.leftover, "--missing": options.missing}
        for option, is_asked in asked.items():
            if is_asked and not cls.has_records and options.per != "puzzle":
                advice = "--per puzzle, " * cls.has_rows + "text, json or jsonl"
                raise UsageError(f"the format {cls.name} has no place for {option}; use {advice}")

    @classmethod
    def searched_by(cls, rules: Rules) -> Rules:
        """The rules that find no more than the format shows."""
        return replace(rules, first=True) if cls.shows_first_only else rules

    @property
    def detail(self) -> Detail:
        return self.options.detail

    @abstractmethod
    def add(self, solved: SolvedBatch) -> None:
        """Write the next puzzles: those of `solved.reported()`."""

    def finish(self, totals: Totals) -> None:  # noqa: B027
        """Write what follows the last puzzle."""

    def write(self, batches: Iterable[SolvedBatch], totals: Totals) -> None:
        """The whole report. `totals` is complete once the batches are."""
        for solved in batches:
            self.add(self.options.chosen_of(solved))
        self.finish(totals)
