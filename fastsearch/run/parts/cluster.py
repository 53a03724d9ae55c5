"""Dask's workers as the lanes of a run in parts. They read the input and write the parts; the client keeps count."""

from __future__ import annotations

import logging
import os
import time
import uuid
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from fastsearch.run.parts.job import stamp_of
from fastsearch.run.parts.manifest import is_for
from fastsearch.run.pools import Lane, Pool
from fastsearch.run.worker import Plan, Reply, Task, Worker
from fastsearch.support.errors import FastsearchError, UsageError, import_extra
from fastsearch.support.memory import keep_freed_memory
from fastsearch.support.notes import note
from fastsearch.support.version import __version__

if TYPE_CHECKING:
    import distributed
else:
    distributed = import_extra("distributed", "dask", "--scheduler")

_CONNECT_SECONDS = 10
# How often the scheduler is asked for workers that have joined.
_LOOK_SECONDS = 1


@contextmanager
def connected(address: str, workers: int) -> Iterator[Cluster]:
    # Dask logs a traceback for a lost scheduler, which the command reports in one line.
    logging.getLogger("distributed.client").disabled = True
    if address == "local":
        settings = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.CRITICAL}
        # Even without a dashboard the scheduler serves HTTP; any free port will do.
        loopback = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
        cluster = distributed.LocalCluster(
            n_workers=workers, threads_per_worker=1, memory_limit=0, scheduler_kwargs=loopback, **settings
        )
        with cluster, distributed.Client(cluster) as client, closing(Cluster(client)) as pool:
            yield pool
        return
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise UsageError(f"--scheduler: cannot connect to {address} ({error})") from error
    with client, closing(Cluster(client)) as pool:
        yield pool


class Cluster(Pool):
    is_remote = True

    def __init__(self, client: distributed.Client) -> None:
        super().__init__(0)
        self._client, self._name = client, f"fastsearch-{uuid.uuid4().hex}"
        self._known: set[str] = set()
        self._looked = 0.0

    def new_lanes(self, plan: Plan) -> Sequence[Lane]:
        if self._is_started and time.monotonic() < self._looked + _LOOK_SECONDS:
            return []
        with _failing():
            if not self._is_started:
                self._is_started = True
                self._admit_workers(plan)
            self._looked, threads = time.monotonic(), self._client.nthreads()
        new = {address: count for address, count in threads.items() if address not in self._known}
        self._known |= new.keys()
        return [_Thread(self._client, self._name, address) for address, count in new.items() for _ in range(count)]

    def close(self) -> None:
        if self._is_started and self._client.status == "running":
            self._is_started = False
            with suppress(Exception):
                self._client.unregister_worker_plugin(self._name)

    def _admit_workers(self, plan: Plan) -> None:
        def version() -> str | None:
            """Defined here, it travels as code, so a worker without fastsearch can run it."""
            try:
                return str(__import__("fastsearch").__version__)
            except (ImportError, AttributeError):
                return None

        client = self._client
        if not client.nthreads():
            note("the cluster has no workers yet; waiting for one")
            client.wait_for_workers(1)
        for worker, its in client.run(version).items():
            _check_version(worker, its, __version__)
        # A part of a compressed file goes with its task.
        warnings.filterwarnings("ignore", "Sending large graph", module="distributed")
        client.register_plugin(_Site(self._name, plan))
        if refusal := next(filter(None, client.run(_check, self._name).values()), None):
            raise UsageError(refusal)


@contextmanager
def _failing() -> Iterator[None]:
    try:
        yield
    except (FastsearchError, MemoryError):
        raise
    except Exception as error:  # A lost scheduler, a task that kills its workers: Dask has many errors.
        cause = f"{type(error).__name__}: {' '.join(str(error).split())}"
        raise FastsearchError(f"the cluster failed ({cause}); the same command finishes the rest") from error


class _Thread:
    """A step goes to the worker that took the last. If that has died, another goes through all the steps again."""

    def __init__(self, client: distributed.Client, site: str, address: str) -> None:
        self._client, self._site, self._address, self._name = client, site, address, uuid.uuid4().hex

    def advance(self, task: Task | None, answer: Any = None) -> Reply:
        if task:
            self._task, self._answers, self._step = task, [None], uuid.uuid4().hex
        else:
            self._answers.append(answer)
        return self._submit(task) or cast(Reply, self._submit(self._task))

    def _submit(self, task: Task | None) -> Reply | None:
        order = _Order(self._site, self._name, self._step, task, list(self._answers))
        with _failing():
            future = self._client.submit(_advance, order, pure=False, workers=[self._address], allow_other_workers=True)
            try:
                self._address, reply = future.result()
            finally:
                # Dask would run the task again to replace a result that was lost with its worker.
                future.release()
        return reply


class _Order:
    """No tuple or dataclass, which Dask would search for futures."""

    def __init__(self, site: str, lane: str, share: str, task: Task | None, answers: list[Any]) -> None:
        self.site, self.lane, self.share, self.task, self.answers = site, lane, share, task, answers


class _Site(distributed.WorkerPlugin):
    """The plan, as each worker holds it. The scheduler hands it again to a worker that restarts."""

    def __init__(self, name: str, plan: Plan) -> None:
        self.name, self.plan, self.version = name, plan, __version__

    def setup(self, worker: Any) -> None:
        self.address, self._is_checked = worker.address, False
        self.plan.searcher.jobs = 1
        # Each lane's worker, its share, and the steps that it has taken.
        self.lanes: dict[str, tuple[Worker, str, int]] = {}
        keep_freed_memory()

    def teardown(self, worker: Any) -> None:
        if threshold := os.environ.get("MALLOC_TRIM_THRESHOLD_"):
            keep_freed_memory(int(threshold))

    def check(self) -> None:
        if self._is_checked:
            return
        _check_version(self.address, __version__, self.version)
        job, identity, _ = self.plan.target
        for segment in job.segments:
            for path, stamp in zip(segment.paths, segment.stamps, strict=True):
                if stamp_of(Path(job.root, path)) != stamp:
                    raise self._cannot_see(Path(job.root, path))
        if not is_for(job.folder, identity):
            raise self._cannot_see(job.folder)
        self._is_checked = True

    def _cannot_see(self, path: Path) -> UsageError:
        return UsageError(
            f"the worker {self.address} cannot see {path} as this machine does; "
            "every worker needs the inputs and the parts folder on a shared file system, at the same paths"
        )


def _check_version(worker: str, its: str | None, ours: str) -> None:
    if its != ours:
        has = f"has fastsearch {its}" if its else "does not have fastsearch"
        raise UsageError(f"the worker {worker} {has}; install version {ours}, as on this machine")


def _check(name: str, dask_worker: Any) -> str | None:
    try:
        dask_worker.plugins[name].check()
    except UsageError as error:
        return str(error)
    return None


def _advance(order: _Order) -> tuple[str, Reply | None]:
    """The reply is None if this worker lacks the share."""
    site = cast(_Site, distributed.get_worker().plugins[order.site])
    site.check()
    worker, *progress = site.lanes.get(order.lane) or (Worker(site.plan), "", 0)
    reply = None
    if order.task:
        for step, answer in enumerate(order.answers):
            reply = worker.advance(None if step else order.task, answer)
    elif progress == [order.share, len(order.answers) - 1]:
        reply = worker.advance(None, order.answers[-1])
    site.lanes[order.lane] = worker, order.share if reply else "", len(order.answers)
    return site.address, reply
