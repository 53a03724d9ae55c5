"""From puzzles to one whole report."""

from __future__ import annotations

import io
from collections.abc import Iterable
from contextlib import closing
from functools import partial
from typing import Any, cast

from fastsearch.packed.batch import Batch
from fastsearch.packed.solved import Totals
from fastsearch.readers.collection import Collection
from fastsearch.readers.reader import Reader
from fastsearch.readers.reading import Reading
from fastsearch.reports.base import Report, ReportOptions
from fastsearch.run.cutting import Cutter, ready_cuts
from fastsearch.run.driver import Run
from fastsearch.run.intake import Puzzles, batches_of, reader_for
from fastsearch.run.pipeline import Pipeline
from fastsearch.run.pools import Pool, ProcessPool
from fastsearch.run.searcher import Searcher
from fastsearch.run.sink import Sink, target_of
from fastsearch.run.worker import Plan, WriterMaker
from fastsearch.support.output import Output


class Writing:
    """One run of a writer over files or batches. Only a command starts processes, and gives advice."""

    def __init__(
        self,
        puzzles: Collection | Iterable[Batch],
        searcher: Searcher,
        make_writer: WriterMaker,
        output: Output,
        is_command: bool = False,
    ) -> None:
        self.writer = make_writer(Pipeline(searcher), output.display)
        self._pool = (ProcessPool if is_command and not self.writer.is_local else Pool)(searcher.jobs)
        self._cutter = None
        if isinstance(puzzles, Collection):
            reader = reader_for(searcher, puzzles.reading, puzzles.files.sources, puzzles.files.sizes)
            self._cutter = Cutter(reader, puzzles.files.sources, puzzles.files.sizes)
            self._cuts = self._cutter.cuts()
        else:
            reader, self._cuts = Reader(Reading()), ready_cuts(puzzles)
        plan = Plan(reader, searcher, make_writer, target_of(output), gives_advice=is_command)
        if self._cutter:
            # A file is of no use before it is whole.
            self._cutter.answers_at_once = not output.is_file
            self._cutter.mapper = partial(self._pool.map, plan)
        self._sink = Sink(output, self.writer)
        self._run = Run(plan, self._sink, self._pool, watches_ids=isinstance(self.writer, Report))

    @property
    def totals(self) -> Totals:
        return self._run.totals

    def progress(self) -> tuple[int, int | None]:
        """The bytes that are read, and their total if it is known."""
        return self._cutter.progress() if self._cutter else (0, None)

    def do(self) -> None:
        with closing(self._pool):
            self._run.do(self._cuts, self._cutter)
        self._run.finish()
        self._sink.finish(self.totals)


def tabulate(puzzles: Puzzles, searcher: Searcher, options: ReportOptions) -> Any:
    from fastsearch.reports.parquet import TableReport

    TableReport.check(searcher.rules, options)
    source = puzzles if isinstance(puzzles, Collection) else batches_of(puzzles, searcher)
    writing = Writing(source, searcher, partial(TableReport, options=options), Output(io.BytesIO(), "the table"))
    writing.do()
    return cast(TableReport, writing.writer).table()
