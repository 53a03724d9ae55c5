"""Reads a share of the input and writes its parts. A local run and a Dask worker both use this."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from typing import Any, TypeAlias

from fastsearch.packed.batch import Batch, batched
from fastsearch.parts.job import PartsJob, stamp_of
from fastsearch.parts.manifest import Origin, Part, checksum_of, is_for
from fastsearch.puzzle.model import Puzzle
from fastsearch.readers.collection import Collection
from fastsearch.readers.files.sources import Document, InputFile
from fastsearch.readers.layouts import Cuts, can_be_entered
from fastsearch.readers.reading import Item, Mark
from fastsearch.reports import report_class
from fastsearch.run.advice import Adviser
from fastsearch.run.pipeline import Pipeline
from fastsearch.run.searcher import Searcher
from fastsearch.support.errors import InputError, UsageError
from fastsearch.support.output import Output, whole_file

IdWatcher: TypeAlias = Callable[[Sequence[str]], object]
_ERRORS_TOLD = 1000


def items_from(job: PartsJob, segment: int, start: Mark | None, quiet: bool = False) -> Iterator[Item]:
    collection = Collection(list(job.segments[segment].paths), replace(job.reading, quiet=quiet), job.root)
    words_given = None if job.words is None and job.dictionary else job.words is not None
    return collection.items(words_given, job.rules, Cuts(job.part_bytes, start))


def marks_from(job: PartsJob, segment: int, start: Mark | None) -> Iterator[Mark]:
    return (item for item in items_from(job, segment, start, quiet=True) if isinstance(item, Mark))


def is_open_anywhere(job: PartsJob, segment: int) -> bool:
    """Whether a part of the segment can be read without reading those before it."""
    path, *others = job.segments[segment].paths
    if others or job.segments[segment].size <= job.part_bytes:
        return False
    for document in InputFile(path, job.root).documents():
        reading = replace(job.reading, name=path, quiet=True)
        return isinstance(document, Document) and bool(document.seek) and can_be_entered(document, reading)
    return False


class PartWriter:
    def __init__(self, job: PartsJob, identity: dict[str, Any], searcher: Searcher) -> None:
        self._job, self._identity, self._searcher = job, identity, searcher
        self._adviser = Adviser(searcher)
        searcher.expect(sum(segment.size for segment in job.segments))

    def write_from(self, first: int, origin: Origin, watch_ids: IdWatcher) -> Iterator[Part]:
        """Write a segment's parts from this one on, for as long as they are asked for."""
        if origin.mark and is_open_anywhere(self._job, origin.segment):
            items = items_from(self._job, origin.segment, origin.mark)
        else:
            items = items_from(self._job, origin.segment, None)
            marks = [None, *islice((item for item in items if isinstance(item, Mark)), origin.cuts)]
            if marks[-1] != origin.mark:
                raise UsageError(f"{self._job.folder}: the input no longer divides as it did; use an empty folder")
        for number in count(first):
            part = self._write(number, origin, items, watch_ids)
            yield part
            if part.next.segment != origin.segment:
                return
            origin = part.next

    def _write(self, number: int, origin: Origin, items: Iterator[Item], watch_ids: IdWatcher) -> Part:
        job, path, following = self._job, self._job.part_path(number), Origin(origin.segment + 1)

        def until_mark() -> Iterator[Puzzle | Batch]:
            nonlocal following
            for item in items:
                if isinstance(item, Mark):
                    following = Origin(origin.segment, origin.cuts + 1, item)
                    return
                yield item

        def batches() -> Iterator[Batch]:
            for batch in batched(until_mark()):
                watch_ids(batch.ids)
                yield batch

        errors: list[str] = []

        def keep(error: str) -> None:
            if len(errors) < _ERRORS_TOLD:
                errors.append(error)

        pipeline = Pipeline(self._searcher, keep, self._adviser)
        with whole_file(path, durable=True) as file:
            report = report_class(job.format)(Output(file, str(path)), job.rules, job.options)
            report.write(pipeline.solve(batches(), report.detail), totals := pipeline.totals)
            self._check_unchanged(origin.segment)
            size, _ = file.tell(), file.seek(0)
            checksum = checksum_of(file)
        return Part(number, following, size, totals.puzzles, totals.failed, totals.occurrences, errors, checksum)

    def _check_unchanged(self, segment: int) -> None:
        files = self._job.segments[segment]
        for path, stamp in zip(files.paths, files.stamps, strict=True):
            if stamp_of(Path(self._job.root, path)) != stamp:
                raise InputError("this file changed while it was being read", path)
        # A worker can outlive the run that gave it the task.
        if not is_for(self._job.folder, self._identity):
            raise UsageError(f"{self._job.folder}: the folder was emptied or given to another job in mid-run")
