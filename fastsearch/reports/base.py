"""What every report is: something that workers format apart, and that one parent joins in order."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Protocol, TypeAlias

import numpy as np

from fastsearch.kernels import Kernel
from fastsearch.packed.batch import Batch
from fastsearch.packed.hits import Detail
from fastsearch.packed.missing import missing_counts
from fastsearch.packed.solved import SolvedBatch, Totals
from fastsearch.puzzle.rules import Rules, checked_base, require_choice
from fastsearch.reports.kept import KeptFields
from fastsearch.reports.word_rows import WordCounts, WordTally
from fastsearch.support.errors import UsageError
from fastsearch.support.output import Display

Chunk: TypeAlias = bytes | memoryview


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


class Solving(Protocol):
    """What a writer needs of the run's pipeline. `totals` are those of the share in hand."""

    totals: Totals

    @property
    def rules(self) -> Rules: ...

    def solve(self, batches: Iterable[Batch], wanted: Detail) -> Iterator[SolvedBatch]: ...


class Writer(ABC):
    """Turns batches into a file. The parent has one, and each worker has another.

    A worker's methods give chunks of the file, and any other picklable items, which go to the parent's `gather`.
    """

    # It is written before every record, and the parent drops the first.
    separator = b""
    # Whether `format` needs the parent's `answer`, which knows of all earlier batches.
    asks = False
    # Whether its items can only be made in the parent's process.
    is_local: ClassVar[bool] = False
    # Told to a worker's: whether the parent may have written no record yet.
    is_early = True
    # Those that it writes with, for compiling ahead.
    kernels: ClassVar[tuple[Kernel[..., Any], ...]] = ()

    def __init__(self, pipeline: Solving, display: Display) -> None:
        self.pipeline, self.display = pipeline, display

    def question(self, batch: Batch) -> Any:
        """In a worker, if it `asks`."""
        raise NotImplementedError

    def answer(self, question: Any) -> Any:
        """In the parent, for each batch in order."""
        raise NotImplementedError

    @abstractmethod
    def format(self, batch: Batch, answer: Any) -> Iterator[Any]:
        """In a worker. A chunk may be overwritten by the next."""

    def end_share(self) -> Iterator[Any]:
        """In a worker, after the last batch of a share."""
        return iter(())

    def head(self) -> Iterator[Chunk]:
        return iter(())

    def gather(self, item: Any) -> Iterator[Chunk]:
        """In the parent, in order."""
        return iter(())

    def release(self) -> Iterator[Chunk]:
        """In the parent, when the input ends or pauses: any records that wait to see whether more follow."""
        return iter(())

    def tail(self, totals: Totals) -> Iterator[Chunk]:
        return iter(())


class Report(Writer):
    """A writer of what the search finds."""

    name: ClassVar[str]
    default_base: ClassVar[int] = 0
    # Whether there is a record for each puzzle, which can hold a count, missing words and leftover letters.
    has_records: ClassVar[bool] = False
    # Whether it is a table, whose rows --per chooses.
    has_rows: ClassVar[bool] = False
    shows_first_only: ClassVar[bool] = False

    def __init__(self, pipeline: Solving, display: Display, options: ReportOptions) -> None:
        super().__init__(pipeline, display)
        self.rules, self.options = pipeline.rules, options
        self.kept, self.words = KeptFields(options.keep), WordTally()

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
    def chunks(self, solved: SolvedBatch) -> Iterator[Any]:
        """As `format`, for the puzzles of `solved.reported()`."""

    def ending(self, totals: Totals) -> Iterator[Chunk]:
        return iter(())

    def format(self, batch: Batch, answer: Any) -> Iterator[Any]:
        for solved in self.pipeline.solve([batch], self.detail):
            yield from self.chunks(self.options.chosen_of(solved))

    def end_share(self) -> Iterator[Any]:
        yield from [self.kept] * bool(self.kept.names)
        yield from self.words.drained()

    def gather(self, item: Any) -> Iterator[Chunk]:
        if isinstance(item, KeptFields):
            self.kept.add(item)
        elif isinstance(item, WordCounts):
            self.words.merge(item)
        return iter(())

    def tail(self, totals: Totals) -> Iterator[Chunk]:
        if totals.puzzles > totals.failed:
            self.kept.tell_of_absent()
        return self.ending(totals)
