"""From batches to one whole report."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from fastsearch.packed.batch import Batch
from fastsearch.packed.hits import Detail
from fastsearch.packed.solved import SolvedBatch
from fastsearch.reports.base import Report, ReportOptions
from fastsearch.reports.kept import KeptFields
from fastsearch.run.pipeline import Pipeline
from fastsearch.run.repeated_ids import RepeatedIds


def write_report(report: Report, pipeline: Pipeline, batches: Iterable[Batch]) -> None:
    report.write(_solved(pipeline, batches, report.detail, report.kept), pipeline.totals)


def tabulate(options: ReportOptions, pipeline: Pipeline, batches: Iterable[Batch]) -> Any:
    from fastsearch.reports.arrow import table_of
    from fastsearch.reports.parquet import ParquetReport

    rules, kept = pipeline.searcher.rules, KeptFields(options.keep)
    ParquetReport.check(rules, options)
    return table_of(_solved(pipeline, batches, options.detail, kept), rules, options, kept)


def _solved(pipeline: Pipeline, batches: Iterable[Batch], detail: Detail, kept: KeptFields) -> Iterator[SolvedBatch]:
    """The notes that only a whole run can give come after the last batch."""
    ids = RepeatedIds()
    for solved in pipeline.solve(batches, detail):
        ids.add(solved.batch.ids)
        yield solved
    ids.finish()
    if pipeline.totals.puzzles > pipeline.totals.failed:
        kept.tell_of_absent()
