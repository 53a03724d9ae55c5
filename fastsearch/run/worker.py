"""What a worker does with a share: it parses once, searches and formats. Every executor runs this same code."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from fastsearch.packed.batch import Batch
from fastsearch.packed.solved import Totals
from fastsearch.readers.reader import Reader
from fastsearch.reports.base import Writer
from fastsearch.run.advice import Adviser
from fastsearch.run.pipeline import Pipeline
from fastsearch.run.searcher import Searcher
from fastsearch.run.shares import Read, Share
from fastsearch.support import limits
from fastsearch.support.notes import Message, held
from fastsearch.support.output import Display, writing
from fastsearch.support.texts import Numbered

if TYPE_CHECKING:
    from fastsearch.support.gzip_runs import Deflated

# Less than this goes through the parent, which is quicker than asking where to write it.
_WORTH_PLACING = 1 << 18
_BATCHES_ASKED_OF = 16

WriterMaker: TypeAlias = Callable[[Pipeline, Display], Writer]
Steps: TypeAlias = Generator[Any, Any, "Piece | None"]


class Target(NamedTuple):
    """Where the report goes."""

    name: str = ""
    display: Display = Display()
    # A path by which a worker can write to it.
    draft: str | None = None
    is_gzip: bool = False

    def deliver(self, worker: Worker, read: Read, task: Task) -> Steps:
        most = 0 if task.is_alone and not self.is_gzip else limits.HELD_OUTPUT
        items: list[Any] = []
        size = 0
        for item in worker.formatted(read.batches, task):
            if isinstance(item, Questions):
                item.answers[:] = yield item
                continue
            # The writer will use its buffer again.
            items.append(bytes(item) if most and isinstance(item, memoryview) else item)
            size += len(item) if isinstance(item, bytes | memoryview) else getattr(item, "nbytes", 0)
            if size >= most:
                if piece := (yield from self._placed(worker.piece(items, is_last=False), task)):
                    yield piece
                items, size = [], 0
        return (yield from self._placed(worker.piece(items, is_last=True), task))

    def _placed(self, piece: Piece, task: Task) -> Steps:
        """Returns the piece if the parent is still to take it."""
        chunks = [item for item in piece.items if isinstance(item, bytes)]
        if task.is_early or task.is_alone or not chunks:
            return piece
        rest, size = (
            piece._replace(items=[item for item in piece.items if not isinstance(item, bytes)]),
            sum(map(len, chunks)),
        )
        if self.is_gzip:
            from fastsearch.support.gzip_runs import deflated

            return rest._replace(deflated=deflated(b"".join(chunks)))
        if not self.draft or size < _WORTH_PLACING:
            return piece
        offset = yield rest._replace(room=size)
        with writing(self.name), open(self.draft, "r+b") as file:  # noqa: PTH123
            file.seek(offset)
            file.writelines(chunks)
        return None


class Plan(NamedTuple):
    """All that is decided once for a run. It goes to every worker."""

    reader: Reader
    searcher: Searcher
    make_writer: WriterMaker
    target: Any
    gives_advice: bool = True


class Task(NamedTuple):
    share: Share
    is_first: bool
    # Whether it is done in the parent's own thread, with no other under way.
    is_alone: bool
    # Whether the report may have no record yet.
    is_early: bool
    wants_ids: bool


class Questions(NamedTuple):
    """Asks for the parent's `Writer.answer` to each."""

    questions: list[Any]
    answers: list[Any]
    is_last: bool


class Piece(NamedTuple):
    """Some of a share's output. With `room`, it asks for the offset at which the worker is to write so many bytes."""

    items: list[Any]
    totals: Totals
    seconds: dict[str, float]
    ids: list[Sequence[str]]
    is_last: bool
    room: int = 0
    deflated: Deflated | None = None


class Reply(NamedTuple):
    step: Any
    is_done: bool
    said: list[Message]


class Worker:
    """It does one share at a time, a step for each call."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._adviser = Adviser(plan.searcher) if plan.gives_advice else None
        self.pipeline = Pipeline(plan.searcher, adviser=self._adviser)
        self._writer = plan.make_writer(self.pipeline, plan.target.display)
        self._ids: list[Sequence[str]] = []

    def advance(self, task: Task | None, answer: Any = None) -> Reply:
        """Begins a task, or goes on with the answer to the last step."""
        if task:
            self._steps = self._do(task)
        self._began = time.perf_counter()
        with held() as said:
            try:
                return Reply(self._steps.send(answer), False, said)
            except StopIteration as end:
                return Reply(end.value, True, said)
            finally:
                self._clock("report")

    def _do(self, task: Task) -> Steps:
        if self._adviser and not task.is_first:
            self._adviser.end_opening()
        reading, answer = task.share.read(self.plan.reader, task.is_alone), None
        try:
            while True:
                step = reading.send(answer)
                self._clock("read")
                answer = yield step
        except StopIteration as end:
            read = end.value
        piece: Piece | None = yield from self.plan.target.deliver(self, read, task)
        return piece

    def formatted(self, batches: Iterable[Batch], task: Task) -> Iterator[Any]:
        """The writer's items; and its `Questions`, whose answers must be filled in before the next is asked for."""
        writer, batches = self._writer, iter(batches)
        writer.is_early = task.is_early
        together, is_last = _BATCHES_ASKED_OF if writer.asks else 1, False
        while not is_last:
            self._clock("report")
            some = list(islice(batches, together))
            self._clock("read")
            answers, is_last = [None] * len(some), len(some) < together
            if writer.asks:
                yield Questions(list(map(writer.question, some)), answers, is_last)
            for batch, answer in zip(some, answers, strict=True):
                if task.wants_ids:
                    self._ids.append(batch.ids if isinstance(batch.ids, Numbered) else list(batch.ids))
                yield from writer.format(batch, answer)
        yield from writer.end_share()

    def piece(self, items: list[Any], is_last: bool) -> Piece:
        """With all that has been counted since the one before."""
        self._clock("report")
        pipeline = self.pipeline
        piece = Piece(items, pipeline.totals, pipeline.seconds, self._ids, is_last)
        pipeline.totals, pipeline.seconds, self._ids = Totals(), defaultdict(float), []
        return piece

    def _clock(self, stage: str) -> None:
        began, self._began = self._began, time.perf_counter()
        self.pipeline.seconds[stage] += self._began - began
