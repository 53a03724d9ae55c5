"""A report in parts that a broken run can resume."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from fastsearch.puzzle.model import word_list
from fastsearch.puzzle.rules import RuleOptions, require_choice
from fastsearch.readers.collection import Collection, read
from fastsearch.reports import report_class
from fastsearch.reports.base import ReportOptions, field_names, refuse_in_parts
from fastsearch.run.dictionary import rules_for
from fastsearch.run.driver import Run
from fastsearch.run.intake import reader_for
from fastsearch.run.parts.job import PartsJob, segments_of
from fastsearch.run.parts.lock import locked
from fastsearch.run.parts.manifest import MANIFEST, Manifest, Part
from fastsearch.run.parts.sink import PartsSink, PartTarget
from fastsearch.run.pools import Pool
from fastsearch.run.searcher import Searcher
from fastsearch.run.worker import Plan
from fastsearch.support.errors import UsageError, plural
from fastsearch.support.notes import complain, detail, note

if TYPE_CHECKING:
    from distributed import Client

PART_MEGABYTES = 64
_SMALL_JOB = 1 << 20
_OWN_FILE = re.compile(rf"part-\d+\.(jsonl|parquet)|{MANIFEST}")


@dataclass(frozen=True)
class PartsSummary:
    """The whole job's totals, with what earlier runs did. `written` is the parts that this run wrote."""

    parts: int
    written: int
    puzzles: int
    failed: int
    occurrences: int


def solve_parts(
    puzzles: Collection | str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    folder: str | os.PathLike[str],
    words: Iterable[str] | None = None,
    *,
    client: Client | None = None,
    format: str = "jsonl",
    part_size: float = PART_MEGABYTES,
    base: int = 0,
    count: bool = False,
    missing: bool | None = None,
    leftover: bool = False,
    keep: str | Iterable[str] = (),
    only: str | None = None,
    per: str = "occurrence",
    dictionary: str | None = None,
    engine: str = "auto",
    jobs: int | None = 1,
    **rules: Unpack[RuleOptions],
) -> PartsSummary:
    """Do what `fastsearch solve --parts` does, here or on a Dask client's cluster.

    `puzzles` is what `read` returns, or what it takes.
    """
    if isinstance(client, str):
        raise UsageError("client must be a dask.distributed.Client, not an address")
    collection = puzzles if isinstance(puzzles, Collection) else read(puzzles)
    listed = None if words is None else word_list(words)
    searcher = Searcher(listed, rules_for(dictionary, **rules), engine, jobs, dictionary)
    options = ReportOptions(base, count, missing, leftover, field_names(keep), only, per)
    job = plan(collection, folder, searcher, format, options, part_size)
    if client is None:
        return run(job, searcher, closing(Pool(searcher.jobs)))
    from fastsearch.run.parts.cluster import Cluster

    return run(job, searcher, closing(Cluster(client)))


def plan(
    collection: Collection,
    folder: str | os.PathLike[str],
    searcher: Searcher,
    format: str,
    options: ReportOptions,
    part_size: float,
) -> PartsJob:
    refuse_in_parts(format, options)
    require_choice("--format with --parts", format, ("jsonl", "parquet"))
    report_class(format).check(searcher.rules, options)
    if not 0.001 <= part_size <= 1e6:
        raise UsageError("--part-size must be from 0.001 to 1,000,000 MB")
    home = Path(folder).resolve()
    # The folder may lie in a folder of inputs.
    paths = [
        path
        for path in collection.paths
        if not (_OWN_FILE.fullmatch(Path(path).name) and Path(path).resolve().parent == home)
    ]
    if not any(path == "-" or Path(path).exists() for path in collection.paths):
        raise UsageError(f"{collection.paths[0]}: there is no such file" if collection.paths else "no input is given")
    if not paths:
        raise UsageError(f"{folder}: the parts would overwrite their input; give --parts another folder")
    part_bytes = int(part_size * 1e6)
    inputs = segments_of(paths, part_bytes), str(Path.cwd()), home, collection.reading
    return PartsJob(
        *inputs, searcher.words, searcher.rules, searcher.engine, format, options, part_bytes, searcher.dictionary
    )


def run(
    job: PartsJob,
    searcher: Searcher,
    pool: AbstractContextManager[Pool],
    on_part: Callable[[Part], object] | None = None,
) -> PartsSummary:
    """`pool` is entered only if a part is left to write. `on_part` hears of old parts and new."""
    told: list[Part] = []

    def tell_of(part: Part) -> None:
        told.append(part)
        _tell_of(job, part)
        if on_part:
            on_part(part)

    with locked(job.folder):
        manifest = Manifest(job)
        for part in manifest.parts.values():
            tell_of(part)
        done_before = len(told)
        if not manifest.is_complete:
            with pool as entered:
                _write_rest(job, manifest, searcher, entered, tell_of)
    for stray in sorted(set(job.folder.glob("part-*")) - set(map(job.part_path, manifest.parts))):
        note(f"{stray} is not a part of this report, though its name says so")
    parts = manifest.parts.values()
    totals = (sum(getattr(part, name) for part in parts) for name in ("puzzles", "failed", "occurrences"))
    return PartsSummary(len(parts), len(told) - done_before, *totals)


def _tell_of(job: PartsJob, part: Part) -> None:
    name = job.part_path(part.number).name
    detail(f"{name}: {plural(part.puzzles, 'puzzle')}, {plural(part.occurrences, 'occurrence')}")
    for error in part.errors:
        complain(error)
    if part.failed > len(part.errors):
        complain(f"{plural(part.failed - len(part.errors), 'more puzzle')} of {name} failed")


def _write_rest(
    job: PartsJob, manifest: Manifest, searcher: Searcher, pool: Pool, on_part: Callable[[Part], object]
) -> None:
    paths = [path for segment in job.segments for path in segment.paths]
    sizes = [stamp[0] if stamp else 0 for segment in job.segments for stamp in segment.stamps]
    reader = reader_for(searcher, job.reading, paths, sizes, job.root)
    make_writer = partial(report_class(job.format), options=job.options)
    sink = PartsSink(job, manifest, reader, on_part)
    writing = Run(Plan(reader, searcher, make_writer, PartTarget(job, manifest.identity)), sink, pool)
    while not manifest.is_complete:
        writing.do(sink.cuts(), is_large=sum(sizes) > max(job.part_bytes, _SMALL_JOB))
    writing.finish()
