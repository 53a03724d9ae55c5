"""A report in parts that a broken run can resume."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from fastsearch.parts.job import PartsJob, segments_of
from fastsearch.parts.lock import locked
from fastsearch.parts.manifest import MANIFEST, Manifest, Origin, Part
from fastsearch.parts.writer import IdWatcher, PartWriter
from fastsearch.puzzle.model import word_list
from fastsearch.puzzle.rules import RuleOptions, require_choice
from fastsearch.readers.collection import Collection, read
from fastsearch.reports import report_class
from fastsearch.reports.base import ReportOptions, field_names, refuse_in_parts
from fastsearch.run.dictionary import rules_for
from fastsearch.run.repeated_ids import RepeatedIds
from fastsearch.run.searcher import Searcher
from fastsearch.support.errors import UsageError, plural
from fastsearch.support.notes import complain, detail, note

if TYPE_CHECKING:
    from distributed import Client

PART_MEGABYTES = 64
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
    return run(job, searcher, nullcontext(client))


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
    cluster: AbstractContextManager[Client | None],
    on_part: Callable[[Part], object] | None = None,
) -> PartsSummary:
    """`cluster` is entered only if a part is left to write. `on_part` hears of old parts and new."""
    with locked(job.folder):
        manifest, ids = Manifest(job), RepeatedIds()
        done_before = list(manifest.parts.values())
        for part in chain(done_before, _write_rest(job, manifest, searcher, cluster, ids.add)):
            _tell_of(job, part)
            if on_part:
                on_part(part)
    ids.finish()
    for stray in sorted(set(job.folder.glob("part-*")) - set(map(job.part_path, manifest.parts))):
        note(f"{stray} is not a part of this report, though its name says so")
    parts = manifest.parts.values()
    totals = (sum(getattr(part, name) for part in parts) for name in ("puzzles", "failed", "occurrences"))
    return PartsSummary(len(parts), len(parts) - len(done_before), *totals)


def _tell_of(job: PartsJob, part: Part) -> None:
    name = job.part_path(part.number).name
    detail(f"{name}: {plural(part.puzzles, 'puzzle')}, {plural(part.occurrences, 'occurrence')}")
    for error in part.errors:
        complain(error)
    if part.failed > len(part.errors):
        complain(f"{plural(part.failed - len(part.errors), 'more puzzle')} of {name} failed")


def _write_rest(
    job: PartsJob,
    manifest: Manifest,
    searcher: Searcher,
    cluster: AbstractContextManager[Client | None],
    watch_ids: IdWatcher,
) -> Iterator[Part]:
    if manifest.is_complete:
        return
    with cluster as client:
        if client is None:
            parts = _write_here(job, manifest, searcher, watch_ids)
        else:
            from fastsearch.parts.cluster import write_on_cluster

            parts = write_on_cluster(job, manifest, client, watch_ids)
        for part in parts:
            manifest.add(part)
            yield part


def _write_here(job: PartsJob, manifest: Manifest, searcher: Searcher, watch_ids: IdWatcher) -> Iterator[Part]:
    writer = PartWriter(job, manifest.identity, searcher)
    number, origin = 0, Origin(0)
    while origin.segment < len(job.segments):
        if number in manifest.parts:
            number, origin = number + 1, manifest.parts[number].next
            continue
        for part in writer.write_from(number, origin, watch_ids):
            yield part
            number, origin = number + 1, part.next
            if number in manifest.parts:
                break
