"""Parts on dask.distributed. The client only hands out origins; workers read the input and write the parts.

A part's ids and line numbers depend on all that comes before it. So workers first survey their shares, each
from a guess at where a puzzle starts, and the client joins the surveys end to end, which proves the guesses.
"""

from __future__ import annotations

import logging
import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from fastsearch.parts.job import PartsJob, stamp_of
from fastsearch.parts.manifest import Manifest, Origin, Part, is_for
from fastsearch.parts.writer import IdWatcher, PartWriter, is_open_anywhere, marks_from
from fastsearch.readers.reading import Mark
from fastsearch.run.searcher import Searcher
from fastsearch.support.errors import FastsearchError, UsageError, import_extra
from fastsearch.support.notes import logger, note
from fastsearch.support.version import __version__

if TYPE_CHECKING:
    import distributed
else:
    distributed = import_extra("distributed", "dask", "--scheduler")

# A survey starts this far before its share, to fall into step with the puzzles.
_RUN_UP = 1 << 16
_CONNECT_SECONDS = 10
# The client looks for repeats among no more than these.
_MOST_IDS_SENT = 1_000_000


@contextmanager
def connected(address: str, workers: int) -> Iterator[distributed.Client]:
    # Dask logs a traceback for a lost scheduler, which the command reports in one line.
    logging.getLogger("distributed.client").disabled = True
    if address == "local":
        settings = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.CRITICAL}
        # Even without a dashboard the scheduler serves HTTP; any free port will do.
        loopback = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
        cluster = distributed.LocalCluster(
            n_workers=workers, threads_per_worker=1, memory_limit=0, scheduler_kwargs=loopback, **settings
        )
        with cluster, distributed.Client(cluster) as client:
            yield client
        return
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise UsageError(f"--scheduler: cannot connect to {address} ({error})") from error
    with client:
        yield client


class _Site(distributed.WorkerPlugin):
    """The job, as each worker holds it. The scheduler hands it again to a worker that restarts."""

    def __init__(self, job: PartsJob, identity: dict[str, Any]) -> None:
        self.name = f"fastsearch-{uuid.uuid4().hex}"
        self.job, self.identity, self.version = job, identity, __version__

    def setup(self, worker: Any) -> None:
        self.address = worker.address
        self.notes: list[str] = []
        self.ids_sent = 0
        self._lock = threading.Lock()
        self._writer: PartWriter | None = None
        self._is_checked = False
        logger.addFilter(self._keep_note)

    def teardown(self, worker: Any) -> None:
        logger.removeFilter(self._keep_note)

    def _keep_note(self, record: logging.LogRecord) -> bool:
        """A note goes back with the task's result. The client's own pass, since it may share the process."""
        if not (record.threadName or "").startswith("Dask"):
            return True
        self.notes.append(record.getMessage())
        return False

    def check(self) -> None:
        if self._is_checked:
            return
        _check_version(self.address, __version__, self.version)
        for segment in self.job.segments:
            for path, stamp in zip(segment.paths, segment.stamps, strict=True):
                if stamp_of(Path(self.job.root, path)) != stamp:
                    raise self._cannot_see(Path(self.job.root, path))
        if not is_for(self.job.folder, self.identity):
            raise self._cannot_see(self.job.folder)
        self._is_checked = True

    def _cannot_see(self, path: Path) -> UsageError:
        return UsageError(
            f"the worker {self.address} cannot see {path} as this machine does; "
            "every worker needs the inputs and the parts folder on a shared file system, at the same paths"
        )

    def writer(self) -> PartWriter:
        with self._lock:
            job = self.job
            self._writer = self._writer or PartWriter(
                job, self.identity, Searcher(job.words, job.rules, job.engine, 1, job.dictionary)
            )
            return self._writer


def _check_version(worker: str, its: str | None, ours: str) -> None:
    if its != ours:
        has = f"has fastsearch {its}" if its else "does not have fastsearch"
        raise UsageError(f"the worker {worker} {has}; install version {ours}, as on this machine")


def _site(name: str) -> _Site:
    site = cast(_Site, distributed.get_worker().plugins[name])
    site.check()
    return site


def _check(name: str, dask_worker: Any) -> str | None:
    try:
        dask_worker.plugins[name].check()
    except UsageError as error:
        return str(error)
    return None


def _is_open_anywhere(name: str, segment: int) -> bool:
    return is_open_anywhere(_site(name).job, segment)


def _marks(name: str, segment: int, start: Mark | None, most: int | None) -> list[Mark]:
    return list(islice(marks_from(_site(name).job, segment, start), most))


def _write(name: str, number: int, origin: Origin, parts: int) -> tuple[list[Part], list[str], list[Sequence[str]]]:
    site = _site(name)
    ids: list[Sequence[str]] = []

    def keep(some: Sequence[str]) -> None:
        if site.ids_sent < _MOST_IDS_SENT:
            site.ids_sent += len(some)
            ids.append(some)

    written = list(islice(site.writer().write_from(number, origin, keep), parts))
    notes, site.notes = site.notes, []
    return written, notes, ids


def write_on_cluster(
    job: PartsJob, manifest: Manifest, client: distributed.Client, watch_ids: IdWatcher
) -> Iterator[Part]:
    site = _Site(job, manifest.identity)
    run = _Run(job, manifest, client, site.name, watch_ids)
    try:
        _admit_workers(client, site)
        yield from run.parts()
    except (FastsearchError, MemoryError):
        raise
    except Exception as error:  # A lost scheduler, a task that kills its workers: Dask has many errors.
        cause = f"{type(error).__name__}: {' '.join(str(error).split())}"
        raise FastsearchError(f"the cluster failed ({cause}); the same command finishes the rest") from error
    finally:
        if client.status == "running":
            with suppress(Exception):
                client.cancel(run.futures)
                client.unregister_worker_plugin(site.name)


def _admit_workers(client: distributed.Client, site: _Site) -> None:
    def version() -> str | None:
        """Defined here, it travels as code, so a worker without fastsearch can run it."""
        try:
            return str(__import__("fastsearch").__version__)
        except (ImportError, AttributeError):
            return None

    if not client.nthreads():
        note("the cluster has no workers yet; waiting for one")
        client.wait_for_workers(1)
    for worker, its in client.run(version).items():
        _check_version(worker, its, __version__)
    client.register_plugin(site)
    if refusal := next(filter(None, client.run(_check, site.name).values()), None):
        raise UsageError(refusal)


class _Run:
    def __init__(
        self, job: PartsJob, manifest: Manifest, client: distributed.Client, name: str, watch_ids: IdWatcher
    ) -> None:
        self._watch_ids = watch_ids
        self._job, self._client, self._name = job, client, name
        self._done = dict(manifest.parts)
        self._expected: dict[int, Origin] = {}
        self._notes: set[str] = set()
        self.futures: list[distributed.Future[Any]] = []

    def parts(self) -> Iterator[Part]:
        writing = distributed.as_completed(loop=self._client.loop)
        for number, origin, count in self._shares():
            writing.add(self._submit(_write, number, origin, count, rank=self._rank(origin)))
            while writing.has_ready():
                yield from self._written(next(writing))
        for future in writing:
            yield from self._written(future)

    def _submit(self, task: Any, *arguments: Any, rank: int) -> distributed.Future[Any]:
        """Earlier input goes first, so a share is solved soon after its survey, while it is still cached."""
        self.futures.append(self._client.submit(task, self._name, *arguments, pure=False, priority=-rank))
        return self.futures[-1]

    def _rank(self, origin: Origin) -> int:
        return origin.segment << 32 | (origin.mark.offset // self._job.part_bytes if origin.mark else 0)

    def _written(self, future: distributed.Future[Any]) -> Iterator[Part]:
        parts, notes, ids = future.result()
        for some in ids:
            self._watch_ids(some)
        # Dask would run the task again to replace a result that was lost with its worker.
        future.release()
        for message in notes:
            if message not in self._notes:
                self._notes.add(message)
                note(message)
        for part in parts:
            if part.next != self._expected[part.number]:
                raise FastsearchError(f"part {part.number} does not end where it was surveyed; run without --scheduler")
            yield part

    def _shares(self) -> Iterator[tuple[int, Origin, int]]:
        """For each task: its first part, where that starts, and how many parts it writes."""
        segments = range(len(self._job.segments))
        is_open = self._client.gather([self._submit(_is_open_anywhere, index, rank=-1) for index in segments])
        known = {part.next[:2] for part in self._done.values()}
        surveys = [self._surveys(index, is_open[index], known) for index in segments]
        number, origin = 0, Origin(0)
        while origin.segment in segments:
            if number in self._done:
                origins = [self._done[number].next]
            else:
                follow = self._next_origin if is_open[origin.segment] else self._later_origins
                origins = follow(origin, surveys[origin.segment])
                self._expected.update(enumerate(origins, number))
                yield number, origin, len(origins)
            number, origin = number + len(origins), origins[-1]

    def _surveys(self, segment: int, is_open: bool, known: set[tuple[int, int]]) -> dict[int, distributed.Future[Any]]:
        """Start the surveys that seem needed, by the share of the segment that each is for."""
        size, every = self._job.segments[segment].size, self._job.part_bytes
        if not is_open:
            is_done = (segment + 1, 0) in known
            return {} if is_done else {0: self._submit(_marks, segment, None, None, rank=segment << 32)}
        surveys = {}
        for share in range(1, size // every + 1):
            if (segment, share + 1) not in known:
                start = Mark(share * every - min(_RUN_UP, every // 2), 1)
                # A little ahead of the parts, so that no worker waits for the client.
                surveys[share] = self._submit(_marks, segment, start, 2, rank=(segment << 32 | share) - 64)
        return surveys

    def _next_origin(self, origin: Origin, surveys: dict[int, distributed.Future[Any]]) -> list[Origin]:
        here = origin.mark
        guess = surveys.pop(here.offset // self._job.part_bytes, None) if here else None
        marks: list[Mark] = self._taken(guess) if guess else []
        if here and marks and marks[0].offset == here.offset:
            start = marks.pop(0)
            lines, puzzles = here.line - start.line, here.puzzles - start.puzzles
            marks = [Mark(end.offset, end.line + lines, end.puzzles + puzzles) for end in marks]
        else:
            marks = self._taken(self._submit(_marks, origin.segment, here, 1, rank=-64))
        return [Origin(origin.segment, origin.cuts + 1, marks[0]) if marks else Origin(origin.segment + 1)]

    def _later_origins(self, origin: Origin, surveys: dict[int, distributed.Future[Any]]) -> list[Origin]:
        """A segment that must be read from its start is left to one task."""
        survey = surveys.pop(0) if surveys else self._submit(_marks, origin.segment, None, None, rank=-64)
        marks = self._taken(survey)
        inner = [Origin(origin.segment, cuts, mark) for cuts, mark in enumerate(marks, 1)]
        return [*inner[origin.cuts :], Origin(origin.segment + 1)]

    def _taken(self, future: distributed.Future[Any]) -> list[Mark]:
        marks = future.result()
        future.release()
        return [Mark(*mark) for mark in marks]
