"""`fastsearch solve --parts`."""

from __future__ import annotations

from collections.abc import Iterator

from fastsearch.cli.command import FAILED
from fastsearch.cli.job import Job
from fastsearch.cli.progress import progress, say
from fastsearch.parts.manifest import Manifest, Part
from fastsearch.parts.running import plan, run, write_here
from fastsearch.reports.base import ReportOptions
from fastsearch.support.errors import plural
from fastsearch.support.notes import detail


def write_parts(
    job: Job, folder: str, format: str, options: ReportOptions, part_size: float, scheduler: str | None
) -> int:
    planned = plan(job.collection, folder, job.searcher, format, options, part_size)
    # Compressed inputs may give more.
    expected = sum(segment.size // planned.part_bytes + 1 for segment in planned.segments)
    done: list[int] = []

    def write(manifest: Manifest) -> Iterator[Part]:
        if scheduler is None:
            yield from write_here(planned, manifest, job.searcher)
            return
        from fastsearch.parts.cluster import connected, write_on_cluster

        with connected(scheduler, job.searcher.jobs) as client:
            yield from write_on_cluster(planned, manifest, client)

    def tell(part: Part) -> None:
        done.append(part.number)
        name = planned.part_path(part.number).name
        detail(f"{name}: {plural(part.puzzles, 'puzzle')}, {plural(part.occurrences, 'occurrence')}")
        for error in part.errors:
            say(f"error: {error}")
        if part.failed > len(part.errors):
            say(f"error: {plural(part.failed - len(part.errors), 'more puzzle')} of {name} failed")

    with progress(lambda: (plural(len(done), "part"), len(done), max(expected, len(done)))):
        summary = run(planned, write, tell)
    earlier = f" ({summary.parts - summary.written:,} done before)" if summary.written < summary.parts else ""
    failed = f", {summary.failed:,} failed" if summary.failed else ""
    totals = f"{plural(summary.puzzles, 'puzzle')}, {plural(summary.occurrences, 'occurrence')}{failed}"
    say(f"{folder}: {plural(summary.parts, 'part')}{earlier}, {totals}")
    return FAILED if summary.failed else 0
