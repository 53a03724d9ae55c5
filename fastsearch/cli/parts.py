"""`fastsearch solve --parts`."""

from __future__ import annotations

from contextlib import closing

from fastsearch.cli.command import FAILED
from fastsearch.cli.job import Job
from fastsearch.cli.progress import progress, say
from fastsearch.reports import report_class
from fastsearch.reports.base import ReportOptions
from fastsearch.run.parts.manifest import Part
from fastsearch.run.parts.running import plan, run
from fastsearch.run.pools import ProcessPool
from fastsearch.support.errors import plural


def write_parts(
    job: Job, folder: str, format: str, options: ReportOptions, part_size: float, scheduler: str | None
) -> int:
    job.expect(report_class(format).kernels)
    planned = plan(job.collection, folder, job.searcher, format, options, part_size)
    # Compressed inputs may give more.
    expected = sum(segment.size // planned.part_bytes + 1 for segment in planned.segments)
    done: list[Part] = []
    with progress(lambda: (plural(len(done), "part"), len(done), max(expected, len(done)))):
        if scheduler is None:
            summary = run(planned, job.searcher, closing(ProcessPool(job.searcher.jobs)), done.append)
        else:
            from fastsearch.run.parts.cluster import connected

            summary = run(planned, job.searcher, connected(scheduler, job.searcher.jobs), done.append)
    earlier = f" ({summary.parts - summary.written:,} done before)" if summary.written < summary.parts else ""
    failed = f", {summary.failed:,} failed" if summary.failed else ""
    totals = f"{plural(summary.puzzles, 'puzzle')}, {plural(summary.occurrences, 'occurrence')}{failed}"
    say(f"{folder}: {plural(summary.parts, 'part')}{earlier}, {totals}")
    return FAILED if summary.failed else 0
